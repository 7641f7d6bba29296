"""One rule file and one treebank under review. The file on disk is the only store of decisions."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.outputs import is_read_only
from harmonize.review.decision import Decision, Verdict, load_text, with_decisions
from harmonize.review.groups import Group, Grouping, grouped
from harmonize.review.ledger import Ledger
from harmonize.review.listing import Edit, Listing, list_edits
from harmonize.review.target import Target, compare
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.treebank.folders import input_files
from harmonize.treebank.reader import read
from harmonize.yamledit import Stored, YamlEditor

UNDO_STEPS = 200  # each holds a copy of the rule file
NAMED_EFFECTS = 4  # other rules whose counts a decision has changed; the rest are counted


@dataclass(frozen=True)
class Step:
    """A decision that can be undone."""

    text: str  # of the rule file before it
    description: str


@dataclass(frozen=True)
class RuleEdits:
    """All of one rule's edits, as they were when ``state`` held."""

    state: object
    listing: Listing  # of the rule without its own decisions
    all: list[Edit]  # those, and any that the decisions make room for


class Review:
    def __init__(self, path: Path, source: Path, target: Target | None = None, language: str = "") -> None:
        self.path, self.source, self.target, self.language = path, source, target, language
        self.version = 0  # counts the states of the files, so that a page can say which one it shows
        self.steps: deque[Step] = deque(maxlen=UNDO_STEPS)
        self._editor: tuple[int, YamlEditor] | None = None
        self._edits: RuleEdits | None = None  # of the rule that was shown last
        self._load()

    @property
    def rules(self) -> Sequence[Rule]:
        return self.ruleset.rules

    @property
    def editor(self) -> YamlEditor:
        """Of the present text. It is parsed once for the page that shows it and the decision that follows."""
        if self._editor is None or self._editor[0] != self.version:
            self._editor = self.version, YamlEditor(self.stored.text)
        return self._editor[1]

    def number_of(self, name: str) -> int:
        for number, rule in enumerate(self.rules):
            if rule.name == name:
                return number
        raise HarmonizeError(f"no rule is named '{name}' any more", self.path)

    def refresh(self) -> None:
        """Follow the rule file, its word lists and the treebank if another program has changed them."""
        if Stored.read(self.path) != self.stored or self._stamps(self.ruleset) != self._stamped:
            self._load()

    def decide_rules(self, names: Sequence[str], verdict: Verdict) -> str:
        """This and the next two save the decision, and say what it did."""
        changed = {n: Decision.of(self.rules[n]).on_rule(verdict) for n in map(self.number_of, names)}
        return self._decide(changed, verdict, names[0] if len(names) == 1 else f"{len(names):,} rules")

    def decide_group(self, name: str, by: Grouping, id: str, verdict: Verdict) -> str:
        number = self.number_of(name)
        group = next((group for group in self.groups(number, by) if group.id == id), None)
        return self._decide_edits(
            number, group.edits if group else [], verdict, by_form=bool(group and group.word)
        )

    def decide_edit(self, name: str, anchor: int, verdict: Verdict) -> str:
        number = self.number_of(name)
        chosen = [edit for edit in self.edits(number).all if edit.anchor == anchor]
        return self._decide_edits(number, chosen, verdict, by_form=False)

    def undo(self) -> str:
        if not self.steps:
            return "There is nothing to undo."
        step = self.steps[-1]
        effects = self._save(step.text, load_text(step.text, self.path))
        self.steps.pop()
        return f"Undone: {step.description}{effects}"

    def edits(self, number: int) -> RuleEdits:
        """They depend on the earlier rules' decisions, and hardly on the rule's own."""
        ledger, rule = self.ledger, self.rules[number]
        anchors = np.unique(ledger.accounts[number].offered.anchors).tobytes()
        earlier = [(each.enabled, each.exempt) for each in self.rules[:number]]
        state = number, anchors, earlier, [account.edits for account in ledger.accounts[:number]]
        if self._edits and self._edits.state == state:
            return self._edits
        before, program = ledger.before(number, np.sort(ledger.accounts[number].reach)), ledger.program()
        possible = program.turn(number, rule.unrestricted, before.snapshot())
        listings = [list_edits(before, possible)]
        if rule.exempt:
            actual = program.turn(number, rule, before.snapshot())
            others = actual.edits.take(~np.isin(actual.edits.anchors, possible.edits.anchors))
            listings.append(list_edits(before, actual, others))
        for listing in listings:
            if self.target and listing.edits:
                compare(listing, rule, self.target.table)
        self._edits = RuleEdits(state, listings[0], [edit for listing in listings for edit in listing.edits])
        return self._edits

    def groups(self, number: int, by: Grouping) -> list[Group]:
        """Rejecting an edit takes its error away. It keeps its place, so that the list does not jump."""
        invalid = self._were_invalid[number]
        invalid.update(anchor for charge in self.ledger.errors()[number] for anchor in charge.anchors)
        return grouped(self.edits(number).all, by, invalid)

    def _load(self) -> None:
        stored = Stored.read(self.path)
        ruleset = load_text(stored.text, self.path)
        stamps = self._stamps(ruleset)
        ledger = Ledger(read(input_files([self.source])), ruleset.rules, self.language)
        self.stored, self.ruleset, self._stamped, self.ledger = stored, ruleset, stamps, ledger
        self._edits = None
        self._were_invalid = [set[int]() for _ in ruleset.rules]
        self.steps.clear()  # going back to an earlier text would undo the other program's change too
        self.version += 1

    def _stamps(self, ruleset: RuleSet) -> list[tuple[Path, int, int]]:
        files = [*input_files([self.source]), *ruleset.paths[1:]]
        return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]

    def _decide_edits(self, number: int, edits: Sequence[Edit], verdict: Verdict, *, by_form: bool) -> str:
        if not edits:
            raise HarmonizeError("The rule no longer makes these edits, so nothing was saved.")
        rule, offered = self.rules[number], self.ledger.accounts[number].offered
        anchors = np.array([edit.anchor for edit in edits])
        decision = Decision.of(rule).on_edits(verdict, self.ledger.table, offered, anchors, by_form=by_form)
        return self._decide({number: decision}, verdict, f"{len(edits):,} edit(s) of {rule.name}")

    def _decide(self, changed: dict[int, Decision], verdict: Verdict, subject: str) -> str:
        description = f"{'Cleared' if verdict == Verdict.undecided else verdict.capitalize()} {subject}."
        wanted = [changed.get(number) or Decision.of(rule) for number, rule in enumerate(self.rules)]
        old = self.stored.text
        if wanted == list(map(Decision.of, self.rules)):
            return (
                "That was decided already." if verdict != Verdict.undecided else "There is nothing to clear."
            )
        effects = self._save(*with_decisions(self.editor, self.ruleset, wanted, self.path))
        self.steps.append(Step(old, description))
        return description + effects

    def _save(self, text: str, ruleset: RuleSet) -> str:
        """Returns a sentence on the other rules that gain or lose edits by it, if any do."""
        if is_read_only(self.path):
            raise HarmonizeError("is read-only, so the decision was not saved; make it writable", self.path)
        self.stored = self.stored.update(text)
        self.version += 1
        old_rules, old_counts = self.rules, [account.edits for account in self.ledger.accounts]
        self.ruleset = ruleset
        self.ledger.follow(ruleset.rules)
        moved = {
            new.name: account.edits - count
            for old, new, count, account in zip(
                old_rules, self.rules, old_counts, self.ledger.accounts, strict=True
            )
            if Decision.of(old) == Decision.of(new) and account.edits != count
        }
        largest = sorted(moved, key=lambda name: -abs(moved[name]))[:NAMED_EFFECTS]
        more = f", and {len(moved) - len(largest)} more" if len(moved) > len(largest) else ""
        effects = ", ".join(f"{name} {moved[name]:+,}" for name in largest)
        return f" That changes the edits of other rules: {effects}{more}." if moved else ""
