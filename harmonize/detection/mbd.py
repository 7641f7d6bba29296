"""The maximum branching direction difference of Dönicke, Yu and Kuhn (2020), with evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from harmonize.detection.constructions import Phenomenon
from harmonize.detection.language import Language
from harmonize.detection.statistics import wilson
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.column import Column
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
    phenomena: Sequence[Phenomenon],
    *,
    subtypes: bool = False,
    all_relations: bool = False,
) -> list[MbdRow]:
    labels = language.table["deprel"] if subtypes else language.relation
    arcs, right = (language.counts(labels, rows) for rows in (language.has_head, language.follows_head))
    disputed = _disputed_arcs(language, phenomena, labels)
    rows = []
    for code, label in enumerate(labels.values):
        banks = arcs[:, code].nonzero()[0].tolist()
        if len(banks) > 1 and label != BLANK and (all_relations or base_relation(label) not in EXCLUDED):
            shares = {
                b: _branching(language.names[b], int(right[b, code]), int(arcs[b, code])) for b in banks
            }
            rows.append(_row(language.name, label, shares, disputed[:, :, code]))
    return rows


def _branching(name: str, right: int, count: int) -> Branching:
    return Branching(name, right / count, count, *wilson(right, count))


def _disputed_arcs(language: Language, phenomena: Sequence[Phenomenon], labels: Column) -> Ints:
    """Arcs whose label or place is in dispute, by treebank, other treebank, label and direction."""
    banks = len(language.tables)
    counts = np.zeros((banks, banks, len(labels.values), 2), np.int64)
    for a, b in language.pairs:
        rows = [p.rows for p in phenomena if p.pair == (a, b) and p.named("relations")]
        if rows:
            words = distinct(np.concatenate(rows))
            bank = language.bank[words]
            np.add.at(
                counts,
                (bank, a + b - bank, labels.codes[words], language.follows_head[words].view(np.int8)),
                1,
            )
    return counts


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
