"""A *site* is a place where a treebank makes a choice, and its *outcome* is what was chosen."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.corpus import ABSENT, NO_WORD, Corpus
from harmonize.comparison.statistics import crosstab
from harmonize.treebank.arrays import Bools, Ints, group, offsets
from harmonize.treebank.column import Column

# `role.attribute`, as in "head.upos"; or where one word stands in relation to another, as in
# "word.side.head" and "word.distance.head".
Property = str
PLACEMENTS = {"side": ["before", "after", ABSENT], "distance": ["adjacent", "apart", ABSENT]}
UNSEEN = -3  # in place of the code of an outcome that no site has


@dataclass(frozen=True)
class Condition:
    """A property has one of some values or, if negated, none of them."""

    property: Property
    values: tuple[str, ...]
    negated: bool = False
    unnamed: int = 0  # further values that a title leaves out

    def on(self, *attributes: str) -> bool:
        """Whether it tests one of these attributes, of any word."""
        return self.property.partition(".")[2] in attributes

    def lists_words(self) -> bool:
        """Whether it holds only for the forms or lemmas that it names."""
        return self.on(*LEXICAL) and not self.negated


Context = tuple[Condition, ...]


@dataclass(frozen=True)
class Outcomes:
    """Each site's outcome, as a code into a list of distinct values of the choice's own type."""

    codes: Ints
    values: list[Any]

    @classmethod
    def of(cls, make: Callable[..., Hashable], *columns: Column) -> "Outcomes":
        """``make`` is called once for each combination of the columns' values."""
        combination, samples = group(*(column.codes for column in columns))
        made = map(make, *(column.texts(samples) for column in columns))
        numbers: dict[Hashable, int] = {}
        codes = np.array([numbers.setdefault(value, len(numbers)) for value in made], np.int32)
        return cls(codes.take(combination), list(numbers))

    @cached_property
    def _code_of(self) -> dict[Any, int]:
        return dict(zip(self.values, range(len(self.values)), strict=True))

    def code(self, outcome: Any) -> int:
        return self._code_of.get(outcome, UNSEEN)

    def marked(self, codes: Ints | list[int]) -> Bools:
        """For each distinct outcome, whether its code is among these."""
        marked = np.zeros(len(self.values), bool)
        marked[codes] = True
        return marked

    def by_frequency(self, codes: Ints) -> list[Any]:
        """The distinct outcomes behind some codes, the commonest first."""
        counts = np.bincount(codes)
        used = counts.nonzero()[0]
        return [self.values[code] for code in used[(-counts[used]).argsort(kind="stable")].tolist()]


