"""What a study compares: the conditions that it names, and those that a matrix or an ablation stands for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harmonize.experiments.datasets import Dataset, UsedRule
from harmonize.experiments.inputs import Inputs
from harmonize.experiments.spec import Data, Pooled, Study
from harmonize.parsers.interface import lacks_forms
from harmonize.results import Row
from harmonize.treebank.table import Table, concat


@dataclass(frozen=True, eq=False)
class Condition:
    """Some data to train on."""

    name: str
    parts: tuple[Dataset, ...]
    baseline: str | None = None  # the condition to compare it with
    pooled: Pooled | None = None  # if so, the last part is the target
    only_test: str = ""  # by default it is scored on all the study's tests
    test_rules: tuple[Path, ...] = ()  # it is scored on the tests as these convert them
    labels: Row = field(default_factory=dict)  # for its rows in the summary

    @cached_property
    def table(self) -> Table:
        return concat([part.table for part in self.parts])


def named_conditions(study: Study, inputs: Inputs) -> list[Condition]:
    """Each is compared with the first."""
    conditions: list[Condition] = []
    for name, given in study.conditions.items():
        pooled, data = (given, (*given.pool, given.target)) if isinstance(given, Pooled) else (None, given)
        baseline = conditions[0].name if conditions else None
        conditions.append(Condition(name, tuple(map(inputs.load, data)), baseline, pooled))
    return conditions


def ablations(whole: Condition) -> list[Condition]:
    """The condition without each of its rules in turn."""
    rules = list(dict.fromkeys(used for part in whole.parts for used in part.rules))
    return [
        replace(
            whole,
            name=f"without {label}",
            parts=tuple(part.without_rule(used) for part in whole.parts),
            baseline=whole.name,
            labels={"rule": used.name, "rule_id": used.rule.id, "rule_file": used.file},
        )
        for used, label in zip(rules, _rule_labels(rules), strict=True)
    ]


def _rule_labels(rules: list[UsedRule]) -> list[str]:
    """A rule's name, with its place in the chain and its file if another has that name too."""
    uses = Counter(used.name for used in rules)
    return [
        used.name if uses[used.name] == 1 else f"{used.name} (rule {place}, {used.file.rpartition('@')[0]})"
        for place, used in enumerate(rules, 1)
    ]


@dataclass(frozen=True)
class Matrix:
    conditions: list[Condition]
    tests: list[Data]
    notes: list[str]


def expand_matrix(study: Study, inputs: Inputs, first: str | None) -> Matrix:
    """``first`` is the study's first named condition, if it has any."""
    sources, tests, notes = _matrix_members(study, inputs)
    if not sources or not tests:
        raise study.matrix[0].error("a matrix needs a treebank with a train file and one with a test file")
    divided = [inputs.divide(test) for test in tests] if study.suggest else []
    tests = [test for _, test in divided] or tests

    conditions: list[Condition] = []
    for source in sources:
        name = inputs.load(source).name
        if any(condition.name == name for condition in conditions):
            raise source.error(f"two treebanks of the matrix are named {name}; give one its own 'name:'")
        conditions += _matrix_row(study, source, divided, inputs, first)
        first = first or name
    return Matrix(conditions, tests, notes)


def _matrix_row(
    study: Study, source: Data, divided: list[tuple[Data, Data]], inputs: Inputs, first: str | None
) -> Iterator[Condition]:
    """One treebank as it is, then converted. ``divided`` has each test's part to learn from, and the test."""
    name = inputs.load(source).name

    def version(matrix: str, label: str, data: Data) -> Condition:
        return Condition(label, (inputs.load(data),), name, labels={"train": name, "matrix": matrix})

    yield replace(version("original", name, source), baseline=first)
    converted = source.changed(rules=source.rules + study.rules)
    if study.rules:
        yield version("converted", f"{name} converted", converted)
        both = version("both converted", f"{name} and test converted", converted)
        yield replace(both, test_rules=study.rules)
    for own, test in divided:
        if test.data != source.data:
            target = inputs.load(test).name
            learned = version("suggested", f"{name} suggested for {target}", converted.changed(suggest=own))
            yield replace(learned, only_test=target)


def _matrix_members(study: Study, inputs: Inputs) -> tuple[list[Data], list[Data], list[str]]:
    """The data to train on, the data to test on, and why any treebank is neither."""
    sources, tests, notes = [], list(study.tests), []
    for data in study.matrix:
        splits = inputs.splits(data)
        trains = data.split in (*splits, "all") or not splits
        is_tested = "test" in splits and not study.tests
        test = data.changed(split="test")
        if not trains and not is_tested:
            notes.append(f"{inputs.treebank(data).name} is left out: it has no {data.split} or test file")
        elif lacks_forms((dataset := inputs.load(data if trains else test)).original):
            notes.append(f"{dataset.name} is left out: it has no word forms")
        else:
            sources += [data] if trains else []
            tests += [test] if is_tested else []
    return sources, tests, notes
