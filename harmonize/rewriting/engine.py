"""Run rules over a table. Everything that edits a treebank goes through `run_rules`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from harmonize.rewriting.changes import Changes, changes_between
from harmonize.rewriting.model import Rule, column_of
from harmonize.rewriting.passes import Edits, Pass, Refusal, Step
from harmonize.rewriting.reports import RuleReport as RuleReport
from harmonize.rewriting.reports import Sampler
from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.column import Column
from harmonize.treebank.edited import Edited
from harmonize.treebank.surface import follow_text
from harmonize.treebank.table import Table

if TYPE_CHECKING:
    from harmonize.rewriting.validator import Workers

_SURFACE_FIELDS = ("form", "misc", "misc.SpaceAfter", "token", "token_misc", "token_misc.SpaceAfter")


@dataclass(frozen=True)
class Rewriting:
    """The result of running rules on a table."""

    table: Edited  # its ``origin`` maps each row to the input's
    changes: list[Changes]  # for each rule
    reports: list[RuleReport]
    program: "Program"

    def changed_sentences(self, chosen: Sequence[bool] | None = None) -> Ints:
        """The sentences of the input that any of the rules changed, or any of those chosen."""
        changed = np.zeros(self.table.base.sentences, bool)
        for number, changes in enumerate(self.changes):
            if chosen is None or chosen[number]:
                changed[self.table.base.sentence[changes.rows]] = True
        return changed.nonzero()[0]


@dataclass(frozen=True)
class Turn:
    """What one rule did."""

    table: Edited  # afterwards
    changes: Changes
    report: RuleReport
    edits: Edits
    refused: list[tuple[int, Refusal]]  # each skipped match, with the input's row of its first word


@dataclass(frozen=True)
class Program:
    """Rules and their input. Sentences do not affect each other, so any of them can be run again alone."""

    table: Table
    rules: Sequence[Rule]
    trees: Bools  # the sentences that are trees
    vetoes: dict[int, dict[int, Refusal]] = field(default_factory=dict)  # by rule number, see `Pass.vetoes`

    def run(
        self, sentences: Ints | None = None, *, samples: Sequence[int] = (), trace: list[Step] | None = None
    ) -> Rewriting:
        """``samples`` says for each rule how many changed sentences to keep."""
        table = Edited.of(self.table)
        table = table if sentences is None else table.subset(sentences)
        all_changes, reports = list[Changes](), list[RuleReport]()
        sampler = Sampler(self.table, self.rules) if any(samples) else None
        for number, rule in enumerate(self.rules):
            wanted = samples[number] if samples else 0
            turn = self.turn(number, rule, table, skips_shown=wanted, trace=trace)
            table = turn.table
            if sampler:
                turn.report.changes = sampler.sample(number, table, turn.changes, wanted)
            all_changes.append(turn.changes)
            reports.append(turn.report)
        result = Rewriting(table, all_changes, reports, self)
        if any(respelling := [_may_change_text(rule) for rule in self.rules]):
            _follow_text(table, result.changed_sentences(respelling))
        return result

    def turn(
        self, number: int, rule: Rule, table: Edited, *, skips_shown: int = 0, trace: list[Step] | None = None
    ) -> Turn:
        """Run ``rule`` as the program's rule of this number, on ``table``, which it edits."""
        report, changes = RuleReport(rule), Changes({})
        on_skip = partial(report.note_skips, skips_shown)
        done = Pass(rule, number, table, on_skip, self.vetoes.get(number, {}), trace)
        if rule.enabled:
            usable = self.trees[table.source] if rule.uses_tree else self.trees[table.source] | ~table.parsed
            done.run(usable.repeat(table.lengths).nonzero()[0])
        if done.before is not None:
            edges_edited = "deps" in rule.writes
            changes = changes_between(done.before, done.table, done.old_rows, edges_edited=edges_edited)
            report.matches, report.edits, report.words = done.matches, done.edits, len(changes.rows)
            report.deps_to_check = len(distinct(np.concatenate([np.zeros(0, int), *done.doubtful])))
        return Turn(done.table, changes, report, Edits.joined(done.made), done.refused)


def run_rules(
    table: Table,
    rules: Sequence[Rule],
    *,
    trees: Bools | None = None,
    samples: Sequence[int] = (),
    guard: bool = True,
    language: str = "",
    workers: "Workers | None" = None,
) -> Rewriting:
    """Run the rules on a copy of the table.

    ``trees`` saves finding the sentences that are trees, and can leave out others. Without ``guard``,
    ``keep_valid`` is ignored. ``language`` overrides the code in the file's name and in the rules.
    """
    program = Program(table, rules, table.trees() if trees is None else trees)
    result = program.run(samples=samples)
    if guard and any(rule.keep_valid and rule.enabled for rule in rules):
        from harmonize.rewriting.validity import veto_invalid_matches

        if veto_invalid_matches(result, language, workers):
            return program.run(samples=samples)
    return result


def apply_rules(table: Table, rules: Sequence[Rule], *, guard: bool = True) -> Edited:
    return run_rules(table, rules, guard=guard).table


def _may_change_text(rule: Rule) -> bool:
    parts = rule.split.parts if rule.split else ()  # they have been checked to spell their word
    written = (
        target.field for target in rule.sets if target.word not in parts or column_of(target.field) != "form"
    )
    return rule.change_text or bool(rule.merge) or any(field in _SURFACE_FIELDS for field in written)


def _follow_text(table: Edited, sources: Ints) -> None:
    if len(sources):
        sentences = table.source.searchsorted(sources)
        old = table["comments"].texts(sentences)
        new = follow_text(Edited.of(table.base).take(sources), table.take(sentences))
        changed = np.array([a != b for a, b in zip(old, new, strict=True)])
        table["comments"].put(sentences[changed], Column.of(new).take(changed.nonzero()[0]))
        table.forget_comment_values()
