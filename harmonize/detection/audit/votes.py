"""Count what a site's like cases have, leaving out the site itself."""

from dataclasses import dataclass

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, best_per_group, group

NO_RIVAL = -1


class Counts:
    """How often each pair of numbers occurs."""

    def __init__(self, firsts: Ints, seconds: Ints) -> None:
        self._keys, self.sizes = np.unique(self._key(firsts, seconds), return_counts=True)

    @staticmethod
    def _key(firsts: Ints, seconds: Ints) -> Ints:
        return (firsts.astype(np.int64) << 32) + seconds

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The distinct pairs, in the order of `sizes`."""
        return self._keys >> 32, self._keys & 0xFFFFFFFF

    def of(self, firsts: Ints, seconds: Ints) -> Ints:
        if not len(self._keys):
            return np.zeros(len(firsts), np.int64)
        keys = self._key(firsts, seconds)
        places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self.sizes[places], 0)


@dataclass
class Votes:
    """The outcomes in the cells of one likeness, in the audited treebank or else in its siblings."""

    cell: Ints  # for each site
    outcome: Ints  # for each site
    voters: Ints  # the sites that count
    is_own: bool  # whether they are those of the audited treebank

    def __post_init__(self) -> None:
        self._counts = Counts(self.cell[self.voters], self.outcome[self.voters])
        self._totals = np.bincount(self.cell[self.voters], minlength=int(self.cell.max()) + 1)

    @classmethod
    def once_per_phrase(cls, cell: Ints, outcome: Ints, sites: Ints, phrase: Ints, is_own: bool) -> "Votes":
        """A copied sentence is one decision: it does not vouch for its original, nor outvote others."""
        voters = sites[group(phrase[sites], cell[sites], outcome[sites])[1]]
        return cls(cell, outcome, voters.astype(np.int32), is_own)

    def count(self, sites: Ints, outcomes: Ints) -> tuple[Ints, Ints]:
        """For some audited sites, each with an outcome: its like cases that have it, and all of them."""
        cells = self.cell[sites]
        agreeing, total = self._counts.of(cells, outcomes), self._totals[cells]
        if self.is_own:
            return agreeing - (outcomes == self.outcome[sites]), total - 1
        return agreeing, total

    def rivals(self, sites: Ints, least_share: float) -> Ints:
        """For each site, its cell's commonest outcome other than its own; `NO_RIVAL` if that is rare."""
        cells, outcomes = self._counts.pairs
        is_left: Bools = self._counts.sizes >= least_share * (self._totals[cells] - self.is_own)
        first, second = np.full((2, len(self._totals)), NO_RIVAL, np.int32)
        for commonest in (first, second):
            left = is_left.nonzero()[0]
            best = left[best_per_group(cells[left], self._counts.sizes[left])]
            commonest[cells[best]] = outcomes[best]
            is_left[best] = False
        own_cells = self.cell[sites]
        return np.where(first[own_cells] == self.outcome[sites], second[own_cells], first[own_cells])
