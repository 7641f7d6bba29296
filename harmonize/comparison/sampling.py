"""Bound the time and memory that a very large treebank takes."""

import numpy as np

from harmonize.treebank.arrays import Bools
from harmonize.treebank.table import Table


def even_sample(table: Table, words: int, first: Bools | None = None) -> Table:
    """About so many words, from all over the table. The sentences marked ``first`` are thinned last."""
    if len(table) <= words:
        return table
    preferred = np.zeros(table.sentences, bool) if first is None else first
    chosen = np.zeros(table.sentences, bool)
    for part in (preferred, ~preferred):
        share = min(words / max(table.lengths[part].sum(), 1), 1)
        sentences = part.nonzero()[0]
        steps = np.floor(np.arange(len(sentences) + 1) * share)
        chosen[sentences[steps[1:] > steps[:-1]]] = True
        words = max(
            words - int(table.lengths[chosen].sum()), words // 4
        )  # the rest still shows the usual text
    return table.take(chosen.nonzero()[0])
