from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.machine import available_cores

DEFAULT_JOBS = 4  # each process holds a language in memory


def unify(
    paths: common.PathsArgument,
    folder: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="For the treebanks, their rules and the report."),
    ],
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="TREEBANK", help="Follow this one, such as Latin-UDante. One per language."),
    ] = None,
    choose: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID=TREEBANK",
            help="Settle one finding as this treebank does. 'none' leaves it, and 'auto' forgets the choice.",
        ),
    ] = None,
    language: Annotated[list[str] | None, typer.Option(help="Only this language, by name or code.")] = None,
    only_valid: Annotated[
        bool, typer.Option("--only-valid", help="Leave out what the validator refuses, even if it wins.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help=f"Processes. Default: up to {DEFAULT_JOBS}.")
    ] = None,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Move the treebanks of each language to one convention."""
    from harmonize.induction.unified import REPORT, Unification
    from harmonize.induction.unify import unify as run
    from harmonize.outputs import PAGE
    from harmonize.reporting.unification import progress_line, unification_page, unification_text

    if malformed := [each for each in choose or () if "=" not in each]:
        raise typer.BadParameter(f"'{malformed[0]}' is not of the form ID=TREEBANK", param_hint="--choose")
    common.protect([(folder / REPORT, PAGE)], paths, force=force)
    result = run(
        paths,
        folder,
        to=to or (),
        languages=language or (),
        choose={key: name for key, _, name in (each.rpartition("=") for each in choose or ())},
        only_valid=only_valid,
        jobs=jobs or min(available_cores(), DEFAULT_JOBS),
        force=force,
        progress=lambda record: common.say(progress_line(record)),
    )
    common.write_report(folder / REPORT, unification_page(Unification.load(folder)))
    print(common.render(output, result.rows, lambda: unification_text(result), result.to_dict), end="")
