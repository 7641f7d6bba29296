"""Findings that a context describes: one for each disagreement, however many treebanks take part."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.choice import Change
from harmonize.comparison.contexts import separating_context
from harmonize.comparison.controls import (
    Rejected,
    controlled,
    could_be_significant,
    evidence,
    holds_in_target,
)
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import Ints

UNCLAIMED = -1
SAME_VALUES = 0.3  # two treebanks fill a column alike if their values overlap this much

Pair = tuple[int, int]


class ContextFinder:
    """Goes through the changes between all pairs, the largest first. Each finding claims its sites."""

    def __init__(self, comparison: Comparison, all_sites: Sites, settings: ReportSettings) -> None:
        """``comparison`` may be of a sample. ``all_sites`` are those of the whole treebanks."""
        self.comparison, self.all_sites, self.settings = comparison, all_sites, settings
        self.choice = comparison.choice
        self._verdicts: dict[Pair, Verdicts] = {}
        self.drafts: list[FindingDraft] = []
        self._claimed_by = np.full(len(comparison.sites), UNCLAIMED, np.int16)

    def find(self, verdicts: dict[Pair, Verdicts]) -> list[FindingDraft]:
        comparison, self._verdicts = self.comparison, verdicts
        contradicted = {pair: comparison.contradicted(each) for pair, each in verdicts.items()}
        changes = [
            (size, pair, change)
            for pair, each in contradicted.items()
            for change, size in comparison.changes(each).items()
            if size >= self.settings.min_sites and self.choice.is_reported(change)
        ]
        for _, pair, change in sorted(changes, key=lambda item: -item[0]):
            suspects = comparison.dispute(change, contradicted[pair], *pair)
            if self._is_news(suspects.take(suspects.confirmed)):
                self._search(change, verdicts[pair], pair)
        return self.drafts

    def _is_news(self, confirmed: Dispute) -> bool:
        """Whether enough is left once earlier findings have their sites. One of them may gain a side."""
        claimants = self._claimed_by[confirmed.members]
        claimed = claimants[claimants != UNCLAIMED]
        if len(claimed):
            self._add_side(int(np.bincount(claimed).argmax()), confirmed)
        if len(claimed) >= self.settings.same_words * len(claimants):
            return False
        return could_be_significant(confirmed.take(claimants == UNCLAIMED))

    def _add_side(self, number: int, confirmed: Dispute) -> None:
        """A third treebank may annotate a finding's sites in a third way."""
        draft = self.drafts[number]
        outcomes = self._new_outcomes(confirmed)
        is_known = any(outcome in side.outcomes for side in draft.sides for outcome in outcomes)
        if is_known or draft.side_of(confirmed.target) is not None:
            return
        own = confirmed.take(self._claimed_by[confirmed.members] == number)
        in_source = self.comparison.sites.per_group((self._claimed_by == number).nonzero()[0])[
            confirmed.source
        ]
        if 2 * len(own.members) >= in_source and could_be_significant(own):
            draft.sides.append(self._side(outcomes, draft.context, self.all_sites))
            draft.take_sides(self.settings)
            self._claim(number)

    def _search(self, change: Change, verdicts: Verdicts, pair: Pair) -> None:
        whole = self.comparison.dispute(change, verdicts, *pair)
        whole = whole.take(~whole.confirmed | (self._claimed_by[whole.members] == UNCLAIMED))
        properties = self._shared_properties(*pair)
        for dispute in _comparable_parts(whole, properties):
            dispute = _plainly(self._without_the_undisputed(dispute, properties))
            if dispute.confirmed.any():
                self._record(dispute)

    def _shared_properties(self, source: int, target: int) -> list[Property]:
        """A finding's context must mean the same in both treebanks."""
        corpus = self.comparison.corpus
        outcome = self.choice.shown_by

        def is_shared(attribute: str) -> bool:
            may_differ = attribute in ("lemma", "xpos", "form", "ending") or attribute.startswith("feats.")
            return not may_differ or corpus.overlap(attribute, source, target) >= SAME_VALUES / (
                3 if attribute == "form" else 1
            )

        return [
            name
            for name in self.choice.properties(corpus)
            if name in outcome or is_shared(name.partition(".")[2])
        ]

    def _without_the_undisputed(self, dispute: Dispute, properties: list[Property]) -> Dispute:
        """Narrow a context in which the source has the new outcome too, or the target the old one.

        A few determiners tagged PRON are a matter of those words, and not of all that are labelled det.
        """
        sites, context = dispute.sites, self._without_outcome(dispute.context)
        old, new = self._old_outcomes(dispute), self._new_outcomes(dispute)
        undisputed = np.concatenate(
            [_cases(sites, new, context, dispute.source), _cases(sites, old, context, dispute.target)]
        )
        disputed = np.concatenate((dispute.members[dispute.confirmed], dispute.witnesses))
        disputed = disputed[sites.meet(context, disputed)]
        if len(undisputed) <= (1 - self.settings.purity) * min(len(disputed), dispute.confirmed.sum()):
            return dispute
        usable = [name for name in properties if name not in self.choice.shown_by]
        confirmed, role = dispute.members[dispute.confirmed], self.choice.anchors[0]
        part = dispute.within(*separating_context(sites, confirmed, undisputed, role, usable, self.settings))
        return part if part.confirmed.sum() >= self.settings.same_words * len(confirmed) else dispute

    def _record(self, dispute: Dispute) -> None:
        old, new = self._old_outcomes(dispute), self._new_outcomes(dispute)
        context = self._without_idle_conditions(dispute, old + new)
        sides = [self._side(outcomes, context, self.all_sites) for outcomes in (old, new)]
        draft = FindingDraft(self.choice, self.all_sites, context, sides, (dispute.source, dispute.target))
        ours, theirs = (
            _cases(dispute.sites, old, context, dispute.source),
            _cases(dispute.sites, new, context, dispute.target),
        )
        if 2 * np.isin(dispute.witnesses, theirs).sum() < min(len(dispute.witnesses), len(ours)):
            return  # the context names other words in the target than those that showed the difference
        sides[1].in_dispute = self._correspond(dispute, theirs)
        if not draft.take_sides(self.settings):
            return
        # That only one side is in dispute is a weaker sign, which genre can give too.
        is_weak = not sides[1].in_dispute and evidence(dispute) < 3 * self.settings.evidence
        claimed = [
            (self._claimed_by[cases] != UNCLAIMED).mean()
            for cases in (ours, theirs)[: 1 + sides[1].in_dispute]
        ]
        if not is_weak and max(claimed) < 1 - self.settings.same_words:
            self._keep(draft)

    def _keep(self, draft: FindingDraft) -> None:
        """A further list of words with the same two outcomes makes an earlier finding's list longer."""
        for number, earlier in enumerate(self.drafts):
            ways = [[side.outcomes for side in each.sides] for each in (earlier, draft)]
            context = _with_both_lists(earlier.context, draft.context)
            if context and earlier.pair == draft.pair and ways[0] == ways[1]:
                sides = [self._side(side.outcomes, context, self.all_sites) for side in earlier.sides]
                sides[1].in_dispute = earlier.sides[1].in_dispute
                joined = replace(earlier, context=context, sides=sides)
                if joined.take_sides(self.settings):
                    self.drafts[number] = joined
                    self._claim(number)
                    return
        self.drafts.append(draft)
        self._claim(len(self.drafts) - 1)

    def _correspond(self, dispute: Dispute, theirs: Ints) -> bool:
        """Whether the target's cases are in dispute too: the source has the old outcome for their like."""
        reverse = self._verdicts[dispute.target, dispute.source]
        expected = reverse.expected[reverse.sites.searchsorted(theirs)]
        old = dispute.sites.outcomes.marked(dispute.sites.outcomes.codes[dispute.members])
        judged = expected[expected != UNKNOWN]
        is_new = dispute.sites.outcomes.marked(dispute.sites.outcomes.codes[theirs])[judged]
        has_a_third_way = (~old[judged] & ~is_new).sum() > (1 - self.settings.same_words) * len(judged)
        return bool(2 * old[judged].sum() >= len(judged)) and not has_a_third_way

    def _without_idle_conditions(self, dispute: Dispute, outcomes: list[Any]) -> Context:
        """Drop each condition, but for the word's tag, that leaves out next to nothing."""
        sites, context = dispute.sites, self._without_outcome(dispute.context)
        if len(context) < 2:
            return context
        cases = np.concatenate(
            [_cases(sites, outcomes, (), group) for group in (dispute.source, dispute.target)]
        )
        met = {condition: sites.meet([condition], cases) for condition in context}
        size = np.logical_and.reduce(list(met.values())).sum()
        for condition in sorted(context, key=lambda each: each.on(*LEXICAL) and not each.negated):
            others = [holds for other, holds in met.items() if other != condition]
            is_tag = condition.property == "word.upos" and not condition.negated
            if (
                others
                and not is_tag
                and np.logical_and.reduce(others).sum() * (1 + self.settings.purity) / 2 <= size
            ):
                del met[condition]
        return tuple(met)

    def _claim(self, number: int) -> None:
        draft, sites = self.drafts[number], self.comparison.sites
        for side in draft.sides:
            cases = (
                side.cases if sites is draft.sites else self._side(side.outcomes, draft.context, sites).cases
            )
            self._claimed_by[cases[self._claimed_by[cases] == UNCLAIMED]] = number

    def _side(self, outcomes: list[Any], context: Context, sites: Sites) -> Side:
        return Side(self.choice.describe(outcomes), outcomes, _cases(sites, outcomes, context))

    def _without_outcome(self, context: Context) -> Context:
        return tuple(condition for condition in context if condition.property not in self.choice.shown_by)

    @staticmethod
    def _old_outcomes(dispute: Dispute) -> list[Any]:
        outcomes = dispute.sites.outcomes
        return outcomes.by_frequency(outcomes.codes[dispute.members])

    @staticmethod
    def _new_outcomes(dispute: Dispute) -> list[Any]:
        return dispute.sites.outcomes.by_frequency(dispute.verdicts.expected[dispute.confirmed])


