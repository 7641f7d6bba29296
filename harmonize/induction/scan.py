"""Propose contexts in which the target avoids the source's choice, and validate them on other sentences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.detection.statistics import g_statistic
from harmonize.induction.sites import Context, Sites, Template, is_lexical
from harmonize.induction.views import View
from harmonize.treebank.arrays import Bools, Ints, best_per_group, group
from harmonize.treebank.column import Column
from harmonize.treebank.scheme import BLANK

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


def scan(view: View, sites: Sites, template: Template) -> Iterator[Candidate]:
    """Each fold proposes values of the template's last feature, and the other fold tests them."""
    template = ("was", *template) if sites.paired else template
    counted = sites.distinct
    features = [counted[name].codes for name in template]
    cells, samples = group(*features, counted.outcome.codes)
    slots = cells * 4 + counted.side * 2 + counted.fold
    counts = np.bincount(slots, minlength=4 * len(samples)).reshape(-1, 2, 2)  # cell, side, fold
    contexts = group(np.zeros_like(samples), *(codes[samples] for codes in features))[0]
    totals = np.stack([np.bincount(contexts, column) for column in counts.reshape(-1, 4).T], axis=1)
    shared = ((totals[:, 0] + totals[:, 1] > 1) & (totals[:, 2] + totals[:, 3] > 1))[contexts]
    counts, samples, contexts = counts[shared], samples[shared], contexts[shared]
    totals = totals[contexts].reshape(-1, 2, 2)
    shares = counts.sum(axis=2) / totals.sum(axis=2)
    best = best_per_group(contexts, shares[:, 1] - shares[:, 0])
    rival = best[contexts[best].searchsorted(contexts)]

    def contradicted(folds: slice) -> Bools:
        own, whole = counts[:, :, folds].sum(axis=2), totals[:, :, folds].sum(axis=2)
        share = own / np.maximum(whole, 1)
        gained = share[rival, 1] - share[rival, 0]
        return (own[:, 0] > 0) & (share[:, 1] <= MAX_KEPT * share[:, 0]) & (gained >= MIN_MOVED * share[:, 0])

    members = contradicted(slice(None)) & (counts[rival, 1].sum(axis=1) > 1) & (counts[:, 0].sum(axis=1) > 1)
    for name, codes in zip(template, features, strict=True):
        if is_lexical(name) or name == "next.upos":
            members &= Column(codes[samples], counted[name].values).test(BLANK.__ne__)
    if (
        members.any() and template and template[-1].endswith(".suffix")
    ):  # else it only stands in for a word or two
        forms = counted[template[-1].partition(".")[0] + ".form"].codes
        types = group(cells, counted.side, forms)[1]
        variety = np.bincount(cells[types] * 2 + counted.side[types], minlength=2 * len(shared)).reshape(
            -1, 2
        )[shared]
        members &= (variety[:, 0] >= MIN_SUFFIX_FORMS) & (variety[rival, 1] >= MIN_SUFFIX_FORMS)
    if not members.any():
        return
    outcomes = counted.outcome.codes[samples]
    pools, firsts = group(outcomes, outcomes[rival], *(codes[samples] for codes in features[:-1]))
    held_out = np.array(
        [_confirmation(counts, totals, pools, contradicted(slice(f, f + 1)), 1 - f) for f in (0, 1)]
    )
    enough = MIN_HELD_OUT_PAIRED if sites.paired else MIN_HELD_OUT
    for pool in ((held_out.sum(axis=0) >= enough) & (held_out.min(axis=0) > 0)).nonzero()[0].tolist():
        chosen = (members & (pools == pool)).nonzero()[0]
        chosen = chosen[(-counts[chosen, 0].sum(axis=1)).argsort(kind="stable")][:MAX_VALUES]
        old, new = int(outcomes[firsts[pool]]), int(outcomes[rival[firsts[pool]]])
        if len(chosen) and view.allows(sites.outcome.values[old], sites.outcome.values[new]):
            rows = samples[chosen]
            values = [tuple(dict.fromkeys(codes[rows].tolist())) for codes in features]
            evidence = float(held_out[:, pool].sum()), int(counts[chosen, 0].sum())
            yield Candidate(view, sites, tuple(zip(template, values, strict=True)), old, new, *evidence)


def _confirmation(counts: Ints, totals: Ints, pools: Ints, proposed: Bools, fold: int) -> Ints:
    """Per pool, the evidence in one fold for the cells that the other proposed, less a point for each."""
    own, whole = counts[proposed, :, fold], totals[proposed, :, fold]
    g = g_statistic(own[:, 0], whole[:, 0], own[:, 1], whole[:, 1]) - (whole.min(axis=1) > 0)
    return np.bincount(pools[proposed], g, minlength=pools.max() + 1)
