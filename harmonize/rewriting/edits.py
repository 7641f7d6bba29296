"""Apply one match per sentence: read the old tree, write together, undo what breaks a guarantee."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from harmonize.rewriting.matcher import Matcher, Matches, satisfying, size
from harmonize.rewriting.model import NO_HEAD, Assignment, Edit, Move, Rehead, Swap, column_of
from harmonize.treebank.arrays import Bools, Ints, run_starts
from harmonize.treebank.column import Column
from harmonize.treebank.table import ROOT, Table
from harmonize.treebank.ud_standard import FREE_TEXT, set_key

Write = tuple[str, Ints, Ints | Column]  # field, rows, and new heads or new text

REASONS = (
    "",
    "a copied value does not fit its column",
    "'root' would not label the root alone",
    "the result would have a cycle or not exactly one root",
)
_UNFIT, _MISLABELLED, _NOT_A_TREE = 1, 2, 3
_NO_SPACE = re.compile(r"\S+")
_INNER_SPACE = re.compile(r"[^\t\n\r \x00-\x08]([^\t\n\r\x00-\x08]*[^\t\n\r \x00-\x08])?")


def fits(field: str, value: str) -> bool:
    """Whether a value can stand in a field without breaking the line's syntax."""
    syntax = _INNER_SPACE if column_of(field) in FREE_TEXT else _NO_SPACE
    return bool(syntax.fullmatch(value)) and min(value) > "\n" and not ("." in field and "|" in value)


def apply_edits(matcher: Matcher, edits: tuple[Edit, ...], matches: Matches) -> tuple[Bools, Ints]:
    """For each match: whether it changed a cell, and why it was skipped (an index into `REASONS`)."""
    table = matcher.table
    sentences = table.sentence[next(iter(matches.values()))]
    writes = [write for edit in edits for write in _writes(matcher, edit, matches)]
    owners = [sentences.searchsorted(table.sentence[rows]) for _, rows, _ in writes]
    stores = [table.parent if name == "head" else table[column_of(name)].codes for name, _, _ in writes]
    olds = [store[rows] for store, (_, rows, _) in zip(stores, writes, strict=True)]
    reasons = np.zeros(len(sentences), np.int64)
    for (field, rows, values), store, owner in zip(writes, stores, owners, strict=True):
        if isinstance(values, Column):
            reasons[owner[~values.test(partial(fits, field))]] = _UNFIT
            values = _encode(table, field, rows, values)
        store[rows] = values
    changed, reattached = np.zeros((2, len(sentences)), bool)
    for (field, rows, _), store, old, owner in zip(writes, stores, olds, owners, strict=True):
        differs = store[rows] != old
        changed[owner[differs]] = True
        if column_of(field) in ("head", "deprel"):
            labelled_root = table.field("udeprel", rows).test("root".__eq__)
            reasons[owner[differs & (labelled_root != (table.parent[rows] == ROOT))]] = _MISLABELLED
        if field == "head":
            reattached[owner[differs]] = True
    reasons[reattached.nonzero()[0][table.not_trees(sentences[reattached])]] = _NOT_A_TREE
    if reasons.any():
        for (_, rows, _), store, old, owner in zip(writes, stores, olds, owners, strict=True):
            skipped = reasons[owner] > 0
            store[rows[skipped]] = old[skipped]
    return changed & (reasons == 0), reasons


def _encode(table: Table, field: str, rows: Ints, values: Column) -> Ints:
    column = table[column_of(field)]
    name, _, key = field.partition(".")
    if key or field == "udeprel":
        pairs = zip(column.texts(rows), values.texts(), strict=True)
        if key:
            values = Column.of(set_key(old, key, new, alphabetical=name == "feats") for old, new in pairs)
        else:
            values = Column.of(new + "".join(old.partition(":")[1:]) for old, new in pairs)
    values = values.map(str)
    return np.array([column.code(text) for text in values.values], np.int32).take(values.codes)


def _writes(matcher: Matcher, edit: Edit, matches: Matches) -> Iterator[Write]:
    table = matcher.table
    match edit:
        case Assignment(word, field, source, copied) if copied:
            rows = matches[source]
            yield field, matches[word], table.parent[rows] if field == "head" else table.field(copied, rows)
        case Assignment(word, "head", head):
            yield "head", matches[word], np.full(size(matches), ROOT) if head == NO_HEAD else matches[head]
        case Assignment(word, field, value):
            yield field, matches[word], Column.constant(value, size(matches))
        case Swap(dependent, head):
            yield from _trade_places(table, matches[dependent], matches[head])
            yield "head", matches[head], matches[dependent]
        case Move(dependents, to):
            for found in matcher.extend(dependents, matches, distinct=False):
                moved = found[dependents.names[0]]
                others = moved != found[to]
                yield "head", moved[others], found[to][others]
        case Rehead():
            yield from _rehead(table, edit, matches[edit.word])


def _trade_places(table: Table, rising: Ints, falling: Ints) -> Iterator[Write]:
    yield "head", rising, table.parent[falling]
    yield "deprel", np.concatenate((rising, falling)), table["deprel"].take(np.concatenate((falling, rising)))


def _rehead(table: Table, edit: Rehead, words: Ints) -> Iterator[Write]:
    sentences = table.sentence[words]
    rows = table.rows_of(sentences)
    match_of = np.arange(len(words)).repeat(table.lengths[sentences])
    linked = satisfying(table, edit.arcs, rows[table.parent[rows] != ROOT])
    top = np.arange(len(table))
    top[linked] = table.parent[linked]
    for _ in range(int(table.lengths[sentences].max()).bit_length()):
        top[linked] = top[top[linked]]
    old_heads = top[words]
    inside = top[rows] == old_heads[match_of]
    step = 1 if edit.first else -1
    members, group = rows[inside][::step], match_of[inside][::step]
    leads = run_starts(group)
    new_heads = members[leads][::step]
    if edit.move_dependents:
        outside = ~inside & (table.parent[rows] == old_heads[match_of])
        yield "head", rows[outside], new_heads[match_of[outside]]
    yield "head", members[~leads], (np.roll(members, 1) if edit.chain else new_heads[group])[~leads]
    yield from _trade_places(table, new_heads, old_heads)