def _with_both_lists(first: Context, second: Context) -> Context:
    """Two contexts as one, if all that they differ in is the words that they list. Otherwise empty."""
    ours, theirs = ([each for each in a if each not in b] for a, b in ((first, second), (second, first)))
    if len(ours) != 1 or len(theirs) != 1 or ours[0].property != theirs[0].property:
        return ()
    if not ours[0].on(*LEXICAL) or ours[0].negated or theirs[0].negated:
        return ()
    both = replace(ours[0], values=tuple(dict.fromkeys(ours[0].values + theirs[0].values)))
    return tuple(both if each == ours[0] else each for each in first)


def _comparable_parts(whole: Dispute, properties: list[Property]) -> list[Dispute]:
    """The parts that pass the controls, in terms that hold for the target's own cases too.

    A feature that the treebanks dispute as well would name other words on each side, so the search is
    repeated without it. A part that can be described in no other way keeps its first context.
    """
    parts = []
    for part in whole.pure_parts(properties):
        try:
            parts.append(controlled(part))
        except Rejected:
            continue
    unshared = {name for part in parts for name in _unshared_properties(part) if name in properties}
    if not unshared:
        return parts
    better = _comparable_parts(whole, [name for name in properties if name not in unshared])
    described = [site for part in better for site in part.members.tolist()]
    return better + [part for part in parts if np.isin(part.members, described).mean() < 1 / 2]


