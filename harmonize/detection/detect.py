"""Run the detectors on each language in turn."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from harmonize.comparison.choices import kind_names
from harmonize.comparison.corpus import COLUMNS
from harmonize.detection.findings import describe_all
from harmonize.detection.fingerprints import hash_sentences, hashes_by_treebank, hashes_in_finding
from harmonize.detection.inventories import compare_inventories
from harmonize.detection.language import Language
from harmonize.detection.mbd import measure_mbd
from harmonize.detection.overview import notes_on, shares_in_dispute
from harmonize.detection.reporter import find_drafts
from harmonize.detection.result import METHODS, Detection
from harmonize.detection.selection import (
    group_treebanks,
    keep_relations,
    of_languages,
    require_known,
    several,
)
from harmonize.detection.theta import ThetaSettings, measure_theta
from harmonize.processes import as_they_finish
from harmonize.results import Row
from harmonize.treebank.genres import GENRE_COLUMNS
from harmonize.treebank.naming import Treebank, treebanks_to_compare
from harmonize.treebank.sources import Source

# The kinds of finding that each method rests on. "constructions" has them all.
_KINDS = {
    "mbd": ("direction", "label", "tag", "attachment"),
    "theta": (),
    "inventories": ("lemma",),
}


@dataclass(frozen=True)
class _Options:
    methods: tuple[str, ...]
    subtypes: bool
    all_relations: bool
    theta: ThetaSettings


def detect(
    sources: Source,
    *,
    methods: Iterable[str] = METHODS,
    languages: Iterable[str] = (),
    across_languages: bool = False,
    relations: Iterable[str] = (),
    kinds: Iterable[str] = (),
    subtypes: bool = False,
    all_relations: bool = False,
    genre_pattern: str | None = None,
    same_genre_limit: float = ThetaSettings.same_genre,
    other_genre_limit: float = ThetaSettings.other_genre,
    paper_allowance: bool = False,
    jobs: int = 1,
) -> Detection:
    """Compare the treebanks of each language in some files, folders or a release.

    ``across_languages`` compares all the treebanks of ``languages``, or all that are given, as one group.
    ``relations`` and ``kinds`` keep only some results. ``subtypes`` and ``all_relations`` widen MBD.
    ``genre_pattern``, the two limits and ``paper_allowance`` concern θ_pos.
    ``jobs`` is how many processes share the languages.
    """
    methods, relations, kinds = several(methods), several(relations), several(kinds)
    require_known(methods, METHODS, "method")
    require_known(kinds, kind_names(), "kind")
    options = _Options(
        methods=tuple(method for method in METHODS if method in methods),
        subtypes=subtypes,
        all_relations=all_relations or bool(relations),
        theta=ThetaSettings(same_genre_limit, other_genre_limit, paper_allowance, genre_pattern),
    )
    treebanks, unpooled = treebanks_to_compare(sources)
    groups = group_treebanks(of_languages(treebanks, several(languages)), across_languages=across_languages)

    result = Detection(options.methods, theta_settings=options.theta)
    result.options = _given(options, relations, kinds)
    if unpooled:
        result.notes.append("The arguments name one treebank, so they are compared with each other.")
    if across_languages:
        result.notes.append(
            "Across languages, a finding may show a difference between the languages themselves."
        )
    if alone := [group[0].name for group in groups.values() if len(group) == 1]:
        result.notes.append(f"Left out as the only treebank of its language: {', '.join(alone)}.")
    comparable = {name: group for name, group in groups.items() if len(group) > 1}
    for part in _examine_all(comparable, options, jobs):
        result.extend(part)
    genre_sources = [each["genre_source"] for each in result.treebanks if "genre_source" in each]
    if genre_pattern and genre_sources and not any(each.startswith("pattern") for each in genre_sources):
        result.notes.append("The genre pattern was not used: in no treebank does it label most sentences.")

    if relations:
        keep_relations(result, relations)
    if kinds:
        result.constructions = [finding for finding in result.constructions if finding.kind in kinds]
    result.rank()
    return result


def _given(options: _Options, relations: list[str], kinds: list[str]) -> Row:
    """What decides which results there are. Defaults are left out, so that a new option changes nothing."""
    given: Row = {"relations": sorted(relations), "kinds": sorted(kinds), "methods": options.methods}
    given |= {"subtypes": options.subtypes, "all_relations": options.all_relations}
    defaults = asdict(ThetaSettings())
    changed = {name: value for name, value in asdict(options.theta).items() if value != defaults[name]}
    return {name: value for name, value in given.items() if value} | changed


def _examine_all(groups: dict[str, list[Treebank]], options: _Options, jobs: int) -> list[Detection]:
    """One result per language, in their order."""

    def size(treebanks: list[Treebank]) -> int:
        files = (file for treebank in treebanks for file in treebank.files)
        return sum(file.stat().st_size for file in files if isinstance(file, Path))

    largest_first = sorted(groups.items(), key=lambda item: size(item[1]), reverse=True)
    results = as_they_finish(partial(_examine, options=options), largest_first, jobs)
    return sorted(results, key=lambda result: list(groups).index(result.treebanks[0]["language"]))


def _examine(group: tuple[str, list[Treebank]], options: _Options) -> Detection:
    """Run the methods on one language."""
    (name, treebanks), result = group, Detection(options.methods)
    kinds = {kind for method in options.methods for kind in _KINDS.get(method, kind_names())}
    columns = (*(COLUMNS if kinds else ["upos"]), *GENRE_COLUMNS)
    language = Language(name, treebanks, [treebank.read(columns) for treebank in treebanks])

    rows: dict[str, Row] = {}  # what is said of each treebank
    for treebank, table in zip(treebanks, language.tables, strict=True):
        sizes = {"sentences": table.sentences, "words": len(table)}
        rows[treebank.name] = {"language": name, "name": treebank.name} | sizes
        result.paths[treebank.name] = [str(file) for file in treebank.files if not isinstance(file, bytes)]
        result.notes += notes_on(treebank.name, table, columns)
    result.treebanks = list(rows.values())

    drafts = find_drafts(language, result.settings, kinds)
    if "constructions" in options.methods:
        result.constructions = describe_all(language, drafts)
        for treebank_name, shares in shares_in_dispute(language, drafts).items():
            rows[treebank_name]["in_dispute"] = shares
    if kinds:
        hashes = hash_sentences(language)
        result.sentence_hashes = hashes_by_treebank(language, hashes)
        for finding, draft in zip(result.constructions, drafts, strict=False):  # none without that method
            result.finding_hashes[finding.id] = hashes_in_finding(language, hashes, draft)
    if "mbd" in options.methods:
        result.mbd = measure_mbd(
            language, drafts, subtypes=options.subtypes, all_relations=options.all_relations
        )
    if "theta" in options.methods:
        result.theta, profiles = measure_theta(language, options.theta)
        for treebank_name, profile in profiles.items():
            rows[treebank_name] |= profile
    if "inventories" in options.methods:
        result.inventories = compare_inventories(language, drafts)
    return result
