"""Predictions for a treebank's own sentences, each from a model that has not seen it."""

from collections.abc import Iterator

import numpy as np

from harmonize.parsers.fast.model import Model, train
from harmonize.treebank.arrays import Ints
from harmonize.treebank.table import Table


def cross_validate(
    table: Table, *, folds: int = 5, tags: str = "gold", seed: int = 0
) -> Iterator[tuple[Ints, Model]]:
    """For each fold, its sentences and a model trained on the trees among the others.

    The seed also deals the sentences into folds, so several seeds give independent opinions.
    """
    fold_of = np.random.RandomState(seed).permutation(table.sentences) % folds
    trees = table.trees()
    for fold in range(min(folds, table.sentences)):
        others = table.take(((fold_of != fold) & trees).nonzero()[0])
        yield (fold_of == fold).nonzero()[0], train(others, tags=tags, seed=seed)
