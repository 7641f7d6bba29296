"""Tell a convention from chance, and from a difference in topic or genre.

A control either narrows a dispute to the part that the target really shows, or rejects it and says why.
"""

from harmonize.comparison.arrival import words_arrive
from harmonize.comparison.choice import Replace
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.resemblance import unlike_dependents, unlike_neighbours, unshown_part
from harmonize.comparison.significance import evidence, is_significant
from harmonize.comparison.sites import Condition
from harmonize.treebank.arrays import Bools, present
from harmonize.treebank.ud_standard import BLANK


class Rejected(Exception):
    """The text says why, in words that a user can read."""


def controlled(dispute: Dispute) -> Dispute:
    """The part of a dispute that passes every control. Raises `Rejected` if none does."""
    _require_evidence(dispute)
    part = _with_real_endings(dispute)
    needs_genre_control = not part.compares_the_very_words
    if needs_genre_control:
        _require_the_same_construction(part)
        part = _without_unshown_parts(part)
    elif not part.is_mostly_paired:
        _require_the_target_to_agree(part)
        _require_the_same_words(part)
    part = _of_known_words(part)
    if part is not dispute:
        _require_evidence(part)
    _require_spread(part)
    if needs_genre_control:
        _require_arrival(part)
    return part


def _require_evidence(dispute: Dispute) -> None:
    if not is_significant(dispute):
        raise Rejected("there are too few like cases to rule out chance")


def _require_spread(dispute: Dispute) -> None:
    sites = dispute.sites
    for cases in (dispute.confirmed_members, dispute.witnesses):
        stretches = present(sites.corpus.stretch[sites.words[cases]])
        if len(stretches) < dispute.settings.several:
            raise Rejected("the cases come from one or two stretches of text")


def _require_the_same_construction(dispute: Dispute) -> None:
    # Where a choice concerns two words, a cell says less about each, so more sites must have one.
    least_confirmed = dispute.settings.fair_part * len(dispute.choice.anchors)
    if dispute.confirmed.mean() < least_confirmed:
        raise Rejected("the target has like cases for few of the words")
    if difference := unlike_dependents(dispute) or unlike_neighbours(dispute):
        raise Rejected(f"the target's cases are another construction: {difference}")


def _require_the_same_words(dispute: Dispute) -> None:
    """Homographs are a risk where one value takes another's place, and not where one is added or removed."""
    change = dispute.change
    overrules = isinstance(change, Replace) and BLANK not in (change.old, change.new)
    if overrules and (difference := unlike_dependents(dispute)):
        raise Rejected(f"the target's cases are only spelt alike: {difference}")


def _require_arrival(dispute: Dispute) -> None:
    settings = dispute.settings
    if dispute.sites.corpus.blanked[[dispute.source, dispute.target]].any():
        # No word can be followed, so the rest of the evidence must be stronger.
        is_shown = evidence(dispute) >= settings.genre_factor * settings.evidence
    else:
        is_shown = any(words_arrive(dispute, role) for role in dispute.choice.anchors)
    if not is_shown:
        raise Rejected("the target does not show the same words with the new annotation")


def _with_real_endings(dispute: Dispute) -> Dispute:
    """Keep the endings that decide the outcome in the target itself. Others stand in for another condition.

    Many names end alike, and yet the ending does not make a name.
    """
    for condition in (each for each in dispute.context if each.on("ending")):
        if dispute.confirmed.sum() < dispute.all_confirmed / 2:
            raise Rejected("endings set only some of the cases apart, so they stand in for another condition")
        if evidence(dispute) < dispute.settings.ending_evidence:
            raise Rejected("only the words' endings set the cases apart, and the target has few of them")
        real = _deciding_endings(dispute, condition)
        if not real:
            raise Rejected(
                "only the words' endings set the cases apart, and these decide nothing in the target"
            )
        if len(real) < len(condition.values):
            dispute = dispute.within(Condition(condition.property, tuple(real)))
    return dispute


def _deciding_endings(dispute: Dispute, condition: Condition) -> list[str]:
    """Those of a condition's endings with which the target avoids the old outcome."""
    sites = dispute.sites
    shared = [each for each in dispute.context if dispute.holds_in_target(each)]

    def endings_in_target(outcomes: Bools) -> dict[str, int]:
        cases = sites.with_outcome(outcomes, dispute.target)
        cases = sites.within(shared, cases[sites.independent[cases]])
        return sites.column(condition.property, cases).counts()

    old, new = endings_in_target(dispute.is_old), endings_in_target(dispute.is_new)
    avoided = dispute.settings.avoided
    return [ending for ending in condition.values if old.get(ending, 0) < avoided * new.get(ending, 0)]


def _require_the_target_to_agree(dispute: Dispute) -> None:
    """The words that both groups have may be no fair sample, so count all the words in the context."""
    sites, change, avoided = dispute.sites, dispute.change, dispute.settings.avoided
    if not isinstance(change, Replace):
        return  # there is no one outcome to count
    context = dispute.context_but_the_outcome
    if sites.meet(context, dispute.witnesses).mean() < 1 / 2:
        return  # the context names other words in the target

    def shares_of_old_and_new(group: int) -> tuple[float, float]:
        outcomes = sites.outcomes
        codes = outcomes.codes[sites.within(context, sites.in_group(group))]
        return (codes == outcomes.code(change.old)).mean(), (codes == outcomes.code(change.new)).mean()

    source_old, source_new = shares_of_old_and_new(dispute.source)
    target_old, target_new = shares_of_old_and_new(dispute.target)
    has_gone = target_old <= avoided * source_old
    # Where few have the old outcome, genre hides whether the new one has gained them.
    has_gained = source_old < 1 / 2 or target_new - source_new >= (1 - avoided) * source_old
    if not (has_gone and has_gained):
        raise Rejected("the target does it for the words that both have, but not for all of their kind")


def _without_unshown_parts(dispute: Dispute) -> Dispute:
    """Leave alone each kind of site for which the target has no witness."""
    if _is_a_renaming(dispute):
        return dispute
    for _ in range(dispute.settings.max_conditions):
        if not (exclusion := unshown_part(dispute)):
            break
        dispute = dispute.within(exclusion)
        if not dispute.confirmed.any():
            raise Rejected("the target has no cases of this kind")
    return dispute


def _is_a_renaming(dispute: Dispute) -> bool:
    """Whether the target has no use at all for the old outcome, and the new one says nothing more."""
    change = dispute.change
    adds_a_subtype = isinstance(change, Replace) and str(change.new).startswith(f"{change.old}:")
    if dispute.context or adds_a_subtype:
        return False
    return not len(dispute.sites.with_outcome(dispute.is_old, dispute.target))


def _of_known_words(dispute: Dispute) -> Dispute:
    """A few words cannot vouch for others."""
    if any(each.lists_words() for each in dispute.context):
        return dispute
    sites, role, enough = dispute.sites, dispute.choice.anchors[0], dispute.settings.min_sites
    has_lemmas = sites.column(f"{role}.lemma", dispute.confirmed_members).filled().all()
    property = f"{role}.lemma" if has_lemmas else f"{role}.form"
    words = tuple(sites.column(property, dispute.confirmed_members).counts(most=enough))
    if BLANK in words or len(words) >= enough:
        return dispute
    known = Condition(property, words)
    has_no_other_words = not dispute.choice.lexical and sites.meet([known], dispute.members).all()
    return dispute if has_no_other_words else dispute.within(known)
