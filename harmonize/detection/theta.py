"""θ_pos for each pair of treebanks, with its limit, its verdict and where it comes from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from statistics import fmean

import numpy as np

from harmonize.detection.language import Language
from harmonize.detection.trigrams import contributions, theta, trigrams
from harmonize.results import Row
from harmonize.treebank.arrays import Ints
from harmonize.treebank.genres import UNLABELLED, Genres, find_genres
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK

MIN_SENTENCES = 400
SAME_GENRE, OTHER_GENRE, HARD_LIMIT, ALLOWANCE = 0.5, 2.0, 4.0, 2.0
TOLERANCE = 1e-9  # with one genre a side, the value and the limit can be the same number
TOP = 10


@dataclass
class ThetaPair:
    language: str
    a: str
    b: str
    theta: float  # always for the whole treebanks
    limit: float | None = None
    verdict: str = "uncertain"
    reason: str = ""
    theta_without_adulterants: float | None = None
    crude_limit: float | None = None
    adulterants: list[str] = field(default_factory=list)
    genre_pairs: list[Row] = field(default_factory=list)
    trigrams: list[Row] = field(default_factory=list)  # those that contribute most


@dataclass(frozen=True)
class Sample:
    sentences: int
    counts: Ints

    def too_small_for(self, other: "Sample") -> bool:
        """The paper's two size constraints."""
        words = int(self.counts.sum()) * other.sentences
        return self.sentences < MIN_SENTENCES or words < MIN_SENTENCES * int(other.counts.sum())


@dataclass(frozen=True)
class Profile:
    name: str
    whole: Sample
    genres: Genres
    by_genre: dict[str, Sample]


def genre_limit(a: str, b: str) -> float:
    return SAME_GENRE if a == b else OTHER_GENRE


def overall_limit(genre_pairs: Iterable[tuple[str, str, float]]) -> float:
    """Θ_pos from each pair of genres and its θ_pos: the least of the ideal mean, the observed mean and 2."""
    pairs = list(genre_pairs)
    return min(
        fmean(genre_limit(a, b) for a, b, _ in pairs), fmean(value for *_, value in pairs), OTHER_GENRE
    )


def measure_theta(
    language: Language, *, genre_pattern: str | None = None, allowance: bool = False
) -> tuple[list[ThetaPair], list[Row]]:
    """The pairs, and for each treebank its genres and its most frequent trigrams."""
    grams = trigrams(language.table)
    profiles = {}
    for number, codes in enumerate(np.split(grams.codes, language.bounds[1:-1])):
        treebank, table = language.treebanks[number], language.tables[number]
        if table["upos"].test(BLANK.__ne__).any():
            genres = find_genres(treebank, table, genre_pattern)
            profiles[number] = _profile(treebank.name, table, genres, codes, len(grams.values))
    pairs = [
        _compare(language.name, profiles[a], profiles[b], grams.values, allowance)
        for a, b in language.pairs
        if a in profiles and b in profiles
    ]
    return pairs, [_describe(language.name, profile, grams.values) for profile in profiles.values()]


def _profile(name: str, table: Table, genres: Genres, codes: Ints, size: int) -> Profile:
    by_genre = {}
    if (column := genres.per_sentence) is not None:
        order = column.codes.repeat(table.lengths).argsort(kind="stable")
        words = np.bincount(column.codes, table.lengths).astype(np.int64)
        parts = zip(
            column.values, np.bincount(column.codes), np.split(codes[order], words.cumsum()[:-1]), strict=True
        )
        # A genre this small is an adulterant whatever it is compared with, so its trigrams are never used.
        by_genre = {
            genre: Sample(
                int(count), np.bincount(part, minlength=size) if count >= MIN_SENTENCES else part[:0]
            )
            for genre, count, part in sorted(parts, key=lambda part: part[0])
        }
    return Profile(name, Sample(table.sentences, np.bincount(codes, minlength=size)), genres, by_genre)


