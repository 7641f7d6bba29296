"""The example sentences inside rule files, in CoNLL-U or in a short form that is easy to type."""

import re

from harmonize.errors import HarmonizeError
from harmonize.rewriting.model import RuleExample
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, FIELDS
from harmonize.yamltree import Node

SHORT = ("id", "form", "upos", "head", "deprel")
EXTRA = tuple(name for name in FIELDS if name not in SHORT)


def read_examples(node: Node) -> tuple[RuleExample, ...]:
    examples = []
    for item in node.items():
        if "unchanged" in item.mapping(("before", "after", "unchanged")):
            before = after = _conllu(item.mapping(["unchanged"])["unchanged"])
        else:
            keys = item.mapping(required=("before", "after"))
            before, after = _conllu(keys["before"]), _conllu(keys["after"])
        examples.append(RuleExample(before, after, item.line))
    return tuple(examples)


def parse_example(conllu: bytes, file: str, line: int) -> Table:
    table = Chunk(conllu, file, line, FIELDS).parse()
    if not len(table):
        raise HarmonizeError("the example has no words", file, line)
    return table


def write_example(table: Table, extra: tuple[str, ...] = ()) -> str:
    """One sentence in the short form, or as CoNLL-U if a cell holds a space."""
    cells = {name: table.field(name).texts() for name in (*SHORT, *extra)}
    if any(re.search(r"\s", cell) for column in cells.values() for cell in column):
        columns = [cells.get(name, [BLANK] * len(table)) for name in FIELDS]
        return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))
    columns = [cells[name] for name in SHORT] + [[f"{name}={v}" for v in cells[name]] for name in extra]
    return "".join(" ".join(row) + "\n" for row in zip(*columns, strict=True))


def _conllu(node: Node) -> bytes:
    lines = [_line(line, node, offset) for offset, line in enumerate(node.text().strip().split("\n"), 1)]
    return ("\n".join(lines) + "\n\n").encode()


def _line(line: str, node: Node, offset: int) -> str:
    parts = line.split()
    if not parts or line.startswith("#") or line.count("\t") == len(FIELDS) - 1:
        return line
    extras = [part.partition("=")[::2] for part in parts[len(SHORT) :]]
    if len(parts) == len(FIELDS) and not all(name in EXTRA for name, _ in extras):
        return "\t".join(parts)
    if len(parts) < len(SHORT) or not all(name in EXTRA and value for name, value in extras):
        cause = "write each word of an example as 'ID FORM UPOS HEAD DEPREL', then any of "
        raise HarmonizeError(cause + ", ".join(f"{name}=…" for name in EXTRA), node.file, node.line + offset)
    cells = dict(zip(SHORT, parts, strict=False)) | dict(extras)
    return "\t".join(cells.get(name, BLANK) for name in FIELDS)
