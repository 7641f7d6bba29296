"""A *dispute* is a context in which one group, the source, needs one change to agree with another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Change, Choice
from harmonize.comparison.contexts import find_contexts, narrowed
from harmonize.comparison.corpus import Corpus, codes_of
from harmonize.comparison.likeness import NO_TWIN, UNKNOWN, LikeCases, Verdicts
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.treebank.arrays import Bools, Floats, Ints, distinct, group


class Comparison:
    """One choice in one corpus."""

    def __init__(self, choice: Choice[Any], corpus: Corpus, settings: Settings) -> None:
        self.choice, self.corpus, self.settings = choice, corpus, settings
        self.sites = choice.sites(corpus)
        self.like_cases = LikeCases(self.sites, choice.likenesses(), settings)

    def contradicted(self, verdicts: Verdicts) -> Verdicts:
        """Those that expect another outcome than the site has."""
        own = self.sites.outcomes.codes.take(verdicts.sites)
        return verdicts.take(((verdicts.expected >= 0) & (verdicts.expected != own)).nonzero()[0])

    def changes(self, verdicts: Verdicts) -> Counter[Change]:
        """For each change, the number of independent sites that it would bring into agreement."""
        outcomes, verdicts = self.sites.outcomes, self.contradicted(verdicts)
        old, new = outcomes.codes[verdicts.sites], verdicts.expected
        pairs, samples = group(old, new)
        sizes = np.bincount(pairs, self.sites.independent[verdicts.sites]).astype(int)
        counts: Counter[Change] = Counter()
        for x, y, size in zip(old[samples].tolist(), new[samples].tolist(), sizes.tolist(), strict=True):
            for change in self.choice.changes(outcomes.values[x], outcomes.values[y]):
                counts[change] += size
        return counts

    def dispute(self, change: Change, verdicts: Verdicts, source: int, target: int) -> "Dispute":
        """The change without a context: at all the sites that it applies to."""
        own = self.sites.outcomes.codes.take(verdicts.sites)
        results = change.results(self.sites.outcomes, own)
        applies = (results != own).nonzero()[0]
        confirmed = results[applies] == verdicts.expected[applies]
        return Dispute(self, change, (), source, target, verdicts.take(applies), confirmed)


@dataclass(eq=False)
class Dispute:
    comparison: Comparison
    change: Change
    context: Context
    source: int
    target: int
    verdicts: Verdicts  # of the source's sites in the context that the change applies to
    confirmed: Bools  # for each of those: the target's like cases have the change's result

    @property
    def sites(self) -> Sites:
        return self.comparison.sites

    @property
    def members(self) -> Ints:
        """The source's sites that the change would be made at."""
        return self.verdicts.sites

    @cached_property
    def denied(self) -> Bools:
        """For each member: the target's like cases have something other than the change's result."""
        return ~self.confirmed & (self.verdicts.expected != UNKNOWN)

    @cached_property
    def paired(self) -> Bools:
        """For each member: its verdict comes from the target's copy of the same sentence."""
        return (self.verdicts.twin != NO_TWIN) | (self.verdicts.expected < UNKNOWN)

    @cached_property
    def witnesses(self) -> Ints:
        """The target's sites that confirm the change."""
        alike = self.comparison.like_cases.members(
            self.verdicts.entry[self.confirmed & ~self.paired], self.target
        )
        return distinct(np.concatenate((alike, self.verdicts.twin[self.confirmed & self.paired])))

    @cached_property
    def weights(self) -> Floats:
        """Each member's weight as evidence, so that one frequent word cannot vouch for all the others.

        The members with one form share the root of their number, or of their like cases'.
        """
        verdicts, settings = self.verdicts, self.comparison.settings
        forms = self.sites.column(f"{self.comparison.choice.anchors[0]}.form", self.members).codes
        peers = group(forms, self.paired, verdicts.expected == UNKNOWN)[0]
        size = np.bincount(peers)[peers]
        counts = self.comparison.like_cases.entries.counts
        like_cases = np.minimum(counts[verdicts.entry, self.target], counts[verdicts.own_entry, self.source])
        support = np.where(self.paired, size * settings.twin_weight**2, np.minimum(like_cases, size))
        third = self.denied & ~self.paired & (verdicts.expected != self.sites.outcomes.codes[self.members])
        third &= not self.comparison.choice.lexical
        return np.sqrt(support) / size * (verdicts.expected != UNKNOWN) * np.where(third, settings.third, 1)

    def take(self, chosen: Bools) -> "Dispute":
        return replace(self, verdicts=self.verdicts.take(chosen), confirmed=self.confirmed[chosen])

    def within(self, *conditions: Condition) -> "Dispute":
        """The part of the dispute that meets further conditions."""
        part = self.take(self.sites.meet(conditions, self.members))
        return replace(part, context=narrowed(self.context, conditions))

    def pure_parts(self, properties: Sequence[Property]) -> Iterator["Dispute"]:
        """The contexts in which the target all but always confirms the change. They share no member."""
        rest = self
        for context in (
            self._by_tag(properties) if self.comparison.choice.lexical else self._contexts(properties)
        ):
            yield rest.within(*context)
            rest = rest.take(~self.sites.meet(context, rest.members))

    def _contexts(self, properties: Sequence[Property], among: Bools | bool = True) -> Iterator[Context]:
        judged = ((self.weights > 0) & among).nonzero()[0]
        weights = np.where(self.confirmed, self.weights, -self.weights)[judged]
        return find_contexts(self.sites, self.members[judged], weights, properties, self.comparison.settings)

    def _by_tag(self, properties: Sequence[Property]) -> Iterator[Context]:
        """Each part of speech has a morphology of its own. Those that end in the same context are joined."""
        tags = self.sites.column("word.upos", self.members)
        others = [name for name in properties if name != "word.upos"]
        tags_in: dict[Context, list[str]] = defaultdict(list)
        for tag in tags.take(self.confirmed).counts():
            for context in self._contexts(others, tags.codes == codes_of(tags, [tag])[0]):
                tags_in[
                    tuple(
                        replace(each, values=tuple(sorted(each.values))) if not each.on(*LEXICAL) else each
                        for each in context
                    )
                ].append(tag)
        return ((Condition("word.upos", tuple(names)), *context) for context, names in tags_in.items())
