"""Tell a convention from chance, and from a difference in topic or genre.

A control either narrows a dispute to the part that the target really shows, or rejects it and says why.
"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Replace
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.resemblance import unlike_dependents, unlike_neighbours, unshown_part
from harmonize.comparison.sites import Condition
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Ints, distinct, present
from harmonize.treebank.ud_standard import BLANK

NAMING_A_WORD = 4  # what it takes off the evidence, since the word was picked from many


class Rejected(Exception):
    """The text says why, in words that a user can read."""


def controlled(dispute: Dispute) -> Dispute:
    """The part of a dispute that passes every control. Raises `Rejected` if none does."""
    _require_evidence(dispute)
    whole = dispute
    dispute = _with_real_endings(dispute)
    # A word's lemma and features, and the words of a shared sentence, are compared with their very like.
    needs_genre_control = not dispute.comparison.choice.lexical and not mostly_paired(dispute)
    if needs_genre_control:
        if dispute.confirmed.mean() < dispute.comparison.settings.min_confirmed * len(
            dispute.comparison.choice.anchors
        ):
            raise Rejected("the target has like cases for few of the words")
        if unlike := unlike_dependents(dispute) or unlike_neighbours(dispute):
            raise Rejected(f"the target's cases are another construction: {unlike}")
        dispute = _without_unshown_parts(dispute)
    elif not mostly_paired(dispute):
        _require_the_target_to_agree(dispute)
        if _overrules(dispute) and (unlike := unlike_dependents(dispute)):
            raise Rejected(f"the target's cases are only spelt alike: {unlike}")
    dispute = _of_known_words(dispute)
    if dispute is not whole:
        _require_evidence(dispute)
    _require_spread(dispute)
    if needs_genre_control and not any(
        _words_arrive(dispute, role) for role in dispute.comparison.choice.anchors
    ):
        raise Rejected("the target does not show the same words with the new annotation")
    return dispute


def _overrules(dispute: Dispute) -> bool:
    """Whether it puts one value in the place of another, and does not just add or remove one."""
    return isinstance(dispute.change, Replace) and BLANK not in (dispute.change.old, dispute.change.new)


def mostly_paired(dispute: Dispute) -> bool:
    return 2 * (dispute.confirmed & dispute.paired).sum() > dispute.confirmed.sum()


def evidence(dispute: Dispute) -> float:
    """The G statistic of the old against the new outcome among the like cases of both groups."""
    comparison, verdicts = dispute.comparison, dispute.verdicts
    independent = dispute.sites.independent

    def like_cases(entries: Ints, group: int) -> int:
        return int(independent[comparison.like_cases.members(entries, group)].sum())

    alike = dispute.confirmed & ~dispute.paired
    twins = independent[dispute.members[dispute.confirmed & dispute.paired]].sum()
    extra = twins * (comparison.settings.twin_evidence - 1)
    source_old = independent[dispute.members[dispute.confirmed]].sum() + extra
    target_new = independent[dispute.witnesses].sum() + extra
    source_new = like_cases(verdicts.entry[alike], dispute.source)
    target_old = like_cases(verdicts.own_entry[alike], dispute.target)
    target_old += independent[dispute.members[dispute.denied]].sum() * min(target_new / max(source_old, 1), 1)
    named = sum(
        len(each.values) * (NAMING_A_WORD if each.on(*LEXICAL, "ending") else 1) for each in dispute.context
    )
    # A convention is categorical and style is not, so the source's own use of the new outcome counts against.
    mixed = (
        0
        if comparison.choice.lexical or mostly_paired(dispute)
        else source_new / max(source_old + source_new, 1)
    )
    return (
        float(g_statistic(source_old, source_new, target_old, target_new))
        - named
        - mixed * comparison.settings.mixed_cost
    )


def could_be_significant(dispute: Dispute) -> bool:
    """A quick estimate of the evidence from the counts of the cells. It spares most searches.

    Each cell was picked from many because it disagrees, which takes something off.
    """
    comparison, confirmed = dispute.comparison, dispute.confirmed
    ours = dispute.sites.independent[dispute.members[confirmed]].sum()
    if (confirmed & dispute.paired).any() or ours < comparison.settings.min_sites:
        return bool(confirmed.sum() >= comparison.settings.min_sites and (confirmed & dispute.paired).any())
    counts = comparison.like_cases.entries.counts
    new, old = (distinct(each[confirmed]) for each in (dispute.verdicts.entry, dispute.verdicts.own_entry))
    source_new, target_new = counts[new][:, [dispute.source, dispute.target]].sum(axis=0)
    estimate = g_statistic(ours, source_new, counts[old, dispute.target].sum(), target_new)
    if estimate >= comparison.settings.evidence and not comparison.choice.lexical:
        estimate -= len(new) * comparison.settings.cell_cost * _selectiveness(dispute)
    return bool(estimate >= comparison.settings.evidence)


def _selectiveness(dispute: Dispute) -> float:
    """0 if the target contradicts all the source's sites with the old outcome; 1 if a third or fewer."""
    sites = dispute.sites
    old = sites.outcomes.marked(sites.outcomes.codes[dispute.members])
    return min(float(np.log(len(sites.with_outcome(old, dispute.source)) / dispute.all_confirmed)), 1)


