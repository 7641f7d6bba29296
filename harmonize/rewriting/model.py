"""Patterns, edits and rules as the loader hands them to the engine."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from harmonize.rewriting.places import NOWHERE, Address, Places
from harmonize.treebank.column import Column
from harmonize.treebank.identity import Seen

NO_HEAD = "0"  # stands where a word's name would, as in ``head: 0``
TREE_FIELDS = ("head", "deprel", "udeprel", "edeprel")
LINKS = ("head", "ancestor", "before", "after", "just_before", "just_after", "same_token")
NEAREST = {"nearest_before": ("before", "after"), "nearest_after": ("after", "before")}
# The keys of a rule that decide what it does to a sentence, and so make its default id.
ACTION_KEYS = (
    *("match", "without", "set", "map", "swap", "move", "rehead", "edges"),
    *("split", "merge", "add_token", "change_text", "fix_punctuation"),
)
_READ_BY_LINK = {"head": "head", "ancestor": "head", "same_token": "token_part", "edge": "deps"}

Accepts = Callable[[str], object]


class FieldOf(NamedTuple):
    word: str
    field: str


@dataclass(frozen=True, eq=False)
class Value:
    """Text made of literal pieces and fields of the match, and then put through some string edits."""

    pieces: tuple[str | FieldOf, ...]
    edit: Callable[[str], str] | None = None
    trusted: bool = False  # it needs no check: a checked literal, or what the same column already holds

    @property
    def reads(self) -> list[FieldOf]:
        return [piece for piece in self.pieces if isinstance(piece, FieldOf)]


@dataclass(frozen=True, eq=False)
class Condition:
    """A test on one field of one word."""

    word: str
    field: str
    accepts: Accepts
    negated: bool = False

    @property
    def reads(self) -> list[FieldOf]:
        return [FieldOf(self.word, self.field)]


@dataclass(frozen=True, eq=False)
class Link:
    """``word`` stands in the relation ``kind`` to any of ``others``.

    The kind is one of `LINKS`; or ``same``, which compares ``fields`` of the two words; or ``edge``,
    an enhanced edge whose label meets the conditions in ``label``.
    """

    word: str
    kind: str
    others: tuple[str, ...]
    negated: bool = False
    fields: tuple[str, str] = ("", "")
    label: tuple[Condition, ...] = ()

    @property
    def reads(self) -> list[FieldOf]:
        own, theirs = self.fields if self.kind == "same" else (_READ_BY_LINK.get(self.kind, "id"),) * 2
        return [FieldOf(self.word, own), *(FieldOf(name, theirs) for name in self.others if name != NO_HEAD)]


@dataclass(frozen=True, eq=False)
class Either:
    """All the tests of at least one option hold."""

    options: tuple[tuple["Test", ...], ...]

    @property
    def reads(self) -> list[FieldOf]:
        return [read for option in self.options for test in option for read in test.reads]


@dataclass(frozen=True, eq=False)
class Lookup:
    """A table of values. As a test it asks for a row, and as an edit it sets that row's values."""

    keys: tuple[Value, ...]
    rows: Mapping[tuple[str, ...], int]  # the number of the row with these keys
    targets: Mapping[FieldOf, Column]  # each row's new value; empty to leave the field alone

    @property
    def reads(self) -> list[FieldOf]:
        return [read for key in self.keys for read in key.reads]


Joint = Link | Either | Lookup  # a test that may need several words to be bound
Test = Condition | Joint


@dataclass(frozen=True, eq=False)
class Pattern:
    outer: tuple[str, ...]  # names that an enclosing pattern has bound
    names: tuple[str, ...]
    conditions: tuple[Condition, ...]
    links: tuple[Joint, ...]
    without: tuple["Pattern", ...] = ()

    @cached_property
    def reads(self) -> list[FieldOf]:
        parts: list[Test | Pattern] = [*self.conditions, *self.links, *self.without]
        return [read for part in parts for read in part.reads]


@dataclass(frozen=True)
class Assignment:
    word: str
    field: str
    value: Value


@dataclass(frozen=True)
class Attach:
    """``word`` gets ``other`` as its head, or as a ``sibling``."""

    word: str
    other: str
    sibling: bool = False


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


@dataclass(frozen=True)
class SetEdge:
    """The enhanced edges from ``head`` to ``word`` give way to one with ``label``, unless that is ``_``."""

    head: str
    word: str
    label: Value
    only: frozenset[str]  # the labels of the edges that give way; all do if this is empty


Edit = Assignment | Attach | Swap | Move | Rehead | Lookup | SetEdge


