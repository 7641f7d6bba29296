"""The built-in fast parser, outside an experiment."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common


class Tags(StrEnum):
    predicted = "predicted"
    gold = "gold"


def train(
    path: Annotated[Path, typer.Argument(help="A CoNLL-U file, or a treebank with a train file.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="MODEL", parser=common.output_file, help="The model file."),
    ],
    tags: Annotated[
        Tags, typer.Option(help="What it will parse with: its own tags, or those of the input.")
    ] = Tags.predicted,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    force: common.ForceOption = False,
) -> None:
    """Train the fast tagger and parser, and save the model."""
    from harmonize.parsers.fast.files import train_parser

    words = train_parser(path, output, tags=tags.value, seed=seed, force=force)
    common.say(f"Trained on {words:,} words. Model: {output}")


def parse(
    model: Annotated[Path, typer.Argument(help="From 'train', or from 'experiment --export-models'.")],
    file: Annotated[Path, typer.Argument(help="Tokenised CoNLL-U, or - for standard input.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", parser=common.output_file, help="Default: print."),
    ] = None,
    force: common.ForceOption = False,
) -> None:
    """Parse a file with a model of the fast parser."""
    from harmonize.parsers.fast import files

    if output:
        files.parse(model, file, output=output, force=force)
    else:
        sys.stdout.buffer.writelines(files.parsed_chunks(model, file))
