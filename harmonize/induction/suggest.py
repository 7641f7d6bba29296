"""Learn a rule file that moves one treebank to another's conventions."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.induction.learner import COLUMNS, Learned, learn, own_labels
from harmonize.outputs import seal
from harmonize.results import Row, Tabular
from harmonize.rewriting.checks import guideline_bugs
from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.examples import EXTRA, write_example
from harmonize.rewriting.loader import FORMAT_VERSION, load_rules
from harmonize.rewriting.matcher import Matcher, size
from harmonize.rewriting.model import RuleSet, column_of
from harmonize.treebank.arrays import Ints, distinct
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table
from harmonize.treebank.writer import changed_cells
from harmonize.yamltree import dump_yaml

MAX_RULES = 40
MAX_WORDS = 250_000  # per side; a larger treebank is thinned evenly
REORDER_TOLERANCE = 0.02  # of the changed words
CHECKED_SENTENCES = 40  # per rule, for the guideline checks


@dataclass(frozen=True)
class Suggestion(Tabular):
    yaml: str  # the rule file
    summary: list[Row]
    shared_sentences: int

    @property
    def rules(self) -> RuleSet:
        return load_rules(self.yaml)

    def rows(self) -> list[Row]:
        return self.summary


def suggest(source: Source, target: Source, *, max_rules: int = MAX_RULES) -> Suggestion:
    """Rules for ``source`` in the contexts where ``target`` contradicts it. The result is deterministic."""
    a, b = one_treebank(source), one_treebank(target)
    names = (a.name, b.name) if a.name != b.name else (f"{a.name} (source)", f"{b.name} (target)")
    return suggest_from_tables(a.read(COLUMNS), b.read(COLUMNS), *names, max_rules=max_rules)


def suggest_from_tables(
    source: Table, target: Table, source_name: str, target_name: str, *, max_rules: int = MAX_RULES
) -> Suggestion:
    source, target = _usable(source, target, source_name), _usable(target, source, target_name)
    learned = _strongest_first(learn(source, target, max_rules))
    entries: dict[str, dict[str, Any]] = {}
    for rule in learned:
        name = _name(rule, entries)
        entries[name] = {"name": name} | _entry(rule, source_name, target_name)
    description = f"Moves {source_name} to the conventions of {target_name}."
    head = {"version": FORMAT_VERSION, "description": description}
    labels = own_labels(source, target)
    lines = [dump_yaml(head | ({"labels": labels} if labels else {})), "rules:" if entries else "rules: []"]
    summary = [
        {"rule": entry["name"], "words": len(rule.changed)}
        | {key: entry.get(key, "") for key in ("description", "evidence", "warning")}
        for entry, rule in zip(entries.values(), learned, strict=True)
    ]
    text = "\n".join(lines + [_layout(entry) for entry in entries.values()]).rstrip("\n") + "\n"
    return Suggestion(seal(text), summary, int(occurs_in(source, [target]).sum()))


def _usable(table: Table, other: Table, name: str) -> Table:
    """The sentences that are trees, thinned if there are very many. Shared ones are thinned last."""
    keep = table.trees()
    if not keep.any():
        raise HarmonizeError(f"{name} has no parsed sentence to learn from")
    if len(table) > MAX_WORDS:
        shared = occurs_in(table, [other])
        few = table.lengths[shared].sum() < MAX_WORDS
        keep &= (np.arange(table.sentences) % (len(table) // MAX_WORDS + 1) == 0) | (shared & few)
    return table.take(keep.nonzero()[0]).keep(COLUMNS)


def _strongest_first(learned: list[Learned]) -> list[Learned]:
    """Move each rule up past the weaker ones that it is independent of, if the result stays all but equal."""
    ordered: list[Learned] = []
    for rule in learned:
        place = len(ordered)
        while (
            place
            and len(ordered[place - 1].changed) < len(rule.changed)
            and _independent(ordered[place - 1], rule)
        ):
            place -= 1
        ordered.insert(place, rule)
    if ordered == learned:
        return learned
    replayed = apply_rules(learned[0].before, [each.rule for each in ordered])
    differing = sum(map(len, changed_cells(learned[-1].after, replayed).values()))
    return ordered if differing <= REORDER_TOLERANCE * sum(len(each.changed) for each in learned) else learned


def _independent(earlier: Learned, later: Learned) -> bool:
    """Neither rule builds on the other's changes, or would take the other's words if they traded places."""

    def matched(rule: Learned, table: Table, anchors: Ints) -> int:
        return sum(map(size, Matcher(table, rule.rule.name).find(rule.rule.pattern, anchors)))

    own = later.changed
    touching = int(np.isin(np.concatenate((own, later.before.parent[own])), earlier.changed).sum())
    needed = min(touching, abs(matched(later, later.before, own) - matched(later, earlier.before, own)))
    taken = matched(later, earlier.before, earlier.changed) + matched(earlier, later.after, later.changed)
    return needed + taken <= REORDER_TOLERANCE * len(later.changed)


def _name(rule: Learned, taken: dict[str, Any]) -> str:
    """What the rule does, and as much of its context as tells it from the rules before it."""
    sites, context = rule.weighed.candidate.sites, rule.weighed.candidate.context
    details = [sites[name].values[codes[0]] for name, codes in reversed(context) if name != "was"]
    details = [detail for detail in details if detail not in ("yes", "no", "_") and " " not in detail]
    words = rule.draft.name.split()
    details = [detail for detail in details if detail not in words]
    options = [[*words, *details[:count]] for count in range(1, len(details) + 1)] or [words]
    options += [[*options[-1], str(number)] for number in range(2, len(taken) + 3)]
    names = (re.sub(r"[\s:]+", "-", " ".join(option)) for option in options)
    return next(name for name in names if name not in taken)


def _entry(rule: Learned, source: str, target: str) -> dict[str, Any]:
    conditions = rule.draft.conditions
    where = f" where {'; '.join(conditions)}" if conditions else " everywhere"
    entry = {"description": f"{rule.draft.action}{where}.", "evidence": _evidence(rule, source, target)}
    sentences = distinct(rule.before.sentence[rule.changed])
    if warning := _warning(rule, sentences[:: len(sentences) // CHECKED_SENTENCES + 1], target):
        entry["warning"] = warning
    shortest = sentences[[(abs(rule.before.lengths[sentences] - 5)).argmin()]]
    tested = {
        column_of(c.field)
        for part in (rule.rule.pattern, *rule.rule.pattern.without)
        for c in part.conditions
    }
    extra = tuple(name for name in EXTRA if name in tested)
    example = {side: write_example(getattr(rule, side).take(shortest), extra) for side in ("before", "after")}
    return entry | rule.draft.body() | {"examples": [example]}


def _evidence(rule: Learned, source: str, target: str) -> str:
    weighed, sites = rule.weighed, rule.weighed.candidate.sites
    outcomes = [sites.outcome.codes[weighed.inside[sites.side[weighed.inside] == side]] for side in (0, 1)]
    old, new = (
        [int((each == code).sum()) for each in outcomes]
        for code in (weighed.candidate.old, weighed.candidate.new)
    )
    text = f"Changes {len(rule.changed):,} words. "
    if sites.paired:
        text += f"In shared sentences {target} makes this change in {new[1]:,} of {old[0]:,} cases."
    else:
        text += (
            f"In this context {source} has {rule.draft.old} {old[0]:,} times and {rule.draft.new} "
            f"{new[0]:,} times; {target} has them {old[1]:,} and {new[1]:,} times."
        )
    return f"{text} Held-out G = {weighed.candidate.held_out:.0f}."


def _warning(rule: Learned, sentences: Ints, target: str) -> str:
    before, after = (guideline_bugs(table.take(sentences)) for table in (rule.before, rule.after))
    if after.total() <= before.total():
        return ""
    tests = ", ".join(test for test, _ in (after - before).most_common(3))
    return (
        f"Udapi's guideline checks get worse ({tests}): {before.total()} to {after.total()} findings in "
        f"{len(sentences)} changed sentences. {target} may be the one that departs from UD."
    )


def _layout(entry: dict[str, Any]) -> str:
    """One rule as a person would write it: a line for each word."""
    lines = []
    for key, value in entry.items():
        if key in ("match", "set"):
            lines += [
                f"{key}:",
                *(f"  {word}: {dump_yaml(each, inline=True)}" for word, each in value.items()),
            ]
        elif key == "without":
            lines += [f"{key}:", *(f"  - {dump_yaml(clause, inline=True)[1:-1]}" for clause in value)]
        elif key in ("swap", "move"):
            lines.append(f"{key}: {dump_yaml(value, inline=True)}")
        else:
            lines += dump_yaml({key: value}, width=96).split("\n")
    return "  - " + "\n    ".join(lines) + "\n"
