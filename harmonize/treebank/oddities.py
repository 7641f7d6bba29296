"""Cells that look right and are not. They are read as they stand, and reported."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from harmonize.treebank.arrays import Bools, Ints

_INVISIBLE = "\ufeff\u200b\u2060\xad"  # byte-order mark, zero-width space, word joiner, soft hyphen
# Each odd cell that is not ASCII holds one of these. The last two come of UTF-8 that was read as Latin-1.
_SIGNS = _INVISIBLE + "\ufffd\xa0Ã€"
_SPACE, _HASH = b" #"  # the double quote is the byte before #
_QUOTED = re.compile(r'"(?=.*(?:""|[,;]).*")(?:[^"]|"")+"')
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!)")
_TWICE_ENCODED = re.compile("Ã[\x80-\xbf]|â€[™œ\x9d˜“”¦]")


def signs_in(text: str) -> list[str]:
    """Those characters of a text that an odd cell may hold. Most texts have none."""
    return [sign for sign in _SIGNS if sign in text]


def places_of(signs: list[str], data: bytes) -> Ints:
    """The byte at which each occurrence of these characters starts."""
    return np.array([found.start() for sign in signs for found in re.finditer(sign.encode(), data)], int)


def odd_edges(padded: bytes, starts: Ints, ends: Ints) -> Bools:
    """Which cells have a space at an end, or begin as what a spreadsheet quotes or cannot compute."""
    data = np.frombuffer(padded, np.uint8)
    first = data.take(starts)
    return (first == _SPACE) | (data.take(ends - 1) == _SPACE) | ((first | 1 == _HASH) & (ends - starts > 2))


def odd_cells(line: str, layout: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """For each odd cell of a line: the cell as a message shows it, and what is wrong with it."""
    for name, cell in zip(layout, line.split("\t"), strict=True):
        if cause := oddity(name, cell):
            yield f"{name.upper()} {cell[:40]!r}", cause


def oddity(name: str, cell: str) -> str:
    """What is wrong with a cell of the named column, or nothing."""
    if name == "misc":  # free text, which may quote the original spelling and spacing
        return ""
    for char in _INVISIBLE:
        if char in cell:
            return f"holds the invisible character U+{ord(char):04X} ({unicodedata.name(char).lower()})"
    if name in ("form", "lemma") and cell != cell.strip():
        return "begins or ends with a space"
    if "\ufffd" in cell:
        return "holds U+FFFD, which marks a letter that was lost in a change of encoding"
    if _TWICE_ENCODED.search(cell):
        return "looks like UTF-8 that was read as Latin-1 and saved again"
    if _QUOTED.fullmatch(cell):
        return "looks quoted by a spreadsheet; save the file without quoting"
    if _FORMULA_ERROR.fullmatch(cell):
        return "is a spreadsheet's error value; the word was taken for a formula"
    return ""
