"""Accepted disagreements, so that a treebank's CI fails only on new ones."""

import json
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harmonize.detection import baseline_1
from harmonize.detection.disagreements import Difference, Stand, differences, opposed_pairs, pair_name
from harmonize.detection.findings import Finding
from harmonize.detection.fingerprints import Fingerprint
from harmonize.detection.inventories import Gap
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.errors import HarmonizeWarning
from harmonize.outputs import BASELINE, check_outputs, write_file
from harmonize.treebank.ud_standard import base_relation
from harmonize.yamltree import Node, dump_yaml, read_yaml, require_version

FORMAT_VERSION = 2
MIN_CHANGED_SHARE = 0.5  # of the cases that a treebank would have had to change to cause a finding
MIN_CHANGED = 2  # sentences in the sample; one is an ordinary edit
MAX_GROWTH = 0.5  # the new share of a treebank that is allowed for; any more could hide its own convention

_TEMPLATE = """\
version: {version}
accepted:
  findings:  # each with the treebanks on each side
{findings}\
  others:  # inconsistent verdicts, and gaps in the inventories
{others}\
# A disagreement that is not listed passes if its sentences are as they were when this file was saved.
# If you edit the lists above, or check with other options, only what is listed passes.
checksum: '{checksum}'
fingerprints:
{fingerprints}"""


@dataclass
class Baseline:
    findings: dict[str, list[list[str]]]  # by id, the treebanks on each side
    others: list[str]
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)  # by treebank

    def checksum(self, result: Detection) -> str:
        """Of what is accepted, and of the options that decide what is reported."""
        text = json.dumps([self.findings, sorted(self.others), result.options], sort_keys=True)
        return f"{zlib.crc32(text.encode()):08x}"

    def accepts(self, finding: Finding, a: Stand, b: Stand) -> bool:
        """Whether it lists two treebanks on different sides of a finding."""
        sides = self.findings.get(finding.id, [])
        side_of = {name: number for number, side in enumerate(sides) for name in side}
        both_are_listed = a.treebank in side_of and b.treebank in side_of
        return both_are_listed and side_of[a.treebank] != side_of[b.treebank]


def save_baseline(result: Detection, path: str | Path, *, force: bool = False) -> int:
    """Accept all of a result's disagreements, and return their number."""
    check_outputs([(Path(path), BASELINE)], force=force)
    findings = {
        finding.id: sorted(sorted(variant.treebanks) for variant in finding.variants)
        for finding in result.constructions
    }
    others = sorted({difference.key for difference in differences(result)})
    fingerprints = {name: Fingerprint.of(hashes).text() for name, hashes in result.sentence_hashes.items()}
    text = _TEMPLATE.format(
        version=FORMAT_VERSION,
        findings=_one_line_each(findings, "    "),
        others="".join(f"  {dump_yaml([key])}\n" for key in others),
        checksum=Baseline(findings, others).checksum(result),
        fingerprints=_one_line_each(fingerprints, "  "),
    )
    write_file(Path(path), text)
    return len(findings) + len(others)


def _one_line_each(mapping: Mapping[str, object], indent: str) -> str:
    """In an order that keeps a diff small."""
    return "".join(f"{indent}{_inline(key)}: {_inline(mapping[key])}\n" for key in sorted(mapping))


def _inline(value: object) -> str:
    return dump_yaml([value], inline=True).removeprefix("[").removesuffix("]")


def new_disagreements(result: Detection, path: str | Path) -> list[str]:
    """A line for each disagreement that the baseline does not accept. Counts may change freely."""
    root = read_yaml(Path(path))
    if root.get("version", "1").text() == "1":
        accepted = root.mapping(("version", "accepted"), required=["accepted"])["accepted"].texts()
        limit = f"{path} is in format 1, and does not cover {baseline_1.NOT_COVERED}"
        _warn(f"{limit}; --save-baseline upgrades it")
        return list(baseline_1.new_disagreements(result, set(accepted)))
    baseline = _read(require_version(root, FORMAT_VERSION), result)

    lines, new_findings = [], []
    passed = 0  # disagreements that are not listed, but are no newer than the baseline
    for finding in result.constructions:
        unlisted = [(a, b) for a, b in opposed_pairs(finding) if not baseline.accepts(finding, a, b)]
        new_pairs = [pair for pair in unlisted if _is_new(finding, *pair, baseline, result)]
        if new_pairs:
            new_findings.append(finding)
            lines.append(_line_for(finding, new_pairs, baseline))
        elif unlisted:
            passed += 1
    for difference in differences(result):
        if difference.key in baseline.others:
            continue
        if _may_be_new(difference, new_findings, baseline, result):
            lines.append(difference.message)
        else:
            passed += 1
    if passed:
        _warn(f"{passed} disagreement(s) pass unlisted, in unchanged sentences; --save-baseline lists them")
    return lines


