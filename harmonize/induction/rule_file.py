"""Write learned rules so that a linguist can judge them: a name, a sentence, the evidence and an example."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from harmonize.induction.learner import LearnedRule
from harmonize.results import Row
from harmonize.rewriting.model import column_of
from harmonize.treebank.ud_standard import base_relation, get_key

FED = 0.1  # a rule needs another if that one prepares this share of its words


def rule_data(rules: Sequence[LearnedRule], findings: Sequence[str]) -> list[dict[str, Any]]:
    """Each rule as a rule file holds it, but for the evidence, which `with_evidence` adds once it has run."""
    names: dict[LearnedRule, str] = {}
    data = []
    for rule, finding in zip(rules, findings, strict=True):
        name = _name(rule, set(names.values()))
        needs = [
            earlier_name
            for earlier, earlier_name in names.items()
            if _feeds(earlier, rule) or _shields(earlier, rule)
        ]
        names[rule] = name
        notes = {
            "name": name,
            "id": rule.rule.id,
            "description": rule.proposal.description,
            "finding": finding,
            "evidence": {},
            "needs": needs,
        }
        data.append(
            {key: value for key, value in notes.items() if value or key == "evidence"}
            | rule.body
            | {"examples": [rule.example]}
        )
    return data


def evidence(rule: LearnedRule, words: int, *, sampled: bool) -> dict[str, Any]:
    """``words`` is what the rule changes in the whole source. The other counts may be of a sample."""
    numbers, target = rule.proposal.evidence, rule.target.name
    if rule.proposal.is_table:
        support = (
            f"{target} has the new value for the {numbers['listed']:,} listed word(s), "
            f"in {numbers['target_cases']:,} case(s)."
        )
    else:
        support = (
            f"Of {numbers['matches']:,} matches, {numbers['confirmed']:,} have like cases that {target} "
            f"annotates the new way ({numbers['target_cases']:,} in all), and {numbers['contradicted']:,} "
            "have like cases that it annotates otherwise."
        )
    summary = f"Changes {words:,} word(s). " + (
        f"In the sample that was learned from: {support}" if sampled else support
    )
    return {"summary": summary, "words": words} | numbers


def _name(rule: LearnedRule, taken: set[str]) -> str:
    """What the rule does and on what, and as much more of its context as tells it from earlier rules."""
    words = rule.proposal.name.split()
    details = [detail for detail in rule.proposal.details if detail not in words]
    options = [[*words, *details[:count]] for count in range(1, len(details) + 1)] or [words]
    options += [[*options[0], str(number)] for number in range(2, len(taken) + 3)]
    names = (re.sub(r"[\s:=]+", "-", " ".join(option)) for option in options)
    return next(name for name in names if name not in taken)


def left_alone(findings: Sequence[Row]) -> str:
    """A comment for the end of the file: the findings that the rules leave, and why."""
    lines = [
        f"#   {row['finding']} ({row['repaired']:,} of {row['words']:,} words repaired): {row['reason']}.\n"
        for row in findings
        if row["reason"]
    ]
    return "".join(["\n# Findings of `harmonize detect` that these rules leave:\n", *lines]) if lines else ""


def _feeds(earlier: LearnedRule, later: LearnedRule) -> bool:
    """Whether many of the later rule's words meet one of its conditions only since the earlier rule."""
    words, pattern = later.proposal.words, later.rule.pattern
    own = [each for each in pattern.conditions if each.word == pattern.names[0]]
    for field in dict.fromkeys(read.field for read in later.rule.reads if read.word == pattern.names[0]):
        if not (cells := earlier.changes.cells.get(column_of(field))):
            continue
        shared = np.isin(earlier.origin[cells.rows], words).nonzero()[0]
        old, new = (column.take(shared).map(partial(_value, field)) for column in (cells.old, cells.new))
        prepared = ~old.equals(new)
        for condition in (each for each in own if each.field == field):
            prepared &= old.test(condition.accepts) == condition.negated
        if prepared.sum() >= FED * len(words):
            return True
    return False


def _shields(earlier: LearnedRule, later: LearnedRule) -> bool:
    """Whether the later rule would take many other words but for the earlier rule."""
    shielded = later.proposal.shielded
    return len(shielded) > 0 and np.isin(shielded, earlier.rows()).sum() >= FED * len(later.proposal.words)


def _value(field: str, cell: str) -> str:
    if field == "udeprel":
        return base_relation(cell)
    return get_key(cell, field.partition(".")[2]) if "." in field else cell
