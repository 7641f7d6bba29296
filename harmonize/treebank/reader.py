"""The one reader: any source, as chunks of whole sentences."""

import re
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from importlib import import_module
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from typing import IO

from harmonize.errors import HarmonizeError, HarmonizeWarning
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.table import Table, concat
from harmonize.treebank.ud_standard import FIELDS

CHUNK_BYTES = 1 << 22
_OPENING_BYTES = 1 << 14
MAX_SENTENCE_BYTES = 1 << 25
COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
READ_ERRORS = (OSError, EOFError, LZMAError, zlib.error)
STDIN = Path("-")

File = Path | bytes  # a path, or CoNLL-U that is already in memory
_Chunks = Generator[tuple[Chunk, Table], None, None]

_UP_TO_LAST_BLANK_LINE = re.compile(rb".*\n[ \t\r]*\n", re.DOTALL)
_GLOBAL_COLUMNS = re.compile(rb"(?:\xef\xbb\xbf)?\s*#\s*global\.columns\s*=(.*)")
_LONE_RETURN = re.compile(rb"[^\n\r]*\r+[^\n\r]")


def file_name(file: File) -> str:
    return "<text>" if isinstance(file, bytes) else "<stdin>" if file == STDIN else str(file)


def open_file(file: File) -> AbstractContextManager[IO[bytes]]:
    if isinstance(file, bytes):
        return BytesIO(file)
    if file == STDIN:
        return nullcontext(sys.stdin.buffer)
    if module := COMPRESSORS.get(file.suffix.lower()):
        return import_module(module).open(file, "rb")
    return file.open("rb")


def read_chunks(file: File, *, allow_empty: bool = False, chunk_bytes: int = CHUNK_BYTES) -> _Chunks:
    """Every byte of the file belongs to exactly one chunk. Each kind of odd cell gets one warning."""
    name, words = file_name(file), 0
    first_oddities: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for chunk, table in _parsed_chunks(file, chunk_bytes):
        for line, cell, cause in chunk.oddities():
            first_oddities.setdefault(cause, f"{name}:{line}: {cell} {cause}")
            counts[cause] += 1
        words += len(table)
        yield chunk, table
    if not words and not allow_empty:
        raise HarmonizeError("the file has no sentences; is it empty?", name, 1)
    for cause, message in first_oddities.items():
        more = f" ({counts[cause] - 1:,} more like it)" if counts[cause] > 1 else ""
        warnings.warn(message + more, HarmonizeWarning, stacklevel=1)


def _parsed_chunks(file: File, chunk_bytes: int) -> _Chunks:
    name, line = file_name(file), 1
    layout: tuple[str, ...] = ()
    for data, following in _blocks(file, chunk_bytes):
        if len(data) > MAX_SENTENCE_BYTES:
            raise HarmonizeError(f"no blank line in the next {MAX_SENTENCE_BYTES >> 20} MB", name, line)
        layout = layout or _layout(data, name)
        chunk = Chunk(data, name, line, layout, following)
        yield chunk, chunk.parse()
        line += chunk.line_count


def read(files: Iterable[File], *, columns: Iterable[str] | None = None) -> Table:
    """Pool files into one table. Naming the columns that you need saves memory."""
    tables = (table for file in files for _, table in read_chunks(file))
    if columns is None:
        return concat(list(tables))
    names = list(columns)
    return concat([table.keep(names) for table in tables]).keep(names)


def read_opening(file: File) -> Table:
    """The first dozen sentences or so, which is enough to tell one text from another."""
    with closing(_parsed_chunks(file, _OPENING_BYTES)) as chunks:
        return next(chunks)[1]


def _blocks(file: File, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Runs of whole sentences, each with the start of what follows it."""
    try:
        with open_file(file) as stream:
            pending = stream.read(size)
            while len(pending) <= MAX_SENTENCE_BYTES and (more := stream.read(size)):
                if whole := _UP_TO_LAST_BLANK_LINE.match(pending):
                    block, pending = pending[: whole.end()], pending[whole.end() :]
                    yield block, (pending + more[:_OPENING_BYTES])[:_OPENING_BYTES]
                pending += more
            yield pending, b""
    except READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise HarmonizeError(f"cannot be read: {cause}", file_name(file)) from None


def _layout(data: bytes, name: str) -> tuple[str, ...]:
    """The column names: CoNLL-U's ten, or those that a CoNLL-U Plus file declares."""
    if _LONE_RETURN.match(data) and b"\n" not in data:
        raise HarmonizeError("lines end in CR alone; save the file with LF or CRLF line ends", name, 1)
    if not (declared := _GLOBAL_COLUMNS.match(data)):
        return FIELDS
    layout = tuple(declared[1].decode(errors="replace").lower().split())
    if "id" not in layout:
        raise HarmonizeError("global.columns must include ID", name, 1)
    return layout
