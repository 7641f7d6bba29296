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
    examples = []
    for item in node.items():
        treebank, word = item.get("treebank").text(), read_address(item.get("word"))
        examples.append(TargetExample(treebank, word, _conllu(item.get("tree")), item.line))
    return tuple(examples)


def parse_example(conllu: bytes, file: str, line: int) -> Table:
    table = Chunk(conllu, file, line, FIELDS).parse()
    if not len(table):
        raise HarmonizeError("the example has no words", file, line)
    return table


def write_example(table: Table, extra: tuple[str, ...] = ()) -> str:
    """One sentence in the short form with some more columns. Empty nodes are written only with DEPS."""
    lines = []
    for line in sentence_lines(table)[0]:
        if line.startswith("#"):
            continue
        cells = dict(zip(FIELDS, line.split("\t"), strict=True))
        is_empty_node = "." in cells["id"]
        if "deps" in extra or not is_empty_node:
            lines.append(_short_line(cells, extra))
    return "".join(f"{line}\n" for line in lines)


def _short_line(cells: dict[str, str], extra: tuple[str, ...]) -> str:
    """It stays CoNLL-U if a cell holds a space, since spaces part the cells of the short form."""
    leading = {name: cells[name] for name in _leading_columns(cells["id"])}
    named = {name: cells[name] for name in EXTRA if name in extra and cells[name] != BLANK}
    shown = leading | named
    if any(re.search(r"\s", cell) for cell in shown.values()):
        return _full_line(shown)
    return " ".join([*leading.values(), *(f"{name}={cell}" for name, cell in named.items())])


def _leading_columns(id: str) -> tuple[str, ...]:
    return _RANGE_LINE if "-" in id else SHORT


def _full_line(cells: dict[str, str]) -> str:
    return "\t".join(cells.get(name, BLANK) for name in FIELDS)


def _conllu(node: Node) -> bytes:
    typed = node.text().strip().split("\n")
    lines = [_as_conllu(line, node.file, number) for number, line in enumerate(typed, node.line + 1)]
    return ("\n".join(lines) + "\n\n").encode()


def _as_conllu(line: str, file: str, line_number: int) -> str:
    """From CoNLL-U, the same with spaces for tabs, or the short form."""
    parts = line.split()
    if not parts or line.startswith("#") or line.count("\t") == len(FIELDS) - 1:
        return line
    leading = _leading_columns(parts[0])
    named = [part.partition("=")[::2] for part in parts[len(leading) :]]  # each as its name and its value
    names_are_known = all(name in EXTRA for name, _ in named)
    if len(parts) == len(FIELDS) and not names_are_known:
        return "\t".join(parts)
    if len(parts) < len(leading) or not names_are_known or not all(value for _, value in named):
        cause = "write each word of an example as 'ID FORM UPOS HEAD DEPREL', then any of "
        raise HarmonizeError(cause + ", ".join(f"{name}=…" for name in EXTRA), file, line_number)
    return _full_line(dict(zip(leading, parts, strict=False)) | dict(named))
