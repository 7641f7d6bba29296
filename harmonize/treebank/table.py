"""The in-memory form of a treebank: one row per syntactic word.

Beside the text columns of CoNLL-U, a word has those of the range line over it, or ``_`` if there is none:
``token`` (its FORM), ``token_feats``, ``token_misc``, and ``token_part``, which is ``1/2`` for the first
of two words. Four columns have a value per sentence: ``comments``, ``file``, ``empty_nodes`` (see
`empty_nodes_of`) and ``ends_paragraph`` (``yes`` if a new paragraph or document follows, or ``_``).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.treebank.arrays import Bools, Ints, offsets, places_in_runs, spans
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edges import mirror_label
from harmonize.treebank.examples import Example, example_of
from harmonize.treebank.ud_standard import BLANK, FIELDS, base_relation, get_comment, get_key

ROOT = -1
EXAMPLE_LENGTH = 8  # words: enough context to judge a tree, and few enough to take it in at a glance
PER_SENTENCE = ("comments", "file", "empty_nodes", "ends_paragraph")


@dataclass(eq=False)
class Table:
    starts: Ints  # the first row of each sentence, then the number of rows
    parent: Ints  # the row of each word's head; ROOT for HEAD 0 and for HEAD _
    parsed: Bools  # per sentence: every word has a HEAD
    lines: Ints  # each word's line number in its file
    load: Callable[[str], Column]  # columns are decoded when they are first used
    columns: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.parent)

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            self.columns[name] = self.load(name)
        return self.columns[name]

    def optional(self, name: str) -> Column:
        """The column, or blanks if the table was kept without it."""
        try:
            return self[name]
        except KeyError:
            self.columns[name] = Column.constant(BLANK, self.sentences if name in PER_SENTENCE else len(self))
            return self.columns[name]

    @property
    def sentences(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def sentence(self) -> Ints:
        """The sentence of each row."""
        return np.arange(self.sentences).repeat(self.lengths)

    def token_bounds(self) -> tuple[Ints, Ints]:
        """For each word, the first row of its token and the number of words in it.

        Words share a multiword token if their first rows are equal. Any other word is a token of one.
        """
        parts = self.optional("token_part")
        numbers = [part.split("/") if part != BLANK else (1, 1) for part in parts.values]
        place, size = np.array(numbers, np.int64).reshape(-1, 2).T
        return np.arange(len(self)) - place.take(parts.codes) + 1, size.take(parts.codes)

    def rows_of(self, sentences: Ints) -> Ints:
        return spans(self.starts[sentences], self.lengths[sentences])

    def ids(self, rows: Ints | slice = slice(None)) -> Ints:
        numbers = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        return numbers - self.starts[self.sentence[rows]] + 1

    def heads(self, rows: Ints | slice = slice(None)) -> Ints:
        parent = self.parent[rows]
        return np.where(parent == ROOT, 0, parent - self.starts[self.sentence[rows]] + 1)

    def field(self, name: str, rows: Ints | slice = slice(None)) -> Column:
        """A column, ``udeprel``, ``edeprel``, ``feats.KEY``, ``misc.KEY`` or ``comment.KEY`` at some rows."""
        column, _, key = name.partition(".")
        if name in ("id", "head"):
            return Column.of_numbers(self.ids(rows) if name == "id" else self.heads(rows))
        if name == "udeprel":
            return self["deprel"].take(rows).map(base_relation)
        if name == "edeprel":
            return combine(mirror_label, *(self.field(each, rows) for each in ("deps", "head", "deprel")))
        if column == "comment":
            return self.comment(key).take(self.sentence[rows])
        cells = self[column].take(rows)
        return cells.map(lambda cell: get_key(cell, key)) if key else cells

    def comment(self, key: str) -> Column:
        """For each sentence, the value of its ``# key = value`` line, or ``_``."""
        if key not in self._comment_values:
            self._comment_values[key] = self["comments"].map(lambda text: get_comment(text, key))
        return self._comment_values[key]

    def forget_comment_values(self) -> None:
        """To be called after the column ``comments`` has been edited."""
        self._comment_values = {}

    @cached_property
    def _comment_values(self) -> dict[str, Column]:
        return {}

    def not_trees(self, sentences: Ints) -> Bools:
        """Which of these sentences have a cycle, or not exactly one root."""
        rows, lengths = self.rows_of(sentences), self.lengths[sentences]
        if not len(rows):
            return np.zeros(0, bool)
        first = offsets(lengths)[:-1]
        parent = self.parent[rows]
        is_root = parent == ROOT
        # Each pass doubles how far every word has climbed. A root stays put; a cycle never gets to one.
        above = np.arange(len(rows)) + np.where(is_root, 0, parent - rows)
        for _ in range(int(lengths.max()).bit_length()):
            above = above.take(above)
        rooted = np.logical_and.reduceat(is_root.take(above), first)
        return ~rooted | (np.add.reduceat(is_root, first) != 1)

    def trees(self) -> Bools:
        """Which sentences are fully parsed trees with one root."""
        return self.parsed & ~self.not_trees(np.arange(self.sentences))

    def fault(self, sentence: int) -> HarmonizeError:
        """Why a sentence is not a tree."""
        roots = (self.parent[self.starts[sentence] : self.starts[sentence + 1]] == ROOT).sum()
        cause = f"has {roots} roots" if roots > 1 else "has a cycle"
        return self.error(sentence, cause if self.parsed[sentence] else "has a word without a HEAD")

    def error(self, sentence: int, cause: str) -> HarmonizeError:
        name = get_comment(self["comments"][sentence], "sent_id")
        subject = "this sentence" if name == BLANK else f"sentence {name}"
        line = int(self.lines[self.starts[sentence]])
        return HarmonizeError(f"{subject} {cause}", self["file"][sentence], line)

    def sent_id(self, sentence: int) -> str:
        name = get_comment(self["comments"][sentence], "sent_id")
        return f"line {self.lines[self.starts[sentence]]}" if name == BLANK else name

    def example(self, marks: dict[int, str]) -> Example:
        """The sentence around some rows, each with its label."""
        return example_of(self, marks)

    def take(self, sentences: Ints) -> "Table":
        """Some sentences, in the order given."""
        rows = self.rows_of(sentences)
        parent = self.parent[rows]
        return Table(
            offsets(self.lengths[sentences]),
            np.where(parent == ROOT, ROOT, parent - rows + np.arange(len(rows))),
            self.parsed[sentences],
            self.lines[rows],
            lambda name: self[name].take(sentences if name in PER_SENTENCE else rows),
        )

    def copy(self) -> "Table":
        """A table that can be edited without changing this one."""
        clone = Table(
            self.starts, self.parent.copy(), self.parsed, self.lines, lambda name: self[name].copy()
        )
        clone.__dict__.update(lengths=self.lengths, sentence=self.sentence)
        return clone

    def keep(self, names: Iterable[str]) -> "Table":
        """Decode these columns now and let go of the file's bytes."""
        columns = {name: self[name] for name in names}
        if "token" in columns:
            columns["token_part"] = self["token_part"]
        return Table(self.starts, self.parent, self.parsed, self.lines, columns.__getitem__, columns)