@dataclass(frozen=True)
class Split:
    word: str
    parts: tuple[str, ...]  # ``word`` is among them
    cut: Callable[[str], tuple[str, ...]] | None  # the parts' forms, from the word's
    token: bool


@dataclass(frozen=True)
class Merge:
    words: tuple[str, ...]
    into: str

    @property
    def lost(self) -> list[str]:
        """The names of the words that go."""
        return [name for name in self.words if name != self.into]


@dataclass(frozen=True)
class TargetExample:
    """A sentence of the treebank that a rule was learned from, which has what the rule brings about."""

    treebank: str
    word: Address
    conllu: bytes
    line: int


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
    data: Mapping[str, Any] = field(default_factory=dict, repr=False)  # the rule as written, all values text
    edits: tuple[Edit, ...] = ()  # where two write one cell, the later wins
    split: Split | None = None
    merge: Merge | None = None
    add_token: tuple[str, ...] = ()
    change_text: bool = False
    fix_punctuation: str = ""  # nearby or matched
    enabled: bool = True
    exempt: Places = NOWHERE
    accepted: bool = False  # a person has approved the whole rule; the engine reads neither this nor the next
    accepted_at: Places = NOWHERE  # or its edits at these places
    needs: tuple[str, ...] = ()
    keep_valid: bool = False
    allow: frozenset[str] = frozenset()  # the validator's tests that the rule may fail
    language: str = ""
    labels: frozenset[str] = frozenset()  # tags, relations and features outside UD that it may write
    finding: str = ""
    description: str = ""
    evidence: str = ""
    numbers: Mapping[str, float] = field(default_factory=dict)  # the evidence's named figures
    warning: str = ""
    examples: tuple[RuleExample, ...] = ()
    target_examples: tuple[TargetExample, ...] = ()
    file: str = ""
    line: int = 1

    @cached_property
    def id(self) -> str:
        """As written, or else a checksum that comments, layout, name and notes do not enter."""
        return self.data.get("id") or self.checksum

    @cached_property
    def checksum(self) -> str:
        """Of the pattern and the edits. For a repeat of an earlier rule, with the number in its id."""
        action = [list(self.pattern.names), {key: self.data[key] for key in ACTION_KEYS if key in self.data}]
        checksum = f"{zlib.crc32(json.dumps(action, sort_keys=True).encode()):08x}"
        written: str = self.data.get("id", "")
        return written if written.startswith(f"{checksum}-") else checksum

    @cached_property
    def unrestricted(self) -> "Rule":
        """The rule as it would run if it were on and had no exceptions."""
        return replace(self, enabled=True, exempt=NOWHERE) if self.exempt or not self.enabled else self

    @cached_property
    def reads(self) -> list[FieldOf]:
        values = [edit.value for edit in self.edits if isinstance(edit, Assignment)]
        return [*self.pattern.reads, *(read for value in values for read in value.reads)]

    @cached_property
    def sets(self) -> list[FieldOf]:
        """The fields that ``set`` and ``map`` name."""
        return [target for edit in self.edits for target in _targets(edit)]

    @cached_property
    def writes(self) -> frozenset[str]:
        """The columns that the edits name. DEPS and spacing may follow as well."""
        columns = {column_of(target.field) for target in self.sets}
        if self.fix_punctuation or any(isinstance(edit, Swap | Move | Rehead) for edit in self.edits):
            columns |= {"head", "deprel"}
        if any(isinstance(edit, SetEdge) for edit in self.edits):
            columns.add("deps")
        return frozenset(columns)

    @cached_property
    def uses_tree(self) -> bool:
        fields = {each.field for each in (*self.reads, *self.sets)}
        return not (fields | self.writes).isdisjoint(TREE_FIELDS)


@dataclass(frozen=True)
class RuleSet:
    """The rules of one file, or of several in a chain."""

    rules: tuple[Rule, ...]
    description: str = ""
    examples: tuple[RuleExample, ...] = ()
    paths: tuple[Path, ...] = ()  # the rule files and the word lists that they name
    learned_from: tuple[Seen, ...] = ()  # what a learner read to write them


def _targets(edit: Edit) -> Iterator[FieldOf]:
    match edit:
        case Assignment(word, name):
            yield FieldOf(word, name)
        case Attach(word):
            yield FieldOf(word, "head")
        case Lookup():
            yield from edit.targets


def column_of(field: str) -> str:
    return {"udeprel": "deprel", "edeprel": "deps"}.get(field, field.partition(".")[0])
