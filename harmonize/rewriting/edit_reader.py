"""Read the edits of a rule, once `grammar` has checked their shape."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from harmonize.rewriting.grammar import refuse_read_only
from harmonize.rewriting.model import (
    NO_HEAD,
    Assignment,
    Attach,
    Condition,
    Edit,
    FieldOf,
    Link,
    Lookup,
    Merge,
    Move,
    Pattern,
    Rehead,
    SetEdge,
    Split,
    Swap,
    Value,
)
from harmonize.rewriting.patterns import MAX_NAMES, check_name, read_words
from harmonize.rewriting.regexes import REMEMBERED, Regex
from harmonize.rewriting.rule_file import RuleFile, bound_name
from harmonize.rewriting.values import read_value
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import BLANK
from harmonize.yamltree import Node


def read_edits(rule: Node, pattern: Pattern, names: tuple[str, ...], file: RuleFile) -> Iterator[Edit]:
    """In rising order of priority. ``names`` are those of the pattern and of a split's parts."""
    keys = rule.mapping()
    yield from (_read_move(move, names, file) for move in rule.get("move").items())
    if "rehead" in keys:
        yield _read_rehead(keys["rehead"], names, file)
    if "swap" in keys:
        yield _read_swap(keys["swap"], pattern)
    yield from (_read_lookup(table, pattern.names, names, file) for table in rule.get("map").items())
    for word, fields in rule.get("set").mapping().items():
        yield from _read_assignments(word, fields, names, file)
    yield from (_read_edge(edge, names, file) for edge in rule.get("edges").items())


def _read_assignments(word: str, fields: Node, names: Sequence[str], file: RuleFile) -> Iterator[Edit]:
    """A string edit of a whole cell starts from the old cell, so it comes first, or would undo a new key."""
    key_node = Node("", fields.file, fields.key_line or fields.line)  # for the line of an error
    bound_name(key_node, word, names)
    values = fields.mapping()
    first = [name for name, value in values.items() if "." not in name and _is_string_edit(value)]
    others = [name for name in values if name not in first]
    for name in first + others:
        yield _read_assignment(FieldOf(word, name), values[name], names, file)


def narrowed(pattern: Pattern, edits: Sequence[Edit], split: Split | None) -> Pattern:
    """A word is no match unless it has a row in each table and fits the split's expression."""
    lookups = tuple(edit for edit in edits if isinstance(edit, Lookup))
    fits = (Condition(split.word, "form", split.cut),) if split and split.cut else ()
    return replace(pattern, conditions=pattern.conditions + fits, links=pattern.links + lookups)


def read_split(node: Node, names: tuple[str, ...]) -> Split:
    keys = node.mapping()
    word = _name(keys["word"], names)
    parts = tuple(check_name(item, item.text()) for item in keys["into"].items())
    if word not in parts or not _are_several(parts) or len(parts) > MAX_NAMES:
        raise keys["into"].error(
            f"name two or more parts, with '{word}' for the one that keeps the word's arc"
        )
    if taken := [part for part in parts if part != word and part in names]:
        raise keys["into"].error(f"'{taken[0]}' is a word of the match; give the new part a name of its own")
    token = node.get("token", "false").flag()
    if "regex" not in keys:
        return Split(word, parts, None, token)
    regex = Regex(keys["regex"], keys["regex"].text())
    if regex.groups != len(parts):
        raise keys["regex"].error(
            f"expected a group for each of the {len(parts)} parts, found {regex.groups}"
        )

    @lru_cache(REMEMBERED)
    def cut(form: str) -> tuple[str, ...]:
        groups = regex.match(form)[1:]
        return groups if all(groups) else ()

    return Split(word, parts, cut, token)


def read_merge(node: Node, names: tuple[str, ...]) -> Merge:
    words = read_neighbours(node.get("words"), names)
    return Merge(words, _name(node.get("into"), words))


def read_neighbours(node: Node, names: tuple[str, ...]) -> tuple[str, ...]:
    words = tuple(_name(item, names) for item in node.items())
    if not _are_several(words):
        raise node.error("name two or more neighbouring words, from left to right")
    return words


def _are_several(names: Sequence[str]) -> bool:
    """Two or more, and none twice."""
    return len(names) > 1 and len(set(names)) == len(names)


def _name(node: Node, names: Sequence[str]) -> str:
    return bound_name(node, node.text(), names)


def _is_string_edit(node: Node) -> bool:
    return isinstance(node.value, dict) and node.value.keys() != {"copy"}


def _read_assignment(
    target: FieldOf, node: Node, names: Sequence[str], file: RuleFile
) -> Assignment | Attach:
    if target.field != "head":
        file.check_field(node, target.field)
        return Assignment(*target, read_value(node, target, names, file))
    if isinstance(node.value, dict):
        other = file.reference(node, node.get("copy").text(), names, "head")
        if other.field != "head":
            raise node.error("a head can only be copied from a head")
        return Attach(target.word, other.word, sibling=True)
    return Attach(target.word, _read_head(node, target.word, names))


def _read_head(node: Node, word: str, names: Sequence[str]) -> str:
    if node.text() == word:
        raise node.error(f"'{word}' cannot be its own head")
    return NO_HEAD if node.text() == NO_HEAD else _name(node, names)