@dataclass(eq=False)
class Sites:
    """All the sites of one choice, in the order of the corpus. A site is known by its number."""

    corpus: Corpus
    words: Ints  # for each site, the row of the word whose annotation it is; its role is "word"
    outcomes: Outcomes
    roles: dict[str, Ints] = field(default_factory=dict)  # further words that define a site, by role
    own: dict[Property, Column] = field(default_factory=dict)  # properties that no single word has

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def group(self) -> Ints:
        return self.corpus.group.take(self.words)

    @cached_property
    def independent(self) -> Bools:
        return self.corpus.independent.take(self.words)

    @cached_property
    def bounds(self) -> Ints:
        """The first site of each group, then the number of sites."""
        return self.words.searchsorted(self.corpus.bounds)

    def outcome_of(self, site: int) -> Any:
        return self.outcomes.values[self.outcomes.codes[site]]

    def take(self, sites: Ints) -> "Sites":
        """Some of the sites, in ascending order, numbered anew."""
        outcomes = Outcomes(self.outcomes.codes[sites], self.outcomes.values)
        roles = {role: rows[sites] for role, rows in self.roles.items()}
        own = {name: column.take(sites) for name, column in self.own.items()}
        return Sites(self.corpus, self.words[sites], outcomes, roles, own)

    def in_group(self, group: int) -> Ints:
        return np.arange(self.bounds[group], self.bounds[group + 1])

    def with_outcome(self, outcomes: Bools, group: int | None = None) -> Ints:
        """The sites whose outcome is among those marked, in one group or in all."""
        order, starts = self._by_outcome
        first_group, end_group = (0, self.corpus.groups) if group is None else (group, group + 1)
        places = (outcomes.nonzero()[0] * self.corpus.groups).tolist()
        parts = [order[starts[place + first_group] : starts[place + end_group]] for place in places]
        return parts[0] if len(parts) == 1 else np.sort(np.concatenate([order[:0], *parts]))

    @cached_property
    def _by_outcome(self) -> tuple[Ints, Ints]:
        """The sites in the order of their outcomes' codes, and where each code starts in each group."""
        codes, count = self.outcomes.codes, len(self.outcomes.values)
        order = codes.astype(np.min_scalar_type(count)).argsort(kind="stable")  # small types sort fastest
        return order, offsets(crosstab(codes, self.group, shape=(count, self.corpus.groups)).ravel())

    def per_group(self, sites: Ints) -> Ints:
        """How many of some sites, in ascending order, each group has."""
        return np.diff(sites.searchsorted(self.bounds))

    def rows(self, role: str, sites: Ints | slice = slice(None)) -> Ints:
        """The word that plays a role at some sites. Roles that the choice does not name are the word's."""
        rows = self.roles.get(role, self.words)[sites]
        return rows if role == "word" or role in self.roles else self.corpus.neighbour(role).take(rows)

    def column(self, property: Property, sites: Ints | slice = slice(None)) -> Column:
        return self.columns([property], sites)[0]

    def columns(self, properties: Sequence[Property], sites: Ints | slice) -> list[Column]:
        """The values of several properties at some sites."""
        roles = {role for name in properties if name not in self.own for role in _parsed(name).roles}
        rows = {role: self.rows(role, sites).astype(np.intp, copy=False) for role in roles}
        return [
            self.own[name].take(sites) if name in self.own else _parsed(name).read(self.corpus, rows)
            for name in properties
        ]

    def texts(self, properties: Sequence[Property], sites: Ints) -> list[tuple[str, ...]]:
        """For each of some sites, its values of the properties."""
        return list(zip(*(column.texts() for column in self.columns(properties, sites)), strict=True))

    def count(self, property: Property, sites: Ints) -> Ints:
        """For each value of a property, how many of some sites have it."""
        column = self.column(property, sites)
        return np.bincount(column.codes, minlength=len(column.values))

    def meet(self, context: Iterable[Condition], sites: Ints) -> Bools:
        """For each of some sites, whether it meets every condition."""
        met = np.ones(len(sites), bool)
        for condition in context:
            column = self.column(condition.property, sites)
            accepted = np.full(len(column.values), condition.negated)
            accepted[column.codes_of(condition.values)] = not condition.negated
            met &= accepted.take(column.codes)
        return met

    def within(self, context: Iterable[Condition], sites: Ints) -> Ints:
        """Those of some sites that meet every condition."""
        for condition in context:
            sites = sites.compress(self.meet([condition], sites))
        return sites

    def cases(self, outcomes: Iterable[Any], context: Context = (), group: int | None = None) -> Ints:
        """The sites in a context that have one of some outcomes, in one group or in all."""
        codes = [code for outcome in outcomes if (code := self.outcomes.code(outcome)) != UNSEEN]
        return self.within(context, self.with_outcome(self.outcomes.marked(codes), group))


class _ParsedProperty(NamedTuple):
    attribute: str  # or one of `PLACEMENTS`
    roles: tuple[str, ...]  # two for a placement, and otherwise one

    def read(self, corpus: Corpus, rows: Mapping[str, Ints]) -> Column:
        """``rows`` has the words that play each role."""
        words = rows[self.roles[0]]
        if self.attribute not in PLACEMENTS:
            column = corpus[self.attribute]
            return column.with_codes(column.codes.take(words))
        others, values = rows[self.roles[1]], PLACEMENTS[self.attribute]
        is_second_value = words > others if self.attribute == "side" else abs(words - others) > 1
        codes = is_second_value.view(np.int8)
        codes[others == NO_WORD] = values.index(ABSENT)
        return Column(codes, values)


@cache
def _parsed(property: Property) -> _ParsedProperty:
    role, _, attribute = property.partition(".")
    placement, _, other_role = attribute.partition(".")
    if placement in PLACEMENTS:
        return _ParsedProperty(placement, (role, other_role))
    return _ParsedProperty(attribute, (role,))
