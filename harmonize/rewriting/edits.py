"""The cells that a rule's edits write. Every edit reads the tree as it was before any of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from harmonize.rewriting.attempt import Attempt, Write
from harmonize.rewriting.matcher import Matcher, satisfying
from harmonize.rewriting.model import (
    NO_HEAD,
    Assignment,
    Attach,
    Edit,
    Lookup,
    Move,
    Rehead,
    Rule,
    Swap,
    column_of,
)
from harmonize.rewriting.regexes import REMEMBERED
from harmonize.rewriting.values import value_of
from harmonize.rewriting.wellformed import Unfit, wellformed
from harmonize.treebank.arrays import Ints, run_starts
from harmonize.treebank.column import Column, combine
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import base_relation, set_key


def planned_writes(attempt: Attempt, rule: Rule, table_rows: dict[Lookup, Ints]) -> list[Write]:
    """``table_rows`` has each match's row in each of the rule's tables."""
    writes = [write for edit in rule.edits for write in _writes(attempt, rule, edit, table_rows)]
    return [write if write.trusted else checked(attempt, rule, write) for write in writes]


def checked(attempt: Attempt, rule: Rule, write: Write) -> Write:
    """The write with its values tidied. A match is refused if it would bring in a malformed one."""
    assert isinstance(write.values, Column)
    # A field may keep what it has, however malformed.
    old = attempt.table.field(write.field, write.rows)
    values = old.with_codes(old.encode(write.values))
    changing = (values.codes != old.codes).nonzero()[0]
    tidied = values.take(changing).map(_tidier(write.field, rule.labels))
    for place in changing[tidied.holds("")].tolist():
        try:
            wellformed(write.field, values[place], rule.labels)
        except Unfit as error:
            attempt.refuse(write.owners[[place]], f"a new value does not fit its column: {error}")
    values.put(changing, tidied)
    return replace(write, values=values, trusted=True)


@lru_cache(maxsize=32)
def _tidier(field: str, labels: frozenset[str]) -> Callable[[str], str]:
    """`wellformed` for one field, with nothing in place of an unfit value."""

    @lru_cache(REMEMBERED)
    def tidy(value: str) -> str:
        try:
            return wellformed(field, value, labels)
        except Unfit:
            return ""

    return tidy


def put_field(attempt: Attempt, write: Write) -> None:
    """Write a whole cell, or the part of it that the field names."""
    column, key, values = column_of(write.field), write.field.partition(".")[2], write.values
    if isinstance(values, Column) and (key or write.field == "udeprel"):
        update = partial(_with_key, key, column == "feats") if key else _with_base_relation
        values = combine(update, attempt.table[column].take(write.rows), values)
    attempt.put(column, write.rows, write.owners, values)


def _with_key(key: str, alphabetical: bool, cell: str, value: str) -> str:
    return set_key(cell, key, value, alphabetical=alphabetical)


def _with_base_relation(deprel: str, base: str) -> str:
    return base + deprel.removeprefix(base_relation(deprel))


def _writes(attempt: Attempt, rule: Rule, edit: Edit, table_rows: dict[Lookup, Ints]) -> Iterator[Write]:
    table, matches, everyone = attempt.table, attempt.matches, attempt.everyone
    match edit:
        case Assignment(word, field, value):
            yield Write(field, matches[word], everyone, value_of(value, table, matches), value.trusted)
        case Attach(word, other, sibling):
            heads = np.full(len(everyone), ROOT) if other == NO_HEAD else matches[other]
            yield Write("head", matches[word], everyone, table.parent[heads] if sibling else heads)
        case Lookup():
            for target, column in edit.targets.items():
                values = column.take(table_rows[edit])
                given = values.test(bool).nonzero()[0]
                yield Write(target.field, matches[target.word][given], given, values.take(given))
        case Swap(dependent, head):
            yield from _trade_places(attempt, matches[dependent], matches[head])
            yield Write("head", matches[head], everyone, matches[dependent])
        case Move(dependents, to):
            for found in Matcher(table, rule.name).extend(dependents, matches, distinct=False):
                moved = found[dependents.names[0]]
                others = moved != found[to]
                yield _attach(attempt, moved[others], found[to][others])
        case Rehead():
            yield from _rehead(attempt, edit)


def _attach(attempt: Attempt, rows: Ints, heads: Ints) -> Write:
    return Write("head", rows, attempt.owners_of(rows), heads)


def _trade_places(attempt: Attempt, rising: Ints, falling: Ints) -> Iterator[Write]:
    """The rising word takes the falling word's head, and the two exchange labels."""
    table = attempt.table
    yield _attach(attempt, rising, table.parent[falling])
    yield Write("deprel", rising, attempt.everyone, table["deprel"].take(falling))
    yield Write("deprel", falling, attempt.everyone, table["deprel"].take(rising))


def _rehead(attempt: Attempt, edit: Rehead) -> Iterator[Write]:
    table, sentences = attempt.table, attempt.sentences
    rows = table.rows_of(sentences)
    match_of = attempt.everyone.repeat(table.lengths[sentences])

    # For each word, the highest word that arcs with the group's label lead up to.
    linked = satisfying(table, edit.arcs, rows[table.parent[rows] != ROOT])
    top = np.arange(len(table))
    top[linked] = table.parent[linked]
    for _ in range(int(table.lengths[sentences].max()).bit_length()):  # each pass doubles the reach
        top[linked] = top[top[linked]]
    old_heads = top[attempt.matches[edit.word]]
    inside = top[rows] == old_heads[match_of]

    # The members, ordered so that each group's new head leads it.
    direction = 1 if edit.first else -1
    members, group = rows[inside][::direction], match_of[inside][::direction]
    leads = run_starts(group)
    new_heads = members[leads][::direction]
    if edit.move_dependents:
        outside = ~inside & (table.parent[rows] == old_heads[match_of])
        yield _attach(attempt, rows[outside], new_heads[match_of[outside]])
    heads = np.roll(members, 1) if edit.chain else new_heads[group]
    yield _attach(attempt, members[~leads], heads[~leads])
    yield from _trade_places(attempt, new_heads, old_heads)
