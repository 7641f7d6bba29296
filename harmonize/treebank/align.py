"""Pair the words of two tokenisations of one text, as the official scorer does.

Words outside multiword tokens pair if they cover the same letters. Where multiword tokens overlap, the words
pair by the longest common subsequence of their lower-cased forms.
"""

import itertools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, offsets, spans
from harmonize.treebank.column import Column
from harmonize.treebank.surface import of_token
from harmonize.treebank.table import Table


@dataclass(frozen=True)
class Layout:
    """Where a table's tokens and words lie in its text, which is its tokens run together without spaces."""

    table: Table
    text: str
    token_bounds: Ints  # where each token starts, then where the last ends
    token: Ints  # for each word, the number of its token
    in_multiword: Bools

    @classmethod
    def of(cls, table: Table, *, range_lines: bool = True) -> "Layout":
        rows = np.arange(len(table))
        first_rows, sizes = table.token_bounds() if range_lines else (rows, np.ones_like(rows))
        opens = first_rows == rows
        forms = of_token(table, "form", rows[opens]) if (sizes > 1).any() else table["form"]
        forms = forms.map(_without_spaces)
        lengths = np.fromiter(map(len, forms.values), np.int64, len(forms.values)).take(forms.codes)
        return cls(table, "".join(forms.texts()), offsets(lengths), opens.cumsum() - 1, sizes > 1)

    @property
    def starts(self) -> Ints:
        """For each word, where its token starts."""
        return self.token_bounds[self.token]

    @property
    def ends(self) -> Ints:
        return self.token_bounds[self.token + 1]

    @property
    def sentence_bounds(self) -> Ints:
        return np.append(self.starts[self.table.starts[:-1]], len(self.text))


class _Word(NamedTuple):
    row: int
    start: int
    end: int
    in_multiword: bool
    form: str


def _without_spaces(form: str) -> str:
    if form.isprintable() and " " not in form:
        return form
    return "".join(char for char in form if unicodedata.category(char) != "Zs")


def align_words(a: Layout, b: Layout) -> tuple[Ints, Ints]:
    """The rows of the paired words in each table, ascending. The two texts must be equal."""
    assert a.text == b.text
    # A word's obvious partner has the same place in a token over the same letters.
    a_starts, b_starts = a.starts, b.starts
    place = np.arange(len(a_starts)) - a_starts.searchsorted(a_starts)
    partners = (b_starts.searchsorted(a_starts) + place).clip(max=len(b_starts) - 1)
    obvious = (b_starts[partners] == a_starts) & (b.ends[partners] == a.ends)
    obvious &= (a.in_multiword == b.in_multiword[partners]) & (
        partners - b_starts.searchsorted(a_starts) == place
    )
    inner = (obvious & a.in_multiword).nonzero()[0]
    obvious[inner] = _forms(a, inner).equals(_forms(b, partners[inner]))

    # Equal plain words cut the text into stretches. Irregular ones are gone through word by word.
    fixed = (obvious & ~a.in_multiword).nonzero()[0]
    a_edges, b_edges = (
        np.concatenate(([-1], rows, [len(of)]))
        for rows, of in ((fixed, a_starts), (partners[fixed], b_starts))
    )
    a_sizes, b_sizes = np.diff(a_edges) - 1, np.diff(b_edges) - 1
    irregular = a_sizes != b_sizes
    irregular[fixed.searchsorted((~obvious).nonzero()[0])] = True
    a_rows = spans(a_edges[:-1][irregular] + 1, a_sizes[irregular])
    b_rows = spans(b_edges[:-1][irregular] + 1, b_sizes[irregular])
    partners[a_rows] = -1
    for ours, theirs in zip(
        _stretches(a, a_rows, a_sizes[irregular]), _stretches(b, b_rows, b_sizes[irregular]), strict=True
    ):
        for row, partner in _align_stretch(ours, theirs):
            partners[row] = partner
    paired = (partners >= 0).nonzero()[0]
    return paired, partners[paired]


def _forms(layout: Layout, rows: Ints) -> Column:
    """In lower case. The official scorer takes spaces out of plain words only."""
    forms = layout.table["form"].take(rows).map(str.lower)
    plain = (~layout.in_multiword[rows]).nonzero()[0]
    forms.put(plain, forms.take(plain).map(_without_spaces))
    return forms


def _stretches(layout: Layout, rows: Ints, sizes: Ints) -> Iterator[list[_Word]]:
    numbers = (rows, layout.starts[rows], layout.ends[rows], layout.in_multiword[rows])
    words = list(map(_Word, *(each.tolist() for each in numbers), _forms(layout, rows).texts()))
    return (words[start:end] for start, end in itertools.pairwise(offsets(sizes).tolist()))


def _align_stretch(ours: list[_Word], theirs: list[_Word]) -> Iterator[tuple[int, int]]:
    i = j = 0
    while i < len(ours) and j < len(theirs):
        a, b = ours[i], theirs[j]
        if a.in_multiword or b.in_multiword:
            # One plain word that starts before the multiword token is left out of its group.
            i += not a.in_multiword and a.start < b.start
            j += not b.in_multiword and b.start < a.start
            next_i, next_j = _end_of_group(ours, theirs, i, j, a.end if a.in_multiword else b.end)
            yield from _common_subsequence(ours[i:next_i], theirs[j:next_j])
            i, j = next_i, next_j
        elif (a.start, a.end) == (b.start, b.end):
            yield a.row, b.row
            i, j = i + 1, j + 1
        elif a.start <= b.start:
            i += 1
        else:
            j += 1


def _end_of_group(ours: list[_Word], theirs: list[_Word], i: int, j: int, end: int) -> tuple[int, int]:
    """Take words in text order while either side has one within reach of the multiword tokens so far."""

    def within_reach(words: list[_Word], place: int) -> bool:
        return place < len(words) and (
            words[place].start < end if words[place].in_multiword else words[place].end <= end
        )

    while within_reach(ours, i) or within_reach(theirs, j):
        if j == len(theirs) or (i < len(ours) and ours[i].start <= theirs[j].start):
            word, i = ours[i], i + 1
        else:
            word, j = theirs[j], j + 1
        if word.in_multiword:
            end = max(end, word.end)
    return i, j


def _common_subsequence(ours: list[_Word], theirs: list[_Word]) -> Iterator[tuple[int, int]]:
    # longest[i][j] is the length of the longest one in ours[i:] and theirs[j:].
    longest = [[0] * (len(theirs) + 1) for _ in range(len(ours) + 1)]
    for i, j in itertools.product(reversed(range(len(ours))), reversed(range(len(theirs)))):
        with_both = longest[i + 1][j + 1] + 1 if ours[i].form == theirs[j].form else 0
        longest[i][j] = max(with_both, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(ours) and j < len(theirs):
        if ours[i].form == theirs[j].form:
            yield ours[i].row, theirs[j].row
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
