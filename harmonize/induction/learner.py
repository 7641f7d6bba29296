"""The repairing policy: stage by stage, try each proposal on the source, keep it, and look again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice
from harmonize.comparison.choices import KINDS
from harmonize.comparison.corpus import COLUMNS, NO_WORD, Corpus
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.sites import Sites
from harmonize.comparison.twins import twin_words
from harmonize.errors import HarmonizeError
from harmonize.induction.ordering import in_order
from harmonize.induction.proposals import SOURCE, TARGET, Proposal, Refusal
from harmonize.induction.proposer import Proposer
from harmonize.induction.settings import RepairSettings
from harmonize.induction.target import Target
from harmonize.rewriting.changes import Changes
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.examples import EXTRA, write_example
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.model import Rule, column_of
from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import get_key

ALL_COLUMNS = (*COLUMNS, "token_feats", "token_misc", "empty_nodes", "comments", "file")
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
        rows = [] if column else [self.changes.rows]
        for name in ("form", "token") if column == "form" else (column,):
            if cells := self.changes.cells.get(name):
                old, new = (
                    each.map(partial(get_key, key=feature)) if feature else each
                    for each in (cells.old, cells.new)
                )
                rows.append(cells.rows[~old.equals(new)] if feature else cells.rows)
        return distinct(self.origin[np.concatenate([np.zeros(0, np.int64), *rows])])


class Learner:
    def __init__(self, source: Table, settings: RepairSettings) -> None:
        self.source, self.settings = source, settings
        self.rules: list[LearnedRule] = []
        self.refusals: list[Refusal] = []
        self.table = source  # as the rules so far have left it
        self.origin = np.arange(len(source))  # for each of its rows, the source's
        # For each choice's field, and for each of the source's words: a rule of that choice changed it.
        self._rewritten: dict[str, Bools] = defaultdict(lambda: np.zeros(len(source), bool))

    def learn(self, targets: Sequence[Target]) -> list[LearnedRule]:
        for stage in KINDS:
            for target in (each for each in targets if each.concerns(stage)):
                # What a lexical rule leaves is no fair sample of a kind of word, so its stage has one round.
                original: dict[type, Sites] = {}
                for _ in range(1 if stage[0].lexical else self.settings.rounds):
                    if not self._round(stage, target, original):
                        break
        return self.rules

    def _round(self, stage: Sequence[type[Choice[Any]]], target: Target, original: dict[type, Sites]) -> bool:
        """Whether it gave a rule. A proposal that an earlier rule has overtaken waits for the next round.

        The first round fills ``original`` with each choice's sites.
        """
        corpus, origin = Corpus([self.table, target.table]), self.origin
        twins = twin_words(corpus, SOURCE, TARGET)
        stage = [kind for kind in stage if not kind.needs_twins or (twins != NO_WORD).any()]
        choices = [choice for kind in stage for choice in kind.all_in(corpus) if target.decides(choice)]
        comparisons = [Comparison(choice, corpus, self.settings) for choice in choices]
        retagged = np.append(self._rewritten["upos"][origin], np.zeros(len(target.table), bool))
        proposer = Proposer(comparisons, twins, retagged, original.copy(), partial(target.say, origin=origin))
        original |= {} if original else {type(each.choice): each.sites for each in comparisons}
        proposals = list(proposer.proposals())
        known = len(self.rules)
        for proposal in in_order(proposals):
            proposal.words, proposal.shielded = origin[proposal.words], origin[proposal.shielded]
            self._try(proposal, target)
        self.refusals += [Refusal(each.column, origin[each.words], each.reason) for each in proposer.refusals]
        return len(self.rules) > known

    def _try(self, proposal: Proposal, target: Target) -> None:
        """Run the rule on the engine, and keep it if its edits are those that were judged."""
        try:
            (rule,) = build_rules({"rules": [{"name": proposal.name} | proposal.body]}).rules
        except HarmonizeError:
            self._refuse(proposal, "the target's value is not well-formed CoNLL-U")
            return
        result = run_rules(self.table, [rule], trees=np.ones(self.table.sentences, bool), guard=False)
        changes = result.changes[0]
        if not len(changes.rows):
            return
        example = _example(rule, self.table, result.table, changes)
        learned = LearnedRule(proposal, target, rule, changes, self.origin, example)
        if not self._is_as_judged(learned):
            return
        if self._rewrites_earlier_edits(learned):
            self._refuse(proposal, "it would change again what an earlier rule has changed")
            return
        self.rules.append(learned)
        self._rewritten[_decision(proposal)][proposal.words] = True
        self._rewritten["upos"][learned.rows("upos")] = True  # a rule of another choice may retag too
        self.table, self.origin = result.table.keep(ALL_COLUMNS), self.origin[result.table.origin]

    def _is_as_judged(self, learned: LearnedRule) -> bool:
        """Earlier rules of the round can take a proposal's words away, or hand it unjudged ones."""
        proposal, limit = learned.proposal, 1 - self.settings.stray
        if proposal.choice.kind == "tokenisation":
            return True
        changed = learned.rows(proposal.choice.cell)
        judged = np.isin(changed, proposal.words)
        # A reversal moves other words too, and a table is meant to reach all the forms that it lists.
        may_go_beyond = proposal.choice.kind == "direction" or proposal.is_table
        enough = judged.sum() >= limit * len(distinct(proposal.words)) or (proposal.is_table and judged.any())
        return bool(enough and (may_go_beyond or judged.mean() >= limit))

    def _rewrites_earlier_edits(self, learned: LearnedRule) -> bool:
        """If two rules decide the same words in turn, one is wrong, and the first had more support."""
        proposal = learned.proposal
        return bool(self._rewritten[_decision(proposal)][proposal.words].mean() > 1 / 2)

    def _refuse(self, proposal: Proposal, reason: str) -> None:
        self.refusals.append(Refusal(proposal.choice.column, proposal.words, reason))


def _decision(proposal: Proposal) -> str:
    return getattr(proposal.choice, "field", proposal.choice.kind)


def _example(rule: Rule, before: Table, after: Table, changes: Changes) -> dict[str, str]:
    sentences = distinct(before.sentence[changes.rows])
    shortest = sentences[[abs(before.lengths[sentences] - EXAMPLE_WORDS).argmin()]]
    columns = {column_of(read.field) for read in rule.reads} | rule.writes
    columns |= {"misc"} if rule.split or rule.merge or rule.add_token or "token" in columns else set()
    extra = tuple(name for name in EXTRA if name in columns)
    return {
        "before": write_example(before.take(shortest), extra),
        "after": write_example(after.take(shortest), extra),
    }