def concat(tables: Sequence[Table]) -> Table:
    """One table whose columns share their codes across all the parts."""
    if len(tables) == 1:
        return tables[0]
    shifts = offsets(np.array([len(table) for table in tables]))
    parents = [np.where(t.parent == ROOT, ROOT, t.parent + by) for t, by in zip(tables, shifts, strict=False)]
    return Table(
        offsets(np.concatenate([table.lengths for table in tables])),
        np.concatenate(parents),
        np.concatenate([table.parsed for table in tables]),
        np.concatenate([table.lines for table in tables]),
        lambda name: Column.concat([table[name] for table in tables], merge=name != "comments"),
    )


def token_parts(sizes: Ints) -> Column:
    """The column ``token_part`` for the words of some multiword tokens, given each one's number of words."""
    places = Column.of_numbers(places_in_runs(sizes) + 1)
    return combine("{}/{}".format, places, Column.of_numbers(sizes.repeat(sizes)))


def is_first_part(token_part: str) -> bool:
    return token_part.startswith("1/")


def empty_nodes_of(cell: str) -> list[dict[str, str]]:
    """A value of the column ``empty_nodes``, as the cells of each node."""
    if cell == BLANK:
        return []
    layout, *lines = (line.split("\t") for line in cell.split("\n"))
    return [dict.fromkeys(FIELDS, BLANK) | dict(zip(layout, line, strict=True)) for line in lines]


def word_before(empty_node: dict[str, str], sentence_length: int) -> int:
    """The number of the word that an empty node follows, or 0. One past the last word follows that."""
    return min(int(empty_node["id"].partition(".")[0]), sentence_length)


def empty_nodes_cell(nodes: list[dict[str, str]]) -> str:
    """The reverse of `empty_nodes_of`: a line of column names, as a file may have its own, then the nodes."""
    return "\n".join("\t".join(line) for line in (nodes[0], *map(dict.values, nodes))) if nodes else BLANK
