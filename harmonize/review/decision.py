"""What a person has decided about one rule, and how a rule file holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.induction.offers import text_checksum
from harmonize.rewriting.loader import read_rules
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.rewriting.passes import Edits
from harmonize.rewriting.places import NOWHERE, Places, addresses
from harmonize.treebank.arrays import Bools, Ints, distinct, run_starts
from harmonize.treebank.table import Table
from harmonize.yamledit import YamlEditor
from harmonize.yamltree import parse_yaml

_UNDECIDED = {"enabled": True, "accepted": False, "except": {}}  # the keys that a review writes


class Verdict(StrEnum):
    accepted = "accepted"
    rejected = "rejected"
    undecided = "undecided"

    def told(self, subject: str) -> str:
        """A sentence which says that it was given."""
        return f"{'Cleared' if self == Verdict.undecided else self.capitalize()} {subject}."


@dataclass(frozen=True)
class Decision:
    enabled: bool
    accepted: bool
    accepted_at: Places
    exempt: Places

    @classmethod
    def of(cls, rule: Rule) -> "Decision":
        return cls(rule.enabled, rule.accepted, rule.accepted_at, rule.exempt)

    @property
    def verdict(self) -> Verdict:
        """On the rule as a whole, and so on each edit that has none of its own."""
        if not self.enabled:
            return Verdict.rejected
        return Verdict.accepted if self.accepted else Verdict.undecided

    def to_data(self) -> dict[str, Any]:
        accepted = self.accepted or self.accepted_at.to_data() or False
        return {"enabled": self.enabled, "accepted": accepted, "except": self.exempt.to_data()}

    def verdicts(self, table: Table, edits: Edits) -> dict[Verdict, Ints]:
        """The anchors of the edits that have each verdict."""
        is_rejected = _held(self.exempt, table, edits) | (not self.enabled)
        is_accepted = (_held(self.accepted_at, table, edits) | self.accepted) & ~is_rejected
        return {
            Verdict.accepted: distinct(edits.anchors[is_accepted]),
            Verdict.rejected: distinct(edits.anchors[is_rejected]),
            Verdict.undecided: distinct(edits.anchors[~is_accepted & ~is_rejected]),
        }

    def on_rule(self, verdict: Verdict) -> "Decision":
        """Edits that were rejected one by one stay rejected."""
        accepted = verdict == Verdict.accepted
        accepted_at = NOWHERE if accepted else self.accepted_at
        return Decision(verdict != Verdict.rejected, accepted, accepted_at, self.exempt)

    def on_edits(
        self, verdict: Verdict, table: Table, edits: Edits, anchors: Ints, *, by_form: bool
    ) -> "Decision":
        """``edits`` are all of the rule's, and ``anchors`` name those that the verdict is on.

        With ``by_form`` the verdict is on their words, and is stored as forms where that covers no others.
        """
        if not self.enabled:
            raise HarmonizeError("This rule is rejected as a whole. Accept or clear the rule first.")
        is_chosen = np.isin(edits.anchors, anchors)
        exempt, accepted_at = self.exempt, self.accepted_at
        if verdict == Verdict.rejected:
            exempt = _with(exempt, table, edits, is_chosen, by_form=by_form)
        else:
            exempt = _without(exempt, table, edits, is_chosen)
        if verdict == Verdict.accepted and not self.accepted:
            accepted_at = _with(accepted_at, table, edits, is_chosen, by_form=by_form)
        else:
            accepted_at = _without(accepted_at, table, edits, is_chosen)
        return replace(self, exempt=exempt, accepted_at=accepted_at)


def main_rows(edits: Edits) -> Ints:
    """For each edit, by ascending anchor, the word that stands for it: its first, if it changes that."""
    order = np.lexsort((edits.rows, edits.rows != edits.anchors, edits.anchors))
    return edits.rows[order[run_starts(edits.anchors[order])]]


def _held(places: Places, table: Table, edits: Edits) -> Bools:
    """For each item of the edits: whether its edit changes any word of the places."""
    if not places:
        return np.zeros(len(edits.rows), bool)
    return np.isin(edits.anchors, edits.anchors[places.holds(table)[edits.rows]])


def _with(places: Places, table: Table, edits: Edits, is_chosen: Bools, *, by_form: bool) -> Places:
    if by_form:
        forms = set(table["form"].texts(main_rows(edits.take(is_chosen))))
        places |= Places(forms=frozenset(forms - set(table["form"].texts(edits.rows[~is_chosen]))))
    rows = main_rows(edits.take(is_chosen & ~_held(places, table, edits)))
    return places | Places(words=frozenset(addresses(table, rows)))


def _without(places: Places, table: Table, edits: Edits, is_chosen: Bools) -> Places:
    """A form or a sentence that has to go leaves its other edits behind as single words."""
    others = _held(places, table, edits) & ~is_chosen
    return _with(places.without(table, edits.rows[is_chosen]), table, edits, others, by_form=False)


def load_text(text: str, path: Path) -> RuleSet:
    return read_rules(parse_yaml(text, str(path)), path)


def with_decisions(
    editor: YamlEditor, rules: RuleSet, wanted: Sequence[Decision], path: Path
) -> tuple[str, RuleSet]:
    """The rule file's text with these decisions, one for each of its rules; and the rules as they then are.

    A rule can inherit keys from another through ``<<``. Later rounds spell out what that would change.
    """
    original, text = rules.rules, editor.result()
    for round_ in range(len(wanted) + 2):
        found = [Decision.of(rule) for rule in rules.rules]
        if found == list(wanted):
            break
        editor = YamlEditor(text) if round_ else editor
        written = editor.root["rules"]
        spans = written.children if written.is_list else [written]
        for span, old, new in zip(spans, found, wanted, strict=True):
            had = old.to_data()
            for key, value in new.to_data().items():
                if value != had[key]:
                    is_implied = value == _UNDECIDED[key] and not round_
                    editor.put(span, key, None if is_implied else value, after="name")
        try:
            rules = load_text(text := editor.result(), path)
        except HarmonizeError:
            break
    now = [(Decision.of(rule), _all_else(rule)) for rule in rules.rules]
    if now != list(zip(wanted, map(_all_else, original), strict=True)):
        raise HarmonizeError("the decision cannot be written into YAML laid out like this rule's", path)
    return text, rules


def _all_else(rule: Rule) -> str:
    return text_checksum({key: value for key, value in rule.data.items() if key not in _UNDECIDED})
