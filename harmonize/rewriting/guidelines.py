"""The breaks of the UD guidelines that show in a changed word and its siblings, counted on every run."""

from collections import Counter

import numpy as np

from harmonize.rewriting.changes import Changes
from harmonize.rewriting.engine import Rewriting
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.edited import Edited, find_keys
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, NEEDED_TAGS, base_relation

LEFT_TO_RIGHT = ("conj", "fixed", "flat", "goeswith", "appos")
ONE_PER_HEAD = {"nsubj": "subject", "csubj": "subject", "obj": "object"}
_CONCERNED = frozenset((*LEFT_TO_RIGHT, *NEEDED_TAGS, *ONE_PER_HEAD))
_COLUMNS = ("head", "deprel", "upos")


def new_breaks(result: Rewriting) -> Counter[tuple[int, str]]:
    """By the number of the last rule that changed the word, and what is wrong with its arc."""
    counts = Counter[tuple[int, str]]()
    keys_by_rule = list(map(_changed_keys, result.changes))
    if not any(map(len, keys_by_rule)):
        return counts
    unclaimed = _gained(result.table, distinct(np.concatenate(keys_by_rule)))
    for number in reversed(range(len(keys_by_rule))):
        if not unclaimed:
            break
        touched = set(keys_by_rule[number].tolist())
        own = {(key, what) for key, what in unclaimed if key in touched}
        counts.update((number, what) for _, what in own)
        unclaimed -= own
    return counts


def _changed_keys(changes: Changes) -> Ints:
    """Of the words whose arc or tag one rule changed."""
    parts = [changes.cells[name].keys for name in _COLUMNS if name in changes.cells]
    return np.concatenate(parts) if parts else np.zeros(0, np.int64)


def _gained(table: Edited, keys: Ints) -> set[tuple[int, str]]:
    """The breaks that some words have now and did not have in the input, by key."""
    rows = keys if table.starts is table.base.starts else find_keys(table, keys)
    now = {(int(table.keys[row]), what) for row, what in _breaks(table, rows[rows >= 0])}
    old_rows = [key for key, _ in now if key < len(table.base)]  # an old word's key is its row in the input
    return now - _breaks(table.base, distinct(np.array(old_rows, int)))


def _breaks(table: Table, rows: Ints) -> set[tuple[int, str]]:
    """Each faulty row, with words that complete "N ..."."""
    is_concerned = table["deprel"].take(rows).test(lambda deprel: base_relation(deprel) in _CONCERNED)
    rows = rows[is_concerned]
    found: set[tuple[int, str]] = set()
    if not len(rows):
        return found
    relations = table.field("udeprel", rows)
    for relation in relations.values:
        wrong, what = _breaks_of(relation, table, rows[relations.holds(relation)])
        found.update((row, what) for row in wrong.tolist())
    return found


def _breaks_of(relation: str, table: Table, words: Ints) -> tuple[Ints, str]:
    """Those of a relation's words that break its guideline, and what to say of them."""
    if relation in LEFT_TO_RIGHT:
        return words[table.parent[words] > words], f"{relation} arc(s) now run right to left"
    if tags := NEEDED_TAGS.get(relation):
        return _mistagged(table, words, tags), f"{relation} word(s) are now not {' or '.join(tags)}"
    role = ONE_PER_HEAD[relation]
    return _with_a_rival(table, words, role), f"{role}(s) now share their head with another {role}"


def _mistagged(table: Table, words: Ints, tags: tuple[str, ...]) -> Ints:
    """A word with ExtPos heads a fixed expression, whose tag may differ from its own."""
    words = words[table["upos"].take(words).test(lambda tag: tag not in tags)]
    return words[table.field("feats.ExtPos", words).holds(BLANK)] if len(words) else words


def _with_a_rival(table: Table, words: Ints, role: str) -> Ints:
    def has_role(deprel: str) -> bool:
        return ONE_PER_HEAD.get(base_relation(deprel)) == role and not deprel.endswith(":outer")

    holders = table["deprel"].test(has_role) & (table.parent >= 0)
    per_head = np.bincount(table.parent[holders], minlength=len(table))
    return words[holders[words] & (per_head[table.parent[words]] > 1)]
