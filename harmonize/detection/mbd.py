"""The maximum branching direction difference of Dönicke, Yu and Kuhn (2020), with evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from harmonize.comparison.corpus import NO_WORD
from harmonize.comparison.statistics import crosstab, wilson
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.ud_standard import BLANK, base_relation

# The paper's footnote 3.
EXCLUDED = tuple("dep discourse dislocated fixed goeswith list orphan parataxis reparandum vocative".split())  # noqa: SIM905
MIN_ARCS = 20
MIN_DISPUTED = 0.3  # of the arcs that make the gap


@dataclass(frozen=True)
class Branching:
    name: str
    right: float
    count: int
    low: float
    high: float


@dataclass(frozen=True)
class MbdRow:
    language: str
    relation: str
    mbd: float
    low: float
    high: float
    verdict: str
    reason: str
    treebanks: list[Branching]


def measure_mbd(
    language: Language,
    drafts: Sequence[FindingDraft],
    *,
    subtypes: bool = False,
    all_relations: bool = False,
) -> list[MbdRow]:
    labels, parent = language["deprel" if subtypes else "udeprel"], language.table.parent
    follows_head = parent < np.arange(len(language))

    def count_arcs(words: Ints) -> Ints:
        """By treebank, label and direction: left, then right."""
        shape = language.groups, len(labels.values), 2
        words = words[parent[words] != NO_WORD]
        return crosstab(language.group[words], labels.codes[words], follows_head[words], shape=shape)

    arcs = count_arcs(np.arange(len(language)))
    # By treebank, the other treebank that contradicts it, label and direction.
    disputed = np.zeros((language.groups, *arcs.shape), np.int64)
    for a, b in language.pairs:
        disputed[a, b], disputed[b, a] = count_arcs(_disputed_words(drafts, a, b))[[a, b]]
    rows = []
    for code, label in enumerate(labels.values):
        treebanks = np.flatnonzero(arcs[:, code].sum(axis=1)).tolist()
        if len(treebanks) > 1 and label != BLANK and (all_relations or base_relation(label) not in EXCLUDED):
            shares = {
                t: _branching(language.names[t], int(arcs[t, code, 1]), int(arcs[t, code].sum()))
                for t in treebanks
            }
            rows.append(_row(language.name, label, shares, disputed[:, :, code]))
    return rows


def _branching(name: str, right: int, count: int) -> Branching:
    return Branching(name, right / count, count, *wilson(right, count))


def _disputed_words(drafts: Sequence[FindingDraft], a: int, b: int) -> Ints:
    """The words whose arc is at stake in a finding that sets two treebanks against each other."""
    rows = [np.zeros(0, np.int64)]
    for draft in drafts:
        sides = draft.side_of(a), draft.side_of(b)
        is_about_arcs = any(each.choice.concerns_arcs for each in (draft, *draft.companions))
        if is_about_arcs and None not in sides and sides[0] != sides[1]:
            at_odds = draft.sides[:1] if draft.is_mixed else draft.sides
            rows += [draft.sites.words[draft.own_cases(side)] for side in at_odds]
    return distinct(np.concatenate(rows))


def _row(language: str, relation: str, shares: dict[int, Branching], disputed: Ints) -> MbdRow:
    ordered = sorted(shares.values(), key=lambda share: (share.right, -share.count))
    least = ordered[0]
    most = next(share for share in ordered[1:] if share.right == ordered[-1].right)
    mbd = most.right - least.right
    # Newcombe's interval for the difference between the two extreme treebanks.
    low = max(0.0, mbd - float(np.hypot(most.right - most.low, least.high - least.right)))
    high = min(1.0, mbd + float(np.hypot(most.high - most.right, least.right - least.low)))
    verdict, reason = "explained", "the constructions that differ in frequency are annotated alike"
    if contradiction := _contradiction(shares, disputed, mbd):
        verdict, reason = "inconsistent", contradiction
    elif thin := [f"{s.count} in {s.name}" for s in (least, most) if s.count < MIN_ARCS]:
        verdict, reason = "uncertain", f"too few arcs: {', '.join(thin)}"
    elif low == 0:
        reason = "the difference is within chance"
    return MbdRow(language, relation, mbd, low, high, verdict, reason, ordered)


def _contradiction(shares: dict[int, Branching], disputed: Ints, mbd: float) -> str:
    """Look for two treebanks, at least half the MBD apart, whose gap rests on disputed arcs."""
    best, reason = MIN_DISPUTED, ""
    for (a, left), (b, right) in permutations(shares.items(), 2):
        if right.right - left.right >= mbd / 2 and right.low > left.high:
            sides = (
                (disputed[a, b, 0], left.count * (1 - left.right), "left", left, right),
                (disputed[b, a, 1], right.count * right.right, "right", right, left),
            )
            for count, total, direction, own, other in sides:
                if count >= MIN_ARCS / 2 and count / total > best:
                    best = count / total
                    reason = f"{other.name} contradicts {best:.0%} of {own.name}'s {direction}-branching arcs"
    return reason
