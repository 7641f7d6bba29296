from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.cli.experiment_output import Format, Report
from harmonize.errors import HarmonizeError


def experiment(
    spec: Annotated[
        str | None, typer.Argument(help="A spec file, a bundled name, or a stored .json result.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="Without a spec: the path or UD name to train on.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(help="Without a spec: the path or UD name to test on.")
    ] = None,
    matrix: Annotated[
        list[str] | None,
        typer.Option(help="Train and test on each: a treebank, a folder of them, or with --data a language."),
    ] = None,
    rules: Annotated[
        list[str] | None, typer.Option("--rules", "-r", help="Rules for the source or the matrix.")
    ] = None,
    suggest: Annotated[bool, typer.Option("--suggest", help="Also learn rules from the target.")] = False,
    merge: Annotated[
        bool, typer.Option("--merge", help="Compare the target alone with both merged and pooled.")
    ] = False,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also leave out each rule in turn.")] = False,
    parser: Annotated[
        list[str] | None,
        typer.Option(metavar="udpipe|fast|stanza|spacy|FILE", help="Repeat to compare. Default: udpipe."),
    ] = None,
    allow_commands: Annotated[
        bool, typer.Option("--allow-commands", help="Run the commands of a parser that the spec names.")
    ] = False,
    preset: Annotated[
        list[str] | None, typer.Option(metavar="default|quick", help="Repeat for both.")
    ] = None,
    tags: Annotated[
        list[str] | None, typer.Option(metavar="gold|predicted", help="Score with these. Default: both.")
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="1,2,3", help="Train once with each.")] = "",
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="A UD release. Default: download.")] = None,
    release: Annotated[
        str, typer.Option(help="The UD release that names refer to. Default: as fetched, else 2.5.")
    ] = "",
    overlap: Annotated[
        str,
        typer.Option(metavar="refuse|drop-test|drop-train|keep", help="For test sentences seen in training."),
    ] = "",
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Default: one per core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    wait_for_workers: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long the scheduler may have no worker.")
    ] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs and what is cached.")] = False,
    export_models: Annotated[Path | None, typer.Option(metavar="DIR", help="Copy the models here.")] = None,
    export_data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each training and test file here.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Store the results here in every format."),
    ] = None,
    name: Annotated[str, typer.Option(help="Of the stored results. Default: the spec's, or made up.")] = "",
    html: common.HtmlOption = None,
    force: common.ForceOption = False,
    output: Annotated[Format, typer.Option("--format", help="How to print the results.")] = Format.table,
) -> None:
    """Convert, train a parser, parse and score."""
    from harmonize.outputs import PAGE

    pair = source or target or merge or ablate
    if sum(map(bool, (spec, pair, matrix))) != 1 or (pair and not (source and target)):
        raise HarmonizeError("give one of: a spec (try 'paper'), --source with --target, or --matrix")
    if spec and (rules or suggest):
        raise HarmonizeError("--rules and --suggest go with --source or --matrix; a spec names its own rules")
    common.protect([(html, PAGE)], [spec, source, target, *(rules or ())], force=force)
    report = Report(folder, html, output)
    if spec and spec.lower().endswith(".json"):
        if export_models or export_data:
            raise HarmonizeError("a stored result holds no models or data; run its experiment to export them")
        report.show_stored(Path(spec), name=name, force=force)
        return

    from harmonize.cli.progress import live
    from harmonize.experiments.runner import run_experiment
    from harmonize.experiments.shortcuts import matrix_spec, pair_spec
    from harmonize.experiments.spec import load_spec

    with live() as display:
        if source and target:
            given = pair_spec(
                source,
                target,
                rules=rules or (),
                suggest=suggest,
                merge=merge,
                ablate=ablate,
                data=data,
                release=release,
                on_download=display.download,
            )
        elif matrix:
            given = matrix_spec(matrix, rules=rules or (), suggest=suggest, data=data)
        else:
            given = load_spec(spec or "")
        chosen = given.override(
            parsers=parser or (),
            presets=preset or (),
            seeds=_seeds(seeds),
            tags=tags or (),
            overlap=overlap,
            release=release,
            name=name,
        )
        common.protect(report.outputs(chosen.name, None), [spec], force=force)  # before any rule is learned
        result = run_experiment(
            chosen,
            data=data,
            jobs=jobs,
            scheduler=scheduler,
            wait_for_workers=wait_for_workers,
            dry_run=dry_run,
            export_models=export_models,
            export_data=export_data,
            allow_commands=allow_commands,
            force=force,
            other_outputs=lambda outline: report.outputs(chosen.name, outline),
            on_job=display.job,
            on_notice=common.say,
            on_download=display.download,
        )
    if dry_run:
        report.show_jobs(result)
    else:
        report.show(result)


def _seeds(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() for part in parts):
        raise HarmonizeError(f"--seeds takes whole numbers such as 1,2,3, not '{text}'")
    return [int(part) for part in parts]
