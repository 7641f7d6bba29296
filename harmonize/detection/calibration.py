"""The θ_pos paper's resampling studies, for setting its limits on other data or another scheme."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from harmonize.detection.theta import MIN_SENTENCES
from harmonize.detection.trigrams import Trigrams, fully_tagged, pooled, theta
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.results import Row, Tabular
from harmonize.treebank.arrays import Ints
from harmonize.treebank.genres import GENRE_COLUMNS, UNLABELLED, find_genres
from harmonize.treebank.naming import Treebank, one_treebank
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table

FOLDS = (4, 5, 10, 20, 50, 100, 250, 500)  # the rows of the paper's Table 2
MIN_FOLD = 20  # sentences in the smallest fold of that table
# Sentences per sample in the paper's other studies.
WITHIN_SENTENCES, BETWEEN_SENTENCES, MIXTURE_SENTENCES = 450, 500, 1000
LIMIT_DEVIATIONS = 2  # a limit this many standard deviations above the mean passes 39 samples in 40
# The studies that measure a limit, and the option of `detect` that takes it.
LIMIT_OPTIONS = {"within": "--same-genre-limit", "between": "--other-genre-limit"}

Run = dict[tuple[str, str], dict[str, float]]  # the measures for each pair of samples


@dataclass(frozen=True)
class Calibration(Tabular):
    study: str
    results: list[Row]

    def rows(self) -> list[Row]:
        return self.results

    @property
    def limit(self) -> float | None:
        """The limit that all the rows stay under, if the study measures one."""
        return max(row["limit"] for row in self.results) if self.study in LIMIT_OPTIONS else None


class Sampler:
    """Draws sentences from the genres of one treebank, and counts their trigrams."""

    def __init__(
        self, source: Source, genres: Sequence[str], pattern: str | None, size: int | None, seed: int
    ) -> None:
        treebank = one_treebank(source)
        table = treebank.read(("upos", *GENRE_COLUMNS))
        self.trigrams = Trigrams(table)
        self.size = size  # of each sample, if the user has set it
        self._random = np.random.default_rng(seed)
        found = _sentences_by_genre(treebank, table, pattern)
        for name in genres:
            if name not in found:
                raise HarmonizeError(f"{treebank.name} has no genre '{name}'. {did_you_mean(name, found)}")
        self.genres = {name: found[name] for name in genres or found}  # the sentences of each
        enough = size or MIN_SENTENCES
        self.small_genres = {name: each for name, each in found.items() if len(each) < enough}

    def large_genres(self, needed: int, sentences: int) -> list[str]:
        """The genres that have so many sentences. There must be at least ``needed``."""
        names = [name for name, each in self.genres.items() if len(each) >= sentences]
        if len(names) < needed:
            sizes = ", ".join(f"{name} {len(each)}" for name, each in self.genres.items())
            cause = f"this study needs {needed} genre(s) of {sentences} sentences, and the data has: {sizes}"
            raise HarmonizeError(f"{cause}. Lower --sentences, or give --genre-pattern")
        return names

    def shuffled(self, genre: str) -> Ints:
        return self._random.permutation(self.genres[genre])

    def draw(self, genre: str, sentences: int) -> Ints:
        """The trigram counts of one sample."""
        return self.trigrams.count(self.shuffled(genre)[:sentences])

    def draw_two(self, genre: str, sentences: int) -> tuple[Ints, Ints]:
        """The trigram counts of two samples that share no sentence."""
        first, second = np.split(self.shuffled(genre)[: 2 * sentences], 2)
        return self.trigrams.count(first), self.trigrams.count(second)


def _sentences_by_genre(treebank: Treebank, table: Table, pattern: str | None) -> dict[str, Ints]:
    """The tagged ones, with the largest genre first. A treebank that cannot be split is one genre."""
    tagged = fully_tagged(table).nonzero()[0]
    per_sentence = find_genres(treebank, table, pattern).per_sentence
    if per_sentence is None:
        return {"all": tagged}
    genre_of = per_sentence.take(tagged)
    return {name: tagged[genre_of.holds(name)] for name in genre_of.counts() if name != UNLABELLED}


def _size(sampler: Sampler) -> Run:
    """Table 2. Its figures compare one fold with all the others pooled; its text says fold against fold."""
    fewest = max(sampler.size or 0, FOLDS[0] * MIN_FOLD)  # for the table's first row
    genre = sampler.large_genres(1, fewest)[0]
    sentences = sampler.shuffled(genre)[: sampler.size]
    whole = sampler.trigrams.count(sentences)
    run = {}
    for folds in FOLDS:
        size = len(sentences) // folds
        if size < MIN_FOLD:
            break
        fold = sampler.trigrams.count(sentences[:size])
        next_fold = sampler.trigrams.count(sentences[size : 2 * size])
        rest = whole - fold
        is_covered = fold[rest > 0] > 0  # for each distinct trigram of the rest
        run[f"{genre}, 1 of {folds} folds ({size} sentences)", "the rest"] = {
            "theta": theta(fold, rest),
            "coverage": 100 * float(is_covered.mean()),
            "fold_to_fold": theta(fold, next_fold),
        }
    return run


def _within(sampler: Sampler) -> Run:
    """Table 5: two samples of each genre."""
    size = sampler.size or WITHIN_SENTENCES
    genres = sampler.large_genres(1, 2 * size)
    return {(genre, genre): {"theta": theta(*sampler.draw_two(genre, size))} for genre in genres}


def _between(sampler: Sampler) -> Run:
    """Tables 7 and 8: each genre against each other."""
    size = sampler.size or BETWEEN_SENTENCES
    samples = {genre: sampler.draw(genre, size) for genre in sampler.large_genres(2, size)}
    return {(a, b): {"theta": theta(samples[a], samples[b])} for a, b in combinations(samples, 2)}


def _mixtures(sampler: Sampler) -> Run:
    """Table 9: mixtures of two genres against mixtures of other samples of them and of a third."""
    size = sampler.size or MIXTURE_SENTENCES
    shared = sampler.large_genres(2, 2 * size)[:2]
    third = next(genre for genre in sampler.large_genres(3, size) if genre not in shared)
    base: dict[str, Ints] = {}  # the paper's names for the two sets of samples
    test = {third: sampler.draw(third, size)}
    for genre in shared:
        base[genre], test[genre] = sampler.draw_two(genre, size)
    return {
        (f"{test_name} (test)", f"{base_name} (base)"): {"theta": theta(test_counts, base_counts)}
        for test_name, test_counts in _mixed(test).items()
        for base_name, base_counts in _mixed(base).items()
    }


def _adulterants(sampler: Sampler) -> Run:
    """Table 10: two genres, with and without the small ones, against a third."""
    size = sampler.size or BETWEEN_SENTENCES
    first, second, reference = sampler.large_genres(3, size)[:3]
    against = sampler.draw(reference, size)
    small = {f" + {genre}": sampler.trigrams.count(each) for genre, each in sampler.small_genres.items()}
    additions = {"": np.zeros_like(against)} | small  # by what each adds to a mixture's name
    if len(small) > 1:
        additions[" + all small genres"] = pooled(small.values())
    mixtures = _mixed({genre: sampler.draw(genre, size) for genre in (first, second)})
    return {
        (name + addition, reference): {"theta": theta(counts + added, against)}
        for name, counts in mixtures.items()
        for addition, added in additions.items()
    }


def _mixed(samples: dict[str, Ints]) -> dict[str, Ints]:
    """The pooled trigram counts of every choice of one or more samples."""
    mixtures = {}
    for size in range(1, len(samples) + 1):
        for names in combinations(samples, size):
            mixtures["+".join(names)] = pooled(samples[name] for name in names)
    return mixtures


STUDIES: dict[str, Callable[[Sampler], Run]] = {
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
    all_runs = [STUDIES[study](sampler) for _ in range(runs)]
    rows = []
    for a, b in all_runs[0]:
        row: Row = {"a": a, "b": b} | _means_and_deviations([run[a, b] for run in all_runs])
        if study in LIMIT_OPTIONS:
            highest = row["theta"] + LIMIT_DEVIATIONS * row["theta_sd"]
            row["limit"] = math.ceil(100 * highest) / 100  # rounded up to two decimals, to be typed
        rows.append(row)
    return Calibration(study, rows)


def _means_and_deviations(runs: list[dict[str, float]]) -> Row:
    """Of each measure of one pair of samples."""
    row = {}
    for name in runs[0]:
        values = [measures[name] for measures in runs]
        row[name] = float(np.mean(values))
        row[f"{name}_sd"] = float(np.std(values))
    return row
