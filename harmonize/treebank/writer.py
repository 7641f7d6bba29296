"""Write edits back cell by cell, and files whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.treebank.arrays import Ints
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.reader import COMPRESSORS
from harmonize.treebank.scheme import BLANK, FIELDS, TEXT_FIELDS
from harmonize.treebank.table import Table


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


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces ``path`` only if the block succeeds."""
    if path.is_dir():
        raise HarmonizeError("is a folder; give a file name", path)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            yield (partial := Path(scratch, path.name))
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise HarmonizeError(f"cannot be written: {error.strerror or error}", path) from None


def open_output(path: Path) -> IO[bytes]:
    """Open for writing, compressed as the suffix says."""
    module = COMPRESSORS.get(path.suffix.lower())
    return import_module(module).open(path, "wb") if module else path.open("wb")


def write_file(path: Path, content: str | bytes) -> None:
    with staged(path) as partial, open_output(partial) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)


def refuse_overwrite(
    output: Path | None, inputs: Iterable[object], hint: str = "choose another name"
) -> None:
    if output is not None and output.exists():
        for path in inputs:
            if isinstance(path, Path) and path.exists() and output.samefile(path):
                raise HarmonizeError(f"is also an input; {hint}", output)