def _top(values: Ints, names: list[str]) -> list[int]:
    leading = np.argsort(-values)[: 3 * TOP].tolist()
    return sorted(
        (code for code in leading if values[code] > 0), key=lambda code: (-values[code], names[code])
    )[:TOP]


def _describe(language: str, profile: Profile, names: list[str]) -> Row:
    counts = profile.whole.counts
    top = [
        {"trigram": names[code], "percent": float(100 * counts[code] / counts.sum())}
        for code in _top(counts, names)
    ]
    genres = {name: sample.sentences for name, sample in profile.by_genre.items()}
    return {"language": language, "name": profile.name, "genres": genres} | {
        "genre_source": profile.genres.source,
        "top_trigrams": top,
    }


def _compare(language: str, a: Profile, b: Profile, names: list[str], allowance: bool) -> ThetaPair:
    parts = contributions(a.whole.counts, b.whole.counts)
    pair = ThetaPair(language, a.name, b.name, float(parts.sum()))
    percent = [100 * side.whole.counts / side.whole.counts.sum() for side in (a, b)]
    pair.trigrams = [
        {"trigram": names[code], "contribution": float(parts[code])}
        | {"percent_a": float(percent[0][code]), "percent_b": float(percent[1][code])}
        for code in _top(parts, names)
    ]
    if small := [one.name for one, other in ((a, b), (b, a)) if one.whole.too_small_for(other.whole)]:
        pair.reason = f"too little data in {' and '.join(small)}"
        return pair
    _set_limit(pair, a, b, allowance)
    if pair.theta <= SAME_GENRE:
        pair.verdict, pair.reason = "consistent", f"at most {SAME_GENRE}, whatever the genres"
    elif pair.theta >= HARD_LIMIT:
        pair.verdict, pair.reason = "inconsistent", f"at least {HARD_LIMIT}, whatever the genres"
    elif pair.limit is not None and pair.theta_without_adulterants is not None:
        trimmed = bool(pair.adulterants) and not allowance
        value = pair.theta_without_adulterants if trimmed else pair.theta
        within = value <= pair.limit + TOLERANCE
        pair.verdict = "consistent" if within else "inconsistent"
        pair.reason = f"{'within' if within else 'above'} the limit for their genres"
        pair.reason += f" ({value:.3f} without small genres)" if trimmed else ""
    else:
        unsplit = [side.name for side in (a, b) if not side.by_genre]
        pair.reason = (
            f"{' and '.join(unsplit)} cannot be split by genre" if unsplit else "no genre is large enough"
        )
        if a.genres.listed and b.genres.listed:
            pair.crude_limit = fmean(genre_limit(*two) for two in product(a.genres.listed, b.genres.listed))
            pair.reason += f"; crude limit {pair.crude_limit:.2f}"
    return pair


def _set_limit(pair: ThetaPair, a: Profile, b: Profile, allowance: bool) -> None:
    usable = [
        {g: s.counts for g, s in one.by_genre.items() if g != UNLABELLED and not s.too_small_for(other.whole)}
        for one, other in ((a, b), (b, a))
    ]
    if not all(usable):
        return
    sides = zip((a, b), usable, strict=True)
    pair.adulterants = [
        f"{side.name}: {genre}" for side, kept in sides for genre in side.by_genre if genre not in kept
    ]
    values = [(x, y, theta(usable[0][x], usable[1][y])) for x, y in product(*usable)]
    values.sort(key=lambda item: genre_limit(*item[:2]) - item[2])
    pair.genre_pairs = [
        {"a": x, "b": y, "theta": value, "limit": genre_limit(x, y)} for x, y, value in values
    ]
    pair.limit = overall_limit(values) + (ALLOWANCE if allowance and pair.adulterants else 0)
    pair.theta_without_adulterants = theta(*(np.sum(list(kept.values()), axis=0) for kept in usable))
