"""A finding may be true of most of its words. A rule has to be right for nearly all that it edits."""

from collections.abc import Iterator

import numpy as np

from harmonize.comparison.controls import Rejected, evidence, holds_in_target, mostly_paired
from harmonize.comparison.disputes import Dispute
from harmonize.induction.proposals import TARGET
from harmonize.induction.settings import RepairSettings
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK


def pure_enough(dispute: Dispute) -> Dispute:
    """The dispute itself. Raises `Rejected` if too many of its edits are likely to be wrong."""
    settings = dispute.settings
    assert isinstance(settings, RepairSettings)
    if dispute.choice.lexical:
        if not mostly_paired(dispute) and _is_a_guess(dispute, settings):
            raise Rejected("the value would be a guess for most of the words")
        return dispute
    # The search for a context weighs rare words up. A maintainer counts every edit alike.
    if dispute.denied.sum() > settings.avoided * dispute.confirmed.sum():
        raise Rejected("the target annotates many of the like cases in another way")
    if mostly_paired(dispute):
        return dispute
    if dispute.choice.anchors[1:] and evidence(dispute) < settings.reversal_evidence:
        raise Rejected("there are too few like cases to risk turning a tree round")
    old = dispute.sites.outcomes.codes[dispute.members]
    if min(_shares_in_target(dispute, old), default=0) > settings.avoided:
        raise Rejected("the target often annotates these words as the source does")
    is_uniform = max(_shares_in_target(dispute, _new_outcomes(dispute)), default=1) >= settings.uniform
    if not is_uniform and evidence(dispute) < settings.divided_evidence:
        raise Rejected("the target annotates these words in several ways")
    return dispute


def _new_outcomes(dispute: Dispute) -> Ints:
    outcomes = dispute.sites.outcomes
    return dispute.change.results(outcomes, outcomes.codes[dispute.members])


def _shares_in_target(dispute: Dispute, outcomes: Ints) -> Iterator[float]:
    """For each likeness that matches most members: how often their like cases have one of some outcomes.

    Only clear cells give verdicts, and where the target tosses a coin some small cells are clear by chance.
    This counts all the cells.
    """
    entries = dispute.comparison.like_cases.entries
    is_wanted = np.isin(entries.outcome, outcomes)
    wanted_in_cell = np.bincount(entries.cell, entries.counts[:, TARGET] * is_wanted, len(entries.cell))
    for own in dispute.comparison.like_cases.entries.of_site[:, dispute.members]:
        matched = own[entries.totals[own, TARGET] > 0]
        if 2 * len(matched) >= len(own):
            yield float((wanted_in_cell[entries.cell[matched]] / entries.totals[matched, TARGET]).mean())


def _is_a_guess(dispute: Dispute, settings: RepairSettings) -> bool:
    """Whether it fills gaps with what is only the target's commonest value, in words that it never shows."""
    sites, outcomes = dispute.sites, dispute.sites.outcomes
    if getattr(dispute.change, "old", None) != BLANK:
        return False
    if not all(holds_in_target(each, dispute) for each in dispute.context):
        return False  # the target's words in this context are other words
    theirs = sites.in_group(TARGET)
    theirs = theirs[sites.meet(dispute.context, theirs)]
    is_uniform = np.isin(outcomes.codes[theirs], _new_outcomes(dispute)).mean() >= settings.uniform
    own = dispute.comparison.like_cases.entries.of_site[0, dispute.members]
    by_form = dispute.confirmed & (dispute.comparison.like_cases.entries.totals[own, TARGET] > 0)
    return bool(not is_uniform and by_form.mean() < settings.uniform)
