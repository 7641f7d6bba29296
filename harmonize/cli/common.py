"""Options, output and error handling that the commands share."""

import os
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from harmonize.errors import HarmonizeError
from harmonize.reporting.tables import Section, as_json, as_text, as_tsv, printable
from harmonize.results import Row

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


class Format(StrEnum):
    table = "table"
    json = "json"
    tsv = "tsv"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the results.")]
HtmlOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a self-contained HTML report.")
]
PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="CoNLL-U files, treebank folders or a release folder.")
]
GenrePatternOption = Annotated[
    str | None,
    typer.Option(metavar="REGEX", help="Its first group finds the genre in a sentence's comments."),
]


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        try:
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


def protect(outputs: Iterable[Path | None], inputs: Iterable[object]) -> None:
    """Refuse, before any work, to write a report over an input or two outputs to one file."""
    from harmonize.treebank.writer import refuse_overwrite

    paths = [path for path in outputs if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise HarmonizeError("two outputs have the same name")
    given = [Path(path) for path in inputs if isinstance(path, str | Path) and os.path.exists(path)]  # noqa: PTH110
    for path in paths:
        refuse_overwrite(path, given)
        if ".conllu" in path.suffixes and path.exists():
            raise HarmonizeError("is a treebank file, and would be overwritten; choose another name", path)


def write_report(path: Path, page: str) -> None:
    from harmonize.treebank.writer import write_file

    write_file(path, page)
    say(f"Report: {path}")
