"""The counts and samples that are kept of what a rule did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from harmonize.rewriting.changes import Changes
from harmonize.rewriting.matcher import Matches
from harmonize.rewriting.model import Rule
from harmonize.rewriting.passes import Refusal
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.edited import Edited
from harmonize.treebank.examples import EXAMPLE_COLUMNS, Example
from harmonize.treebank.table import EXAMPLE_LENGTH, Table

MAX_LISTED = 10_000  # skipped matches per rule; all are counted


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
class Marked:
    """A sentence that is only made into an `Example` if it is drawn. Of a long list, few are."""

    table: Table
    sentence: int
    words: list[int]  # the numbers of the marked ones, ascending

    @property
    def sent_id(self) -> str:
        return self.table.sent_id(self.sentence)

    @property
    def forms(self) -> list[str]:
        start, end = self.table.starts[self.sentence : self.sentence + 2]
        return self.table["form"].texts(slice(start, end))

    def example(self) -> Example:
        start = int(self.table.starts[self.sentence])
        return self.table.example({start + word - 1: "" for word in self.words})


@dataclass(frozen=True)
class Change:
    """What one rule did to one sentence."""

    old: Marked = field(repr=False, compare=False)  # as the input has it
    new: Marked = field(repr=False, compare=False)  # as the rule leaves it, with the earlier rules' edits
    cells: list[ChangedCell]
    earlier: tuple[str, ...]  # the names of the earlier rules that changed the sentence

    @cached_property
    def before(self) -> Example:
        return self.old.example()

    @cached_property
    def after(self) -> Example:
        return self.new.example()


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


class Sampler:
    """Picks changed sentences to show. It is given what each rule did, in the rules' order."""

    def __init__(self, table: Table, rules: Sequence[Rule]) -> None:
        self._table, self._rules = table, rules
        self._changed = np.zeros((len(rules), table.sentences), bool)  # by rule and sentence of the input

    def sample(self, rule_number: int, after: Edited, changes: Changes, wanted: int) -> list[Change]:
        """Of the changed sentences, those closest to a length that is easy to read."""
        table = self._table
        sources = distinct(table.sentence[changes.rows])
        self._changed[rule_number, sources] = True
        if wanted <= 0 or not len(sources):
            return []
        if len(sources) > wanted:
            awkwardness = abs(table.lengths[sources] - EXAMPLE_LENGTH)
            sources = np.sort(sources[awkwardness.argsort(kind="stable")[:wanted]])
        cells: dict[int, list[KeyedCell]] = {source: [] for source in sources.tolist()}
        for cell in keyed_cells(changes, table.rows_of(sources)):
            cells[int(table.sentence[cell.row])].append(cell)
        earlier = [self._rules_before(rule_number, source) for source in cells]
        return _changes_of(after, list(cells.values()), earlier)

    def _rules_before(self, rule_number: int, source: int) -> list[str]:
        """The names of the earlier rules that changed a sentence."""
        numbers = self._changed[:rule_number, source].nonzero()[0]
        return [self._rules[number].name for number in numbers.tolist()]


def keyed_cells(changes: Changes, rows: Ints) -> Iterator[KeyedCell]:
    """The changed cells of some of the input's rows."""
    for column, cells in changes.cells.items():
        chosen = np.isin(cells.rows, rows).nonzero()[0]
        places = cells.keys[chosen].tolist(), cells.rows[chosen].tolist()
        yield from map(KeyedCell, *places, repeat(column), cells.old.texts(chosen), cells.new.texts(chosen))


def change_of(after: Edited, cells: Sequence[KeyedCell], earlier: Sequence[str]) -> Change:
    """From some changed cells of one sentence."""
    return _changes_of(after, [cells], [earlier])[0]


def _changes_of(
    after: Edited, cells: Sequence[Sequence[KeyedCell]], earlier: Sequence[Sequence[str]]
) -> list[Change]:
    """``cells`` and ``earlier`` have an item for each sentence."""
    sources = after.base.sentence[[own[0].row for own in cells]]
    sentences = after.source.searchsorted(sources)
    old_table, new_table = _excerpt(after.base, sources), _excerpt(after, sentences)
    changes = []
    for place, (source, sentence) in enumerate(zip(sources.tolist(), sentences.tolist(), strict=True)):
        changed = _numbered(after, source, sentence, cells[place])
        old_words = sorted({cell.origin for cell in changed})
        new_words = sorted({cell.word for cell in changed if cell.word}) or [1]
        old, new = Marked(old_table, place, old_words), Marked(new_table, place, new_words)
        changes.append(Change(old, new, changed, tuple(earlier[place])))
    return changes


def _excerpt(table: Table, sentences: Ints) -> Table:
    """A copy that later edits do not reach, and that lets go of the file's bytes."""
    for name in EXAMPLE_COLUMNS:
        table.optional(name)  # a table that was read without the column gains a blank one
    return table.take(sentences).keep(EXAMPLE_COLUMNS)


def _numbered(after: Edited, source: int, sentence: int, cells: Sequence[KeyedCell]) -> list[ChangedCell]:
    """The cells in the order of their words. ``source`` is the sentence's number in the input."""
    start, end = after.starts[sentence : sentence + 2].tolist()
    old_start = int(after.base.starts[source])
    word_of = {key: word for word, key in enumerate(after.keys[start:end].tolist(), 1)}
    # A word goes by its form before this rule, unless it is new.
    forms = {cell.key: after["form"][start + word_of[cell.key] - 1] for cell in cells if cell.key in word_of}
    forms |= {cell.key: cell.old for cell in cells if cell.column == "form" and cell.old}
    changed = [
        ChangedCell(
            word=word_of.get(cell.key, 0),
            origin=cell.row - old_start + 1,
            form=forms[cell.key] if cell.key in forms else after.base["form"][cell.row],
            column=cell.column,
            old=cell.old,
            new=cell.new,
        )
        for cell in cells
    ]
    return sorted(changed, key=lambda cell: (cell.origin, cell.word))
