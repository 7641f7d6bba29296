"""One sentence of a table as plain values, for reports to show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from harmonize.treebank.ud_standard import BLANK, get_comment

if TYPE_CHECKING:
    from harmonize.treebank.table import Table

EXAMPLE_COLUMNS = ("form", "upos", "deprel", "lemma", "feats", "deps", "token", "token_part", "comments")


@dataclass(frozen=True)
class Word:
    id: int
    form: str
    upos: str
    head: int
    deprel: str
    lemma: str
    feats: str
    deps: str
    xpos: str = BLANK  # a stored example may lack these two
    misc: str = BLANK


@dataclass(frozen=True)
class RangeLine:
    """A multiword token, over the words from ``first`` to ``last``."""

    first: int
    last: int
    form: str


@dataclass(frozen=True)
class Example:
    """A sentence to show, with a label on each word of interest (by word id)."""

    sent_id: str
    words: tuple[Word, ...]
    marks: dict[int, str]
    text: str  # of its `# text` comment; empty if it has none
    range_lines: tuple[RangeLine, ...]

    def word(self, id: int) -> Word:
        return self.words[id - 1]

    def range_line_over(self, id: int) -> RangeLine | None:
        return next((line for line in self.range_lines if line.first <= id <= line.last), None)


def example_of(table: "Table", marks: dict[int, str]) -> Example:
    """The sentence around some rows, each with its label."""
    sentence = int(table.sentence[next(iter(marks))])
    start, end = table.starts[sentence : sentence + 2].tolist()
    rows = slice(start, end)

    def cells(column: str) -> list[str]:
        return table.optional(column).texts(rows)

    ids, heads = table.ids(rows).tolist(), table.heads(rows).tolist()
    words = map(
        Word,
        ids,
        cells("form"),
        cells("upos"),
        heads,
        cells("deprel"),
        cells("lemma"),
        cells("feats"),
        cells("deps"),
        cells("xpos"),
        cells("misc"),
    )
    range_lines = [
        RangeLine(id, id + int(part.removeprefix("1/")) - 1, form)
        for id, part, form in zip(ids, cells("token_part"), cells("token"), strict=True)
        if part.startswith("1/")
    ]
    text = get_comment(table["comments"][sentence], "text")
    return Example(
        sent_id=table.sent_id(sentence),
        words=tuple(words),
        marks={int(row) - start + 1: label for row, label in marks.items()},
        text="" if text == BLANK else text,
        range_lines=tuple(range_lines),
    )
