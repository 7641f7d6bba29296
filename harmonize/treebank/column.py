"""A column of text stored as integer codes, so that Python only ever loops over distinct values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, present


@dataclass(eq=False)
class Column:
    codes: Ints
    values: list[str]  # only ever appended to, so copies share it
    _index: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        index: dict[str, int] = {}
        codes = np.array([index.setdefault(text, len(index)) for text in texts], np.int32)
        return cls(codes, list(index), index)

    @classmethod
    def constant(cls, text: str, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), [text])

    @classmethod
    def concat(cls, columns: Sequence["Column"]) -> "Column":
        index: dict[str, int] = {}
        parts = [
            np.array([index.setdefault(v, len(index)) for v in column.values], np.int32).take(column.codes)
            for column in columns
        ]
        return cls(np.concatenate(parts), list(index), index)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def code(self, text: str) -> int:
        """The code of ``text``, which is added if it is new."""
        if not self._index:
            self._index.update(zip(self.values, range(len(self.values)), strict=True))
        if text not in self._index:
            self._index[text] = len(self.values)
            self.values.append(text)
        return self._index[text]

    def take(self, rows: Ints | slice) -> "Column":
        return Column(self.codes[rows], self.values, self._index)

    def copy(self) -> "Column":
        return Column(self.codes.copy(), self.values, self._index)

    def texts(self, rows: Ints | slice = slice(None)) -> list[str]:
        values = self.values
        return [values[code] for code in self.codes[rows].tolist()]

    def map(self, function: Callable[[str], str]) -> "Column":
        used = present(self.codes)
        mapped = Column.of([function(self.values[code]) for code in used.tolist()])
        recode = np.zeros(len(self.values), np.int32)
        recode[used] = mapped.codes
        return Column(recode.take(self.codes), mapped.values, mapped._index)

    def test(self, predicate: Callable[[str], object]) -> Bools:
        used, values = present(self.codes), self.values
        passed = np.zeros(len(values), bool)
        passed[used] = [bool(predicate(values[code])) for code in used.tolist()]
        return passed.take(self.codes)

    def counts(self) -> dict[str, int]:
        """How often each value occurs, most frequent first and alphabetical on a tie."""
        totals = np.bincount(self.codes)
        used = totals.nonzero()[0]
        pairs = zip((-totals[used]).tolist(), [self.values[code] for code in used.tolist()], strict=True)
        return {value: -count for count, value in sorted(pairs)}