def _line_for(finding: Finding, new_pairs: list[tuple[Stand, Stand]], baseline: Baseline) -> str:
    if finding.id not in baseline.findings:
        return f"{finding.id}: {finding.summary}"
    names = ", ".join(pair_name(a.treebank, b.treebank) for a, b in new_pairs)
    return f"{finding.id} (now also between {names}): {finding.summary}"


def _warn(message: str) -> None:
    warnings.warn(message, HarmonizeWarning, stacklevel=3)


def _read(root: Node, result: Detection) -> Baseline:
    """Its fingerprints are left out unless the checksum fits, so that only what is listed passes then."""
    root.mapping(("version", "accepted", "checksum", "fingerprints"), required=["accepted"])
    accepted = root.get("accepted")
    accepted.mapping(("findings", "others"))
    findings = {
        id: [side.texts() for side in sides.items()]
        for id, sides in accepted.get("findings").mapping().items()
    }
    baseline = Baseline(findings, accepted.get("others").texts())
    if root.get("checksum").text() == baseline.checksum(result):
        for name, node in root.get("fingerprints").mapping().items():
            try:
                baseline.fingerprints[name] = Fingerprint.from_text(node.text())
            except ValueError:
                raise node.error(f"the fingerprint of {name} is damaged; save the baseline again") from None
    return baseline


def _is_new(finding: Finding, a: Stand, b: Stand, baseline: Baseline, result: Detection) -> bool:
    """Whether either of two treebanks came to its side after the baseline was saved."""
    return _has_moved(finding, a, b, baseline, result) or _has_moved(finding, b, a, baseline, result)


def _has_moved(finding: Finding, stand: Stand, other: Stand, baseline: Baseline, result: Detection) -> bool:
    """Whether enough of one treebank's sentences in a finding have changed to have set it against another."""
    fingerprint = baseline.fingerprints.get(stand.treebank)
    if fingerprint is None:
        return True
    # For each of those sentences that the fingerprint samples.
    is_changed = fingerprint.changed(result.finding_hashes[finding.id][stand.treebank])
    sampled = len(is_changed)

    # A treebank that has grown has new sentences in every finding, old or not.
    sentences_now = len(result.sentence_hashes[stand.treebank])
    growth = 1 - fingerprint.sentences / sentences_now
    added = sampled * min(max(growth, 0), MAX_GROWTH)
    # Had it agreed with the other before, that share of its older cases would have been different.
    reannotated = other.purity * (sampled - added)
    return bool(is_changed.sum() >= added + max(MIN_CHANGED, MIN_CHANGED_SHARE * reannotated))


def _may_be_new(
    difference: Difference, new_findings: list[Finding], baseline: Baseline, result: Detection
) -> bool:
    """An MBD verdict or a sum of lemmas rests on findings. The others can follow from any change."""
    if any(name not in baseline.fingerprints for name in difference.treebanks):
        return True
    source = difference.source
    if "constructions" in result.methods:
        of_its_language = [finding for finding in new_findings if finding.language == source.language]
        if isinstance(source, MbdRow):
            return any(base_relation(source.relation) in finding.about for finding in of_its_language)
        if isinstance(source, Gap) and source.kind == "lemmas":
            return any(finding.kind == "lemma" for finding in of_its_language)
    for name in difference.treebanks:
        if baseline.fingerprints[name].changed(result.sentence_hashes[name]).any():
            return True
    return False
