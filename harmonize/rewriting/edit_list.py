"""``convert --edits``: a line for each changed cell."""

import numpy as np

from harmonize.outputs import EDIT_LIST_COLUMNS
from harmonize.results import tsv_cell
from harmonize.rewriting.engine import Rewriting
from harmonize.treebank.column import Column

HEADING = ("\t".join(EDIT_LIST_COLUMNS) + "\n").encode()


def edit_lines(result: Rewriting) -> bytes:
    """In the order of the input, whose lines, word numbers and forms they give, and then of the rules."""
    table = result.table.base
    rows, lines = [np.zeros(0, int)], list[str]()
    for rule, changes in zip(result.program.rules, result.changes, strict=True):
        for name, cells in changes.cells.items():
            sentences, count = table.sentence[cells.rows], len(cells.rows)
            columns = (
                table["file"].take(sentences),
                Column(np.arange(count), list(map(str, table.lines[cells.rows].tolist()))),
                table.comment("sent_id").take(sentences),
                table.field("id", cells.rows),
                table["form"].take(cells.rows),
                Column.constant(rule.name, count),
                Column.constant(name, count),
                cells.old,
                cells.new,
            )
            rows.append(cells.rows)
            lines += map("\t".join, zip(*(column.map(tsv_cell).texts() for column in columns), strict=True))
    order = np.concatenate(rows).argsort(kind="stable").tolist()
    return "".join(f"{lines[place]}\n" for place in order).encode(errors="replace")
