"""What differs between two versions of an edited table."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.column import Column
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import ROOT, is_first_part
from harmonize.treebank.ud_standard import FIELDS, TOKEN_CELLS

COLUMNS = (*FIELDS[1:], *TOKEN_CELLS)
_HEAD_OF_EDGE = re.compile(r"(^|\|)[0-9.]+")


@dataclass(frozen=True)
class Cells:
    """The changed cells of one column. ``old`` is empty for a new word, and ``new`` for one that is gone."""

    rows: Ints  # in the input; for a new word, that of the word it was split from
    keys: Ints  # the words, as `Edited.keys` names them
    old: Column
    new: Column


@dataclass(frozen=True)
class Changes:
    """What one rule did. Renumbering is no change, and a range line counts as a cell of its first word."""

    cells: dict[str, Cells]

    @cached_property
    def rows(self) -> Ints:
        """The rows of the input that changed, ascending."""
        return distinct(np.concatenate([np.zeros(0, np.int64), *(each.rows for each in self.cells.values())]))


def changed_rows(
    before: Edited, after: Edited, old_rows: Ints | None, *, edges_edited: bool = True
) -> dict[str, Ints]:
    """For each column, the rows of ``after`` that differ.

    ``old_rows`` is each word's row in ``before``, or -1 for a new word; None if the words are the same.
    Without ``edges_edited``, DEPS is known to have done no more than follow.
    """
    if old_rows is None:
        changed = {"head": (after.parent != before.parent).nonzero()[0]}
    else:
        changed = {"head": _with_another_head(before, after, old_rows)}
    for name in COLUMNS:
        if name not in after.columns:  # never loaded, and so never edited
            continue
        rows = _differing(before[name], after[name], old_rows)
        if name == "deps" and old_rows is not None:
            rows = rows[~_only_renumbered(before, after, old_rows, rows, changed, edges_edited=edges_edited)]
        if name in TOKEN_CELLS and len(rows):
            rows = rows[_opens_token(before, after, rows, rows if old_rows is None else old_rows[rows])]
        changed[name] = rows
    return {name: changed[name] for name in COLUMNS if len(changed.get(name, ()))}


def _with_another_head(before: Edited, after: Edited, old_rows: Ints) -> Ints:
    """The rows whose head is another word than it was, and those of the new words."""
    is_new, is_root = old_rows < 0, after.parent == ROOT
    heads_in_old_rows = np.where(is_root, ROOT, old_rows[after.parent])
    has_new_word_as_head = ~is_root & is_new[after.parent]
    return ((heads_in_old_rows != before.parent[old_rows]) | is_new | has_new_word_as_head).nonzero()[0]


def _differing(old: Column, new: Column, old_rows: Ints | None) -> Ints:
    """The rows of ``new`` with another value. A new word differs wherever it is not blank."""
    if old_rows is None:
        return (new.codes != old.codes).nonzero()[0]
    differs = new.codes != old.codes[old_rows]
    new_words = (old_rows < 0).nonzero()[0]
    differs[new_words] = new.take(new_words).filled()
    return differs.nonzero()[0]


def _only_renumbered(
    before: Edited, after: Edited, old_rows: Ints, rows: Ints, changed: dict[str, Ints], *, edges_edited: bool
) -> Bools:
    """For some rows whose DEPS differs: whether the word has the same arc, and its edges the same labels."""
    has_new_arc = np.zeros(len(after), bool)
    for name in changed.keys() & {"head", "deprel"}:
        has_new_arc[changed[name]] = True
    is_same = ~has_new_arc[rows]
    if edges_edited:
        others = rows[is_same]
        old_labels = before["deps"].take(old_rows[others]).map(_without_heads)
        new_labels = after["deps"].take(others).map(_without_heads)
        is_same[is_same.nonzero()[0]] = old_labels.equals(new_labels)
    return is_same


def _opens_token(before: Edited, after: Edited, rows: Ints, old_rows: Ints) -> Bools:
    """Which of some words are the first of a multiword token, or were."""
    was_first = before["token_part"].take(old_rows).test(is_first_part) & (old_rows >= 0)
    return was_first | after["token_part"].take(rows).test(is_first_part)


def _without_heads(deps: str) -> str:
    return _HEAD_OF_EDGE.sub("|", deps)


def changes_between(before: Edited, after: Edited, old_rows: Ints | None, *, edges_edited: bool) -> Changes:
    cells = {}
    for name, rows in changed_rows(before, after, old_rows, edges_edited=edges_edited).items():
        old = _old_cells(before, name, rows if old_rows is None else old_rows[rows])
        cells[name] = Cells(after.origin[rows], after.keys[rows], old, after.field(name, rows))
    if old_rows is not None and len(after) < len(before):
        gone = _lost_forms(before, old_rows)
        cells["form"] = _joined(cells["form"], gone) if "form" in cells else gone
    return Changes(cells)


def _old_cells(before: Edited, name: str, rows: Ints) -> Column:
    """Empty for a new word, whose row is -1."""
    cells = before.field(name, rows)
    if (rows < 0).any():
        cells = cells.map(str)  # values of its own, so that the table's do not grow
        cells.codes[rows < 0] = cells.code("")
    return cells


def _lost_forms(before: Edited, old_rows: Ints) -> Cells:
    stays = np.zeros(len(before), bool)
    stays[old_rows] = True
    lost = (~stays).nonzero()[0]
    nothing = Column.constant("", len(lost))
    return Cells(before.origin[lost], before.keys[lost], before["form"].take(lost), nothing)


def _joined(a: Cells, b: Cells) -> Cells:
    # `map` drops the values that no row uses, which may be a whole vocabulary.
    old = Column.concat([a.old.map(str), b.old.map(str)])
    new = Column.concat([a.new.map(str), b.new])
    return Cells(np.append(a.rows, b.rows), np.append(a.keys, b.keys), old, new)
