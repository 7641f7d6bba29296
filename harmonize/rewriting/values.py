"""New values: read from a rule, and worked out for its matches."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from string import Formatter

import numpy as np

from harmonize.rewriting.grammar import CASES
from harmonize.rewriting.model import FieldOf, Lookup, Value
from harmonize.rewriting.regexes import REMEMBERED, Regex
from harmonize.rewriting.rule_file import RuleFile
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.column import Column, combine
from harmonize.treebank.surface import SPACING_KEYS
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, items_of, key_of
from harmonize.yamltree import Node

Matches = dict[str, Ints]  # for each name, its row in each match

NO_ROW = -1
_LISTS_OF_KEYS = ("feats", "misc", "token_misc")


def read_value(node: Node, target: FieldOf, names: Sequence[str], file: RuleFile) -> Value:
    """A literal, or a mapping that computes the value."""
    if not isinstance(node.value, dict):
        return Value((file.written(node, target.field),), trusted=True)
    keys = node.mapping()
    if not keys or keys.keys() >= {"copy", "text"}:
        raise node.error("expected a value, or one of copy and text, or case, replace, keep or drop")
    if "text" in keys:
        pieces = tuple(_read_template(keys["text"], names, file))
    elif "copy" in keys:
        pieces = (file.reference(keys["copy"], keys["copy"].text(), names, target.field),)
    else:
        pieces = (target,)
    same_column = "text" not in keys and isinstance(pieces[0], FieldOf) and pieces[0].field == target.field
    trusted = same_column and keys.keys().isdisjoint(("case", "replace"))
    steps = list(_read_steps(node, target.field, file))

    @lru_cache(REMEMBERED)
    def edit(text: str) -> str:
        for step in steps:
            text = step(text)
        return text

    return Value(pieces, edit if steps else None, trusted)


def _read_template(node: Node, names: Sequence[str], file: RuleFile) -> Iterator[str | FieldOf]:
    try:
        parts = list(Formatter().parse(node.text()))
    except ValueError as error:
        raise node.error(f"{error}; write a field as {{w.form}}, and a brace as {{{{") from None
    for literal, reference, layout, conversion in parts:
        if layout or conversion:
            raise node.error("write a field as {w.form}, with nothing else between the braces")
        yield literal
        if reference is not None:
            yield file.reference(node, reference, names)


def _read_steps(node: Node, field: str, file: RuleFile) -> Iterator[Callable[[str], str]]:
    keys = node.mapping()
    if "case" in keys:
        yield CASES[keys["case"].text()]
    for pattern, replacement in node.get("replace").mapping().items():
        regex = Regex(replacement, pattern)
        regex.check_replacement(replacement.text())
        yield partial(_replace, regex, replacement.text(), "" if field in ("form", "token") else BLANK)
    for step in (step for step in ("keep", "drop") if step in keys):
        if field not in _LISTS_OF_KEYS:
            raise keys[step].key_error(f"'{step}' works on the whole of feats or misc, not on {field}")
        for item in keys[step].items():
            file.check_field(item, f"{field}.{item.text()}")
            if "=" in item.text():
                raise item.error(f"'{step}' takes names such as '{key_of(item.text())}', without values")
        spacing = SPACING_KEYS if step == "keep" else ()
        yield partial(_filter_keys, frozenset((*keys[step].texts(), *spacing)), step == "keep")


def _replace(regex: Regex, replacement: str, if_empty: str, text: str) -> str:
    return text if text == BLANK else regex.replace(replacement, text) or if_empty


def _filter_keys(names: frozenset[str], keep: bool, cell: str) -> str:
    return "|".join(item for item in items_of(cell) if (key_of(item) in names) == keep) or BLANK


def value_of(value: Value, table: Table, matches: Matches) -> Column:
    count = len(next(iter(matches.values())))
    columns = [
        table.field(piece.field, matches[piece.word])
        if isinstance(piece, FieldOf)
        else Column.constant(piece, count)
        for piece in value.pieces or ("",)
    ]
    result = columns[0] if len(columns) == 1 else combine(lambda *pieces: "".join(pieces), *columns)
    return result.map(value.edit) if value.edit else result


def look_up(lookup: Lookup, table: Table, matches: Matches) -> Ints:
    """For each match, its row of the lookup table, or `NO_ROW`."""
    columns = [value_of(key, table, matches) for key in lookup.keys]
    codes, samples = group(*(column.codes for column in columns))
    keys = zip(*(column.texts(samples) for column in columns), strict=True)
    return np.array([lookup.rows.get(key, NO_ROW) for key in keys], np.int64).take(codes)
