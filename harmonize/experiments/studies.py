"""Turn a study of a spec into the tables to train and test on."""

from dataclasses import dataclass
from functools import reduce

from harmonize.errors import HarmonizeError
from harmonize.experiments.conditions import Condition, ablations, expand_matrix, named_conditions
from harmonize.experiments.datasets import Dataset
from harmonize.experiments.inputs import Inputs
from harmonize.experiments.overlap import separate
from harmonize.experiments.spec import Data, Study
from harmonize.parsers.interface import check_annotated, require_forms
from harmonize.results import Row


@dataclass(frozen=True, eq=False)
class PreparedStudy:
    name: str
    train: str  # a label in the results
    conditions: list[Condition]
    tests: dict[str, list[Dataset]]  # for each condition's name, what it is scored on
    repeats: list[Row]
    notes: list[str]
    spec: Study


def prepare(study: Study, inputs: Inputs, overlap: str) -> PreparedStudy:
    """Read, convert and learn, and refuse whatever would give a wrong figure."""
    conditions, test_data, notes = named_conditions(study, inputs), list(study.tests), []
    if study.matrix:
        matrix = expand_matrix(study, inputs, conditions[0].name if conditions else None)
        conditions, test_data, notes = conditions + matrix.conditions, matrix.tests, matrix.notes
    tests = _load_tests(test_data, inputs)
    parts = [part for condition in conditions for part in condition.parts]
    for table in dict.fromkeys(dataset.original for dataset in (*parts, *tests)):
        require_forms(table)

    repeats = []
    for number, test in enumerate(tests):
        tests[number], conditions, counts = separate(test, conditions, overlap)
        check_annotated(tests[number].table)
        repeats.append(counts)
    for whole in [condition for condition in conditions if condition.name == study.ablate]:
        conditions += ablations(whole)
        if not any(part.rules for part in whole.parts):
            notes.append(f"'{whole.name}' has no rule to leave out")
    names = [condition.name for condition in conditions]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise HarmonizeError(f"two conditions are named '{repeated[0]}'; rename one")

    versions = {  # of the tests, by the rules that convert them
        rules: [reduce(inputs.convert, rules, test) for test in tests]
        for rules in {condition.test_rules for condition in conditions}
    }
    scored_on = {
        each.name: [test for test in versions[each.test_rules] if each.only_test in ("", test.name)]
        for each in conditions
    }
    train = study.train or ("matrix" if study.matrix else conditions[0].parts[0].name)
    return PreparedStudy(study.name or train, train, conditions, scored_on, repeats, notes, study)


def _load_tests(tests: list[Data], inputs: Inputs) -> list[Dataset]:
    by_name: dict[str, Dataset] = {}
    for data in tests:
        test = inputs.load(data)
        if by_name.setdefault(test.name, test) is not test:
            raise data.error(f"two tests are named {test.name}; give one its own 'name:'")
    return list(by_name.values())
