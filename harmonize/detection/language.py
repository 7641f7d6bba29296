"""The treebanks of one language as one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, offsets
from harmonize.treebank.column import Column
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import ROOT, Table, concat


@dataclass(eq=False)
class Language:
    name: str
    treebanks: Sequence[Treebank]
    tables: Sequence[Table]

    @cached_property
    def names(self) -> list[str]:
        return [treebank.name for treebank in self.treebanks]

    @cached_property
    def table(self) -> Table:
        return concat(self.tables)

    @cached_property
    def bounds(self) -> Ints:
        """The first row of each treebank, then the number of rows."""
        return offsets(np.array([len(table) for table in self.tables]))

    @cached_property
    def bank(self) -> Ints:
        """The treebank of each row."""
        return np.arange(len(self.tables)).repeat(np.diff(self.bounds))

    @cached_property
    def relation(self) -> Column:
        return self.table.field("udeprel")

    @cached_property
    def has_head(self) -> Bools:
        return self.table.parent != ROOT

    @cached_property
    def follows_head(self) -> Bools:
        return self.has_head & (self.table.parent < np.arange(len(self.table)))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.tables)), 2))

    def counts(self, column: Column, rows: Bools | None = None) -> Ints:
        """A row for each treebank, with the count of each of the column's values."""
        weights = [None] * len(self.tables) if rows is None else np.split(rows, self.bounds[1:-1])
        parts = zip(np.split(column.codes, self.bounds[1:-1]), weights, strict=True)
        return np.array(
            [np.bincount(c if w is None else c[w], minlength=len(column.values)) for c, w in parts]
        )
