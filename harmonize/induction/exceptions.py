"""Judge a rule by the edits it makes: leave out each word that the target treats in another way."""

import numpy as np

from harmonize.comparison.choice import Replace
from harmonize.comparison.controls import Rejected, holds_in_target, mostly_paired
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.resemblance import SMALL_PART
from harmonize.comparison.sites import Condition, Property
from harmonize.induction.proposals import SOURCE, TARGET
from harmonize.induction.settings import RepairSettings
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.ud_standard import BLANK

BY_CHANCE = 0.05  # the usual level of significance
WORTH_NAMING = 3  # edits; the exception for a rarer word would cost a reader more than it saves


def without_exceptions(dispute: Dispute) -> Dispute:
    choice, sites = dispute.choice, dispute.sites
    if choice.anchors != ("word",) or mostly_paired(dispute) or sites.corpus.blanked.any():
        return dispute
    if not choice.lexical or any(each.lists_words() for each in dispute.context):
        dispute = _without_parts_of_tokens(dispute)
    adds_a_value = choice.lexical and isinstance(dispute.change, Replace)
    if adds_a_value:
        dispute = _without_unlike_parts(dispute)
    forms = sites.column("word.form", dispute.members)
    is_exception = (_denied_forms if choice.lexical else _unshown_forms)(dispute, forms.codes)
    # A condition that only the source can answer may be just what tells a form's uses apart.
    own_cell = choice.shown_by
    if adds_a_value and all(
        holds_in_target(c, dispute) for c in dispute.context if c.property not in own_cell
    ):
        is_exception |= _ambiguous_forms(dispute)
    return _without(dispute, "word.form", tuple(forms.take(is_exception[forms.codes]).counts()))


def _without(dispute: Dispute, property: Property, values: tuple[str, ...]) -> Dispute:
    part = dispute.within(Condition(property, values, negated=True)) if values else dispute
    return part if part.confirmed.any() else dispute


def _in_context(dispute: Dispute, group: int) -> Ints:
    """A group's sites, with any outcome, that meet those conditions which mean the same in both groups."""
    shown_by = dispute.choice.shown_by
    shared = [c for c in dispute.context if c.property not in shown_by and holds_in_target(c, dispute)]
    cases = dispute.sites.in_group(group)
    return cases[dispute.sites.meet(shared, cases)]


def _has_the_new_outcome(dispute: Dispute, cases: Ints) -> Bools:
    outcomes = dispute.sites.outcomes
    return outcomes.marked(dispute.verdicts.expected[dispute.confirmed])[outcomes.codes[cases]]


def _without_parts_of_tokens(dispute: Dispute) -> Dispute:
    """A suffix that only the source splits off is not the free word that the target spells alike."""
    ours, theirs = (
        dispute.sites.column("word.token_part", cases).filled()
        for cases in (dispute.members, dispute.witnesses)
    )
    expected = ours.mean() * len(theirs)
    if ours.mean() < SMALL_PART or expected < dispute.settings.min_expected or theirs.any():
        return dispute
    free_words = dispute.within(Condition("word.token_part", (BLANK,)))
    if free_words.confirmed.sum() < dispute.settings.min_sites:
        raise Rejected("the target's cases are free words, and these are parts of tokens")
    return free_words


def _without_unlike_parts(dispute: Dispute) -> Dispute:
    """Split the edits by each syntactic property. Leave out a part that seldom has the value in the target.

    The form "wrote" is mostly singular, but not with a plural subject.
    """
    sites, settings = dispute.sites, dispute.settings
    for property in ("word.udeprel", *dispute.choice.source_properties(sites.corpus)):
        theirs = _in_context(dispute, TARGET)
        column = sites.column(property, theirs)
        size = len(column.values)
        edits = np.bincount(sites.column(property, dispute.members).codes, minlength=size)
        cases = np.bincount(column.codes, minlength=size)
        share = np.bincount(column.codes, _has_the_new_outcome(dispute, theirs), size) / np.maximum(cases, 1)
        usual = edits @ share / max(edits[cases > 0].sum(), 1)
        is_unlike = (share < settings.avoided * usual) & (cases * usual >= settings.min_expected)
        parts = (is_unlike & (edits >= SMALL_PART * edits.sum())).nonzero()[0]
        dispute = _without(dispute, property, tuple(column.values[code] for code in parts))
    return dispute


def _by_form(dispute: Dispute, forms: Ints) -> Ints:
    return np.bincount(forms, minlength=len(dispute.sites.corpus["form"].values))


def _denied_forms(dispute: Dispute, forms: Ints) -> Bools:
    """For each form: the target has it with another value, as it has subjunctives among the indicatives.

    The tables can then give it that value. One case without any value may be a slip.
    """
    like_cases, outcomes = dispute.comparison.like_cases, dispute.sites.outcomes.codes
    in_target = like_cases.entries.totals[like_cases.entries.of_site[0, dispute.members], TARGET]
    keeps_the_old = dispute.verdicts.expected == outcomes[dispute.members]
    denied = dispute.denied & (in_target > np.where(keeps_the_old, 1, 0))
    return _by_form(dispute, forms[denied]) > _by_form(dispute, forms[dispute.confirmed])


def _ambiguous_forms(dispute: Dispute) -> Bools:
    """For each form: in this context the target often gives it another value, as with a syncretic article."""
    settings, theirs = dispute.settings, _in_context(dispute, TARGET)
    assert isinstance(settings, RepairSettings)
    forms = dispute.sites.column("word.form", theirs).codes
    cases, agreeing = (
        _by_form(dispute, forms),
        _by_form(dispute, forms[_has_the_new_outcome(dispute, theirs)]),
    )
    return (cases - agreeing >= settings.min_sites) & (agreeing < settings.uniform * cases)


def _unshown_forms(dispute: Dispute, forms: Ints) -> Bools:
    """For each form: the target has it often enough to show the new outcome, and all but never does.

    Titles stand before nouns as compounds do, and yet the target may give them a label of their own.
    """
    sites, avoided = dispute.sites, dispute.settings.avoided
    ours, theirs = (_in_context(dispute, group) for group in (SOURCE, TARGET))
    here, there, shown = (
        _by_form(dispute, sites.column("word.form", cases).codes)
        for cases in (ours, theirs, theirs[_has_the_new_outcome(dispute, theirs)])
    )
    edits = _by_form(dispute, forms)
    share = edits / np.maximum(here, 1)
    # A word's occurrences come in clumps, so only the root of their number counts.
    is_telling = (there > 1) & ((1 - share) ** np.sqrt(there) < BY_CHANCE)
    return is_telling & (edits >= WORTH_NAMING) & (shown < avoided / 2 * share * there)
