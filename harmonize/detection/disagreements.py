"""What a baseline can accept, in the terms that all its format versions share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from harmonize.detection.findings import Finding
from harmonize.detection.inventories import Gap
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.detection.theta import ThetaPair


@dataclass(frozen=True)
class Stand:
    """Where one treebank stands in a finding."""

    treebank: str
    count: int  # its cases that follow its own variant
    total: int  # those that follow any
    allies: list[str]  # all that take its side

    @property
    def purity(self) -> float:
        return self.count / self.total


def opposed_pairs(finding: Finding) -> Iterator[tuple[Stand, Stand]]:
    sides = [
        [Stand(name, count, total, variant.treebanks) for name, (count, total) in variant.counts.items()]
        for variant in finding.variants
    ]
    for side, other_side in combinations(sides, 2):
        yield from product(side, other_side)


@dataclass(frozen=True)
class Difference:
    """An inconsistent verdict or an inventory gap."""

    key: str  # its line in a baseline
    message: str
    treebanks: list[str]
    source: MbdRow | ThetaPair | Gap


def pair_name(*treebanks: str) -> str:
    return " and ".join(sorted(treebanks))


def differences(result: Detection) -> Iterator[Difference]:
    for row in result.mbd:
        if row.verdict == "inconsistent":
            message = f"MBD of {row.language} {row.relation}: {row.reason}"
            names = [treebank.name for treebank in row.treebanks]
            yield Difference(f"{row.language}, mbd {row.relation}", message, names, row)
    for pair in result.theta:
        if pair.verdict == "inconsistent":
            message = f"θ_pos of {pair.a} and {pair.b}: {pair.reason}"
            yield Difference(f"{pair_name(pair.a, pair.b)}, theta", message, [pair.a, pair.b], pair)
    for gap in result.inventories:
        if gap.kind == "lemmas":
            yield Difference(f"{pair_name(*gap.used_by)}, lemmas", gap.summary, gap.used_by, gap)
        for name in gap.absent_from:
            yield Difference(f"{name}, lacks {gap.kind} {gap.item}", gap.summary, [name, *gap.used_by], gap)
