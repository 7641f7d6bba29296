"""Notice that another program has changed a treebank, without reading it."""

from collections.abc import Iterable
from pathlib import Path

Stamps = list[tuple[Path, int, int]]  # each file, with its time of change and its size


def stamps_of(files: Iterable[Path]) -> Stamps:
    return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
