"""Write rules, given as plain data, the way a person would: a line for each word, row and clause."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any

from harmonize.rewriting.grammar import FILE, FORMAT_VERSION, RULE
from harmonize.rewriting.loader import build_rules
from harmonize.yamltree import dump_yaml

WIDTH = 96  # for prose; with its indent, a line stays within 100 columns
_PROSE = ("description", "warning", "evidence", "summary", "examples", "target_examples")
_AN_ITEM_A_LINE = ("without", "edges", "move", "rows")
_A_KEY_A_LINE = ("match", "set", "except", "accepted")
_AFTER_THE_RULES = ("offered", "learned_from")


def rule_file_text(data: Mapping[str, Any]) -> str:
    """The text of a file that loads as `build_rules` reads the data. It declares the labels that it needs."""
    rules = build_rules(data).rules
    labels = sorted({label for rule in rules for label in rule.labels})
    data = {"version": FORMAT_VERSION, **data, "labels": labels}
    lines = []
    for key in FILE.keys:
        if key not in data:
            continue
        if key == "rules":
            lines += _rules_entry(data[key])
        elif key in _AFTER_THE_RULES and data[key]:
            lines += ["", dump_yaml({key: data[key]})]
        elif data[key]:
            lines += _entry(key, data[key])
    return "\n".join(lines) + "\n"


def _rules_entry(rules: Sequence[Mapping[str, Any]]) -> list[str]:
    """With a blank line between two rules."""
    if not rules:
        return _entry("rules", rules)
    blocks = ["\n".join(_list_item(rule_lines(rule))) for rule in rules]
    return ["rules:", "\n\n".join(blocks)]


def rule_lines(rule: Mapping[str, Any]) -> list[str]:
    """With the keys in the order of the grammar."""
    return _entries({key: rule[key] for key in RULE.keys if key in rule})


def _entry(key: str, value: Any) -> list[str]:
    """The lines for one key of a mapping."""
    heading = f"{key}:"
    has_keys = isinstance(value, dict) and value
    has_items = isinstance(value, list | tuple) and value
    if key in ("evidence", "map") and has_keys:
        return [heading, *_indented(_entries(value))]
    if key in _PROSE:
        return dump_yaml({key: value}, width=WIDTH).split("\n")
    if key in _A_KEY_A_LINE and has_keys:
        return [heading, *_indented(starmap(_one_line, value.items()))]
    if key == "map" and has_items:
        return [heading, *(line for table in value for line in _list_item(_entries(table)))]
    if key in _AN_ITEM_A_LINE and has_items:
        return [heading, *(f"  - {dump_yaml(item, inline=True)}" for item in value)]
    return [_one_line(key, value)]


def _entries(mapping: Mapping[str, Any]) -> list[str]:
    return [line for key, value in mapping.items() for line in _entry(key, value)]


def _one_line(key: str, value: object) -> str:
    return dump_yaml({key: value}, inline=True).removeprefix("{").removesuffix("}")


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _list_item(lines: list[str]) -> list[str]:
    first, *rest = lines
    return [f"  - {first}", *(f"    {line}" if line else "" for line in rest)]
