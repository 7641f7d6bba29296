"""Cells that look right and are not. They are read as they stand, and reported."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from harmonize.treebank.arrays import Ints

_INVISIBLE = "\ufeff\u200b\u2060\xad"  # byte-order mark, zero-width space, word joiner, soft hyphen
# Bytes that every odd cell has, so that nearly all lines are passed over without being decoded.
_SIGNS = [
    sign.encode()
    for sign in (
        *_INVISIBLE,
        "\ufffd",
        " \t",
        "\t ",
        "\xa0\t",
        "\t\xa0",
        '""',
        '",',
        ',"',
        '";',
        "\t#",
        "Ã",
        "â€",
    )
]
_STARTS_A_SIGN = np.zeros(1 << 16, bool)  # by the first two bytes
_STARTS_A_SIGN[[int.from_bytes(sign[:2], "little") for sign in _SIGNS]] = True
_QUOTED = re.compile(r'"(?=.*(?:""|[,;]).*")(?:[^"]|"")+"')
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!)")
_TWICE_ENCODED = re.compile("Ã[\x80-\xbf]|â€[™œ\x9d˜“”¦]")


def suspect_places(padded: bytes, size: int) -> Ints:
    """Where the first ``size`` bytes have a sign of an odd cell. At least 4 bytes of padding follow them."""
    data = np.frombuffer(padded, np.uint8, size)
    # One of the first two bytes of every sign is one of space ! " #, or leads a character outside ASCII.
    rare = (data & 0xFC) == 0x20
    for leads in ((data | 1) == 0xC3, data == 0xE2, data == 0xEF) if not padded.isascii() else ():
        rare |= leads
    places = rare.nonzero()[0]
    places = np.concatenate((places, places[places > 0] - 1))
    following = np.ndarray((size + 1,), "<u4", padded, strides=(1,))[places]
    possible = _STARTS_A_SIGN.take(following & 0xFFFF)
    places, following = places[possible], following[possible]
    whole = np.zeros(len(places), bool)
    for sign in _SIGNS if len(places) else ():
        head = sign[:4]
        whole |= following & ((1 << 8 * len(head)) - 1) == int.from_bytes(head, "little")
    return places[whole]


def odd_cells(line: str, layout: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """For each odd cell of a line: the cell as a message shows it, and what is wrong with it."""
    for name, cell in zip(layout, line.split("\t"), strict=True):
        if cause := _oddity(name, cell):
            yield f"{name.upper()} {cell[:40]!r}", cause


def _oddity(name: str, cell: str) -> str:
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
