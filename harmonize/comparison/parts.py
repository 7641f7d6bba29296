"""Divide a change without a context into the parts that the target all but always confirms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Replace
from harmonize.comparison.contexts import find_contexts
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sites import Condition, Context, Property
from harmonize.treebank.arrays import Bools, Ints

VERBS = ("VERB", "AUX")


def pure_parts(whole: Dispute, properties: Sequence[Property]) -> Iterator[Dispute]:
    """Each has a context made of some of the properties. They share no member."""
    is_left = np.ones(len(whole.members), bool)
    contexts = _contexts_by_tag(whole, properties) if whole.choice.lexical else _contexts(whole, properties)
    for context in contexts:
        is_inside = is_left & whole.sites.meet(context, whole.members)
        yield replace(whole.take(is_inside), context=context)
        is_left &= ~is_inside


def _contexts(
    whole: Dispute, properties: Sequence[Property], among: Bools | bool = True
) -> Iterator[Context]:
    judged = ((whole.weights > 0) & among).nonzero()[0]
    weights = whole.weights.take(judged)
    weights[~whole.confirmed.take(judged)] *= -1
    return find_contexts(whole.sites, whole.members.take(judged), weights, properties, whole.settings)


def _contexts_by_tag(whole: Dispute, properties: Sequence[Property]) -> Iterator[Context]:
    """Each part of speech has a morphology of its own. Those that end in the same context are joined."""
    for_verbs = [name for name in properties if name != "word.upos"]
    for_others = [name for name in for_verbs if "subject" not in name]  # only a verb agrees with one
    tags = whole.sites.column("word.upos", whole.members)
    tags_in: dict[Context, list[str]] = defaultdict(list)
    for tag in tags.take(whole.confirmed).counts():
        own_properties = for_verbs if tag in VERBS else for_others
        for context in _contexts(whole, own_properties, among=tags.holds(tag)):
            tags_in[_with_sorted_values(context)].append(tag)

    for context, found in tags_in.items():
        all_tags = dict.fromkeys([*found, *_like_tags(whole, context)])
        yield (Condition("word.upos", tuple(all_tags)), *context)


def _with_sorted_values(context: Context) -> Context:
    """So that equal contexts compare equal. A list of words stays in its order of frequency."""
    return tuple(
        each if each.on(*LEXICAL) else replace(each, values=tuple(sorted(each.values))) for each in context
    )


def _like_tags(whole: Dispute, context: Context) -> list[str]:
    """Further tags for a feature that only changes its name, as SubGender=Masc3 to Animacy=Inan.

    An adjective's form does not tell its animacy, so it has no like cases. But the target must have the
    new value on about as large a share of its adjectives as the source has the old one.
    """
    sites, change, settings = whole.sites, whole.change, whole.settings
    tests_one_feature = len(context) == 1 and ".feats." in context[0].property
    if not isinstance(change, Replace) or not tests_one_feature:
        return []
    tags = sites.corpus["upos"].values

    def by_tag(cases: Ints) -> Ints:
        return sites.count("word.upos", cases)

    # These arrays run over the tags.
    part = whole.within(*context)
    ours = by_tag(part.members)
    theirs = by_tag(sites.cases([change.new], group=whole.target))
    confirmed = by_tag(part.confirmed_members)
    denied = by_tag(part.members[part.denied])

    words = np.maximum(sites.corpus.counts("upos"), 1)
    our_rate = ours / words[whole.source]
    their_rate = theirs / words[whole.target]
    is_as_often = np.maximum(our_rate, their_rate) <= settings.as_often * np.minimum(our_rate, their_rate)
    is_shown = theirs >= settings.min_sites
    # Some words only seem to deny the value, since their form has several.
    is_tolerated = denied <= confirmed + settings.avoided * ours
    return [tags[code] for code in (is_as_often & is_shown & is_tolerated).nonzero()[0]]
