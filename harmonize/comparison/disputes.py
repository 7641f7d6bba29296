"""A *dispute* is a context in which one group, the source, needs one change to agree with another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Change, Choice, Replace
from harmonize.comparison.contexts import find_contexts, narrowed
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.likeness import NO_TWIN, UNKNOWN, LikeCases, Verdicts
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.treebank.arrays import Bools, Floats, Ints, distinct, group

VERBS = ("VERB", "AUX")


class Comparison:
    """One choice in one corpus."""

    def __init__(self, choice: Choice[Any], corpus: Corpus, settings: Settings) -> None:
        self.choice, self.corpus, self.settings = choice, corpus, settings
        self.sites = choice.sites(corpus)
        self.like_cases = LikeCases(
            self.sites, choice.likenesses(), settings, settings.word_agreement if choice.lexical else 0
        )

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
        return Dispute(
            self, change, (), source, target, verdicts.take(applies), confirmed, int(confirmed.sum())
        )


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

        A member's *support* is 1, less if its like cases are fewer than its form's members, and more if it
        has a twin. The members with one form then share the root of their summed support.
        """
        verdicts, settings = self.verdicts, self.comparison.settings
        is_judged = verdicts.expected != UNKNOWN
        forms = self.sites.column(f"{self.comparison.choice.anchors[0]}.form", self.members).codes
        peers = group(forms, is_judged)[0]
        counts = self.comparison.like_cases.entries.counts
        like_cases = np.minimum(counts[verdicts.entry, self.target], counts[verdicts.own_entry, self.source])
        unpaired_peers = np.maximum(np.bincount(peers, ~self.paired), 1)[peers]
        support = np.where(self.paired, settings.twin_evidence, np.minimum(like_cases / unpaired_peers, 1))
        weights = support / np.sqrt(np.maximum(np.bincount(peers, support), 1))[peers] * is_judged
        third = self.denied & ~self.paired & (verdicts.expected != self.sites.outcomes.codes[self.members])
        third &= not self.comparison.choice.lexical
        return weights * np.where(third, settings.third_outcome, 1)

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
        tags_in: dict[Context, list[str]] = defaultdict(list)
        for tag in tags.take(self.confirmed).counts():
            # Only a verb agrees with a subject.
            others = [
                name for name in properties if name != "word.upos" and (tag in VERBS or "subject" not in name)
            ]
            for context in self._contexts(others, tags.codes == tags.codes_of([tag])[0]):
                tags_in[
                    tuple(
                        replace(each, values=tuple(sorted(each.values))) if not each.on(*LEXICAL) else each
                        for each in context
                    )
                ].append(tag)
        for context, names in tags_in.items():
            yield (Condition("word.upos", (*names, *self._like_tags(context, names))), *context)

    def _like_tags(self, context: Context, known: Sequence[str]) -> list[str]:
        """Further tags for a feature that only changes its name, as SubGender=Masc3 to Animacy=Inan.

        An adjective's form does not tell its animacy, so it has no like cases. But the target must have the
        new value on as many of its adjectives as the source has the old one.
        """
        sites, change = self.sites, self.change
        if not isinstance(change, Replace) or len(context) != 1 or ".feats." not in context[0].property:
            return []
        inside = sites.meet(context, self.members)
        tags = sites.column("word.upos", self.members[inside])
        new = sites.with_outcome(sites.outcomes.marked([sites.outcomes.code(change.new)]), self.target)
        ours, confirmed, denied, theirs = (
            np.bincount(codes, minlength=len(tags.values))
            for codes in (
                tags.codes,
                tags.codes[self.confirmed[inside]],
                tags.codes[self.denied[inside]],
                sites.column("word.upos", new).codes,
            )
        )
        here, there = np.maximum(sites.corpus.counts("upos")[[self.source, self.target]], 1)
        as_often = (ours / here <= 2 * theirs / there) & (theirs / there <= 2 * ours / here)
        alike = as_often & (theirs >= self.comparison.settings.min_sites) & (denied <= confirmed + ours / 4)
        return [tags.values[code] for code in alike.nonzero()[0] if tags.values[code] not in known]