def _read_edge(node: Node, names: Sequence[str], file: RuleFile) -> SetEdge:
    keys = node.mapping()
    word, label = _name(keys["to"], names), keys["deprel"]
    only = frozenset(file.wanted(item, "edeprel") for item in node.get("was").items())
    if label.value == BLANK:
        value = Value((BLANK,), trusted=True)
    elif isinstance(label.value, dict) and label.value.keys().isdisjoint(("copy", "text")):
        raise label.error("an edge's label is a literal, or starts from 'copy' or 'text'")
    else:
        value = read_value(label, FieldOf(word, "edeprel"), names, file)
    return SetEdge(_read_head(keys["from"], word, names), word, value, only)


def _read_lookup(node: Node, matched: Sequence[str], names: Sequence[str], file: RuleFile) -> Lookup:
    keys = [_read_key(item, matched, file) for item in node.get("from").items()]
    targets = [_read_target(item, names, file) for item in node.get("to").items()]
    if not keys or not targets or len(set(targets)) < len(targets):
        raise node.error("'map' needs the fields to look up in 'from', and distinct fields to set in 'to'")
    rows = _read_rows(node, len(keys) + len(targets), file)
    cells = [row.texts() for row in rows]  # by row and column: the keys, then the new values
    row_numbers = _rows_by_key(rows, cells, len(keys))

    def distinct_cells(column: int) -> dict[str, Node]:
        """Each value of a column is checked once, in the first row that has it. That one is entered last."""
        backwards = zip(reversed(cells), reversed(rows), strict=True)
        return {texts[column]: row.items()[column] for texts, row in backwards}

    for column, key in enumerate(keys):
        if key.trusted and not key.edit:
            for cell in distinct_cells(column).values():
                file.wanted(cell, key.reads[0].field)
    new_values = {}
    for column, target in enumerate(targets, len(keys)):
        written = {"": ""}
        for text, cell in distinct_cells(column).items():
            if text:
                written[text] = file.written(cell, target.field)
        new_values[target] = Column.of(written[texts[column]] for texts in cells)
    return Lookup(tuple(keys), row_numbers, new_values)


def _rows_by_key(rows: list[Node], cells: list[list[str]], key_columns: int) -> dict[tuple[str, ...], int]:
    """The number of the first row with each key. A row may be repeated, but not contradicted."""
    numbers: dict[tuple[str, ...], int] = {}
    for number, texts in enumerate(cells):
        key = tuple(texts[:key_columns])
        first = numbers.setdefault(key, number)
        if cells[first] != texts:
            raise rows[number].error(f"line {rows[first].line} gives other values for {', '.join(key)}")
    return numbers


def _read_key(node: Node, names: Sequence[str], file: RuleFile) -> Value:
    if not isinstance(node.value, dict):
        return Value((file.reference(node, node.text(), names),), trusted=True)
    if "text" in node.value:
        return read_value(node, FieldOf(names[0], "lemma"), names, file)
    source = node.mapping(required=["copy"])["copy"]
    return read_value(node, file.reference(source, source.text(), names), names, file)


def _read_target(node: Node, names: Sequence[str], file: RuleFile) -> FieldOf:
    target = file.reference(node, node.text(), names)
    refuse_read_only(node, target.field)
    if target.field == "head":
        raise node.error("a table cannot set a head; name the head under 'match' and use 'set'")
    return target


def _read_rows(node: Node, columns: int, file: RuleFile) -> list[Node]:
    if ("file" in node.mapping()) == bool(node.get("rows").items()):
        raise node.error("'map' needs either 'rows' or 'file'")
    if "file" in node.mapping():
        return file.rows(node.get("file"), columns)
    for row in node.get("rows").items():
        if len(row.items()) != columns:
            raise row.error(f"expected a row of {columns} values in [ ]: those of 'from', then those of 'to'")
    return node.get("rows").items()


def _read_swap(node: Node, pattern: Pattern) -> Swap:
    names = sorted(_name(item, pattern.names) for item in node.items())
    arcs = [link for link in pattern.links if isinstance(link, Link) and link.kind == "head"]
    for link in arcs:
        if len(names) == 2 and not link.negated and sorted([link.word, *link.others]) == names:
            return Swap(link.word, link.others[0])
    raise node.error("'swap' takes a word and its head: with 'w: {head: h}' under 'match', 'swap: [w, h]'")


def _read_move(node: Node, names: tuple[str, ...], file: RuleFile) -> Move:
    source, target = _name(node.get("from"), names), _name(node.get("to"), names)
    moved = "moved word"  # no user's name has a space
    chosen = read_words({moved: node.get("where")}, names, file)
    depends_on_source = Link(moved, "head", (source,))
    return Move(replace(chosen, links=(depends_on_source, *chosen.links)), target)


def _read_rehead(node: Node, names: Sequence[str], file: RuleFile) -> Rehead:
    word = _name(node.get("word"), names)
    labels = {key: value for key, value in node.mapping().items() if key in ("deprel", "udeprel")}
    arcs = read_words({word: Node(labels, node.file, node.line)}, (), file)
    if not arcs.conditions or arcs.links:
        raise node.error("'rehead' needs the group's label, as in 'udeprel: flat'")
    head, shape, dependents = (node.get(key).text() for key in ("head", "shape", "dependents"))
    return Rehead(word, arcs.conditions, head == "first", shape == "chain", dependents == "move")
