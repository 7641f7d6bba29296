"""Findings that a list of words describes, such as lemmas that follow two conventions."""

from typing import Any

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


def find_lists(
    comparison: Comparison,
    all_sites: Sites,
    verdicts: dict[Pair, Verdicts],
    settings: ReportSettings,
) -> list[FindingDraft]:
    """The longest lists start the findings, and other pairs that are split the same way add their words."""
    lists: list[tuple[int, Convention, Pair, Words]] = []
    for pair, each in verdicts.items():
        for convention, listed in word_lists(comparison, each, *pair).items():
            usual = [word for word in listed if word.is_usual]  # one that goes both ways may be two words
            if sum(word.evidence for word in usual) >= settings.evidence:
                size = sum(len(word.members) for word in usual)
                lists.append((size, convention, pair, _outcomes_by_word(comparison, usual)))
    drafts: list[FindingDraft] = []
    for _, convention, pair, words in sorted(lists, key=lambda item: -item[0]):
        if any(_joins(draft, convention, pair, words, settings) for draft in drafts):
            continue
        sides = [
            Side(does, [], np.zeros(0, int)) for does in (convention.source_does, convention.target_does)
        ]
        draft = FindingDraft(comparison.choice, all_sites, (), sides, pair, convention, words)
        if _count(draft, settings):
            drafts.append(draft)
    for draft in drafts:  # again, with the words that other pairs have added
        _count(draft, settings)
    return drafts


def _outcomes_by_word(comparison: Comparison, words: list[ListedWord]) -> Words:
    sites, ours = comparison.sites, np.array([word.site for word in words])
    key_columns = [sites.column(name, ours).texts() for name in comparison.choice.likenesses()[0]]
    outcomes = [(sites.outcome_of(word.site), sites.outcome_of(word.witness)) for word in words]
    return dict(zip(zip(*key_columns, strict=True), outcomes, strict=True))


def _joins(
    draft: FindingDraft, convention: Convention, pair: Pair, words: Words, settings: ReportSettings
) -> bool:
    """Add a pair's words to a finding if they are the same convention between the same camps."""
    if convention.reversed() == draft.convention:
        pair, words = (pair[1], pair[0]), {word: (new, old) for word, (old, new) in words.items()}
    elif convention != draft.convention:
        return False
    if (draft.side_of(pair[0]), draft.side_of(pair[1])) == (0, 1):
        draft.listed = draft.listed | {word: both for word, both in words.items() if word not in draft.listed}
        return True
    repeated = sum(set(draft.listed.get(word, ())) == set(both) for word, both in words.items())
    return repeated >= settings.same_words * len(words)


def _count(draft: FindingDraft, settings: ReportSettings) -> bool:
    """Find the listed words in all treebanks, and let each treebank take its side."""
    sites, key = draft.sites, draft.choice.likenesses()[0]
    values = zip(*draft.listed, strict=True)
    draft.context = tuple(
        Condition(name, tuple(dict.fromkeys(each))) for name, each in zip(key, values, strict=True)
    )
    cases = sites.meet(draft.context[:1], np.arange(len(sites))).nonzero()[0]
    columns = [sites.column(name, cases) for name in key]
    # Each combination of a word and an outcome is looked up once.
    kinds, samples = group(*(column.codes for column in columns), sites.outcomes.codes[cases])
    words = zip(*(column.texts(samples) for column in columns), strict=True)
    found = list(zip(words, sites.outcomes.codes[cases[samples]].tolist(), strict=True))
    for number, side in enumerate(draft.sides):
        on_side = [
            word in draft.listed and draft.listed[word][number] == sites.outcomes.values[code]
            for word, code in found
        ]
        side.cases = cases[np.array(on_side, bool)[kinds]]
        side.outcomes = list(dict.fromkeys(both[number] for both in draft.listed.values()))
    return draft.take_sides(settings)
