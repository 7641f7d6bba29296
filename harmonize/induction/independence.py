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
    choice, settings = dispute.choice, dispute.settings
    meant, shielded = _original_matches(dispute, original)
    size = len(dispute.members)
    are_many = len(shielded) >= max(settings.min_sites, settings.slips * size)
    if are_many:
        # A list of words would shut out only the shielded words that this source happens to have.
        kinds = [name for name in choice.properties(original.corpus) if not name.endswith(LEXICAL)]
        context = separating_context(original, meant, shielded, choice.anchors[0], kinds, settings)
        narrower = dispute.within(*context)
        if len(narrower.members) >= settings.purity * size:
            dispute = narrower
            shielded = original.within(context, shielded)
    return dispute, original.words[shielded]


def _original_matches(dispute: Dispute, original: Sites) -> tuple[Ints, Ints]:
    """The original sites that the rule would match: those that it is meant for, and the shielded ones."""
    matches = original.cases(dispute.old_outcomes, dispute.context, SOURCE)
    words = original.words[matches]

    # To do again what an earlier rule does is harmless.
    done = dispute.sites.with_outcome(dispute.is_new, SOURCE)
    is_open = ~np.isin(words, dispute.sites.words[done])
    is_meant = np.isin(words, dispute.words)
    return matches[is_open & is_meant], matches[is_open & ~is_meant]
