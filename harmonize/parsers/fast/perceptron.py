"""An averaged perceptron over hashed features, which makes every decision of the tagger and parser.

Its scores and weights are integers, so a seed gives the same model on any machine.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from harmonize.parsers.fast import source_hash
from harmonize.parsers.fast.attributes import Attribute
from harmonize.treebank.arrays import Floats, Ints

Function = TypeVar("Function", bound=Callable[..., object])

NO_CLASS = -1
# A feature's weights, one per class, lie side by side from a multiple of this. With more classes they
# run on into the next buckets, which does no more harm than any other collision.
BUCKET = 4
# Any large odd numbers would do: one for each part of a template, and one to spread the sum's bits.
PART_FACTORS = np.array(
    [0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F, 0xE7037ED1A0B428DB],
    np.uint64,
)
SPREAD = np.uint64(0x9E3779B97F4A7C15)
MOST_PARTS = len(PART_FACTORS)
# Training waits mostly on memory, so a weight has two bytes. Real ones stay far below their limit.
LARGEST_WEIGHT = 2**15 - 1
PRECISION = 4  # averaged weights are rounded to this many steps per update


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code on disk. It runs without the GIL."""
    # Numba names its cache after the function, and misses edits to other files that the function uses.
    function.__qualname__ += f"_{source_hash()}"
    try:
        return numba.njit(function, cache=True, nogil=True)
    except RuntimeError:  # neither the package's folder nor the user's home can be written
        return numba.njit(function, nogil=True)


def inlined(function: Function) -> Function:
    """Compile as a part of each caller, so that a call costs nothing."""
    return numba.njit(function, inline="always")


class State(NamedTuple):
    """A perceptron at work, in the form that compiled code takes."""

    parts: Ints  # for each distinct slot.attribute: the slot's number and the attribute's
    templates: Ints  # for each template: its rows in `parts`, filled up with row 0, which is constant
    weights: Ints
    bits: int  # the weights have 2**bits buckets
    margin: int  # in training, the lead that the right class must have
    timed_updates: Ints  # per weight: the sum of its updates, each times the clock; empty unless training
    clock: Ints  # one number: the decisions trained on so far
    # The rest describe the latest decision.
    values: Ints  # of each part
    features: Ints  # for each template: where its weights start
    scores: Ints  # of each class


@dataclass
class Perceptron:
    templates: list[str]
    slots: Sequence[str]
    classes: list[str]
    bits: int
    margin: int
    weights: Ints

    @classmethod
    def untrained(
        cls, templates: list[str], slots: Sequence[str], classes: list[str], bits: int
    ) -> "Perceptron":
        # An update moves a score by the number of templates, so the margin grows with that number.
        # Half or twice as much does as well.
        margin = len(templates)
        weights = np.zeros((BUCKET << bits) + len(classes), np.int16)
        return cls(templates, slots, classes, bits, margin, weights)

    def state(self, *, training: bool = False) -> State:
        """A state shares only the weights, so several threads can use one trained perceptron."""
        parts = {(0, int(Attribute.bias)): 0}
        templates = np.zeros((len(self.templates), MOST_PARTS), np.uint32)
        for row, template in zip(templates, self.templates, strict=True):
            for place, part in enumerate(template.split("+")):
                slot, attribute = part.split(".")
                row[place] = parts.setdefault((self.slots.index(slot), Attribute[attribute]), len(parts))
        return State(
            parts=np.array(list(parts), np.uint32),
            templates=templates,
            weights=self.weights,
            bits=self.bits,
            margin=self.margin,
            timed_updates=np.zeros(len(self.weights) if training else 0, np.int64),
            clock=np.zeros(1, np.int64),
            values=np.zeros(len(parts), np.uint64),
            features=np.zeros(len(templates), np.uint64),
            scores=np.zeros(len(self.classes), np.int32),
        )

    def lead(self, score_gaps: Ints) -> Floats:
        """Gaps between scores, on a scale where 1 is the lead that training asked for."""
        return score_gaps / (PRECISION * self.margin)


@compiled
def average(state: State) -> None:
    """End training: each weight becomes its mean over all decisions, which generalises far better."""
    weights, clock = state.weights, max(state.clock[0], 1)
    for index in range(len(weights)):
        if weights[index] or state.timed_updates[index]:
            mean = weights[index] - state.timed_updates[index] / clock
            weights[index] = min(max(round(PRECISION * mean), -LARGEST_WEIGHT), LARGEST_WEIGHT)


@inlined
def score(state: State, classes: int, words: Ints, slots: Ints) -> None:
    """Score each class of one decision. ``slots`` has the row in ``words`` of each slot's word."""
    parts, templates, values, scores = state.parts, state.templates, state.values, state.scores
    for part in range(len(parts)):
        values[part] = words[slots[parts[part, 0]], parts[part, 1]]
    for template in range(len(templates)):
        key = np.uint64(template)
        for place in range(MOST_PARTS):
            key += values[templates[template, place]] * PART_FACTORS[place]
        bucket = (key * SPREAD) >> np.uint64(64 - state.bits)
        state.features[template] = bucket * np.uint64(BUCKET)
    # A loop of its own, so that the processor waits for many weights at once.
    scores[:] = 0
    for start in state.features:
        for choice in range(classes):
            scores[choice] += state.weights[start + np.uint64(choice)]


@inlined
def best_other(scores: Ints, than: int) -> int:
    """The class with the highest score apart from one, or NO_CLASS if there is no other."""
    best = NO_CLASS
    for choice in range(len(scores)):
        if choice != than and (best == NO_CLASS or scores[choice] > scores[best]):
            best = choice
    return best


@inlined
def learn(state: State, right: int, rival: int) -> None:
    """Unless the right class led by the margin in the latest decision, move weight to it from its rival."""
    state.clock[0] += 1
    if rival == NO_CLASS or state.scores[right] - state.scores[rival] > state.margin:
        return
    now = state.clock[0]
    for feature in state.features:
        start = np.int64(feature)
        state.weights[start + right] += 1
        state.timed_updates[start + right] += now
        state.weights[start + rival] -= 1
        state.timed_updates[start + rival] -= now
