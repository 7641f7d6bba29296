"""A rule should do the same whether or not the rules before it have run, since a user may reject those.

A word is *shielded* from a rule if it would match, but an earlier rule has changed it first.
"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.contexts import separating_context
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sites import Sites
from harmonize.induction.proposals import SOURCE
from harmonize.treebank.arrays import Ints


def standing_alone(dispute: Dispute, original: Sites) -> tuple[Dispute, Ints]:
    """The dispute, narrowed to leave shielded words out if that is possible; and the rows of those left.

    ``original`` has the same choice's sites before the earlier rules.
    """
    choice, settings = dispute.comparison.choice, dispute.comparison.settings
    own, shielded = _matches(dispute, original)
    if len(shielded) >= max(settings.min_sites, (1 - settings.purity) * len(dispute.members)):
        kinds = [name for name in choice.properties(original.corpus) if not name.endswith(LEXICAL)]
        context = separating_context(original, own, shielded, choice.anchors[0], kinds, settings)
        narrower = dispute.within(*context)
        if len(narrower.members) >= settings.purity * len(dispute.members):
            dispute, shielded = narrower, shielded[original.meet(context, shielded)]
    return dispute, original.words[shielded]


def _matches(dispute: Dispute, original: Sites) -> tuple[Ints, Ints]:
    """The original sites that the rule would match: those that it is meant for, and the shielded ones."""
    sites = dispute.sites
    old = sites.outcomes.by_frequency(sites.outcomes.codes[dispute.members])
    codes = [code for outcome in old if (code := original.outcomes.code(outcome)) >= 0]
    cases = original.with_outcome(original.outcomes.marked(codes), SOURCE)
    cases = cases[original.meet(dispute.context, cases)]
    # To do again what an earlier rule does is harmless.
    done = sites.with_outcome(sites.outcomes.marked(dispute.verdicts.expected[dispute.confirmed]), SOURCE)
    cases = cases[~np.isin(original.words[cases], sites.words[done])]
    is_meant = np.isin(original.words[cases], sites.words[dispute.members])
    return cases[is_meant], cases[~is_meant]
