"""One finding for each disagreement, though it may show in several choices."""

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import is_among

# A kind can cause those of a higher rank: a word that changes its head changes its label too.
# Tags and labels can cause each other, so there the larger finding comes first.
CAUSAL_RANK = {"tokenisation": 0, "direction": 1, "tag": 2, "label": 2, "attachment": 3}


def merge(drafts: list[FindingDraft], settings: ReportSettings) -> list[FindingDraft]:
    """Join the findings about the same words, and drop those that only follow from another."""
    largest_first = sorted(drafts, key=lambda draft: -len(draft.words))
    syntax = [draft for draft in largest_first if draft.choice.kind in CAUSAL_RANK]
    syntax.sort(key=lambda draft: CAUSAL_RANK[draft.choice.kind])
    features = [draft for draft in largest_first if draft.choice.kind == "feature"]
    others = [draft for draft in drafts if draft.choice.kind not in (*CAUSAL_RANK, "feature")]
    return [
        *_merge(syntax, settings, drop_parts=True),
        *_merge(features, settings, drop_parts=False),
        *others,
    ]


def _merge(drafts: list[FindingDraft], settings: ReportSettings, *, drop_parts: bool) -> list[FindingDraft]:
    kept: list[FindingDraft] = []
    for draft in drafts:
        rivals = [other for other in kept if _same_camps(draft, other)]
        host = next((other for other in rivals if _same_words(draft, other, settings)), None)
        if host and host.choice is not draft.choice and host.choice.anchors == draft.choice.anchors:
            host.companions.append(draft)
        elif not (drop_parts and _follows(draft, rivals, settings)):
            kept.append(draft)
    return kept


def _same_camps(draft: FindingDraft, other: FindingDraft) -> bool:
    """Whether the pair that shows one finding best is at odds in the other too."""
    a, b = (other.side_of(group) for group in draft.pair)
    return a is not None and b is not None and a != b


def _same_words(draft: FindingDraft, other: FindingDraft, settings: ReportSettings) -> bool:
    smaller, larger = sorted((draft.words, other.words), key=len)
    enough = (1 + settings.same_words) / 2  # stricter, since one count will stand for both
    return len(smaller) >= enough * len(larger) and bool(is_among(larger, smaller).mean() >= enough)


def _follows(draft: FindingDraft, causes: list[FindingDraft], settings: ReportSettings) -> bool:
    """Whether most of a finding's sites involve a word of the earlier findings."""
    cases = draft.own_cases(draft.sides[0], draft.pair[:1])
    involved = np.zeros(len(cases), bool)
    for cause in causes:
        if (cause.choice.kind, draft.choice.kind) == ("direction", "attachment") and (
            _relations(draft) <= _relations(cause)
        ):
            return True  # where a relation points the other way, its words have other neighbours
        roles = list(draft.choice.anchors)
        if cause.choice.kind in ("tokenisation", "direction") and draft.choice.kind == "attachment":
            roles += draft.sites.roles  # a word is attached elsewhere if its possible heads have changed
        for role in roles:
            involved |= is_among(draft.sites.rows(role, cases), cause.words)
    return bool(involved.mean() >= settings.same_words)


def _relations(draft: FindingDraft) -> set[str]:
    return {draft.choice.names(outcome)["relations"] for side in draft.sides for outcome in side.outcomes}
