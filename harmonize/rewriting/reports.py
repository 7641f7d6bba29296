"""The counts and samples that are kept of what a rule did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from harmonize.rewriting.changes import Changes
from harmonize.rewriting.matcher import Matches
from harmonize.rewriting.model import Rule
from harmonize.rewriting.passes import Refusal
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.edited import Edited
from harmonize.treebank.examples import Example
from harmonize.treebank.table import EXAMPLE_LENGTH, Table

MAX_LISTED = 10_000  # skipped matches per rule; all are counted

NamedChanges = Sequence[tuple[str, Changes]]  # each with its rule's name


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    sent_id: str
    reason: str
    test: str  # the validator's test that the match would fail, if that is the reason
    example: Example | None  # as the input has it

    @classmethod
    def at(cls, table: Table, marks: dict[int, str], refusal: Refusal, *, with_example: bool) -> "Skip":
        """``marks`` has the input's row and the name of each word of the match."""
        row = next(iter(marks))
        sentence = int(table.sentence[row])
        place = table["file"][sentence], int(table.lines[row]), table.sent_id(sentence)
        return cls(*place, refusal.reason, refusal.test, table.example(marks) if with_example else None)


class KeyedCell(NamedTuple):
    """One item of `Cells`."""

    key: int
    row: int
    column: str
    old: str
    new: str


class ChangedCell(NamedTuple):
    word: int  # its number after the rule; 0 for a word that is gone
    origin: int  # its number in the input; for a new word, that of the word it was split from
    form: str
    column: str
    old: str
    new: str


@dataclass(frozen=True)
class Change:
    """What one rule did to one sentence."""

    before: Example  # as the input has it
    after: Example  # as the rule leaves it, and so with the edits of the earlier rules
    cells: list[ChangedCell]
    earlier: tuple[str, ...]  # the names of the earlier rules that changed the sentence


@dataclass
class RuleReport:
    rule: Rule
    matches: int = 0
    edits: int = 0  # matches that changed something
    skips: int = 0
    words: int = 0
    deps_to_check: int = 0
    skipped: list[Skip] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def add(self, other: "RuleReport") -> None:
        for count in ("matches", "edits", "skips", "words", "deps_to_check"):
            setattr(self, count, getattr(self, count) + getattr(other, count))
        self.skipped += other.skipped[: MAX_LISTED - len(self.skipped)]
        self.changes += other.changes

    def note_skips(self, samples: int, table: Edited, matches: Matches, refusals: list[Refusal]) -> None:
        self.skips += len(refusals)
        shown = {skip.test for skip in self.skipped if skip.example}  # each test gets an example
        for number, refusal in enumerate(refusals[: MAX_LISTED - len(self.skipped)]):
            marks = {int(table.origin[rows[number]]): name for name, rows in matches.items()}
            is_shown = len(self.skipped) < samples or (samples > 0 and refusal.test not in shown)
            shown.add(refusal.test)
            self.skipped.append(Skip.at(table.base, marks, refusal, with_example=is_shown))


def sample_changes(after: Edited, changes: Changes, earlier: NamedChanges, wanted: int) -> list[Change]:
    """Of the changed sentences, those closest to a length that is easy to read."""
    sentence_of = after.base.sentence
    sources = distinct(sentence_of[changes.rows])
    if len(sources) > wanted:
        awkwardness = abs(after.base.lengths[sources] - EXAMPLE_LENGTH)
        sources = np.sort(sources[awkwardness.argsort(kind="stable")[:wanted]])
    cells: dict[int, list[KeyedCell]] = {source: [] for source in sources.tolist()}
    for cell in keyed_cells(changes, after.base.rows_of(sources)):
        cells[int(sentence_of[cell.row])].append(cell)
    names: dict[int, list[str]] = {source: [] for source in cells}
    for name, theirs in earlier if cells else ():
        for source in names.keys() & sentence_of[theirs.rows].tolist():
            names[source].append(name)
    return [change_of(after, cells[source], names[source]) for source in cells]


def keyed_cells(changes: Changes, rows: Ints) -> Iterator[KeyedCell]:
    """The changed cells of some of the input's rows."""
    for column, cells in changes.cells.items():
        chosen = np.isin(cells.rows, rows).nonzero()[0]
        places = cells.keys[chosen].tolist(), cells.rows[chosen].tolist()
        yield from map(KeyedCell, *places, repeat(column), cells.old.texts(chosen), cells.new.texts(chosen))


def change_of(after: Edited, cells: Sequence[KeyedCell], earlier: Sequence[str]) -> Change:
    """From some changed cells of one sentence."""
    base = after.base
    source = int(base.sentence[cells[0].row])
    sentence = int(after.source.searchsorted(source))
    start, end = after.starts[sentence : sentence + 2].tolist()
    row_of = {key: row for row, key in enumerate(after.keys[start:end].tolist(), start)}
    forms = {cell.key: after["form"][row_of[cell.key]] for cell in cells if cell.key in row_of}
    forms |= {cell.key: cell.old for cell in cells if cell.column == "form" and cell.old}
    changed = [
        ChangedCell(
            word=row_of[cell.key] - start + 1 if cell.key in row_of else 0,
            origin=cell.row - int(base.starts[source]) + 1,
            form=forms.get(cell.key, base["form"][cell.row]),
            column=cell.column,
            old=cell.old,
            new=cell.new,
        )
        for cell in cells
    ]
    marked = [row_of[cell.key] for cell in cells if cell.key in row_of] or [start]
    return Change(
        base.example(dict.fromkeys(sorted(cell.row for cell in cells), "")),
        after.example(dict.fromkeys(sorted(marked), "")),
        sorted(changed, key=lambda cell: (cell.origin, cell.word)),
        tuple(earlier),
    )
