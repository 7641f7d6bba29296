"""Findings that a list of words describes, such as lemmas that follow two conventions."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choice import Convention
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import Verdicts
from harmonize.comparison.sites import Condition, Sites
from harmonize.comparison.word_lists import ListedWord, word_lists
from harmonize.detection.drafts import FindingDraft, Pair, Side
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import group

Words = dict[tuple[str, ...], tuple[Any, Any]]  # for each word, its outcome on the first and the second side


class _List(NamedTuple):
    """The words in which one pair of treebanks differs by one convention."""

    convention: Convention
    pair: Pair
    words: Words
    size: int  # their sites in the first treebank

    def reversed(self) -> "_List":
        source, target = self.pair
        words = {word: (new, old) for word, (old, new) in self.words.items()}
        return _List(self.convention.reversed(), (target, source), words, self.size)


def find_lists(
    comparison: Comparison,
    all_sites: Sites,
    verdicts: dict[Pair, Verdicts],
    settings: ReportSettings,
) -> list[FindingDraft]:
    """The longest lists start the findings, and other pairs that are split the same way add their words."""
    lists = [each for pair in verdicts for each in _lists_of(comparison, verdicts[pair], pair)]
    drafts: list[FindingDraft] = []
    for new in sorted(lists, key=lambda each: -each.size):
        if any(_joins(draft, new, settings) for draft in drafts):
            continue
        _, *ways = new.convention
        sides = [Side(does, outcomes=[], cases=np.zeros(0, int)) for does in ways]
        draft = FindingDraft(comparison.choice, all_sites, (), sides, new.pair, new.convention, new.words)
        if _count(draft, settings):
            drafts.append(draft)
    for draft in drafts:  # again, with the words that other pairs have added
        _count(draft, settings)
    return drafts


def _lists_of(comparison: Comparison, verdicts: Verdicts, pair: Pair) -> Iterator[_List]:
    for convention, listed in word_lists(comparison, verdicts, *pair).items():
        usual = [word for word in listed if word.is_usual]  # one that goes both ways may be two words
        if sum(word.evidence for word in usual) >= comparison.settings.evidence:
            size = sum(len(word.members) for word in usual)
            yield _List(convention, pair, _outcomes_by_word(comparison, usual), size)


def _outcomes_by_word(comparison: Comparison, words: list[ListedWord]) -> Words:
    sites, key = comparison.sites, comparison.choice.likenesses()[0]
    keys = sites.texts(key, np.array([word.site for word in words]))
    outcomes = [(sites.outcome_of(word.site), sites.outcome_of(word.witness)) for word in words]
    return dict(zip(keys, outcomes, strict=True))


def _joins(draft: FindingDraft, new: _List, settings: ReportSettings) -> bool:
    """Add a pair's words to a finding if they are the same convention between the same camps.

    It is also true if the finding has most of the words already.
    """
    if new.convention.reversed() == draft.convention:
        new = new.reversed()
    elif new.convention != draft.convention:
        return False
    source, target = new.pair
    if draft.side_of(source) == 0 and draft.side_of(target) == 1:
        for word, outcomes in new.words.items():
            draft.listed.setdefault(word, outcomes)
        return True
    repeated = sum(set(draft.listed.get(word, ())) == set(both) for word, both in new.words.items())
    return repeated >= settings.same_words * len(new.words)


def _count(draft: FindingDraft, settings: ReportSettings) -> bool:
    """Find the listed words in all treebanks, and let each treebank take its side."""
    sites, key = draft.sites, draft.choice.likenesses()[0]
    conditions = []
    for place, name in enumerate(key):
        values = dict.fromkeys(word[place] for word in draft.listed)
        conditions.append(Condition(name, tuple(values)))
    draft.context = tuple(conditions)
    cases = sites.within(conditions[:1], np.arange(len(sites)))

    # Each combination of a word and an outcome is looked up once.
    key_codes = [column.codes for column in sites.columns(key, cases)]
    combination, samples = group(*key_codes, sites.outcomes.codes[cases])
    words = sites.texts(key, cases[samples])
    outcomes = [sites.outcome_of(site) for site in cases[samples].tolist()]

    for number, side in enumerate(draft.sides):
        its_outcome = {word: both[number] for word, both in draft.listed.items()}
        follows = [its_outcome.get(word) == outcome for word, outcome in zip(words, outcomes, strict=True)]
        side.cases = cases[np.array(follows, bool)[combination]]
        side.outcomes = list(dict.fromkeys(its_outcome.values()))
    return draft.take_sides(settings)
