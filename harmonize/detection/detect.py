"""Run the detectors on each language in turn."""

import signal
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from harmonize.comparison.choices import KIND_NAMES
from harmonize.comparison.corpus import COLUMNS
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.findings import Finding, describe_all
from harmonize.detection.inventories import Gap, compare_inventories
from harmonize.detection.language import Language
from harmonize.detection.mbd import MbdRow, measure_mbd
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.detection.theta import ThetaPair, measure_theta
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.results import Row
from harmonize.treebank.naming import Treebank, treebanks_to_compare
from harmonize.treebank.sources import Source
from harmonize.treebank.ud_standard import RELATIONS, base_relation

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("constructions", "mbd", "theta", "inventories")
_ALL_COLUMNS = (*COLUMNS, "comments", "file")
_THETA_COLUMNS = ("upos", "comments", "file")
# The kinds of finding that each method rests on.
_KINDS = {
    "constructions": KIND_NAMES,
    "mbd": ("direction", "label", "tag", "attachment"),
    "theta": (),
    "inventories": ("lemma",),
}
DISPUTED_COLUMNS = ("any", "form", "lemma", "upos", "feats", "head", "deprel", "deps")
_MAX_FAULTS = 3  # named per treebank; all are counted


@dataclass(frozen=True)
class _Options:
    methods: tuple[str, ...]
    subtypes: bool
    all_relations: bool
    genre_pattern: str | None
    allowance: bool


@dataclass
class Detection:
    """Each method's results, strongest first."""

    methods: tuple[str, ...]
    constructions: list[Finding] = field(default_factory=list)
    mbd: list[MbdRow] = field(default_factory=list)
    theta: list[ThetaPair] = field(default_factory=list)
    inventories: list[Gap] = field(default_factory=list)
    treebanks: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    paths: dict[str, list[str]] = field(default_factory=dict)  # each treebank's files
    settings: ReportSettings = field(default_factory=ReportSettings)

    def rows(self, method: str) -> list[Row]:
        return [asdict(item) for item in getattr(self, method)]

    def to_dict(self) -> Row:
        return {method: self.rows(method) for method in self.methods} | {
            "treebanks": self.treebanks,
            "notes": self.notes,
            "settings": asdict(self.settings),
        }

    def to_pandas(self, method: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(method))


def detect(
    sources: Source,
    *,
    methods: Iterable[str] = METHODS,
    languages: Iterable[str] = (),
    relations: Iterable[str] = (),
    subtypes: bool = False,
    all_relations: bool = False,
    genre_pattern: str | None = None,
    paper_allowance: bool = False,
    jobs: int = 1,
) -> Detection:
    """Compare the treebanks of each language in some files, folders or a release.

    ``subtypes`` and ``all_relations`` widen MBD. ``genre_pattern`` and ``paper_allowance`` concern θ_pos.
    ``jobs`` is how many processes share the languages.
    """
    wanted, relations = _several(methods), _several(relations)
    for method in set(wanted) - set(METHODS):
        raise HarmonizeError(f"unknown method '{method}'. {did_you_mean(method, METHODS)}")
    result = Detection(tuple(method for method in METHODS if method in wanted))
    groups = _comparable(sources, _several(languages), result.notes)
    options = _Options(
        result.methods, subtypes, all_relations or bool(relations), genre_pattern, paper_allowance
    )
    for part in _map(partial(_examine, options), groups, jobs):
        for name in (*METHODS, "treebanks", "notes"):
            getattr(result, name).extend(getattr(part, name))
        result.paths |= part.paths
    if relations:
        _keep_relations(result, relations)
    result.constructions.sort(key=lambda finding: -finding.words)
    result.mbd.sort(key=lambda row: (-row.mbd, row.language, row.relation))
    result.theta.sort(key=lambda pair: -pair.theta)
    result.inventories.sort(key=lambda gap: (-gap.words, gap.item))
    return result


