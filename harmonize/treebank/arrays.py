"""Group-by and join primitives on integer arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]

MIXER = np.uint64(0x9E3779B97F4A7C15)


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys, which are not negative: each key's code, and for each code its last row.

    This is several times faster than the sort inside ``numpy.unique``.
    """
    slots, size = _slots(keys)
    table = np.full(size, -1)
    table[slots] = np.arange(len(keys))
    samples = np.sort(table[table >= 0])
    table[slots.take(samples)] = np.arange(len(samples))
    return table.take(slots), samples


def _slots(keys: Ints) -> tuple[Ints, int]:
    """Give each distinct key its own place in a small table. Keys that lose a hashed place try again."""
    if (size := int(keys.max(initial=0)) + 1) <= 2 * len(keys) + 256:
        return keys.astype(np.intp, copy=False), size
    bits = len(keys).bit_length()
    keys = keys.astype(np.uint64, copy=False) * MIXER
    slots = (keys >> np.uint64(64 - bits)).view(np.intp)
    table = np.empty(1 << bits, np.uint64)
    table[slots] = keys
    lost = (table.take(slots) != keys).nonzero()[0]
    retried, size = _slots(keys[lost])
    slots[lost] = retried + len(table)
    return slots, len(table) + size


def group(*keys: Ints) -> tuple[Ints, Ints]:
    """`factorize` over several columns of small non-negative integers."""
    combined = keys[0].astype(np.int64)
    for key in keys[1:]:
        width = int(key.max(initial=0)) + 1
        if int(combined.max(initial=0)) * width >= 1 << 62:
            combined = factorize(combined)[0]
        combined *= width
        combined += key
    return factorize(combined)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """``range(start, start + length)`` for each pair, concatenated."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + (starts - ends + lengths).repeat(lengths)


def offsets(lengths: Ints) -> Ints:
    """Where each run starts, and where the last one ends."""
    return np.concatenate(([0], lengths.cumsum()))


def run_starts(values: Ints) -> Bools:
    """True where a value differs from the one before it."""
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return first


def best_per_group(groups: Ints, scores: NDArray[Any]) -> Ints:
    """For each group in ascending order, the row with the highest score (the first on a tie).

    Groups are small integers that are not negative.
    """
    highest = np.full(int(groups.max(initial=-1)) + 1, scores.min(initial=0), scores.dtype)
    np.maximum.at(highest, groups, scores)
    winners = (scores == highest.take(groups)).nonzero()[0][::-1]  # backwards: the last write wins
    best = np.full(len(highest), -1)
    best[groups[winners]] = winners
    return best[best >= 0]


def present(codes: Ints) -> Ints:
    """The distinct values among small non-negative integers, ascending."""
    return np.bincount(codes).nonzero()[0]


def distinct(values: Ints) -> Ints:
    """The distinct values, ascending; for short arrays of large numbers."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]
