"""The breaks of the UD guidelines that show in a changed word and its siblings, counted on every run."""

from collections import Counter

import numpy as np

from harmonize.rewriting.engine import Rewriting
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.edited import find_keys
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, NEEDED_TAGS, base_relation

LEFT_TO_RIGHT = ("conj", "fixed", "flat", "goeswith", "appos")
ONE_PER_HEAD = {"nsubj": "subject", "csubj": "subject", "obj": "object"}
_CONCERNED = frozenset((*LEFT_TO_RIGHT, *NEEDED_TAGS, *ONE_PER_HEAD))
_COLUMNS = ("head", "deprel", "upos")


def new_breaks(result: Rewriting) -> Counter[tuple[int, str]]:
    """By the number of the last rule that changed the word, and what is wrong with its arc."""
    table, counts = result.table, Counter[tuple[int, str]]()
    changed = [[each.cells[name].keys for name in _COLUMNS if name in each.cells] for each in result.changes]
    if not any(changed):
        return counts
    keys = distinct(np.concatenate([part for parts in changed for part in parts]))
    rows = keys if table.starts is table.base.starts else find_keys(table, keys)
    broken = _breaks(table, rows[rows >= 0])
    old_rows = np.array([table.keys[row] for row, _ in broken if table.keys[row] < len(table.base)], int)
    old = _breaks(table.base, distinct(old_rows))
    gained = {(int(table.keys[row]), what) for row, what in broken} - old
    for number in reversed(range(len(changed))) if gained else ():
        touched = {key for part in changed[number] for key in part.tolist()}
        counts.update((number, what) for key, what in gained if key in touched)
        gained = {(key, what) for key, what in gained if key not in touched}
    return counts


def _breaks(table: Table, rows: Ints) -> set[tuple[int, str]]:
    """Each faulty row, with words that complete "N ..."."""
    rows = rows[table["deprel"].take(rows).test(lambda deprel: base_relation(deprel) in _CONCERNED)]
    found: set[tuple[int, str]] = set()
    if not len(rows):
        return found
    relations = table.field("udeprel", rows)
    for code, relation in enumerate(relations.values):
        words = rows[relations.codes == code]
        if relation in LEFT_TO_RIGHT:
            wrong, what = words[table.parent[words] > words], f"{relation} arc(s) now run right to left"
        elif tags := NEEDED_TAGS.get(relation):
            wrong, what = (
                _mistagged(table, words, tags),
                f"{relation} word(s) are now not {' or '.join(tags)}",
            )
        else:
            role = ONE_PER_HEAD[relation]
            wrong, what = (
                _with_a_rival(table, words, role),
                f"{role}(s) now share their head with another {role}",
            )
        found.update((row, what) for row in wrong.tolist())
    return found


def _mistagged(table: Table, words: Ints, tags: tuple[str, ...]) -> Ints:
    words = words[table["upos"].take(words).test(lambda tag: tag not in tags)]
    return words[table.field("feats.ExtPos", words).holds(BLANK)] if len(words) else words


def _with_a_rival(table: Table, words: Ints, role: str) -> Ints:
    def has_role(deprel: str) -> bool:
        return ONE_PER_HEAD.get(base_relation(deprel)) == role and not deprel.endswith(":outer")

    holders = table["deprel"].test(has_role) & (table.parent >= 0)
    per_head = np.bincount(table.parent[holders], minlength=len(table))
    return words[holders[words] & (per_head[table.parent[words]] > 1)]
