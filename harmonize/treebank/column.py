"""A column of text stored as integer codes, so that Python only ever loops over distinct values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, repeat

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, group, present
from harmonize.treebank.ud_standard import BLANK


@dataclass(eq=False)
class Column:
    codes: Ints  # for each row, the place of its text in ``values``
    values: list[str]  # only ever appended to, so copies share it
    _index: dict[str, int] = field(default_factory=dict)  # the code of each value, once asked for

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Column":
        """Codes follow the order in which the texts first occur."""
        first_row_of: dict[str, int] = {}
        first_rows = np.fromiter(map(first_row_of.setdefault, texts, count()), np.intp)
        is_first = first_rows == np.arange(len(first_rows))
        code_at = is_first.cumsum(dtype=np.int32) - 1  # right in the rows where a text first occurs
        return cls(code_at.take(first_rows), list(first_row_of))

    @classmethod
    def of_numbers(cls, numbers: Ints) -> "Column":
        """Small numbers that are not negative, as text."""
        return cls(numbers, [str(number) for number in range(int(numbers.max(initial=0)) + 1)])

    @classmethod
    def constant(cls, text: str, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), [text])

    @classmethod
    def concat(cls, columns: Sequence["Column"], *, merge: bool = True) -> "Column":
        """Without ``merge``, equal values keep separate codes, for a column that is never compared."""
        values = list(chain.from_iterable(column.values for column in columns))
        shared = cls.of(values) if merge else cls(np.arange(len(values)), values)  # a row for each of those
        parts, start = [], 0
        for column in columns:
            parts.append(shared.codes[start:].take(column.codes))
            start += len(column.values)
        return cls(np.concatenate(parts), shared.values)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def code(self, text: str) -> int:
        """The code of ``text``, which is added if it is new."""
        if text not in self._indexed():
            self._index[text] = len(self.values)
            self.values.append(text)
        return self._index[text]

    def codes_of(self, texts: Iterable[str]) -> list[int]:
        """The codes of those of the texts that the column knows. Nothing is added."""
        index = self._indexed()
        return [index[text] for text in texts if text in index]

    def _indexed(self) -> dict[str, int]:
        if not self._index:
            self._index.update(zip(self.values, range(len(self.values)), strict=True))
        return self._index

    def encode(self, other: "Column") -> Ints:
        """The other column's rows in this column's codes."""
        if other.values is self.values:
            return other.codes.copy()
        used, texts = other._used()
        codes = np.fromiter(map(self._indexed().get, texts, repeat(-1)), np.int32, len(used))
        unknown = (codes < 0).nonzero()[0]
        for place, other_code in zip(unknown.tolist(), used[unknown].tolist(), strict=True):
            codes[place] = self.code(other.values[other_code])
        return other._per_row(used, codes)

    def _used(self) -> tuple[Ints, Iterator[str]]:
        """The codes that some row has, and their texts. A column of a few rows may know many more."""
        used = present(self.codes)
        return used, map(self.values.__getitem__, used.tolist())

    def _per_row(self, used: Ints, results: Ints) -> Ints:
        """Spread a result for each of the used codes over the rows."""
        by_code = np.zeros(len(self.values), results.dtype)
        by_code[used] = results
        return by_code.take(self.codes)

    def put(self, rows: Ints, values: "Column") -> None:
        self.codes[rows] = self.encode(values)

    def take(self, rows: Ints | slice) -> "Column":
        return Column(self.codes[rows], self.values, self._index)

    def copy(self) -> "Column":
        return self.with_codes(self.codes.copy())

    def with_codes(self, codes: Ints) -> "Column":
        return Column(codes, self.values, self._index)

    def texts(self, rows: Ints | slice = slice(None)) -> list[str]:
        return list(map(self.values.__getitem__, self.codes[rows].tolist()))

    def map(self, function: Callable[[str], str]) -> "Column":
        """The function runs once for each distinct value, as the predicate of `test` does."""
        used, texts = self._used()
        mapped = Column.of(map(function, texts))
        return Column(self._per_row(used, mapped.codes), mapped.values)

    def test(self, predicate: Callable[[str], object]) -> Bools:
        used, texts = self._used()
        return self._per_row(used, np.fromiter(map(predicate, texts), bool, len(used)))

    def holds(self, text: str) -> Bools:
        """Which rows have this value."""
        return self.codes == self._indexed().get(text, -1)

    def filled(self) -> Bools:
        """Which rows are not ``_``."""
        return ~self.holds(BLANK)

    def equals(self, other: "Column") -> Bools:
        """Row by row, whatever codes the two columns use."""
        shared = Column.of(chain(self.values, other.values)).codes  # for each value of both, one code
        ours, theirs = shared[: len(self.values)], shared[len(self.values) :]
        return ours.take(self.codes) == theirs.take(other.codes)

    def counts(self, most: int | None = None) -> dict[str, int]:
        """How often each value occurs, most frequent first and alphabetical on a tie.

        ``most`` keeps only so many values.
        """
        totals = np.bincount(self.codes)
        used = (totals > 0).nonzero()[0]
        if most is not None and most < len(used):
            lowest_kept = np.partition(totals[used], -most)[-most]
            used = used[totals[used] >= lowest_kept]
        texts = [self.values[code] for code in used.tolist()]
        ranked = sorted(zip((-totals[used]).tolist(), texts, strict=True))
        return {text: -negated_total for negated_total, text in ranked[:most]}


def combine(function: Callable[..., str], *columns: Column) -> Column:
    """`Column.map` over several columns: the function runs once for each distinct row."""
    if len(columns) == 1:
        return columns[0].map(function)
    codes, samples = group(*(column.codes for column in columns))
    results = Column.of(map(function, *(column.texts(samples) for column in columns)))
    return results.take(codes)
