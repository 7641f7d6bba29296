"""Counting, tests and intervals."""

import math
from typing import Any

import numpy as np

from harmonize.treebank.arrays import Floats, Ints

Z_95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations


def crosstab(*codes: Ints, shape: tuple[int, ...], weights: Any = None) -> Ints:
    """How often each combination of codes occurs, in an array with an axis for each list of codes."""
    combined = codes[0].astype(np.intp)
    for more, size in zip(codes[1:], shape[1:], strict=True):
        combined *= size
        combined += more
    return np.bincount(combined, weights, minlength=math.prod(shape)).reshape(shape)


def sum_by(labels: Ints, rows: Any) -> Any:
    """Add up the rows of a matrix that have the same label: a row for each label."""
    size = int(labels.max(initial=-1)) + 1
    sums = [np.bincount(labels, column, minlength=size) for column in rows.T]
    return np.stack(sums, axis=1).astype(rows.dtype)


def g_statistic(hits_a: Any, misses_a: Any, hits_b: Any, misses_b: Any) -> Floats:
    """The likelihood-ratio statistic for two shares being equal; negative where B's is the larger."""

    def x_log_x(count: Any) -> Floats:
        return count * np.log(np.maximum(count, 1e-12))

    def log_likelihood(hits: Any, misses: Any) -> Floats:
        return x_log_x(hits) + x_log_x(misses) - x_log_x(hits + misses)

    apart = log_likelihood(hits_a, misses_a) + log_likelihood(hits_b, misses_b)
    together = log_likelihood(hits_a + hits_b, misses_a + misses_b)
    return 2 * (apart - together) * np.sign(1.0 * hits_a * misses_b - 1.0 * hits_b * misses_a)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    z = Z_95
    centre = (hits + z * z / 2) / (total + z * z)
    margin = z * (hits * (total - hits) / total + z * z / 4) ** 0.5 / (total + z * z)
    return max(0.0, centre - margin), min(1.0, centre + margin)
