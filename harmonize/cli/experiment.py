from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harmonize.cli import common
from harmonize.errors import HarmonizeError
from harmonize.reporting import tables

if TYPE_CHECKING:
    from harmonize.experiments.result import ExperimentResult


class Format(StrEnum):
    table = "table"
    json = "json"
    tsv = "tsv"
    markdown = "markdown"
    latex = "latex"


SUFFIXES = {Format.tsv: "tsv", Format.json: "json", Format.markdown: "md", Format.latex: "tex"}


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
    rules: Annotated[list[str] | None, typer.Option("--rules", "-r", help="Rules for the source.")] = None,
    suggest: Annotated[bool, typer.Option("--suggest", help="Also learn rules from the target.")] = False,
    merge: Annotated[
        bool, typer.Option("--merge", help="Compare the target alone with both merged.")
    ] = False,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also leave out each rule in turn.")] = False,
    matrix: Annotated[
        list[str] | None, typer.Option(help="Train and test on each; a treebank, or with --data a language.")
    ] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="A UD release. Default: download.")] = None,
    release: Annotated[str, typer.Option(help="The UD release that names refer to. Default: 2.5.")] = "",
    preset: Annotated[
        list[str] | None, typer.Option(metavar="default|quick", help="Repeat for both.")
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="1,2,3", help="Training shuffles; 0 is file order.")] = "",
    overlap: Annotated[
        str,
        typer.Option(metavar="refuse|drop-test|drop-train|keep", help="For test sentences seen in training."),
    ] = "",
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Default: one per core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs and what is cached.")] = False,
    export_models: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Copy the UDPipe models here.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Store the results here in every format."),
    ] = None,
    html: common.HtmlOption = None,
    output: Annotated[Format, typer.Option("--format", help="How to print the results.")] = Format.table,
) -> None:
    """Convert, train UDPipe, parse and score."""
    from harmonize.cli.progress import live
    from harmonize.experiments.result import load_result
    from harmonize.experiments.runner import run_experiment
    from harmonize.experiments.shortcuts import matrix_spec, pair_spec
    from harmonize.experiments.spec import load_spec
    from harmonize.outputs import PAGE

    pair = source or target or rules or suggest or merge or ablate
    if sum(map(bool, (spec, pair, matrix))) != 1 or (pair and not (source and target)):
        raise HarmonizeError("give one of: a spec (try 'paper'), --source with --target, or --matrix")
    common.protect([(html, PAGE)], [spec, source, target, *(rules or ())])
    if spec and spec.endswith(".json"):
        result = load_result(Path(spec))
    else:
        with live() as display:
            if source and target:
                plan = pair_spec(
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
            else:
                plan = load_spec(spec) if spec else matrix_spec(matrix or (), data=data)
            result = run_experiment(
                plan.override(presets=preset or (), seeds=_seeds(seeds), overlap=overlap, release=release),
                data=data,
                jobs=jobs,
                scheduler=scheduler,
                dry_run=dry_run,
                export_models=export_models,
                on_job=display.job,
                on_download=display.download,
            )
    if dry_run:
        section = tables.Section(
            f"{sum(j['state'] == 'waiting' for j in result.jobs)} job(s) to run", result.jobs
        )
        print(_render(output, result.jobs, [section], result.to_dict()), end="")
    else:
        _report(result, folder, html, output)


def _seeds(text: str) -> list[int]:
    parts = text.replace(",", " ").split()
    if not all(part.isdecimal() for part in parts):
        raise HarmonizeError(f"--seeds takes whole numbers such as 1,2,3, not '{text}'")
    return [int(part) for part in parts]


def _render(
    output: Format, rows: list[dict[str, object]], sections: list[tables.Section], data: object
) -> str:
    writer = {Format.markdown: tables.as_markdown, Format.latex: tables.as_latex}.get(output, tables.as_text)
    plain = common.Format(output) if output in (Format.json, Format.tsv) else common.Format.table
    return common.render(plain, lambda: rows, lambda: "\n\n".join(map(writer, sections)), lambda: data)


def _report(result: "ExperimentResult", folder: Path | None, html: Path | None, output: Format) -> None:
    from harmonize.outputs import write_file
    from harmonize.reporting.scores import experiment_sections

    forms = result.rows(), experiment_sections(result), result.to_dict()
    if folder and result.scores:
        for kind, suffix in SUFFIXES.items():
            write_file(folder / f"{result.name}.{suffix}", _render(kind, *forms))
        write_file(folder / f"{result.name}-relations.tsv", tables.as_tsv(result.relations))
        write_file(folder / f"{result.name}-summary.tsv", tables.as_tsv(result.summary))
        common.say(f"Results: {folder / result.name}.*")
    if html:
        from harmonize.reporting.pages import experiment_page

        common.write_report(html, experiment_page(result))
    print(_render(output, *forms), end="", flush=True)
    if result.failures:
        common.say(f"{len(result.failures)} job(s) failed. Run the same command again to retry only those.")
        raise typer.Exit(common.CHECK_FAILED)
