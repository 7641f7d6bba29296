"""Accepted disagreements, so that a treebank's CI fails only on new ones."""

from collections.abc import Iterator
from pathlib import Path

from harmonize.detection.result import Detection
from harmonize.outputs import BASELINE, check_outputs, write_file
from harmonize.yamltree import dump_yaml, read_yaml, require_version

FORMAT_VERSION = 1


def save_baseline(result: Detection, path: str | Path, *, force: bool = False) -> int:
    check_outputs([(Path(path), BASELINE)], force=force)
    accepted = sorted({keys[0] for keys, _ in _disagreements(result)})
    write_file(Path(path), dump_yaml({"version": FORMAT_VERSION, "accepted": accepted}) + "\n")
    return len(accepted)


def new_disagreements(result: Detection, path: str | Path) -> list[str]:
    """A line for each disagreement that the baseline does not accept. Counts may change freely."""
    root = require_version(read_yaml(Path(path)), FORMAT_VERSION)
    accepted = set(root.mapping(("version", "accepted"), required=["accepted"])["accepted"].texts())
    return [line for keys, line in _disagreements(result) if accepted.isdisjoint(keys)]


def _disagreements(result: Detection) -> Iterator[tuple[list[str], str]]:
    def pair(*names: str) -> str:
        return " and ".join(sorted(names))

    for finding in result.constructions:
        names = "/".join(
            sorted(finding.tags if finding.kind == "tag" else finding.relations + finding.features)
        )
        yield [f"{pair(finding.a, finding.b)}, {finding.kind} {names}"], finding.summary
    for row in result.mbd:
        if row.verdict == "inconsistent":
            yield (
                [f"{row.language}, mbd {row.relation}"],
                f"MBD of {row.language} {row.relation}: {row.reason}",
            )
    for each in result.theta:
        if each.verdict == "inconsistent":
            yield [f"{pair(each.a, each.b)}, theta"], f"θ_pos of {each.a} and {each.b}: {each.reason}"
    for gap in result.inventories:
        if gap.kind == "lemmas":
            yield [f"{pair(*gap.used_by)}, lemmas"], gap.summary
        for name in gap.absent_from:
            yield [f"{name}, lacks {gap.kind} {gap.item}"], gap.summary
