"""Read the ``match`` and ``without`` parts of a rule, once `grammar` has checked their shape."""

from dataclasses import replace
from functools import lru_cache

from harmonize.rewriting.model import LINKS, NEAREST, NO_HEAD, Condition, Either, Link, Pattern, Test
from harmonize.rewriting.regexes import REMEMBERED, Regex
from harmonize.rewriting.rule_file import NAME, RuleFile, bound_name
from harmonize.yamltree import Node

MAX_NAMES = 32
MAX_CLAUSES = 1000
_CHEAP_FIRST = {"deprel": 0, "udeprel": 1, "upos": 2}  # few distinct values, and they rule out most words


def read_pattern(match: Node, without: Node, file: RuleFile) -> Pattern:
    pattern = _read_clause(match, (), file)
    if len(without.items()) > MAX_CLAUSES:
        raise without.error(f"more than {MAX_CLAUSES} 'without' clauses")
    clauses = [_read_clause(clause, pattern.names, file) for clause in without.items()]
    return replace(pattern, without=(*pattern.without, *clauses))


def check_name(node: Node, name: str) -> str:
    if not NAME.fullmatch(name):
        raise node.key_error(f"'{name}' cannot name a word; use letters, digits, - and _, then ': '")
    return name


def _read_clause(node: Node, outer: tuple[str, ...], file: RuleFile) -> Pattern:
    words = node.mapping()
    if not words:
        raise node.error("name at least one word here, as in 'w: {deprel: clf}'")
    return read_words({check_name(word, name): word for name, word in words.items()}, outer, file)


def read_words(words: dict[str, Node], outer: tuple[str, ...], file: RuleFile) -> Pattern:
    names = tuple(name for name in words if name not in outer)
    if len(names) > MAX_NAMES:
        raise words[names[MAX_NAMES]].key_error(f"a pattern can name at most {MAX_NAMES} words")
    scope = (*outer, *names)
    tests: list[Test] = []
    without = []
    for name, word in words.items():
        own = _read_word(name, word, scope, file)
        tests += own
        for key in sorted(NEAREST.keys() & word.mapping().keys()):
            without.append(_nearer_word(name, own, NEAREST[key][1], scope))
    return replace(_pattern(outer, names, tests), without=tuple(without))


def _nearer_word(name: str, tests: list[Test], side: str, scope: tuple[str, ...]) -> Pattern:
    """'Nearest' means that no unnamed word which passes the same tests lies on that side of the word."""
    rival = f"{name} nearer"
    same_tests = [_renamed(test, rival) for test in tests]
    return _pattern(scope, (rival,), [*same_tests, Link(rival, side, (name,))])


def _pattern(outer: tuple[str, ...], names: tuple[str, ...], tests: list[Test]) -> Pattern:
    conditions = [test for test in tests if isinstance(test, Condition)]
    conditions.sort(key=lambda condition: _CHEAP_FIRST.get(condition.field, len(_CHEAP_FIRST)))
    links = tuple(test for test in tests if not isinstance(test, Condition))
    return Pattern(outer, names, tuple(conditions), links)


def _renamed(test: Test, word: str) -> Test:
    if isinstance(test, Either):
        return Either(tuple(tuple(_renamed(each, word) for each in option) for option in test.options))
    assert isinstance(test, Condition | Link)
    return replace(test, word=word)


def _read_word(word: str, node: Node, scope: tuple[str, ...], file: RuleFile) -> list[Test]:
    tests: list[Test] = []
    for key, value in node.mapping().items():
        if key == "any":
            tests.append(_read_options(word, value, scope, file))
        elif key in NEAREST:
            tests.append(_link(word, NEAREST[key][0], value, scope, negated=False))
        else:
            if key not in (*LINKS, "edge"):
                file.check_field(value, key)
            tests += _read_tests(word, key, value, scope, file, negated=False)
    return tests


def _read_options(word: str, node: Node, scope: tuple[str, ...], file: RuleFile) -> Either:
    options = [option.mapping() for option in node.items()]
    if not isinstance(node.value, list) or not options or not all(options):
        raise node.error("'any' takes a list of alternatives, as in 'any: [{lemma: be}, {upos: AUX}]'")
    if any(NEAREST.keys() & option.keys() for option in options):
        raise node.error("nearest_before and nearest_after cannot stand inside 'any'")
    return Either(tuple(tuple(_read_word(word, option, scope, file)) for option in node.items()))


def _read_tests(
    word: str, key: str, node: Node, scope: tuple[str, ...], file: RuleFile, negated: bool
) -> list[Test]:
    """The tests that one key of a word makes."""
    if not isinstance(node.value, dict):
        if key in (*LINKS, "edge"):
            return [_link(word, key, node, scope, negated)]
        values = frozenset(file.wanted(item, key) for item in _alternatives(node, key))
        return [Condition(word, key, values.__contains__, negated)]
    if key == "edge" and "not" not in node.value:
        return [_read_edge(word, node, scope, file, negated)]
    if not node.value or (len(node.value) > 1 and (negated or key == "edge")):
        raise node.error("expected a value, a list, or one of: not, regex, file, same")
    tests: list[Test] = []
    for operator, operand in node.value.items():
        if operator == "not":
            tests += _read_tests(word, key, operand, scope, file, not negated)
        elif operator == "same":
            other = file.reference(operand, operand.text(), scope, key)
            tests.append(Link(word, "same", (other.word,), negated, (key, other.field)))
        elif operator == "file":
            listed = frozenset(row.texts()[0] for row in file.rows(operand, 1))
            tests.append(Condition(word, key, listed.__contains__, negated))
        else:
            regex = Regex(operand, operand.text())
            tests.append(Condition(word, key, lru_cache(REMEMBERED)(regex.match), negated))
    return tests


def _read_edge(word: str, node: Node, scope: tuple[str, ...], file: RuleFile, negated: bool) -> Link:
    keys = node.mapping(required=["from"])
    tests = (
        _read_tests(word, "edeprel", keys["deprel"], scope, file, negated=False) if "deprel" in keys else []
    )
    label = tuple(test for test in tests if isinstance(test, Condition))
    if len(label) < len(tests):
        raise node.error("the label of an edge cannot be compared with 'same'")
    return replace(_link(word, "edge", keys["from"], scope, negated), label=label)


def _alternatives(node: Node, key: str) -> list[Node]:
    if node.value == []:
        raise node.error(f"the list for '{key}' is empty, so nothing can match")
    return node.value if isinstance(node.value, list) else [node]


def _link(word: str, kind: str, node: Node, scope: tuple[str, ...], negated: bool) -> Link:
    items = _alternatives(node, kind)
    for item in items:
        if item.text() == word:
            raise item.error(f"'{word}' cannot be its own '{kind}'; name another word")
        if kind not in ("head", "edge") or item.text() != NO_HEAD:
            bound_name(item, item.text(), scope)
    return Link(word, kind, tuple(item.text() for item in items), negated)
