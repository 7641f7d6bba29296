"""Take out of a rule's context the conditions that a reader would wonder about."""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.induction.proposals import SOURCE, TARGET


def simplified(dispute: Dispute, whole: Dispute) -> Dispute:
    """``whole`` is the same change without any context."""
    return _without_idle_conditions(_without_idle_exceptions(dispute, whole), whole)


def _without_idle_conditions(dispute: Dispute, whole: Dispute) -> Dispute:
    """Beside a list of words, drop each other condition that leaves out no word, or only confirmed ones."""
    if not any(each.on(*LEXICAL) and not each.negated for each in dispute.context):
        return dispute
    for condition in dispute.context:
        if not condition.on(*LEXICAL, "upos"):
            wider = whole.within(*(each for each in dispute.context if each != condition))
            if (~wider.confirmed).sum() <= (~dispute.confirmed).sum():
                dispute = wider
    return dispute


def _without_idle_exceptions(dispute: Dispute, whole: Dispute) -> Dispute:
    """Drop an exception if the target's own counts show that there too the new outcome replaces the old."""
    choice, sites, settings = dispute.comparison.choice, dispute.sites, dispute.comparison.settings
    shared = choice.properties(sites.corpus)
    if choice.lexical or any(each.property not in shared for each in dispute.context):
        return dispute
    old, new = sites.outcomes.codes[dispute.members[0]], dispute.verdicts.expected[dispute.confirmed][0]
    for condition in dispute.context[1:]:
        others = tuple(each for each in dispute.context if each != condition)
        shares = []
        for group in (SOURCE, TARGET):
            cases = sites.in_group(group)
            cases = cases[sites.meet(others, cases) & ~sites.meet([condition], cases)]
            outcomes = sites.outcomes.codes[cases]
            shares.append(np.array([(outcomes == old).sum(), (outcomes == new).sum()]) / max(len(cases), 1))
        (old_here, new_here), (old_there, new_there) = shares
        is_replaced = old_there <= settings.avoided * old_here and new_there - new_here >= old_here / 2
        wider = whole.within(*others)
        is_pure = wider.weights[wider.confirmed].sum() >= (settings.purity - 0.05) * wider.weights.sum()
        if is_replaced and is_pure and (outcomes == new).sum() >= settings.min_sites:
            dispute = wider
    return dispute
