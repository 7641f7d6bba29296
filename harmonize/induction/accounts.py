"""Tie the rules to the findings of `detect`: each finding has its rules, or a reason why not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harmonize.comparison.settings import Settings
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.findings import Finding
from harmonize.induction.learned import LearnedRule
from harmonize.induction.proposals import Refusal
from harmonize.results import Row
from harmonize.treebank.arrays import Ints, distinct, is_among

NO_CONTEXT = "nothing in the source tells which words the target would annotate its way"
UNSEEN_WORDS = "the target has too few of these words in the same use to tell their values"


@dataclass(frozen=True)
class Disagreement:
    """A finding, as far as it concerns the source."""

    finding: Finding
    fields: tuple[str, ...]  # what is in dispute: columns, or single features
    words: Ints  # the source's rows
    is_lexical: bool
    is_partial: bool  # the target draws a distinction that the source lacks, so only some words should change

    @classmethod
    def of(cls, finding: Finding, draft: FindingDraft, group: int) -> "Disagreement":
        side = draft.side_of(group)
        cases = np.zeros(0, int) if side is None else draft.own_cases(draft.sides[side], [group])
        first_row = draft.sites.corpus.bounds[group]
        return cls(
            finding,
            fields=tuple(each.choice.cell for each in (draft, *draft.companions)),
            words=distinct(draft.sites.words[cases]) - first_row,
            is_lexical=draft.choice.lexical,
            is_partial=side != 0 and not draft.sides[1].in_dispute,
        )


@dataclass(frozen=True)
class Account:
    """What became of one finding."""

    disagreement: Disagreement
    repaired: dict[LearnedRule, int]  # how many of its words each rule changes
    words_repaired: int
    reason: str  # why most of the words are left, if they are

    def row(self, names: Mapping[LearnedRule, str], *, sampled: bool) -> Row:
        finding = self.disagreement.finding
        caveat = " (counted in a sample)" if sampled else ""
        return {
            "finding": finding.id,
            "summary": finding.summary + caveat,
            "words": len(self.disagreement.words),
            "repaired": self.words_repaired,
            "rules": [names[rule] for rule in self.repaired],
            "reason": self.reason and self.reason + caveat,
        }


def account_for(
    disagreement: Disagreement, rules: Sequence[LearnedRule], refusals: Sequence[Refusal]
) -> Account:
    words = disagreement.words
    is_repaired = np.zeros(len(words), bool)
    by_rule = {}
    for rule in rules:
        is_changed = is_among(words, rule.rows(disagreement.fields[0]))
        if is_changed.any():
            is_repaired |= is_changed
            by_rule[rule] = int(is_changed.sum())

    repaired = int(is_repaired.sum())
    is_enough = disagreement.is_partial or repaired >= len(words) / 2
    reason = "" if repaired and is_enough else _reason(disagreement, words[~is_repaired], refusals)
    return Account(disagreement, by_rule, repaired, reason)


def _reason(disagreement: Disagreement, left: Ints, refusals: Sequence[Refusal]) -> str:
    """That of the refusal which is most nearly about the same words, if one covers a fair part of them."""

    def overlap(refusal: Refusal) -> float:
        shared = is_among(refusal.words, left).sum()
        return float(shared / max(len(refusal.words), len(left), 1))

    column = disagreement.fields[0].partition(".")[0]
    closest = max((each for each in refusals if each.column == column), key=overlap, default=None)
    if closest and overlap(closest) > Settings.fair_part:
        return closest.reason
    return UNSEEN_WORDS if disagreement.is_lexical else NO_CONTEXT


def main_finding(rule: LearnedRule, accounts: Sequence[Account]) -> str:
    """The id of the finding of which the rule repairs most words, or ""."""
    touched = [each for each in accounts if rule in each.repaired]
    about_its_cell = [each for each in touched if rule.proposal.choice.cell in each.disagreement.fields]
    about_its_words = [each for each in touched if each.repaired[rule] > len(rule.proposal.words) / 2]
    main = max(about_its_cell or about_its_words, key=lambda each: each.repaired[rule], default=None)
    return main.disagreement.finding.id if main else ""
