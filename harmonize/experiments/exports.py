"""Copy an experiment's models and data to a folder of the user's, under names that we make up."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harmonize.experiments.datasets import short_hash
from harmonize.experiments.outline import Outline, file_name
from harmonize.experiments.plan import Planner, Run, Setting
from harmonize.experiments.selection import candidates
from harmonize.outputs import Kind, Output, write_file
from harmonize.parsers.interface import TREE_COLUMNS, Training
from harmonize.results import Row

# Says which experiment wrote each file of the folder, and what was in it.
LEDGER = "harmonize-exports.json"


class Names:
    """File names for an experiment's models and data. Labels that would give one name get a number."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, ...], str] = {}

    def model(self, setting: Setting, seed: int) -> str:
        labels = [setting.study.name, setting.condition.name, setting.parser.label, f"seed{seed}"]
        labels += [setting.tags] if setting.has_own_model else []
        return self._name(labels, setting.parser.model_suffix)

    def training(self, setting: Setting, file: Training) -> str:
        labels = [setting.study.name, setting.condition.name]
        labels += ["weighted"] if file.repeats > 1 else []
        labels += [f"seed{file.seed}"] if file.seed else []
        return self._name(labels, ".train.conllu")

    def test(self, setting: Setting, test: str) -> str:
        labels = [setting.study.name, test, *(["converted"] if setting.condition.test_rules else [])]
        return self._name(labels, ".test.conllu")

    def _name(self, labels: list[str], suffix: str) -> str:
        key = (*labels, suffix)
        if key not in self._given:
            stem, number = file_name(".".join(labels)), 1
            name = stem + suffix
            # Without case, as on Windows and macOS.
            while name.lower() in map(str.lower, self._given.values()):
                number += 1
                name = f"{stem}-{number}{suffix}"
            self._given[key] = name
        return self._given[key]


@dataclass(frozen=True)
class Exports:
    models: Path | None
    data: Path | None
    planner: Planner
    outline: Outline
    names: Names = field(default_factory=Names)

    def outputs(self, settings: Iterable[Setting], runs: list[Run]) -> list[Output]:
        """Every file that may be written. ``runs`` are those that are planned so far."""
        paths = dict.fromkeys(path for setting in settings for path in self._possible_paths(setting))
        ready = dict(self._files(runs)) if any(path.exists() for path in paths) else {}
        ledgers = {folder: _read_ledger(folder) for folder in (self.models, self.data) if folder}

        def is_ours(path: Path) -> bool:
            content = path.read_bytes()
            if content == ready.get(path):  # nothing would change
                return True
            return any(
                entry["files"].get(path.name) == short_hash(content)
                and self.outline.covers(Outline(**entry["experiment"]))
                for entry in ledgers[path.parent] or ()
            )

        exported = Kind("an unedited export of this experiment", is_ours)
        ledger = Kind("harmonize's list of exports", lambda path: ledgers[path.parent] is not None)
        return [*((path, exported) for path in paths), *((folder / LEDGER, ledger) for folder in ledgers)]

    def write(self, runs: list[Run]) -> None:
        written: dict[Path, dict[str, str]] = {}
        for path, content in self._files(runs):
            if path.name not in written.setdefault(path.parent, {}):
                write_file(path, content)
                written[path.parent][path.name] = short_hash(content)
        for folder, files in written.items():
            entries = [_without(entry, files) for entry in _read_ledger(folder) or ()]
            entries.append({"experiment": asdict(self.outline), "files": files})
            write_file(folder / LEDGER, json.dumps({"exports": [e for e in entries if e["files"]]}) + "\n")

    def _possible_paths(self, setting: Setting) -> Iterator[Path]:
        for seed in setting.seeds:
            if self.models:
                yield self.models / self.names.model(setting, seed)
            if self.data:
                trainings = [training := self.planner.training(setting.condition.table, seed)]
                if setting.condition.pooled:
                    target_sentences = setting.condition.parts[-1].table.sentences
                    trainings = [training.pooled(recipe, target_sentences) for recipe in candidates(setting)]
                for each in trainings:
                    yield self.data / self.names.training(setting, setting.parser.file_for(each))
                yield from (self.data / self.names.test(setting, test.name) for test in setting.tests)

    def _files(self, runs: list[Run]) -> Iterator[tuple[Path, bytes]]:
        for run in runs:
            setting = run.setting
            if self.models and run.model.finished:
                name = self.names.model(setting, run.training.seed)
                yield self.models / name, self.planner.graph.output(run.model)
            if self.data:
                file = setting.parser.file_for(run.training)
                yield self.data / self.names.training(setting, file), file.conllu()
                for test in setting.tests:
                    text = self.planner.text(test.table, TREE_COLUMNS)
                    yield self.data / self.names.test(setting, test.name), text


def _read_ledger(folder: Path) -> list[Row] | None:
    """None if there is none, or if the file is something else."""
    try:
        entries = json.loads((folder / LEDGER).read_bytes())["exports"]
        return [{"experiment": vars(Outline(**e["experiment"])), "files": dict(e["files"])} for e in entries]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _without(entry: Row, replaced: Mapping[str, str]) -> Row:
    return entry | {"files": {name: each for name, each in entry["files"].items() if name not in replaced}}
