"""Group-by and join primitives on integer arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]

# 2**64 over the golden ratio. Multiplying by it spreads nearby numbers over all the high bits.
MIXER = np.uint64(0x9E3779B97F4A7C15)
_SMALL_TABLE = 1 << 18  # places; it holds any vocabulary, and stays in the processor's cache


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys, which are not negative: each key's code, and for each code its last row.

    This is several times faster than the sort inside ``numpy.unique``.
    """
    slots, size = _slots(keys)
    rows = np.arange(len(keys))
    table = np.empty(size, np.intp)  # only the keys' own slots are read, so its size costs nothing
    table[slots] = rows  # the last write wins
    last_row = table.take(slots)
    samples = (last_row == rows).nonzero()[0]
    rows[samples] = np.arange(len(samples))  # now the code of each sample
    return rows.take(last_row), samples


def _slots(keys: Ints) -> tuple[Ints, int]:
    """Give each distinct key its own place in a small table: each row's place, and the table's size."""
    size = int(keys.max(initial=0)) + 1
    if size <= 2 * len(keys) + _SMALL_TABLE:  # a key can be its own place
        return keys.astype(np.intp, copy=False), size
    bits = len(keys).bit_length()
    hashes = keys.astype(np.uint64, copy=False) * MIXER  # the factor is odd, so distinct keys stay distinct
    slots = (hashes >> np.uint64(64 - bits)).view(np.intp)
    holders = np.empty(1 << bits, np.uint64)
    holders[slots] = hashes
    # Keys that lost their place to another try again, in a table behind this one.
    lost = (holders.take(slots) != hashes).nonzero()[0]
    more_slots, more_size = _slots(hashes[lost])
    slots[lost] = more_slots + len(holders)
    return slots, len(holders) + more_size


def group(*keys: Ints) -> tuple[Ints, Ints]:
    """`factorize` over several columns of small non-negative integers."""
    return factorize(_combined(keys, bits=62))


def sort_rows(*keys: Ints) -> tuple[Ints, Ints]:
    """Bring the rows with equal keys together: their order, and where each run starts and the last one ends.

    Rows that share their first keys are neighbours, and each run is in ascending order.
    The row goes into the low bits of its key, since NumPy sorts several times faster than it argsorts.
    """
    row_bits = len(keys[0]).bit_length()
    packed = _combined(keys, bits=62 - row_bits)
    packed <<= row_bits
    packed |= np.arange(len(packed))
    packed.sort()
    starts = run_starts(packed >> row_bits).nonzero()[0]
    return packed & ((1 << row_bits) - 1), np.append(starts, len(packed))


def _combined(keys: tuple[Ints, ...], bits: int) -> Ints:
    """One new number of at most so many bits for each row, with the first key in its highest digits."""
    combined = keys[0].astype(np.int64)
    size = int(keys[0].max(initial=0)) + 1 if keys[1:] else 0
    for key in keys[1:]:
        width = int(key.max(initial=0)) + 1
        if (size * width) >> bits:
            used, combined = np.unique(combined, return_inverse=True)
            size = len(used)
        combined *= width
        combined += key
        size *= width
    return combined


def spans(starts: Ints, lengths: Ints) -> Ints:
    """``range(start, start + length)`` for each pair, concatenated."""
    ends = lengths.cumsum()
    total = ends[-1] if len(ends) else 0
    shifts = starts - ends + lengths  # from where each range lies in the result to its own start
    return np.arange(total) + shifts.repeat(lengths)


def offsets(lengths: Ints) -> Ints:
    """Where each run starts, and where the last one ends."""
    return np.concatenate(([0], lengths.cumsum()))


def run_starts(values: Ints) -> Bools:
    """True where a value differs from the one before it."""
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return first


def runs(values: Ints) -> tuple[Ints, Ints]:
    """The first row and the length of each run of equal values."""
    firsts = run_starts(values).nonzero()[0]
    return firsts, np.diff(firsts, append=len(values))


def places_in_runs(lengths: Ints) -> Ints:
    """``range(length)`` for each length, concatenated."""
    return spans(np.zeros_like(lengths), lengths)


def best_per_group(groups: Ints, scores: NDArray[Any]) -> Ints:
    """For each group in ascending order, the row with the highest score (the first on a tie).

    Groups are small integers that are not negative.
    """
    count = int(groups.max(initial=-1)) + 1
    highest = np.full(count, scores.min(initial=0), scores.dtype)
    np.maximum.at(highest, groups, scores)
    winners = (scores == highest.take(groups)).nonzero()[0][::-1]  # backwards: the last write wins
    best = np.full(count, -1)
    best[groups[winners]] = winners
    return best[best >= 0]


def is_among(values: Ints, others: Ints) -> Bools:
    """For each value, whether it is among others, which are in ascending order."""
    if not len(others):
        return np.zeros(len(values), bool)
    return others.take(others.searchsorted(values), mode="clip") == values


def present(codes: Ints) -> Ints:
    """The distinct values among small non-negative integers, ascending."""
    return np.bincount(codes).nonzero()[0]


def distinct(values: Ints) -> Ints:
    """The distinct values, ascending; for short arrays of large numbers."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]
