"""The features that come and go with a word's new tag. What goes word by word is left to the tables."""

from dataclasses import dataclass

import numpy as np

from harmonize.comparison.disputes import Dispute
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK


@dataclass(frozen=True)
class _Models:
    """The target's sites that have the new tag."""

    witnesses: Ints  # those of the dispute
    one_of_each_form: Ints  # of the witnesses, so that a frequent word does not decide alone
    whole_tag: Ints  # all in the target
    are_our_words: bool  # whether the witnesses have nearly all the forms of the dispute's members


def features_of_the_new_tag(dispute: Dispute, tag: str) -> dict[str, str]:
    """The features that the target's cases all lack or all share, by their names as fields."""
    sites = dispute.sites

    def with_the_tag(cases: Ints) -> Ints:
        return cases[sites.column("word.upos", cases).holds(tag)]

    witnesses = with_the_tag(dispute.witnesses)
    if not len(witnesses) or sites.corpus.lacks("feats").any():
        return {}
    our_forms = sites.column("word.form", dispute.members).codes
    their_forms = sites.column("word.form", witnesses).codes
    _, first_of_each_form = np.unique(their_forms, return_index=True)
    models = _Models(
        witnesses,
        one_of_each_form=witnesses[first_of_each_form],
        whole_tag=with_the_tag(sites.in_group(dispute.target)),
        are_our_words=bool(np.isin(our_forms, their_forms).mean() >= dispute.settings.purity),
    )

    features = {}
    for name in sites.corpus.feature_names:
        if value := _new_value(dispute, f"word.feats.{name}", models):
            features[f"feats.{name}"] = value
    return features


def _new_value(dispute: Dispute, feature: str, models: _Models) -> str | None:
    """The value that the retagged words should get, which may be blank. None leaves them as they are."""
    sites = dispute.sites
    (value,) = sites.column(feature, models.witnesses).counts(most=1)

    def nearly_all_have_it(cases: Ints) -> bool:
        have_it = sites.column(feature, cases).holds(value)
        return bool(have_it.sum() >= dispute.settings.purity * len(cases))

    if not (nearly_all_have_it(models.witnesses) and nearly_all_have_it(models.one_of_each_form)):
        return None
    ours = sites.column(feature, dispute.members).counts()
    if list(ours) == [value]:
        return None

    if value == BLANK:
        # A few cases lack a rare feature, such as a clitic, by chance.
        is_rare_here = ours.get(BLANK, 0) > len(dispute.members) / 2
        occurs_there = len(sites.column(feature, models.whole_tag).counts()) > 1
        return None if is_rare_here and occurs_there else value

    # A value must hold for the very words or for the whole tag. Else it is inflection, shared by chance.
    is_general = models.are_our_words or nearly_all_have_it(models.whole_tag)
    is_one_of_several_here = value in ours and len(ours.keys() - {BLANK}) > 1
    return value if is_general and not is_one_of_several_here else None
