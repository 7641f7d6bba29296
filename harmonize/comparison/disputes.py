"""A *dispute* is a context in which one group, the source, needs one change to agree with another."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.comparison.choice import Cases, Change, Choice
from harmonize.comparison.contexts import narrowed
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.likeness import NO_TWIN, UNKNOWN, LikeCases, Verdicts
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Sites
from harmonize.comparison.twins import RESTRUCTURED
from harmonize.treebank.arrays import Bools, Floats, Ints, distinct, group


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

    @property
    def is_mostly_paired(self) -> bool:
        """Whether shared sentences give most of the confirmations."""
        return bool((self.confirmed & self.paired).sum() > self.confirmed.sum() / 2)

    @property
    def compares_the_very_words(self) -> bool:
        """Genre cannot explain a word's lemma or features, nor anything in a shared sentence."""
        return self.choice.lexical or self.is_mostly_paired

    @property
    def context_but_the_outcome(self) -> Context:
        """Without the conditions on the very cell in dispute."""
        return tuple(each for each in self.context if each.property not in self.choice.shown_by)

    @cached_property
    def witnesses(self) -> Ints:
        """The target's sites that confirm the change."""
        entries = self.verdicts.entry[self.confirmed & ~self.paired]
        like_cases = self.comparison.like_cases.entries.members(entries, self.target)
        twins = self.verdicts.twin[self.confirmed & self.paired]
        return distinct(np.concatenate((like_cases, twins)))

    @property
    def same_words_in_target(self) -> Ints:
        """For each member, the target's independent sites in its cell of the first likeness."""
        entries = self.comparison.like_cases.entries
        return entries.totals[entries.of_site[0, self.members], self.target]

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

    def holds_in_target(self, condition: Condition) -> bool:
        """Whether a condition describes the target's cases too, and not only the source's."""
        holds = self.sites.meet([condition], self.witnesses)
        return bool(holds.mean() >= 1 - self.settings.avoided)

    def take(self, chosen: Bools) -> "Dispute":
        places = chosen.nonzero()[0]
        if len(places) == len(chosen):
            return self
        return replace(self, verdicts=self.verdicts.take(places), confirmed=self.confirmed.take(places))

    def within(self, *conditions: Condition) -> "Dispute":
        """The part of the dispute that meets further conditions."""
        part = self.take(self.sites.meet(conditions, self.members))
        return replace(part, context=narrowed(self.context, conditions))
