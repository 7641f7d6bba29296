"""A finding before it is put into words: where the disputed sites are, and which treebanks do what."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice, Convention
from harmonize.comparison.sites import Context, Sites
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import Ints, distinct

Pair = tuple[int, int]  # two groups: the source and the target


@dataclass(eq=False)
class Side:
    """One way of annotating the finding's sites."""

    does: str
    outcomes: list[Any]
    cases: Ints  # the sites in the context that have one of the outcomes, in all treebanks
    groups: list[int] = field(default_factory=list)  # the treebanks that do it this way
    in_dispute: bool = True  # False if the others often do it too, so that only their own way is at issue

    @classmethod
    def of(cls, choice: Choice[Any], sites: Sites, outcomes: list[Any], context: Context) -> "Side":
        return cls(choice.describe(outcomes), outcomes, sites.cases(outcomes, context))


@dataclass(eq=False)
class FindingDraft:
    choice: Choice[Any]
    sites: Sites
    context: Context
    sides: list[Side]
    pair: Pair  # the treebanks that show the first two sides best
    convention: Convention | None = None  # these two describe a finding that goes word by word
    listed: dict[tuple[str, ...], tuple[Any, Any]] = field(default_factory=dict)  # each word's two outcomes
    companions: list["FindingDraft"] = field(default_factory=list)  # about the same words, in other columns

    @property
    def counts(self) -> Ints:
        """A row for each side, with its number of cases in each treebank."""
        return np.array([self.sites.per_group(side.cases) for side in self.sides])

    def side_of(self, group: int) -> int | None:
        return next((number for number, side in enumerate(self.sides) if group in side.groups), None)

    def own_cases(self, side: Side, groups: Sequence[int] | None = None) -> Ints:
        """A side's cases in the treebanks that take it, or in those given."""
        wanted = np.zeros(self.sites.corpus.groups, bool)
        wanted[list(side.groups if groups is None else groups)] = True
        return side.cases[wanted[self.sites.group[side.cases]]]

    @cached_property
    def disputed_sites(self) -> Ints:
        return np.concatenate([self.own_cases(side) for side in self.sides if side.in_dispute])

    @cached_property
    def words(self) -> Ints:
        """The rows of the words in dispute, on all sides."""
        rows = [self.sites.rows(role, self.disputed_sites) for role in self.choice.anchors]
        return distinct(np.concatenate(rows))

    @property
    def is_mixed(self) -> bool:
        """Whether the treebank that shows the first side best often takes the second side too."""
        first, second = self.counts[:2, self.pair[0]]
        return bool(second > first / 2)

    def compacted(self) -> "FindingDraft":
        """The same draft with only the sites in its context, so that the others can be freed."""
        kept = self.sites.within(self.context, np.arange(len(self.sites)))
        sides = [replace(side, cases=kept.searchsorted(side.cases)) for side in self.sides]
        return replace(self, sites=self.sites.take(kept), sides=sides)

    def take_sides(self, settings: ReportSettings) -> bool:
        """Give each treebank the side that it clearly takes, if any. False unless the pair is at odds."""
        counts = self.counts
        totals = counts.sum(axis=0)
        share = counts[0] / np.maximum(totals, 1)  # of the first side, in each treebank
        source, target = self.pair
        # The less categorical the source is, the more strictly must the others avoid what it does.
        tolerated = settings.avoided * share[source] ** settings.mixed_power
        both_show_their_way = counts[0, source] > 0 and counts[1, target] >= settings.min_sites - 1
        if share[target] > tolerated or not both_show_their_way:
            return False
        is_mixed = self.is_mixed
        self.sides[1].in_dispute &= not is_mixed

        # These arrays run over the treebanks.
        least_share = share[source] * (1 / 2 if is_mixed else 1 - settings.avoided)
        has_first = (share >= least_share) & (totals >= settings.min_sites)
        lacks_first = (share <= tolerated) & (totals * share[source] >= settings.min_sites)
        has_first[source] = lacks_first[target] = True
        usual_other_side = counts[1:].argmax(axis=0) + 1
        usual_other_side[target] = 1
        self.sides[0].groups = has_first.nonzero()[0].tolist()
        for number, side in enumerate(self.sides[1:], 1):
            side.groups = (lacks_first & (usual_other_side == number)).nonzero()[0].tolist()
        for name in ("disputed_sites", "words"):  # cached, and dependent on the sides
            self.__dict__.pop(name, None)
        return True
