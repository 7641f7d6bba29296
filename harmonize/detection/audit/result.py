"""What `audit` returns. A field without a repr only means something in memory, and is not written out."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from harmonize.detection.audit.drift import Drift
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.two_analyses import TwoAnalyses
from harmonize.detection.language import Language
from harmonize.results import Row, Tabular
from harmonize.treebank.examples import Example

SLIP, TWO_ANALYSES = "slip", "two-analyses"
COLUMNS = ("lemma", "upos", "feats", "head", "deprel")


@dataclass(frozen=True)
class Place:
    """One word of a treebank."""

    file: str
    line: int
    sent_id: str
    id: int
    form: str
    row: int = field(repr=False, compare=False)

    def to_dict(self) -> Row:
        return {each.name: _plain(getattr(self, each.name)) for each in fields(self) if each.repr}


def _plain(value: object) -> object:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.to_dict() if isinstance(value, Place) else value


@dataclass(frozen=True)
class Cell(Place):
    """One cell that is in doubt."""

    column: str
    value: str
    proposed: str
    reason: str
    like: Place  # a case that the reason counts, which has what is proposed
    key: str  # made of the sentence's words and the cell, so it outlasts any edit to other sentences


@dataclass(frozen=True)
class Suspect(Cell):
    """An item: one mistake, shown by its clearest cell."""

    kind: str  # `SLIP` or `TWO_ANALYSES`
    score: float
    others: list[Cell]  # its repeats
    validator: str  # the official validator's test that reports it, or nothing
    # The rest is empty for a slip.
    item: str  # a name that outlasts changes to the words and their counts
    words: list[str]
    counts: dict[str, int]  # the cases of each analysis, the commoner first
    two_analyses: TwoAnalyses | None = field(repr=False, compare=False)

    @property
    def cells(self) -> list[Cell]:
        return [self, *self.others]

    def with_cells(self, cells: Sequence[Cell]) -> "Suspect":
        """The same item with other cells, of which there must be one."""
        first = {each.name: getattr(cells[0], each.name) for each in fields(Cell)}
        return replace(self, **first, others=list(cells[1:]))


@dataclass
class Audit(Tabular):
    treebank: str
    siblings: list[str]
    suspects: list[Suspect]  # the strongest first, as in the next two
    known_to_validator: list[Suspect]
    drift: list[Drift]
    notes: list[str]
    settings: AuditSettings
    corpus: Language = field(repr=False, compare=False)  # the treebank, then its siblings

    @property
    def words(self) -> int:
        return len(self.corpus.tables[0])

    @property
    def too_small(self) -> bool:
        return self.words < self.settings.enough_words

    def example(self, place: Place) -> Example:
        """The sentence of a cell or of a like case, with the word marked."""
        return self.corpus.table.example({place.row: ""})

    def corrected(self, cell: Cell) -> Example:
        """The same with the proposal in the cell."""
        example = self.example(cell)
        value: Any = int(cell.proposed) if cell.column == "head" else cell.proposed
        words = (
            replace(word, **{cell.column: value}) if word.id == cell.id else word for word in example.words
        )
        return replace(example, words=tuple(words))

    def rows(self) -> list[Row]:
        """A row for each cell. The repeats of one mistake have the same rank."""
        return list(self._rows())

    def _rows(self) -> Iterator[Row]:
        for rank, suspect in enumerate([*self.suspects, *self.known_to_validator], 1):
            for cell in suspect.cells:
                own = {each.name: getattr(cell, each.name) for each in fields(Cell) if each.repr}
                about = {"rank": rank, "kind": suspect.kind, "score": suspect.score}
                yield (
                    about
                    | own
                    | {"like": f"{cell.like.file}:{cell.like.line}", "validator": suspect.validator}
                )

    def to_dict(self) -> Row:
        return {
            "treebank": self.treebank,
            "words": self.words,
            "too_small": self.too_small,
            "siblings": self.siblings,
            "suspects": _plain(self.suspects),
            "known_to_validator": _plain(self.known_to_validator),
            "drift": [drift.to_dict() for drift in self.drift],
            "notes": self.notes,
            "settings": asdict(self.settings),
        }
