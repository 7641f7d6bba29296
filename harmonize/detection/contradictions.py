"""Find contexts whose annotation in one treebank is all but absent from another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from harmonize.detection.statistics import g_statistic
from harmonize.treebank.arrays import Floats, Ints, best_per_group, group

MIN_COUNT = 4  # per treebank and context
MAX_RATIO = 0.15  # of an annotation's share in the treebank that avoids it to its share in the other
MIN_SHARE = 0.5
HEAVY, NEVER = 25, 0.02  # a count, seen and expected; and the ratio that still counts as never


@dataclass(frozen=True)
class Clashes:
    """Parallel arrays for one pair of treebanks. A site stands for a context with one outcome."""

    a: int
    b: int
    site_a: Ints
    site_b: Ints
    g: Floats
    two_sided: Ints


@dataclass(frozen=True)
class Tally:
    """The contexts that at least two treebanks contain, with a row of counts for each outcome in them."""

    counts: Ints  # cell, treebank
    totals: Ints  # the same, for the cell's whole context
    contexts: Ints
    sites: Ints  # one site of each cell
    tested: Ints  # the number of contexts that each pair of treebanks shares


def tally(features: Sequence[Ints], outcome: Ints, bank: Ints, banks: int) -> Tally:
    cells, sites = group(*features, outcome)
    contexts, firsts = group(*(codes[sites] for codes in features))
    of_site = contexts.take(cells)
    frequent = (np.bincount(of_site, minlength=len(firsts)) >= 2 * MIN_COUNT)[contexts]
    slot = np.where(frequent, frequent.cumsum(), 0)
    counts = np.bincount(slot.take(cells) * banks + bank, minlength=(frequent.sum() + 1) * banks).reshape(
        -1, banks
    )[1:]
    contexts, sites = group(contexts[frequent])[0], sites[frequent]
    totals = np.array([np.bincount(contexts, column) for column in counts.T], np.int64).T
    enough = (totals >= MIN_COUNT).astype(np.int64)
    kept = ((enough.sum(axis=1) > 1) & (np.bincount(contexts) > 1))[contexts]
    return Tally(counts[kept], totals[contexts[kept]], contexts[kept], sites[kept], enough.T @ enough)


def clashes(found: Tally, *, one_sided: bool) -> Iterator[Clashes]:
    shares = found.counts / np.maximum(found.totals, 1)
    enough = found.totals >= MIN_COUNT
    spread = np.where(enough, shares, 0).max(axis=1), np.where(enough, shares, 1).min(axis=1)
    cells = ((spread[0] >= (0 if one_sided else MIN_SHARE)) & (spread[1] <= MAX_RATIO * spread[0])).nonzero()[
        0
    ]
    counts, totals, share, contexts = (
        found.counts[cells],
        found.totals[cells],
        shares[cells],
        found.contexts[cells],
    )
    avoided = {}
    for a, b in permutations(range(shares.shape[1]), 2):
        rare = (share[:, a] > MIN_SHARE) & (share[:, b] <= MAX_RATIO * share[:, a])
        avoided[a, b] = (rare & enough[cells, a] & enough[cells, b]).nonzero()[0]
    for (a, b), own in avoided.items():
        common, ours, theirs = np.intersect1d(
            contexts[own], contexts[avoided[b, a]], True, return_indices=True
        )
        if a < b and len(common):
            x, y = own[ours], avoided[b, a][theirs]
            g = np.minimum(
                *(abs(g_statistic(counts[c, a], totals[c, a], counts[c, b], totals[c, b])) for c in (x, y))
            )
            yield Clashes(a, b, found.sites[cells[x]], found.sites[cells[y]], g, np.ones(len(g), bool))
        if one_sided:
            expected = share[:, a] * totals[:, b]
            x = (
                (counts[:, a] >= HEAVY) & (expected >= HEAVY) & (counts[:, b] <= NEVER * expected)
            ).nonzero()[0]
            if len(x):
                best = best_per_group(found.contexts, shares[:, b] - shares[:, a])
                sites = (
                    found.sites[cells[x]],
                    found.sites[best[found.contexts[best].searchsorted(contexts[x])]],
                )
                g = g_statistic(counts[x, a], totals[x, a], counts[x, b], totals[x, b])
                yield Clashes(a, b, *sites, g, np.zeros(len(g), bool))
