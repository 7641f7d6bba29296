"""Contradicting contexts that are significant and that no difference in text explains."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from harmonize.detection.contexts import NO_ARC, VIEWS, View, Words
from harmonize.detection.contradictions import Clashes, clashes, tally
from harmonize.treebank.arrays import Bools, Ints, distinct, factorize

ALPHA = 0.01  # the chance of any false finding for a pair, if words were independent
BLOCKS, MIN_BLOCKS = 40, 3
MIN_MATCHED = 2.0  # sites with the outcome that have a counterpart in the other treebank
MAX_MATCHED_RATIO = 0.3
MIN_SUFFIX_FORMS = 4
MIN_COMMON_WORDS = 0.25
BLIND_FACTOR = 4  # how much more evidence it takes where words cannot be compared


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
    def parts(self) -> list[tuple[Ints, Bools]]:
        """For each of the two treebanks: its sites, and which of them have its outcome."""
        spans = [self.in_bank(bank) for bank in self.banks]
        return [(self.rows[s], self.outcome[s] == own) for s, own in zip(spans, self.outcomes, strict=True)]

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
    rows = words.usable(view.outcome).nonzero()[0]
    for name in sorted(view.features, key=lambda name: -len(words.values(name))):
        wanted = np.zeros(len(words.values(name)), bool)
        wanted[words.at(name, leads)] = True
        rows = rows[wanted.take(words.at(name, rows))]
    keys, lead_keys = (_context_keys(words, view, each) for each in (rows, leads))
    order = keys.argsort(kind="stable")
    rows, keys = rows[order], keys[order]
    outcome = words.at(view.outcome, rows)
    starts, ends = keys.searchsorted(lead_keys), keys.searchsorted(lead_keys, "right")
    contexts = np.array([words.at(name, leads) for name in view.features]).T.tolist()
    outcomes = np.array([words.at(view.outcome, each) for each in (leads, rivals)]).T.tolist()
    for (each, _, _, strength, both), context, (x, y), start, end in zip(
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
                both,
                rows[span],
                outcome[span],
            )


def _context_keys(words: Words, view: View, rows: Ints) -> Ints:
    keys = np.zeros(len(rows), np.int64)
    for name in view.features:
        keys = keys * len(words.values(name)) + words.at(name, rows)
    return keys


def survives(dispute: Dispute) -> bool:
    """Whether the contradiction holds across documents, and between sites that are alike in more ways."""
    words, view = dispute.words, dispute.view
    bounds = words.language.bounds
    for bank, sites in zip(dispute.banks, dispute.sites, strict=True):
        blocks = (sites - bounds[bank]) * BLOCKS // (bounds[bank + 1] - bounds[bank])
        if np.count_nonzero(np.bincount(blocks)) < MIN_BLOCKS:
            return False
    blind = any(words.blank[sites[0]] for sites in dispute.sites)
    if blind and dispute.strength < BLIND_FACTOR:
        return False
    forms = (words.at("form", sites) for sites in dispute.sites)
    if "suffix" in view.features and min(len(distinct(each)) for each in forms) < MIN_SUFFIX_FORMS:
        return False  # the ending only stands in for a word or two
    by_label = "relation" in view.features and not blind
    if by_label and dispute.seen("form", dispute.sites[0], dispute.parts[1][0]).mean() < MIN_COMMON_WORDS:
        return False  # a label that covers other words is no contradiction in tags
    arc = view.outcome == "arc"
    own = [
        name
        for name in (("form", "next.form") if arc else ("form",))
        if name not in view.features and not blind
    ]
    around = ("previous.upos", "after_next.upos") if arc else ("previous.upos", "next.upos")
    comparison = _Comparison(dispute)
    verdicts = {name: comparison.within(name) for name in (*own, *around)}
    if False in verdicts.values():
        return False
    confirmed = [name for name in own if verdicts[name]]
    if any(comparison.few_kinds(name) for name in own if name not in confirmed):
        return False  # a few particular words carry the outcome, and the other treebank lacks them here
    return blind or view.lexical or bool(confirmed)


class _Comparison:
    def __init__(self, dispute: Dispute) -> None:
        self.dispute = dispute
        spans = [dispute.in_bank(bank) for bank in dispute.banks]
        self.rows = np.concatenate([dispute.rows[span] for span in spans])
        outcome = np.concatenate([dispute.outcome[span] for span in spans])
        self.slot = (outcome == dispute.outcomes[0]) + 2 * (outcome == dispute.outcomes[1])
        self.slot[len(dispute.parts[0][0]) :] += 3

    def within(self, name: str) -> bool | None:
        """Does it hold among sites that also share this feature? None if too few do."""
        codes = self.dispute.words.at(name, self.rows)
        strata = factorize(codes)[0] if name.endswith("form") else codes
        counts = np.bincount(strata * 6 + self.slot, minlength=6 * (strata.max() + 1)).reshape(-1, 2, 3)
        totals = counts.sum(axis=2)
        weight = totals[:, ::-1] / np.maximum(totals.sum(axis=1, keepdims=True), 1)  # Mantel and Haenszel's
        (_, own, own_rival), (_, other, rival) = np.einsum("sb,sbo->bo", weight, counts)
        if max(own, other) < MIN_MATCHED / 2 or (own < MIN_MATCHED and other <= MAX_MATCHED_RATIO * own):
            return None
        gained = rival - own_rival >= (0.4 if self.dispute.two_sided else 0.5) * own
        return bool(other <= MAX_MATCHED_RATIO * own and gained)

    def few_kinds(self, name: str) -> bool:
        sides = self.dispute.sites if self.dispute.two_sided else self.dispute.sites[:1]
        return any(5 * len(distinct(self.dispute.words.at(name, sites))) < len(sites) for sites in sides)
