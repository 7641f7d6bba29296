"""Judge a rule by the edits it makes: leave out each word that the target treats in another way."""

import numpy as np

from harmonize.comparison.choice import Replace
from harmonize.comparison.controls import Rejected
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sites import Condition, Property
from harmonize.comparison.statistics import SIGNIFICANCE
from harmonize.induction.proposals import SOURCE, TARGET
from harmonize.induction.settings import settings_of
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.ud_standard import BLANK


def without_exceptions(dispute: Dispute) -> Dispute:
    choice = dispute.choice
    forms_can_tell = choice.anchors == ("word",) and not dispute.sites.corpus.blanked.any()
    if not forms_can_tell or dispute.is_mostly_paired:
        return dispute
    if not choice.lexical or any(each.lists_words() for each in dispute.context):
        dispute = _without_parts_of_tokens(dispute)
    gives_a_value = choice.lexical and isinstance(dispute.change, Replace)
    if gives_a_value:
        dispute = _without_unlike_parts(dispute)

    is_exception = _denied_forms(dispute) if choice.lexical else _unshown_forms(dispute)
    # A condition that only the source can answer may be just what tells a form's uses apart.
    if gives_a_value and all(map(dispute.holds_in_target, dispute.context_but_the_outcome)):
        is_exception |= _ambiguous_forms(dispute)
    forms = dispute.sites.column("word.form", dispute.members)
    exceptions = forms.take(is_exception[forms.codes]).counts()
    return _without(dispute, "word.form", tuple(exceptions))


def _without(dispute: Dispute, property: Property, values: tuple[str, ...]) -> Dispute:
    """The dispute less the members with some values, unless that leaves nothing confirmed."""
    if not values:
        return dispute
    part = dispute.within(Condition(property, values, negated=True))
    return part if part.confirmed.any() else dispute


def _in_context(dispute: Dispute, group: int) -> Ints:
    """A group's sites, with any outcome, that meet those conditions which mean the same in both groups."""
    shared = filter(dispute.holds_in_target, dispute.context_but_the_outcome)
    return dispute.sites.within(shared, dispute.sites.in_group(group))


def _with_the_new_outcome(dispute: Dispute, cases: Ints) -> Ints:
    outcomes = dispute.sites.outcomes.codes[cases]
    return cases[dispute.is_new[outcomes]]


def _without_parts_of_tokens(dispute: Dispute) -> Dispute:
    """A suffix that only the source splits off is not the free word that the target spells alike."""
    sites, settings = dispute.sites, dispute.settings
    our_share = sites.column("word.token_part", dispute.members).filled().mean()
    expected = our_share * len(dispute.witnesses)
    if our_share < settings.negligible or expected < settings.min_expected:
        return dispute
    if sites.column("word.token_part", dispute.witnesses).filled().any():
        return dispute
    free_words = dispute.within(Condition("word.token_part", (BLANK,)))
    if len(free_words.confirmed_members) < settings.min_sites:
        raise Rejected("the target's cases are free words, and these are parts of tokens")
    return free_words


def _without_unlike_parts(dispute: Dispute) -> Dispute:
    """Split the edits by each syntactic property. Leave out a part that seldom has the value in the target.

    The form "wrote" is mostly singular, but not with a plural subject.
    """
    for property in ("word.udeprel", *dispute.choice.source_properties(dispute.sites.corpus)):
        dispute = _without(dispute, property, _unlike_values(dispute, property))
    return dispute


def _unlike_values(dispute: Dispute, property: Property) -> tuple[str, ...]:
    sites, settings = dispute.sites, dispute.settings
    theirs = _in_context(dispute, TARGET)

    # These arrays run over the property's values.
    edits = sites.count(property, dispute.members)
    cases = sites.count(property, theirs)
    share = sites.count(property, _with_the_new_outcome(dispute, theirs)) / np.maximum(cases, 1)
    usual_share = edits @ share / max(edits[cases > 0].sum(), 1)  # for the parts that our edits lie in

    is_rare = share < settings.avoided * usual_share
    is_telling = cases * usual_share >= settings.min_expected
    is_worth_a_condition = edits >= settings.negligible * edits.sum()
    texts = sites.column(property, theirs).values
    return tuple(texts[code] for code in (is_rare & is_telling & is_worth_a_condition).nonzero()[0])


def _by_form(dispute: Dispute, cases: Ints) -> Ints:
    return dispute.sites.count("word.form", cases)


def _denied_forms(dispute: Dispute) -> Bools:
    """For each form: the target has it with another value, as it has subjunctives among the indicatives.

    The tables can then give it that value. One case without any value may be a slip.
    """
    keeps_the_old = dispute.verdicts.expected == dispute.verdicts.own
    cases_needed = np.where(keeps_the_old, 2, 1)
    is_denied = dispute.denied & (dispute.same_words_in_target >= cases_needed)
    return _by_form(dispute, dispute.members[is_denied]) > _by_form(dispute, dispute.confirmed_members)


def _ambiguous_forms(dispute: Dispute) -> Bools:
    """For each form: in this context the target often gives it another value, as with a syncretic article."""
    settings = settings_of(dispute)
    theirs = _in_context(dispute, TARGET)
    cases = _by_form(dispute, theirs)
    agreeing = _by_form(dispute, _with_the_new_outcome(dispute, theirs))
    return (cases - agreeing >= settings.min_sites) & (agreeing < settings.uniform * cases)


def _unshown_forms(dispute: Dispute) -> Bools:
    """For each form: the target has it often enough to show the new outcome, and all but never does.

    Titles stand before nouns as compounds do, and yet the target may give them a label of their own.
    """
    settings = dispute.settings
    theirs = _in_context(dispute, TARGET)
    edits = _by_form(dispute, dispute.members)
    in_source = _by_form(dispute, _in_context(dispute, SOURCE))
    in_target = _by_form(dispute, theirs)
    shown = _by_form(dispute, _with_the_new_outcome(dispute, theirs))

    edited_share = edits / np.maximum(in_source, 1)
    # A word's occurrences come in clumps, so only the root of their number counts.
    chance_of_none = (1 - edited_share) ** np.sqrt(in_target)
    is_telling = (in_target > 1) & (chance_of_none < SIGNIFICANCE)
    is_unshown = shown < settings.slips * edited_share * in_target
    is_worth_naming = edits >= settings.several  # a rarer word would cost a reader more than it saves
    return is_telling & is_unshown & is_worth_naming
