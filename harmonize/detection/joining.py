"""One convention can come out as several drafts, each for some of the words. Join them into one list."""

from dataclasses import replace

import numpy as np

from harmonize.comparison.sites import Condition, Context
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import is_among


def joined(drafts: list[FindingDraft], settings: ReportSettings) -> list[FindingDraft]:
    """The drafts are those of one choice."""
    kept: list[FindingDraft] = []
    for draft in drafts:
        for number, earlier in enumerate(kept):
            if both := _as_one(earlier, draft, settings):
                kept[number] = both
                break
        else:
            kept.append(draft)
    return kept


def _as_one(first: FindingDraft, second: FindingDraft, settings: ReportSettings) -> FindingDraft | None:
    """They must split the same treebanks, and one treebank must do the same in both."""
    have_two_sides = len(first.sides) == len(second.sides) == 2
    if set(first.pair) != set(second.pair) or not have_two_sides:
        return None
    counterparts = second.sides if first.pair == second.pair else second.sides[::-1]
    side_pairs = list(zip(first.sides, counterparts, strict=True))
    does_the_same = [side.outcomes == other.outcomes for side, other in side_pairs]
    # A feature's values differ from word to word. Another tag or label is another disagreement.
    if not (any(does_the_same) if first.choice.lexical else all(does_the_same)):
        return None
    context = _with_both_lists(first.context, second.context) or _as_a_list(first, second, settings)
    if not context:
        return None

    sides = []
    for side, other in side_pairs:
        outcomes = list(dict.fromkeys(side.outcomes + other.outcomes))
        sides.append(Side.of(first.choice, first.sites, outcomes, context))
    sides[1].in_dispute = any(side.in_dispute for side in side_pairs[1])
    both = replace(first, context=context, sides=sides)
    if not both.take_sides(settings) or both.is_mixed:
        return None

    # It must be about the words of the two, and few others.
    words = np.union1d(first.words, second.words)
    shared = is_among(words, both.words).sum()
    return both if shared >= settings.same_words * max(len(words), len(both.words)) else None


def _with_both_lists(first: Context, second: Context) -> Context:
    """Two contexts as one, if all that they differ in is the words that they list. Otherwise empty."""
    only_first = [each for each in first if each not in second]
    only_second = [each for each in second if each not in first]
    if len(only_first) != 1 or len(only_second) != 1:
        return ()
    ours, theirs = only_first[0], only_second[0]
    if ours.property != theirs.property or not (ours.lists_words() and theirs.lists_words()):
        return ()
    both = replace(ours, values=tuple(dict.fromkeys(ours.values + theirs.values)))
    return tuple(both if each == ours else each for each in first)


def _as_a_list(first: FindingDraft, second: FindingDraft, settings: ReportSettings) -> Context:
    """The tag and the forms of two drafts about a feature of a closed class of words. Otherwise empty."""
    tags = [each for each in first.context if each.property == "word.upos" and each in second.context]
    if not first.choice.lexical or not tags:
        return ()
    cases = np.concatenate((first.disputed_sites, second.disputed_sites))
    counts = first.sites.column("word.form", cases).counts()
    forms = tuple(counts)[: 2 * settings.max_listed]  # a full list for each of the drafts
    is_closed = sum(counts[form] for form in forms) >= (1 - settings.negligible) * len(cases)
    return (*tags, Condition("word.form", forms)) if is_closed else ()
