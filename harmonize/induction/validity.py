"""Learned rules add no error of the official validator, unless the error is the target's own convention.

The engine's guard skips each match that would. This step tries the rules under that guard, and mends or
drops those that it would stop too often.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from harmonize.comparison.sampling import thinned
from harmonize.induction.learned import LearnedRule, built
from harmonize.induction.proposals import Refusal
from harmonize.induction.settings import RepairSettings
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.validator import Job, validate
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.table import Table
from harmonize.treebank.writer import sentence_lines

SAMPLE = 20  # sentences for each rule, on either side: enough to tell most from few


class _Trial(NamedTuple):
    """How one rule fared under the guard."""

    rule: LearnedRule
    stopped: dict[str, list[str]]  # for each test of the validator, the forms at which it stopped the rule
    matches: int
    skips: int

    @property
    def worst_test(self) -> str:
        return max(self.stopped, key=lambda test: len(self.stopped[test]))


def make_valid(
    source: Table, learned: Sequence[LearnedRule], language: str, settings: RepairSettings
) -> tuple[list[LearnedRule], list[Refusal]]:
    """The rules to keep, with their ``extras`` filled in; and why the others go."""
    to_try = list(learned)
    failing: list[_Trial] = []
    while to_try:
        mended, failing = [], []
        for trial in _trials(learned, _sample(source, to_try), language):
            if _mend(trial, language, follow_target=not settings.only_valid):
                mended.append(trial.rule)
            elif trial.stopped and trial.skips > trial.matches / 2:  # what is left is less than half a repair
                failing.append(trial)
        # A mended rule may let the failing ones through.
        to_try = [*mended, *(trial.rule for trial in failing)] if mended else []

    refusals = []
    for trial in failing:
        reason = f"the rule would add the validator's error {trial.worst_test}"
        refusals.append(trial.rule.refusal(reason))
    dropped = {trial.rule for trial in failing}
    return [rule for rule in learned if rule not in dropped], refusals


def _sample(source: Table, rules: Sequence[LearnedRule]) -> Table:
    """Some of the sentences that each rule changes."""
    parts = []
    for rule in rules:
        sentences = distinct(source.sentence[rule.rows()])
        parts.append(thinned(sentences, SAMPLE))
    return source.take(distinct(np.concatenate(parts)))


def _trials(rules: Sequence[LearnedRule], sample: Table, language: str) -> Iterator[_Trial]:
    result = run_rules(sample, built(rules, {"keep_valid": True}), language=language)
    last_row = len(sample) - 1  # a split can make rows beyond the sample's
    for number, (rule, report) in enumerate(zip(rules, result.reports, strict=True)):
        stopped: dict[str, list[str]] = defaultdict(list)
        for row, veto in result.program.vetoes.get(number, {}).items():
            stopped[veto.test].append(sample["form"][min(row, last_row)])
        yield _Trial(rule, stopped, report.matches, report.skips)


def _mend(trial: _Trial, language: str, *, follow_target: bool) -> bool:
    """Add keys to the rule that let it through. True if any was added."""
    rule, before = trial.rule, dict(trial.rule.extras)
    for test, forms in trial.stopped.items():
        if "punct" in test and _moves_words(rule) and "fix_punctuation" not in rule.extras:
            rule.extras["fix_punctuation"] = "nearby"
        elif follow_target and test not in rule.extras.get("allow", ()):
            _allow_if_the_target_fails(rule, test, forms, language)
    return rule.extras != before


def _moves_words(rule: LearnedRule) -> bool:
    """Whether it gives a new head to words other than punctuation."""
    own_word = rule.proposal.body["match"].get("word", {})
    return rule.proposal.choice.column == "head" and own_word.get("udeprel") != "punct"


def _allow_if_the_target_fails(rule: LearnedRule, test: str, forms: list[str], language: str) -> None:
    """Let the rule break a test that most of the target's like cases break, and have it warn of that."""
    rows = _like_cases(rule, forms)
    failing = _count_failing(rule.target.table, rows, test, language)
    if failing <= len(rows) / 2:
        return
    note = (
        f"Follows {rule.target.name} against the validator's test {test}, "
        f"which {failing} of {len(rows)} of its own like cases fail."
    )
    rule.extras["allow"] = [*rule.extras.get("allow", ()), test]
    rule.extras["warning"] = f"{rule.extras.get('warning', '')} {note}".strip()


def _like_cases(rule: LearnedRule, forms: list[str]) -> Ints:
    """The rows of some of the rule's witnesses: of those with one of the forms, if there are enough."""
    witnesses = rule.proposal.witnesses
    has_a_form = rule.target.table["form"].take(witnesses).test(set(forms).__contains__)
    if rule.proposal.is_table or has_a_form.sum() >= SAMPLE:  # a table's rows have nothing in common
        witnesses = witnesses[has_a_form]
    return thinned(witnesses, SAMPLE)


def _count_failing(table: Table, rows: Ints, test: str, language: str) -> int:
    """How many of some words fail a test, themselves or at their head."""
    sentences = sentence_lines(table.take(table.sentence[rows]))
    failing = 0
    for word, head, lines in zip(
        table.ids(rows).tolist(), table.heads(rows).tolist(), sentences, strict=True
    ):
        faults = validate(Job(lines, language))
        failing += any(fault.test == test and fault.word in (word, head) for fault in faults)
    return failing
