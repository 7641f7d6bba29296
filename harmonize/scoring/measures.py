"""Which aligned words are right by each of the official scorer's measures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmonize.treebank.align import Layout, align_words
from harmonize.treebank.arrays import Bools, Ints, group
from harmonize.treebank.column import Column
from harmonize.treebank.edges import edge_list
from harmonize.treebank.table import ROOT, Table
from harmonize.treebank.ud_standard import (
    BLANK,
    CONTENT_RELATIONS,
    FEATURES,
    FUNCTION_RELATIONS,
    base_relation,
    items_of,
    key_of,
)

# The scorer's list dates from 2018, and lacks the features that became universal later.
SCORED_FEATURES = frozenset(FEATURES) - {"Clusivity", "Deixis", "DeixisRef", "ExtPos", "NounClass", "Typo"}
_UNALIGNED = ROOT - 1


@dataclass(frozen=True)
class Counts:
    gold: int = 0
    system: int = 0
    correct: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.system, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.system, 1)

    def row(self) -> dict[str, float]:
        names = ("precision", "recall", "f1", "gold", "system", "correct")
        return {name: getattr(self, name) for name in names}


class Alignment:
    """Arrays that say whether something is right have an item per pair of words."""

    def __init__(self, gold: Layout, system: Layout, *, subtypes: bool) -> None:
        self.layouts = gold, system
        self.gold, self.system = gold.table, system.table
        self.gold_rows, self.system_rows = align_words(gold, system)
        # For each word of the system, its gold row; with one item more, so that ROOT stays ROOT.
        self._to_gold = np.append(np.full(len(self.system), _UNALIGNED), ROOT)
        self._to_gold[self.system_rows] = self.gold_rows
        both = Column.concat([self.gold["deprel"], self.system["deprel"]]).map(
            str if subtypes else base_relation
        )
        self.gold_labels, self.system_labels = (
            both.take(slice(len(self.gold))),
            both.take(slice(len(self.gold), None)),
        )

    def _same(self, gold: Column, system: Column) -> Bools:
        return gold.take(self.gold_rows).equals(system.take(self.system_rows))

    def _same_cells(self, name: str) -> Bools:
        return self._same(self.gold.optional(name), self.system.optional(name))

    @cached_property
    def attached(self) -> Bools:
        return self.gold.parent[self.gold_rows] == self._to_gold[self.system.parent[self.system_rows]]

    @cached_property
    def labelled(self) -> Bools:
        same_label = self.gold_labels.codes[self.gold_rows] == self.system_labels.codes[self.system_rows]
        return self.attached & same_label

    @cached_property
    def tagged(self) -> Bools:
        return self._same_cells("upos")

    @cached_property
    def same_xpos(self) -> Bools:
        return self._same_cells("xpos")

    @cached_property
    def same_features(self) -> Bools:
        return self._same(
            *(table.optional("feats").map(_scored_features) for table in (self.gold, self.system))
        )

    @cached_property
    def same_lemma(self) -> Bools:
        """Any lemma is right where the gold data has none."""
        return self._same_cells("lemma") | self.gold.optional("lemma").holds(BLANK)[self.gold_rows]

    def content_words(self) -> tuple[Bools, Bools]:
        """For all words of the gold data, and of the system."""
        return _has_relation(self.gold_labels, CONTENT_RELATIONS), _has_relation(
            self.system_labels, CONTENT_RELATIONS
        )

    def same_morphosyntax(self) -> Bools:
        """The word has just the gold function words, and all have the right arc, tag and features."""
        right = self.labelled & self.tagged & self.same_features
        in_gold = _has_relation(self.gold_labels, FUNCTION_RELATIONS)
        in_system = _has_relation(self.system_labels, FUNCTION_RELATIONS)
        wanted = _per_head(self.gold, in_gold.nonzero()[0])[self.gold_rows]
        given = _per_head(self.system, in_system.nonzero()[0])[self.system_rows]
        agreed = _per_head(self.gold, self.gold_rows[right & in_gold[self.gold_rows]])[self.gold_rows]
        return right & (agreed == wanted) & (agreed == given)

    def enhanced_counts(self) -> tuple[Counts, Counts]:
        """Enhanced edges between words, with whole labels and with their universal parts."""
        gold_words, gold_heads, gold_labels = _edges(self.gold)
        system_words, system_heads, system_labels = _edges(self.system)
        words = np.append(gold_words, self._to_gold[system_words]) - _UNALIGNED
        heads = np.append(gold_heads, self._to_gold[system_heads]) - _UNALIGNED
        whole = Column.concat([gold_labels, system_labels])
        counts = []
        for labels in (whole, whole.map(lambda label: ">".join(map(base_relation, label.split(">"))))):
            kinds, samples = group(words, heads, labels.codes)
            wanted, given = (
                np.bincount(side, minlength=len(samples)) for side in np.split(kinds, [len(gold_words)])
            )
            counts.append(Counts(len(gold_words), len(system_words), int(wanted @ given)))
        return counts[0], counts[1]


def span_counts(gold: Ints, system: Ints) -> Counts:
    """Tokens or sentences, each given as the bounds between them. One is right if both its ends are."""
    places = system.searchsorted(gold[:-1]).clip(max=len(system) - 2)
    right = (system[places] == gold[:-1]) & (system[places + 1] == gold[1:])
    return Counts(len(gold) - 1, len(system) - 1, int(right.sum()))


def _scored_features(cell: str) -> str:
    return "|".join(sorted(item for item in items_of(cell) if key_of(item) in SCORED_FEATURES))


def _has_relation(labels: Column, relations: tuple[str, ...]) -> Bools:
    return labels.test(lambda label: base_relation(label) in relations)


def _per_head(table: Table, rows: Ints) -> Ints:
    """For each word, how many of these rows depend on it."""
    heads = table.parent[rows]
    return np.bincount(heads[heads != ROOT], minlength=len(table))


def _edges(table: Table) -> tuple[Ints, Ints, Column]:
    """The rows of dependent and head, and the label, of each edge that does not come from an empty node."""
    edges = edge_list(table.optional("deps"))
    sentences = table.sentence[edges.cells]
    kept = ((edges.heads >= 0) & (edges.heads <= table.lengths[sentences])).nonzero()[0]
    heads = np.where(edges.heads == 0, ROOT, table.starts[sentences] + edges.heads - 1)
    return edges.cells[kept], heads[kept], edges.labels.take(kept)
