"""A site is a place where a treebank makes one annotation choice: its outcome."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from harmonize.induction.corpus import Corpus
from harmonize.treebank.arrays import Bools, Ints, group
from harmonize.treebank.column import Column

Template = tuple[str, ...]  # feature names; a rule may list several values of the last one
Context = tuple[tuple[str, tuple[int, ...]], ...]  # each feature with the codes that it may have

OTHER = "?"  # the outcome where a shared sentence differs in a way that this kind of site cannot express


@dataclass(eq=False)
class Sites:
    """Features are named ``role.property``, or are one of the site's own ``geometry``."""

    corpus: Corpus
    roles: dict[str, Ints]
    geometry: dict[str, Column]
    outcome: Column
    side: Ints
    fold: Ints
    unpaired: "Sites | None" = (
        None  # set where the target's sites are the source's own, as the target has them
    )
    _features: dict[str, Column] = field(default_factory=dict)
    _bases: dict[Context, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.side)

    @property
    def paired(self) -> bool:
        return self.unpaired is not None

    def __getitem__(self, name: str) -> Column:
        if name in self.geometry:
            return self.geometry[name]
        if name not in self._features:
            role, _, attribute = name.partition(".")
            self._features[name] = self.corpus[attribute].take(self.roles[role])
        return self._features[name]

    def take(self, rows: Ints) -> "Sites":
        roles = {role: words[rows] for role, words in self.roles.items()}
        geometry = {name: column.take(rows) for name, column in self.geometry.items()}
        outcome = self.outcome.take(rows)
        return Sites(self.corpus, roles, geometry, outcome, self.side[rows], self.fold[rows], self.unpaired)

    def where(self, context: Context) -> Ints:
        """The sites in a context. Many contexts differ only in their last feature, so the rest is kept."""
        if not context:
            return np.arange(len(self))
        if (base := context[:-1]) not in self._bases:
            self._bases[base] = self.where(base)
        (name, codes), rows = context[-1], self._bases[base]
        allowed = np.zeros(len(self[name].values), bool)
        allowed[list(codes)] = True
        return rows[allowed.take(self[name].codes.take(rows))]

    @cached_property
    def part(self) -> Ints:
        """Side and fold as one number."""
        return self.side * 2 + self.fold

    @cached_property
    def distinct(self) -> "Sites":
        """One site per phrase and outcome, since a repeated phrase is one decision and not many.

        Where forms are blanked there is no telling, and every site counts.
        """
        forms = [self[f"{role}.form"] for role in self.roles]
        blank: Bools = forms[0].test("_".__eq__)
        keys = [*(form.codes for form in forms), blank * np.arange(len(self))]
        own = (column.codes for name, column in self.geometry.items() if "." not in name)
        return self.take(group(self.part, self.outcome.codes, *own, *keys)[1])

    def pair(self, outcome_there: Column, unpaired: "Sites") -> "Sites":
        """These source sites twice: as they are, and with the outcomes that their twins have."""
        twice = self.take(np.tile(np.arange(len(self)), 2))
        outcome = Column.concat([self.outcome, outcome_there])
        was = Column(np.tile(outcome.codes[: len(self)], 2), outcome.values)
        side = np.arange(2).repeat(len(self))
        fold = self.corpus.table.sentence[next(iter(twice.roles.values()))] % 2
        return Sites(self.corpus, twice.roles, twice.geometry | {"was": was}, outcome, side, fold, unpaired)


def is_lexical(feature: str) -> bool:
    return feature.endswith((".form", ".lemma", ".suffix"))


def joined(left: Column, right: Column) -> Column:
    """Two outcomes as one, separated by a tab."""
    codes, samples = group(left.codes, right.codes)
    return Column(
        codes, [f"{a}\t{b}" for a, b in zip(left.texts(samples), right.texts(samples), strict=True)]
    )


def or_other(column: Column, expressible: Bools) -> Column:
    return Column(np.where(expressible, column.codes, len(column.values)), [*column.values, OTHER])
