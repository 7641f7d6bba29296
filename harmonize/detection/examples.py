"""Choose a finding's examples: sentences that differ in little but the disputed annotation."""

from collections.abc import Sequence

import numpy as np

from harmonize.detection.drafts import FindingDraft, Side
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.examples import Example
from harmonize.treebank.table import EXAMPLE_LENGTH

LONG_SENTENCE = 30  # words; a longer one is shown only if there is no other
LONG_SENTENCE_WEIGHT = 0.1  # against a short one, in choosing what the examples share
_SURROUNDINGS = ("word.udeprel", "head.upos", "next.upos", "previous.upos", "next.form")


def minimal_set(draft: FindingDraft, shown: Sequence[tuple[Side, int]]) -> list[Example]:
    """An example for each side from its treebank, as alike as the data allows."""
    table = draft.sites.corpus.table
    cases = [draft.own_cases(side, [treebank]) for side, treebank in shown]
    for property in _similarities(draft):
        cases = _sharing(draft, cases, property)
    examples = []
    for side_cases in cases:
        words = draft.sites.words[side_cases]
        awkwardness = abs(table.lengths[table.sentence[words]] - EXAMPLE_LENGTH)
        marked = draft.choice.marked(draft.sites, int(side_cases[awkwardness.argmin()]))
        examples.append(table.example(dict.fromkeys(marked, "")))
    return examples


def _similarities(draft: FindingDraft) -> list[str]:
    """What the examples should share, the most important first."""
    if draft.sites.own:
        return list(draft.sites.own)
    roles = [*draft.choice.anchors, *(role for role in draft.sites.roles if role not in draft.choice.anchors)]
    around = _SURROUNDINGS if len(draft.choice.anchors) == 1 else ()
    return [
        f"{roles[0]}.form",
        *(f"{role}.upos" for role in roles),
        *around,
        *(f"{role}.form" for role in roles[1:]),
    ]


def _sharing(draft: FindingDraft, cases: list[Ints], property: str) -> list[Ints]:
    """Each side's cases with the value that the first two sides share most; all, if they share none."""
    table = draft.sites.corpus.table
    values = group(draft.sites.column(property, np.concatenate(cases)).codes)[0]
    by_side = np.split(values, np.cumsum([len(each) for each in cases[:-1]]))
    counts = []
    for side_values, side_cases in zip(by_side[:2], cases, strict=False):
        is_short = table.lengths[table.sentence[draft.sites.words[side_cases]]] <= LONG_SENTENCE
        counts.append(np.bincount(side_values, np.where(is_short, 1, LONG_SENTENCE_WEIGHT), values.max() + 1))
    shared = counts[0] * counts[1]
    if not shared.any():
        return cases
    narrowed = [
        each[side_values == shared.argmax()] for each, side_values in zip(cases, by_side, strict=True)
    ]
    return [part if len(part) else whole for part, whole in zip(narrowed, cases, strict=True)]
