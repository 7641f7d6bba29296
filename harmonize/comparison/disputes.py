"""A *dispute* is a context in which one group, the source, needs one change to agree with another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Cases, Change, Choice, Replace
from harmonize.comparison.contexts import find_contexts, narrowed
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.likeness import NO_TWIN, UNKNOWN, LikeCases, Verdicts
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.comparison.twins import RESTRUCTURED
from harmonize.treebank.arrays import Bools, Floats, Ints, distinct, group

VERBS = ("VERB", "AUX")
AS_OFTEN = 2  # two samples of text give a value to one tag's words at rates within this factor
AMBIGUOUS_FORMS = 0.25  # this share of a tag's words may seem to deny a value, since their form has several


class Comparison:
    """One choice in one corpus."""

    def __init__(self, choice: Choice[Any], corpus: Corpus, settings: Settings) -> None:
        self.choice, self.corpus, self.settings = choice, corpus, settings
        self.sites = choice.sites(corpus)
        least_agreement = settings.word_agreement if choice.lexical else 0
        self.like_cases = LikeCases(self.sites, choice.likenesses(), settings, least_agreement)

    def changes(self, verdicts: Verdicts) -> Counter[Change]:
        """For each change, the number of independent sites that it would bring into agreement."""
        outcomes, verdicts = self.sites.outcomes, verdicts.contradicted()
        old, new = verdicts.own, verdicts.expected
        pairs, samples = group(old, new)
        sizes = np.bincount(pairs, self.sites.independent[verdicts.sites]).astype(int)
        counts: Counter[Change] = Counter()
        olds, news = old[samples].tolist(), new[samples].tolist()
        for old_code, new_code, size in zip(olds, news, sizes.tolist(), strict=True):
            for change in self.choice.changes(outcomes.values[old_code], outcomes.values[new_code]):
                counts[change] += size
        return counts

    def dispute(self, change: Change, verdicts: Verdicts, source: int, target: int) -> "Dispute":
        """The change without a context: at all the sites that it applies to."""
        outcomes = self.sites.outcomes
        verdicts = verdicts.take(change.applies(outcomes, verdicts.own))
        confirmed = change.results(outcomes, verdicts.own) == verdicts.expected
        return Dispute(self, change, (), source, target, verdicts, confirmed, int(confirmed.sum()))


@dataclass(eq=False)
class Dispute:
    comparison: Comparison
    change: Change
    context: Context
    source: int
    target: int
    verdicts: Verdicts  # of the source's sites in the context that the change applies to
    confirmed: Bools  # for each of those: the target's like cases have the change's result
    all_confirmed: int  # how many sites the target confirms the change for, in any context

    @property
    def sites(self) -> Sites:
        return self.comparison.sites

    @property
    def choice(self) -> Choice[Any]:
        return self.comparison.choice

    @property
    def settings(self) -> Settings:
        return self.comparison.settings

    @property
    def members(self) -> Ints:
        """The source's sites that the change would be made at."""
        return self.verdicts.sites

    @property
    def words(self) -> Ints:
        """The members' rows."""
        return self.sites.words[self.members]

    @property
    def cases(self) -> Cases:
        return Cases(self.sites, self.members, self.witnesses)

    @property
    def confirmed_members(self) -> Ints:
        return self.members[self.confirmed]

    @property
    def old_outcomes(self) -> list[Any]:
        """Those that the members have, the commonest first."""
        return self.sites.outcomes.by_frequency(self.verdicts.own)

    @property
    def new_outcomes(self) -> list[Any]:
        """Those that the target confirms, the commonest first."""
        return self.sites.outcomes.by_frequency(self.verdicts.expected[self.confirmed])

    @property
    def is_old(self) -> Bools:
        """For each of the choice's distinct outcomes: some member has it."""
        return self.sites.outcomes.marked(self.verdicts.own)

    @property
    def is_new(self) -> Bools:
        """For each of the choice's distinct outcomes: the target confirms it for some member."""
        return self.sites.outcomes.marked(self.verdicts.expected[self.confirmed])

    @cached_property
    def denied(self) -> Bools:
        """For each member: the target's like cases have something other than the change's result."""
        return ~self.confirmed & (self.verdicts.expected != UNKNOWN)

    @cached_property
    def paired(self) -> Bools:
        """For each member: its verdict comes from the target's copy of the same sentence."""
        return (self.verdicts.twin != NO_TWIN) | (self.verdicts.expected == RESTRUCTURED)

    @cached_property
    def witnesses(self) -> Ints:
        """The target's sites that confirm the change."""
        entries = self.verdicts.entry[self.confirmed & ~self.paired]
        like_cases = self.comparison.like_cases.entries.members(entries, self.target)
        twins = self.verdicts.twin[self.confirmed & self.paired]
        return distinct(np.concatenate((like_cases, twins)))

    @cached_property
    def weights(self) -> Floats:
        """Each member's weight as evidence, so that one frequent word cannot vouch for all the others.

        A member's *support* is 1, less if its like cases are fewer than its form's members, and more if it
        has a twin. The members with one form then share the root of their summed support.
        """
        verdicts, settings = self.verdicts, self.settings
        is_judged = verdicts.expected != UNKNOWN
        forms = self.sites.column(f"{self.choice.anchors[0]}.form", self.members).codes
        peers = group(forms, is_judged)[0]  # for each member, the number that those with its form share

        counts = self.comparison.like_cases.entries.counts
        like_cases = np.minimum(
            counts[:, self.target].take(verdicts.entry), counts[:, self.source].take(verdicts.own_entry)
        )
        unpaired_peers = np.maximum(np.bincount(peers, ~self.paired), 1)[peers]
        unpaired_support = np.minimum(like_cases / unpaired_peers, 1)
        support = np.where(self.paired, settings.twin_evidence, unpaired_support)
        support_of_peers = np.maximum(np.bincount(peers, support), 1)[peers]
        weights = support / np.sqrt(support_of_peers) * is_judged
        if self.choice.lexical:
            return weights

        keeps_the_old = verdicts.expected == verdicts.own
        has_a_third_outcome = self.denied & ~self.paired & ~keeps_the_old
        return weights * np.where(has_a_third_outcome, settings.third_outcome, 1)

    def take(self, chosen: Bools) -> "Dispute":
        places = chosen.nonzero()[0]
        if len(places) == len(chosen):
            return self
        return replace(self, verdicts=self.verdicts.take(places), confirmed=self.confirmed.take(places))

    def within(self, *conditions: Condition) -> "Dispute":
        """The part of the dispute that meets further conditions."""
        part = self.take(self.sites.meet(conditions, self.members))
        return replace(part, context=narrowed(self.context, conditions))

    def pure_parts(self, properties: Sequence[Property]) -> Iterator["Dispute"]:
        """The contexts in which the target all but always confirms the change. They share no member."""
        is_left = np.ones(len(self.members), bool)
        contexts = self._by_tag(properties) if self.choice.lexical else self._contexts(properties)
        for context in contexts:
            is_inside = is_left & self.sites.meet(context, self.members)
            yield replace(self.take(is_inside), context=narrowed(self.context, context))
            is_left &= ~is_inside

    def _contexts(self, properties: Sequence[Property], among: Bools | bool = True) -> Iterator[Context]:
        judged = ((self.weights > 0) & among).nonzero()[0]
        weights = np.where(self.confirmed, self.weights, -self.weights)[judged]
        return find_contexts(self.sites, self.members[judged], weights, properties, self.settings)

    def _by_tag(self, properties: Sequence[Property]) -> Iterator[Context]:
        """Each part of speech has a morphology of its own. Those that end in the same context are joined."""
        tags = self.sites.column("word.upos", self.members)
        for_verbs = [name for name in properties if name != "word.upos"]
        for_others = [name for name in for_verbs if "subject" not in name]  # only a verb agrees with one
        tags_in: dict[Context, list[str]] = defaultdict(list)
        for tag in tags.take(self.confirmed).counts():
            has_the_tag = tags.codes == tags.codes_of([tag])[0]
            for context in self._contexts(for_verbs if tag in VERBS else for_others, has_the_tag):
                tags_in[_with_sorted_values(context)].append(tag)
        for context, names in tags_in.items():
            further = [tag for tag in self._like_tags(context) if tag not in names]
            yield (Condition("word.upos", (*names, *further)), *context)

    def _like_tags(self, context: Context) -> list[str]:
        """Further tags for a feature that only changes its name, as SubGender=Masc3 to Animacy=Inan.

        An adjective's form does not tell its animacy, so it has no like cases. But the target must have the
        new value on as many of its adjectives as the source has the old one.
        """
        sites, change = self.sites, self.change
        tests_one_feature = len(context) == 1 and ".feats." in context[0].property
        if not isinstance(change, Replace) or not tests_one_feature:
            return []
        tags = sites.corpus["upos"].values

        def by_tag(cases: Ints) -> Ints:
            return np.bincount(sites.column("word.upos", cases).codes, minlength=len(tags))

        inside = sites.meet(context, self.members)
        is_new = sites.outcomes.marked([sites.outcomes.code(change.new)])
        ours = by_tag(self.members[inside])
        theirs = by_tag(sites.with_outcome(is_new, self.target))
        confirmed = by_tag(self.members[inside & self.confirmed])
        denied = by_tag(self.members[inside & self.denied])

        our_words, their_words = np.maximum(sites.corpus.counts("upos")[[self.source, self.target]], 1)
        our_rate, their_rate = ours / our_words, theirs / their_words
        as_often = (our_rate <= AS_OFTEN * their_rate) & (their_rate <= AS_OFTEN * our_rate)
        is_shown = theirs >= self.settings.min_sites
        is_tolerated = denied <= confirmed + AMBIGUOUS_FORMS * ours
        return [tags[code] for code in (as_often & is_shown & is_tolerated).nonzero()[0]]


def _with_sorted_values(context: Context) -> Context:
    """So that equal contexts compare equal. A list of words stays in its order of frequency."""
    return tuple(
        each if each.on(*LEXICAL) else replace(each, values=tuple(sorted(each.values))) for each in context
    )
