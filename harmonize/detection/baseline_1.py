"""Check against a baseline of format version 1, which lists what the detector of release 0.1.0 found.

Today's detector finds more, and names some of it otherwise. Data that passed then must pass now, so a
result that is not listed fails only if that release would surely have reported it, as something new.
The thresholds lie beyond everything that it missed in the treebanks of docs/results.md.
"""

import re
from collections.abc import Collection, Iterator

from harmonize.detection.disagreements import Difference, Stand, differences, opposed_pairs, pair_name
from harmonize.detection.findings import Finding
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.detection.theta import ThetaPair

NOT_COVERED = (
    "findings that are small, or about features, lemmas, tokenisation, DEPS, subtypes or punctuation"
)
KINDS = ("tag", "label", "direction", "attachment")
MIN_PURITY = 0.9  # it could miss a disagreement in which either treebank wavers
MIN_CASES, MIN_SHARE = 100, 0.005  # on each side: in all, and of the treebank's words
# A finding about a tag or label that the pair already disputed may have been part of that entry, unless
# it has this share of each treebank's words. Lemmas, too, were compared word by word and could be missed.
LARGE_SHARE = 0.02
MIN_MBD = 0.75  # the lower end of its interval; a verdict rests on findings, which it could miss
# The treebanks whose genres it had in its table. For others that are in today's, it gave no verdict.
_BUNDLED_GENRES = re.compile(
    r"Polish-LFG|Finnish-TDT|English-(EWT|GUM)|French-Sequoia|Latin-(PROIEL|Perseus)|.*-PUD"
    r"|pl_lfg|fi_tdt|en_(ewt|gum)|fr_sequoia|la_(proiel|perseus)|.*_pud"
)


def new_disagreements(result: Detection, accepted: Collection[str]) -> Iterator[str]:
    sizes = {treebank["name"]: treebank["words"] for treebank in result.treebanks}
    disputed: dict[str, list[set[str]]] = {}  # for each pair, the tags or labels of each accepted finding
    for entry in accepted:
        pair, _, dispute = entry.rpartition(", ")
        kind, _, names = dispute.partition(" ")
        if kind in KINDS:
            disputed.setdefault(pair, []).append(set(names.split("/")))
    for finding in filter(_is_of_a_known_kind, result.constructions):
        if any(_is_new(finding, a, b, disputed, sizes) for a, b in opposed_pairs(finding)):
            yield finding.summary
    for difference in differences(result):
        if difference.key not in accepted and _was_visible(difference, result, sizes):
            yield difference.message


def _is_of_a_known_kind(finding: Finding) -> bool:
    base_relations = {relation.partition(":")[0] for relation in finding.relations}
    is_about_subtypes = finding.kind == "label" and len(base_relations) == 1
    return finding.kind in KINDS and not is_about_subtypes and "punct" not in base_relations


def _is_new(
    finding: Finding, a: Stand, b: Stand, disputed: dict[str, list[set[str]]], sizes: dict[str, int]
) -> bool:
    share = min(stand.count / sizes[stand.treebank] for stand in (a, b))
    if min(a.count, b.count) < MIN_CASES or share < MIN_SHARE or min(a.purity, b.purity) < MIN_PURITY:
        return False
    # That release compared pair by pair, and could see a disagreement in one pair and miss it in another.
    entries = [names for x in a.allies for y in b.allies for names in disputed.get(pair_name(x, y), [])]
    in_dispute = {*finding.relations, *finding.tags}
    concerned = in_dispute | set(finding.about)
    if any(names <= concerned or in_dispute <= names for names in entries):
        return False
    return share >= LARGE_SHARE or not any(names & concerned for names in entries)


def _was_visible(difference: Difference, result: Detection, sizes: dict[str, int]) -> bool:
    source = difference.source
    if isinstance(source, MbdRow):
        return source.low >= MIN_MBD and source.relation != "punct"
    if isinstance(source, ThetaPair):
        rows = [row for row in result.treebanks if row["name"] in difference.treebanks]
        had_genres = all(_had_genres(row["name"], row["genre_source"]) for row in rows)
        return had_genres or source.theta >= result.theta_settings.ceiling
    if source.kind == "lemmas":
        return source.words >= LARGE_SHARE * sum(sizes[name] for name in source.used_by)
    return True


def _had_genres(treebank: str, source: str) -> bool:
    if source == "bundled":
        return _BUNDLED_GENRES.fullmatch(treebank) is not None
    return source in ("pattern", "comment", "README")
