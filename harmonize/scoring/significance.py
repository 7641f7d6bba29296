"""A paired bootstrap for the difference between two systems, over sentences and training seeds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from harmonize.results import Row, Tabular
from harmonize.scoring.evaluate import METRICS, Counts, Scores, read_scored, score
from harmonize.treebank.arrays import Floats, Ints, group
from harmonize.treebank.sources import Source

RESAMPLES = 4000
CONFIDENCE = 0.95
MIN_SENTENCES = 20  # below this, a bootstrap interval is far too narrow to support a verdict


@dataclass(frozen=True)
class Difference:
    """B minus A in percentage points, with its 95% interval."""

    difference: float
    low: float
    high: float
    p: float
    verdict: str  # better, worse, no clear change, or too few sentences


@dataclass(frozen=True)
class Comparison(Tabular):
    a: Scores
    b: Scores
    differences: dict[str, Difference]

    def rows(self) -> list[Row]:
        return [
            {"metric": name, "a": self.a.metric(name), "b": self.b.metric(name)} | asdict(difference)
            for name, difference in self.differences.items()
        ]

    def moved(self) -> list[Row]:
        return relation_changes([self.a], [self.b])

    def to_dict(self) -> Row:
        differences = {name: asdict(difference) for name, difference in self.differences.items()}
        return {
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "differences": differences,
            "moved": self.moved(),
        }


def compare(gold: Source, a: Source, b: Source, *, subtypes: bool = False) -> Comparison:
    """Score two parsers' output on the same text, and test each difference."""
    reference = read_scored(gold)
    first, second = (score(reference, read_scored(system), subtypes=subtypes) for system in (a, b))
    differences = {name: paired_bootstrap([first.counts[name]], [second.counts[name]]) for name in METRICS}
    return Comparison(first, second, differences)


def relation_changes(a: Sequence[Scores], b: Sequence[Scores]) -> list[Row]:
    """Mean F1 per relation on each side. Largest change first, weighted by the root of its frequency."""
    rows: list[Row] = []
    for name in sorted({name for run in (*a, *b) for name in run.relations}):
        before, after = (
            float(np.mean([r.relations.get(name, Counts()).f1 for r in runs])) for runs in (a, b)
        )
        gold = a[0].relations.get(name, Counts()).gold
        rows.append({"relation": name, "gold": gold, "a": before, "b": after, "change": after - before})
    return sorted(rows, key=lambda row: -abs(row["change"]) * row["gold"] ** 0.5)


def paired_bootstrap(
    a: Sequence[tuple[Ints, Ints]], b: Sequence[tuple[Ints, Ints]], *, resamples: int = RESAMPLES
) -> Difference:
    """Each side gives, for each training seed, the correct and possible counts of every sentence."""
    rng = np.random.default_rng(0)
    runs = np.array([a, b])  # side, seed, correct or possible, sentence
    pooled = runs.sum(axis=1).reshape(4, -1)
    correct_a, possible_a, correct_b, possible_b = pooled

    # Sentences with equal counts are interchangeable, so one multinomial draw resamples them all.
    # Where both sides have the same possible counts, only the gain matters and not what it starts from.
    gain = correct_b - correct_a
    start = correct_a * (possible_a != possible_b).any()
    kinds, samples = group(possible_a, possible_b, gain - gain.min(), start)
    times_drawn = rng.multinomial(len(kinds), np.bincount(kinds) / len(kinds), resamples)
    draws = _difference((times_drawn @ pooled[:, samples].T).T)
    if len(a) > 1:
        draws += _seed_noise(runs, rng, resamples)
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    beyond_zero = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    p = min(1.0, 2 * (beyond_zero + 1) / (resamples + 1))  # two-sided, and never zero
    verdict = "better" if low > 0 else "worse" if high < 0 else "no clear change"
    verdict = verdict if len(kinds) >= MIN_SENTENCES else "too few sentences"
    return Difference(float(_difference(pooled.sum(axis=1))), low, high, p, verdict)


def _difference(totals: Ints) -> Floats:
    """``totals`` has four rows: correct and possible for A, then for B."""
    return 100 * (totals[2] / np.maximum(totals[3], 1) - totals[0] / np.maximum(totals[1], 1))


def _seed_noise(runs: Ints, rng: np.random.Generator, resamples: int) -> Floats:
    """The part of the spread between seeds that resampling sentences does not already cover.

    A few seeds pin their variance down poorly, so each draw takes its own from the chi-square pivot.
    """
    points = 100 * runs[:, :, 0] / runs[:, :, 1].sum(axis=2, keepdims=True)
    gains = points[1] - points[0]  # seed, sentence
    seeds, sentences = gains.shape
    residual = gains - gains.mean(axis=0) - gains.mean(axis=1, keepdims=True) + gains.mean()
    covered = sentences * (residual**2).sum() / ((seeds - 1) * max(sentences - 1, 1))
    variance = gains.sum(axis=1).var(ddof=1) * (seeds - 1) / rng.chisquare(seeds - 1, resamples)
    return rng.normal(size=resamples) * np.sqrt(np.maximum(variance - covered, 0) / seeds)
