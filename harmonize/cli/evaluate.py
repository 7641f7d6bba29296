from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common


def evaluate(
    gold: Annotated[Path, typer.Argument(help="The reference file.")],
    system: Annotated[Path, typer.Argument(help="A parser's output on the same text (A).")],
    second: Annotated[
        Path | None,
        typer.Argument(metavar="[SYSTEM2]", help="Another parser's output (B), to test against A."),
    ] = None,
    subtypes: Annotated[
        bool, typer.Option("--subtypes", help="Labels must match with their subtypes.")
    ] = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Score a parser, or test the difference between two."""
    from harmonize.reporting.evaluation import comparison_sections, score_sections
    from harmonize.scoring.evaluate import evaluate as score
    from harmonize.scoring.significance import compare

    if second:
        both = compare(gold, system, second, subtypes=subtypes)
        text = common.render(
            output, both.rows, lambda: common.sections_text(comparison_sections(both)), both.to_dict
        )
    else:
        scores = score(gold, system, subtypes=subtypes)
        rows = [{"relation": "all"} | scores.figures(), *scores.rows()]
        text = common.render(
            output, lambda: rows, lambda: common.sections_text(score_sections(scores)), scores.to_dict
        )
    print(text, end="")
