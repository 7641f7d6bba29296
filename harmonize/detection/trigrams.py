"""UPOS trigram counts, and the θ_pos of Aggarwal and Zeman (2020) between two sets of them."""

import numpy as np

from harmonize.treebank.arrays import Floats, Ints, factorize
from harmonize.treebank.column import Column
from harmonize.treebank.table import Table

BOUNDARY = "#"


def trigrams(table: Table) -> Column:
    """The trigram centred on each word, with one boundary symbol at each end of a sentence."""
    tags = table["upos"]
    names = [*tags.values, BOUNDARY]
    width = len(names)
    middle = tags.codes.astype(np.int64)
    left, right = np.roll(middle, 1), np.roll(middle, -1)
    left[table.starts[:-1]] = right[table.starts[1:] - 1] = width - 1
    codes, samples = factorize((left * width + middle) * width + right)
    parts = zip(*(side[samples].tolist() for side in (left, middle, right)), strict=True)
    return Column(codes, [f"{names[a]} {names[b]} {names[c]}" for a, b, c in parts])


def contributions(a: Ints, b: Ints) -> Floats:
    """Each trigram's part of θ_pos."""
    return _divergence(a, b) + _divergence(b, a)


def theta(a: Ints, b: Ints) -> float:
    return float(contributions(a, b).sum())


def _divergence(target: Ints, source: Ints) -> Floats:
    """A target trigram that the source lacks gets the count 1 there, and the source's total grows with it."""
    seen = target > 0
    source = np.where(seen & (source == 0), 1, source)
    terms = np.zeros(len(target))
    share = target[seen] / target.sum()
    terms[seen] = share * np.log(share * source.sum() / source[seen])
    return terms
