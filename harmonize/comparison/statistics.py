"""Counting, tests and intervals."""

import math
from typing import Any

import numpy as np

from harmonize.treebank.arrays import Floats, Ints

SIGNIFICANCE = 0.05  # the customary level
Z_95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations


def crosstab(*codes: Ints, shape: tuple[int, ...], weights: Any = None) -> Ints:
    """How often each combination of codes occurs, in an array with an axis for each list of codes."""
    combined = codes[0].astype(np.intp)
    for more, size in zip(codes[1:], shape[1:], strict=True):
        combined *= size
        combined += more
    return np.bincount(combined, weights, minlength=math.prod(shape)).reshape(shape)


def g_statistic(hits_a: Any, misses_a: Any, hits_b: Any, misses_b: Any) -> Floats:
    """The likelihood-ratio statistic for two shares being equal; negative where B's is the larger.

    The counts are four numbers, or four arrays of one shape.
    """
    cells = hits_a, misses_a, hits_b, misses_b
    margins = hits_a + misses_a, hits_b + misses_b, hits_a + hits_b, misses_a + misses_b
    counts = np.array([margins[0] + margins[1], *cells, *margins], float)
    terms = counts * np.log(np.maximum(counts, 1e-12))  # the floor makes 0 log 0 zero
    statistic = 2 * (
        terms[:5].sum(axis=0) - terms[5:].sum(axis=0)
    )  # the total and the cells, less the margins
    return statistic * np.sign(1.0 * hits_a * misses_b - 1.0 * hits_b * misses_a)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    z = Z_95
    centre = (hits + z * z / 2) / (total + z * z)
    margin = z * (hits * (total - hits) / total + z * z / 4) ** 0.5 / (total + z * z)
    return max(0.0, centre - margin), min(1.0, centre + margin)
