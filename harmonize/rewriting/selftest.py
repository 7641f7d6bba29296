"""Run the examples that rule files carry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.examples import parse_example
from harmonize.rewriting.loader import Rules, load_rules
from harmonize.rewriting.model import Rule, RuleExample
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import FIELDS, TOKEN_FIELDS


@dataclass(frozen=True)
class Outcome:
    rule: str
    file: str
    line: int
    failure: str  # empty if the example passed


def run_examples(rules: Rules) -> list[Outcome]:
    """A rule's examples run that rule alone, even if it is off; the file's own examples run all its rules."""
    ruleset = load_rules(rules)
    outcomes = [
        _run([replace(rule, enabled=True)], rule.name, rule.file, case)
        for rule in ruleset.rules
        for case in rule.examples
    ]
    file = str(ruleset.paths[0]) if ruleset.paths else "<rules>"
    return outcomes + [_run(ruleset.rules, "all rules", file, case) for case in ruleset.examples]


def _run(rules: Sequence[Rule], name: str, file: str, example: RuleExample) -> Outcome:
    before, expected = (
        parse_example(text, file, example.line + 1) for text in (example.before, example.after)
    )
    if len(broken := (~before.trees() & before.parsed).nonzero()[0]):
        raise before.fault(int(broken[0]))
    result = run_rules(before, rules, guard=False)
    differences = list(_differences(before, result.table, expected))
    skips = [f"a match was skipped: {skip.reason}" for report in result.reports for skip in report.skipped]
    return Outcome(name, file, example.line, "; ".join(differences + skips[:1]) if differences else "")


def _differences(before: Table, actual: Table, expected: Table) -> Iterator[str]:
    if actual.lengths.tolist() != expected.lengths.tolist():
        words, wanted_words = (" ".join(table["form"].texts()) for table in (actual, expected))
        yield f"the words are '{words}', expected '{wanted_words}'"
        return
    for field in (*FIELDS, *TOKEN_FIELDS):
        cells = zip(
            actual.ids().tolist(), actual.field(field).texts(), expected.field(field).texts(), strict=True
        )
        yield from (
            f"word {word} has {field} {got}, expected {wanted}"
            for word, got, wanted in cells
            if got != wanted
        )
    if actual["empty_nodes"].texts() != expected["empty_nodes"].texts():
        yield "the empty nodes differ"
    old, got, wanted = (table.comment("text").texts() for table in (before, actual, expected))
    if wanted not in (old, got) and "_" not in wanted:  # an example need not repeat or update its text
        yield f"the text is '{' '.join(got)}', expected '{' '.join(wanted)}'"
