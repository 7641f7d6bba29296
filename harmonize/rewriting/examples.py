"""The example sentences inside rule files, in CoNLL-U or in a short form that is easy to type."""

import re

from harmonize.errors import HarmonizeError
from harmonize.rewriting.model import RuleExample, TargetExample
from harmonize.rewriting.places import read_address
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, FIELDS
from harmonize.treebank.writer import sentence_lines
from harmonize.yamltree import Node

SHORT = ("id", "form", "upos", "head", "deprel")
_RANGE_LINE = ("id", "form")
EXTRA = tuple(name for name in FIELDS if name not in SHORT)


def read_examples(node: Node) -> tuple[RuleExample, ...]:
    examples = []
    for item in node.items():
        if "unchanged" in item.mapping():
            before = after = _conllu(item.mapping(["unchanged"])["unchanged"])
        else:
            keys = item.mapping(required=("before", "after"))
            before, after = _conllu(keys["before"]), _conllu(keys["after"])
        examples.append(RuleExample(before, after, item.line))
    return tuple(examples)


def read_target_examples(node: Node) -> tuple[TargetExample, ...]:
    return tuple(
        TargetExample(
            item.get("treebank").text(), read_address(item.get("word")), _conllu(item.get("tree")), item.line
        )
        for item in node.items()
    )


def parse_example(conllu: bytes, file: str, line: int) -> Table:
    table = Chunk(conllu, file, line, FIELDS).parse()
    if not len(table):
        raise HarmonizeError("the example has no words", file, line)
    return table


def write_example(table: Table, extra: tuple[str, ...] = ()) -> str:
    """One sentence in the short form with some more columns. A line stays CoNLL-U if a cell holds a space."""
    lines = []
    for line in (line for line in sentence_lines(table)[0] if not line.startswith("#")):
        cells = dict(zip(FIELDS, line.split("\t"), strict=True))
        if "." in cells["id"] and "deps" not in extra:
            continue
        shown = _RANGE_LINE if "-" in cells["id"] else SHORT
        more = [name for name in EXTRA if name in extra and cells[name] != BLANK]
        if any(re.search(r"\s", cells[name]) for name in (*shown, *more)):
            lines.append("\t".join(cells[name] if name in (*shown, *more) else BLANK for name in FIELDS))
        else:
            lines.append(
                " ".join([*(cells[name] for name in shown), *(f"{name}={cells[name]}" for name in more)])
            )
    return "".join(f"{line}\n" for line in lines)


def _conllu(node: Node) -> bytes:
    lines = [_line(line, node, offset) for offset, line in enumerate(node.text().strip().split("\n"), 1)]
    return ("\n".join(lines) + "\n\n").encode()


def _line(line: str, node: Node, offset: int) -> str:
    parts = line.split()
    if not parts or line.startswith("#") or line.count("\t") == len(FIELDS) - 1:
        return line
    leading = _RANGE_LINE if "-" in parts[0] else SHORT
    extras = [part.partition("=")[::2] for part in parts[len(leading) :]]
    if len(parts) == len(FIELDS) and not all(name in EXTRA for name, _ in extras):
        return "\t".join(parts)
    if len(parts) < len(leading) or not all(name in EXTRA and value for name, value in extras):
        cause = "write each word of an example as 'ID FORM UPOS HEAD DEPREL', then any of "
        raise HarmonizeError(cause + ", ".join(f"{name}=…" for name in EXTRA), node.file, node.line + offset)
    cells = dict(zip(leading, parts, strict=False)) | dict(extras)
    return "\t".join(cells.get(name, BLANK) for name in FIELDS)
