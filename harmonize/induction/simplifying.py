"""Take out of a rule's context the conditions that a reader would wonder about."""

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sites import Condition, Context
from harmonize.induction.proposals import SOURCE, TARGET
from harmonize.treebank.arrays import Bools, Ints


def simplified(dispute: Dispute, whole: Dispute) -> Dispute:
    """``whole`` is the same change without any context."""
    dispute = _without_idle_exceptions(dispute, whole)
    return _without_idle_conditions(dispute, whole)


def _all_but(condition: Condition, context: Context) -> Context:
    return tuple(each for each in context if each != condition)


def _without_idle_conditions(dispute: Dispute, whole: Dispute) -> Dispute:
    """Beside a list of words, drop each other condition that leaves out no word, or only confirmed ones."""
    if not any(each.lists_words() for each in dispute.context):
        return dispute
    for condition in dispute.context:
        if condition.on(*LEXICAL, "upos"):
            continue
        wider = whole.within(*_all_but(condition, dispute.context))
        if _unconfirmed(wider) <= _unconfirmed(dispute):
            dispute = wider
    return dispute


def _unconfirmed(dispute: Dispute) -> int:
    return len(dispute.members) - len(dispute.confirmed_members)


def _without_idle_exceptions(dispute: Dispute, whole: Dispute) -> Dispute:
    """Drop an exception if the target's own counts show that there too the new outcome replaces the old."""
    shared_properties = dispute.choice.properties(dispute.sites.corpus)
    means_the_same_in_both = all(each.property in shared_properties for each in dispute.context)
    if dispute.choice.lexical or not means_the_same_in_both:
        return dispute
    for exception in dispute.context[1:]:  # the first condition says what the rule is about
        others = _all_but(exception, dispute.context)
        if not _is_replaced_in_spite_of(exception, others, dispute):
            continue
        wider = whole.within(*others)
        confirmed_share = wider.weights[wider.confirmed].sum() / wider.weights.sum()
        if confirmed_share >= dispute.settings.purity - dispute.settings.negligible:
            dispute = wider
    return dispute


def _is_replaced_in_spite_of(exception: Condition, others: Context, dispute: Dispute) -> bool:
    """Where only this condition leaves sites out, does the target have the new outcome for the old?"""
    sites, settings = dispute.sites, dispute.settings

    def outcomes_left_out(group: int) -> Ints:
        cases = sites.within(others, sites.in_group(group))
        left_out = cases[~sites.meet([exception], cases)]
        return sites.outcomes.codes[left_out]

    def share(outcomes: Ints, is_counted: Bools) -> float:
        return float(is_counted[outcomes].sum() / max(len(outcomes), 1))

    ours, theirs = outcomes_left_out(SOURCE), outcomes_left_out(TARGET)
    is_old, is_new = dispute.is_old, dispute.is_new
    our_old = share(ours, is_old)
    has_gone = share(theirs, is_old) <= settings.avoided * our_old
    has_gained = share(theirs, is_new) - share(ours, is_new) >= our_old / 2
    is_shown = is_new[theirs].sum() >= settings.min_sites
    return bool(has_gone and has_gained and is_shown)
