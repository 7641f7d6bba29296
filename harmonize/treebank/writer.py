"""Write edits back cell by cell."""

from collections.abc import Iterable

import numpy as np

from harmonize.treebank.arrays import Ints
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, FIELDS, TEXT_FIELDS


def changed_cells(before: Table, after: Table) -> dict[str, Ints]:
    """The rows that differ in each column, where ``after`` is an edited copy of ``before``."""
    changed = {"head": (before.parent != after.parent).nonzero()[0]}
    for name in TEXT_FIELDS:
        if name in after.columns and name in before.columns:
            changed[name] = (before[name].codes != after[name].codes).nonzero()[0]
    return {name: rows for name, rows in changed.items() if len(rows)}


def splice(chunk: Chunk, before: Table, after: Table) -> bytes:
    """The chunk's bytes with the edited cells replaced. No other byte is touched."""
    changed = changed_cells(before, after)
    if not changed:
        return chunk.padded[: chunk.size]
    starts, ends = np.concatenate([chunk.cell_bounds(name, rows) for name, rows in changed.items()], axis=1)
    cells = [text.encode() for name, rows in changed.items() for text in after.field(name, rows).texts()]
    order = starts.argsort()
    kept = zip([0, *ends[order].tolist()], [*starts[order].tolist(), chunk.size], strict=True)
    pieces = [b""] * (2 * len(cells) + 1)
    pieces[::2] = [chunk.padded[start:end] for start, end in kept]
    pieces[1::2] = [cells[index] for index in order.tolist()]
    return b"".join(pieces)


def plain_conllu(table: Table, columns: Iterable[str] = FIELDS) -> bytes:
    """Syntactic words only, with ``_`` outside the given columns: the form that other tools are fed."""
    wanted = {"id", *columns}
    cells = [table.field(name).texts() if name in wanted else [BLANK] * len(table) for name in FIELDS]
    lines = list(map("\t".join, zip(*cells, strict=True)))
    for last in (table.starts[1:] - 1).tolist():
        lines[last] += "\n"
    return ("\n".join(lines) + "\n").encode()
