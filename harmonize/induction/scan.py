"""Propose contexts in which the target avoids the source's choice, and validate them on other sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.induction.sites import Context, Sites, Template, is_lexical
from harmonize.induction.statistics import g_statistic
from harmonize.induction.views import View
from harmonize.treebank.arrays import Bools, Ints, best_per_group, group
from harmonize.treebank.ud_standard import BLANK

MAX_KEPT = 0.25  # the target's share of the old choice, relative to the source's
MIN_MOVED = 0.5  # how much of the old choice's share the new one must gain
MIN_HELD_OUT = 20.0  # G statistic on the sentences that did not propose the rule; p is about 1e-5
MIN_HELD_OUT_PAIRED = 6.0  # shared sentences are direct examples: four that agree are enough
MAX_VALUES = 40
MIN_SUFFIX_FORMS = 5


@dataclass(eq=False)
class Candidate:
    view: View
    sites: Sites
    context: Context
    old: int
    new: int
    held_out: float
    phrases: int


class _Cells:
    """A cell is a context with one outcome. Only contexts that both treebanks have twice are kept."""

    def __init__(self, sites: Sites, template: Template) -> None:
        self.sites, features = sites, [sites[name].codes for name in template]
        self._of_site, samples = group(*features, sites.outcome.codes)
        counts = np.bincount(self._of_site * 4 + sites.part, minlength=4 * len(samples)).reshape(-1, 4)
        contexts = group(np.zeros_like(samples), *(codes[samples] for codes in features))[0]
        totals = np.stack([np.bincount(contexts, column) for column in counts.T], axis=1)
        self._kept = (np.minimum(totals[:, 0] + totals[:, 1], totals[:, 2] + totals[:, 3]) > 1)[contexts]
        self.samples, contexts = samples[self._kept], contexts[self._kept]
        self.counts = counts[self._kept].reshape(-1, 2, 2)  # cell, side, fold
        self.totals = totals[contexts].reshape(-1, 2, 2)
        self.sizes = self.counts.sum(axis=2)
        shares = self.sizes / self.totals.sum(axis=2)
        best = best_per_group(contexts, shares[:, 1] - shares[:, 0])
        self.rival = best[contexts[best].searchsorted(contexts)]  # the cell that gains most in the target

    def contradicted(self, folds: slice) -> Bools:
        own, whole = self.counts[:, :, folds].sum(axis=2), self.totals[:, :, folds].sum(axis=2)
        source, target = (own / np.maximum(whole, 1)).T
        gained = (target - source)[self.rival]
        return (source > 0) & (target <= MAX_KEPT * source) & (gained >= MIN_MOVED * source)

    def usable(self, template: Template) -> Bools:
        """The cells that a rule may cover."""
        usable = self.contradicted(slice(None)) & (self.sizes[self.rival, 1] > 1) & (self.sizes[:, 0] > 1)
        for name in template:
            if is_lexical(name) or name == "next.upos":
                usable &= self.sites[name].take(self.samples).test(BLANK.__ne__)
            if name.endswith(".suffix") and usable.any():  # or it only stands in for a word or two
                forms = self._forms(name.partition(".")[0])
                usable &= np.minimum(forms[:, 0], forms[self.rival, 1]) >= MIN_SUFFIX_FORMS
        return usable

    def _forms(self, role: str) -> Ints:
        """How many different forms each cell has on each side."""
        slots = self._of_site * 2 + self.sites.side
        kinds = group(slots, self.sites[f"{role}.form"].codes)[1]
        return np.bincount(slots[kinds], minlength=2 * len(self._kept)).reshape(-1, 2)[self._kept]

    def confirmation(self, pools: Ints, fold: int) -> Ints:
        """Per pool, the evidence in one fold for the cells that the other proposes, less a point for each."""
        proposed = self.contradicted(slice(1 - fold, 2 - fold))
        own, whole = self.counts[proposed, :, fold], self.totals[proposed, :, fold]
        g = g_statistic(own[:, 0], whole[:, 0], own[:, 1], whole[:, 1]) - (whole.min(axis=1) > 0)
        return np.bincount(pools[proposed], g, minlength=pools.max() + 1)


def scan(view: View, sites: Sites, template: Template) -> Iterator[Candidate]:
    """Each fold proposes values of the template's last feature, and the other fold tests them."""
    template = ("was", *template) if sites.paired else template
    cells = _Cells(sites.distinct, template)
    if not (usable := cells.usable(template)).any():
        return
    features = [cells.sites[name].codes[cells.samples] for name in template]
    outcomes = cells.sites.outcome.codes[cells.samples]
    pools, firsts = group(outcomes, outcomes[cells.rival], *features[:-1])
    held_out = np.array([cells.confirmation(pools, fold) for fold in (0, 1)])
    enough = MIN_HELD_OUT_PAIRED if sites.paired else MIN_HELD_OUT
    for pool in ((held_out.sum(axis=0) >= enough) & (held_out.min(axis=0) > 0)).nonzero()[0].tolist():
        chosen = (usable & (pools == pool)).nonzero()[0]
        chosen = chosen[(-cells.sizes[chosen, 0]).argsort(kind="stable")][:MAX_VALUES]
        old, new = int(outcomes[firsts[pool]]), int(outcomes[cells.rival[firsts[pool]]])
        if len(chosen) and view.allows(sites.outcome.values[old], sites.outcome.values[new]):
            values = [tuple(dict.fromkeys(codes[chosen].tolist())) for codes in features]
            evidence = float(held_out[:, pool].sum()), int(cells.sizes[chosen, 0].sum())
            yield Candidate(view, sites, tuple(zip(template, values, strict=True)), old, new, *evidence)
