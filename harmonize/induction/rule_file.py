"""Write learned rules so that a linguist can judge them: a name, a sentence, the evidence and an example."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from harmonize.comparison.settings import Settings
from harmonize.induction.learned import LearnedRule
from harmonize.results import Row
from harmonize.rewriting.examples import EXTRA, write_example
from harmonize.rewriting.model import column_of
from harmonize.rewriting.places import addresses
from harmonize.treebank.table import EXAMPLE_LENGTH
from harmonize.treebank.ud_standard import BLANK, base_relation, get_key

TARGET_EXAMPLES = 2  # for a review that has no copy of the target; more would bury the rules
# The lines that `left_alone` writes.
LEFT_ALONE_LINE = re.compile(r"# Findings of `harmonize detect` .*|#   .* of [\d,]+ words repaired\): .*")


def rule_data(rules: Sequence[LearnedRule], findings: Sequence[str]) -> list[dict[str, Any]]:
    """Each rule as a rule file holds it, but for the evidence, which `with_evidence` adds once it has run."""
    names: dict[LearnedRule, str] = {}
    uses: Counter[str] = Counter()  # a rule is learned again if a later one makes new matches for it
    data = []
    for rule, finding in zip(rules, findings, strict=True):
        name = _name(rule, set(names.values()))
        needs = [
            earlier_name
            for earlier, earlier_name in names.items()
            if _feeds(earlier, rule) or _shields(earlier, rule)
        ]
        names[rule] = name
        uses[checksum := rule.rule.id] += 1
        notes = {
            "name": name,
            "id": checksum if uses[checksum] == 1 else f"{checksum}-{uses[checksum]}",
            "description": rule.proposal.description,
            "finding": finding,
            "evidence": {},
            "needs": needs,
        }
        data.append(
            {key: value for key, value in notes.items() if value or key == "evidence"}
            | rule.body
            | {"examples": [rule.example], "target_examples": _target_examples(rule)}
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


def recounted(evidence: dict[str, Any], words: int) -> dict[str, Any]:
    """For a rule that earlier decisions have taken some words from."""
    support = evidence["summary"].partition(". ")[2]
    summary = f"Changes {words:,} word(s) beyond those that you had decided on. {support}"
    return evidence | {"summary": summary, "words": words}


def _target_examples(rule: LearnedRule) -> list[dict[str, str]]:
    """Short sentences, for different words. Only the word in question has its features and lemma."""
    table, rows = rule.target.table, rule.proposal.witnesses
    rows = rows[abs(table.lengths[table.sentence[rows]] - EXAMPLE_LENGTH).argsort(kind="stable")]
    rows = rows[np.sort(np.unique(table["form"].codes[rows], return_index=True)[1])[:TARGET_EXAMPLES]]
    extra = tuple(name for name in EXTRA if name in rule.rule.writes)
    examples = []
    for row, (name, number) in zip(rows.tolist(), addresses(table, rows), strict=True):
        sentence = table.take(table.sentence[[row]])
        others = np.arange(len(sentence)) != number - 1
        for column in extra:
            sentence.columns[column] = cells = sentence[column].map(str)
            cells.codes[others] = cells.code(BLANK)
        tree = write_example(sentence, extra)
        examples.append({"treebank": rule.target.name, "word": f"{name}#{number}", "tree": tree})
    return examples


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
        if _are_many(int(prepared.sum()), later):
            return True
    return False


def _shields(earlier: LearnedRule, later: LearnedRule) -> bool:
    """Whether the later rule would take many other words but for the earlier rule."""
    shielded = later.proposal.shielded
    return len(shielded) > 0 and _are_many(int(np.isin(shielded, earlier.rows()).sum()), later)


def _are_many(words: int, rule: LearnedRule) -> bool:
    """Whether so many words are more than the slips that a rule may have."""
    return words >= Settings().slips * len(rule.proposal.words)


def _value(field: str, cell: str) -> str:
    if field == "udeprel":
        return base_relation(cell)
    return get_key(cell, field.partition(".")[2]) if "." in field else cell
