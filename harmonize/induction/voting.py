"""Settle one disagreement: which of its variants shall all the treebanks use?

A variant that breaks the guidelines loses. Of the rest, the one that most treebanks use wins.
"""

from collections import Counter
from dataclasses import dataclass, field

from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.findings import Finding, Variant
from harmonize.detection.language import Language
from harmonize.detection.settings import ReportSettings
from harmonize.results import Row
from harmonize.rewriting.validator import Fault, Job, validate
from harmonize.treebank.ud_standard import BLANK
from harmonize.treebank.writer import sentence_lines

NOBODY = "none"  # in place of a treebank, as a user's choice: leave the disagreement alone
CASES = 8  # of a variant, put to the validator: enough to tell nearly all from a few


@dataclass
class Decision:
    finding: Finding
    winner: int | None  # the number of a variant of the finding; None if it is left
    basis: str  # guidelines, majority, reference, user or tie
    why: str
    # For each treebank that has to change: its `words`, how many are `repaired`, by which `rules`,
    # and the `reason` if most are not.
    repairs: list[Row] = field(default_factory=list)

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
    sides = [draft.sides[draft.side_of(language.names.index(each.treebanks[0])) or 0] for each in variants]
    failed = [_failed_test(draft, side, code) for side in sides]
    valid = [number for number, test in enumerate(failed) if not test] or list(range(len(variants)))
    if len(valid) == 1:
        tests = ", ".join(dict.fromkeys(filter(None, failed)))
        return Decision(finding, valid[0], "guidelines", f"the other way fails the validator's test {tests}")
    first, second = sorted(valid, key=lambda number: -len(variants[number].treebanks))[:2]
    votes = len(variants[first].treebanks)
    rival_votes = len(variants[second].treebanks)
    if sides[first].outcomes == [BLANK]:
        # Two treebanks may each have a feature on other words. They must not lose it one at a time.
        rival_votes += _leaning_toward(draft, sides[second])
    if votes <= rival_votes:
        return Decision(finding, None, "tie", f"no majority, {votes} to {rival_votes}")
    return Decision(finding, first, "majority", f"most treebanks do it, {votes} to {rival_votes}")


def _leaning_toward(draft: FindingDraft, side: Side) -> int:
    """How many treebanks take no side, and yet often do what this one does."""
    settings, counts = ReportSettings(), draft.counts
    own = counts[draft.sides.index(side)]
    shares = own / counts.sum(axis=0).clip(min=1)
    leans = (own >= settings.min_sites) & (shares >= settings.avoided * shares[side.groups].max())
    return sum(draft.side_of(group) is None for group in leans.nonzero()[0].tolist())


def _failed_test(draft: FindingDraft, side: Side, code: str) -> str:
    """A test of the validator that most of a side's cases fail because of the disputed cell, or ""."""
    sites, table = draft.sites, draft.sites.corpus.table
    cases = draft.own_cases(side)
    cases = cases[:: len(cases) // CASES + 1]
    failures = Counter[str]()
    for tried, case in enumerate(cases.tolist()):
        if 2 * (max(failures.values(), default=0) + len(cases) - tried) <= len(cases):
            break  # no test can reach a majority any more
        rows = [sites.rows(role, slice(case, case + 1)) for role in draft.choice.anchors]
        words = [int(table.ids(row)[0]) for row in rows]
        heads = [head for head in (int(table.heads(row)[0]) for row in rows) if head]
        (lines,) = sentence_lines(table.take(table.sentence[rows[0]]))
        faults = validate(Job(lines, code, sorted({*words, *heads})))
        failures.update({each.test for each in faults if each.word in words and _is_about(each, draft)})
    return next((test for test, count in sorted(failures.items()) if 2 * count > len(cases)), "")


def _is_about(fault: Fault, draft: FindingDraft) -> bool:
    """The same words may well have errors in other columns."""
    column, _, feature = draft.choice.cell.partition(".")
    if "feature" in fault.test:
        return bool(feature) and feature in fault.message
    if "edeprel" in fault.test:
        return column == "deps"
    return column in ("upos", "head", "deprel")