def _unshared_properties(dispute: Dispute) -> Iterator[Property]:
    """Those in its context that are annotation, and that many of the target's own cases have otherwise."""
    for condition in dispute.context:
        is_annotation = condition.on("upos", "lemma", "xpos") or ".feats." in condition.property
        is_outcome = condition.property in dispute.comparison.choice.shown_by
        # One label can decide a word's case. A list of them only stands in for a kind of word.
        is_stand_in = dispute.comparison.choice.lexical and condition.on("udeprel") and condition.values[2:]
        if is_stand_in or (is_annotation and not is_outcome and not holds_in_target(condition, dispute)):
            yield condition.property


def _cases(sites: Sites, outcomes: list[Any], context: Context, group: int | None = None) -> Ints:
    """The sites in a context that have one of some outcomes, in one group or in all."""
    codes = [code for outcome in outcomes if (code := sites.outcomes.code(outcome)) >= 0]
    cases = sites.with_outcome(sites.outcomes.marked(codes), group)
    for condition in context:
        cases = cases[sites.meet([condition], cases)]
    return cases


def _plainly(dispute: Dispute) -> Dispute:
    """Prefer what a linguist would say: a closed list of words to an ending or XPOS, and always the tag."""
    settings, role = dispute.comparison.settings, dispute.comparison.choice.anchors[0]
    confirmed = dispute.members[dispute.confirmed]

    def commonest(attribute: str, most: int) -> Condition | None:
        """The fewest values that all but cover the sites, if they are few enough."""
        counts = dispute.sites.column(f"{role}.{attribute}", confirmed).counts()
        covered = np.cumsum(list(counts.values())) >= (1 + settings.purity) / 2 * len(confirmed)
        needed = int(covered.argmax()) + 1
        return (
            Condition(f"{role}.{attribute}", tuple(counts)[:needed])
            if needed <= most and "_" not in counts
            else None
        )

    if not len(confirmed):
        return dispute
    for condition in dispute.context:  # "labelled mark" says more than "labelled mark, fixed or ccomp"
        if condition.on("udeprel", "xpos") and not condition.negated and condition.property.startswith(role):
            usual = commonest(condition.property.partition(".")[2], len(condition.values))
            dispute = dispute.within(usual) if usual else dispute
    own = [each for each in dispute.context if each.property.startswith(f"{role}.")]
    obscure = [each for each in own if each.on("ending", "xpos") or each.negated]
    is_listed = any(each.on(*LEXICAL) and not each.negated for each in own)
    if is_listed:
        return dispute
    if words := commonest("form", settings.max_listed // 2 if obscure else settings.min_words):
        stand_ins = [each for each in obscure if each.on("ending", "xpos", *LEXICAL)]
        context = tuple(each for each in dispute.context if each not in stand_ins)
        dispute = replace(dispute, context=context).within(words)
    if f"{role}.upos" not in dispute.comparison.choice.shown_by and (tags := commonest("upos", 2)):
        tagged = dispute.within(tags)
        dispute = dispute if tags.property in _unshared_properties(tagged) else tagged
    return dispute
