"""Learned rules add no error of the official validator, unless the error is the target's own convention.

The engine's guard skips each match that would. This step tries the rules under that guard, and mends or
drops those that it would stop too often.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from harmonize.induction.learner import LearnedRule
from harmonize.induction.proposals import Refusal
from harmonize.induction.settings import RepairSettings
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.validator import Job, validate
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.table import Table
from harmonize.treebank.writer import sentence_lines

SAMPLE = 20  # sentences for each rule, on either side: enough to tell most from few


def make_valid(
    source: Table, learned: Sequence[LearnedRule], language: str, settings: RepairSettings
) -> tuple[list[LearnedRule], list[Refusal]]:
    """The rules to keep, with their ``extras`` filled in; and why the others go."""
    kept, refusals = list(learned), []
    to_try = list(learned)
    while to_try:
        sample = source.take(
            distinct(np.concatenate([_some(source.sentence[rule.rows()]) for rule in to_try]))
        )
        data = [{"name": str(number)} | rule.body for number, rule in enumerate(kept)]
        result = run_rules(sample, build_rules({"rules": data, "keep_valid": True}).rules, language=language)
        to_try, failing = [], []
        for number, (rule, report) in enumerate(zip(kept, result.reports, strict=True)):
            stopped: dict[str, list[int]] = defaultdict(list)
            for row, veto in result.program.vetoes.get(number, {}).items():
                stopped[veto.test].append(row)
            forms = {
                test: sample["form"].texts(np.array(rows).clip(max=len(sample) - 1))
                for test, rows in stopped.items()
            }
            if _mend(rule, forms, language, follow_target=not settings.only_valid):
                to_try.append(rule)
            elif stopped and report.skips > settings.invalid * report.matches:
                failing.append((rule, max(stopped, key=lambda test: len(stopped[test]))))
        if to_try:  # a mended rule may let the others through
            to_try += [rule for rule, _ in failing]
            continue
        for rule, test in failing:
            kept.remove(rule)
            reason = f"the rule would add the validator's error {test}"
            refusals.append(Refusal(rule.proposal.choice.column, rule.rows(), reason))
    return kept, refusals


def _some(sentences: Ints) -> Ints:
    sentences = distinct(sentences)
    return sentences[:: len(sentences) // SAMPLE + 1]


def _mend(rule: LearnedRule, stopped: dict[str, list[str]], language: str, *, follow_target: bool) -> bool:
    """Add keys to the rule that let it through. True if any was added.

    ``stopped`` has, for each test of the validator, the forms of the words where it stopped the rule.
    """
    mended = False
    for test, forms in stopped.items():
        moves_words = (
            rule.proposal.choice.column == "head"
            and rule.proposal.body["match"].get("word", {}).get("udeprel") != "punct"
        )
        if "punct" in test and moves_words and "fix_punctuation" not in rule.extras:
            rule.extras["fix_punctuation"], mended = "nearby", True
        elif follow_target and test not in rule.extras.get("allow", ()):
            failing, tried = _in_target(rule, test, forms, language)
            if 2 * failing > tried:
                rule.extras["allow"], mended = [*rule.extras.get("allow", ()), test], True
                note = (
                    f"Follows {rule.target.name} against the validator's test {test}, "
                    f"which {failing} of {tried} of its own like cases fail."
                )
                rule.extras["warning"] = f"{rule.extras.get('warning', '')} {note}".strip()
    return mended


def _in_target(rule: LearnedRule, test: str, forms: list[str], language: str) -> tuple[int, int]:
    """How many of the target's like cases fail a test at that word or its head, and how many were tried."""
    table, rows = rule.target.table, rule.proposal.witnesses
    same_words = rows[table["form"].take(rows).test(set(forms).__contains__)]
    if rule.proposal.is_table or len(same_words) >= SAMPLE:  # a table's rows have nothing in common
        rows = same_words
    rows = rows[:: len(rows) // SAMPLE + 1]
    failing = 0
    for row, lines in zip(rows.tolist(), sentence_lines(table.take(table.sentence[rows])), strict=True):
        near = {int(table.ids(np.array([row]))[0]), int(table.heads(np.array([row]))[0])}
        failing += any(fault.test == test and fault.word in near for fault in validate(Job(lines, language)))
    return failing, len(rows)