def _require_evidence(dispute: Dispute) -> None:
    settings = dispute.comparison.settings
    if (
        dispute.confirmed.sum() < settings.min_sites
        or not could_be_significant(dispute)
        or evidence(dispute) < settings.evidence
    ):
        raise Rejected("there are too few like cases to rule out chance")


def _require_spread(dispute: Dispute) -> None:
    sites = dispute.sites
    for cases in (dispute.members[dispute.confirmed], dispute.witnesses):
        if len(present(sites.corpus.stretch[sites.words[cases]])) < dispute.comparison.settings.min_stretches:
            raise Rejected("the cases come from one or two stretches of text")


def _with_real_endings(dispute: Dispute) -> Dispute:
    """Keep the endings that decide the outcome in the target itself. Others stand in for another condition.

    Many names end alike, and yet the ending does not make a name.
    """
    sites, settings = dispute.sites, dispute.comparison.settings
    for condition in (each for each in dispute.context if each.on("ending")):
        if 2 * dispute.confirmed.sum() < dispute.all_confirmed:
            raise Rejected("endings set only some of the cases apart, so they stand in for another condition")
        if evidence(dispute) < settings.ending_evidence:
            raise Rejected("only the words' endings set the cases apart, and the target has few of them")
        shared = [each for each in dispute.context if holds_in_target(each, dispute)]
        counts = []
        for codes in (sites.outcomes.codes[dispute.members], dispute.verdicts.expected[dispute.confirmed]):
            cases = sites.with_outcome(sites.outcomes.marked(codes), dispute.target)
            cases = cases[sites.meet(shared, cases) & sites.independent[cases]]
            counts.append(sites.column(condition.property, cases).counts())
        old, new = counts
        real = [each for each in condition.values if old.get(each, 0) < settings.avoided * new.get(each, 0)]
        if not real:
            raise Rejected(
                "only the words' endings set the cases apart, and these decide nothing in the target"
            )
        if len(real) < len(condition.values):
            dispute = dispute.within(Condition(condition.property, tuple(real)))
    return dispute


def holds_in_target(condition: Condition, dispute: Dispute) -> bool:
    """Whether a condition describes the target's cases too, and not only the source's."""
    holds = dispute.sites.meet([condition], dispute.witnesses)
    return bool(holds.mean() >= 1 - dispute.comparison.settings.avoided)


def _require_the_target_to_agree(dispute: Dispute) -> None:
    """The words that both groups have may be no fair sample, so count all the words in the context."""
    sites, settings = dispute.sites, dispute.comparison.settings
    context = [each for each in dispute.context if each.property not in dispute.comparison.choice.shown_by]
    if not isinstance(dispute.change, Replace) or sites.meet(context, dispute.witnesses).mean() < 1 / 2:
        return  # the context names other words in the target, or there is no one outcome to count
    old, new = sites.outcomes.code(dispute.change.old), sites.outcomes.code(dispute.change.new)
    shares = []
    for group in (dispute.source, dispute.target):
        cases = sites.in_group(group)
        outcomes = sites.outcomes.codes[cases[sites.meet(context, cases)]]
        shares.append(((outcomes == old).mean(), (outcomes == new).mean()))
    (old_here, new_here), (old_there, new_there) = shares
    # Where few have the old outcome, genre hides whether the new one has gained them.
    has_gained = old_here < 1 / 2 or new_there - new_here >= (1 - settings.avoided) * old_here
    if old_there > settings.avoided * old_here or not has_gained:
        raise Rejected("the target does it for the words that both have, but not for all of their kind")


