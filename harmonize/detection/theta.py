"""θ_pos for each pair of treebanks, with its limit, its verdict and where it comes from.

An *adulterant* is the paper's word for a genre that is too small to be compared on its own.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import combinations, product
from statistics import fmean

import numpy as np

from harmonize.detection.language import Language
from harmonize.detection.trigrams import Trigrams, contributions, fully_tagged, pooled, theta
from harmonize.errors import HarmonizeError
from harmonize.results import Row
from harmonize.treebank.arrays import Floats, Ints
from harmonize.treebank.genres import UNLABELLED, Genres, find_genres
from harmonize.treebank.naming import Treebank

MIN_SENTENCES = 400  # the paper's: in a smaller sample, chance alone can pass the limit for one genre
TOLERANCE = 1e-9  # with one genre a side, the value and the limit can be the same number
TOP_TRIGRAMS = 10  # listed for each treebank and each pair, as in the paper's tables


@dataclass(frozen=True)
class ThetaSettings:
    """The limits are the paper's, unless `calibrate` has measured others."""

    same_genre: float = 0.5
    """Two consistent samples of one genre are at most this far apart."""
    other_genre: float = 2.0
    """Two consistent samples of different genres are at most this far apart."""
    allowance: bool = False
    """Keep the adulterant genres and raise the limit by `other_genre`, as the paper does."""
    genre_pattern: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.same_genre <= self.other_genre < math.inf:
            raise HarmonizeError(
                f"the θ_pos limit for the same genre ({self.same_genre:g}) must be above 0, "
                f"and at most that for other genres ({self.other_genre:g})"
            )

    @property
    def ceiling(self) -> float:
        """The highest limit that any genres can give, with the allowance."""
        return 2 * self.other_genre

    def ideal(self, genre_a: str, genre_b: str) -> float:
        return self.same_genre if genre_a == genre_b else self.other_genre

    def limit(self, genre_pairs: Iterable[tuple[str, str, float]]) -> float:
        """From each pair of genres and its θ_pos: the lesser of the ideal mean and the observed mean."""
        pairs = list(genre_pairs)
        ideal = fmean(self.ideal(genre_a, genre_b) for genre_a, genre_b, _ in pairs)
        observed = fmean(value for _, _, value in pairs)
        return min(ideal, observed)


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
    crude_limit: float | None = None  # from the genres that the READMEs list, where there is no other
    adulterants: list[str] = field(default_factory=list)
    genre_pairs: list[Row] = field(default_factory=list)  # those furthest above their limit first
    trigrams: list[Row] = field(default_factory=list)  # those that contribute most


@dataclass(frozen=True)
class Sample:
    """Some sentences of one treebank."""

    sentences: int
    counts: Ints  # of each trigram; there is one trigram for each word

    @property
    def words(self) -> int:
        return int(self.counts.sum())

    @property
    def percents(self) -> Floats:
        return 100 * self.counts / self.words

    def too_small_for(self, other: "Sample") -> bool:
        """The paper's two size constraints: in sentences, and in sentences as long as the other's."""
        their_sentence_length = other.words / other.sentences
        return self.sentences < MIN_SENTENCES or self.words < MIN_SENTENCES * their_sentence_length


@dataclass(frozen=True)
class Profile:
    """One treebank's tagged sentences."""

    treebank: Treebank
    whole: Sample
    genres: Genres
    genre_sizes: dict[str, int]  # in sentences; empty if the treebank cannot be split
    large_genres: dict[str, Sample]  # the others are adulterants whatever they are compared with

    def genres_for(self, other: "Profile") -> dict[str, Ints]:
        """The trigram counts of each genre that is large enough to compare with another treebank."""
        samples = self.large_genres.items()
        return {genre: sample.counts for genre, sample in samples if not sample.too_small_for(other.whole)}


def measure_theta(language: Language, settings: ThetaSettings) -> tuple[list[ThetaPair], dict[str, Row]]:
    """The pairs; and by treebank, its genres and its most frequent trigrams."""
    trigrams = Trigrams(language.table)
    profiles = []
    first_sentence = 0  # of each treebank in turn, in the language's table
    for treebank, table in zip(language.treebanks, language.tables, strict=True):
        tagged = fully_tagged(table).nonzero()[0]
        if len(tagged):
            genres = find_genres(treebank, table, settings.genre_pattern)
            profiles.append(_profile(treebank, genres, trigrams, tagged, first_sentence))
        first_sentence += table.sentences
    pairs = [_compare(language.name, a, b, trigrams, settings) for a, b in combinations(profiles, 2)]
    return pairs, {profile.treebank.name: _describe(profile, trigrams) for profile in profiles}


def _profile(
    treebank: Treebank, genres: Genres, trigrams: Trigrams, tagged: Ints, first_sentence: int
) -> Profile:
    """``tagged`` are sentences of the treebank, whose first is ``first_sentence`` in ``trigrams``."""

    def sample(sentences: Ints) -> Sample:
        return Sample(len(sentences), trigrams.count(first_sentence + sentences))

    if genres.per_sentence is None:
        return Profile(treebank, sample(tagged), genres, {}, {})
    genre_of = genres.per_sentence.take(tagged)
    sizes = dict(sorted(genre_of.counts().items()))
    large = {}
    for genre, size in sizes.items():
        if size >= MIN_SENTENCES and genre != UNLABELLED:
            large[genre] = sample(tagged[genre_of.holds(genre)])
    return Profile(treebank, sample(tagged), genres, sizes, large)


