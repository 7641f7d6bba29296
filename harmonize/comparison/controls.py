"""Tell a convention from chance, and from a difference in topic or genre.

A control either narrows a dispute to the part that the target really shows, or rejects it and says why.
"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.resemblance import unlike_dependents, unlike_neighbours, unshown_part
from harmonize.comparison.sites import Condition
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Ints, present

NAMING_A_WORD = 4  # what it takes off the evidence, since the word was picked from many


class Rejected(Exception):
    """The text says why, in words that a user can read."""


def controlled(dispute: Dispute) -> Dispute:
    """The part of a dispute that passes every control. Raises `Rejected` if none does."""
    _require_evidence(dispute)
    _require_real_endings(dispute)
    whole = dispute
    # A word's lemma and features, and the words of a shared sentence, are compared with their very like.
    needs_genre_control = not dispute.comparison.choice.lexical and not mostly_paired(dispute)
    if needs_genre_control:
        if dispute.confirmed.mean() < dispute.comparison.settings.min_confirmed:
            raise Rejected("the target has like cases for few of the words")
        if unlike := unlike_dependents(dispute) or unlike_neighbours(dispute):
            raise Rejected(f"the target's cases are another construction: {unlike}")
        dispute = _without_unshown_parts(dispute)
    dispute = _of_known_words(dispute)
    if dispute is not whole:
        _require_evidence(dispute)
    _require_spread(dispute)
    if needs_genre_control and not any(
        _words_arrive(dispute, role) for role in dispute.comparison.choice.anchors
    ):
        raise Rejected("the target does not show the same words with the new annotation")
    return dispute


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
    return float(g_statistic(source_old, source_new, target_old, target_new)) - named


def _require_evidence(dispute: Dispute) -> None:
    settings = dispute.comparison.settings
    if dispute.confirmed.sum() < settings.min_sites or evidence(dispute) < settings.evidence:
        raise Rejected("there are too few like cases to rule out chance")


def _require_spread(dispute: Dispute) -> None:
    sites = dispute.sites
    for cases in (dispute.members[dispute.confirmed], dispute.witnesses):
        if len(present(sites.corpus.stretch[sites.words[cases]])) < dispute.comparison.settings.min_stretches:
            raise Rejected("the cases come from one or two stretches of text")


def _require_real_endings(dispute: Dispute) -> None:
    """An ending that is a real condition at least doubles the new outcome's share in the target itself."""
    sites = dispute.sites
    for condition in (each for each in dispute.context if each.on("ending")):
        cases = sites.in_group(dispute.target)
        has_new = sites.outcomes.marked(dispute.verdicts.expected[dispute.confirmed]).take(
            sites.outcomes.codes[cases]
        )
        ends_so = sites.meet([condition], cases)
        if (has_new & ends_so).sum() <= 2 * has_new.mean() * ends_so.sum():
            raise Rejected(
                "only the words' endings set the cases apart, and these mean nothing in the target"
            )


def _without_unshown_parts(dispute: Dispute) -> Dispute:
    """Leave alone each kind of site for which the target has no witness."""
    sites = dispute.sites
    old = sites.outcomes.marked(sites.outcomes.codes[dispute.members])
    if not dispute.context and not len(sites.with_outcome(old, dispute.target)):
        return dispute  # a plain renaming: the target has no use at all for the old outcome
    for _ in range(dispute.comparison.settings.max_conditions):
        if not (exclusion := unshown_part(dispute)):
            break
        dispute = dispute.within(exclusion)
        if not dispute.confirmed.any():
            raise Rejected("the target has no cases of this kind")
    return dispute


def _of_known_words(dispute: Dispute) -> Dispute:
    """A few words cannot vouch for others."""
    choice = dispute.comparison.choice

    def confirmed_values(property: str) -> tuple[str, ...]:
        return tuple(dispute.sites.column(property, dispute.members[dispute.confirmed]).counts())

    if any(each.on(*LEXICAL) and not each.negated for each in dispute.context):
        return dispute
    form = f"{choice.anchors[0]}.form"
    known = Condition(form, confirmed_values(form))
    if (
        len(known.values) >= dispute.comparison.settings.min_words
        or dispute.sites.meet([known], dispute.members).all()
    ):
        return dispute
    return dispute.within(known)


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
