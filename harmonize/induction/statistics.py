"""Tests and intervals for shares, on arrays of counts."""

from typing import Any

import numpy as np

from harmonize.treebank.arrays import Floats


def g_statistic(hits_a: Any, total_a: Any, hits_b: Any, total_b: Any) -> Floats:
    """The likelihood-ratio statistic for two shares being equal; negative where B's is the larger."""

    def fit(hits: Any, total: Any) -> Floats:
        misses, whole = total - hits, np.maximum(total, 1)
        return hits * np.log(np.maximum(hits, 1) / whole) + misses * np.log(np.maximum(misses, 1) / whole)

    g = 2 * (fit(hits_a, total_a) + fit(hits_b, total_b) - fit(hits_a + hits_b, total_a + total_b))
    return g * np.sign(1.0 * hits_a * total_b - 1.0 * hits_b * total_a)


def wilson(hits: int, total: int, z: float = 1.959964) -> tuple[float, float]:
    """Wilson's interval for a share, at 95% by default."""
    centre = (hits + z * z / 2) / (total + z * z)
    margin = z * (hits * (total - hits) / total + z * z / 4) ** 0.5 / (total + z * z)
    return max(0.0, centre - margin), min(1.0, centre + margin)
