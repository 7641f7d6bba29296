"""A rule is a whole repair: a word that gets the target's tag gets its label and features too."""

from collections.abc import Mapping

import numpy as np

from harmonize.comparison.choice import FieldChoice, Repair
from harmonize.comparison.choices.label import usual_subtype
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.induction.retagging import features_of_the_new_tag
from harmonize.treebank.arrays import Ints, is_among
from harmonize.treebank.ud_standard import BLANK, NEEDED_TAGS, base_relation

Fields = dict[str, str]  # a value for each of some fields of one word, as under a rule's `set`
_FIELD_NOUNS = {"upos": "the tag", "deprel": "the label"}


def complete(repair: Repair, dispute: Dispute, stage: Mapping[Comparison, Verdicts]) -> Repair:
    """The repair with whatever else the target does to the same words. ``stage`` has the other choices."""
    if dispute.choice.column not in ("upos", "deprel"):
        return repair
    fields: Fields = repair.edit["set"]["word"]
    extras = _companions(dispute, stage)

    tag = extras.get("upos", fields.get("upos"))
    if not tag and (tag := _needed_tag(dispute, base_relation(fields["deprel"]))):
        extras["upos"] = tag
    if tag:
        extras |= features_of_the_new_tag(dispute, tag)

    if not extras:
        return repair
    action = f"{repair.action}, and {_in_words(extras)}"
    return Repair(repair.name, action, {"set": {"word": fields | extras}})


def _in_words(extras: Fields) -> str:
    """As in "give it the tag AUX, Mood=Ind and remove Case"."""
    given, removed = [], []
    for field, value in extras.items():
        feature = field.removeprefix("feats.")
        if value == BLANK:
            removed.append(feature)
        elif field in _FIELD_NOUNS:
            given.append(f"{_FIELD_NOUNS[field]} {value}")
        else:
            given.append(f"{feature}={value}")
    clauses = []
    if given:
        clauses.append(f"give it {', '.join(given)}")
    if removed:
        clauses.append(f"remove {', '.join(removed)}")
    return " and ".join(clauses)


def _companions(dispute: Dispute, stage: Mapping[Comparison, Verdicts]) -> Fields:
    """The other fields in which the like cases of the same words all but always have one other value."""
    extras: Fields = {}
    for comparison, verdicts in stage.items():
        choice = comparison.choice
        if comparison is dispute.comparison or not isinstance(choice, FieldChoice):
            continue
        own_verdicts = _of_words(dispute.words, comparison, verdicts)
        value = _expected_value(dispute, comparison, own_verdicts)
        if value is None:
            continue
        # The verdicts can rest on the very cell in dispute, so the dispute's own witnesses must agree.
        theirs = dispute.sites.column(f"word.{choice.field}", dispute.witnesses)
        if theirs.holds(value).mean() < 1 - dispute.settings.avoided:
            continue
        if choice.field == "udeprel":
            value = usual_subtype(value, dispute.cases, "word")
        extras |= choice.setting(value)["set"]["word"]
    return extras


def _of_words(words: Ints, comparison: Comparison, verdicts: Verdicts) -> Verdicts:
    """Another choice's verdicts on some words. There are none unless all the words make that choice."""
    judged_words = comparison.sites.words[verdicts.sites]
    if not is_among(words, judged_words).all():
        words = words[:0]
    return verdicts.take(judged_words.searchsorted(words))


def _expected_value(dispute: Dispute, comparison: Comparison, verdicts: Verdicts) -> str | None:
    """The outcome that nearly all the verdicts expect and most of the words lack, if there is one."""
    expected = verdicts.expected[verdicts.expected != UNKNOWN]
    outcomes = expected[expected >= 0]
    judged_in_the_dispute = np.count_nonzero(dispute.verdicts.expected != UNKNOWN)
    if not len(outcomes) or len(expected) < judged_in_the_dispute / 2:
        return None
    commonest = np.bincount(outcomes).argmax()
    is_agreed = (expected == commonest).mean() >= dispute.settings.purity
    is_new = (verdicts.own != commonest).mean() > 1 / 2
    return comparison.sites.outcomes.values[commonest] if is_agreed and is_new else None


def _needed_tag(dispute: Dispute, relation: str) -> str:
    """The tag that most of the target's cases have, if the guidelines ask for it and our words lack it."""
    allowed = NEEDED_TAGS.get(relation, ())
    theirs = dispute.sites.column("word.upos", dispute.witnesses)
    (usual,) = theirs.counts(most=1)
    if usual not in allowed:
        return ""

    purity = dispute.settings.purity
    ours = dispute.sites.column("word.upos", dispute.members)
    have_it = ours.holds(usual)
    have_another_allowed_tag = ours.test(allowed.__contains__) & ~have_it
    is_needed = have_it.mean() < purity and have_another_allowed_tag.mean() <= 1 - purity
    return usual if is_needed else ""
