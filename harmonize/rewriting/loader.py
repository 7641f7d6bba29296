"""Read rule files. A rule file is data: loading one runs no code."""

import os
from collections.abc import Iterable
from pathlib import Path

from harmonize.bundled_files import find_yaml
from harmonize.errors import HarmonizeError
from harmonize.rewriting.edits import fits
from harmonize.rewriting.examples import read_examples
from harmonize.rewriting.model import (
    NO_HEAD,
    Assignment,
    Edit,
    Link,
    Move,
    Pattern,
    Rehead,
    Rule,
    RuleSet,
    Swap,
)
from harmonize.rewriting.patterns import (
    RuleFile,
    bound_name,
    field_hint,
    is_field,
    read_pattern,
    read_words,
    reference,
)
from harmonize.treebank.identity import Seen
from harmonize.treebank.ud_standard import TOKEN_FIELDS
from harmonize.yamltree import Node, parse_yaml, read_yaml, require_version

FORMAT_VERSION = 1
FILE_KEYS = ("version", "description", "labels", "rules", "examples", "learned_from")
NOTE_KEYS = ("description", "evidence", "warning")
RULE_KEYS = ("name", *NOTE_KEYS, "match", "without", "set", "swap", "move", "rehead", "examples")
REHEAD_CHOICES = {"head": ("first", "last"), "shape": ("bouquet", "chain"), "dependents": ("stay", "move")}

RuleSource = RuleSet | str | os.PathLike[str]
Rules = RuleSource | Iterable[RuleSource]


def load_rules(rules: Rules) -> RuleSet:
    """Load a path, a bundled name or YAML text of several lines. A list of them is chained in order."""
    if isinstance(rules, RuleSet):
        return rules
    if isinstance(rules, str) and "\n" in rules:
        return read_rules(parse_yaml(rules, "<rules>"))
    if isinstance(rules, str | os.PathLike):
        path = find_yaml(rules, "rules")
        return read_rules(read_yaml(path), path)
    chain = [load_rules(part) for part in rules]
    if len(chain) == 1:
        return chain[0]
    return RuleSet(
        tuple(rule for part in chain for rule in part.rules),
        " ".join(part.description for part in chain),
        paths=tuple(path for part in chain for path in part.paths),
        learned_from=tuple(seen for part in chain for seen in part.learned_from),
    )


def load_patterns(pattern: Rules) -> RuleSet:
    """Like `load_rules`, but also a ``match`` mapping written inline, alone or with ``without``."""
    if not isinstance(pattern, str) or "\n" in pattern or ("{" not in pattern and ": " not in pattern):
        return load_rules(pattern)
    if os.path.exists(pattern):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return load_rules(pattern)
    node, file = parse_yaml(pattern, "<pattern>"), RuleFile(Path())
    if "match" not in node.mapping():
        return RuleSet((Rule("pattern", read_pattern(node, node.get(""), file)),))
    node.mapping(("match", "without", "labels"))
    file.labels = frozenset(node.get("labels").texts())
    return RuleSet((Rule("pattern", read_pattern(node.get("match"), node.get("without"), file)),))


def read_rules(root: Node, path: Path | None = None) -> RuleSet:
    if isinstance(root.value, list):
        raise root.error("a rule file starts with 'rules:', with the list of rules below it")
    require_version(root, FORMAT_VERSION).mapping(FILE_KEYS, required=["rules"])
    file = RuleFile(path.parent if path else Path(), frozenset(root.get("labels").texts()))
    rules: dict[str, Rule] = {}
    for node in root.get("rules").items():
        rule = _read_rule(node, file)
        if rules.setdefault(rule.name, rule) is not rule:
            raise node.error(f"the rule on line {rules[rule.name].line} is also named '{rule.name}'")
    paths = (*([path] if path else []), *file.word_lists)
    description = root.get("description").text().strip()
    learned_from = tuple(map(_read_seen, root.get("learned_from").items()))
    return RuleSet(
        tuple(rules.values()), description, read_examples(root.get("examples")), paths, learned_from
    )


def _read_seen(node: Node) -> Seen:
    keys = node.mapping(("treebank", "files", "sentences"), required=("treebank", "sentences"))
    try:
        return Seen.decode(keys["treebank"].text(), node.get("files").texts(), keys["sentences"].text())
    except ValueError:
        raise keys["sentences"].error("these fingerprints are damaged; learn the rules again") from None


