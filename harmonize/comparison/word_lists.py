"""Differences that go word by word, such as lemmas, grouped by the convention behind them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonize.comparison.choice import Convention, LexicalChoice
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import NO_TWIN, Verdicts
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Sites
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Bools, Ints, group, present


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
    contradicted = _contradicted_words(comparison, verdicts, source, target)
    by_convention = _by_convention(choice, sites, contradicted, settings.several)
    established = {}
    for convention, words in by_convention.items():
        opposite = len(by_convention.get(convention.reversed(), ()))
        believed, evidence = _weigh(words, opposite, settings)
        members = [site for word in believed for site in word.members]
        stretches = present(sites.corpus.stretch[sites.words[members]])
        if evidence >= settings.evidence and len(stretches) >= settings.several:
            established[convention] = sorted(believed, key=lambda word: -len(word.members))
        elif trusted is not None:
            sure = [word for word in words if trusted[sites.words[word.members]].all()]
            if sure:
                established[convention] = sure
    return established


def _weigh(words: list[ListedWord], opposite: int, settings: Settings) -> tuple[list[ListedWord], float]:
    """The words of a convention that can be believed, and their evidence together.

    ``opposite`` is how many words differ the other way round. Slips and homographs go both ways, and a
    convention one way: a sign test tells them apart.
    """
    if opposite <= settings.avoided * len(words):
        half = (len(words) + opposite) / 2
        # The two halves are known and no second sample, which about doubles the statistic.
        sign_test = 2 * float(g_statistic(len(words), opposite, half, half))
    else:
        words, sign_test = [word for word in words if word.evidence >= settings.sure_word], 0
    beyond_chance = sum(max(word.evidence - settings.chance_word, 0) for word in words)
    strongest_word = max((word.evidence for word in words), default=0)
    return words, max(sign_test + beyond_chance, strongest_word)


def _by_convention(
    choice: LexicalChoice[Any], sites: Sites, words: list[ListedWord], several: int
) -> dict[Convention, list[ListedWord]]:
    """The lemma "mon" against "son" is no matter of spelling, unless other lemmas differ in that letter."""
    options = [choice.conventions(sites, word.site, word.witness) for word in words]
    outcomes_in: dict[Convention, set[int]] = defaultdict(set)
    for word, conventions in zip(words, options, strict=True):
        outcomes_in[conventions[0]].add(int(sites.outcomes.codes[word.site]))
    by_convention: dict[Convention, list[ListedWord]] = defaultdict(list)
    for word, conventions in zip(words, options, strict=True):
        is_general = len(outcomes_in[conventions[0]]) >= several
        by_convention[conventions[0 if is_general else -1]].append(word)
    return by_convention


def _contradicted_words(
    comparison: Comparison, verdicts: Verdicts, source: int, target: int
) -> list[ListedWord]:
    """The words for which the target all but always has one other outcome."""
    like_cases, settings = comparison.like_cases, comparison.settings
    entry_of = like_cases.entries.of_site[0]  # by the first likeness, which says what is the same word
    contradicted, witnesses = _witnessed(comparison, verdicts.contradicted(), target)
    if not len(contradicted):
        return []

    # Apart from `word_of`, which runs over the contradicted sites, the arrays have an item for each word.
    word_of, samples = group(entry_of[contradicted.sites])
    site, witness, sizes = contradicted.sites[samples], witnesses[samples], np.bincount(word_of)
    counts, old, new = like_cases.entries.counts, entry_of[site], entry_of[witness]
    source_old, source_new = counts[old, source], counts[new, source]
    target_old, target_new = counts[old, target], counts[new, target]
    twin_bonus = np.bincount(word_of, contradicted.twin != NO_TWIN) * (settings.twin_evidence - 1)
    evidence = g_statistic(source_old + twin_bonus, source_new, target_old, target_new + twin_bonus)

    judged = np.bincount(entry_of[verdicts.sites], verdicts.expected >= 0, len(counts))[old]
    is_settled = (sizes >= settings.purity * judged) & (target_old <= settings.avoided * target_new)
    is_usual = source_new <= settings.avoided * source_old
    members = np.split(contradicted.sites[word_of.argsort(kind="stable")], sizes.cumsum()[:-1])
    return [
        ListedWord(
            site=int(site[word]),
            witness=int(witness[word]),
            members=members[word],
            evidence=float(evidence[word]),
            witnesses=int(target_new[word] + twin_bonus[word]),
            is_usual=bool(is_usual[word]),
        )
        for word in is_settled.nonzero()[0].tolist()
    ]


def _witnessed(comparison: Comparison, verdicts: Verdicts, target: int) -> tuple[Verdicts, Ints]:
    """The verdicts that a site of the target bears out for the same word; and for each, that site."""
    if not len(verdicts):
        return verdicts, verdicts.sites
    sites, entries = comparison.sites, comparison.like_cases.entries
    entry_of = comparison.like_cases.entries.of_site[0]
    # For each cell, a site of the target with the outcome that the target all but always has there.
    theirs = sites.in_group(target)
    theirs = theirs[entries.agreement[entry_of[theirs], target] >= comparison.settings.purity]
    witness_in_cell = np.full(len(entries.cell), NO_TWIN)
    witness_in_cell[entries.cell[entry_of[theirs]]] = theirs

    witness = witness_in_cell[entries.cell[entry_of[verdicts.sites]]]
    witness = np.where(witness == NO_TWIN, verdicts.twin, witness)
    agrees = (witness != NO_TWIN) & (sites.outcomes.codes[witness] == verdicts.expected)
    return verdicts.take(agrees), witness[agrees]
