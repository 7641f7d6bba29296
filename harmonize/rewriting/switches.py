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
            hint = did_you_mean(name, [rule.name for rule in rules])
            raise HarmonizeError(f"no rule is named '{name}'. {hint}")

    def is_on(rule: Rule) -> bool:
        if rule.name in skip or rule.id in skip:
            return False
        return (rule.name in only or rule.id in only) if only else rule.enabled

    return [replace(rule, enabled=is_on(rule)) for rule in rules]


@dataclass
class Losses:
    """Compares each run with one in which every rule is on."""

    rules: Sequence[Rule]
    edits: Counter[int] = field(default_factory=Counter)  # by rule number
    edits_with_all: Counter[int] = field(default_factory=Counter)
    # For each rule, the earlier ones that are off and would have changed a sentence in which it lost an edit.
    feeders: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def add(self, result: Rewriting) -> None:
        on = [number for number, rule in enumerate(self.rules) if rule.enabled]
        off = [number for number, rule in enumerate(self.rules) if not rule.enabled]
        if not on or not off or on[-1] < off[0]:  # no rule comes after one that is off
            return
        table, trees = result.program.table, result.program.trees
        # Both runs are without the validator's vetoes, so that they differ only in the rules that are on.
        with_all = Program(table, [replace(rule, enabled=True) for rule in self.rules], trees).run()
        actual = Program(table, self.rules, trees).run() if result.program.vetoes else result
        for number in on:
            self.edits[number] += actual.reports[number].edits
            self.edits_with_all[number] += with_all.reports[number].edits
            lost_rows = np.setdiff1d(with_all.changes[number].rows, actual.changes[number].rows)
            for earlier in (each for each in off if each < number):
                its_sentences = table.sentence[with_all.changes[earlier].rows]
                if np.isin(table.sentence[lost_rows], its_sentences).any():
                    self.feeders[number].add(earlier)

    def warnings(self) -> Iterator[str]:
        running: set[str] = set()  # the names and ids of the rules so far that are on
        for number, rule in enumerate(self.rules):
            if not rule.enabled:
                continue
            edits, possible = self.edits[number], self.edits_with_all[number]
            feeders = self._names_of_feeders(number) if edits < possible else []
            if feeders:
                names = [name for name in feeders if name in rule.needs] or feeders
                cause = f"{', '.join(names)} {'is' if len(names) == 1 else 'are'} off"
                yield f"{rule.name} makes {edits:,} edit(s) in place of {possible:,}, because {cause}"
            for name in rule.needs:
                if name not in running and name not in feeders:
                    yield f"{rule.name} needs {name}, which does not run before it"
            running |= {rule.name, rule.id}

    def _names_of_feeders(self, number: int) -> list[str]:
        return [self.rules[each].name for each in sorted(self.feeders[number])]