def _read_rule(node: Node, file: RuleFile) -> Rule:
    keys = node.mapping(RULE_KEYS, required=["name", "match"])
    pattern = read_pattern(keys["match"], node.get("without"), file)
    edits: list[Edit] = [_read_move(move, pattern, file) for move in node.get("move").items()]
    if "rehead" in keys:
        edits.append(_read_rehead(keys["rehead"], pattern, file))
    if "swap" in keys:
        edits.append(_read_swap(keys["swap"], pattern))
    for word, values in node.get("set").mapping().items():
        bound_name(Node("", values.file, values.key_line or values.line), word, pattern.names)
        edits += [_read_assignment(word, *item, pattern, file) for item in values.mapping().items()]
    description, evidence, warning = (node.get(key).text().strip() for key in NOTE_KEYS)
    examples = read_examples(node.get("examples"))
    name = keys["name"].text()
    return Rule(name, pattern, tuple(edits), description, evidence, warning, examples, node.file, node.line)


def _read_assignment(word: str, field: str, node: Node, pattern: Pattern, file: RuleFile) -> Assignment:
    if not is_field(field):
        raise node.key_error(f"unknown key '{field}'. {field_hint(field)}")
    if field in ("id", *TOKEN_FIELDS) or field.startswith("comment."):
        raise node.key_error(f"'{field}' cannot be set: rules keep the words, their order and the comments")
    if isinstance(node.value, dict):
        if stray := [key for key in node.value if key[:1].isupper()]:
            raise node.error(f"for one key of {field}, write '{field}.{stray[0]}: VALUE'")
        source, copied = reference(node.mapping(["copy"], required=["copy"])["copy"], field, pattern.names)
        if field == "head" and copied != "head":
            raise node.error("a head can only be copied from a head")
        return Assignment(word, field, source, copied)
    if field == "head":
        if node.text() == word:
            raise node.error(f"'{word}' cannot be its own head")
        target = NO_HEAD if node.text() == NO_HEAD else bound_name(node, node.text(), pattern.names)
        return Assignment(word, field, target)
    if not fits(field, file.check_label(node, field)):
        raise node.error(f"{node.text()!r} cannot stand in {field}: it has white space or a '|'")
    return Assignment(word, field, node.text())


def _read_swap(node: Node, pattern: Pattern) -> Swap:
    names = [bound_name(item, item.text(), pattern.names) for item in node.items()]
    for link in pattern.links if len(names) == 2 else ():
        if link.kind == "head" and not link.negated and sorted([link.word, *link.others]) == sorted(names):
            return Swap(link.word, link.others[0])
    raise node.error("'swap' takes a word and its head: with 'w: {head: h}' under 'match', 'swap: [w, h]'")


def _read_move(node: Node, pattern: Pattern, file: RuleFile) -> Move:
    keys = node.mapping(("from", "to", "where"), required=("from", "to"))
    source, target = (bound_name(keys[key], keys[key].text(), pattern.names) for key in ("from", "to"))
    moved = "moved word"  # no user's name has a space
    chosen = read_words({moved: node.get("where")}, pattern.names, file)
    links = (Link(moved, "head", (source,)), *chosen.links)
    return Move(Pattern(pattern.names, (moved,), chosen.conditions, links, chosen.without), target)


def _read_rehead(node: Node, pattern: Pattern, file: RuleFile) -> Rehead:
    keys = node.mapping(("word", "deprel", "udeprel", *REHEAD_CHOICES), ("word", "head", "dependents"))
    word = bound_name(keys["word"], keys["word"].text(), pattern.names)
    labels = {key: value for key, value in keys.items() if key in ("deprel", "udeprel")}
    arcs = read_words({word: Node(labels, node.file, node.line)}, (), file)
    if not arcs.conditions or arcs.links:
        raise HarmonizeError("'rehead' needs the group's label, as in 'udeprel: flat'", node.file, node.line)
    head, shape, dependents = (node.get(k, of[0]).choice(of, k) for k, of in REHEAD_CHOICES.items())
    return Rehead(word, arcs.conditions, head == "first", shape == "chain", dependents == "move")
