"""A proposal that has been tried on the source and kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from harmonize.induction.proposals import Proposal, Refusal
from harmonize.induction.target import Target
from harmonize.rewriting.changes import Changes
from harmonize.rewriting.examples import EXTRA, write_example
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.model import Rule, column_of
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import get_key

EXAMPLE_WORDS = 5  # the shortest sentence that still shows a construction


@dataclass(eq=False)
class LearnedRule:
    proposal: Proposal
    target: Target
    rule: Rule
    changes: Changes
    origin: Ints  # for each row of the table that it ran on, the source's row
    example: dict[str, str]
    extras: dict[str, Any] = field(default_factory=dict)  # keys that later steps add to the rule

    @property
    def body(self) -> dict[str, Any]:
        return self.proposal.body | self.extras

    def rows(self, cell: str = "") -> Ints:
        """The source's rows that it changed: in a column, in a single feature, or anywhere."""
        column, _, feature = cell.partition(".")
        if not column:
            changed = self.changes.rows
        elif column == "form":
            changed = np.concatenate((self._changed("form"), self._changed("token")))
        else:
            changed = self._changed(column, feature)
        return distinct(self.origin[changed])

    def _changed(self, column: str, feature: str = "") -> Ints:
        cells = self.changes.cells.get(column)
        if not cells:
            return np.zeros(0, int)
        if not feature:
            return cells.rows
        value = partial(get_key, key=feature)
        is_the_same = cells.old.map(value).equals(cells.new.map(value))
        return cells.rows[~is_the_same]

    def refusal(self, reason: str) -> Refusal:
        """For when a later step drops the rule."""
        return Refusal(self.proposal.choice.column, self.rows(), reason)


def built(rules: Sequence[LearnedRule], head: Mapping[str, Any]) -> Sequence[Rule]:
    """The rules, ready to run, as in a file that has these keys at its top. Each is named by its number."""
    data = [{"name": str(number)} | rule.body for number, rule in enumerate(rules)]
    return build_rules({**head, "rules": data}).rules


def rule_example(rule: Rule, changes: Changes, before: Table, after: Table) -> dict[str, str]:
    """A short sentence before and after the rule, with the columns that the rule reads or writes."""
    sentences = distinct(before.sentence[changes.rows])
    best = abs(before.lengths[sentences] - EXAMPLE_WORDS).argmin()
    chosen = sentences[[best]]

    columns = {column_of(read.field) for read in rule.reads} | rule.writes
    if rule.split or rule.merge or rule.add_token or "token" in columns:
        columns.add("misc")  # for SpaceAfter
    extra = tuple(name for name in EXTRA if name in columns)
    return {
        "before": write_example(before.take(chosen), extra),
        "after": write_example(after.take(chosen), extra),
    }
