"""Learned rules in the terminal."""

from collections.abc import Sequence

from harmonize.reporting.tables import printable
from harmonize.results import Row


def rules_text(rules: Sequence[Row]) -> str:
    """For each rule: the words that it changes, its name, and what it does."""
    lines = [f"{len(rules)} rule(s), in the order in which they run"]
    for rule in rules:
        lines.append(f"  {rule['words']:>7,}  {rule['rule']}")
        lines += [f"{'':11}{text}" for text in (rule["description"], rule["warning"]) if text]
    return "\n".join(map(printable, lines))


def left_text(findings: Sequence[Row]) -> str:
    """The findings that the rules leave, each with the reason. Empty if there are none."""
    left = [finding for finding in findings if finding["reason"]]
    lines = [f"{len(left)} of {len(findings)} finding(s) are left"] if left else []
    for finding in left:
        lines.append(f"  {finding['words'] - finding['repaired']:>7,}  {finding['summary']}")
        lines.append(f"{'':11}Why: {finding['reason']}.")
    return "\n".join(map(printable, lines))
