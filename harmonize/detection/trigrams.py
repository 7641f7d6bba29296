"""UPOS trigram counts, and the θ_pos of Aggarwal and Zeman (2020) between two sets of them."""

import numpy as np

from harmonize.treebank.arrays import Bools, Floats, Ints, group
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK

BOUNDARY = "#"


class Trigrams:
    """The trigram centred on each word of a table, with one boundary symbol at each end of a sentence."""

    def __init__(self, table: Table) -> None:
        tags = table["upos"]
        symbols = [*tags.values, BOUNDARY]
        left, right = np.roll(tags.codes, 1), np.roll(tags.codes, -1)
        left[table.starts[:-1]] = right[table.starts[1:] - 1] = symbols.index(BOUNDARY, -1)
        self._table = table
        self._codes, rows = group(left, tags.codes, right)  # for each word, its trigram; for each, one word
        triples = np.stack([left[rows], tags.codes[rows], right[rows]], axis=1).tolist()
        self.names = [f"{symbols[before]} {symbols[tag]} {symbols[after]}" for before, tag, after in triples]

    def count(self, sentences: Ints) -> Ints:
        """How often each of `names` occurs in some sentences."""
        return np.bincount(self._codes[self._table.rows_of(sentences)], minlength=len(self.names))


def fully_tagged(table: Table) -> Bools:
    """For each sentence, whether all its words have a UPOS. A blank is no tag, so the others do not count."""
    return ~np.logical_or.reduceat(table["upos"].test(BLANK.__eq__), table.starts[:-1])


def contributions(a: Ints, b: Ints) -> Floats:
    """Each trigram's part of θ_pos, from its counts in two samples."""
    return _divergence(a, b) + _divergence(b, a)


def theta(a: Ints, b: Ints) -> float:
    return float(contributions(a, b).sum())


def _divergence(target: Ints, source: Ints) -> Floats:
    """A target trigram that the source lacks gets the count 1 there, and the source's total grows with it."""
    in_target = target > 0
    source = np.where(in_target & (source == 0), 1, source)
    target_share = target[in_target] / target.sum()
    source_share = source[in_target] / source.sum()
    terms = np.zeros(len(target))
    terms[in_target] = target_share * np.log(target_share / source_share)
    return terms
