"""Switch rules on and off, and measure what the others lose by it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.rewriting.engine import Program, Rewriting
from harmonize.rewriting.model import Rule


def switched(rules: Sequence[Rule], only: Sequence[str], skip: Sequence[str]) -> Sequence[Rule]:
    """``only`` and ``skip`` hold names or ids. Naming a rule in ``only`` switches it on."""
    if not only and not skip:
        return rules
    for name in (*only, *skip):
        if not any(name in (rule.name, rule.id) for rule in rules):
            raise HarmonizeError(
                f"no rule is named '{name}'. {did_you_mean(name, [rule.name for rule in rules])}"
            )

    def is_on(rule: Rule) -> bool:
        names = {rule.name, rule.id}
        return (not names.isdisjoint(only) if only else rule.enabled) and names.isdisjoint(skip)

    return [replace(rule, enabled=is_on(rule)) for rule in rules]


@dataclass
class Losses:
    """Compares each run with one in which every rule is on."""

    rules: Sequence[Rule]
    edits: Counter[int] = field(default_factory=Counter)  # by rule number
    edits_with_all: Counter[int] = field(default_factory=Counter)
    feeders: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, result: Rewriting) -> None:
        off = [number for number, rule in enumerate(self.rules) if not rule.enabled]
        if not off or not any(rule.enabled for rule in self.rules[off[0] :]):
            return
        table, trees = result.program.table, result.program.trees
        full = Program(table, [replace(rule, enabled=True) for rule in self.rules], trees).run()
        actual = Program(table, self.rules, trees).run() if result.program.vetoes else result
        for number in (number for number, rule in enumerate(self.rules) if rule.enabled):
            self.edits[number] += actual.reports[number].edits
            self.edits_with_all[number] += full.reports[number].edits
            lost = table.sentence[np.setdiff1d(full.changes[number].rows, actual.changes[number].rows)]
            for earlier in (earlier for earlier in off if earlier < number):
                if np.isin(lost, table.sentence[full.changes[earlier].rows]).any():
                    self.feeders[number].add(earlier)

    def warnings(self) -> Iterator[str]:
        running: set[str] = set()
        for number, rule in enumerate(self.rules):
            if not rule.enabled:
                continue
            edits, possible = self.edits[number], self.edits_with_all[number]
            feeders = (
                [self.rules[each].name for each in sorted(self.feeders[number])] if edits < possible else []
            )
            if feeders:
                names = [name for name in feeders if name in rule.needs] or feeders
                cause = f"{', '.join(names)} {'is' if len(names) == 1 else 'are'} off"
                yield f"{rule.name} makes {edits:,} edit(s) in place of {possible:,}, because {cause}"
            for name in rule.needs:
                if name not in running and name not in feeders:
                    yield f"{rule.name} needs {name}, which does not run before it"
            running |= {rule.name, rule.id}
