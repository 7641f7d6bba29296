"""A rule is a whole repair: a word that gets the target's tag gets its label and features too."""

from collections.abc import Iterator, Mapping

import numpy as np

from harmonize.comparison.choice import Cases, FieldChoice, Repair
from harmonize.comparison.choices.label import usual_subtype
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.treebank.ud_standard import BLANK, NEEDED_TAGS, base_relation


def complete(repair: Repair, dispute: Dispute, stage: Mapping[Comparison, Verdicts]) -> Repair:
    """The repair with whatever else the target does to the same words. ``stage`` has the other choices."""
    if dispute.comparison.choice.column not in ("upos", "deprel"):
        return repair
    values = dict(repair.edit["set"]["word"])
    cases = Cases(dispute.sites, dispute.members, dispute.witnesses)
    extras: dict[str, str] = {}
    for choice, value in _companions(dispute, stage):
        value = usual_subtype(value, cases, "word") if choice.field == "udeprel" else value
        extras |= choice.setting(value)["set"]["word"]
    if "upos" not in values | extras and (tag := _needed_tag(dispute, base_relation(values["deprel"]))):
        extras["upos"] = tag
    if "upos" in values | extras:
        extras |= dict(_features_of_the_new_tag(dispute, (values | extras)["upos"]))
    if not extras:
        return repair
    removed = [field.removeprefix("feats.") for field, value in extras.items() if value == BLANK]
    added = [_in_words(field, value) for field, value in extras.items() if value != BLANK]
    also = [f"{verb} {', '.join(what)}" for verb, what in (("give it", added), ("remove", removed)) if what]
    return Repair(
        repair.name, f"{repair.action}, and {' and '.join(also)}", {"set": {"word": values | extras}}
    )


def _in_words(field: str, value: str) -> str:
    return {"upos": f"the tag {value}", "deprel": f"the label {value}"}.get(
        field, f"{field.removeprefix('feats.')}={value}"
    )


def _companions(dispute: Dispute, stage: Mapping[Comparison, Verdicts]) -> Iterator[tuple[FieldChoice, str]]:
    """Each other field in which the like cases of the same words all but always have one other value."""
    settings, words = dispute.comparison.settings, dispute.sites.words[dispute.members]
    judged_here = np.count_nonzero(dispute.verdicts.expected != UNKNOWN)
    for comparison, verdicts in stage.items():
        choice, sites = comparison.choice, comparison.sites
        if comparison is dispute.comparison or not isinstance(choice, FieldChoice) or not len(verdicts):
            continue
        places = sites.words[verdicts.sites].searchsorted(words).clip(max=len(verdicts) - 1)
        if (sites.words[verdicts.sites[places]] != words).any():  # some of the words do not make this choice
            continue
        own, expected = sites.outcomes.codes[verdicts.sites[places]], verdicts.expected[places]
        judged = expected[expected != UNKNOWN]
        if 2 * len(judged) < judged_here or not (judged >= 0).any():
            continue
        new = np.bincount(judged[judged >= 0]).argmax()
        # The verdicts can rest on the very cell in dispute, so the dispute's own witnesses must agree.
        theirs = dispute.sites.column(f"word.{choice.field}", dispute.witnesses)
        is_shown = theirs.holds(sites.outcomes.values[new]).mean() >= 1 - settings.avoided
        if is_shown and (judged == new).mean() >= settings.purity and (own != new).mean() > 1 / 2:
            yield choice, sites.outcomes.values[new]


def _needed_tag(dispute: Dispute, relation: str) -> str:
    """The tag that most of the target's cases have, if the guidelines ask for it and our words lack it."""
    allowed, purity = NEEDED_TAGS.get(relation, ()), dispute.comparison.settings.purity
    ours, theirs = (dispute.sites.column("word.upos", each) for each in (dispute.members, dispute.witnesses))
    usual = next(iter(theirs.counts()))
    have_another = ours.test(lambda tag: tag in allowed and tag != usual).mean()
    is_needed = usual in allowed and ours.holds(usual).mean() < purity and have_another <= 1 - purity
    return usual if is_needed else ""


def _features_of_the_new_tag(dispute: Dispute, tag: str) -> Iterator[tuple[str, str]]:
    """Those that the target's cases all lack or all share. What goes word by word is left to the tables."""
    sites, purity = dispute.sites, dispute.comparison.settings.purity
    theirs = dispute.witnesses[sites.column("word.upos", dispute.witnesses).test(tag.__eq__)]
    if not len(theirs) or sites.corpus.lacks("feats").any():
        return
    _, one_of_each_form = np.unique(sites.column("word.form", theirs).codes, return_index=True)
    our_forms, their_forms = (sites.column("word.form", each).codes for each in (dispute.members, theirs))
    same_words = np.isin(our_forms, their_forms).mean() >= purity
    in_target = sites.in_group(dispute.target)
    all_with_the_tag = in_target[sites.column("word.upos", in_target).holds(tag)]
    for name in sites.corpus.feature_names:
        ours = sites.column(f"word.feats.{name}", dispute.members).counts()
        by_word, by_form = (
            sites.column(f"word.feats.{name}", each).counts() for each in (theirs, theirs[one_of_each_form])
        )
        value = next(iter(by_word))
        is_shared = by_word[value] >= purity * len(theirs) and by_form.get(value, 0) >= purity * len(
            one_of_each_form
        )
        # A value must hold for the very words or for the whole tag. Else it is inflection, shared by chance.
        tagged = sites.column(f"word.feats.{name}", all_with_the_tag).counts()
        holds_for_all = same_words or tagged.get(value, 0) >= purity * len(all_with_the_tag)
        is_varied_here = value in ours and len(ours.keys() - {BLANK}) > 1
        inflects = value != BLANK and (is_varied_here or not holds_for_all)
        # A few cases lack a rare feature, such as a clitic, by chance.
        is_just_rare = value == BLANK and 2 * ours.get(BLANK, 0) > len(dispute.members) and len(tagged) > 1
        if is_shared and list(ours) != [value] and not inflects and not is_just_rare:
            yield f"feats.{name}", value
