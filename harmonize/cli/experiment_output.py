"""Print and store the results of ``harmonize experiment``."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from harmonize.cli import common
from harmonize.errors import HarmonizeError
from harmonize.reporting import tables
from harmonize.results import Row

if TYPE_CHECKING:
    from harmonize.experiments.outline import Outline
    from harmonize.experiments.result import ExperimentResult
    from harmonize.outputs import Output


class Format(StrEnum):
    table = "table"
    json = "json"
    tsv = "tsv"
    markdown = "markdown"
    latex = "latex"


# What follows the experiment's name in each stored file.
RECORD = ".json"
TABLES = (".tsv", ".md", ".tex", "-relations.tsv", "-summary.tsv")


@dataclass(frozen=True)
class Report:
    folder: Path | None
    html: Path | None
    format: Format

    def outputs(self, name: str, outline: "Outline | None") -> "list[Output]":
        """The files to be written. Each may replace only that of an earlier run of the experiment.

        Until the data has been read there is no outline, and any experiment's results pass.
        """
        from harmonize.experiments.outline import Outline
        from harmonize.experiments.result import from_stored
        from harmonize.outputs import PAGE, results_kind

        def is_same_experiment(stored: dict[str, Any]) -> bool:
            return outline is None or outline.covers(Outline.of_result(from_stored(stored)))

        if self.folder is None:
            return [(self.html, PAGE)]
        kind = results_kind(self._path(name, RECORD), is_same_experiment)
        kind = replace(kind, noun=f"{kind.noun} (--name names the results)")
        return [(self.html, PAGE), *((self._path(name, ending), kind) for ending in (RECORD, *TABLES))]

    def show_stored(self, path: Path, *, name: str, force: bool) -> None:
        from harmonize.experiments.outline import Outline
        from harmonize.experiments.result import load_result
        from harmonize.outputs import check_outputs

        result = load_result(path)
        try:
            result.name = name or result.name
            check_outputs(self.outputs(result.name, Outline.of_result(result)), force=force)
            self.show(result)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise HarmonizeError(f"is damaged: a field is missing or wrong ({error})", path) from None

    def show_jobs(self, result: "ExperimentResult") -> None:
        waiting = sum(job["state"] == "waiting" for job in result.jobs)
        rows = [job | {"platform": None} for job in result.jobs]
        section = tables.Section(f"{waiting} job(s) to run", rows, "\n".join(f"{n}." for n in result.notes))
        print(_render(self.format, result.jobs, [section], result.to_dict()), end="")

    def show(self, result: "ExperimentResult") -> None:
        from harmonize.outputs import write_results
        from harmonize.reporting.experiment import experiment_sections

        forms = result.rows(), experiment_sections(result), result.to_dict()
        if self.folder and result.scores:
            texts = [_render(each, *forms) for each in (Format.tsv, Format.markdown, Format.latex)]
            texts += [tables.as_tsv(result.relations), tables.as_tsv(result.summary)]
            paths = [self._path(result.name, ending) for ending in TABLES]
            write_results(
                self._path(result.name, RECORD), result.to_dict(), dict(zip(paths, texts, strict=True))
            )
            common.say(f"Results: {self._path(result.name, '.*')}")
        if self.html:
            from harmonize.reporting.experiment_page import experiment_page

            common.write_report(self.html, experiment_page(result))
        print(_render(self.format, *forms), end="", flush=True)
        if result.failures:
            common.say(
                f"{len(result.failures)} job(s) failed. Run the same command again to retry only those."
            )
            raise typer.Exit(common.CHECK_FAILED)

    def _path(self, name: str, ending: str) -> Path:
        from harmonize.experiments.outline import file_name

        return (self.folder or Path()) / (file_name(name) + ending)


def _render(output: Format, rows: list[Row], sections: list[tables.Section], data: object) -> str:
    if output == Format.json:
        return tables.as_json(data)
    if output == Format.tsv:
        return tables.as_tsv(rows)
    writer = {Format.markdown: tables.as_markdown, Format.latex: tables.as_latex}.get(output, tables.as_text)
    return "\n\n".join(map(writer, sections)) + "\n"
