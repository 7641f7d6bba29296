"""What each rule does to a treebank, kept true as decisions come in.

Sentences do not affect each other, so a decision redoes only those that it can reach. The validator is
far slower than the rules. Its verdicts are therefore kept, and renewed a few sentences at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from harmonize.rewriting.engine import Program, Turn
from harmonize.rewriting.model import Rule
from harmonize.rewriting.passes import Edits, Refusal
from harmonize.rewriting.steps import rewrites_every_graph
from harmonize.rewriting.validity import Charge, judge
from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import Table

BATCH = 2_000  # words to validate at a time: a fifth of a second, which is what a decision may have to wait
AT_ONCE = 200  # words that are validated before a decision is answered: a few sentences


def _nothing() -> Ints:
    return np.zeros(0, np.int64)


@dataclass
class Account:
    """Of one rule."""

    made: Edits = field(default_factory=lambda: Edits.joined([]))
    offered: Edits = field(default_factory=lambda: Edits.joined([]))  # made, or held back by its decisions
    rows: Ints = field(default_factory=_nothing)  # the input's words that it changes
    skipped: list[tuple[int, Refusal]] = field(default_factory=list)  # each with a row of the input
    reach: Ints = field(default_factory=_nothing)  # the sentences in which it changes or skips if it may

    @property
    def edits(self) -> int:
        return len(distinct(self.made.anchors))

    def renew(self, table: Table, is_redone: Bools, actual: Turn, possible: Turn) -> None:
        """Replace what is known of some sentences. ``possible`` is the rule's turn without its decisions."""

        def kept(edits: Edits) -> Edits:
            return edits.take(~is_redone[table.sentence[edits.rows]])

        # Holding one match back can leave room for another.
        others = actual.edits.take(~np.isin(actual.edits.anchors, possible.edits.anchors))
        self.made = Edits.joined([kept(self.made), actual.edits])
        self.offered = Edits.joined([kept(self.offered), possible.edits, others])
        self.rows = np.append(self.rows[~is_redone[table.sentence[self.rows]]], actual.changes.rows)
        self.skipped = [skip for skip in self.skipped if not is_redone[table.sentence[skip[0]]]]
        self.skipped += actual.refused
        reached = np.append(possible.edits.rows, np.array([row for row, _ in possible.refused], int))
        self.reach = np.append(self.reach[~is_redone[self.reach]], distinct(table.sentence[reached]))


class Ledger:
    def __init__(self, table: Table, rules: Sequence[Rule], language: str = "") -> None:
        self.table, self.rules, self.language = table, rules, language
        self.trees = table.trees()
        self.accounts = [Account() for _ in rules]
        self._charges: dict[int, list[Charge]] = {}  # by sentence
        self._is_unchecked = np.zeros(table.sentences, bool)
        self._redo(np.arange(table.sentences))

    @property
    def unchecked(self) -> int:
        """The sentences that the validator has yet to see. Until then their counts may be a little high."""
        return int(self._is_unchecked.sum())

    @property
    def not_trees(self) -> int:
        return int((self.table.parsed & ~self.trees).sum())

    def follow(self, rules: Sequence[Rule]) -> None:
        """Take the same rules with other decisions."""
        reached = [_nothing()]
        for old, new, account in zip(self.rules, rules, self.accounts, strict=True):
            if old.enabled != new.enabled or rewrites_every_graph(old) != rewrites_every_graph(new):
                # A skipped edit of another rule can hide the sentence from this one.
                reached += [account.reach, np.array(self._vetoed(self._charges), int)]
            elif old.exempt != new.exempt:
                reached.append(
                    self.table.sentence[old.exempt.holds(self.table) != new.exempt.holds(self.table)]
                )
        self.rules = rules
        self._redo(distinct(np.concatenate(reached)))
        if self.table.lengths[self._is_unchecked].sum() <= AT_ONCE:
            self.check()

    def check(self, first: int | None = None) -> None:
        """Validate a batch of the unchecked sentences, starting with those of the rule numbered ``first``."""
        waiting = self._is_unchecked.nonzero()[0]
        if first is not None:
            waiting = waiting[np.argsort(~np.isin(waiting, self.accounts[first].reach), kind="stable")]
        batch = np.sort(waiting[: self.table.lengths[waiting].cumsum().searchsorted(BATCH) + 1])
        if not len(batch):
            return
        sentences = batch.tolist()
        had_vetoes = self._vetoed(sentences)
        charges = judge(Program(self.table, self.rules, self.trees).run(batch), batch, self.language)
        for sentence in sentences:
            self._charges.pop(sentence, None)
        for charge in charges:
            self._charges.setdefault(charge.sentence, []).append(charge)
        self._redo(np.array(sorted({*had_vetoes, *self._vetoed(sentences)}), int))
        self._is_unchecked[batch] = False

    def errors(self) -> list[list[Charge]]:
        """For each rule, the validator's errors that it adds to the output."""
        by_rule: list[list[Charge]] = [[] for _ in self.rules]
        for sentence in sorted(self._charges):
            for charge in self._charges[sentence]:
                if not charge.is_vetoed and self.rules[charge.rule_number].enabled:
                    by_rule[charge.rule_number].append(charge)
        return by_rule

    def program(self) -> Program:
        """With the vetoes that are known so far."""
        program = Program(self.table, self.rules, self.trees)
        for charges in self._charges.values():
            for charge in (charge for charge in charges if charge.is_vetoed):
                charge.enter(program.vetoes)
        return program

    def before(self, number: int, sentences: Ints) -> Edited:
        """Some sentences as a rule finds them."""
        program, table = self.program(), Edited.of(self.table).subset(sentences)
        for earlier, rule in enumerate(self.rules[:number]):
            table = program.turn(earlier, rule, table).table
        return table

    def _vetoed(self, sentences: Iterable[int]) -> list[int]:
        return [s for s in sentences if any(charge.is_vetoed for charge in self._charges.get(s, ()))]

    def _redo(self, sentences: Ints) -> None:
        if not len(sentences):
            return
        is_redone = np.zeros(self.table.sentences, bool)
        is_redone[sentences] = True
        for account, (actual, possible) in zip(self.accounts, self._turns(sentences), strict=True):
            account.renew(self.table, is_redone, actual, possible)
            self._is_unchecked[self.table.sentence[actual.changes.rows]] = True
        self._is_unchecked[[sentence for sentence in self._charges if is_redone[sentence]]] = True

    def _turns(self, sentences: Ints) -> Iterator[tuple[Turn, Turn]]:
        """Each rule's turn as it is, and as it would be without the rule's own decisions."""
        program, table = self.program(), Edited.of(self.table).subset(sentences)
        for number, rule in enumerate(self.rules):
            is_held_back = not rule.enabled or bool(rule.exempt)
            possible = program.turn(number, rule.unrestricted, table.snapshot()) if is_held_back else None
            actual = program.turn(number, rule, table)
            table = actual.table
            yield actual, possible or actual
