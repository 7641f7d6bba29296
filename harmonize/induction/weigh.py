"""Ask what the target does with the very words that a candidate rule would change.

Raw shares also move with genre. So each of the source's sites is compared with the target's sites
that resemble it, and with the source's own other sites as a control.
"""

from dataclasses import dataclass

import numpy as np

from harmonize.induction.scan import Candidate
from harmonize.induction.sites import Sites
from harmonize.treebank.arrays import Floats, Ints, group

MAX_KEPT = 0.22
MIN_MOVED = 0.55
MIN_MOVED_PAIRED = 0.8
MIN_PURITY = 0.3  # the old choice's share in the source, among comparable sites
MIN_ARRIVED = 0.35
MAX_STAYED = 0.4
MIN_EXPECTED = 6.0
MAX_SITES = 20_000


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    new: int
    gain: float  # words that the rule should put right, net of those that it should spoil
    inside: Ints  # all sites in the context
    changed: Ints  # the source's sites that the rule changes
    debug: str = ""


def weigh(candidate: Candidate, inside: Ints, changed: Ints) -> Weighed | None:
    sites, view, old = candidate.sites, candidate.view, candidate.old
    names = sites.outcome.values
    if sites.paired:
        here = np.eye(len(names))[old]
        there = np.bincount(sites.outcome.codes[inside[sites.side[inside] == 1]], minlength=len(names))
        there = there / there.sum()
    else:
        here, there = _matched_shares(candidate)
    new = int((there - here).argmax())
    if here[old] == 0 or not view.allows(names[old], names[new]):
        return None
    kept, moved = there[old] / here[old], min(1.0, (there[new] - here[new]) / here[old])
    if kept > MAX_KEPT or moved < (MIN_MOVED_PAIRED if sites.paired else MIN_MOVED):
        return None
    debug = f"kept {kept:.2f} moved {moved:.2f} pure {here[old]:.2f} newS {here[new]:.2f} newT {there[new]:.2f}"
    if not sites.paired:
        exclusive = here[new] <= 0.1 * here[old] and there[new] <= 2 * here[old]
        stayed, arrived = _same_words(candidate, inside, changed, new)
        debug += f" stayed {stayed:.2f} arrived {arrived:.2f}"
        if (here[old] < MIN_PURITY and not exclusive) or stayed > MAX_STAYED or arrived < MIN_ARRIVED:
            return None
    moved = min(moved, 1 - kept)
    gain = len(changed) * (moved - 2 * kept - (1 - moved - kept) / 2)
    return Weighed(candidate, new, gain, inside, changed, debug) if gain > 0 else None


def _matched_shares(candidate: Candidate) -> tuple[Floats, Floats]:
    """The share of each outcome, in source and target, among sites like those with the old outcome.

    Sites are alike if they share a feature. The better a feature predicts the old outcome in the
    source, the more it counts.
    """
    counted = candidate.sites.distinct
    rows = counted.where(candidate.context)
    sites = counted.take(rows[:: len(rows) // MAX_SITES + 1])
    outcome, in_target = sites.outcome.codes, sites.side == 1
    is_old = ~in_target & (outcome == candidate.old)
    layers, weights = [], []
    for strata in _strata(candidate, sites):
        source, target, old = (np.bincount(strata, part) for part in (~in_target, in_target, is_old))
        weight = ((old - 0.9) / (source + 1)).clip(0) ** 4 * target / (target + 2) * (source > 1)
        layers.append((strata, source, target, old, weight))
        weights.append(weight[strata[is_old]])
    scale = 1 / np.maximum(np.sum(weights, axis=0), 1e-12)
    mass = np.zeros(len(sites))
    for (strata, source, target, old, _), weight in zip(layers, weights, strict=True):
        share = np.bincount(strata[is_old], weight * scale, minlength=len(source))
        per_source = (share / np.maximum(source - 1, 1))[strata]
        mass += np.where(in_target, (share / np.maximum(target, 1))[strata], per_source)
        mass -= is_old * per_source / np.maximum(old, 1)[strata]  # a site is no evidence for itself
    size = len(sites.outcome.values)
    here, there = (np.bincount(outcome[part], mass[part], minlength=size) for part in (~in_target, in_target))
    return here / max(here.sum(), 1e-12), there / max(there.sum(), 1e-12)


def _strata(candidate: Candidate, sites: Sites) -> list[Ints]:
    """Groupings of the sites. All respect the value of the context's last feature."""
    used = [name for name, _ in candidate.context]
    listed = sites[used[-1]].codes if used else np.zeros(len(sites), np.int64)
    base = group(listed)[0]
    core = group(base, *(sites[name].codes for name in candidate.view.core))[0]
    names = {template[-1] for template in candidate.view.templates(sites.corpus) if template} - set(used)
    return [base, core] + [group(each, sites[name].codes)[0] for name in sorted(names) for each in (base, core)]


def _same_words(candidate: Candidate, inside: Ints, changed: Ints, new: int) -> tuple[float, float]:
    """Follow the changed words into the target, in any context: how many stay, and how many arrive?

    A choice can vanish from a context because its words are now annotated outside that context. Then
    another choice gains share without gaining those words, and a rule would be wrong.
    """
    sites, corpus = candidate.sites, candidate.sites.corpus
    words = sites.roles[candidate.view.dependent(sites.outcome.values[candidate.old])]
    for key in ("form", "suffix", "upos"):
        column = corpus[key]

        def count(rows: Ints | slice, column=column) -> Floats:  # type: ignore[no-untyped-def]
            return np.bincount(column.codes[rows], minlength=len(column.values)).astype(float)

        def choosing(outcome: int, side: int) -> Floats:
            chosen = inside[(sites.outcome.codes[inside] == outcome) & (sites.side[inside] == side)]
            return count(np.unique(words[chosen]))

        source, target, old = count(slice(corpus.split)), count(slice(corpus.split, None)), choosing(candidate.old, 0)
        weight = old * (source > 1) * target / (target + 1)
        control = (old - 1).clip(0) / np.maximum(source - 1, 1)
        if (control * target).sum() >= MIN_EXPECTED:
            break
    per_source, per_target = weight / np.maximum(source - 1, 1), weight / np.maximum(target, 1)
    expected = max((weight * control).sum(), 1e-12)
    arrived = (choosing(new, 1) * per_target).sum() - (choosing(new, 0) * per_source).sum()
    return (choosing(candidate.old, 1) * per_target).sum() / expected, arrived / expected