def _map(
    examine: Callable[[list[Treebank]], Detection], groups: list[list[Treebank]], jobs: int
) -> list[Detection]:
    """One result per language. The largest start first, so that the processes finish together."""
    if min(jobs, len(groups)) == 1:
        return list(map(examine, groups))
    from concurrent.futures import ProcessPoolExecutor

    def size(number: int) -> int:
        return sum(file.stat().st_size for t in groups[number] for file in t.files if isinstance(file, Path))

    pool = ProcessPoolExecutor(
        min(jobs, len(groups)), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        futures = {
            n: pool.submit(examine, groups[n]) for n in sorted(range(len(groups)), key=size, reverse=True)
        }
        return [futures[number].result() for number in sorted(futures)]
    finally:
        pool.shutdown(cancel_futures=True)


def _examine(options: _Options, treebanks: list[Treebank]) -> Detection:
    result = Detection(methods := options.methods)
    kinds = {kind for method in methods for kind in _KINDS[method]}
    tables = [treebank.read(_ALL_COLUMNS if kinds else _THETA_COLUMNS) for treebank in treebanks]
    language = Language(treebanks[0].language, treebanks, tables)
    described = _describe(language, result)
    drafts = find_drafts(language, result.settings, kinds)
    if "constructions" in methods:
        result.constructions = describe_all(language, drafts)
        for name, shares in _shares_in_dispute(language, drafts).items():
            described[name]["in_dispute"] = shares
    if "mbd" in methods:
        result.mbd = measure_mbd(
            language, drafts, subtypes=options.subtypes, all_relations=options.all_relations
        )
    if "theta" in methods:
        result.theta, profiles = measure_theta(
            language, genre_pattern=options.genre_pattern, allowance=options.allowance
        )
        for profile in profiles:
            described[profile["name"]].update(profile)
    if "inventories" in methods:
        result.inventories = compare_inventories(language, drafts)
    return result


def _shares_in_dispute(language: Language, drafts: Sequence[FindingDraft]) -> dict[str, dict[str, float]]:
    """For each treebank, the share of its words that some finding disputes: in each column, and in any."""
    disputed = {column: np.zeros(len(language), bool) for column in DISPUTED_COLUMNS}
    for draft in drafts:
        for column in ("any", *(each.choice.column for each in (draft, *draft.companions))):
            disputed[column][draft.words] = True
    sizes = np.diff(language.bounds)
    shares = {
        column: np.add.reduceat(words, language.bounds[:-1], dtype=np.int64) / sizes
        for column, words in disputed.items()
    }
    return {
        name: {column: float(each[group]) for column, each in shares.items()}
        for group, name in enumerate(language.names)
    }


def _several(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _comparable(sources: Source, languages: Sequence[str], notes: list[str]) -> list[list[Treebank]]:
    treebanks, unpooled = treebanks_to_compare(sources)
    if unpooled:
        notes.append("The arguments name one treebank, so they are compared with each other.")
    names = {alias.lower(): t.language for t in treebanks for alias in (t.code, t.language) if alias}
    for language in languages:
        if language.lower() not in names:
            raise HarmonizeError(
                f"no treebank of '{language}' was given. {did_you_mean(language, names.values())}"
            )
    chosen = {names[language.lower()] for language in languages} or set(names.values())
    grouped = {name: [t for t in treebanks if t.language == name] for name in sorted(chosen)}
    alone = [group[0].name for group in grouped.values() if len(group) == 1]
    if len(alone) == len(grouped):
        for group in grouped.values():
            group[0].read(())  # a malformed file is the more useful thing to hear about
        raise HarmonizeError(
            f"nothing to compare {', '.join(alone)} with; give two treebanks of one language"
        )
    if alone:
        notes.append(f"Left out as the only treebank of its language: {', '.join(alone)}.")
    return [group for group in grouped.values() if len(group) > 1]


def _describe(language: Language, result: Detection) -> dict[str, Row]:
    described = {}
    for treebank, table in zip(language.treebanks, language.tables, strict=True):
        sizes = {"sentences": table.sentences, "words": len(table)}
        described[treebank.name] = {"language": language.name, "name": treebank.name} | sizes
        result.paths[treebank.name] = [str(file) for file in treebank.files if not isinstance(file, bytes)]
        if len(broken := (table.parsed & ~table.trees()).nonzero()[0]):
            named = "; ".join(str(table.fault(sentence)) for sentence in broken[:_MAX_FAULTS].tolist())
            result.notes.append(f"{treebank.name} has {len(broken)} sentence(s) that are not trees: {named}.")
        if unparsed := int((~table.parsed).sum()):
            result.notes.append(
                f"{treebank.name} has {unparsed} unparsed sentence(s); only their tags are compared."
            )
    result.treebanks += described.values()
    return described


def _keep_relations(result: Detection, relations: Sequence[str]) -> None:
    seen = {*RELATIONS, *(name for f in result.constructions for name in f.about)}
    seen |= {base_relation(row.relation) for row in result.mbd}
    bases = {base_relation(relation) for relation in relations}
    for relation in bases - seen:
        raise HarmonizeError(f"unknown relation '{relation}'. {did_you_mean(relation, sorted(seen))}")
    result.constructions = [finding for finding in result.constructions if bases & set(finding.about)]
    result.mbd = [row for row in result.mbd if base_relation(row.relation) in bases]
    labels = [gap for gap in result.inventories if gap.kind in ("relation", "subtype")]
    result.inventories = [gap for gap in labels if base_relation(gap.item) in bases]
