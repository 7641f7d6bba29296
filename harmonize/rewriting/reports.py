"""The counts and samples that are kept of what a rule did."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harmonize.rewriting.changes import Changes
from harmonize.rewriting.matcher import Matches
from harmonize.rewriting.model import Rule
from harmonize.rewriting.passes import Refusal
from harmonize.treebank.arrays import distinct
from harmonize.treebank.edited import Edited
from harmonize.treebank.examples import Example
from harmonize.treebank.table import EXAMPLE_LENGTH

MAX_LISTED = 10_000  # skipped matches per rule; all are counted


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    sent_id: str
    reason: str
    test: str  # the validator's test that the match would fail, if that is the reason
    example: Example | None


class ChangedCell(NamedTuple):
    word: int  # its number after the rule; for a word that is gone, before it
    form: str
    column: str
    old: str
    new: str


@dataclass(frozen=True)
class Change:
    """One sentence before and after one rule."""

    before: Example
    after: Example
    cells: list[ChangedCell]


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
        for number, refusal in enumerate(refusals[: MAX_LISTED - len(self.skipped)]):
            marks = {int(rows[number]): name for name, rows in matches.items()}
            row = next(iter(marks))
            sentence = int(table.sentence[row])
            example = table.example(marks) if len(self.skipped) < samples else None
            place = table["file"][sentence], int(table.lines[row]), table.sent_id(sentence)
            self.skipped.append(Skip(*place, refusal.reason, refusal.test, example))


def sample_changes(before: Edited, after: Edited, changes: Changes, wanted: int) -> list[Change]:
    """Of the changed sentences, those closest to a length that is easy to read."""
    sources = distinct(after.base.sentence[changes.rows])
    if len(sources) > wanted:
        awkwardness = abs(after.base.lengths[sources] - EXAMPLE_LENGTH)
        sources = np.sort(sources[awkwardness.argsort(kind="stable")[:wanted]])
    cells: dict[int, list[tuple[int, str, str, str]]] = {source: [] for source in sources.tolist()}
    for column, each in changes.cells.items():
        sentences = after.base.sentence[each.rows]
        for place in np.isin(sentences, sources).nonzero()[0].tolist():
            cells[int(sentences[place])].append(
                (int(each.keys[place]), column, each.old[place], each.new[place])
            )
    sentences = after.source.searchsorted(sources).tolist()
    return [_change(before, after, s, listed) for s, listed in zip(sentences, cells.values(), strict=True)]


def _change(before: Edited, after: Edited, sentence: int, listed: list[tuple[int, str, str, str]]) -> Change:
    """``listed`` has the word's key, the column, and the old and new value of each changed cell."""
    changed = {key for key, *_ in listed}
    words: dict[int, tuple[int, str]] = {}
    examples = []
    for table in (before, after):
        start, end = table.starts[sentence : sentence + 2].tolist()
        rows = {key: row for row, key in enumerate(table.keys[start:end].tolist(), start) if key in changed}
        words |= {
            key: (row - start + 1, words.get(key, (0, table["form"][row]))[1]) for key, row in rows.items()
        }
        examples.append(table.example(dict.fromkeys(rows.values() or [start], "")))
    cells = [ChangedCell(*words[key], column, old, new) for key, column, old, new in listed]
    return Change(examples[0], examples[1], sorted(cells, key=lambda cell: cell.word))
