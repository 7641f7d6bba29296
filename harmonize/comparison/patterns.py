"""Write a context as a pattern of the rule language."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from harmonize.comparison.attributes import ANY_RELATION
from harmonize.comparison.corpus import ABSENT, DEPENDENT_ROLES
from harmonize.comparison.sites import PLACEMENTS, Condition

Words = dict[str, dict[str, Any]]  # for each word's name, its conditions and links

# How each role that a choice does not name itself is tied to the word.
_TIES: dict[str, Words] = {
    "head": {"word": {"head": "head"}, "head": {}},
    "previous": {"previous": {"just_before": "word"}},
    "next": {"next": {"just_after": "word"}},
    "head_subject": {
        "word": {"head": "head"},
        "head": {},
        "head_subject": {"head": "head", "udeprel": "nsubj"},
    },
    **{
        role: {role: {"head": "word", "udeprel": list(relations) if relations[1:] else relations[0]}}
        for role, relations in DEPENDENT_ROLES.items()
    },
}
_DEPENDENT = "_dependent"
_SHAPES = {"capitalised": r"\p{Lu}", "digits": r"\d", "plain": r"[^\p{Lu}\d]"}


@dataclass
class PatternDraft:
    """``match`` and ``without`` as a rule file holds them."""

    match: Words = field(default_factory=dict)
    without: list[Words] = field(default_factory=list)

    def data(self) -> dict[str, Any]:
        data = {"match": self.match} | ({"without": self.without} if self.without else {})
        return json.loads(json.dumps(data))  # a copy without shared parts, which YAML would write as aliases

    def match_each_site_once(self) -> None:
        """`search` counts every way to bind the names, so a dependent that only has to exist is the first."""
        for name, fields in self.match.items():
            if name.endswith(_DEPENDENT) or name in DEPENDENT_ROLES:
                same_kind = {key: fields[key] for key in ("head", "udeprel") if key in fields}
                self.without.append({"earlier": same_kind | {"before": name}})

    def add(self, words: Words) -> None:
        """Name further words, or add to the conditions of known ones."""
        for name, fields in words.items():
            known = self.match.setdefault(name, {})
            for key, value in fields.items():
                if known.setdefault(key, value) != value:  # a mapping has room for one condition per key
                    self.without.append({name: {key: _negation(value)}})
        self._name_each_dependent_once()

    def _name_each_dependent_once(self) -> None:
        """Two names are two words, so a dependent that only has to exist gives way to its role."""
        for role, relations in DEPENDENT_ROLES.items():
            if role not in self.match:
                continue
            for relation in relations:
                dependent = self.match.get(relation + _DEPENDENT, {})
                if dependent.get("head") == self.match[role].get("head", ""):
                    del self.match[relation + _DEPENDENT]
                    self.match[role]["udeprel"] = relation

    def require(self, condition: Condition) -> None:
        """Make the pattern match only where the condition holds, and name the words that it needs."""
        role, _, attribute = condition.property.partition(".")
        placement, _, other = attribute.partition(".")
        tie = _TIES.get(other if placement in PLACEMENTS else role, {})
        present = replace(condition, values=tuple(value for value in condition.values if value != ABSENT))
        accepts_absent = (ABSENT in condition.values) != condition.negated
        if tie and accepts_absent:  # so the only thing to ask is that no such word breaks the condition
            breaking = PatternDraft()
            breaking.add(tie)
            breaking._restrict(role, attribute, replace(present, negated=not present.negated))
            if not breaking.without:
                self.without.append(breaking.match)
                return
        self.add(tie)
        self._restrict(role, attribute, present)

    def _restrict(self, role: str, attribute: str, condition: Condition) -> None:
        values, negated = list(condition.values), condition.negated
        if not values:
            return
        kind, _, detail = attribute.partition(".")
        if kind == "has":
            dependent = {"head": role} | ({} if detail == ANY_RELATION else {"udeprel": detail})
            words = {detail + _DEPENDENT: dependent}
            if (values == ["yes"]) != negated:
                self.add(words)
            else:
                self.without.append(words)
        elif kind in PLACEMENTS:
            first = (values == PLACEMENTS[kind][:1]) != negated
            self._place(role, detail, kind, first)
        else:
            name, value = _field_test(attribute, values)
            self.add({role: {name: _negation(value) if negated else value}})

    def _place(self, word: str, other: str, placement: str, first: bool) -> None:
        """``first`` picks the first of the placement's two values: before, or adjacent."""
        apart = {word: {"just_before": {"not": other}, "just_after": {"not": other}}}
        if placement == "side":
            self.add({word: {"before" if first else "after": other}})
        elif first:
            self.without.append(apart)
        else:
            self.add(apart)


def _field_test(attribute: str, values: list[str]) -> tuple[str, Any]:
    if attribute == "ending":
        return "form", {"regex": f".*{_any_of([re.escape(value) for value in values])}"}
    if attribute == "shape":
        return "form", {"regex": f"{_any_of([_SHAPES[value] for value in values])}.*"}
    return attribute, values if values[1:] else values[0]


def _any_of(expressions: list[str]) -> str:
    return f"({'|'.join(expressions)})" if expressions[1:] else expressions[0]


def _negation(value: Any) -> Any:
    return value["not"] if isinstance(value, dict) and list(value) == ["not"] else {"not": value}
