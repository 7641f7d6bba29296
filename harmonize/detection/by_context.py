"""Findings that a context describes: one for each disagreement, however many treebanks take part."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from harmonize.comparison.choice import Change
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.comparison.significance import could_be_significant, evidence
from harmonize.comparison.sites import Context, Sites
from harmonize.detection.drafts import FindingDraft, Pair, Side
from harmonize.detection.restating import final_context, restated_parts
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import Bools, Ints, is_among

UNCLAIMED = -1


class ContextFinder:
    """Goes through the changes between all pairs, the largest first. Each finding claims its sites."""

    def __init__(self, comparison: Comparison, all_sites: Sites, settings: ReportSettings) -> None:
        """``comparison`` may be of a sample. ``all_sites`` are those of the whole treebanks."""
        self.comparison, self.all_sites, self.settings = comparison, all_sites, settings
        self.choice = comparison.choice
        self._verdicts: dict[Pair, Verdicts] = {}
        self.drafts: list[FindingDraft] = []
        # For each of the comparison's sites, the number of the draft that has it.
        self._claimed_by = np.full(len(comparison.sites), UNCLAIMED, np.int16)

    def find(self, verdicts: dict[Pair, Verdicts]) -> list[FindingDraft]:
        self._verdicts = verdicts
        contradicted = {pair: each.contradicted() for pair, each in verdicts.items()}
        for pair, change in self._changes_by_size(contradicted):
            dispute = self.comparison.dispute(change, contradicted[pair], *pair)
            confirmed = dispute.take(dispute.confirmed)
            if self._is_news(confirmed):
                self._search(change, pair)
        return self.drafts

    def _changes_by_size(self, contradicted: dict[Pair, Verdicts]) -> list[tuple[Pair, Change]]:
        sizes = Counter[tuple[Pair, Change]]()
        for pair, verdicts in contradicted.items():
            for change, size in self.comparison.changes(verdicts).items():
                if size >= self.settings.min_sites and self.choice.is_reported(change):
                    sizes[pair, change] = size
        return [key for key, _ in sizes.most_common()]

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
        outcomes = confirmed.new_outcomes
        is_known = any(outcome in side.outcomes for side in draft.sides for outcome in outcomes)
        if is_known or draft.side_of(confirmed.target) is not None:
            return
        own = confirmed.take(self._claimed_by[confirmed.members] == number)
        claimed = (self._claimed_by == number).nonzero()[0]
        in_source = self.comparison.sites.per_group(claimed)[confirmed.source]
        if len(own.members) < in_source / 2 or not could_be_significant(own):
            return
        side = self._side(outcomes, draft.context)
        wider = replace(draft, sides=[*map(replace, draft.sides), side])
        if wider.take_sides(self.settings) and side.groups:  # a side that nobody takes is no variant
            self.drafts[number] = wider
            self._claim(number)

    def _search(self, change: Change, pair: Pair) -> None:
        whole = self.comparison.dispute(change, self._verdicts[pair], *pair)
        is_done = whole.confirmed & self._is_claimed(whole.members)
        whole = whole.take(~is_done)
        for dispute in restated_parts(whole, self.settings):
            self._record(dispute)

    def _record(self, dispute: Dispute) -> None:
        """Make a draft of the dispute, if its context shows the contrast and no other draft has its sites."""
        draft = self._draft(dispute)
        if draft is None:
            return
        is_one_sided = not draft.sides[1].in_dispute
        if is_one_sided and evidence(dispute) < self.settings.one_sided_evidence:
            return
        for side, group in zip(draft.sides, draft.pair, strict=True):
            cases = dispute.sites.cases(side.outcomes, draft.context, group)
            if side.in_dispute and self._is_claimed(cases).mean() >= 1 - self.settings.same_words:
                return
        self.drafts.append(draft)
        self._claim(len(self.drafts) - 1)

    def _draft(self, dispute: Dispute) -> FindingDraft | None:
        """None if the context does not set the two treebanks apart."""
        context = final_context(dispute)
        old, new = self._avoided_outcomes(dispute, context), dispute.new_outcomes
        ours = dispute.sites.cases(old, context, dispute.source)
        theirs = dispute.sites.cases(new, context, dispute.target)

        # A feature's witnesses are the same words. A label's come from wider cells, so fewer lie inside.
        least_share = 1 / 2 if self.choice.lexical else self.settings.avoided
        witnesses_inside = is_among(dispute.witnesses, theirs).sum()
        if witnesses_inside < least_share * min(len(dispute.witnesses), len(ours)):
            return None  # the context names other words in the target than those that showed the difference

        our_side, their_side = self._side(old, context), self._side(new, context)
        their_side.in_dispute = self._correspond(dispute, theirs)
        pair = dispute.source, dispute.target
        draft = FindingDraft(self.choice, self.all_sites, context, [our_side, their_side], pair)
        return draft if draft.take_sides(self.settings) else None

    def _avoided_outcomes(self, dispute: Dispute, context: Context) -> list[Any]:
        """The old outcomes, less those that the target has too: it may leave out only the indicative."""
        sites = dispute.sites

        def rate(outcome: Any, group: int) -> float:
            return len(sites.cases([outcome], context, group)) / int(np.diff(sites.bounds)[group])

        def is_avoided(outcome: Any) -> bool:
            return rate(outcome, dispute.target) <= self.settings.avoided * rate(outcome, dispute.source)

        commonest, *others = dispute.old_outcomes
        return [commonest, *filter(is_avoided, others)]

    def _correspond(self, dispute: Dispute, theirs: Ints) -> bool:
        """Whether the target's cases are in dispute too: the source has the old outcome for their like."""
        reverse = self._verdicts[dispute.target, dispute.source]
        places = reverse.sites.searchsorted(theirs)
        is_new = dispute.sites.outcomes.marked(reverse.own[places])
        expected = reverse.expected[places]

        # These run over those of the target's cases that the source has a verdict on.
        expected = expected[expected != UNKNOWN]
        expects_old = dispute.is_old[expected]
        expects_a_third = ~expects_old & ~is_new[expected]

        is_mostly_old = expects_old.sum() >= len(expected) / 2
        has_a_third_way = expects_a_third.sum() > (1 - self.settings.same_words) * len(expected)
        return bool(is_mostly_old and not has_a_third_way)

    def _is_claimed(self, cases: Ints) -> Bools:
        return self._claimed_by.take(cases) != UNCLAIMED

    def _claim(self, number: int) -> None:
        draft, sites = self.drafts[number], self.comparison.sites
        for side in draft.sides:
            cases = side.cases if sites is draft.sites else sites.cases(side.outcomes, draft.context)
            self._claimed_by[cases[~self._is_claimed(cases)]] = number

    def _side(self, outcomes: list[Any], context: Context) -> Side:
        return Side.of(self.choice, self.all_sites, outcomes, context)
