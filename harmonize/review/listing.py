"""All the edits of one rule, each with its word, its context and what it changes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from harmonize.reporting.changes import cell_change, changed_fields
from harmonize.review.decision import main_rows
from harmonize.rewriting.engine import Turn
from harmonize.rewriting.passes import Edits
from harmonize.rewriting.reports import KeyedCell, keyed_cells
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edited import Edited, find_keys
from harmonize.treebank.table import ROOT, Table


@dataclass(frozen=True)
class Likeness:
    """How the target annotates one kind of case that is like an edit's."""

    agreeing: int
    differing: int
    same_word: bool  # otherwise only the context is alike
    agreeing_row: int  # an example of each in the target, if there is any
    differing_row: int


@dataclass(eq=False)
class Edit:
    """One match that changes something."""

    anchor: int
    row: int  # of its main word, in the input
    word: str  # that word's form, in lower case
    context: str
    change: str  # of the main word, in terms that other edits can share
    cells: list[KeyedCell]
    like_cases: list[Likeness] = field(default_factory=list)  # the kinds that the target has, closest first

    @property
    def likeness(self) -> Likeness | None:
        return self.like_cases[0] if self.like_cases else None

    @property
    def is_contradicted(self) -> bool:
        return self.likeness is not None and self.likeness.differing >= self.likeness.agreeing


@dataclass(frozen=True)
class Listing:
    edits: list[Edit]
    fields: list[str]  # that any of them changes on its main word
    before: Edited
    after: Edited
    before_rows: Ints  # of each edit's main word, in those two tables
    after_rows: Ints


def list_edits(before: Edited, turn: Turn, chosen: Edits | None = None) -> Listing:
    """``turn`` ran on a copy of ``before``. ``chosen`` are some of its edits."""
    edits, after = turn.edits if chosen is None else chosen, turn.table
    anchors, rows = distinct(edits.anchors), main_rows(edits)
    cells = _cells_by_edit(turn, edits)
    # Of a split word, the main word is the first part afterwards. Of merged words, it is the one that stays.
    firsts = find_keys(before, anchors)
    before_rows = np.where(before.origin[firsts] == rows, firsts, before.origin.searchsorted(rows))
    after_rows = find_keys(after, before.keys[before_rows])
    for place in (after_rows < 0).nonzero()[0].tolist():
        stays = [cell.key for cell in cells[anchors[place]] if cell.new]
        after_rows[place] = find_keys(after, np.array(stays[:1] or [after.keys[0]]))[0]
    if turn.report.rule.split:
        after_rows = after.origin.searchsorted(rows)

    words = before.base["form"].take(rows).map(str.lower).texts()
    contexts = combine(
        _context, *(attribute(before, name, before_rows) for name in ("upos", "deprel", "head"))
    )
    new_heads, keys = attribute(after, "head", after_rows).texts(), before.keys[before_rows].tolist()
    listed, fields = [], dict[str, None]()
    for place, (anchor, row, context) in enumerate(
        zip(anchors.tolist(), rows.tolist(), contexts.texts(), strict=True)
    ):
        own = tuple(cell[2:] for cell in cells[anchor] if cell.key == keys[place])
        is_retokenised = any(not (cell.old and cell.new) for cell in cells[anchor])
        change = _new_words(after, cells[anchor]) if is_retokenised else _change(own, new_heads[place])
        fields.update(dict.fromkeys(["form"] if is_retokenised else _fields(own)))
        listed.append(Edit(anchor, row, words[place], context, change, cells[anchor]))
    return Listing(listed, list(fields), before, after, before_rows, after_rows)


def attribute(table: Table, name: str, rows: Ints) -> Column:
    """A field of some words. ``word`` is the form in lower case, and ``head`` says its side and its tag."""
    if name in ("word", "next_word"):
        return table["form"].take((rows + (name == "next_word")).clip(max=len(table) - 1)).map(str.lower)
    if name != "head":
        return table.field(name, rows)
    heads = table.parent[rows]
    sides = Column(np.where(heads == ROOT, 0, 1 + (heads > rows)), ["", "preceding", "following"])
    return combine(lambda side, tag: f"a {side} {tag}" if side else "", sides, table["upos"].take(heads))


def _context(tag: str, label: str, head: str) -> str:
    return f"{tag}, {label} of {head}" if head else f"{tag}, {label}"


def _cells_by_edit(turn: Turn, edits: Edits) -> dict[int, list[KeyedCell]]:
    """A cell that no match wrote, such as the head of a mark that followed, goes to the nearest edit."""
    owners: dict[int, set[int]] = defaultdict(set)
    for anchor, row in zip(turn.edits.anchors.tolist(), turn.edits.rows.tolist(), strict=True):
        owners[row].add(anchor)
    base, cells = turn.table.base, defaultdict(list)
    for cell in keyed_cells(turn.changes, base.rows_of(distinct(base.sentence[edits.rows]))):
        row = cell.row
        if row not in owners:
            sentence = base.rows_of(base.sentence[[row]]).tolist()
            row = min((each for each in sentence if each in owners), key=lambda each: abs(each - cell.row))
        for anchor in owners[row]:
            cells[anchor].append(cell)
    return cells


CellValues = tuple[str, str, str]  # the column, the old value and the new


@lru_cache(maxsize=4096)
def _fields(cells: Sequence[CellValues]) -> list[str]:
    return changed_fields(cells)


@lru_cache(maxsize=4096)
def _change(cells: Sequence[CellValues], new_head: str) -> str:
    shown = {field.partition(".")[0] for field in _fields(cells)}
    texts = [
        f"head → {new_head or 'none'}" if column == "head" else cell_change(column, old, new)
        for column, old, new in cells
        if column in shown
    ]
    return ", ".join(texts)


def _new_words(after: Edited, cells: Sequence[KeyedCell]) -> str:
    rows = {cell.row for cell in cells if cell.column == "form"}
    start, end = after.origin.searchsorted([min(rows), max(rows) + 1]).tolist()
    forms = " + ".join(f'"{form}"' for form in after["form"].texts(slice(start, end)))
    return f"split into {forms}" if any(not cell.old for cell in cells) else f"merged into {forms}"
