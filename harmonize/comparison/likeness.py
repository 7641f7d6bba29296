"""What would another treebank do with this site? Ask its *like cases*.

Within a cell (cells.py) the genre matters little, so two groups' shares of the outcomes can be compared.
A site is in one cell for each likeness, and the cell that speaks most clearly gives the verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harmonize.comparison.cells import NO_ENTRY, Entries
from harmonize.comparison.choice import Likeness
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Sites
from harmonize.treebank.arrays import Bools, Floats, Ints, best_per_group, run_starts

UNKNOWN = -1  # in place of an outcome: the target has no like cases that speak clearly
NO_TWIN = -1


@dataclass(frozen=True)
class Verdicts:
    """What the target does with the like cases of some of the source's sites. All arrays run parallel."""

    sites: Ints
    own: Ints  # the code of the site's outcome
    expected: Ints  # the code of the target's, or UNKNOWN
    entry: Ints  # the like cases that have the expected outcome
    own_entry: Ints  # the like cases that have the site's own outcome
    twin: Ints  # the same site in the target's copy of the sentence, or NO_TWIN

    def __len__(self) -> int:
        return len(self.sites)

    def take(self, chosen: Ints | Bools) -> "Verdicts":
        places = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Verdicts(*[array.take(places) for array in vars(self).values()])

    def contradicted(self) -> "Verdicts":
        """Those that expect another outcome than the site has."""
        return self.take((self.expected >= 0) & (self.expected != self.own))


class LikeCases:
    """One choice's like cases, for all groups at once."""

    def __init__(
        self, sites: Sites, likenesses: Sequence[Likeness], settings: Settings, least_agreement: float
    ) -> None:
        """A cell speaks for a change only if the target's agreement reaches ``least_agreement``."""
        self.sites, self.settings, self.least_agreement = sites, settings, least_agreement
        self.entries = Entries(sites, likenesses, settings.prior)

    def verdicts(self, source: int, target: int) -> Verdicts:
        """For every site of the source."""
        entries, sites = self.entries, self.sites
        own_entry, entry = self._clear_entries(source, target)
        expected = entries.outcome.take(entry)
        expected[0] = UNKNOWN

        # A site's clearest entry is the one with the highest rank.
        rank = np.zeros(len(entries), np.int32)
        rank[own_entry] = np.arange(len(own_entry))
        span = slice(*sites.bounds[source : source + 2])
        best = rank.take(entries.of_site[:, span]).max(axis=0).astype(np.intp)
        return Verdicts(
            sites=sites.in_group(source),
            own=sites.outcomes.codes[span],
            expected=expected.take(best),
            entry=entry.take(best),
            own_entry=own_entry.take(best),
            twin=np.full(len(best), NO_TWIN, np.int32),
        )

    def _clear_entries(self, source: int, target: int) -> tuple[Ints, Ints]:
        """The source's entries in order of clarity, and for each the one that its sites would have there.

        Both start with `NO_ENTRY`, for the sites of which no cell speaks clearly.
        """
        entries = self.entries
        ours = ((entries.counts[:, source] > 0) & (entries.totals[:, target] > 0)).nonzero()[0]
        theirs, clarity = self._compare(ours, source, target)
        clear = (clarity > 0).nonzero()[0]
        steps = (clarity.take(clear) * np.iinfo(np.uint16).max).astype(np.uint16)  # these sort fastest
        clear = clear.take(steps.argsort(kind="stable"))
        own_entry, entry = (np.concatenate(([NO_ENTRY], each.take(clear))) for each in (ours, theirs))
        return own_entry.astype(np.int32), entry.astype(np.int32)

    def _compare(self, own: Ints, source: int, target: int) -> tuple[Ints, Floats]:
        """For each entry: the one that its sites would have in the target, and how clearly.

        Clarity is a product of factors from 0 to 1. All the arrays run over the given entries.
        """
        settings, entries = self.settings, self.entries

        def read(table: Ints, group: int, rows: Ints = own) -> Floats:
            return table[:, group].take(rows).astype(np.float32, copy=False)

        # The share of the entry's outcome in its cell, as `Entries.agreement` estimates it.
        our_share, their_share = read(entries.agreement, source), read(entries.agreement, target)
        our_total, their_total = read(entries.totals, source), read(entries.totals, target)
        predicted = our_share * their_total  # sites with our outcome, if the target did as we do
        avoided = (read(entries.counts, target) <= settings.avoided * predicted).nonzero()[0]
        successor, rise = self._successors(own.take(avoided), source, target)
        their_entry = own.copy()
        their_entry[avoided] = successor
        their_agreement = read(entries.agreement, target, their_entry)

        # How much of our share stays, or goes to the successor. If only a part, the cell mixes constructions.
        accounted_for = np.minimum(their_share / our_share, 1) ** settings.mixed_power
        accounted_for[avoided] = (rise / our_share.take(avoided)).clip(0, 1)
        # The chance that the target would show our outcome if it had it. Its sites come in clumps, so only
        # the root of their number counts. It is squared below, since small cells mislead most often.
        noticeable = 1 - (1 - our_share) ** np.sqrt(their_total)
        # How far the target sticks to one outcome. The root keeps a divided cell from counting for nothing.
        decided = np.sqrt(their_agreement)
        # A cell that is much rarer in the target holds other constructions there.
        comparable = np.minimum(
            settings.as_often * read(entries.rate, target) / read(entries.rate, source), 1
        )

        clarity = accounted_for * noticeable**2 * decided * comparable
        needed = np.full(len(own), settings.clear_agreement, np.float32)
        needed[avoided] = settings.clear_change
        clarity *= clarity >= needed
        is_wavering = their_agreement.take(avoided) < self.least_agreement
        clarity[avoided[is_wavering]] = 0
        clarity *= 1 - settings.large_cell_discount * np.log1p(our_total)
        return their_entry, clarity

    def _successors(self, avoided: Ints, source: int, target: int) -> tuple[Ints, Floats]:
        """For each entry: the one in its cell whose share rises most in the target, and by how much."""
        entries = self.entries
        cells = entries.cell.take(avoided)
        is_concerned = np.zeros(len(entries), bool)  # for each cell
        is_concerned[cells] = True
        rivals = is_concerned.take(entries.cell).nonzero()[0]
        our_share = entries.counts[:, source].take(rivals) / entries.totals[:, source].take(rivals)
        rise = entries.agreement[:, target].take(rivals) - our_share
        # The entries are in the order of their cells, so both lists number the cells alike.
        best_in_cell = best_per_group(run_starts(entries.cell.take(rivals)).cumsum(), rise)
        best = best_in_cell.take(run_starts(cells).cumsum() - 1)
        return rivals.take(best), rise.take(best)
