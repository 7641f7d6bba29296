from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.reporting.tables import Section, as_text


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
    """Measure how θ_pos varies with size and genre inside one treebank."""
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

    def text() -> str:
        rows = [
            {
                key: f"{value:.3f} ± {row[f'{key}_sd']:.3f}" if f"{key}_sd" in row else value
                for key, value in row.items()
                if "_sd" not in key
            }
            for row in result.rows()
        ]
        return as_text(Section(f"Mean ± sd of {runs} runs, seed {seed}", rows))

    print(common.render(output, result.rows, text), end="")
