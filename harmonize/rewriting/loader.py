"""Read rule files. A rule file is data: loading one runs no code."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from harmonize.bundled_files import find_yaml
from harmonize.rewriting.edit_reader import narrowed, read_edits, read_merge, read_neighbours, read_split
from harmonize.rewriting.examples import read_examples, read_target_examples
from harmonize.rewriting.grammar import FILE, FORMAT_VERSION, INLINE_PATTERN
from harmonize.rewriting.model import FieldOf, Rule, RuleSet
from harmonize.rewriting.patterns import read_pattern
from harmonize.rewriting.places import Places
from harmonize.rewriting.rule_file import RuleFile
from harmonize.treebank.identity import Seen
from harmonize.yamltree import Node, as_node, parse_yaml, read_yaml, require_version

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


def build_rules(data: Mapping[str, Any]) -> RuleSet:
    """Rules from plain data in the shape of a rule file. Labels outside UD need not be declared."""
    return read_rules(as_node(dict(data), "<rules>"), adopt_labels=True)


def load_patterns(pattern: Rules) -> RuleSet:
    """Like `load_rules`, but also a ``match`` mapping written inline, alone or with ``without``."""
    if not isinstance(pattern, str) or "\n" in pattern or ("{" not in pattern and ": " not in pattern):
        return load_rules(pattern)
    if os.path.exists(pattern):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return load_rules(pattern)
    node = parse_yaml(pattern, "<pattern>")
    if "match" not in node.mapping():
        node = Node({"match": node}, node.file, node.line)
    INLINE_PATTERN.check(node, "")
    file = RuleFile(Path(), set(node.get("labels").texts()))
    rule = Rule(
        "pattern", read_pattern(node.get("match"), node.get("without"), file), labels=frozenset(file.labels)
    )
    return RuleSet((rule,), paths=file.lists)


def read_rules(root: Node, path: Path | None = None, *, adopt_labels: bool = False) -> RuleSet:
    if isinstance(root.value, dict):
        require_version(root, FORMAT_VERSION)
    FILE.check(root, "")
    file = RuleFile(path.parent if path else Path(), set(root.get("labels").texts()), adopt_labels)
    rules = [_read_rule(node, root, file) for node in root.get("rules").items()]
    _refuse_repeats(rules, root.get("rules").items())
    return RuleSet(
        tuple(rules),
        root.get("description").text().strip(),
        read_examples(root.get("examples")),
        (*([path] if path else []), *file.lists),
        tuple(map(_read_seen, root.get("learned_from").items())),
    )


def _refuse_repeats(rules: list[Rule], nodes: list[Node]) -> None:
    for key, phrase in (("name", "is also named"), ("id", "also has the id")):
        first: dict[str, Rule] = {}
        for rule, node in zip(rules, nodes, strict=True):
            if key in rule.data and (other := first.setdefault(rule.data[key], rule)) is not rule:
                raise node.error(f"the rule on line {other.line} {phrase} '{rule.data[key]}'")


def _read_seen(node: Node) -> Seen:
    keys = node.mapping()
    try:
        return Seen.decode(keys["treebank"].text(), node.get("files").texts(), keys["sentences"].text())
    except ValueError:
        raise keys["sentences"].error("these fingerprints are damaged; learn the rules again") from None


def _read_rule(node: Node, root: Node, file: RuleFile) -> Rule:
    keys = node.mapping()
    pattern = read_pattern(keys["match"], node.get("without"), file)
    if len(keys.keys() & {"split", "merge", "add_token"}) > 1:
        raise node.error("a rule can have only one of split, merge and add_token; write two rules")
    split = read_split(keys["split"], pattern.names) if "split" in keys else None
    names = tuple(dict.fromkeys((*pattern.names, *(split.parts if split else ()))))
    edits = tuple(read_edits(node, pattern, names, file))
    evidence, numbers = _read_evidence(node.get("evidence"))
    accepted = node.get("accepted", "false")
    is_whole = not isinstance(accepted.value, dict)
    rule = Rule(
        name=keys["name"].text(),
        pattern=narrowed(pattern, edits, split),
        data=node.plain(),
        edits=edits,
        split=split,
        merge=read_merge(keys["merge"], names) if "merge" in keys else None,
        add_token=read_neighbours(keys["add_token"], names) if "add_token" in keys else (),
        change_text=node.get("change_text", "false").flag(),
        fix_punctuation=node.get("fix_punctuation").text(),
        enabled=node.get("enabled", "true").flag(),
        exempt=Places.read(node.get("except")),
        accepted=is_whole and accepted.flag(),
        accepted_at=Places() if is_whole else Places.read(accepted),
        needs=tuple(node.get("needs").texts()),
        keep_valid=keys.get("keep_valid", root.get("keep_valid", "false")).flag(),
        allow=frozenset(node.get("allow").texts()),
        language=root.get("language").text(),
        labels=frozenset(file.labels),
        finding=node.get("finding").text(),
        description=node.get("description").text().strip(),
        evidence=evidence,
        numbers=numbers,
        warning=node.get("warning").text().strip(),
        examples=read_examples(node.get("examples")),
        target_examples=read_target_examples(node.get("target_examples")),
        file=node.file,
        line=node.line,
    )
    if rule.fix_punctuation == "matched" and (edits or split or rule.merge or rule.add_token):
        raise keys["fix_punctuation"].error(
            "'matched' is a rule's only edit; with other edits, write 'nearby'"
        )
    if split and not split.cut and (bare := [p for p in split.parts if FieldOf(p, "form") not in rule.sets]):
        raise keys["split"].error(f"'{bare[0]}' has no form; give 'split' a regex, or use 'set' or 'map'")
    return rule


def _read_evidence(node: Node) -> tuple[str, dict[str, float]]:
    if not isinstance(node.value, dict):
        return node.text().strip(), {}
    numbers = {name: value.number() for name, value in node.value.items() if name != "summary"}
    whole = {name: int(number) for name, number in numbers.items() if number.is_integer()}
    return node.get("summary").text().strip(), numbers | whole
