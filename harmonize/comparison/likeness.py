"""What would another treebank do with this site? Ask its *like cases*.

Each likeness sorts the sites into *cells*, such as all the words "that" before a DET. Within a cell the
genre matters little, so two groups' shares of the outcomes can be compared. A site is in one cell for
each likeness, and the cell that speaks most clearly gives the verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Sites
from harmonize.comparison.statistics import crosstab, sum_by
from harmonize.treebank.arrays import Bools, Floats, Ints, best_per_group, group

UNKNOWN = -1  # in place of an outcome: the target has no like cases that speak clearly
NO_TWIN = -1
# Two words without a subject are not alike in it: which person is left unsaid depends on the genre.
_SUBJECTS = ("subject", "head_subject")
MIXED_CELL_POWER = 3  # a cell in which the target keeps half of our share counts an eighth


@dataclass(frozen=True)
class Verdicts:
    """What the target does with the like cases of some of the source's sites. All arrays run parallel."""

    sites: Ints
    expected: Ints  # the outcome's code, or UNKNOWN
    entry: Ints  # the like cases that have the expected outcome
    own_entry: Ints  # the like cases that have the site's own outcome
    twin: Ints  # the same site in the target's copy of the sentence, or NO_TWIN

    def __len__(self) -> int:
        return len(self.sites)

    def take(self, chosen: Ints | Bools) -> "Verdicts":
        places = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Verdicts(*(array.take(places) for array in vars(self).values()))


class Entries(NamedTuple):
    """An *entry* is one cell with one outcome. Each array has a row for each entry.

    Only cells that two groups have are kept. Each likeness starts with an empty entry for the rest.
    """

    outcome: Ints
    cell: Ints
    # These have a column for each group.
    counts: Ints  # of independent sites
    totals: Ints  # the same, for the entry's whole cell
    agreement: Floats  # given a site with this outcome, the chance that another in its cell has it too
    rate: Floats  # the cell's sites, for each word that has the value of the likeness's first property


class LikeCases:
    """The counts of one choice's outcomes in every cell, for all groups at once."""

    def __init__(
        self, sites: Sites, likenesses: Sequence[Likeness], settings: Settings, least_agreement: float
    ) -> None:
        """A cell speaks for a change only if the target's agreement reaches ``least_agreement``."""
        self.sites, self.settings, self.least_agreement = sites, settings, least_agreement
        # A row for each likeness, with each site's entry.
        self.of_site = np.empty((len(likenesses), len(sites)), np.int32)
        parts, start = [], 0  # each likeness's entries and cells are numbered on from the one before
        for number, likeness in enumerate(likenesses):
            entry_of_site, entries = _count(sites, likeness, settings.prior)
            self.of_site[number] = entry_of_site + start
            parts.append(entries._replace(cell=entries.cell + start))
            start += len(entries.cell)
        self.entries = Entries(*map(np.concatenate, zip(*parts, strict=True)))

    def verdicts(self, source: int, target: int) -> Verdicts:
        """For every site of the source."""
        entries, sites = self.entries, self.sites.in_group(source)
        shared = ((entries.totals[:, source] > 0) & (entries.totals[:, target] > 0)).nonzero()[0]
        usual, clarity = self._compare(shared, source, target)
        # Put the entries in order of clarity, so that a site's clearest is the one with the highest rank.
        clear = clarity.nonzero()[0]
        clear = clear[clarity[clear].argsort()]
        rank = np.zeros(len(entries.cell), np.int32)
        rank[shared[clear]] = np.arange(1, len(clear) + 1)
        start, end = self.sites.bounds[source : source + 2]
        best = rank.take(self.of_site[:, start:end]).max(axis=0)
        # Rank 0, which a site has if none of its cells is clear, leads to the empty entry.
        own_entry = np.append(0, shared[clear]).take(best)
        entry = np.append(0, usual[clear]).take(best)
        expected = np.where(best > 0, entries.outcome.take(entry), UNKNOWN)
        return Verdicts(sites, expected, entry, own_entry, np.full(len(sites), NO_TWIN))

    def _compare(self, shared: Ints, source: int, target: int) -> tuple[Ints, Floats]:
        """For each shared entry: the entry that its sites would have in the target, and how clear that is.

        Clarity is a product of factors from 0 to 1. All the arrays run over the shared entries.
        """
        settings, entries = self.settings, self.entries
        ours, theirs = entries.agreement[shared, source], entries.agreement[shared, target]
        our_total, their_total = entries.totals[shared, source], entries.totals[shared, target]
        avoided = entries.counts[shared, target] <= settings.avoided * ours * their_total

        # What takes an avoided outcome's place is the one whose share rises most.
        rise = theirs - entries.counts[shared, source] / our_total
        cells = group(entries.cell[shared])[0]
        successor = best_per_group(cells, rise)[cells]
        usual = np.where(avoided, successor, np.arange(len(shared)))

        # How much of our share goes to the successor, or stays. If only a part, the cell mixes constructions.
        own_share = np.maximum(ours, np.finfo(np.float32).tiny)
        taken_over = (np.minimum(rise[successor], own_share) / own_share).clip(0)
        kept = (np.minimum(theirs, own_share) / own_share) ** MIXED_CELL_POWER
        accounted_for = np.where(avoided, taken_over, kept)
        # The chance that the target would show our outcome if it had it. Its sites come in clumps.
        noticeable = 1 - (1 - ours) ** np.sqrt(their_total)
        # How far the target sticks to one outcome.
        decided = np.sqrt(theirs[usual])
        # A cell that is much rarer in the target holds other constructions there.
        our_rate, their_rate = entries.rate[shared, source], entries.rate[shared, target]
        comparable = np.minimum(settings.vanished * their_rate / our_rate, 1)

        clarity = accounted_for * noticeable**2 * decided * comparable
        is_clear = clarity >= np.where(avoided, settings.clear_change, settings.clear_agreement)
        is_wavering = avoided & (theirs[usual] < self.least_agreement)
        clarity *= is_clear & ~is_wavering
        clarity *= 1 - settings.large_cell_discount * np.log1p(our_total)
        return shared[usual], clarity

    def members(self, entries: Ints, group: int) -> Ints:
        """The sites of one group that belong to any of the entries."""
        sites = self.sites.with_outcome(self.sites.outcomes.marked(self.entries.outcome[entries]), group)
        wanted = np.zeros(len(self.entries.cell), bool)
        wanted[entries] = True
        return sites[wanted.take(self.of_site.take(sites, axis=1)).any(axis=0)]


