"""Data and output for the measurements."""

import os
import sys
from pathlib import Path

import numpy as np

from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import read
from harmonize.treebank.table import Table


def data_folder(name: str = "ud-treebanks-v2.5") -> Path:
    if not (folder := Path(os.environ.get("HARMONIZE_TEST_DATA", "")) / name).is_dir():
        sys.exit(f"Set HARMONIZE_TEST_DATA to a folder that holds {name}/ (see docs/architecture.md).")
    return folder


def load(name: str, split: str = "", release: str = "ud-treebanks-v2.5") -> Table:
    folder = data_folder(release) / f"UD_{name}"
    return read(sorted(folder.glob(f"*-{split}.conllu"))) if split else one_treebank(folder).read()


def halves(table: Table, *, alternate: bool) -> tuple[Table, Table]:
    """Odd and even sentences, or the first and second half, which differ in topic."""
    numbers = np.arange(table.sentences)
    second = numbers % 2 == 1 if alternate else numbers >= table.sentences // 2
    return table.take(numbers[~second]), table.take(numbers[second])


def arcs(table: Table, fields: tuple[str, ...] = ("head", "udeprel")) -> np.ndarray:
    return np.array(list(map("\t".join, zip(*(table.field(name).texts() for name in fields), strict=True))))


def show(title: str, rows: list[dict]) -> None:
    """Print a Markdown table."""
    print(f"\n## {title}\n\n| {' | '.join(rows[0])} |\n|{'---|' * len(rows[0])}")
    for row in rows:
        cells = (f"{value:.2f}" if isinstance(value, float) else str(value) for value in row.values())
        print(f"| {' | '.join(cells)} |", flush=True)
