from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.reporting.tables import Section, as_text
from harmonize.results import Row


def calibrate(
    study: Annotated[
        str, typer.Argument(metavar="STUDY", help="size, within, between, mixtures or adulterants.")
    ],
    path: Annotated[Path, typer.Argument(help="A treebank that you trust to be consistent.")],
    sentences: Annotated[int | None, typer.Option(min=1, help="Sentences per sample.")] = None,
    genre: Annotated[list[str] | None, typer.Option(help="Use this genre; repeatable, in order.")] = None,
    genre_pattern: common.GenrePatternOption = None,
    runs: Annotated[int, typer.Option(min=1, help="How often to resample.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Measure how θ_pos varies with size and genre inside one treebank, to set its limits."""
    from harmonize.detection.calibration import LIMIT_OPTIONS
    from harmonize.detection.calibration import calibrate as run

    result = run(
        path,
        study,
        runs=runs,
        seed=seed,
        sentences=sentences,
        genres=genre or (),
        genre_pattern=genre_pattern,
    )
    advice = ""
    if result.limit is not None:
        advice = f"To judge other treebanks by this one, give detect {LIMIT_OPTIONS[study]} {result.limit:g}"
    rows = [_with_deviations(row) for row in result.rows()]
    section = Section(f"Mean ± sd of {runs} runs, seed {seed}", rows, advice)
    print(common.render(output, result.rows, lambda: as_text(section)), end="")


def _with_deviations(row: Row) -> Row:
    """Each measure and its standard deviation in one cell."""
    cells = {}
    for name, value in row.items():
        if f"{name}_sd" in row:
            cells[name] = f"{value:.3f} ± {row[f'{name}_sd']:.3f}"
        elif not name.endswith("_sd"):
            cells[name] = value
    return cells
