"""How often the 95% interval holds the true difference, by simulation: python -m benchmarks.coverage"""

import numpy as np

from benchmarks.common import show
from harmonize.scoring.significance import paired_bootstrap


def simulate(rng, sentences, seeds, seed_effect):
    """Sentences differ in length, in difficulty, and in how much B helps; each model has its own luck."""
    lengths = rng.integers(3, 40, sentences)
    ease = rng.normal(0.5, 0.8, sentences)
    sides = (ease, ease + rng.normal(0.1, 0.3, sentences))
    chances = [[1 / (1 + np.exp(-side - rng.normal(0, seed_effect))) for _ in range(seeds)] for side in sides]
    return [[(rng.binomial(lengths, chance), lengths) for chance in side] for side in chances]


def true_difference(seed_effect):
    """The mean over all sentences and seeds, by Gauss-Hermite quadrature."""
    points, weights = np.polynomial.hermite_e.hermegauss(40)
    spreads = np.hypot(0.8, seed_effect), np.hypot(np.hypot(0.8, 0.3), seed_effect)
    a, b = (
        weights @ (1 / (1 + np.exp(-mean - sd * points)))
        for mean, sd in zip((0.5, 0.6), spreads, strict=True)
    )
    return 100 * (b - a) / weights.sum()


def coverage(sentences, seeds, seed_effect, *, trials=1000, resamples=1000):
    rng, truth = np.random.default_rng(1), true_difference(seed_effect)
    found = (
        paired_bootstrap(*simulate(rng, sentences, seeds, seed_effect), resamples=resamples)
        for _ in range(trials)
    )
    return float(np.mean([each.low <= truth <= each.high for each in found]))


if __name__ == "__main__":
    settings = [(100, 1, 0), (500, 1, 0), (500, 3, 0), (500, 3, 0.05), (500, 3, 0.15), (500, 5, 0.15)]
    names = ("sentences", "seeds", "sd between seeds (log-odds)")
    show(
        "Coverage", [dict(zip(names, s, strict=True)) | {"coverage": f"{coverage(*s):.3f}"} for s in settings]
    )
