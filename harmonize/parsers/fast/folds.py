"""Predictions for a treebank's own sentences, each from a model that has not seen it."""

from collections.abc import Iterator

import numpy as np

from harmonize.parsers.fast.model import Model, train
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.identity import fingerprints
from harmonize.treebank.table import Table


def cross_validate(table: Table, *, folds: int) -> Iterator[tuple[Ints, Model]]:
    """For each fold, its sentences and a model trained on the trees among the others, with gold tags.

    A sentence's words decide its fold. So copies share one, and a new sentence moves no other.
    """
    fold_of = np.array([int.from_bytes(each) % folds for each in fingerprints(table)])
    trees = table.trees()
    for fold in distinct(fold_of):
        others = table.take(((fold_of != fold) & trees).nonzero()[0])
        if len(others):
            yield (fold_of == fold).nonzero()[0], train(others, tags="gold", seed=0)
