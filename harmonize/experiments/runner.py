"""Run an experiment from its spec to its tables.

A spec's studies are prepared (`studies`), planned as jobs (`plan`), run (`jobs`) and scored (`tabulate`).
Pooled conditions take several rounds, since trials choose their recipe first (`selection`).
"""

import platform
from collections.abc import Callable
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import numpy as np

from harmonize import __version__
from harmonize.errors import HarmonizeError
from harmonize.experiments import cluster
from harmonize.experiments.cache import Cache
from harmonize.experiments.exports import Exports
from harmonize.experiments.inputs import Inputs, release_folder
from harmonize.experiments.jobs import Graph, Job, Observer
from harmonize.experiments.outline import Outline
from harmonize.experiments.plan import Planner, Run, Setting
from harmonize.experiments.result import ExperimentResult
from harmonize.experiments.selection import Selection, folds_of
from harmonize.experiments.spec import Spec, Study, load_spec
from harmonize.experiments.studies import PreparedStudy, prepare
from harmonize.experiments.tabulate import tabulate
from harmonize.machine import available_cores
from harmonize.outputs import Output, check_outputs
from harmonize.parsers.choose import open_parsers
from harmonize.parsers.interface import Call, Parser
from harmonize.results import Row
from harmonize.treebank.fetch import Progress


def run_experiment(
    spec: Spec | str | Path,
    *,
    data: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    wait_for_workers: float = cluster.WAIT_FOR_WORKERS,
    dry_run: bool = False,
    export_models: str | Path | None = None,
    export_data: str | Path | None = None,
    allow_commands: bool = False,
    force: bool = False,
    other_outputs: Callable[[Outline], list[Output]] = lambda outline: [],
    on_job: Observer = lambda job: None,
    on_notice: Callable[[str], None] = lambda notice: None,
    on_download: Progress | None = None,
) -> ExperimentResult:
    """Convert, train, parse and score. UD names are looked up in the folder ``data``, or downloaded.

    A job that fails is listed in the result's ``failures``, and the others still finish.
    ``other_outputs`` lists what the caller will write, to be checked with the exports before any training.
    """
    spec = spec if isinstance(spec, Spec) else load_spec(spec)
    inputs = Inputs(spec.folder, release_folder(data), spec.release, on_download, on_notice)
    experiment = _Experiment(spec, inputs, may_run_commands=allow_commands or spec.parser_is_own_choice)

    outline = experiment.outline()
    models_folder = Path(export_models) if export_models and not dry_run else None
    data_folder = Path(export_data) if export_data else None
    exports = Exports(models_folder, data_folder, experiment.planner, outline)
    outputs = [*other_outputs(outline), *exports.outputs(experiment.settings, experiment.runs())]
    check_outputs(outputs, [*inputs.files, *inputs.rule_files], force=force)

    if not dry_run:
        graph = experiment.planner.graph
        slots = jobs or (cluster.SLOTS if scheduler else available_cores())
        connection = (
            cluster.connect(scheduler, wait_for_workers, on_notice) if scheduler else nullcontext(Call.run)
        )
        with connection as execute:
            while graph.waiting():
                graph.run(execute, slots, on_job)
                experiment.plan_pooled()
    exports.write(experiment.runs())
    return experiment.result(scored=not dry_run)


