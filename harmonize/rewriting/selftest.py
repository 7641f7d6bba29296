"""Run the examples that rule files carry."""

from collections.abc import Sequence
from dataclasses import dataclass

from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.examples import parse_example
from harmonize.rewriting.loader import Rules, load_rules
from harmonize.rewriting.model import Rule, RuleExample
from harmonize.treebank.ud_standard import FIELDS


@dataclass(frozen=True)
class Outcome:
    rule: str
    file: str
    line: int
    failure: str  # empty if the example passed


def run_examples(rules: Rules) -> list[Outcome]:
    """A rule's examples run that rule alone; the file's own examples run all its rules."""
    ruleset = load_rules(rules)
    outcomes = [_run([rule], rule.name, rule.file, case) for rule in ruleset.rules for case in rule.examples]
    file = str(ruleset.paths[0]) if ruleset.paths else "<rules>"
    return outcomes + [_run(ruleset.rules, "all rules", file, case) for case in ruleset.examples]


def _run(rules: Sequence[Rule], name: str, file: str, example: RuleExample) -> Outcome:
    before, expected = (
        parse_example(text, file, example.line + 1) for text in (example.before, example.after)
    )
    if len(broken := (~before.trees() & before.parsed).nonzero()[0]):
        raise before.fault(int(broken[0]))
    actual = apply_rules(before, rules)
    if len(actual) != len(expected):
        return Outcome(name, file, example.line, "'before' and 'after' have different numbers of words")
    differences = [
        f"word {word} has {field} {got}, expected {wanted}"
        for field in FIELDS
        for word, got, wanted in zip(
            actual.ids().tolist(), actual.field(field).texts(), expected.field(field).texts(), strict=True
        )
        if got != wanted
    ]
    return Outcome(name, file, example.line, "; ".join(differences))
