"""Ask what the target does with the very words that a candidate rule would change.

Raw shares also move with genre. So each of the source's sites is compared with the target's sites
that resemble it, and with the source's own other sites as a control.
"""

from dataclasses import dataclass

import numpy as np

from harmonize.induction.scan import Candidate
from harmonize.induction.sites import Sites
from harmonize.treebank.arrays import Floats, Ints, group

MAX_KEPT = 0.15
MIN_MOVED = 0.6
MIN_MOVED_PAIRED = 0.8
MIN_PURITY = 0.35  # the old choice's share in the source, among comparable sites
MAX_STAYED = 0.3
MIN_EXPECTED = 4.0  # occurrences of the changed words that the target should have in this context
# A convention is categorical and a matter of style is not. So the held-out evidence that a rule needs
# grows with the source's own use of the new choice, and with the target's use of the old one.
BASE_EVIDENCE, EVIDENCE_PER_MIX, EVIDENCE_PER_KEPT = 22, 150, 300
MAX_SITES = 8000


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    new: int
    gain: float  # words that the rule should put right, net of those that it should spoil
    inside: Ints  # all sites in the context
    changed: Ints  # the source's sites that the rule changes
    debug: str = ""


def weigh(candidate: Candidate, inside: Ints, changed: Ints) -> Weighed | None:
    shares = _in_shared_sentences(candidate, inside) if candidate.sites.paired else _estimate(candidate, inside)
    if shares is None:
        return None
    kept, moved, debug = shares
    gain = len(changed) * (moved - 2 * kept - (1 - moved - kept) / 2)
    return Weighed(candidate, candidate.new, gain, inside, changed, debug) if gain > 0 else None


def _in_shared_sentences(candidate: Candidate, inside: Ints):
    there = candidate.sites.outcome.codes[inside[candidate.sites.side[inside] == 1]]
    kept, moved = float((there == candidate.old).mean()), float((there == candidate.new).mean())
    return (kept, moved, "") if moved >= MIN_MOVED_PAIRED else None


def _estimate(candidate: Candidate, inside: Ints):
    """The shares of the changed sites that the target would keep, and would give the new outcome."""
    old, new = candidate.old, candidate.new
    followed = np.array([_same_words(candidate, inside, role) for role in candidate.view.followed])
    stayed, arrived = followed[:, 0].max(), followed[:, 1].min()
    if stayed > MAX_STAYED or arrived < candidate.view.must_arrive:
        return None
    here, there = _matched_shares(candidate)
    if here[old] <= 0 or (there - here).argmax() != new:
        return None
    kept, moved = there[old] / here[old], (there[new] - here[new]) / here[old]
    mix = here[new] / (here[old] + here[new])
    renamed = kept == 0 and mix == 0 and len(candidate.context) <= 1 and "\t" not in candidate.sites.outcome.values[old]
    needed = BASE_EVIDENCE + EVIDENCE_PER_MIX * mix + EVIDENCE_PER_KEPT * kept
    if kept > MAX_KEPT or moved < MIN_MOVED or candidate.held_out < needed:
        return None
    if here[old] < MIN_PURITY and not renamed:
        return None
    debug = f"k {kept:.2f} m {moved:.2f} p {here[old]:.2f} mix {mix:.2f} st {stayed:.2f} arr {arrived:.2f}"
    return kept, min(moved, 1 - kept, 0.4 + arrived), debug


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


def _same_words(candidate: Candidate, inside: Ints, role: str) -> tuple[float, float]:
    """Follow the changed words into the target, in any context: what share stays, and what share arrives?

    A choice can vanish from a context because its words are annotated elsewhere, or are absent. Another
    choice then gains share without gaining those words, and a rule would be wrong.
    """
    sites, corpus = candidate.sites, candidate.sites.corpus
    forms, words = corpus["form"], sites.roles[role][inside]
    outcome, side = sites.outcome.codes[inside], sites.side[inside]

    def choosing(choice: int, where: int) -> Ints:
        return np.bincount(forms.codes[words[(outcome == choice) & (side == where)]], minlength=len(forms.values))

    old = choosing(candidate.old, 0)
    source, target = corpus.form_counts
    known = ((old > 0) & (source > 1) & (target > 0)).nonzero()[0]
    old, source, target = old[known], source[known], target[known]
    expected = target * (old - 1) / (source - 1)  # a word is no evidence for itself
    if expected.sum() < MIN_EXPECTED:
        return 0.0, 0.0
    gained = choosing(candidate.new, 1)[known] - target * choosing(candidate.new, 0)[known] / (source - 1)
    gained = np.minimum(gained, 2 * expected + 1)  # one frequent word must not vouch for all the others
    weight = old / (target + 1)
    total = weight @ expected
    return weight @ choosing(candidate.old, 1)[known] / total, weight @ gained / total
