"""The files that rules name: word lists, and tables with tabs between their values."""

import unicodedata
import warnings
from pathlib import Path

from harmonize.errors import HarmonizeWarning
from harmonize.treebank.oddities import oddity
from harmonize.yamltree import Node

_OTHER_SEPARATORS = {",": "a comma", ";": "a semicolon", " ": "a space"}


def read_rows(node: Node, path: Path, columns: int) -> list[Node]:
    """Each line as a list of its values. ``node`` is the place in the rule file that names the file."""
    try:
        if not path.is_file():
            raise node.error(f"the word list '{path}' is not a file")
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise node.error(f"the word list '{path}' cannot be read as UTF-8 text: {error}") from None
    file, rows = str(path), []
    for number, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in (line.strip() if columns == 1 else line).split("\t")]
        if not any(cells):
            continue
        rows.append(Node([Node(cell, file, number) for cell in cells[:columns]], file, number))
        if len(cells) < columns or any(cells[columns:]):
            wanted = f"{columns}, with tabs between" if columns > 1 else "one; for a table, use 'map'"
            raise rows[-1].error(
                f"this line has {len(cells)} value(s), and {node.file}:{node.line} needs {wanted}"
            )
    if not rows:
        raise node.error(f"the word list '{path}' is empty, so nothing can match")
    _report_doubts(rows, columns)
    return rows


def _report_doubts(rows: list[Node], columns: int) -> None:
    """Values that would match nothing, because they are not what they seem."""
    words = [row.texts()[0] for row in rows]
    if all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        raise rows[0].error("every value is in quotation marks; save the file without quoting")
    doubts = [
        row.error(f"{cell!r} {cause}")
        for row in rows
        for cell in row.texts()
        if (cause := oddity("form", cell))
    ]
    for separator, name in _OTHER_SEPARATORS.items() if columns == 1 else ():
        if all(separator in word[1:-1] for word in words):
            doubts.append(rows[0].error(f"every line has {name}, and is taken whole as one value"))
    if doubts:
        warnings.warn(str(doubts[0]), HarmonizeWarning, stacklevel=1)
