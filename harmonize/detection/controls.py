"""Drop the contradictions that a difference in topic or genre explains."""

import numpy as np

from harmonize.detection.disputes import Dispute
from harmonize.treebank.arrays import distinct, factorize

BLOCKS, MIN_BLOCKS = 40, 3
MIN_MATCHED = 2.0  # sites with the outcome that have a counterpart in the other treebank
MAX_MATCHED_RATIO = 0.3
MIN_SUFFIX_FORMS = 4
MIN_COMMON_WORDS = 0.25
BLIND_FACTOR = 4  # how much more evidence it takes where words cannot be compared


def survives(dispute: Dispute) -> bool:
    """Whether the contradiction holds across documents, and between sites that are alike in more ways."""
    words, view = dispute.words, dispute.view
    bounds = words.language.bounds
    for bank, sites in zip(dispute.banks, dispute.sites, strict=True):
        blocks = (sites - bounds[bank]) * BLOCKS // (bounds[bank + 1] - bounds[bank])
        if np.count_nonzero(np.bincount(blocks)) < MIN_BLOCKS:
            return False
    blind = any(words.blank[sites[0]] for sites in dispute.sites)
    if blind and dispute.strength < BLIND_FACTOR:
        return False
    forms = (words.at("form", sites) for sites in dispute.sites)
    if "suffix" in view.features and min(len(distinct(each)) for each in forms) < MIN_SUFFIX_FORMS:
        return False  # the ending only stands in for a word or two
    by_label = "relation" in view.features and not blind
    if by_label and dispute.seen("form", dispute.sites[0], dispute.parts[1][0]).mean() < MIN_COMMON_WORDS:
        return False  # a label that covers other words is no contradiction in tags
    arc = view.outcome == "arc"
    own = [
        name
        for name in (("form", "next.form") if arc else ("form",))
        if name not in view.features and not blind
    ]
    around = ("previous.upos", "after_next.upos") if arc else ("previous.upos", "next.upos")
    comparison = _Comparison(dispute)
    verdicts = {}
    for name in (*around, *own):
        verdicts[name] = comparison.within(name)
        if verdicts[name] is False:
            return False
    confirmed = [name for name in own if verdicts[name]]
    if any(comparison.few_kinds(name) for name in own if name not in confirmed):
        return False  # a few particular words carry the outcome, and the other treebank lacks them here
    return blind or view.lexical or bool(confirmed)


class _Comparison:
    def __init__(self, dispute: Dispute) -> None:
        self.dispute = dispute
        self.rows = np.concatenate([dispute.rows[span] for span in dispute.spans])
        outcome = np.concatenate([dispute.outcome[span] for span in dispute.spans])
        self.slot = (outcome == dispute.outcomes[0]) + 2 * (outcome == dispute.outcomes[1])
        self.slot[len(dispute.parts[0][0]) :] += 3

    def within(self, name: str) -> bool | None:
        """Does it hold among sites that also share this feature? None if too few do."""
        codes = self.dispute.words.at(name, self.rows)
        strata = factorize(codes)[0] if name.endswith("form") else codes
        counts = np.bincount(strata * 6 + self.slot, minlength=6 * (strata.max() + 1)).reshape(-1, 2, 3)
        sizes = counts @ np.ones(3)
        weight = sizes[:, 1] / np.maximum(sizes[:, 0] + sizes[:, 1], 1)  # Mantel and Haenszel's
        _, own, own_rival = (weight @ counts[:, 0]).tolist()
        _, other, rival = ((1 - weight) @ counts[:, 1]).tolist()
        if max(own, other) < MIN_MATCHED / 2 or (own < MIN_MATCHED and other <= MAX_MATCHED_RATIO * own):
            return None
        gained = rival - own_rival >= (0.4 if self.dispute.two_sided else 0.5) * own
        return bool(other <= MAX_MATCHED_RATIO * own and gained)

    def few_kinds(self, name: str) -> bool:
        sides = self.dispute.sites if self.dispute.two_sided else self.dispute.sites[:1]
        return any(5 * len(distinct(self.dispute.words.at(name, sites))) < len(sites) for sites in sides)
