"""The contradicting contexts that are significant, each with all its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from harmonize.detection.contexts import NO_ARC, VIEWS, View, Words
from harmonize.detection.contradictions import Clashes, clashes, tally
from harmonize.treebank.arrays import Bools, Ints, group

ALPHA = 0.01  # the chance of any false finding for a pair, if words were independent


@dataclass(eq=False)
class Dispute:
    """One context, in which treebank ``banks[0]`` has ``outcomes[0]`` and the other has the other."""

    words: Words
    view: View
    context: tuple[int, ...]
    banks: tuple[int, int]
    outcomes: tuple[int, int]
    strength: float  # the G statistic as a multiple of the pair's threshold
    two_sided: bool
    rows: Ints  # the context's sites in all treebanks, ascending
    outcome: Ints

    def in_bank(self, bank: int) -> slice:
        return slice(*self.rows.searchsorted(self.words.language.bounds[bank : bank + 2]))

    @cached_property
    def spans(self) -> list[slice]:
        return [self.in_bank(bank) for bank in self.banks]

    @cached_property
    def parts(self) -> list[tuple[Ints, Bools]]:
        """For each of the two treebanks: its sites, and which of them have its outcome."""
        return [
            (self.rows[s], self.outcome[s] == own) for s, own in zip(self.spans, self.outcomes, strict=True)
        ]

    @cached_property
    def sites(self) -> list[Ints]:
        return [rows[chosen] for rows, chosen in self.parts]

    @cached_property
    def offsets(self) -> list[int]:
        """Where the disputed words lie relative to a site: the dependents, on either side."""
        arcs = [(outcome - 1) % 2 for outcome in self.outcomes if outcome != NO_ARC]
        return list(dict.fromkeys(arcs)) if self.view.outcome == "arc" else [0]

    @cached_property
    def disputed(self) -> list[Ints]:
        """The words on each side. Where the second side's outcome is common in both treebanks, only the
        words count that have the first side's outcome there."""
        own, other = self.sites
        if not self.two_sided:
            names = ("form", "next.form") if self.view.outcome == "arc" else ("form",)
            other = other[np.logical_and.reduce([self.seen(name, other, own) for name in names])]
        return [np.concatenate([sites + offset for offset in self.offsets]) for sites in (own, other)]

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.disputed))

    def seen(self, name: str, rows: Ints, among: Ints) -> Bools:
        known = np.zeros(len(self.words.values(name)), bool)
        known[self.words.at(name, among)] = True
        return known[self.words.at(name, rows)]


def find_disputes(words: Words) -> dict[tuple[int, int], list[Dispute]]:
    language = words.language
    banks = len(language.tables)
    tested, found = np.zeros((banks, banks), np.int64), {}
    for view in VIEWS:
        features = [words.at_sites(name, view.outcome) for name in view.features]
        bank = language.bank.take(words.sites(view.outcome))
        counted = tally(features, words.at_sites(view.outcome, view.outcome), bank, banks)
        tested += counted.tested
        found[view] = list(clashes(counted, one_sided=view.one_sided))
    thresholds = np.vectorize(lambda count: NormalDist().inv_cdf(ALPHA / 2 / max(count, 1)) ** 2)(tested)
    disputes: dict[tuple[int, int], list[Dispute]] = {pair: [] for pair in language.pairs}
    for view, each in found.items():
        for dispute in _locate(words, view, each, thresholds):
            disputes[min(dispute.banks), max(dispute.banks)].append(dispute)
    return disputes


def _locate(words: Words, view: View, found: list[Clashes], thresholds: Ints) -> Iterator[Dispute]:
    """Collect every word in each significant context, repeats included."""
    sites = words.sites(view.outcome)
    strong = [
        (each, sites[x], sites[y], g / thresholds[each.a, each.b], both)
        for each in found
        for x, y, g, both in zip(each.site_a, each.site_b, each.g, each.two_sided, strict=True)
        if g >= thresholds[each.a, each.b]
    ]
    if not strong:
        return
    leads, rivals = np.array([item[1:3] for item in strong]).T
    rows = words.usable[view.outcome]
    for name in sorted(view.features, key=lambda name: -len(words.values(name))):
        wanted = np.zeros(len(words.values(name)), bool)
        wanted[words.at(name, leads)] = True
        rows = rows[wanted.take(words.at(name, rows))]
    both = np.concatenate((rows, leads))
    keys, lead_keys = np.split(group(*(words.at(name, both) for name in view.features))[0], [len(rows)])
    keys, rows = np.divmod(np.sort(keys * len(words.table) + rows), len(words.table))
    outcome = words.at(view.outcome, rows)
    starts, ends = keys.searchsorted(lead_keys), keys.searchsorted(lead_keys, "right")
    contexts = np.array([words.at(name, leads) for name in view.features]).T.tolist()
    outcomes = np.array([words.at(view.outcome, each) for each in (leads, rivals)]).T.tolist()
    for (each, _, _, strength, two_sided), context, (x, y), start, end in zip(
        strong, contexts, outcomes, starts, ends, strict=True
    ):
        named = [words.values(name)[code] for name, code in zip(view.features, context, strict=True)]
        if "_" not in named:
            span = slice(start, end)
            yield Dispute(
                words,
                view,
                tuple(context),
                (each.a, each.b),
                (x, y),
                strength,
                two_sided,
                rows[span],
                outcome[span],
            )
