"""The θ_pos paper's resampling studies, for setting thresholds on other data or another scheme."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from harmonize.detection.theta import MIN_SENTENCES
from harmonize.detection.trigrams import theta, trigrams
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.results import Row, Tabular
from harmonize.treebank.arrays import Ints
from harmonize.treebank.genres import find_genres
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.sources import Source

FOLDS = (4, 5, 10, 20, 50, 100, 250, 500)
MIN_FOLD = 20  # sentences

Draw = dict[tuple[str, str], dict[str, float]]  # one run: the measures for each pair of samples


@dataclass(frozen=True)
class Calibration(Tabular):
    study: str
    results: list[Row]

    def rows(self) -> list[Row]:
        return self.results


class Sampler:
    def __init__(
        self, source: Source, genres: Sequence[str], pattern: str | None, size: int | None, seed: int
    ) -> None:
        treebank = one_treebank(source)
        self.table = treebank.read(("upos", "comments"))
        self.grams, self.rng, self.size = trigrams(self.table), np.random.default_rng(seed), size
        column = find_genres(treebank, self.table, pattern).per_sentence
        found = {"all": np.arange(self.table.sentences)}
        if column is not None:
            found = {name: column.test(name.__eq__).nonzero()[0] for name in column.counts()}
        for name in genres:
            if name not in found:
                raise HarmonizeError(f"{treebank.name} has no genre '{name}'. {did_you_mean(name, found)}")
        self.genres = {name: found[name] for name in genres or found}
        self.others = {name: rows for name, rows in found.items() if len(rows) < (size or MIN_SENTENCES)}

    def large(self, count: int, sentences: int) -> list[str]:
        names = [name for name, rows in self.genres.items() if len(rows) >= sentences]
        if len(names) < count:
            sizes = ", ".join(f"{name} {len(rows)}" for name, rows in self.genres.items())
            cause = f"this study needs {count} genre(s) of {sentences} sentences, and the data has: {sizes}"
            raise HarmonizeError(f"{cause}. Lower --sentences, or give --genre-pattern")
        return names

    def counts(self, sentences: Ints) -> Ints:
        return np.bincount(self.grams.codes[self.table.rows_of(sentences)], minlength=len(self.grams.values))

    def draw(self, genre: str, sentences: int, parts: int = 1) -> list[Ints]:
        chosen = self.rng.permutation(self.genres[genre])[: sentences * parts]
        return [self.counts(part) for part in np.split(chosen, parts)]


def _size(sampler: Sampler) -> Draw:
    """Table 2. Its figures compare one fold with all the others pooled; its text says fold against fold."""
    genre = sampler.large(1, sampler.size or FOLDS[0] * MIN_FOLD)[0]
    chosen = sampler.rng.permutation(sampler.genres[genre])[: sampler.size]
    whole, draw = sampler.counts(chosen), {}
    for folds in (folds for folds in FOLDS if len(chosen) // folds >= MIN_FOLD):
        size = len(chosen) // folds
        fold, second = sampler.counts(chosen[:size]), sampler.counts(chosen[size : 2 * size])
        rest = whole - fold
        coverage = 100 * float(((fold > 0) & (rest > 0)).sum() / (rest > 0).sum())
        measures = {"theta": theta(fold, rest), "coverage": coverage, "fold_to_fold": theta(fold, second)}
        draw[f"{genre}, 1 of {folds} folds ({size} sentences)", "the rest"] = measures
    return draw


def _within(sampler: Sampler) -> Draw:
    """Table 5: two halves of each genre."""
    size = sampler.size or 450
    return {(g, g): {"theta": theta(*sampler.draw(g, size, 2))} for g in sampler.large(1, 2 * size)}


def _between(sampler: Sampler) -> Draw:
    """Tables 7 and 8: each genre against each other."""
    size = sampler.size or 500
    samples = {genre: sampler.draw(genre, size)[0] for genre in sampler.large(2, size)}
    return {(a, b): {"theta": theta(samples[a], samples[b])} for a, b in combinations(samples, 2)}


def _mixtures(sampler: Sampler) -> Draw:
    """Table 9: mixtures of two genres against mixtures of other samples of them and of a third."""
    size = sampler.size or 1000
    first, second = sampler.large(2, 2 * size)[:2]
    third = next(genre for genre in sampler.large(3, size) if genre not in (first, second))
    base, test = {}, {third: sampler.draw(third, size)[0]}
    for genre in (first, second):
        base[genre], test[genre] = sampler.draw(genre, size, 2)
    pairs = ((a, b) for a in _blends(test).items() for b in _blends(base).items())
    return {(f"{x} (test)", f"{y} (base)"): {"theta": theta(a, b)} for (x, a), (y, b) in pairs}


def _adulterants(sampler: Sampler) -> Draw:
    """Table 10: two genres, with and without the small ones, against a third."""
    size = sampler.size or 500
    *mains, reference = sampler.large(3, size)[:3]
    against = sampler.draw(reference, size)[0]
    small = {f" + {genre}": sampler.counts(rows) for genre, rows in sampler.others.items()}
    extras = (
        {"": 0 * against} | small | ({" + all small genres": sum(small.values())} if len(small) > 1 else {})
    )
    blends = _blends({genre: sampler.draw(genre, size)[0] for genre in mains})
    return {
        (x + y, reference): {"theta": theta(a + b, against)}
        for x, a in blends.items()
        for y, b in extras.items()
    }


def _blends(samples: dict[str, Ints]) -> dict[str, Ints]:
    subsets = (names for count in range(len(samples)) for names in combinations(samples, count + 1))
    return {"+".join(names): np.sum([samples[name] for name in names], axis=0) for names in subsets}


STUDIES: dict[str, Callable[[Sampler], Draw]] = {
    "size": _size,
    "within": _within,
    "between": _between,
    "mixtures": _mixtures,
    "adulterants": _adulterants,
}


def calibrate(
    source: Source,
    study: str,
    *,
    runs: int = 100,
    seed: int = 0,
    sentences: int | None = None,
    genres: Sequence[str] = (),
    genre_pattern: str | None = None,
) -> Calibration:
    """Mean and standard deviation of θ_pos over fresh samples of ``sentences`` each, largest genres first."""
    if study not in STUDIES:
        raise HarmonizeError(f"unknown study '{study}'. {did_you_mean(study, STUDIES)}")
    sampler = Sampler(source, genres, genre_pattern, sentences, seed)
    draws = [STUDIES[study](sampler) for _ in range(runs)]
    rows = []
    for (a, b), measures in draws[0].items():
        row: Row = {"a": a, "b": b}
        for name in measures:
            values = [draw[a, b][name] for draw in draws]
            row |= {name: float(np.mean(values)), f"{name}_sd": float(np.std(values))}
        rows.append(row)
    return Calibration(study, rows)
