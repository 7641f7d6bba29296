"""Bound the time and memory that a very large treebank takes."""

import numpy as np

from harmonize.treebank.arrays import Ints
from harmonize.treebank.table import Table


def even_sample(table: Table, words: int) -> Table:
    """About so many words, from all over the table."""
    if len(table) <= words:
        return table
    taken = np.floor(np.arange(table.sentences + 1) * words / len(table))  # after each number of sentences
    return table.take(np.diff(taken).nonzero()[0])


def thinned(items: Ints, most: int) -> Ints:
    """At most so many of some items, evenly spaced."""
    return items[:: len(items) // most + 1]