def _without_unshown_parts(dispute: Dispute) -> Dispute:
    """Leave alone each kind of site for which the target has no witness."""
    sites = dispute.sites
    old = sites.outcomes.marked(sites.outcomes.codes[dispute.members])
    if not dispute.context and not len(sites.with_outcome(old, dispute.target)) and not _refines(dispute):
        return dispute  # a plain renaming: the target has no use at all for the old outcome
    for _ in range(dispute.comparison.settings.max_conditions):
        if not (exclusion := unshown_part(dispute)):
            break
        dispute = dispute.within(exclusion)
        if not dispute.confirmed.any():
            raise Rejected("the target has no cases of this kind")
    return dispute


def _refines(dispute: Dispute) -> bool:
    """Whether it adds a subtype. That says something new about each word, as a renaming does not."""
    change = dispute.change
    return isinstance(change, Replace) and str(change.new).startswith(f"{change.old}:")


def _of_known_words(dispute: Dispute) -> Dispute:
    """A few words cannot vouch for others."""
    sites, role = dispute.sites, dispute.comparison.choice.anchors[0]
    if any(each.on(*LEXICAL) and not each.negated for each in dispute.context):
        return dispute
    forms, lemmas = (
        sites.column(f"{role}.{name}", dispute.members[dispute.confirmed]).counts() for name in LEXICAL
    )
    known = (
        Condition(f"{role}.form", tuple(forms))
        if BLANK in lemmas
        else Condition(f"{role}.lemma", tuple(lemmas))
    )
    if BLANK in known.values or len(known.values) >= dispute.comparison.settings.min_words:
        return dispute
    is_closed_class = not dispute.comparison.choice.lexical and sites.meet([known], dispute.members).all()
    return dispute if is_closed_class else dispute.within(known)


def _words_arrive(dispute: Dispute, role: str) -> bool:
    """Follow the changed words into the target, in any context. Do they have the new outcome there?

    An outcome can vanish from a context because its words are annotated elsewhere, or are absent.
    Another outcome then gains share without gaining those words.
    """
    sites, settings = dispute.sites, dispute.comparison.settings
    corpus, groups = sites.corpus, [dispute.source, dispute.target]
    attribute = max(LEXICAL, key=lambda name: corpus.overlap(name, *groups))
    words = corpus[attribute]
    here, there = corpus.counts(attribute)[groups]

    def by_word(cases: Ints) -> Ints:
        return np.bincount(words.codes[sites.rows(role, cases)], minlength=len(here))

    changed = by_word(dispute.members)
    if corpus.blanked[groups].any():  # no word can be followed, so the rest of the evidence must be stronger
        return evidence(dispute) >= settings.genre_factor * settings.evidence
    shared = ((changed > 0) & (here > 1) & (there > 0)).nonzero()[0]
    old = sites.outcomes.marked(sites.outcomes.codes[dispute.members])
    new = sites.outcomes.marked(dispute.verdicts.expected[dispute.confirmed])
    old_here, new_here, old_there, new_there = (
        by_word(sites.with_outcome(outcomes, group))[shared] for group in groups for outcomes in (old, new)
    )
    changed, scale = changed[shared], there[shared] / (here[shared] - 1)
    expected = scale * (changed - 1)  # in the target; a word is no evidence for itself
    if expected.sum() < settings.min_sites - 1:
        return False
    weight = np.sqrt(changed) / (there[shared] + 1)  # frequent words count more, but not in proportion
    arrived = weight @ np.minimum(new_there - scale * new_here, 2 * expected + 1)
    departed = weight @ (scale * (old_here - 1) - old_there)
    # Where the source often has the new outcome too, genre swamps the few that arrive; then they must depart.
    has_new = weight @ np.minimum(new_there, scale * (new_here + changed))
    could_have_arrived = has_new >= 0.35 * (weight @ (expected + scale * new_here))
    enough = settings.min_arrived * (weight @ expected)
    return bool(arrived >= enough or (departed >= enough and could_have_arrived))
