"""A paired bootstrap for the difference between two systems, over sentences and training seeds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from harmonize.results import Row, Tabular
from harmonize.scoring.evaluate import METRICS, Counts, Scores, read_scored, score
from harmonize.treebank.arrays import Floats, Ints, group
from harmonize.treebank.sources import Source

RESAMPLES = 4000  # puts 100 draws beyond each end of the interval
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

    def mean_f1(runs: Sequence[Scores], relation: str) -> float:
        return float(np.mean([run.relations.get(relation, Counts()).f1 for run in runs]))

    relations = {name for run in (*a, *b) for name in run.relations}
    rows: list[Row] = []
    for name in sorted(relations):
        before, after = mean_f1(a, name), mean_f1(b, name)
        gold = a[0].relations.get(name, Counts()).gold
        rows.append({"relation": name, "gold": gold, "a": before, "b": after, "change": after - before})
    return sorted(rows, key=lambda row: -abs(row["change"]) * row["gold"] ** 0.5)


def paired_bootstrap(
    a: Sequence[tuple[Ints, Ints]], b: Sequence[tuple[Ints, Ints]], *, resamples: int = RESAMPLES
) -> Difference:
    """Each side gives, for each training seed, the correct and possible counts of every sentence."""
    rng = np.random.default_rng(0)
    runs = np.array([a, b])  # by side, seed, correct or possible, and sentence
    counts = runs.sum(axis=1).reshape(4, -1)  # the rows that `_difference` takes, with the seeds pooled
    draws = _resampled_differences(counts, rng, resamples)
    if len(a) > 1:
        draws += _seed_noise(runs, rng, resamples)

    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    beyond_zero = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    p = min(1.0, 2 * (beyond_zero + 1) / (resamples + 1))  # two-sided, and never zero
    observed = float(_difference(counts.sum(axis=1)))
    return Difference(observed, low, high, p, _verdict(low, high, sentences=counts.shape[1]))


def _verdict(low: float, high: float, *, sentences: int) -> str:
    if sentences < MIN_SENTENCES:
        return "too few sentences"
    if low > 0:
        return "better"
    if high < 0:
        return "worse"
    return "no clear change"


def _resampled_differences(counts: Ints, rng: np.random.Generator, resamples: int) -> Floats:
    """``counts`` has a column for each sentence. Those with equal counts are interchangeable, as one kind."""
    correct_a, possible_a, correct_b, possible_b = counts
    gain = correct_b - correct_a
    keys = [possible_a, possible_b, gain - gain.min()]
    if (possible_a != possible_b).any():  # otherwise only the gain matters, and not what it starts from
        keys.append(correct_a)
    kinds, samples = group(*keys)
    sentences = len(kinds)
    times_drawn = rng.multinomial(sentences, np.bincount(kinds) / sentences, resamples)  # by draw and kind
    totals = times_drawn @ counts[:, samples].T
    return _difference(totals.T)


def _difference(totals: Ints) -> Floats:
    """``totals`` has four rows: correct and possible for A, then for B."""
    correct_a, possible_a, correct_b, possible_b = totals
    return 100 * (correct_b / np.maximum(possible_b, 1) - correct_a / np.maximum(possible_a, 1))


def _seed_noise(runs: Ints, rng: np.random.Generator, resamples: int) -> Floats:
    """The part of the spread between seeds that resampling sentences does not already cover."""
    correct, possible = runs[:, :, 0], runs[:, :, 1]
    points_a, points_b = 100 * correct / possible.sum(axis=2, keepdims=True)
    gains = points_b - points_a  # by seed and sentence; a seed's sum is its difference
    seeds, sentences = gains.shape

    # What neither the seed nor the sentence explains is resampled with the sentences.
    residual = gains - gains.mean(axis=0) - gains.mean(axis=1, keepdims=True) + gains.mean()
    degrees_of_freedom = (seeds - 1) * max(sentences - 1, 1)
    covered = sentences * (residual**2).sum() / degrees_of_freedom

    # A few seeds pin their variance down poorly, so each draw takes its own from the chi-square pivot.
    observed_variance = gains.sum(axis=1).var(ddof=1)
    variances = observed_variance * (seeds - 1) / rng.chisquare(seeds - 1, resamples)
    uncovered = np.maximum(variances - covered, 0)
    return rng.normal(size=resamples) * np.sqrt(uncovered / seeds)
