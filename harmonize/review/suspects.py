"""The suspects of an audit, under review. Each cell that is decided has a rule, whose id is its key."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from harmonize.detection.audit.decisions import Decisions, RuleData
from harmonize.detection.audit.result import Audit, Cell, Suspect
from harmonize.errors import HarmonizeError
from harmonize.review.decision import Verdict, load_text
from harmonize.review.rule_file import RuleFile
from harmonize.review.stamps import Stamps, stamps_of
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.model import Rule
from harmonize.rewriting.rule_writer import rule_lines
from harmonize.treebank.folders import input_files
from harmonize.yamledit import Item

_DECIDING_KEYS = ("enabled", "accepted", "finding")  # all that a new verdict changes in an existing rule


class CurrentAudit:
    """An audit that is run again whenever the treebank's files have changed."""

    def __init__(self, source: Path, run: Callable[[], Audit]) -> None:
        self._source, self._run = source, run
        self._stamped = self._stamps()
        self._result = run()

    def result(self) -> Audit:
        if (stamps := self._stamps()) != self._stamped:
            self._result, self._stamped = self._run(), stamps
        return self._result

    def _stamps(self) -> Stamps:
        return stamps_of(input_files([self._source]))


class SuspectReview:
    def __init__(self, path: Path, audit: CurrentAudit) -> None:
        self._path, self._audit = path, audit
        self._show(audit.result())
        self.refresh()

    def _show(self, result: Audit) -> None:
        """The rule file gets a new version, so that a page with the old items' numbers can decide nothing."""
        self.file, self.result = RuleFile(self._path), result
        self.suspects = [*result.suspects, *result.known_to_validator]
        self._decisions = Decisions(result)
        # By an item's number. It asks the validator, and so is done once, and only for the items shown.
        self.other_way = cache(lambda number: self._decisions.other_way(self.suspects[number]))

    def refresh(self) -> None:
        """Follow the treebank and the rule file if another program has changed them."""
        if (result := self._audit.result()) is not self.result:
            self._show(result)
        elif self.file.was_changed_elsewhere():
            self.file = RuleFile(self._path)
        rules = self.file.ruleset.rules
        self._rules = {rule.id: rule for rule in rules}
        self._rejected_items = {rule.finding for rule in rules if rule.finding and not rule.enabled}

    def is_rejected_whole(self, suspect: Suspect) -> bool:
        """That also covers the cases which are added to the treebank later."""
        return suspect.item in self._rejected_items

    def verdict(self, suspect: Suspect, cell: Cell) -> Verdict:
        if rule := self._rules.get(cell.key):
            return Verdict.accepted if rule.enabled else Verdict.rejected
        return Verdict.rejected if self.is_rejected_whole(suspect) else Verdict.undecided

    def verdicts(self, suspect: Suspect) -> Counter[Verdict]:
        return Counter(self.verdict(suspect, cell) for cell in suspect.cells)

    def goes_other_way(self, number: int) -> bool:
        other = self.other_way(number)
        decided = (cell for cell in (other.cells if other else ()) if cell.key in self._rules)
        return any(self._rules[cell.key].enabled and not self.differing_rule(cell) for cell in decided)

    def differing_rule(self, cell: Cell) -> Rule | None:
        """The file's rule for a cell, if it does something else than is proposed here."""
        if rule := self._rules.get(cell.key):
            (proposed,) = build_rules({"rules": [self._decisions.rule(cell, accepted=True)]}).rules
            return rule if rule.checksum != proposed.checksum else None
        return None

    def decide_item(self, number: int, verdict: Verdict) -> str:
        """Accepting an item leaves out the cells that were rejected one by one."""
        suspect = self.suspects[number]
        wanted = self._decisions.reject(suspect) if verdict == Verdict.rejected else []
        spared: set[str] = set()
        if verdict == Verdict.accepted:
            if set(self.verdicts(suspect)) != {Verdict.rejected}:
                spared = {c.key for c in suspect.cells if self.verdict(suspect, c) == Verdict.rejected}
            wanted = [rule for rule in self._decisions.accept(suspect) if rule["id"] not in spared]
        return self._save(wanted, self._keys(number) - spared, verdict.told(f"item {number + 1}"))

    def decide_other_way(self, number: int) -> str:
        if not (other := self.other_way(number)):
            raise HarmonizeError("This item has no other analysis to choose.")
        keys, description = self._keys(number), f"Chose the rarer analysis for item {number + 1}."
        wanted = [rule for rule in self._decisions.accept(other) if rule["id"] in keys]
        if taken := len({cell.key for cell in other.cells} - keys):
            description += f" {taken:,} cell(s) keep the rule that they had."
        return self._save(wanted, keys, description)

    def decide_cell(self, number: int, key: str, verdict: Verdict) -> str:
        suspect = self.suspects[number]
        if self.is_rejected_whole(suspect) or self.goes_other_way(number):
            raise HarmonizeError("This item is decided as a whole. Clear it first.")
        cells = [cell for cell in suspect.cells if cell.key == key and verdict != Verdict.undecided][:1]
        wanted = [self._decisions.rule(cell, accepted=verdict == Verdict.accepted) for cell in cells]
        return self._save(wanted, {key}, verdict.told(f"a cell of item {number + 1}"))

    def _keys(self, number: int) -> set[str]:
        """Of the rules that a verdict on an item replaces. A cell of the other way may be another item's."""
        suspect, other = self.suspects[number], self.other_way(number)
        free = [cell for cell in (other.cells if other else ()) if not self.differing_rule(cell)]
        return {cell.key for cell in (*suspect.cells, *free)}

    def _save(self, wanted: Sequence[RuleData], replaced: Collection[str], description: str) -> str:
        """A wanted rule that the file has already keeps its place, and whatever the user has made of it."""
        editor, rules = self.file.editor, self.file.ruleset.rules
        root, new, removed = editor.root, {data["id"]: data for data in wanted}, []
        if rules and not root["rules"].is_list:
            raise HarmonizeError(
                "write its rule as an item of a list, so that others can follow", self.file.path
            )
        for number, rule in enumerate(rules):
            if data := new.pop(rule.id, None):
                for key in _DECIDING_KEYS:
                    editor.put(root["rules"].children[number], key, data.get(key), after="id")
            elif rule.id in replaced:
                removed.append(number)
        added = list(new.values())
        editor.extend_list(root, "rules", removed, [Item(rule_lines(d), Item.of(d).inline) for d in added])
        # A label outside UD must be declared, even by the rule that corrects it.
        labels = {label for rule in build_rules({"rules": added}).rules for label in rule.labels}
        if not labels <= set(declared := editor.texts(root, "labels")):
            editor.put(root, "labels", sorted({*declared, *labels}), after="version")
        text = editor.result()
        return self.file.save(text, load_text(text, self.file.path), description)
