"""How long to train, and on which sentences in which order."""

from collections.abc import Iterator

import numpy as np

from harmonize.parsers.pooling import Pool
from harmonize.treebank.arrays import Ints

# Accuracy levels off after about this many words have been seen, so a small treebank gets more epochs.
WORDS_TO_SEE = 500_000
FEWEST_EPOCHS, MOST_EPOCHS = 5, 12
ENDING_EPOCHS = 5
FEWEST_BITS, MOST_BITS = 19, 22
FOLDS = 3  # the parser trains on tags from taggers that each left out one part in this many


def epochs(words: int) -> int:
    return min(max(round(WORDS_TO_SEE / words), FEWEST_EPOCHS), MOST_EPOCHS)


def table_bits(words: int) -> int:
    """About eight buckets of weights a word, within limits: more is slower and hardly better."""
    return min(max((8 * words).bit_length(), FEWEST_BITS), MOST_BITS)


def passes(words: int, pool: Pool | None) -> int:
    """The epochs of all phases together."""
    return epochs(words) + (ENDING_EPOCHS if pool and pool.ending else 0)


def phases(sentences: Ints, words: int, pool: Pool | None, seed: int) -> list[Iterator[Ints]]:
    """The order of the sentences in each epoch, by phase. Only the last phase's weights are averaged."""
    random = np.random.RandomState(seed % 2**32)  # NumPy promises that this generator never changes

    def shuffles(visited: Ints, count: int) -> Iterator[Ints]:
        return (random.permutation(visited) for _ in range(count))

    if pool is None:
        return [shuffles(sentences, epochs(words))]
    mixed, target = shuffles(pool.repeated(sentences), epochs(words)), pool.target_among(sentences)
    return [mixed, shuffles(target, ENDING_EPOCHS)] if pool.ending and len(target) else [mixed]
