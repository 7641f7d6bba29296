"""What differs between two versions of an edited table."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmonize.treebank.arrays import Ints, distinct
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
    same = slice(None) if old_rows is None else old_rows
    is_new = np.zeros(len(after), bool) if old_rows is None else old_rows < 0
    parents = (
        after.parent if old_rows is None else np.where(after.parent == ROOT, ROOT, old_rows[after.parent])
    )
    onto_new = False if old_rows is None else (after.parent != ROOT) & is_new[after.parent]
    changed = {"head": ((parents != before.parent[same]) | is_new | onto_new).nonzero()[0]}
    for name in (name for name in COLUMNS if name in after.columns):
        differs = after[name].codes != before[name].codes[same]
        if old_rows is not None:
            differs[is_new] = after[name].take(is_new.nonzero()[0]).filled()
        rows = differs.nonzero()[0]
        if name == "deps" and old_rows is not None:  # most such cells have only been renumbered
            with_new_arc = np.zeros(len(after), bool)
            with_new_arc[changed["head"]] = with_new_arc[changed.get("deprel", [])] = True
            others = rows[~with_new_arc[rows] & edges_edited]
            with_new_arc[others] = _relabelled(before[name].take(old_rows[others]), after[name].take(others))
            rows = rows[with_new_arc[rows]]
        if name in TOKEN_CELLS and len(rows):
            olds = rows if old_rows is None else old_rows[rows]
            was_first = before["token_part"].take(olds).test(is_first_part) & ~is_new[rows]
            rows = rows[after["token_part"].take(rows).test(is_first_part) | was_first]
        changed[name] = rows
    return {name: changed[name] for name in COLUMNS if len(changed.get(name, ()))}


def _relabelled(old: Column, new: Column) -> Ints:
    return ~old.map(_without_heads).equals(new.map(_without_heads))


def _without_heads(deps: str) -> str:
    return _HEAD_OF_EDGE.sub("|", deps)


def changes_between(before: Edited, after: Edited, old_rows: Ints | None, *, edges_edited: bool) -> Changes:
    cells = {}
    for name, rows in changed_rows(before, after, old_rows, edges_edited=edges_edited).items():
        olds = rows if old_rows is None else old_rows[rows]
        old = before.field(name, olds)
        if (olds < 0).any():
            old = old.map(str)
            old.codes[olds < 0] = old.code("")
        cells[name] = Cells(after.origin[rows], after.keys[rows], old, after.field(name, rows))
    if old_rows is not None and len(after) < len(before):
        stays = np.zeros(len(before), bool)
        stays[old_rows] = True
        lost = (~stays).nonzero()[0]
        gone = Cells(
            before.origin[lost], before.keys[lost], before["form"].take(lost), Column.constant("", len(lost))
        )
        cells["form"] = _joined(cells["form"], gone) if "form" in cells else gone
    return Changes(cells)


def _joined(a: Cells, b: Cells) -> Cells:
    old, new = Column.concat([a.old.map(str), b.old.map(str)]), Column.concat([a.new.map(str), b.new])
    return Cells(np.append(a.rows, b.rows), np.append(a.keys, b.keys), old, new)
