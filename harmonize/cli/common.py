"""Options, output and error handling that the commands share."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from harmonize.errors import HarmonizeError, HarmonizeWarning
from harmonize.reporting.tables import Section, as_json, as_text, as_tsv, printable
from harmonize.results import Row

if TYPE_CHECKING:
    from harmonize.outputs import Output

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Format(StrEnum):
    table = "table"
    json = "json"
    tsv = "tsv"


def output_file(typed: str) -> Path:
    """The parser of every option that names a file to write."""
    if typed.endswith(("/", os.sep)):
        raise typer.BadParameter(f"'{typed}' is a folder; give a file name")
    return Path(typed)


ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace a file that is not an earlier output of the same kind.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the results.")]
HtmlOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", parser=output_file, help="Also write a self-contained HTML report."),
]
PathsArgument = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="CoNLL-U files, treebank or release folders, or fetched names."),
]
GenrePatternOption = Annotated[
    str | None,
    typer.Option(metavar="REGEX", help="Its first group finds the genre in a sentence's comments."),
]


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
                warnings.simplefilter("default", HarmonizeWarning)
                command(**options)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(PIPE_CLOSED) from None
        except (HarmonizeError, OSError) as error:
            named = isinstance(error, OSError) and error.filename
            say(f"error: {error.filename}: {error.strerror}" if named else f"error: {error}")  # type: ignore[union-attr]
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt:
            say("Interrupted.")
            raise typer.Exit(INTERRUPTED) from None

    return run


def say(message: str) -> None:
    """Progress, warnings and errors."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def sections_text(sections: Iterable[Section]) -> str:
    return "\n\n".join(map(as_text, sections))


def render(
    output: Format,
    rows: Callable[[], list[Row]],
    text: Callable[[], str] | None = None,
    data: Callable[[], object] | None = None,
) -> str:
    """Each form is built only if it is the one asked for."""
    if output == Format.json:
        return as_json((data or rows)())
    if output == Format.tsv:
        return as_tsv(rows())
    return (text() if text else as_text(Section("", rows()))) + "\n"


def protect(outputs: "Iterable[Output]", inputs: Iterable[object], *, force: bool = False) -> None:
    """Apply the output policy before any work. ``inputs`` are arguments as typed: files, folders or names."""
    from harmonize.outputs import check_outputs
    from harmonize.treebank.folders import input_files

    files = []
    for argument in inputs:
        if isinstance(argument, str | Path):
            with suppress(HarmonizeError, OSError):  # an inline pattern, or a fault that the work will name
                files += input_files([Path(argument)])
    check_outputs(outputs, files, force=force)


def write_report(path: Path, page: str) -> None:
    from harmonize.outputs import write_file

    write_file(path, page)
    say(f"Report: {path}")
