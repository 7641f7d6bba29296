"""Tie the rules to the findings of `detect`: each finding has its rules, or a reason why not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.findings import Finding
from harmonize.induction.learner import LearnedRule
from harmonize.induction.proposals import Refusal
from harmonize.results import Row
from harmonize.treebank.arrays import Ints, distinct

NO_CONTEXT = "nothing in the source tells which words the target would annotate its way"
UNSEEN_WORDS = "the target has too few of these words to tell their values"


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
        words = distinct(draft.sites.words[cases]) - draft.sites.corpus.bounds[group]
        fields = tuple(each.choice.cell for each in (draft, *draft.companions))
        return cls(finding, fields, words, draft.choice.lexical, side != 0 and not draft.sides[1].in_dispute)


@dataclass(frozen=True)
class Account:
    """What became of one finding."""

    disagreement: Disagreement
    repaired: dict[LearnedRule, int]  # how many of its words each rule changes
    words_repaired: int
    reason: str  # why most of the words are left, if they are

    def row(self, names: Mapping[LearnedRule, str]) -> Row:
        finding = self.disagreement.finding
        return {
            "finding": finding.id,
            "summary": finding.summary,
            "words": len(self.disagreement.words),
            "repaired": self.words_repaired,
            "rules": [names[rule] for rule in self.repaired],
            "reason": self.reason,
        }


def account_for(
    disagreement: Disagreement, rules: Sequence[LearnedRule], refusals: Sequence[Refusal]
) -> Account:
    words, field = disagreement.words, disagreement.fields[0]
    is_repaired, by_rule = np.zeros(len(words), bool), {}
    for rule in rules:
        if len(rows := rule.rows(field)) and (changed := np.isin(words, rows)).any():
            is_repaired |= changed
            by_rule[rule] = int(changed.sum())
    is_done = is_repaired.any() and (disagreement.is_partial or 2 * is_repaired.sum() >= len(words))
    reason = "" if is_done else _reason(disagreement, words[~is_repaired], refusals)
    return Account(disagreement, by_rule, int(is_repaired.sum()), reason)


def _reason(disagreement: Disagreement, left: Ints, refusals: Sequence[Refusal]) -> str:
    """That of the refusal which is most nearly about the same words, if one covers a fair part of them."""
    column = disagreement.fields[0].partition(".")[0]
    best, reason = 1 / 4, UNSEEN_WORDS if disagreement.is_lexical else NO_CONTEXT
    for refusal in (each for each in refusals if each.column == column):
        overlap = np.isin(refusal.words, left).sum() / max(len(refusal.words), len(left), 1)
        if overlap > best:
            best, reason = overlap, refusal.reason
    return reason


def main_finding(rule: LearnedRule, accounts: Sequence[Account]) -> str:
    """The id of the finding of which the rule repairs most words, or ""."""
    own = [
        each
        for each in accounts
        if rule in each.repaired and rule.proposal.choice.cell in each.disagreement.fields
    ]
    own = own or [each for each in accounts if 2 * each.repaired.get(rule, 0) > len(rule.proposal.words)]
    return max(own, key=lambda each: each.repaired[rule]).disagreement.finding.id if own else ""
