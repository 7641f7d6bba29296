"""Settle one disagreement: which of its variants shall all the treebanks use?

A variant that breaks the guidelines loses. Of the rest, the one that most treebanks use wins.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from typing_extensions import TypedDict  # pydantic cannot check that of Python 3.11

from harmonize.comparison.sampling import thinned
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.findings import Finding, Variant
from harmonize.detection.language import Language
from harmonize.detection.settings import ReportSettings
from harmonize.rewriting.validator import Fault, Job, validate
from harmonize.treebank.ud_standard import BLANK
from harmonize.treebank.writer import sentence_lines

NOBODY = "none"  # in place of a treebank, as a user's choice: leave the disagreement alone
CASES = 8  # of a variant, put to the validator: enough to tell nearly all from a few


class Progress(TypedDict):
    """How far one treebank's rules carry out a decision."""

    treebank: str
    words: int  # that have to change
    repaired: int
    rules: list[str]
    reason: str  # why most are not repaired, or ""


@dataclass
class Decision:
    finding: Finding
    winner: int | None  # the number of a variant of the finding; None if it is left
    basis: str  # guidelines, majority, reference, user or tie
    why: str
    repairs: list[Progress] = field(default_factory=list)  # for each treebank that has to change

    @property
    def variant(self) -> Variant | None:
        return None if self.winner is None else self.finding.variants[self.winner]

    @property
    def left(self) -> str:
        """Why the disagreement remains, or "" if it does not."""
        if self.winner is None:
            return self.why
        return "; ".join(f"{row['treebank']}: {row['reason']}" for row in self.repairs if row["reason"])


def follow(finding: Finding, treebank: str, basis: str) -> Decision:
    """The variant that one treebank uses wins. ``basis`` is "user" or "reference"."""
    if treebank == NOBODY:
        return Decision(finding, None, basis, "you chose to leave it")
    for number, variant in enumerate(finding.variants):
        if treebank in variant.treebanks:
            why = f"you chose that of {treebank}" if basis == "user" else f"{treebank} is the reference"
            return Decision(finding, number, basis, why)
    return Decision(finding, None, basis, f"{treebank} shows none of the variants clearly")


def vote(finding: Finding, draft: FindingDraft, language: Language, code: str) -> Decision:
    """``code`` is the language's, for the validator."""
    variants = finding.variants
    sides = [_side_of(variant, draft, language) for variant in variants]
    failed_tests = [_failed_test(draft, side, code) for side in sides]
    valid = [number for number, test in enumerate(failed_tests) if not test]
    if len(valid) == 1:
        tests = ", ".join(dict.fromkeys(test for test in failed_tests if test))
        return Decision(finding, valid[0], "guidelines", f"the other way fails the validator's test {tests}")

    votes = [len(variant.treebanks) for variant in variants]
    candidates = valid or range(len(variants))
    leader, rival, *_ = sorted(candidates, key=lambda number: -votes[number])
    if sides[leader].outcomes == [BLANK]:
        # Two treebanks may each have a feature on other words. They must not lose it one at a time.
        votes[rival] += _leaning_toward(draft, sides[rival])
    score = f"{votes[leader]} to {votes[rival]}"
    if votes[leader] <= votes[rival]:
        return Decision(finding, None, "tie", f"no majority, {score}")
    return Decision(finding, leader, "majority", f"most treebanks do it, {score}")


def _side_of(variant: Variant, draft: FindingDraft, language: Language) -> Side:
    group = language.names.index(variant.treebanks[0])
    return next(side for side in draft.sides if group in side.groups)


def _leaning_toward(draft: FindingDraft, side: Side) -> int:
    """How many treebanks take no side, and yet often do what this one does."""
    settings, counts = ReportSettings(), draft.counts
    # These run over the treebanks.
    cases = counts[draft.sides.index(side)]
    share = cases / np.maximum(counts.sum(axis=0), 1)
    is_often = share >= settings.avoided * share[side.groups].max()
    leans = is_often & (cases >= settings.min_sites)
    return sum(draft.side_of(group) is None for group in leans.nonzero()[0].tolist())


def _failed_test(draft: FindingDraft, side: Side, code: str) -> str:
    """A test of the validator that most of a side's cases fail because of the disputed cell, or ""."""
    cases = thinned(draft.own_cases(side), CASES).tolist()
    half = len(cases) / 2
    failures = Counter[str]()
    for tried, case in enumerate(cases):
        within_reach = max(failures.values(), default=0) + len(cases) - tried
        if within_reach <= half:  # the validator is slow, so stop early
            break
        failures.update(_tests_failed_at(draft, case, code))
    return min((test for test, count in failures.items() if count > half), default="")


def _tests_failed_at(draft: FindingDraft, site: int, code: str) -> set[str]:
    sites, table = draft.sites, draft.sites.corpus.table
    rows = np.concatenate([sites.rows(role, np.array([site])) for role in draft.choice.anchors])
    words = set(table.ids(rows).tolist())
    heads = set(table.heads(rows).tolist()) - {0}
    (lines,) = sentence_lines(table.take(table.sentence[rows[:1]]))
    faults = validate(Job(lines, code, sorted(words | heads)))
    return {fault.test for fault in faults if fault.word in words and _is_about(fault, draft)}


def _is_about(fault: Fault, draft: FindingDraft) -> bool:
    """The same words may well have errors in other columns."""
    column, _, feature = draft.choice.cell.partition(".")
    if "feature" in fault.test:
        return bool(feature) and feature in fault.message
    if "edeprel" in fault.test:
        return column == "deps"
    return column in ("upos", "head", "deprel")
