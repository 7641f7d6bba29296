"""Turn a study into the tables to train and test on, keeping test sentences out of training."""

from dataclasses import dataclass, replace

from harmonize.errors import HarmonizeError
from harmonize.experiments.inputs import Inputs, Loaded
from harmonize.experiments.spec import Data, Study
from harmonize.experiments.udpipe import check_trainable, require_trees
from harmonize.results import Row
from harmonize.treebank.arrays import Bools
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.table import concat

SHORT_SENTENCE = 10  # words; sentences this short recur by chance


@dataclass(frozen=True)
class Prepared:
    name: str
    train: str
    conditions: dict[str, Loaded]
    baselines: dict[str, str]  # for each condition but the first, the one to compare it with
    tests: dict[str, Loaded]
    repeats: list[Row]
    study: Study


def prepare(study: Study, inputs: Inputs, overlap: str) -> Prepared:
    parts, test_data = dict(study.conditions), list(study.tests)
    for data in study.matrix:
        treebank, splits = inputs.splits(data)
        if data.split in splits or len(splits) == 1:
            parts[data.name or treebank.name] = (data,)
        if "test" in splits and not study.tests:
            test_data.append(replace(data, split="test"))
    if not parts or not test_data:
        raise study.matrix[0].error("a matrix needs a treebank with a train file and one with a test file")
    first = next(iter(parts))
    baselines = dict.fromkeys(list(parts)[1:], first)
    for rule in [rule for data in parts.get(study.ablate, ()) for rule in inputs.load(data).rules]:
        parts[f"without {rule.name}"] = tuple(
            replace(data, without=rule.name) for data in parts[study.ablate]
        )
        baselines[f"without {rule.name}"] = study.ablate
    conditions = {name: _merge([inputs.load(data) for data in each]) for name, each in parts.items()}
    tests = _name_tests(test_data, inputs)
    repeats = [_separate(name, tests, conditions, overlap) for name in tests]
    for condition in conditions.values():
        check_trainable(condition.table)
    for test in tests.values():
        require_trees(test.table)
    train = study.train or ("matrix" if study.matrix else inputs.load(parts[first][0]).name)
    return Prepared(study.name or train, train, conditions, baselines, tests, repeats, study)


def _name_tests(tests: list[Data], inputs: Inputs) -> dict[str, Loaded]:
    named: dict[str, Loaded] = {}
    for data in tests:
        loaded = inputs.load(data)
        if named.setdefault(loaded.name, loaded) is not loaded:
            raise data.error(f"two tests are named {loaded.name}; give one its own 'name:'")
    return named


def _merge(parts: list[Loaded]) -> Loaded:
    return Loaded(
        "+".join(part.name for part in parts),
        concat([part.table for part in parts]),
        tuple(rule for part in parts for rule in part.rules),
        tuple(name for part in parts for name in part.rule_files),
        tuple(table for part in parts for table in part.learned_from),
        tuple(note for part in parts for note in part.notes),
    )


def _without(loaded: Loaded, dropped: Bools) -> Loaded:
    if dropped.all():
        raise HarmonizeError(f"no sentence of {loaded.name} is left once the overlap is dropped")
    return replace(loaded, table=loaded.table.take((~dropped).nonzero()[0])) if dropped.any() else loaded


def _separate(name: str, tests: dict[str, Loaded], conditions: dict[str, Loaded], overlap: str) -> Row:
    """Treat one test's overlap with all conditions alike, so that their scores stay comparable."""
    test = tests[name].table
    long = test.lengths > SHORT_SENTENCE
    learned = occurs_in(test, [table for each in conditions.values() for table in each.learned_from])
    seen = learned | occurs_in(test, [condition.table for condition in conditions.values()])
    leaked = seen & long
    if leaked.any() and overlap == "refuse":
        raise test.error(
            int(leaked.argmax()),
            f"is also in the training or rule-learning data ({leaked.sum()} such sentences in {name}). "
            "Say how to treat them: --overlap drop-test, drop-train or keep",
        )
    if overlap == "drop-test":
        tests[name] = _without(tests[name], leaked)
    if overlap == "drop-train":
        if (learned & long).any():
            cause = "was used to learn the rules, which drop-train cannot undo; use --overlap drop-test"
            raise test.error(int((learned & long).argmax()), cause)
        for key, condition in conditions.items():
            table = condition.table
            conditions[key] = _without(condition, occurs_in(table, [test]) & (table.lengths > SHORT_SENTENCE))
    return {"test": name, "short": int((seen & ~long).sum()), "long": int(leaked.sum()), "overlap": overlap}
