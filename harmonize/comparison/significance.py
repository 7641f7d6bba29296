"""How strongly the like cases of a dispute speak against chance."""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Ints, distinct


def is_significant(dispute: Dispute) -> bool:
    settings = dispute.settings
    if len(dispute.confirmed_members) < settings.min_sites:
        return False
    return could_be_significant(dispute) and evidence(dispute) >= settings.evidence


def evidence(dispute: Dispute) -> float:
    """The G statistic of the old against the new outcome among the like cases of both groups, less costs."""
    entries, verdicts, settings = dispute.comparison.like_cases.entries, dispute.verdicts, dispute.settings

    def count(cases: Ints) -> int:
        return int(np.count_nonzero(dispute.sites.independent.take(cases)))

    # The sites that speak for the change.
    twins = count(dispute.members[dispute.confirmed & dispute.paired])
    twin_bonus = twins * (settings.twin_evidence - 1)
    source_old = count(dispute.confirmed_members) + twin_bonus
    target_new = count(dispute.witnesses) + twin_bonus

    # Those in the same cells that speak against it.
    by_like_cases = dispute.confirmed & ~dispute.paired
    source_new = count(entries.members(verdicts.entry[by_like_cases], dispute.source))
    target_old = count(entries.members(verdicts.own_entry[by_like_cases], dispute.target))
    # A denied member stands for as many of the target's sites as a confirmed one does, up to one.
    sites_per_member = min(target_new / max(source_old, 1), 1)
    denials = count(dispute.members[dispute.denied]) * sites_per_member

    result = float(g_statistic(source_old, source_new, target_old + denials, target_new))
    for condition in dispute.context:
        cost_of_a_value = settings.picking_cost if condition.on(*LEXICAL, "ending") else 1
        result -= len(condition.values) * cost_of_a_value
    if not dispute.compares_the_very_words:
        # A convention is categorical and style is not, so the source's own new outcomes count against it.
        already_new = source_new / max(source_old + source_new, 1)
        result -= already_new * settings.mixed_cost
    return result


def could_be_significant(dispute: Dispute) -> bool:
    """A second test, from the counts of the cells, which charges for each cell that the dispute rests on.

    It needs no context and is quick, so it also spares most searches.
    """
    settings, verdicts, confirmed = dispute.settings, dispute.verdicts, dispute.confirmed
    if (confirmed & dispute.paired).any():  # twins are in no cell
        return len(dispute.confirmed_members) >= settings.min_sites
    source_old = np.count_nonzero(dispute.sites.independent.take(dispute.confirmed_members))
    if source_old < settings.min_sites:
        return False

    counts = dispute.comparison.like_cases.entries.counts
    in_source, in_target = counts[:, dispute.source], counts[:, dispute.target]
    new_entries = distinct(verdicts.entry[confirmed])
    old_entries = distinct(verdicts.own_entry[confirmed])
    source_new = int(in_source.take(new_entries).sum())
    target_new = int(in_target.take(new_entries).sum())
    target_old = int(in_target.take(old_entries).sum())
    estimate = g_statistic(int(source_old), source_new, target_old, target_new)

    if estimate >= settings.evidence and not dispute.choice.lexical:
        # Each cell was picked from many because it disagrees.
        estimate -= len(new_entries) * settings.picking_cost * _selectiveness(dispute)
    return bool(estimate >= settings.evidence)


def _selectiveness(dispute: Dispute) -> float:
    """0 if the target contradicts all the source's sites with the old outcome; 1 if a third or fewer."""
    candidates = len(dispute.sites.with_outcome(dispute.is_old, dispute.source))
    return min(float(np.log(candidates / dispute.all_confirmed)), 1)
