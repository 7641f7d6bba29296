"""Write rules, given as plain data, the way a person would: a line for each word, row and clause."""

from collections.abc import Iterator, Mapping
from typing import Any

from harmonize.rewriting.grammar import FILE, FORMAT_VERSION, RULE
from harmonize.rewriting.loader import build_rules
from harmonize.yamltree import dump_yaml

WIDTH = 96  # for prose; with its indent, a line stays within 100 columns
_PROSE = ("description", "warning", "evidence", "summary", "examples", "target_examples")
_AN_ITEM_A_LINE = ("without", "edges", "move", "rows")
_A_KEY_A_LINE = ("match", "set", "map", "except", "accepted")


def rule_file_text(data: Mapping[str, Any]) -> str:
    """The text of a file that loads as `build_rules` reads the data. It declares the labels that it needs."""
    rules = build_rules(data).rules
    labels = sorted({label for rule in rules for label in rule.labels})
    data = {"version": FORMAT_VERSION, **data, "labels": labels}
    lines = []
    for key in (key for key in FILE.keys if key in data):
        if key == "rules" and data[key]:
            lines += ["rules:", "\n\n".join("\n".join(_item(rule_lines(rule))) for rule in data[key])]
        elif key in ("offered", "learned_from") and data[key]:
            lines += ["", dump_yaml({key: data[key]})]
        elif data[key] or key == "rules":
            lines += _entry(key, data[key])
    return "\n".join(lines) + "\n"


def rule_lines(rule: Mapping[str, Any]) -> list[str]:
    return [line for key in RULE.keys if key in rule for line in _entry(key, rule[key])]


def _entry(key: str, value: Any) -> list[str]:
    if key == "evidence" and isinstance(value, dict) and value:
        return [f"{key}:", *_indented(_entries(value))]
    if key in _PROSE:
        return dump_yaml({key: value}, width=WIDTH).split("\n")
    if key in _A_KEY_A_LINE and isinstance(value, dict) and value:
        inner = (
            _entries(value) if key == "map" else (_inline({name: each})[1:-1] for name, each in value.items())
        )
        return [f"{key}:", *_indented(inner)]
    if key == "map" and value:
        return [f"{key}:", *(line for table in value for line in _item(list(_entries(table))))]
    if key in _AN_ITEM_A_LINE and isinstance(value, list | tuple) and value:
        return [f"{key}:", *(f"  - {_inline(item)}" for item in value)]
    return [_inline({key: value})[1:-1]]


def _entries(mapping: Mapping[str, Any]) -> Iterator[str]:
    return (line for key, value in mapping.items() for line in _entry(key, value))


def _inline(value: object) -> str:
    return dump_yaml(value, inline=True)


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _item(lines: list[str]) -> list[str]:
    return [f"  - {lines[0]}", *(f"    {line}" if line else "" for line in lines[1:])]
