"""Pair the words of two tokenisations of one text, as the official scorer does.

Words outside multiword tokens pair if they cover the same letters. Where multiword tokens overlap, the words
pair by the longest common subsequence of their lower-cased forms.
"""

import itertools
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, offsets, run_starts, spans
from harmonize.treebank.column import Column
from harmonize.treebank.surface import of_token
from harmonize.treebank.table import Table, is_first_part
from harmonize.treebank.ud_standard import BLANK

_NO_PARTNER = -1


@dataclass(frozen=True)
class Layout:
    """Where a table's tokens and words lie in its text, which is its tokens run together without spaces."""

    table: Table
    tokens: Column  # the letters of each token
    token_bounds: Ints  # where each token starts, then where the last ends
    starts: Ints  # for each word, where its token starts
    ends: Ints  # and where that ends
    in_multiword: Bools  # for each word

    @classmethod
    def of(cls, table: Table, *, range_lines: bool = True) -> "Layout":
        """Without ``range_lines``, every word counts as a token of its own."""
        parts = table.optional("token_part") if range_lines else Column.constant(BLANK, len(table))
        in_multiword = parts.filled()
        opens_token = ~in_multiword | parts.test(is_first_part)
        written = of_token(table, "form", opens_token.nonzero()[0]) if in_multiword.any() else table["form"]
        tokens = _without_spaces(written)
        letters = np.fromiter(map(len, tokens.values), np.int64, len(tokens.values))
        bounds = offsets(letters.take(tokens.codes))
        token_of_word = opens_token.cumsum() - 1
        starts, ends = bounds.take(token_of_word), bounds[1:].take(token_of_word)
        return cls(table, tokens, bounds, starts, ends, in_multiword)

    @cached_property
    def text(self) -> str:
        return "".join(self.tokens.texts())

    @property
    def sentence_bounds(self) -> Ints:
        """Where each sentence starts, then where the last ends."""
        return np.append(self.starts[self.table.starts[:-1]], self.token_bounds[-1])

    def has_text_of(self, other: "Layout") -> bool:
        """Equal tokens settle it without spelling out the texts."""
        cut_alike = np.array_equal(self.token_bounds, other.token_bounds)
        return bool(self.tokens.equals(other.tokens).all()) if cut_alike else self.text == other.text


class _Word(NamedTuple):
    row: int
    start: int
    end: int
    in_multiword: bool
    form: str


def _without_spaces(forms: Column) -> Column:
    """Spaces are what Unicode calls so. Most treebanks have none in any form."""
    characters = set("".join(forms.values))
    spaces = {ord(char): None for char in characters if unicodedata.category(char) == "Zs"}
    return forms.map(lambda form: form.translate(spaces)) if spaces else forms


def align_words(a: Layout, b: Layout) -> tuple[Ints, Ints]:
    """The rows of the paired words in each table, ascending. The two texts must be equal."""
    partners = _obvious_partners(a, b)
    (a_firsts, a_sizes), (b_firsts, b_sizes) = _irregular_stretches(a, b, partners)
    a_rows, b_rows = spans(a_firsts, a_sizes), spans(b_firsts, b_sizes)
    partners[a_rows] = _NO_PARTNER
    for ours, theirs in zip(_stretches(a, a_rows, a_sizes), _stretches(b, b_rows, b_sizes), strict=True):
        for row, partner in _align_stretch(ours, theirs):
            partners[row] = partner
    paired = (partners != _NO_PARTNER).nonzero()[0]
    return paired, partners[paired]


def _obvious_partners(a: Layout, b: Layout) -> Ints:
    """For each word of ``a``, the row in ``b`` with the same place in a token over the same letters.

    Inside a multiword token the two must have the same form as well. Other words get `_NO_PARTNER`.
    """
    places = _places_in_tokens(a)
    partners = b.starts.searchsorted(a.starts)
    partners += places
    partners.clip(max=len(b.starts) - 1, out=partners)
    obvious = _places_in_tokens(b).take(partners) == places
    obvious &= b.starts.take(partners) == a.starts
    obvious &= b.ends.take(partners) == a.ends
    obvious &= b.in_multiword.take(partners) == a.in_multiword
    inner = (obvious & a.in_multiword).nonzero()[0]
    obvious[inner] = _forms(a, inner).equals(_forms(b, partners[inner]))
    partners[~obvious] = _NO_PARTNER
    return partners


def _places_in_tokens(layout: Layout) -> Ints:
    """For each word, how many words before it start at the same letter."""
    later = (~run_starts(layout.starts)).nonzero()[0]
    places = np.zeros(len(layout.starts), np.int32)
    places[later] = later - layout.starts.searchsorted(layout.starts[later])
    return places


def _irregular_stretches(a: Layout, b: Layout, partners: Ints) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
    """For each side, the first row and the number of words of the stretches that need a closer look.

    Plain words with an obvious partner cut the text into stretches. One is irregular if its sides differ
    in length, or a word in it has no obvious partner.
    """
    alone = partners == _NO_PARTNER
    cuts = (~alone & ~a.in_multiword).nonzero()[0]
    a_cuts = np.concatenate(([-1], cuts, [len(a.starts)]))
    b_cuts = np.concatenate(([-1], partners[cuts], [len(b.starts)]))
    irregular = np.diff(a_cuts - b_cuts) != 0
    irregular[cuts.searchsorted(alone.nonzero()[0])] = True
    chosen = irregular.nonzero()[0]

    def between(cuts: Ints) -> tuple[Ints, Ints]:
        firsts = cuts[chosen] + 1
        return firsts, cuts[chosen + 1] - firsts

    return between(a_cuts), between(b_cuts)


def _forms(layout: Layout, rows: Ints) -> Column:
    """In lower case. The official scorer takes spaces out of plain words only."""
    forms = layout.table["form"].take(rows).map(str.lower)
    plain = (~layout.in_multiword[rows]).nonzero()[0]
    forms.put(plain, _without_spaces(forms.take(plain)))
    return forms


def _stretches(layout: Layout, rows: Ints, sizes: Ints) -> Iterator[list[_Word]]:
    """The words at some rows, cut into stretches of these sizes."""
    starts, ends = layout.starts[rows].tolist(), layout.ends[rows].tolist()
    in_multiword, forms = layout.in_multiword[rows].tolist(), _forms(layout, rows).texts()
    words = list(map(_Word, rows.tolist(), starts, ends, in_multiword, forms))
    for start, end in itertools.pairwise(offsets(sizes).tolist()):
        yield words[start:end]


def _align_stretch(ours: list[_Word], theirs: list[_Word]) -> Iterator[tuple[int, int]]:
    """The rows of each pair. Here and below, ``i`` and ``j`` are the next word on each side."""
    i = j = 0
    while i < len(ours) and j < len(theirs):
        a, b = ours[i], theirs[j]
        if a.in_multiword or b.in_multiword:
            # One plain word that starts before the multiword token is left out of its group.
            if not a.in_multiword and a.start < b.start:
                i += 1
            if not b.in_multiword and b.start < a.start:
                j += 1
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
        if place >= len(words):
            return False
        word = words[place]
        return word.start < end if word.in_multiword else word.end <= end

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
