"""Rows as an aligned table, TSV, JSON, Markdown or LaTeX. Users' words stay text in each."""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from harmonize.results import Row, tsv_cell

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMERIC = re.compile(r"[-+<]?[\d,.]+( ± [\d.]+| to [-+]?[\d.]+)?")
_LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "±": r"$\pm$",
}


@dataclass(frozen=True)
class Section:
    title: str
    rows: list[Row]
    note: str = ""

    @property
    def columns(self) -> list[str]:
        """Those with a value in some row."""
        return [
            name for name in _columns(self.rows) if any(row.get(name) not in (None, "") for row in self.rows)
        ]

    def cells(self) -> list[list[str]]:
        """The heading, then each row, as text for people."""
        columns = self.columns
        return [[name.replace("_", " ") if name.islower() else name for name in columns]] + [
            [display(row.get(name)) for name in columns] for row in self.rows
        ]

    def numeric(self) -> list[bool]:
        columns = zip(*self.cells()[1:], strict=True)
        return [all(not cell or _NUMERIC.fullmatch(cell) for cell in column) for column in columns]


def printable(text: str) -> str:
    """Spell out the characters that could move a terminal's cursor or reorder a line."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def display(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(_flat(value))


def width(text: str) -> int:
    """In terminal cells."""
    if text.isascii():
        return len(text)
    visible = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


def as_text(section: Section) -> str:
    lines = [printable(section.title)] if section.title else []
    if section.rows:
        cells, numeric = section.cells(), section.numeric()
        widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            gaps = (" " * (size - width(cell)) for cell, size in zip(row, widths, strict=True))
            padded = (
                gap + cell if right else cell + gap
                for cell, gap, right in zip(row, gaps, numeric, strict=True)
            )
            lines.append(("  " + "  ".join(padded)).rstrip())
    return "\n".join(lines + [f"  {printable(line)}" for line in section.note.splitlines()])


def as_tsv(rows: list[Row]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.4f}"
        return "" if value is None else str(value) if isinstance(value, int) else tsv_cell(_flat(value))

    columns = _columns(rows)
    lines: list[list[Any]] = [columns, *([row.get(name) for name in columns] for row in rows)] if rows else []
    return "".join("\t".join(map(cell, line)) + "\n" for line in lines)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def as_markdown(section: Section) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", text)

    heading, *rows = ([escape(cell) for cell in row] for row in section.cells())
    rule = ["--:" if right else "---" for right in section.numeric()]
    table = "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows)) if rows else ""
    return "\n\n".join(filter(None, (f"### {escape(printable(section.title))}", table, escape(section.note))))


def as_latex(section: Section) -> str:
    def escape(text: str) -> str:
        return "".join(_LATEX.get(char, char) for char in text)

    caption = escape(printable(f"{section.title}. {section.note}".replace("\n", " ").strip()))
    if not section.rows:
        return caption
    heading, *rows = (" & ".join(map(escape, row)) + r" \\\relax" for row in section.cells())
    alignment = "".join("r" if right else "l" for right in section.numeric())
    rows[-1], heading = (line.removesuffix(r"\relax") for line in (rows[-1], heading))
    body = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        heading,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join([r"\begin{table}", r"\centering", *body, rf"\caption{{{caption}}}", r"\end{table}"])


def _columns(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _flat(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
