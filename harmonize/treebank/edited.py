"""A table under edit, which remembers where each of its words came from."""

from functools import partial

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, offsets
from harmonize.treebank.column import Column
from harmonize.treebank.table import PER_SENTENCE, Table
from harmonize.treebank.ud_standard import BLANK, TEXT_FIELDS, TOKEN_FIELDS

NEW_WORD = 1 << 62  # set in the key of a word that an edit made
# Edits keep these in step without a rule naming them, so a table that was read without them has them blank.
_FOLLOWED = ("deps", "misc", *TOKEN_FIELDS, *PER_SENTENCE)


class Edited(Table):
    """Its columns share their codes with the input's, so a cell has changed if its code has."""

    def __init__(
        self, base: Table, source: Ints, starts: Ints, parent: Ints, origin: Ints, keys: Ints
    ) -> None:
        self.base = base  # the input
        self.source = source  # for each sentence, its number in the input
        self.origin = origin  # for each word, its row in the input; for a new part, that of the split word
        self.keys = keys  # name a word in every edited version of one input; an old word's is its origin
        load = partial(_load, base, source, origin, keys)
        super().__init__(starts, parent, base.parsed[source], base.lines[origin], load)

    @classmethod
    def of(cls, table: Table) -> "Edited":
        rows = np.arange(len(table))
        edited = cls(table, np.arange(table.sentences), table.starts, table.parent.copy(), rows, rows)
        edited.__dict__.update(lengths=table.lengths, sentence=table.sentence)
        return edited

    @property
    def added(self) -> Bools:
        """Which words are not in the input."""
        return self.keys >= NEW_WORD

    def snapshot(self) -> "Edited":
        """A copy that later edits to this table do not reach."""
        copy = object.__new__(Edited)
        copy.__dict__.update(self.__dict__)
        copy.parent = self.parent.copy()
        copy.columns = {name: column.copy() for name, column in self.columns.items()}
        return copy

    def subset(self, sentences: Ints) -> "Edited":
        """A snapshot of some sentences."""
        rows, plain = self.rows_of(sentences), self.take(sentences)
        source, origin, keys = self.source[sentences], self.origin[rows], self.keys[rows]
        part = Edited(self.base, source, plain.starts, plain.parent, origin, keys)
        part.columns = {name: plain[name] for name in self.columns}
        return part

    def with_rows(self, rows: Ints, parent: Ints, keys: Ints) -> "Edited":
        """The same sentences with other words. A row that gets a key of its own is a new, blank word."""
        lengths = np.bincount(self.sentence[rows], minlength=self.sentences)
        table = Edited(self.base, self.source, offsets(lengths), parent, self.origin[rows], keys)
        new = (keys != self.keys[rows]).nonzero()[0]
        for name, column in self.columns.items():
            table.columns[name] = column.copy() if name in PER_SENTENCE else _taken(name, column, rows, new)
        return table


def _load(base: Table, source: Ints, origin: Ints, keys: Ints, name: str) -> Column:
    column = base.optional(name) if name in _FOLLOWED else base[name]
    if name in PER_SENTENCE:
        return column.take(source)
    return _taken(name, column, origin, (keys >= NEW_WORD).nonzero()[0])


def _taken(name: str, column: Column, rows: Ints, new: Ints) -> Column:
    column = column.take(rows)
    if len(new) and name in TEXT_FIELDS:
        column.codes[new] = column.code(BLANK)
    return column


def find_keys(table: Edited, keys: Ints) -> Ints:
    """The row of each key in the table, or -1 if it has no such word."""
    order = table.keys.argsort(kind="stable")
    rows = order.take(table.keys.searchsorted(keys, sorter=order), mode="clip")
    return np.where(table.keys[rows] == keys, rows, -1)