def _top(values: Floats, trigrams: Trigrams) -> list[int]:
    """The codes of the trigrams with the highest positive values, in alphabetical order on a tie."""
    highest = np.sort(values)[-TOP_TRIGRAMS:]
    is_leading = (values >= highest[0]) & (values > 0)  # with all that tie for the last place
    leading = is_leading.nonzero()[0].tolist()
    leading.sort(key=lambda code: (-values[code], trigrams.names[code]))
    return leading[:TOP_TRIGRAMS]


def _describe(profile: Profile, trigrams: Trigrams) -> Row:
    percents = profile.whole.percents
    return {
        "genres": profile.genre_sizes,
        "genre_source": profile.genres.source,
        "top_trigrams": [
            {"trigram": trigrams.names[code], "percent": float(percents[code])}
            for code in _top(percents, trigrams)
        ],
    }


def _compare(language: str, a: Profile, b: Profile, trigrams: Trigrams, settings: ThetaSettings) -> ThetaPair:
    parts = contributions(a.whole.counts, b.whole.counts)
    pair = ThetaPair(language, a.treebank.name, b.treebank.name, float(parts.sum()))
    percents_a, percents_b = a.whole.percents, b.whole.percents
    pair.trigrams = [
        {
            "trigram": trigrams.names[code],
            "contribution": float(parts[code]),
            "percent_a": float(percents_a[code]),
            "percent_b": float(percents_b[code]),
        }
        for code in _top(parts, trigrams)
    ]
    too_small = _names_where(a, b, lambda one, other: one.whole.too_small_for(other.whole))
    if too_small:
        pair.reason = f"too little data in {' and '.join(too_small)}"
    elif a.treebank.language != b.treebank.language:
        pair.reason = "the limits hold only within one language"
    else:
        _compare_genres(pair, a, b, settings)
        _judge(pair, a, b, settings)
    return pair


def _compare_genres(pair: ThetaPair, a: Profile, b: Profile, settings: ThetaSettings) -> None:
    """Set the pair's limit, if both treebanks have a genre that is large enough."""
    genres_a, genres_b = a.genres_for(b), b.genres_for(a)
    if not genres_a or not genres_b:
        return
    for profile, kept in ((a, genres_a), (b, genres_b)):
        name = profile.treebank.name
        pair.adulterants += [f"{name}: {genre}" for genre in profile.genre_sizes if genre not in kept]
    measured = []  # for each genre of one with each of the other: the two, and their θ_pos
    rows: list[Row] = []
    for genre_a, genre_b in product(genres_a, genres_b):
        value = theta(genres_a[genre_a], genres_b[genre_b])
        measured.append((genre_a, genre_b, value))
        rows.append({"a": genre_a, "b": genre_b, "theta": value, "limit": settings.ideal(genre_a, genre_b)})
    pair.genre_pairs = sorted(rows, key=lambda row: row["limit"] - row["theta"])
    pair.limit = settings.limit(measured)
    if settings.allowance and pair.adulterants:
        pair.limit += settings.other_genre
    pair.theta_without_adulterants = theta(pooled(genres_a.values()), pooled(genres_b.values()))


def _judge(pair: ThetaPair, a: Profile, b: Profile, settings: ThetaSettings) -> None:
    """Set the verdict, by the first test that applies."""
    if pair.theta <= settings.same_genre:
        pair.verdict, pair.reason = "consistent", f"at most {settings.same_genre}, whatever the genres"
    elif pair.theta >= settings.ceiling:
        pair.verdict, pair.reason = "inconsistent", f"at least {settings.ceiling}, whatever the genres"
    elif pair.limit is not None and pair.theta_without_adulterants is not None:
        is_trimmed = bool(pair.adulterants) and not settings.allowance
        value = pair.theta_without_adulterants if is_trimmed else pair.theta
        is_within = value <= pair.limit + TOLERANCE
        pair.verdict = "consistent" if is_within else "inconsistent"
        pair.reason = f"{'within' if is_within else 'above'} the limit for their genres"
        if is_trimmed:
            pair.reason += f" ({value:.3f} without small genres)"
    else:
        pair.reason = _why_no_limit(a, b)
        if a.genres.listed and b.genres.listed:
            listed_pairs = product(a.genres.listed, b.genres.listed)
            pair.crude_limit = fmean(settings.ideal(*genres) for genres in listed_pairs)
            pair.reason += f"; crude limit {pair.crude_limit:.2f}"


def _why_no_limit(a: Profile, b: Profile) -> str:
    if unsplit := _names_where(a, b, lambda one, _: not one.genre_sizes):
        return f"{' and '.join(unsplit)} cannot be split by genre"
    scattered = _names_where(a, b, lambda one, other: not one.genres_for(other))
    return f"no genre of {' or '.join(scattered)} is large enough"


def _names_where(a: Profile, b: Profile, holds: Callable[[Profile, Profile], bool]) -> list[str]:
    """Those of two treebanks of which something holds, given the other."""
    return [one.treebank.name for one, other in ((a, b), (b, a)) if holds(one, other)]