class _Experiment:
    """A spec with its data read and its jobs planned."""

    def __init__(self, spec: Spec, inputs: Inputs, *, may_run_commands: bool) -> None:
        self._spec, self._inputs = spec, inputs
        parsers = [_parsers(spec, study, may_run_commands) for study in spec.studies]
        self._studies = [prepare(study, inputs, spec.overlap) for study in spec.studies]
        names = [study.name for study in self._studies]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise HarmonizeError(f"two studies are named {repeated[0]}; give each its own 'name:'", spec.name)
        self.settings = [
            setting
            for study, each in zip(self._studies, parsers, strict=True)
            for setting in _settings(spec, study, each)
        ]

        self.planner = Planner(Graph(Cache()))
        self._runs = {s: list(self.planner.runs(s)) for s in self.settings if not s.condition.pooled}
        pooled = [setting for setting in self.settings if setting.condition.pooled]
        folds = {condition: folds_of(condition) for condition in {each.condition for each in pooled}}
        self._undecided = [Selection(each, folds[each.condition], self.planner) for each in pooled]
        self._trials: dict[Setting, list[Row]] = {}
        self.plan_pooled()

    def plan_pooled(self) -> None:
        """Plan what follows from the trials that have finished."""
        for selection in list(self._undecided):
            if recipe := selection.choice():
                self._runs[selection.setting] = list(self.planner.runs(selection.setting, recipe))
                self._trials[selection.setting] = selection.rows(recipe)
                self._undecided.remove(selection)

    def runs(self) -> list[Run]:
        return [run for setting in self.settings for run in self._runs.get(setting, ())]

    def outline(self) -> Outline:
        cells = (
            setting.key(test.name)
            | {"study": setting.study.name, "parser": setting.parser.name}
            | {"rule": setting.condition.labels.get("rule")}
            for setting in self.settings
            for test in setting.tests
        )
        return Outline.of(cells, self._provenance())

    def result(self, *, scored: bool) -> ExperimentResult:
        spec = self._spec
        result = ExperimentResult(spec.name, spec.description, title=spec.title)
        result.recipes = [row for setting in self.settings for row in self._trials.get(setting, ())]
        result.provenance = self._provenance()
        result.jobs = [_job_row(job) for job in self.planner.graph.jobs.values()]
        for study in self._studies:
            result.notes += study.notes
            result.repeats += [{"study": study.name} | row for row in study.repeats]
            if scored:
                tabulate([run for run in self.runs() if run.setting.study is study], self.planner, result)
        if self._undecided and not scored:
            result.notes.append("The pooled conditions' own jobs follow once the trials have chosen a recipe")
        return result

    def _provenance(self) -> Row:
        inputs = self._inputs
        parsers = {setting.parser.label: setting.parser for setting in self.settings}
        fingerprints = {parser.name: parser.fingerprint() for parser in parsers.values()}
        return {
            "versions": {
                "harmonize": __version__,
                "python": platform.python_version(),
                "numpy": np.__version__,
            }
            | fingerprints,
            "platform": platform.platform(),
            "release": inputs.release_used,
            "seeds": sorted({seed for setting in self.settings for seed in setting.seeds}),
            "options": {label: parser.settings() for label, parser in parsers.items()},
            "inputs": list(inputs.files.values()),
            "rule_files": list(inputs.rule_files.values()),
            "rules": inputs.rule_texts,
        }


def _parsers(spec: Spec, study: Study, may_run_commands: bool) -> list[Parser]:
    presets, options = study.preset or spec.preset, spec.udpipe.model_dump()
    parsers = [
        p for name in spec.parser for p in open_parsers(name, presets, options, may_run=may_run_commands)
    ]
    if len({parser.label for parser in parsers}) < len(parsers):
        raise HarmonizeError("two parsers have the same name; rename one's file")
    return parsers


def _settings(spec: Spec, study: PreparedStudy, parsers: list[Parser]) -> list[Setting]:
    for parser, condition in product(parsers, study.conditions):
        parser.check(condition.table)
    seeds = study.spec.seeds or spec.seeds
    return [
        Setting(study, condition, parser, tags, seeds)
        for parser, condition, tags in product(parsers, study.conditions, spec.tags)
    ]


def _job_row(job: Job) -> Row:
    return {
        "kind": job.kind,
        "job": job.label,
        "state": job.state,
        "cpu_seconds": job.record.cpu_seconds if job.record else None,
        "error": job.error,
        "platform": job.record.platform if job.record else None,
    }
