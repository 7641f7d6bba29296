"""Run an experiment from its spec to its tables."""

import platform
import random
import re
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import numpy as np

from harmonize import __version__
from harmonize.errors import HarmonizeError
from harmonize.experiments import cluster, udpipe
from harmonize.experiments.cache import Cache
from harmonize.experiments.inputs import Inputs, short_hash
from harmonize.experiments.jobs import Graph, Job, Observer
from harmonize.experiments.result import ExperimentResult
from harmonize.experiments.spec import Spec, load_spec
from harmonize.experiments.studies import Prepared, prepare
from harmonize.experiments.tabulate import Run, tabulate
from harmonize.machine import available_cores
from harmonize.outputs import write_file
from harmonize.results import Row
from harmonize.treebank.fetch import Progress
from harmonize.treebank.table import Table
from harmonize.treebank.writer import plain_conllu


def run_experiment(
    spec: Spec | str | Path,
    *,
    data: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    export_models: str | Path | None = None,
    on_job: Observer = lambda job: None,
    on_download: Progress | None = None,
) -> ExperimentResult:
    """Convert, train, parse and score. UD names are looked up in the folder ``data``, or downloaded.

    A job that fails is listed in the result's ``failures``, and the others still finish.
    """
    spec = spec if isinstance(spec, Spec) else load_spec(spec)
    if data is not None and not Path(data).is_dir():
        raise HarmonizeError("no such folder; give the one that holds the UD_* folders", data)
    inputs = Inputs(spec.folder, None if data is None else Path(data), spec.release, on_download)
    graph = Graph(Cache())
    studies = [prepare(study, inputs, spec.overlap) for study in spec.studies]
    names = [study.name for study in studies]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise HarmonizeError(f"two studies are named {repeated[0]}; give each its own 'name:'", spec.name)
    runs = [list(_plan(study, spec, graph)) for study in studies]
    result = ExperimentResult(spec.name, spec.description, provenance=_provenance(spec, inputs))
    if not dry_run:
        with cluster.connect(scheduler) if scheduler else nullcontext(udpipe.run) as execute:
            graph.run(execute, jobs or (cluster.SLOTS if scheduler else available_cores()), on_job)
        for study, study_runs in zip(studies, runs, strict=True):
            tabulate(study, study_runs, graph.cache, result)
            if export_models:
                _export(study, study_runs, graph.cache, Path(export_models))
    result.jobs = [_job_row(job, graph.cache) for job in graph.jobs.values()]
    return result


def _options(spec: Spec, preset: str) -> dict[str, udpipe.Options]:
    return {stage: own | spec.options.get(stage, {}) for stage, own in udpipe.PRESETS[preset].items()}


def _shuffled(table: Table, seed: int) -> Table:
    """UDPipe has no seed of its own, so a seed orders the sentences. Seed 0 is the file's order."""
    order = list(range(table.sentences))
    if seed:
        random.Random(seed).shuffle(order)
    return table.take(np.array(order))


def _train(graph: Graph, table: Table, label: str, options: dict[str, udpipe.Options]) -> Job:
    def add(stage: str, columns: tuple[str, ...], parent: Job | None) -> Job:
        iterations = int(options[stage].get("iterations", udpipe.DEFAULT_ITERATIONS[stage]))
        settings = udpipe.option_string(options[stage])
        return graph.add(stage, label, plain_conllu(table, columns), settings, iterations, parent)

    return add("parser", udpipe.PARSER_COLUMNS, add("tagger", udpipe.TAGGER_COLUMNS, None))


def _plan(study: Prepared, spec: Spec, graph: Graph) -> Iterator[Run]:
    given = {"gold": udpipe.TAGGER_COLUMNS, "predicted": ("form",)}
    texts = {(n, t): plain_conllu(test.table, given[t]) for n, test in study.tests.items() for t in spec.tags}
    hashes = {
        n: short_hash(plain_conllu(test.table, udpipe.PARSER_COLUMNS)) for n, test in study.tests.items()
    }
    presets, seeds = study.study.presets or spec.presets, study.study.seeds or spec.seeds
    for preset, (condition, train), seed in product(presets, study.conditions.items(), seeds):
        label = f"{study.name}, {condition}, {preset}" + (f", seed {seed}" if seed else "")
        options = _options(spec, preset)
        model = _train(graph, _shuffled(train.table, seed), label, options)
        trained = {
            "rules": " ".join(train.rule_files),
            "tagger_options": udpipe.option_string(options["tagger"]),
            "parser_options": model.options,
            "udpipe": udpipe.udpipe_version(),
            "harmonize": __version__,
            "train_sha256": short_hash(model.data),
        }
        for (test, tags), text in texts.items():
            job = graph.add("parse", f"{label}: {test}, {tags} tags", text, tags, 1, model)
            note = "; ".join(dict.fromkeys(train.notes + study.tests[test].notes))
            provenance = trained | {"test_sha256": hashes[test], "note": note}
            yield Run(condition, test, preset, tags, seed, job, provenance)


def _export(study: Prepared, runs: list[Run], cache: Cache, folder: Path) -> None:
    models = {f"{study.name}.{run.condition}.{run.preset}.seed{run.seed}": run.job.parent for run in runs}
    for name, model in models.items():
        if model and model.finished:
            path = folder / (re.sub(r"[^\w.+-]+", "-", name) + ".udpipe")
            write_file(path, cache.path(model.key, model.kind).read_bytes())


def _job_row(job: Job, cache: Cache) -> Row:
    seconds = cache.cpu_seconds(job.key) if job.finished else None
    return {
        "kind": job.kind,
        "job": job.label,
        "state": job.state,
        "cpu_seconds": seconds,
        "error": job.error,
    }


def _provenance(spec: Spec, inputs: Inputs) -> Row:
    return {
        "versions": {
            "harmonize": __version__,
            "udpipe": udpipe.udpipe_version(),
            "numpy": np.__version__,
            "python": platform.python_version(),
        },
        "release": inputs.release or None,
        "seeds": sorted({seed for study in spec.studies for seed in study.seeds or spec.seeds}),
        "options": {p: _options(spec, p) for study in spec.studies for p in study.presets or spec.presets},
        "inputs": list(inputs.files.values()),
        "rules": inputs.rule_texts,
    }
