"""One rule file and one treebank under review."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.review.decision import Decision, Verdict, with_decisions
from harmonize.review.groups import Group, Grouping, grouped
from harmonize.review.ledger import Ledger
from harmonize.review.listing import Edit, Listing, list_edits
from harmonize.review.rule_file import RuleFile
from harmonize.review.stamps import Stamps, stamps_of
from harmonize.review.target import Target, compare, target_of
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.treebank.folders import input_files
from harmonize.treebank.reader import read

NAMED_EFFECTS = 4  # other rules whose counts a decision has changed; the rest are counted


@dataclass(frozen=True)
class RuleEdits:
    """All of one rule's edits, as they were when ``state`` held."""

    state: object
    listing: Listing  # of the rule without its own decisions
    all: list[Edit]  # those, and any that the decisions make room for
    target: Target | None  # where their like cases are from


class Review:
    def __init__(self, path: Path, sources: Sequence[Path], name: str, language: str = "") -> None:
        """``sources`` are the files or the folder of the treebank, and ``name`` is what to call it."""
        self.path, self.sources, self.name, self.language = path, sources, name, language
        self.targets: Sequence[Target] = ()
        self._edits: RuleEdits | None = None  # of the rule that was shown last
        self._load()

    @property
    def rules(self) -> Sequence[Rule]:
        return self.file.ruleset.rules

    def number_of(self, name: str) -> int:
        for number, rule in enumerate(self.rules):
            if rule.name == name:
                return number
        raise HarmonizeError(f"no rule is named '{name}' any more", self.path)

    def refresh(self) -> None:
        """Follow the rule file, its word lists and the treebank if another program has changed them."""
        if self.file.was_changed_elsewhere() or self._stamps(self.file.ruleset) != self._stamped:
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
        return self.file.undo() + self._recount()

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
        target = target_of(rule, self.targets)
        for listing in listings:
            if target and listing.edits:
                compare(listing, rule, target.table)
        edits = [edit for listing in listings for edit in listing.edits]
        self._edits = RuleEdits(state, listings[0], edits, target)
        return self._edits

    def groups(self, number: int, by: Grouping) -> list[Group]:
        """Rejecting an edit takes its error away. It keeps its place, so that the list does not jump."""
        invalid = self._were_invalid[number]
        invalid.update(anchor for charge in self.ledger.errors()[number] for anchor in charge.anchors)
        return grouped(self.edits(number).all, by, invalid)

    def _load(self) -> None:
        file = RuleFile(self.path)
        stamps = self._stamps(file.ruleset)
        ledger = Ledger(read(input_files(self.sources)), file.ruleset.rules, self.language)
        self.file, self._stamped, self.ledger = file, stamps, ledger
        self._edits = None
        self._were_invalid = [set[int]() for _ in self.rules]

    def _stamps(self, ruleset: RuleSet) -> Stamps:
        return stamps_of([*input_files(self.sources), *ruleset.paths[1:]])

    def _decide_edits(self, number: int, edits: Sequence[Edit], verdict: Verdict, *, by_form: bool) -> str:
        if not edits:
            raise HarmonizeError("The rule no longer makes these edits, so nothing was saved.")
        rule, offered = self.rules[number], self.ledger.accounts[number].offered
        anchors = np.array([edit.anchor for edit in edits])
        decision = Decision.of(rule).on_edits(verdict, self.ledger.table, offered, anchors, by_form=by_form)
        return self._decide({number: decision}, verdict, f"{len(edits):,} edit(s) of {rule.name}")

    def _decide(self, changed: dict[int, Decision], verdict: Verdict, subject: str) -> str:
        wanted = [changed.get(number) or Decision.of(rule) for number, rule in enumerate(self.rules)]
        text, ruleset = with_decisions(self.file.editor, self.file.ruleset, wanted, self.path)
        return self.file.save(text, ruleset, verdict.told(subject)) + self._recount()

    def _recount(self) -> str:
        """Returns a sentence on the other rules that gain or lose edits by the latest decision, if any do."""
        old_rules, old_counts = self.ledger.rules, [account.edits for account in self.ledger.accounts]
        self.ledger.follow(self.rules)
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
