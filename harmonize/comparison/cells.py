"""Count a choice's outcomes among like cases.

A likeness sorts the sites into *cells*, such as all the words "that" before a DET. An *entry* is one cell
with one outcome, and a *tally* is one entry in one group. Only cells that two groups have are kept.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.sites import Property, Sites
from harmonize.comparison.statistics import crosstab
from harmonize.treebank.arrays import (
    Bools,
    Floats,
    Ints,
    distinct,
    group,
    offsets,
    run_starts,
    sort_rows,
    spans,
)
from harmonize.treebank.column import Column

NO_ENTRY = 0  # the entry of a site whose cell is not kept. All its counts are zero
# Two words without a subject are not alike in it: which person is left unsaid depends on the genre.
_SUBJECTS = ("subject", "head_subject")


class _Tallies(NamedTuple):
    """Each array has an item for each tally. They are in the order of cell, outcome and group."""

    starts_cell: Bools
    outcome: Ints
    group: Ints
    size: Ints  # its sites
    independent: Ints  # those of them that count
    total: Floats  # the independent sites of its whole cell in its group
    agreement: Floats
    rate: Floats


class Entries:
    """The entries of all of a choice's likenesses, numbered from 1.

    ``of_site`` has a row for each likeness, with each site's entry.
    ``outcome`` and ``cell`` have an item for each entry. The rest have a column for each group as well:

    - ``counts``: the entry's independent sites.
    - ``totals``: the independent sites of its whole cell.
    - ``agreement``: given a site with its outcome, the chance that another in the cell has it too.
    - ``rate``: the cell's sites, for each word that has the value of the likeness's first property.
    """

    def __init__(self, sites: Sites, likenesses: Sequence[Likeness], prior: float) -> None:
        names = list(dict.fromkeys(name for likeness in likenesses for name in likeness))
        columns = dict(zip(names, sites.columns(names, slice(None)), strict=True))
        counted = (_count(sites, {name: columns[name] for name in each}, prior) for each in likenesses)
        members, parts = zip(*counted, strict=True)
        tallies = _Tallies(*map(np.concatenate, zip(*parts, strict=True)))
        self._groups = sites.corpus.groups

        starts_entry = tallies.starts_cell | run_starts(tallies.outcome)
        entry, cell = starts_entry.cumsum(dtype=np.int32), tallies.starts_cell.cumsum()  # of each tally
        self.outcome = np.append(0, tallies.outcome.compress(starts_entry))
        self.cell = np.append(0, cell.compress(starts_entry))
        self.counts = self._by_group(entry, tallies.group, tallies.independent, np.int32)
        self.agreement = self._by_group(entry, tallies.group, tallies.agreement, np.float32)
        self.totals = self._of_cells(self._by_group(cell, tallies.group, tallies.total, np.int32))
        self.rate = self._of_cells(self._by_group(cell, tallies.group, tallies.rate, np.float32))

        # The sites of one tally after another, and what it takes to look a tally up.
        self._members, self._starts = np.concatenate(members, dtype=np.int32), offsets(tallies.size)
        self._keys = entry.astype(np.intp) * self._groups + tallies.group

        self.of_site = np.full((len(likenesses), len(sites)), NO_ENTRY, np.int32)
        ends = np.cumsum([len(own) for own in members])
        entry_of_members = np.split(entry.repeat(tallies.size), ends[:-1])
        for row, own, entries in zip(self.of_site, members, entry_of_members, strict=True):
            row[own] = entries

    def __len__(self) -> int:
        return len(self.cell)

    def members(self, entries: Ints, group: int) -> Ints:
        """The sites of one group that belong to any of the entries."""
        entries = distinct(entries).astype(np.intp)
        keys = entries * self._groups + group
        starts = self._starts[self._keys.searchsorted(keys, "left")]
        ends = self._starts[self._keys.searchsorted(keys, "right")]
        return distinct(self._members[spans(starts, ends - starts)])

    def _by_group(self, rows: Ints, groups: Ints, values: Ints | Floats, kind: type) -> Ints:
        """The tallies' values as a table. Each group's column lies in one piece, since it is read alone."""
        table: Ints = np.zeros((self._groups, int(rows.max(initial=0)) + 1), kind)
        table[groups, rows] = values
        return table.T

    def _of_cells(self, by_cell: Ints) -> Ints:
        """For each entry, the row of its cell."""
        return by_cell.T.take(self.cell, axis=1).T


def _count(sites: Sites, likeness: Mapping[Property, Column], prior: float) -> tuple[Ints, _Tallies]:
    """The tallies of one likeness, and before them their sites, one tally after another."""
    properties = [column.codes for column in likeness.values()]
    order, bounds = sort_rows(*properties, sites.outcomes.codes, sites.group)

    # These arrays run over the tallies of all cells.
    sample = order.take(bounds[:-1])  # one of its sites
    starts_cell = np.logical_or.reduce([run_starts(codes.take(sample)) for codes in properties])
    size = np.diff(bounds)
    count = np.diff(offsets(sites.independent.take(order)).take(bounds))
    is_kept = _in_shared_cell(starts_cell.cumsum() - 1, sites.group.take(sample), count > 0)
    for name, column in likeness.items():
        if name.partition(".")[0] in _SUBJECTS:
            is_kept &= ~column.take(sample).holds(ABSENT)

    # From here on, only those that are kept.
    members, kept = order.compress(is_kept.repeat(size)), is_kept.nonzero()[0]
    sample, starts_cell, size, count = (each.take(kept) for each in (sample, starts_cell, size, count))
    outcome, own_group = sites.outcomes.codes.take(sample), sites.group.take(sample)
    cell_in_group = (starts_cell.cumsum() - 1) * sites.corpus.groups + own_group
    total = np.bincount(cell_in_group, count).take(cell_in_group)

    words_with_the_value = _first_property_counts(sites, likeness)[own_group, properties[0].take(sample)]
    rate = np.bincount(cell_in_group, size).take(cell_in_group) / np.maximum(words_with_the_value, 1)

    tags = [likeness["word.upos"].codes.take(sample)] if "word.upos" in likeness else []
    kind = group(outcome, own_group, *tags)[0]
    agreement = _agreement(count, total, own_group, kind, prior)
    return members, _Tallies(starts_cell, outcome, own_group, size, count, total, agreement, rate)


def _first_property_counts(sites: Sites, likeness: Mapping[Property, Column]) -> Ints:
    """A row for each group, with how many words have each value. If no single word has it, how many sites."""
    name, column = next(iter(likeness.items()))
    if name in sites.own:
        return crosstab(sites.group, column.codes, shape=(sites.corpus.groups, len(column.values)))
    return sites.corpus.counts(name.partition(".")[2])


def _in_shared_cell(cell: Ints, own_group: Ints, is_counted: Bools) -> Bools:
    """For each tally, whether two groups have independent sites in its cell."""
    cells, groups = cell.compress(is_counted), own_group.compress(is_counted)
    second_groups = run_starts(groups) & ~run_starts(cells)
    is_shared = np.zeros(len(cell), bool)
    is_shared[cells.compress(second_groups)] = True
    return is_shared.take(cell)


def _agreement(count: Ints, total: Floats, own_group: Ints, kind: Ints, prior: float) -> Floats:
    """A small cell says little by itself, so it leans on how reliable the likeness is in general.

    One occurrence of a form all but settles its lemma, and does not settle its label. Tallies of one
    ``kind`` have the same group, outcome and tag: a noun's form settles its gender, and an adjective's
    may not. All the arrays run over the tallies.
    """
    # A site is no evidence for itself: count the other sites of its cell, and those with the same outcome.
    same, others = np.maximum(count - 1, 0), np.maximum(total - 1, 0)
    vote = count / np.maximum(total, 1) * (others > 0)  # a cell with two sites or more has one vote
    agreeing = vote * same / np.maximum(others, 1)

    def share_agreeing(key: Ints, imagined: float, usual: Floats | float) -> Floats:
        """Among the tallies with the same key, and some imagined votes that agree as usual."""
        votes, agreeing_votes = (np.bincount(key, each).take(key) for each in (vote, agreeing))
        return (agreeing_votes + imagined * usual) / (votes + imagined)

    in_the_group = share_agreeing(own_group, 2, 1 / 2)  # Laplace's rule of succession
    of_the_kind = share_agreeing(kind, prior, in_the_group)
    chance = (same + prior * of_the_kind) / (others + prior)
    return chance * (count > 0)
