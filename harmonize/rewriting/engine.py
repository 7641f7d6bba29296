"""Run rules over a table, and keep count of what they did."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from harmonize.rewriting.edits import REASONS, apply_edits
from harmonize.rewriting.enhanced import follow_edits
from harmonize.rewriting.matcher import Matcher, Matches, merge, select
from harmonize.rewriting.model import Rule
from harmonize.treebank.arrays import Bools, Ints, distinct, run_starts, spans
from harmonize.treebank.table import EXAMPLE_LENGTH, Example, Table
from harmonize.treebank.writer import changed_cells

MAX_LISTED = 10_000  # skipped matches per rule; all are counted


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    sent_id: str
    reason: str
    example: Example | None


@dataclass(frozen=True)
class Change:
    """One sentence before and after one rule."""

    before: Example
    after: Example
    cells: list[tuple[int, str, str, str]]  # word id, column, old value, new value


@dataclass
class RuleReport:
    rule: Rule
    matches: int = 0
    edits: int = 0  # matches that changed something
    skips: int = 0
    words: int = 0
    deps_to_check: int = 0
    skipped: list[Skip] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def rewrite(table: Table, reports: Sequence[RuleReport], *, trees: Bools, samples: int = 0) -> Table:
    """An edited copy of the table. Each report names a rule to run and gains its counts."""
    edited = table.copy()
    parsed_rows, all_rows = (table.rows_of(usable.nonzero()[0]) for usable in (trees, trees | ~table.parsed))
    for report in reports:
        _run(edited, report, parsed_rows if report.rule.uses_tree else all_rows, samples)
    return edited


def apply_rules(table: Table, rules: Sequence[Rule]) -> Table:
    return rewrite(table, [RuleReport(rule) for rule in rules], trees=table.trees())


def _run(table: Table, report: RuleReport, anchors: Ints, samples: int) -> None:
    """One left-to-right pass. All sentences advance together, each by one match a round."""
    rule, before = report.rule, None
    matcher = Matcher(table, rule.name)
    while (matches := _next_matches(matcher, rule, anchors)) is not None:
        if before is None:
            shown = ("form", "upos", "comments") if len(report.changes) < samples else ()
            before = table.copy().keep({*rule.writes, "deprel", "deps", *shown} - {"head"})
        changed, reasons = apply_edits(matcher, rule.edits, matches)
        report.matches += len(changed)
        report.edits += int(changed.sum())
        _note_skips(table, report, matches, reasons, samples)
        done = matches[rule.pattern.names[0]]
        anchors = spans(done + 1, table.starts[table.sentence[done] + 1] - done - 1)
    if before is not None:
        _finish(before, table, report, samples)


def _next_matches(matcher: Matcher, rule: Rule, anchors: Ints) -> Matches | None:
    """The leftmost match in each sentence, comparing words in the order in which the rule names them."""
    names, sentence = rule.pattern.names, matcher.table.sentence

    def leftmost(matches: Matches) -> Matches:
        order = np.lexsort([matches[name] for name in reversed(names)])
        return select(matches, order[run_starts(sentence[matches[names[0]][order]])])

    batches = [leftmost(batch) for batch in matcher.find(rule.pattern, anchors)]
    return leftmost(merge(batches, names)) if batches else None


def _note_skips(table: Table, report: RuleReport, matches: Matches, reasons: Ints, samples: int) -> None:
    skipped = reasons.nonzero()[0]
    report.skips += len(skipped)
    for index in skipped[: MAX_LISTED - len(report.skipped)].tolist():
        marks = {int(rows[index]): name for name, rows in matches.items()}
        row = next(iter(marks))
        sentence = int(table.sentence[row])
        example = table.example(marks) if len(report.skipped) < samples else None
        place = table["file"][sentence], int(table.lines[row]), table.sent_id(sentence)
        report.skipped.append(Skip(*place, REASONS[reasons[index]], example))


def _finish(before: Table, table: Table, report: RuleReport, samples: int) -> None:
    changed = changed_cells(before, table)
    if not changed:
        return
    moved = _union([changed[name] for name in ("head", "deprel") if name in changed])
    report.deps_to_check += len(follow_edits(before, table, moved))
    rows = _union(list(changed.values()))
    report.words += len(rows)
    if (wanted := samples - len(report.changes)) > 0:
        changed = changed_cells(before, table)
        sentences = _union([table.sentence[rows]])
        if len(sentences) > wanted:
            awkwardness = abs(table.lengths[sentences] - EXAMPLE_LENGTH)
            sentences = np.sort(sentences[awkwardness.argsort(kind="stable")[:wanted]])
        report.changes += [_change(before, table, changed, sentence) for sentence in sentences.tolist()]


def _union(parts: list[Ints]) -> Ints:
    return distinct(np.concatenate([np.zeros(0, np.int64), *parts]))


def _change(before: Table, after: Table, changed: dict[str, Ints], sentence: int) -> Change:
    cells = []
    for name, rows in changed.items():
        rows = rows[slice(*rows.searchsorted(after.starts[sentence : sentence + 2]))]
        old, new = (table.field(name, rows).texts() for table in (before, after))
        cells += list(zip(after.ids(rows).tolist(), [name] * len(rows), old, new, strict=True))
    cells.sort(key=lambda cell: cell[0])
    marks = {int(after.starts[sentence]) + cell[0] - 1: "" for cell in cells}
    return Change(before.example(marks), after.example(marks), cells)
