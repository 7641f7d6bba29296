"""Apply a batch of matches, stage by stage, and refuse those that would break a guarantee."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from harmonize.rewriting import enhanced, retokenise, tokens
from harmonize.rewriting.attempt import Attempt, Write
from harmonize.rewriting.edits import checked, planned_writes, put_field
from harmonize.rewriting.model import Assignment, FieldOf, Lookup, Rule, SetEdge, column_of
from harmonize.rewriting.punctuation import find_marks, guideline_heads
from harmonize.rewriting.values import look_up, value_of
from harmonize.treebank.arrays import distinct
from harmonize.treebank.column import Column
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK

# A generator that pauses wherever a match may have been refused, since later stages rely on earlier ones.
# The caller then takes everything back and tries again without those matches.
Stages = Iterator[None]


def edit_stages(attempt: Attempt, rule: Rule, rule_number: int) -> Stages:
    """All but the removal of merged words, which cannot fail."""
    lookups = (edit for edit in rule.edits if isinstance(edit, Lookup))
    table_rows = {lookup: look_up(lookup, attempt.table, attempt.matches) for lookup in lookups}
    writes: list[Write] = []
    if rule.split:
        unsplit = retokenise.begin_split(attempt, rule, rule.split, rule_number)
    if rule.add_token:
        tokens.add_token(attempt, rule)
    if rule.merge:
        run = tokens.run_of(attempt, rule.merge.words)
        yield
        writes += retokenise.merge_writes(attempt, rule, rule.merge, run)
    yield

    writes += planned_writes(attempt, rule, table_rows)
    edges = [(edit, _edge_labels(attempt, rule, edit)) for edit in rule.edits if isinstance(edit, SetEdge)]
    yield
    for write in writes:
        if column_of(write.field) != "deps" and not tokens.is_token_field(write.field):
            put_field(attempt, write)
    for write in writes:
        if tokens.is_token_field(write.field):
            tokens.put_token_field(attempt, rule, write)
    if rule.split:
        retokenise.finish_split(attempt, rule, rule.split, unsplit)
    if rule.merge:
        retokenise.gather_under_survivor(attempt, rule.merge, run)
    tokens.check_spacing(attempt)
    yield from _check_tree(attempt, rule)
    _edit_graph(attempt, rule, [write for write in writes if column_of(write.field) == "deps"], edges)
    yield


def punctuation_stages(attempt: Attempt) -> Stages:
    """Reattach the first word of each match, if it is a mark, and take its dependents off it."""
    table = attempt.table
    sentences = distinct(attempt.sentences)
    rows, part = table.rows_of(sentences), table.take(sentences)
    heads, is_mark = table.parent.copy(), np.zeros(len(table), bool)
    heads[rows], is_mark[rows] = rows[guideline_heads(part)], find_marks(part)
    words = next(iter(attempt.matches.values()))
    owners = is_mark[words].nonzero()[0]
    marks = words[owners]

    owner_of = np.full(len(table) + 1, -1)  # with one item more, so that ROOT can be looked up
    owner_of[marks] = owners
    # A dependent that is itself a mark could land below its own dependents, so those are taken off in turn.
    while len(dependents := rows[(owner_of[table.parent[rows]] >= 0) & (owner_of[rows] < 0)]):
        their_owners = owner_of[table.parent[dependents]]
        attempt.put("head", dependents, their_owners, heads[dependents])
        owner_of[dependents] = np.where(is_mark[dependents], their_owners, -1)
    attempt.put("head", marks, owners, heads[marks])
    others = table.field("udeprel", marks).test("punct".__ne__)
    attempt.put("deprel", marks[others], owners[others], Column.constant("punct", int(others.sum())))
    enhanced.follow_arcs(attempt)
    _reconnect_graphs(attempt)
    yield


def rewrites_every_graph(rule: Rule) -> bool:
    """Whether the rule gives every word its basic arc as an edge, or takes every word's edges away.

    Those are the two edits that leave a treebank with graphs in all sentences or in none.
    """
    pattern, word = rule.pattern, rule.pattern.names[0]
    if pattern.reads or len(pattern.names) > 1 or pattern.without or rule.exempt or rule.split:
        return False
    match rule.edits:
        case [Assignment(_, "deps", value)]:
            return value.pieces == (BLANK,)
        case [Assignment(_, "edeprel", value)]:
            return value.pieces == (FieldOf(word, "deprel"),) and not value.edit
    return False


def _edge_labels(attempt: Attempt, rule: Rule, edit: SetEdge) -> Write:
    labels = value_of(edit.label, attempt.table, attempt.matches)
    write = Write("edeprel", attempt.matches[edit.word], attempt.everyone, labels)
    return write if edit.label.trusted else checked(attempt, rule, write)


def _check_tree(attempt: Attempt, rule: Rule) -> Stages:
    table = attempt.table
    rows, owners = attempt.changed_rows("head", "deprel")
    if not len(rows):
        yield
        return
    mislabelled = table.field("udeprel", rows).holds("root") != (table.parent[rows] == ROOT)
    for name in rule.merge.lost if rule.merge else ():
        mislabelled &= rows != attempt.matches[name][owners]
    reattached = distinct(attempt.sentences[attempt.changed_rows("head")[1]])
    broken = attempt.in_sentences(reattached[table.parsed[reattached] & table.not_trees(reattached)])
    attempt.refuse(broken, "the result would have a cycle or not exactly one root")
    attempt.refuse(owners[mislabelled], "'root' would not label the root alone")
    yield


def _edit_graph(
    attempt: Attempt, rule: Rule, writes: list[Write], edges: list[tuple[SetEdge, Write]]
) -> None:
    table = attempt.table
    if not writes and not edges:
        enhanced.follow_arcs(attempt, attempt.start)
        _reconnect_graphs(attempt)
        return
    enhanced.follow_arcs(attempt)
    everywhere = rewrites_every_graph(rule)
    has_graph = enhanced.have_graphs(table, attempt.sentences) | everywhere

    def where_enhanced(write: Write) -> Write:
        assert isinstance(write.values, Column)
        kept = has_graph[write.owners].nonzero()[0]
        return replace(
            write, rows=write.rows[kept], owners=write.owners[kept], values=write.values.take(kept)
        )

    for write in map(where_enhanced, writes):
        if write.field == "edeprel":
            enhanced.put_mirror_labels(attempt, write)
        else:
            put_field(attempt, write)
            attempt.doubtful = np.setdiff1d(attempt.doubtful, table.keys[write.rows])
    for edit, write in edges:
        enhanced.put_edges(attempt, edit, where_enhanced(write))

    if everywhere and rule.sets[0].field == "deps":
        table["empty_nodes"].codes[attempt.sentences] = table["empty_nodes"].code(BLANK)
    elif edges or any(target.field == "deps" for target in rule.sets):
        broken = enhanced.newly_broken(attempt, distinct(attempt.sentences[attempt.changed_rows("deps")[1]]))
        reason = (
            "the enhanced graph would have an edge from no other node, or a node that the root does not reach"
        )
        attempt.refuse(attempt.in_sentences(broken), reason)
    elif not rule.merge:
        _reconnect_graphs(attempt)


def _reconnect_graphs(attempt: Attempt) -> None:
    """Moving the mirrors of basic arcs can cut off a word that has no mirror."""
    table = attempt.table
    columns = ("head",) if attempt.start is None else ("head", "deps")  # an earlier repair may be undone
    rows = attempt.changed_rows(*columns)[0]
    if not len(rows) or not len(rows := rows[table["deps"].take(rows).filled()]):
        return
    sentences = enhanced.with_edges_from(table, rows)
    for sentence in enhanced.newly_broken(attempt, sentences).tolist():
        rows = enhanced.reconnect(table, sentence)
        attempt.doubtful = np.append(attempt.doubtful, table.keys[rows])
