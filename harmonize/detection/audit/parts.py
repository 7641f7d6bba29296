"""Where in a treebank a part lies, in terms of its files, documents and lines."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harmonize.treebank.arrays import Bools, Ints, run_starts
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK


@dataclass(frozen=True)
class Stretch:
    """Neighbouring sentences of one file."""

    file: str
    first_line: int
    last_line: int
    sentences: int
    name: str  # as in "document n01 of en_x-ud-dev.conllu"


def widened(table: Table, sentences: Ints, inside: Bools) -> Bools:
    """For each sentence, whether it belongs to the part that holds some of a cell's cases.

    ``sentences`` has the sentence of each case. Between a case inside and one outside, the border is the
    start of a file, or else of a document, or else halfway.
    """
    file_starts, document_starts = (marks.nonzero()[0] for marks in _openings(table))
    crossings = np.zeros(table.sentences + 1, int)
    for case in run_starts(inside).nonzero()[0][1:].tolist():
        before, after = sentences[case - 1 : case + 1].tolist()
        halfway = (before + after + 1) // 2
        borders = (starts[(starts > before) & (starts <= after)] for starts in (file_starts, document_starts))
        nearest = (each[abs(each - halfway).argmin()] for each in borders if len(each))
        crossings[next(nearest, halfway)] += 1
    return (crossings[:-1].cumsum() + inside[0]) % 2 == 1


def _openings(table: Table) -> tuple[Bools, Bools]:
    """For each sentence, whether it starts a file, and whether a document."""
    return run_starts(table["file"].codes), table.comment("newdoc id").filled()


def stretches_of(table: Table, part: Bools) -> list[Stretch]:
    opens_file, opens_document = (np.append(marks, True) for marks in _openings(table))
    starts = (run_starts(part) | opens_file[:-1]).nonzero()[0].tolist()
    stretches = []
    for start, end in zip(starts, [*starts[1:], table.sentences], strict=True):
        if not part[start]:
            continue
        file = table["file"][start]
        first, last = table.lines[[table.starts[start], table.starts[end] - 1]].tolist()
        documents = [name for name in table.comment("newdoc id").texts(slice(start, end)) if name != BLANK]
        if opens_file[start] and opens_file[end]:
            extent = "all"
        elif opens_document[start] and (opens_document[end] or opens_file[end]):
            extent = (
                f"documents {documents[0]} to {documents[-1]}"
                if documents[1:]
                else f"document {documents[0]}"
            )
        else:
            extent = f"lines {first:,} to {last:,}"
        stretches.append(Stretch(file, first, last, end - start, f"{extent} of {Path(file).name}"))
    return stretches
