"""Patterns, edits and rules as the loader hands them to the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harmonize.treebank.identity import Seen

NO_HEAD = "0"  # stands where a word's name would, as in ``head: 0``
TREE_FIELDS = ("head", "deprel", "udeprel")
LINKS = ("head", "ancestor", "before", "after", "just_before", "just_after", "same_token")
NEAREST = {"nearest_before": ("before", "after"), "nearest_after": ("after", "before")}


@dataclass(frozen=True, eq=False)
class Condition:
    """A test on one field of one word."""

    word: str
    field: str
    accepts: Callable[[str], object]
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Link:
    """``word`` stands in the relation ``kind`` to any of ``others``.

    The kind is one of `LINKS`, or ``same``, which compares ``fields`` of the two words.
    """

    word: str
    kind: str
    others: tuple[str, ...]
    negated: bool = False
    fields: tuple[str, str] = ("", "")

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({self.word, *self.others} - {NO_HEAD})


@dataclass(frozen=True, eq=False)
class Pattern:
    outer: tuple[str, ...]  # names that an enclosing pattern has bound
    names: tuple[str, ...]
    conditions: tuple[Condition, ...]
    links: tuple[Link, ...]
    without: tuple["Pattern", ...] = ()

    @cached_property
    def uses_tree(self) -> bool:
        return (
            any(condition.field in TREE_FIELDS for condition in self.conditions)
            or any(k.kind in ("head", "ancestor") or set(k.fields) & set(TREE_FIELDS) for k in self.links)
            or any(clause.uses_tree for clause in self.without)
        )


@dataclass(frozen=True)
class Assignment:
    """``word.field`` becomes ``value``, or a copy of the field ``copied`` of the word named ``value``."""

    word: str
    field: str
    value: str
    copied: str | None = None


@dataclass(frozen=True)
class Swap:
    dependent: str
    head: str


@dataclass(frozen=True)
class Move:
    """Reattach every word that ``dependents`` binds to ``to``."""

    dependents: Pattern
    to: str


@dataclass(frozen=True)
class Rehead:
    word: str
    arcs: tuple[Condition, ...]
    first: bool
    chain: bool
    move_dependents: bool


Edit = Assignment | Swap | Move | Rehead


@dataclass(frozen=True)
class RuleExample:
    """CoNLL-U before and after. If the two are the same object, the rule must not change it."""

    before: bytes
    after: bytes
    line: int


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    pattern: Pattern
    edits: tuple[Edit, ...] = ()  # where two write one cell, the later wins
    description: str = ""
    evidence: str = ""
    warning: str = ""
    examples: tuple[RuleExample, ...] = ()
    file: str = ""
    line: int = 1

    @cached_property
    def writes(self) -> frozenset[str]:
        """The columns that the edits can change."""
        columns: set[str] = set()
        for edit in self.edits:
            columns |= {column_of(edit.field)} if isinstance(edit, Assignment) else {"head", "deprel"}
        return frozenset(columns)

    @cached_property
    def uses_tree(self) -> bool:
        return self.pattern.uses_tree or bool(self.writes & {"head", "deprel"})


@dataclass(frozen=True)
class RuleSet:
    """The rules of one file, or of several in a chain."""

    rules: tuple[Rule, ...]
    description: str = ""
    examples: tuple[RuleExample, ...] = ()
    paths: tuple[Path, ...] = ()  # the rule files and the word lists that they name
    learned_from: tuple[Seen, ...] = ()  # what a learner read to write them


def column_of(field: str) -> str:
    return "deprel" if field == "udeprel" else field.partition(".")[0]
