"""The repairing policy: stage by stage, try each proposal on the source, keep it, and look again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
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
from harmonize.induction.learned import LearnedRule, rule_example
from harmonize.induction.ordering import in_order
from harmonize.induction.proposals import SOURCE, TARGET, Proposal, Refusal
from harmonize.induction.proposer import Proposer
from harmonize.induction.settings import RepairSettings
from harmonize.induction.target import Target
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.loader import build_rules
from harmonize.treebank.arrays import Bools, distinct
from harmonize.treebank.table import Table

ALL_COLUMNS = (*COLUMNS, "token_feats", "token_misc", "empty_nodes", "comments", "file")

Stage = Sequence[type[Choice[Any]]]  # one of `KINDS`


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
            for target in targets:
                if target.concerns(stage):
                    self._learn_stage(stage, target)
        return self.rules

    def _learn_stage(self, stage: Stage, target: Target) -> None:
        """Round after round, since a proposal that an earlier rule has overtaken waits for the next."""
        # What a lexical rule leaves is no fair sample of a kind of word, so its stage has one round.
        rounds = 1 if stage[0].lexical else self.settings.rounds
        original: dict[type, Sites] = {}  # each choice's sites, as the first round found them
        for _ in range(rounds):
            known = len(self.rules)
            proposer = self._proposer(stage, target, original)
            self._try_all(proposer, target)
            if len(self.rules) == known:
                break
            original = original or {type(each.choice): each.sites for each in proposer.comparisons}

    def _proposer(self, stage: Stage, target: Target, original: dict[type, Sites]) -> Proposer:
        """It compares the source, as the rules so far have left it, with the target."""
        corpus = Corpus([self.table, target.table])
        twins = twin_words(corpus, SOURCE, TARGET)
        shares_sentences = (twins != NO_WORD).any()
        kinds = [kind for kind in stage if shares_sentences or not kind.needs_twins]
        choices = [choice for kind in kinds for choice in kind.all_in(corpus) if target.decides(choice)]
        comparisons = [Comparison(choice, corpus, self.settings) for choice in choices]

        retagged = np.zeros(len(corpus), bool)
        retagged[: len(self.table)] = self._rewritten["upos"][self.origin]
        return Proposer(comparisons, twins, retagged, original, say=partial(target.say, origin=self.origin))

    def _try_all(self, proposer: Proposer, target: Target) -> None:
        origin = self.origin  # of the rows that the proposer saw. A rule that splits words renumbers them
        for proposal in in_order(list(proposer.proposals())):
            proposal.words = origin[proposal.words]
            proposal.shielded = origin[proposal.shielded]
            self._try(proposal, target)
        self.refusals += [replace(each, words=origin[each.words]) for each in proposer.refusals]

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
        example = rule_example(rule, changes, self.table, result.table)
        learned = LearnedRule(proposal, target, rule, changes, self.origin, example)
        if not self._is_as_judged(learned):
            return
        if self._rewrites_earlier_edits(learned):
            self._refuse(proposal, "it would change again what an earlier rule has changed")
            return
        self.rules.append(learned)
        self._rewritten[_decision(proposal)][proposal.words] = True
        self._rewritten["upos"][learned.rows("upos")] = True  # a rule of another choice may retag too
        self.table = result.table.keep(ALL_COLUMNS)
        self.origin = self.origin[result.table.origin]

    def _is_as_judged(self, learned: LearnedRule) -> bool:
        """Earlier rules of the round can take a proposal's words away, or hand it unjudged ones."""
        proposal = learned.proposal
        if proposal.choice.kind == "tokenisation":
            return True
        changed = learned.rows(proposal.choice.cell)
        was_judged = np.isin(changed, proposal.words)
        if proposal.is_table:  # it is meant to reach all the forms that it lists
            return bool(was_judged.any())

        enough = 1 - self.settings.avoided
        reaches_its_words = was_judged.sum() >= enough * len(distinct(proposal.words))
        moves_other_words = proposal.choice.kind == "direction"
        return bool(reaches_its_words and (moves_other_words or was_judged.mean() >= enough))

    def _rewrites_earlier_edits(self, learned: LearnedRule) -> bool:
        """If two rules decide the same words in turn, one is wrong, and the first had more support."""
        proposal = learned.proposal
        return bool(self._rewritten[_decision(proposal)][proposal.words].mean() > 1 / 2)

    def _refuse(self, proposal: Proposal, reason: str) -> None:
        self.refusals.append(Refusal(proposal.choice.column, proposal.words, reason))


def _decision(proposal: Proposal) -> str:
    return getattr(proposal.choice, "field", proposal.choice.kind)
