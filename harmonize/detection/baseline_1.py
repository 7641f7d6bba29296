"""Check against a baseline of format version 1, which lists what the detector of release 0.1.0 found.

Today's detector finds more, and names some of it otherwise. Data that passed then must pass now, so a
result that is not listed fails only if that release would surely have reported it, as something new.
The thresholds lie beyond everything that it missed in the treebanks of docs/results.md.
"""

import re
from collections.abc import Collection, Iterator
from itertools import product

from harmonize.detection.disagreements import Difference, Stand, differences, opposed_pairs, pair_name
from harmonize.detection.findings import Finding
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.detection.theta import ThetaPair
from harmonize.treebank.ud_standard import base_relation

NOT_COVERED = (
    "findings that are small, or about features, lemmas, tokenisation, DEPS, subtypes or punctuation"
)
KINDS = ("tag", "label", "direction", "attachment")
MIN_PURITY = 0.9  # that release could miss a disagreement in which either treebank wavers
MIN_CASES = 100  # on each side; it missed smaller disagreements
MIN_SHARE = 0.005  # the same, as a share of each treebank's words
# A finding about a tag or label that the pair already disputed may have been part of that entry, unless
# it has this share of each treebank's words. Lemmas, too, were compared word by word and could be missed.
LARGE_SHARE = 0.02
MIN_MBD = 0.75  # the lower end of its interval; a verdict rests on findings, which it could miss
# The treebanks whose genres it had in its table. For others that are in today's, it gave no verdict.
_BUNDLED_GENRES = re.compile(
    r"Polish-LFG|Finnish-TDT|English-(EWT|GUM)|French-Sequoia|Latin-(PROIEL|Perseus)|.*-PUD"
    r"|pl_lfg|fi_tdt|en_(ewt|gum)|fr_sequoia|la_(proiel|perseus)|.*_pud"
)

# For each pair of treebanks, and each of its accepted findings, the tags or labels that the entry names.
_Entries = dict[str, list[set[str]]]


def new_disagreements(result: Detection, accepted: Collection[str]) -> Iterator[str]:
    """``accepted`` has the baseline's lines."""
    sizes = {treebank["name"]: treebank["words"] for treebank in result.treebanks}
    entries = _entries_about_findings(accepted)
    for finding in filter(_is_of_a_known_kind, result.constructions):
        if any(_is_new(finding, a, b, entries, sizes) for a, b in opposed_pairs(finding)):
            yield finding.summary
    for difference in differences(result):
        if difference.key not in accepted and _was_visible(difference, result, sizes):
            yield difference.message


def _entries_about_findings(accepted: Collection[str]) -> _Entries:
    """Such a line reads ``A and B, label nmod/obl``."""
    entries: _Entries = {}
    for line in accepted:
        pair, _, dispute = line.rpartition(", ")
        kind, _, names = dispute.partition(" ")
        if kind in KINDS:
            entries.setdefault(pair, []).append(set(names.split("/")))
    return entries


def _is_of_a_known_kind(finding: Finding) -> bool:
    base_relations = set(map(base_relation, finding.relations))
    is_about_subtypes = finding.kind == "label" and len(base_relations) == 1
    return finding.kind in KINDS and not is_about_subtypes and "punct" not in base_relations


def _is_new(finding: Finding, a: Stand, b: Stand, entries: _Entries, sizes: dict[str, int]) -> bool:
    """Whether that release would have seen the finding between two treebanks, and no entry stands for it."""
    share = min(a.count / sizes[a.treebank], b.count / sizes[b.treebank])
    is_small = min(a.count, b.count) < MIN_CASES or share < MIN_SHARE
    wavers = min(a.purity, b.purity) < MIN_PURITY
    if is_small or wavers:
        return False

    # That release compared pair by pair, and could see a disagreement in one pair and miss it in another.
    listed: list[set[str]] = []
    for pair in product(a.allies, b.allies):
        listed += entries.get(pair_name(*pair), [])
    in_dispute = {*finding.relations, *finding.tags}
    concerned = in_dispute | set(finding.about)
    is_listed = any(names <= concerned or in_dispute <= names for names in listed)
    may_be_part_of_an_entry = share < LARGE_SHARE and any(names & concerned for names in listed)
    return not is_listed and not may_be_part_of_an_entry


def _was_visible(difference: Difference, result: Detection, sizes: dict[str, int]) -> bool:
    """Whether that release would surely have given this verdict, or seen this gap."""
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
    """Whether that release knew the genres that today come from this source."""
    if source == "bundled":
        return _BUNDLED_GENRES.fullmatch(treebank) is not None
    return source in ("pattern", "comment", "README")
