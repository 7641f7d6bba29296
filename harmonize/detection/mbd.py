"""The maximum branching direction difference of Dönicke, Yu and Kuhn (2020), with evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from harmonize.comparison.corpus import NO_WORD
from harmonize.comparison.statistics import crosstab, wilson
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import BLANK, base_relation

# The paper's footnote 3.
EXCLUDED = tuple("dep discourse dislocated fixed goeswith list orphan parataxis reparandum vocative".split())  # noqa: SIM905
MIN_ARCS = 20  # in a treebank; with fewer, the interval of a share can be wider than 0.4
# For a gap between two treebanks to count as a contradiction:
MIN_GAP = 0.5  # of the MBD, so that the verdict is about the figure that is shown
MIN_DISPUTED_SHARE = 0.3  # of the arcs that make the gap; the rest may be a different mix of constructions
MIN_DISPUTED_ARCS = 10  # fewer can be a few slips

_DIRECTIONS = ("left", "right")  # where the dependent stands, seen from its head
_LEFT, _RIGHT = range(len(_DIRECTIONS))


@dataclass(frozen=True)
class Branching:
    """One relation in one treebank."""

    name: str  # of the treebank
    right: float  # the share of the arcs whose dependent follows its head
    count: int  # of all the arcs
    low: float  # the interval of the share
    high: float


@dataclass(frozen=True)
class MbdRow:
    language: str
    relation: str
    mbd: float
    low: float  # its interval
    high: float
    verdict: str
    reason: str
    treebanks: list[Branching]  # the least right-branching first


def measure_mbd(
    language: Language,
    drafts: Sequence[FindingDraft],
    *,
    subtypes: bool = False,
    all_relations: bool = False,
) -> list[MbdRow]:
    """A row for each relation that at least two of the treebanks use."""
    labels = language["deprel" if subtypes else "udeprel"]
    arcs = _count_arcs(language, labels, np.arange(len(language)))
    disputed = _count_disputed_arcs(language, labels, drafts)
    rows = []
    for code, label in enumerate(labels.values):
        is_excluded = base_relation(label) in EXCLUDED and not all_relations
        if label == BLANK or is_excluded:
            continue
        branchings = {}  # by the number of each treebank that has the relation
        for treebank, (left, right) in enumerate(arcs[:, code].tolist()):
            if left or right:
                branchings[treebank] = _branching(language.names[treebank], right, left + right)
        if len(branchings) > 1:
            rows.append(_row(language.name, label, branchings, disputed[:, :, code]))
    return rows


def _count_arcs(language: Language, labels: Column, words: Ints) -> Ints:
    """The arcs to some words, by treebank, label and direction."""
    parent = language.table.parent
    words = words[parent[words] != NO_WORD]
    directions = np.where(words > parent[words], _RIGHT, _LEFT)
    shape = language.groups, len(labels.values), len(_DIRECTIONS)
    return crosstab(language.group[words], labels.codes[words], directions, shape=shape)


def _count_disputed_arcs(language: Language, labels: Column, drafts: Sequence[FindingDraft]) -> Ints:
    """By treebank, the other treebank that contradicts it, label and direction."""
    shape = language.groups, language.groups, len(labels.values), len(_DIRECTIONS)
    disputed = np.zeros(shape, np.int64)
    for a, b in language.pairs:
        arcs = _count_arcs(language, labels, _disputed_words(drafts, a, b))
        disputed[a, b] = arcs[a]
        disputed[b, a] = arcs[b]
    return disputed


def _disputed_words(drafts: Sequence[FindingDraft], a: int, b: int) -> Ints:
    """The words whose arc is at stake in a finding that sets two treebanks against each other."""
    words = [np.zeros(0, np.int64)]
    for draft in drafts:
        side_a, side_b = draft.side_of(a), draft.side_of(b)
        if side_a is None or side_b is None or side_a == side_b:
            continue
        if any(each.choice.concerns_arcs for each in (draft, *draft.companions)):
            # Where one treebank does it both ways, only the way that the others lack is contradicted.
            contradicted = draft.sides[:1] if draft.is_mixed else draft.sides
            words += [draft.sites.words[draft.own_cases(side)] for side in contradicted]
    return distinct(np.concatenate(words))


def _branching(name: str, right: int, count: int) -> Branching:
    low, high = wilson(right, count)
    return Branching(name, right / count, count, low, high)


def _row(language: str, relation: str, branchings: dict[int, Branching], disputed: Ints) -> MbdRow:
    """``disputed`` counts the relation's arcs by treebank, the one that contradicts it, and direction."""
    # Of treebanks with equal shares, the one with most arcs stands for the extreme.
    ordered = sorted(branchings.values(), key=lambda each: (each.right, -each.count))
    least = ordered[0]
    most = next(each for each in ordered[1:] if each.right == ordered[-1].right)
    mbd = most.right - least.right
    low, high = _newcombe_interval(least, most)

    too_few = [f"{each.count} in {each.name}" for each in (least, most) if each.count < MIN_ARCS]
    if contradiction := _contradiction(branchings, disputed, mbd):
        verdict, reason = "inconsistent", contradiction
    elif too_few:
        verdict, reason = "uncertain", f"too few arcs: {', '.join(too_few)}"
    elif low == 0:
        verdict, reason = "explained", "the difference is within chance"
    else:
        verdict, reason = "explained", "the constructions that differ in frequency are annotated alike"
    return MbdRow(language, relation, mbd, low, high, verdict, reason, ordered)


def _newcombe_interval(least: Branching, most: Branching) -> tuple[float, float]:
    """For the difference between two shares, from their own intervals."""
    difference = most.right - least.right
    could_be_closer = float(np.hypot(most.right - most.low, least.high - least.right))
    could_be_further = float(np.hypot(most.high - most.right, least.right - least.low))
    return max(0.0, difference - could_be_closer), min(1.0, difference + could_be_further)


def _contradiction(branchings: dict[int, Branching], disputed: Ints, mbd: float) -> str:
    """In words, the largest share of disputed arcs that a wide gap rests on. Empty if there is none."""
    largest_share, reason = MIN_DISPUTED_SHARE, ""
    for own, other, direction, arcs in _arcs_behind_wide_gaps(branchings, mbd):
        disputed_arcs = disputed[own, other, direction]
        share = disputed_arcs / arcs
        if disputed_arcs >= MIN_DISPUTED_ARCS and share > largest_share:
            largest_share = share
            whose_arcs = f"{branchings[own].name}'s {_DIRECTIONS[direction]}-branching arcs"
            reason = f"{branchings[other].name} contradicts {share:.0%} of {whose_arcs}"
    return reason


def _arcs_behind_wide_gaps(
    branchings: dict[int, Branching], mbd: float
) -> Iterator[tuple[int, int, int, float]]:
    """For each end of a gap: its treebank, the other, the direction it favours, and its arcs that way."""
    for (a, leftward), (b, rightward) in permutations(branchings.items(), 2):
        is_wide = rightward.right - leftward.right >= MIN_GAP * mbd
        is_beyond_chance = rightward.low > leftward.high
        if is_wide and is_beyond_chance:
            yield a, b, _LEFT, leftward.count * (1 - leftward.right)
            yield b, a, _RIGHT, rightward.count * rightward.right
