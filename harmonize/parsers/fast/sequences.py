"""Give each word a class, from left to right. The tagger and the labeller differ only in their slots."""

import numpy as np

from harmonize.parsers.fast.attributes import NOBODY, Attribute
from harmonize.parsers.fast.perceptron import NO_CLASS, State, best_other, compiled, learn, score
from harmonize.treebank.arrays import Ints
from harmonize.treebank.table import Table

# Where the signed distances to a head are cut into ranges.
DISTANCE_RANGES = (-8, -4, -2, -1, 0, 2, 3, 5, 9)


@compiled
def classify(
    state: State, words: Ints, slots: Ints, starts: Ints, sentences: Ints, gold: Ints
) -> tuple[Ints, Ints]:
    """For each row, the best class and its lead over the next best. Other sentences' rows get zeros.

    ``slots`` has a row per word. Unless ``gold`` is empty, it has each word's class to learn, or NO_CLASS.
    """
    guesses, leads = np.zeros(len(slots), np.int32), np.zeros(len(slots), np.int32)
    scores = state.scores
    for sentence in sentences:
        start, end = starts[sentence], starts[sentence + 1]
        words[start:end, Attribute.guess.value] = 0  # forget the last pass
        for row in range(start, end):
            score(state, len(scores), words, slots[row])
            guess = guesses[row] = int(scores.argmax())
            words[row, Attribute.guess.value] = guess + 1
            if not len(gold):
                leads[row] = scores[guess] - scores[best_other(scores, guess)]
            elif gold[row] != NO_CLASS:
                learn(state, gold[row], best_other(scores, gold[row]))
    return guesses, leads


def tagger_slots(table: Table) -> Ints:
    """For each word, the rows of `templates.TAGGER_SLOTS`."""
    return np.stack([_neighbours(table, step) for step in (0, -1, -2, 1, 2)], axis=1, dtype=np.int32)


def labeller_slots(table: Table, heads: Ints) -> Ints:
    """For each word, the rows of `templates.LABELLER_SLOTS` in the tree that ``heads`` gives."""
    rows = np.arange(len(table))
    # Each of these has one entry more than there are words, so that NOBODY leads to NOBODY.
    elder, younger, first, last = np.full((4, len(table) + 1), NOBODY)
    head = np.append(heads, NOBODY)

    dependents = rows[heads != NOBODY]
    dependents = dependents[heads[dependents].argsort(kind="stable")]  # siblings together, left to right
    before, after = dependents[:-1], dependents[1:]
    siblings = heads[before] == heads[after]
    elder[after[siblings]] = before[siblings]
    younger[before[siblings]] = after[siblings]
    eldest, youngest = dependents[elder[dependents] == NOBODY], dependents[younger[dependents] == NOBODY]
    first[heads[eldest]] = eldest
    last[heads[youngest]] = youngest

    family = [rows, heads, head[heads]]
    neighbours = [_neighbours(table, -1), _neighbours(table, 1)]
    children = [first[rows], younger[first[rows]], last[rows]]
    peers = [first[heads], elder[rows], younger[rows]]
    return np.stack([*family, *neighbours, *children, *peers], axis=1, dtype=np.int32)


def add_tree(words: Ints, heads: Ints) -> None:
    """Fill in the attributes that the labeller reads off a finished tree."""
    rows = np.arange(len(heads))
    left = (heads != NOBODY) & (rows < heads)
    right = (heads != NOBODY) & (rows > heads)
    words[:NOBODY, Attribute.side] = left + 2 * right
    words[:NOBODY, Attribute.distance] = np.digitize(rows - heads, DISTANCE_RANGES) * (left | right)
    words[:NOBODY, Attribute.lefts] = np.bincount(heads[left], minlength=len(heads))
    words[:NOBODY, Attribute.rights] = np.bincount(heads[right], minlength=len(heads))


def _neighbours(table: Table, step: int) -> Ints:
    """For each word, the row that is ``step`` further on in its sentence, or NOBODY."""
    ids = table.ids() + step
    inside = (ids >= 1) & (ids <= table.lengths[table.sentence])
    return np.where(inside, np.arange(len(table)) + step, NOBODY)
