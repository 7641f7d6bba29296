"""Several treebanks, or genres of one, as one table."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harmonize.comparison.attributes import read_attribute
from harmonize.comparison.statistics import crosstab
from harmonize.treebank.arrays import Bools, Ints, group, offsets
from harmonize.treebank.column import Column
from harmonize.treebank.table import ROOT, Table, concat
from harmonize.treebank.ud_standard import BLANK, base_relation

NO_WORD = ROOT  # the row of a word that does not exist, such as the root's head
ABSENT = ""  # the value of each attribute of such a word; no cell can be empty
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "misc", "token")  # that choices read
STRETCHES = 12  # per group: about a document each in a small treebank


class Corpus:
    """A *group* is one of the tables. Its rows follow those of the group before it."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = tables
        self.table = concat(tables)
        self.bounds = offsets(np.array([len(table) for table in tables]))
        self._attributes: dict[str, Column] = {}
        self._neighbours: dict[str, Ints] = {}
        self._counts: dict[str, Ints] = {}
        self._counts_by_tag: dict[str, Ints] = {}
        self._overlaps: dict[tuple[str, int, int], float] = {}

    def __len__(self) -> int:
        return len(self.table)

    @property
    def groups(self) -> int:
        return len(self.tables)

    @cached_property
    def group(self) -> Ints:
        """For each word, its group."""
        return np.arange(self.groups, dtype=np.int16).repeat(np.diff(self.bounds))

    @cached_property
    def stretch(self) -> Ints:
        """For each word, which of its group's equal runs of sentences it lies in."""
        parts = [(table.sentence * STRETCHES // table.sentences).astype(np.int8) for table in self.tables]
        return np.concatenate(parts)

    @cached_property
    def in_tree(self) -> Bools:
        """For each word, whether its sentence is a tree with a label on every arc."""
        table = self.table
        unlabelled = np.logical_or.reduceat(table["deprel"].test(BLANK.__eq__), table.starts[:-1])
        return (table.trees() & ~unlabelled).repeat(table.lengths)

    @cached_property
    def blanked(self) -> Bools:
        """For each group, whether it is distributed with ``_`` for most of its forms."""
        blanks = self.counts("form")[:, self["form"].codes_of([BLANK])].sum(axis=1)
        return 2 * blanks > np.diff(self.bounds)

    @cached_property
    def independent(self) -> Bools:
        """True for one word of each phrase, a word and its head, in each stretch of text.

        A phrase that a document repeats is one decision, not many. Blanked forms show no repeats.
        """
        forms = self["form"].codes
        phrases = group(forms[:NO_WORD], forms.take(self.table.parent), self.group, self.stretch)[1]
        independent = self.blanked.take(self.group)
        independent[phrases] = True
        return independent

    def __getitem__(self, attribute: str) -> Column:
        """An attribute of every word. One further row, which `NO_WORD` indexes, holds `ABSENT`.

        The codes of an attribute with few values are single bytes, so that more stay in the processor's
        cache. Combine codes with `group` or `crosstab`, since arithmetic on them can overflow.
        """
        if attribute not in self._attributes:
            column = read_attribute(self.table, attribute)
            kind = np.int8 if len(column.values) < np.iinfo(np.int8).max else np.int32
            codes = np.concatenate((column.codes, [len(column.values)]), dtype=kind)
            self._attributes[attribute] = Column(codes, [*column.values, ABSENT])
        return self._attributes[attribute]

    def forget(self) -> None:
        """Free the attributes and neighbours that were worked out. They are made again when needed."""
        self._attributes.clear()
        self._neighbours.clear()

    def having(self, attribute: str, *values: str) -> Bools:
        """For each word, whether the attribute has one of the values."""
        column = self[attribute]
        wanted = np.zeros(len(column.values), bool)
        wanted[column.codes_of(values)] = True
        return wanted.take(column.codes[:NO_WORD])

    def counts(self, attribute: str) -> Ints:
        """A row for each group, with the number of its words that have each value of the attribute."""
        if attribute not in self._counts:
            column = self[attribute]
            parts = np.split(column.codes, self.bounds[1:])[:-1]
            self._counts[attribute] = np.array([np.bincount(p, minlength=len(column.values)) for p in parts])
        return self._counts[attribute]

    def counts_by_tag(self, attribute: str) -> Ints:
        """`counts`, with an axis for the words' UPOS between the group and the value."""
        if attribute not in self._counts_by_tag:
            tags, column = self["upos"], self[attribute]
            shape = self.groups, len(tags.values), len(column.values)
            counts = crosstab(self.group, tags.codes[:NO_WORD], column.codes[:NO_WORD], shape=shape)
            self._counts_by_tag[attribute] = counts
        return self._counts_by_tag[attribute]

    def lacks(self, attribute: str) -> Bools:
        """For each group, whether the attribute is blank in all its words."""
        blanks = self.counts(attribute)[:, self[attribute].codes_of([BLANK])].sum(axis=1)
        return blanks == np.diff(self.bounds)

    @cached_property
    def feature_names(self) -> list[str]:
        """The features that any word has, in alphabetical order."""
        items = (item for cell in self.table["feats"].counts() for item in cell.split("|"))
        return sorted({item.partition("=")[0] for item in items if "=" in item})

    def overlap(self, attribute: str, a: int, b: int) -> float:
        """How far two groups fill an attribute with the same values, from 0 to 1. Blanks do not count."""
        key = attribute, min(a, b), max(a, b)
        if key not in self._overlaps:
            counts = self.counts(attribute)[[a, b]]
            shares = counts / counts.sum(axis=1, keepdims=True)
            shares[:, self[attribute].codes_of([BLANK])] = 0
            filled = shares.sum(axis=1).max()
            self._overlaps[key] = float(shares.min(axis=0).sum() / filled) if filled else 0.0
        return self._overlaps[key]

    def neighbour(self, role: str) -> Ints:
        """For each word, the row of the word that plays a role for it, or `NO_WORD`."""
        if role not in self._neighbours:
            self._neighbours[role] = self._find_neighbour(role)
        return self._neighbours[role]

    def _find_neighbour(self, role: str) -> Ints:
        table = self.table
        if role == "head":
            return table.parent
        if role in ("previous", "next"):
            forward = role == "next"
            rows = np.arange(len(table), dtype=np.int32) + (1 if forward else -1)
            rows[table.starts[1:] - 1 if forward else table.starts[:-1]] = NO_WORD
            return rows
        if role == "head_subject":
            return np.append(self.neighbour("subject"), NO_WORD)[table.parent]
        relations = DEPENDENT_ROLES[role]
        dependents = table["deprel"].test(lambda label: base_relation(label) in relations).nonzero()[0]
        rows = np.full(len(table) + 1, NO_WORD, np.int32)
        rows[table.parent[dependents[::-1]]] = dependents[::-1]  # backwards, so that the first one wins
        return rows[:NO_WORD]


# Dependents that UD's guidelines single out: what marks a phrase's function, and what a verb agrees with.
DEPENDENT_ROLES = {"marker": ("case", "mark"), "subject": ("nsubj",)}
