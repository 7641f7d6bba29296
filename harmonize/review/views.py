"""What the pages of a review show, as plain values for the templates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Generic, TypeVar

import numpy as np

from harmonize.reporting.changes import marked_fields
from harmonize.reporting.marks import Cells
from harmonize.review.decision import Decision, Verdict
from harmonize.review.dependencies import feeders
from harmonize.review.groups import Group, Grouping
from harmonize.review.listing import Edit
from harmonize.review.session import Review
from harmonize.rewriting.checks import VALIDATOR, NewError
from harmonize.rewriting.model import Lookup, Rule
from harmonize.rewriting.reports import Change, Skip, change_of
from harmonize.treebank.arrays import distinct
from harmonize.treebank.examples import Example

GROUPS_A_PAGE, EDITS_A_PAGE = 40, 5  # an edit has two trees
T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    start: int
    size: int
    total: int

    @classmethod
    def of(cls, items: Sequence[T], start: int, size: int) -> "Paged[T]":
        start = max(min(start, len(items) - 1), 0) // size * size
        return cls(items[start : start + size], start, size, len(items))


@dataclass(frozen=True)
class RuleRow:
    rule: Rule
    verdict: Verdict
    edits: int  # that `convert` makes
    words: int
    skips: int
    errors: int
    verdicts: dict[Verdict, int]  # the number of edits with each


def rule_rows(review: Review) -> list[RuleRow]:
    """A rule also counts as decided once each of its edits is."""
    ledger, rows = review.ledger, []
    for rule, account, errors in zip(review.rules, ledger.accounts, ledger.errors(), strict=True):
        decision = Decision.of(rule)
        counts = {name: len(own) for name, own in decision.verdicts(ledger.table, account.offered).items()}
        verdict = decision.verdict
        if verdict == Verdict.undecided and not counts[verdict] and any(counts.values()):
            verdict = Verdict.accepted if counts[Verdict.accepted] else Verdict.rejected
        rows.append(
            RuleRow(
                rule, verdict, account.edits, len(account.rows), len(account.skipped), len(errors), counts
            )
        )
    return rows


def changed_words(review: Review) -> int:
    return len(distinct(np.concatenate([np.zeros(0, int), *(each.rows for each in review.ledger.accounts)])))


@dataclass(frozen=True)
class GroupRow:
    group: Group
    verdicts: Counter[Verdict]
    errors: int
    example: Example


@dataclass(frozen=True)
class EditRow:
    edit: Edit
    verdict: Verdict
    change: Change
    errors: list[str]
    file: str
    line: int


class RuleView:
    """One rule, a page of its groups, and a page of the edits of the group that is open."""

    def __init__(self, review: Review, number: int, by: Grouping | None) -> None:
        self._review, self._ledger, self.number = review, review.ledger, number
        self.rule, self._account = review.rules[number], review.ledger.accounts[number]
        is_table = any(isinstance(edit, Lookup) for edit in self.rule.edits)
        self.by = by or (Grouping.word if is_table else Grouping.both)
        self.verdict = Decision.of(self.rule).verdict
        self.groups = review.groups(number, self.by)
        edits = review.edits(number)
        self._listing, self.target = edits.listing, edits.target
        verdicts = Decision.of(self.rule).verdicts(self._ledger.table, self._account.offered)
        self._verdicts = {anchor: verdict for verdict, own in verdicts.items() for anchor in own.tolist()}
        self._charges = self._ledger.errors()[number]
        self._errors: dict[int, list[str]] = {}
        for charge in self._charges:
            for anchor in charge.anchors:
                self._errors.setdefault(anchor, []).append(f"{charge.fault.test}: {charge.fault.message}")

    def text(self) -> str:
        editor = self._review.file.editor
        written = editor.root["rules"]
        return (
            dedent(editor.source(written, self.number)) if written.is_list else self._review.file.stored.text
        )

    def needs(self) -> dict[str, int]:
        return feeders(self._ledger, self.number)

    def needed_by(self) -> list[str]:
        names = {self.rule.name, self.rule.id}
        return [rule.name for rule in self._review.rules if not names.isdisjoint(rule.needs)]

    def errors(self) -> list[NewError]:
        table, errors = self._ledger.table, []
        for charge in self._charges:
            fault, sentence = charge.fault, charge.sentence
            word = min(max(fault.word, 1), table.lengths[sentence])  # a split may have moved it a little
            place = (
                table["file"][sentence],
                int(table.lines[table.starts[sentence] + word - 1]),
                table.sent_id(sentence),
            )
            errors.append(NewError(self.rule.name, VALIDATOR, fault.test, *place, fault.message))
        return errors

    def skips(self) -> list[Skip]:
        """The first for each test has its sentence."""
        skips, seen = [], set[str]()
        for row, refusal in sorted(self._account.skipped, key=lambda skip: skip[0]):
            skips.append(
                Skip.at(self._ledger.table, {row: ""}, refusal, with_example=refusal.test not in seen)
            )
            seen.add(refusal.test)
        return skips

    def group_row(self, group: Group) -> GroupRow:
        verdicts = Counter(self._verdict(edit) for edit in group.edits)
        errors = sum(edit.anchor in self._errors for edit in group.edits)
        return GroupRow(group, verdicts, errors, self._ledger.table.example({group.edits[0].row: ""}))

    def edit_rows(self, edits: Sequence[Edit]) -> list[EditRow]:
        """An edit that is made is shown as it is made, and a rejected one as it would be."""
        table, before = self._ledger.table, self._listing.before
        sentences = table.sentence[[edit.row for edit in edits]]
        found = before.subset(before.source.searchsorted(distinct(sentences)))
        actual = self._ledger.program().turn(self.number, self.rule, found)
        earlier = [
            (rule.name, set(sentences[np.isin(sentences, table.sentence[account.rows])].tolist()))
            for rule, account in zip(self._review.rules[: self.number], self._ledger.accounts, strict=False)
        ]
        rows = []
        for edit, sentence in zip(edits, sentences.tolist(), strict=True):
            after = actual.table if edit.anchor in actual.edits.anchors else self._listing.after
            change = change_of(after, edit.cells, [name for name, own in earlier if sentence in own])
            place = table["file"][sentence], int(table.lines[edit.row])
            rows.append(EditRow(edit, self._verdict(edit), change, self._errors.get(edit.anchor, []), *place))
        return rows

    def like_cases(self, edit: Edit) -> list[tuple[bool, Example, Cells]]:
        """A sentence of the target that agrees with the edit and one that differs, as far as it has them."""
        target, likeness = self.target, edit.likeness
        cases: list[tuple[bool, Example, Cells]] = []
        if target and likeness:
            fields = marked_fields(self._listing.fields)
            sides = (likeness.agreeing, likeness.agreeing_row), (likeness.differing, likeness.differing_row)
            for agrees, (count, row) in zip((True, False), sides, strict=True):
                example = target.table.example({row: ""})
                cases += [(agrees, example, dict.fromkeys(example.marks, fields))] if count else []
        return cases

    def _verdict(self, edit: Edit) -> Verdict:
        return self._verdicts.get(edit.anchor, Verdict.undecided)
