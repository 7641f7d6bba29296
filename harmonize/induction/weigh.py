"""Ask what the target does with the very words that a candidate rule would change.

Raw shares also move with genre. So each of the source's sites is compared with the target's sites
that resemble it, and with the source's own other sites as a control.
"""

from dataclasses import dataclass

import numpy as np

from harmonize.induction.scan import Candidate
from harmonize.induction.sites import Sites, is_lexical
from harmonize.treebank.arrays import Floats, Ints, group

MAX_KEPT = 0.15
MIN_MOVED = 0.6
MIN_MOVED_LEXICAL = 0.7  # a list of words can fit by chance more easily than a tag can
MIN_MOVED_PAIRED = 0.8
MAX_KEPT_ELSEWHERE = 0.5
MIN_PURITY = 0.35  # the old choice's share in the source, among comparable sites
MAX_STAYED = 0.3
MIN_EXPECTED = 4.0  # occurrences of the changed words that the target should have in this context
# A convention is categorical and a matter of style is not. So the held-out evidence that a rule needs
# grows with the source's own use of the new choice, and with the target's use of the old one.
BASE_EVIDENCE, EVIDENCE_PER_MIX, EVIDENCE_PER_KEPT = 22, 150, 300
SHAPE_FACTOR, MAX_UNMATCHED = 4, 0.4  # genre can make a shape four times rarer, but not absent
MAX_SITES = 8000

Shares = tuple[float, float]  # of the changed sites: those the target would keep, and would change as we do


@dataclass(frozen=True)
class Weighed:
    candidate: Candidate
    gain: float  # words that the rule should put right, net of those that it should spoil
    inside: Ints  # all sites in the context
    changed: Ints  # the source's sites that the rule changes


def weigh(candidate: Candidate, inside: Ints, changed: Ints) -> Weighed | None:
    if (shares := (_observe if candidate.sites.paired else _estimate)(candidate, inside)) is None:
        return None
    kept, moved = shares
    gain = len(changed) * (moved - 2 * kept - (1 - moved - kept) / 2)
    return Weighed(candidate, gain, inside, changed) if gain > 0 else None


def _observe(candidate: Candidate, inside: Ints) -> Shares | None:
    """Shared sentences show the answer, unless the rest of the target goes on using the old choice."""
    there = candidate.sites.outcome.codes[inside[candidate.sites.side[inside] == 1]]
    kept, moved = float((there == candidate.old).mean()), float((there == candidate.new).mean())
    if moved < MIN_MOVED_PAIRED or (whole := candidate.sites.unpaired) is None:
        return None
    rows = whole.where(candidate.context[1:])
    old = np.bincount(whole.side[rows[whole.outcome.codes[rows] == candidate.old]], minlength=2)
    source, target = old / np.maximum(np.bincount(whole.side[rows], minlength=2), 1)
    return (kept, moved) if target <= MAX_KEPT_ELSEWHERE * source else None


def _estimate(candidate: Candidate, inside: Ints) -> Shares | None:
    old, new, view = candidate.old, candidate.new, candidate.view
    followed = np.array([_same_words(candidate, inside, role) for role in view.followed])
    stayed, arrived = followed[:, 0].max(), followed[:, 1].min()
    if stayed > MAX_STAYED or arrived < view.must_arrive or not _same_shape(candidate, inside):
        return None
    here, there = _matched_shares(candidate)
    if here[old] <= 0 or (there - here).argmax() != new:
        return None
    kept, moved = there[old] / here[old], (there[new] - here[new]) / here[old]
    mix = here[new] / (here[old] + here[new])
    lexical = any(is_lexical(name) for name, _ in candidate.context)
    renamed = kept == mix == 0 and len(candidate.context) <= 1 and view.renames
    sound = (
        kept <= MAX_KEPT
        and moved >= (MIN_MOVED_LEXICAL if lexical else MIN_MOVED)
        and candidate.held_out >= BASE_EVIDENCE + EVIDENCE_PER_MIX * mix + EVIDENCE_PER_KEPT * kept
        and (here[old] >= MIN_PURITY or renamed)
    )
    return (kept, min(moved, 1 - kept, 0.4 + arrived)) if sound else None


def _same_shape(candidate: Candidate, inside: Ints) -> bool:
    """Relabelling adds no dependents and removes none, so the target's words must look like the source's.

    Subjects after the verb in a corpus of questions are not the obliques that other texts have there.
    """
    sites = candidate.sites
    if not candidate.view.keeps_tree:
        return True
    outcome, side = sites.outcome.codes[inside], sites.side[inside]
    ours, theirs = (
        inside[(outcome == candidate.old) & (side == 0)],
        inside[(outcome == candidate.new) & (side == 1)],
    )
    for kind in sites.corpus.dependent_kinds:
        has = sites[f"word.has.{kind}"].codes
        here, there = has[ours].mean(), has[theirs].mean()
        if max(here - SHAPE_FACTOR * there, 1 - here - SHAPE_FACTOR * (1 - there)) > MAX_UNMATCHED:
            return False
    return True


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
    following = sites.corpus.next_tag[sites.roles[candidate.view.followed[-1]]]
    core = group(base, following, *(sites[name].codes for name in candidate.view.core))[0]
    names = {template[-1] for template in candidate.view.templates(sites.corpus) if template} - set(used)
    return [base, core] + [
        group(each, sites[name].codes)[0] for name in sorted(names) for each in (base, core)
    ]


def _same_words(candidate: Candidate, inside: Ints, role: str) -> tuple[float, float]:
    """Follow the changed words into the target, in any context: what share stays, and what share arrives?

    A choice can vanish from a context because its words are annotated elsewhere, or are absent. Another
    choice then gains share without gaining those words, and a rule would be wrong.
    """
    sites, corpus = candidate.sites, candidate.sites.corpus
    kinds = corpus.kind[sites.roles[role][inside]]
    source, target = corpus.kind_counts
    outcome, side = sites.outcome.codes[inside], sites.side[inside]

    def choosing(choice: int, where: int) -> Ints:
        return np.bincount(kinds[(outcome == choice) & (side == where)], minlength=len(corpus.kind_counts[0]))

    old = choosing(candidate.old, 0)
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
