"""A finding may be true of most of its words. A rule has to be right for nearly all that it edits."""

from collections.abc import Iterator

import numpy as np

from harmonize.comparison.choice import Replace
from harmonize.comparison.controls import Rejected
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.significance import evidence
from harmonize.induction.proposals import TARGET
from harmonize.induction.settings import settings_of
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK


def pure_enough(dispute: Dispute) -> Dispute:
    """The dispute itself. Raises `Rejected` if too many of its edits are likely to be wrong."""
    settings = settings_of(dispute)
    if dispute.choice.lexical:
        if not dispute.is_mostly_paired and _is_a_guess(dispute):
            raise Rejected("the value would be a guess for most of the words")
        return dispute

    # The search for a context weighs rare words up. A maintainer counts every edit alike.
    if dispute.denied.sum() > settings.avoided * dispute.confirmed.sum():
        raise Rejected("the target annotates many of the like cases in another way")
    if dispute.is_mostly_paired:
        return dispute

    reverses_an_arc = len(dispute.choice.anchors) > 1
    if reverses_an_arc and evidence(dispute) < settings.reversal_evidence:
        raise Rejected("there are too few like cases to risk turning a tree round")
    least_old_share = min(_shares_in_target(dispute, dispute.verdicts.own), default=0)
    if least_old_share > settings.avoided:
        raise Rejected("the target often annotates these words as the source does")
    best_new_share = max(_shares_in_target(dispute, _results(dispute)), default=1)
    if best_new_share < settings.uniform and evidence(dispute) < settings.divided_evidence:
        raise Rejected("the target annotates these words in several ways")
    return dispute


def _results(dispute: Dispute) -> Ints:
    """For each member, the code of the outcome that the change gives it."""
    return dispute.change.results(dispute.sites.outcomes, dispute.verdicts.own)


def _shares_in_target(dispute: Dispute, outcomes: Ints) -> Iterator[float]:
    """For each likeness that matches most members: how often their like cases have one of some outcomes.

    Only clear cells give verdicts, and where the target tosses a coin some small cells are clear by chance.
    This counts all the cells.
    """
    entries = dispute.comparison.like_cases.entries
    # These run over the entries.
    wanted = entries.counts[:, TARGET] * np.isin(entries.outcome, outcomes)
    wanted_in_cell = np.bincount(entries.cell, wanted).take(entries.cell)
    all_in_cell = entries.totals[:, TARGET]

    for own in entries.of_site[:, dispute.members]:
        matched = own[all_in_cell[own] > 0]
        if len(matched) >= len(own) / 2:
            shares = wanted_in_cell[matched] / all_in_cell[matched]
            yield float(shares.mean())


def _is_a_guess(dispute: Dispute) -> bool:
    """Whether it fills gaps with what is only the target's commonest value, in words that it never shows."""
    sites, uniform = dispute.sites, settings_of(dispute).uniform
    fills_gaps = isinstance(dispute.change, Replace) and dispute.change.old == BLANK
    if not fills_gaps:
        return False
    if not all(map(dispute.holds_in_target, dispute.context)):
        return False  # the target's words in this context are other words

    theirs = sites.within(dispute.context, sites.in_group(TARGET))
    have_the_value = np.isin(sites.outcomes.codes[theirs], _results(dispute))
    is_shown_by_its_form = dispute.confirmed & (dispute.same_words_in_target > 0)
    return bool(have_the_value.mean() < uniform and is_shown_by_its_form.mean() < uniform)
