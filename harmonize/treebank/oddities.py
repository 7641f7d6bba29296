"""Cells that look right and are not. They are read as they stand, and reported."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from harmonize.treebank.arrays import Bools, Ints

_INVISIBLE = "\ufeff\u200b\u2060\xad"  # byte-order mark, zero-width space, word joiner, soft hyphen
# Each odd cell that is not ASCII holds one of these.
_SIGNS = (*(sign.encode() for sign in (*_INVISIBLE, "\ufffd", "\xa0", "â€")), "Ã©".encode()[:3])
_STARTS_A_SIGN = np.zeros(1 << 16, bool)  # by the first two bytes
_STARTS_A_SIGN[[int.from_bytes(sign[:2], "little") for sign in _SIGNS]] = True
_FIRST_LEADING_BYTE = 0xC2
_SPACE, _HASH = b" #"  # the double quote is the byte before #
_QUOTED = re.compile(r'"(?=.*(?:""|[,;]).*")(?:[^"]|"")+"')
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!)")
_TWICE_ENCODED = re.compile("Ã[\x80-\xbf]|â€[™œ\x9d˜“”¦]")


def odd_characters(padded: bytes, size: int) -> Ints:
    """Where the first ``size`` bytes may have an odd character. Padding follows them."""
    if padded.isascii():
        return np.zeros(0, int)
    data = np.frombuffer(padded, np.uint8)
    places = (data[:size] >= _FIRST_LEADING_BYTE).nonzero()[0]
    places = places[_STARTS_A_SIGN.take(data.take(places) + 256 * data.take(places + 1).astype(np.intp))]
    return np.array([at for at in places.tolist() if padded.startswith(_SIGNS, at)], int)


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
