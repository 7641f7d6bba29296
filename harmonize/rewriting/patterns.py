"""Read the ``match`` and ``without`` parts of a rule."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harmonize.errors import did_you_mean
from harmonize.rewriting.model import LINKS, NEAREST, NO_HEAD, Condition, Link, Pattern
from harmonize.treebank.ud_standard import BLANK, FIELDS, RELATIONS, TOKEN_FIELDS, UPOS, base_relation
from harmonize.yamltree import Node

MAX_NAMES = 32
MAX_CLAUSES = 1000
PLAIN_FIELDS = (*FIELDS, "udeprel", *TOKEN_FIELDS)
KEYED_FIELDS = ("feats", "misc", "comment")
OPERATORS = ("not", "regex", "file", "same")
NAME = r"[^\W\d][\w-]*"
_CHEAP_FIRST = {"deprel": 0, "udeprel": 1, "upos": 2}


@dataclass
class RuleFile:
    """What the rules of one file share while they are read."""

    folder: Path
    labels: frozenset[str] = frozenset()  # tags and relations outside UD that the file declares
    word_lists: dict[Path, frozenset[str]] = field(default_factory=dict)

    def check_label(self, node: Node, name: str) -> str:
        text = node.text()
        if not text:
            raise node.error(f"{name} has no value; write _ for an empty cell, and quote a value such as '#'")
        if name == "udeprel" and ":" in text:
            raise node.error(f"udeprel is the part before the colon; write 'deprel: {text}' for a subtype")
        if name in ("upos", "deprel", "udeprel"):
            known, label = (UPOS, text) if name == "upos" else (RELATIONS, base_relation(text))
            if label not in known and label != BLANK and not {label, text} & self.labels:
                raise node.error(
                    f"'{text}' is not a UD {'tag' if name == 'upos' else 'relation'}. "
                    f"{did_you_mean(label, known)} If you mean it, list it under 'labels:' in a rule file."
                )
        return text

    def word_list(self, node: Node) -> frozenset[str]:
        path = self.folder / node.text()
        if path not in self.word_lists:
            try:
                if not path.is_file():
                    raise node.error(f"the word list '{path}' is not a file")
                text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
            except (OSError, ValueError) as error:
                raise node.error(f"the word list '{path}' cannot be read as UTF-8 text: {error}") from None
            self.word_lists[path] = frozenset(line.strip() for line in text.split("\n")) - {""}
        return self.word_lists[path]


def is_field(name: str) -> bool:
    column, _, key = name.partition(".")
    return name in PLAIN_FIELDS or (column in KEYED_FIELDS and bool(key))


def field_hint(name: str, extra: Sequence[str] = ()) -> str:
    key = name.partition(".")[2] or "KEY"
    if name[:1].isupper() and name.lower() not in PLAIN_FIELDS:
        return f"For a feature, write 'feats.{name}'."
    return did_you_mean(name, [*PLAIN_FIELDS, *extra, *(f"{column}.{key}" for column in KEYED_FIELDS)])


def bound_name(node: Node, name: str, names: Sequence[str]) -> str:
    if name not in names:
        hint = did_you_mean(name, names)
        raise node.error(f"no word is named '{name}'. {hint} To add it, put '{name}: {{}}' under 'match'.")
    return name


def reference(node: Node, default_field: str, names: Sequence[str]) -> tuple[str, str]:
    """``word`` or ``word.field``."""
    word, _, name = node.text().partition(".")
    if name and not is_field(name):
        raise node.error(f"unknown field '{name}'. {field_hint(name)}")
    return bound_name(node, word, names), name or default_field


def read_pattern(match: Node, without: Node, file: RuleFile) -> Pattern:
    pattern = read_clause(match, (), file)
    if len(without.items()) > MAX_CLAUSES:
        raise without.error(f"more than {MAX_CLAUSES} 'without' clauses")
    clauses = [read_clause(clause, pattern.names, file) for clause in without.items()]
    return replace(pattern, without=(*pattern.without, *clauses))


def read_clause(node: Node, outer: tuple[str, ...], file: RuleFile) -> Pattern:
    words = node.mapping()
    if not words:
        raise node.error("name at least one word here, as in 'w: {deprel: clf}'")
    for name, word in words.items():
        if not re.fullmatch(NAME, name):
            raise word.key_error(f"'{name}' cannot name a word; use letters, digits, - and _, then ': '")
        if isinstance(word.value, str) and word.value:
            raise word.error(f"give each word a name and its conditions, as in 'w: {{{name}: {word.value}}}'")
    return read_words(words, outer, file)


def read_words(words: dict[str, Node], outer: tuple[str, ...], file: RuleFile) -> Pattern:
    names = tuple(name for name in words if name not in outer)
    if len(names) > MAX_NAMES:
        raise words[names[MAX_NAMES]].key_error(f"a pattern can name at most {MAX_NAMES} words")
    scope = (*outer, *names)
    conditions: list[Condition] = []
    links: list[Link] = []
    without = []
    for name, word in words.items():
        parts = [p for key, value in word.mapping().items() for p in _read(name, key, value, scope, file)]
        own_conditions = [part for part in parts if isinstance(part, Condition)]
        own_links = [part for part in parts if isinstance(part, Link)]
        conditions += own_conditions
        links += own_links
        for key in sorted(NEAREST.keys() & word.mapping().keys()):
            without.append(_nothing_nearer(name, NEAREST[key][1], own_conditions, own_links, scope))
    conditions.sort(key=lambda condition: _CHEAP_FIRST.get(condition.field, len(_CHEAP_FIRST)))
    return Pattern(outer, names, tuple(conditions), tuple(links), tuple(without))


def _nothing_nearer(
    name: str, side: str, conditions: list[Condition], links: list[Link], scope: tuple[str, ...]
) -> Pattern:
    """'Nearest' means that no unnamed word with the same conditions lies in between."""
    rival = f"{name} nearer"
    return Pattern(
        scope,
        (rival,),
        tuple(replace(condition, word=rival) for condition in conditions),
        (*(replace(link, word=rival) for link in links), Link(rival, side, (name,))),
    )


def _read(
    word: str, key: str, node: Node, scope: tuple[str, ...], file: RuleFile, negated: bool = False
) -> list[Condition | Link]:
    if key in NEAREST:
        return [_link(word, NEAREST[key][0], [node], scope, negated)]
    if key not in LINKS and not is_field(key):
        raise node.key_error(f"unknown key '{key}'. {field_hint(key, (*LINKS, *NEAREST))}")
    if not isinstance(node.value, dict):
        items = node.value if isinstance(node.value, list) else [node]
        if not items:
            raise node.error(f"the list for '{key}' is empty, so nothing can match")
        if key in LINKS:
            return [_link(word, key, items, scope, negated)]
        values = frozenset(file.check_label(item, key) for item in items)
        return [Condition(word, key, values.__contains__, negated)]
    if key in KEYED_FIELDS and (stray := [name for name in node.value if name[:1].isupper()]):
        raise node.error(f"for one key of {key}, write '{key}.{stray[0]}: VALUE'")
    if key == "head" and any(is_field(name) for name in node.value):
        raise node.error("name the head and give it its own conditions: 'w: {head: h}' and 'h: {upos: X}'")
    operators = node.mapping(("not", "same") if key == "head" else ("not",) if key in LINKS else OPERATORS)
    if not operators or (negated and len(operators) > 1):
        raise node.error(f"expected a value, a list, or one of: {', '.join(OPERATORS)}")
    parts: list[Condition | Link] = []
    for operator, operand in operators.items():
        if operator == "not":
            parts += _read(word, key, operand, scope, file, not negated)
        elif operator == "same":
            other, other_field = reference(operand, key, scope)
            parts.append(Link(word, "same", (other,), negated, (key, other_field)))
        elif operator == "file":
            parts.append(Condition(word, key, file.word_list(operand).__contains__, negated))
        else:
            parts.append(Condition(word, key, _regex(operand).fullmatch, negated))
    return parts


def _link(word: str, kind: str, items: list[Node], scope: tuple[str, ...], negated: bool) -> Link:
    for item in items:
        if item.text() == word:
            raise item.error(f"'{word}' cannot be its own '{kind}'; name another word")
        if (kind, item.text()) != ("head", NO_HEAD):
            bound_name(item, item.text(), scope)
    return Link(word, kind, tuple(item.text() for item in items), negated)


def _regex(node: Node) -> re.Pattern[str]:
    try:
        return re.compile(node.text())
    except (re.error, RecursionError, OverflowError) as error:
        raise node.error(f"not a valid regular expression: {error}") from None
