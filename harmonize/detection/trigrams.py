"""UPOS trigram counts, and the θ_pos of Aggarwal and Zeman (2020) between two sets of them."""

from collections.abc import Iterable

import numpy as np

from harmonize.treebank.arrays import Bools, Floats, Ints, group
from harmonize.treebank.table import Table

BOUNDARY = "#"


class Trigrams:
    """The trigram centred on each word of a table, with one boundary symbol at each end of a sentence."""

    def __init__(self, table: Table) -> None:
        self._table = table
        symbols = [*table["upos"].values, BOUNDARY]
        boundary = len(symbols) - 1
        first_words, last_words = table.starts[:-1], table.starts[1:] - 1

        # For each word, the three symbols.
        middle = table["upos"].codes
        left = np.roll(middle, 1)
        left[first_words] = boundary
        right = np.roll(middle, -1)
        right[last_words] = boundary

        self._codes, samples = group(left, middle, right)  # for each word, its trigram; for each, one word
        triples = np.column_stack([left[samples], middle[samples], right[samples]]).tolist()
        self.names = [f"{symbols[before]} {symbols[tag]} {symbols[after]}" for before, tag, after in triples]

    def count(self, sentences: Ints) -> Ints:
        """How often each of `names` occurs in some sentences."""
        words = self._table.rows_of(sentences)
        return np.bincount(self._codes[words], minlength=len(self.names))


def fully_tagged(table: Table) -> Bools:
    """For each sentence, whether all its words have a UPOS. A blank is no tag, so the others do not count."""
    return np.logical_and.reduceat(table["upos"].filled(), table.starts[:-1])


def pooled(samples: Iterable[Ints]) -> Ints:
    """The trigram counts of several samples together."""
    return np.sum(list(samples), axis=0)


def contributions(a: Ints, b: Ints) -> Floats:
    """Each trigram's part of θ_pos, from its counts in two samples."""
    return _divergence(a, b) + _divergence(b, a)


def theta(a: Ints, b: Ints) -> float:
    return float(contributions(a, b).sum())


def _divergence(target: Ints, source: Ints) -> Floats:
    """Each trigram's term of the Kullback-Leibler divergence, from its counts in two samples.

    A target trigram that the source lacks gets the count 1 there, and the source's total grows with it.
    """
    in_target = target > 0
    source = np.where(in_target & (source == 0), 1, source)
    target_share = target[in_target] / target.sum()
    source_share = source[in_target] / source.sum()
    terms = np.zeros(len(target))
    terms[in_target] = target_share * np.log(target_share / source_share)
    return terms