def _count(sites: Sites, likeness: Likeness, prior: float) -> tuple[Ints, Entries]:
    """Each site's entry for one likeness, and the entries."""
    properties = [sites.column(name).codes for name in likeness]
    entry_of_site, samples = group(*properties, sites.outcomes.codes)  # `samples` has a site of each entry
    cell = group(*(codes[samples] for codes in properties))[0]
    shape = len(samples), sites.corpus.groups, 2
    by_independence = crosstab(entry_of_site, sites.group, sites.independent, shape=shape)
    counts, repeats = by_independence[:, :, 1], by_independence[:, :, 0]
    totals = sum_by(cell, counts)  # a row for each cell

    # From here on, only the entries of cells that two groups have.
    is_shared = (np.count_nonzero(totals, axis=1) > 1).take(cell)
    for name in (each for each in likeness if each.partition(".")[0] in _SUBJECTS):
        is_shared &= ~sites.column(name, samples).holds(ABSENT)
    samples, cell = samples[is_shared], cell[is_shared]
    counts, repeats, totals = counts[is_shared], repeats[is_shared], totals[cell]

    rate = sum_by(cell, counts + repeats)[cell].astype(np.float32)
    if likeness[0] not in sites.own:
        attribute = likeness[0].partition(".")[2]
        words_with_the_value = sites.corpus.counts(attribute).T[properties[0][samples]]
        rate /= np.maximum(words_with_the_value, 1)

    outcome = kind = sites.outcomes.codes[samples]
    if "word.upos" in likeness:
        kind = group(outcome, sites.column("word.upos", samples).codes)[0]
    entries = Entries(
        outcome=outcome,
        cell=group(cell)[0] + 1,
        counts=counts.astype(np.int32),
        totals=totals.astype(np.int32),
        agreement=_agreement(kind, counts, totals, prior),
        rate=rate,
    )
    with_empty_entry = Entries(*(np.insert(array, 0, 0, axis=0) for array in entries))
    new_number = is_shared.cumsum() * is_shared  # of each entry; 0 if it is left out
    return new_number.take(entry_of_site), with_empty_entry


def _agreement(kind: Ints, counts: Ints, totals: Ints, prior: float) -> Floats:
    """A small cell says little by itself, so it leans on how reliable the likeness is in general.

    One occurrence of a form all but settles its lemma, and does not settle its label. Entries of one
    ``kind`` have the same outcome and tag: a noun's form settles its gender, and an adjective's may not.
    """
    # A site is no evidence for itself: count the other sites of its cell, and those with the same outcome.
    same, others = np.maximum(counts - 1, 0), np.maximum(totals - 1, 0)
    vote = counts / np.maximum(totals, 1) * (others > 0)  # a cell with two sites or more has one vote
    agreeing = vote * same / np.maximum(others, 1)
    overall = (agreeing.sum(axis=0) + 1) / (vote.sum(axis=0) + 2)  # Laplace's rule of succession
    by_kind = (sum_by(kind, agreeing) + prior * overall) / (sum_by(kind, vote) + prior)
    chance = (same + prior * by_kind[kind]) / (others + prior)
    return (chance * (counts > 0)).astype(np.float32)
