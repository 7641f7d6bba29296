"""Differences that go word by word, such as lemmas, grouped by the convention behind them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonize.comparison.choice import Convention, LexicalChoice
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import NO_TWIN, Verdicts
from harmonize.comparison.sites import Sites
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Bools, Ints, group, present

CHANCE_WORD = 10  # the G statistic that some word of a large vocabulary reaches by chance
SEVERAL_WORDS = 3  # two words can differ in the same letter by chance


@dataclass(frozen=True)
class ListedWord:
    """One word with one outcome in the source, for which the target has another."""

    site: int  # one of its sites in the source
    witness: int  # one of its sites in the target
    members: Ints  # all its sites in the source
    evidence: float  # the G statistic for this word alone
    witnesses: int  # the target's independent sites with its outcome; a twin counts for more
    is_usual: bool  # whether the source avoids the target's outcome for it


def word_lists(
    comparison: Comparison, verdicts: Verdicts, source: int, target: int, trusted: Bools | None = None
) -> dict[Convention, list[ListedWord]]:
    """For each convention that is more than chance, its words, the most frequent first.

    ``trusted`` marks the rows whose differences need no test, since they are known to be one's own doing.
    """
    choice, settings, sites = comparison.choice, comparison.settings, comparison.sites
    assert isinstance(choice, LexicalChoice)
    by_convention = _by_convention(choice, sites, _contradicted_words(comparison, verdicts, source, target))
    established = {}
    for convention, words in by_convention.items():
        sure = [word for word in words if trusted is not None and trusted[sites.words[word.members]].all()]
        # Slips and homographs go both ways, and a convention one way: a sign test tells them apart.
        opposite = len(by_convention.get(convention.reversed(), ()))
        half = (len(words) + opposite) / 2
        one_sidedness = float(g_statistic(len(words), opposite, half, half)) * 2
        is_one_way = opposite <= settings.avoided * len(words)
        if not is_one_way:
            words, one_sidedness = [word for word in words if word.evidence >= CHANCE_WORD * 1.5], 0
        evidence = one_sidedness + sum(max(word.evidence - CHANCE_WORD, 0) for word in words)
        evidence = max([evidence, *(word.evidence for word in words)])
        stretches = present(sites.corpus.stretch[sites.words[[s for word in words for s in word.members]]])
        if evidence >= settings.evidence and len(stretches) >= settings.min_stretches:
            established[convention] = sorted(words, key=lambda word: -len(word.members))
        elif sure:
            established[convention] = sure
    return established


def _by_convention(
    choice: LexicalChoice[Any], sites: Sites, words: list[ListedWord]
) -> dict[Convention, list[ListedWord]]:
    """The lemma "mon" against "son" is no matter of spelling, unless other lemmas differ in that letter."""
    options = [choice.conventions(sites, word.site, word.witness) for word in words]
    outcomes_in: dict[Convention, set[int]] = defaultdict(set)
    for word, conventions in zip(words, options, strict=True):
        outcomes_in[conventions[0]].add(int(sites.outcomes.codes[word.site]))
    by_convention: dict[Convention, list[ListedWord]] = defaultdict(list)
    for word, conventions in zip(words, options, strict=True):
        is_general = len(outcomes_in[conventions[0]]) >= SEVERAL_WORDS
        by_convention[conventions[0 if is_general else -1]].append(word)
    return by_convention


def _contradicted_words(
    comparison: Comparison, verdicts: Verdicts, source: int, target: int
) -> list[ListedWord]:
    like_cases, settings, sites = comparison.like_cases, comparison.settings, comparison.sites
    entries, entry_of = like_cases.entries, like_cases.of_site[0]  # the first likeness: the same word
    contradicted = comparison.contradicted(verdicts)
    if not len(contradicted):
        return []
    # For each cell, a site of the target with the outcome that the target all but always has there.
    theirs = sites.in_group(target)
    theirs = theirs[entries.agreement[entry_of[theirs], target] >= settings.purity]
    witness_in = np.full(len(entries.cell), NO_TWIN)
    witness_in[entries.cell[entry_of[theirs]]] = theirs
    witness = witness_in[entries.cell[entry_of[contradicted.sites]]]
    witness = np.where(witness == NO_TWIN, contradicted.twin, witness)
    agrees = (witness != NO_TWIN) & (sites.outcomes.codes[witness] == contradicted.expected)
    own, witness, paired = contradicted.sites[agrees], witness[agrees], contradicted.twin[agrees] != NO_TWIN
    words, samples = group(entry_of[own])
    ours, new = entry_of[own[samples]], entry_of[witness[samples]]
    judged = np.bincount(entry_of[verdicts.sites], verdicts.expected >= 0, len(entries.cell))[ours]
    counts, twins = entries.counts, np.bincount(words, paired) * (settings.twin_evidence - 1)
    evidence = g_statistic(
        counts[ours, source] + twins, counts[new, source], counts[ours, target], counts[new, target] + twins
    )
    is_settled = np.bincount(words) >= settings.purity * judged
    is_settled &= counts[ours, target] <= settings.avoided * counts[new, target]
    is_usual = counts[new, source] <= settings.avoided * counts[ours, source]
    order = words.argsort(kind="stable")
    members = np.split(own[order], np.bincount(words).cumsum()[:-1])
    return [
        ListedWord(
            int(own[samples[word]]),
            int(witness[samples[word]]),
            members[word],
            float(evidence[word]),
            int(counts[new[word], target] + twins[word]),
            bool(is_usual[word]),
        )
        for word in is_settled.nonzero()[0].tolist()
    ]
