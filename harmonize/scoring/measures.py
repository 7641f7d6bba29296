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


@dataclass(frozen=True)
class Verdicts:
    """What one measure makes of the words."""

    right: Bools  # for each pair of words: it counts, and it is right
    in_gold: Bools  # for each gold word: it counts
    in_system: Bools  # and for each of the system's

    def totals(self) -> Counts:
        gold, system, correct = map(np.count_nonzero, (self.in_gold, self.in_system, self.right))
        return Counts(int(gold), int(system), int(correct))


class Alignment:
    """The gold words paired with the system's. An array of what is right has an item per pair."""

    def __init__(self, gold: Layout, system: Layout, *, subtypes: bool) -> None:
        self.gold, self.system = gold.table, system.table
        self.tokens = _span_counts(gold.token_bounds, system.token_bounds)
        self.sentences = _span_counts(gold.sentence_bounds, system.sentence_bounds)
        self.gold_rows, self.system_rows = align_words(gold, system)
        # For each word of the system, its gold row; with one item more, so that ROOT stays ROOT.
        self._to_gold = np.full(len(self.system) + 1, _UNALIGNED)
        self._to_gold[self.system_rows] = self.gold_rows
        self._to_gold[ROOT] = ROOT
        # Like `Table.starts`, but by gold sentence. A system word belongs to the one that it starts in.
        self._system_starts = system.starts.searchsorted(gold.sentence_bounds)
        self._system_starts[-1] = len(self.system)

        labels = Column.concat([self.gold["deprel"], self.system["deprel"]])
        if not subtypes:
            labels = labels.map(base_relation)
        self.gold_labels = labels.take(slice(len(self.gold)))
        self.system_labels = labels.take(slice(len(self.gold), None))

    def verdicts(self) -> dict[str, Verdicts]:
        """For each measure on words, by the official scorer's name for it."""
        all_gold, all_system = np.ones(len(self.gold), bool), np.ones(len(self.system), bool)
        gold_content = _has_relation(self.gold_labels, CONTENT_RELATIONS)
        system_content = _has_relation(self.system_labels, CONTENT_RELATIONS)
        content_pairs = gold_content[self.gold_rows]

        def on_all_words(right: Bools) -> Verdicts:
            return Verdicts(right, all_gold, all_system)

        def on_content_words(right: Bools) -> Verdicts:
            return Verdicts(right & content_pairs, gold_content, system_content)

        return {
            "words": on_all_words(np.ones(len(self.gold_rows), bool)),
            "upos": on_all_words(self.tagged),
            "xpos": on_all_words(self.same_xpos),
            "ufeats": on_all_words(self.same_features),
            "alltags": on_all_words(self.tagged & self.same_xpos & self.same_features),
            "lemmas": on_all_words(self.same_lemma),
            "uas": on_all_words(self.attached),
            "las": on_all_words(self.labelled),
            "clas": on_content_words(self.labelled),
            "mlas": on_content_words(self._same_morphosyntax()),
            "blex": on_content_words(self.labelled & self.same_lemma),
        }

    def per_sentence(self, verdicts: Verdicts) -> tuple[Ints, Ints]:
        """F1's fraction for each gold sentence: twice the right words, and all words that count."""
        correct = _count_between(verdicts.right, self._pair_starts)
        wanted = _count_between(verdicts.in_gold, self.gold.starts)
        given = _count_between(verdicts.in_system, self._system_starts)
        return 2 * correct, wanted + given

    @cached_property
    def _pair_starts(self) -> Ints:
        """The first pair of each gold sentence, then the number of pairs."""
        return self.gold_rows.searchsorted(self.gold.starts)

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
        gold = self.gold.optional("feats").map(_scored_features)
        system = self.system.optional("feats").map(_scored_features)
        return self._same(gold, system)

    @cached_property
    def same_lemma(self) -> Bools:
        """Any lemma is right where the gold data has none."""
        return self._same_cells("lemma") | self.gold.optional("lemma").holds(BLANK)[self.gold_rows]

    def _same_morphosyntax(self) -> Bools:
        """The word has just the gold function words, and all have the right arc, tag and features."""
        right = self.labelled & self.tagged & self.same_features
        in_gold = _has_relation(self.gold_labels, FUNCTION_RELATIONS)
        in_system = _has_relation(self.system_labels, FUNCTION_RELATIONS)
        in_both = self.gold_rows[right & in_gold[self.gold_rows]]
        # For each pair, its number of function words.
        wanted = _per_head(self.gold, in_gold.nonzero()[0])[self.gold_rows]
        given = _per_head(self.system, in_system.nonzero()[0])[self.system_rows]
        agreed = _per_head(self.gold, in_both)[self.gold_rows]
        return right & (agreed == wanted) & (agreed == given)

    def enhanced_counts(self) -> tuple[Counts, Counts]:
        """Enhanced edges between words, with whole labels and with their universal parts."""
        gold_words, gold_heads, gold_labels = _edges(self.gold)
        system_words, system_heads, system_labels = _edges(self.system)
        # The gold edges and then the system's, all in gold rows, shifted so that none is negative.
        words = np.append(gold_words, self._to_gold[system_words]) - _UNALIGNED
        heads = np.append(gold_heads, self._to_gold[system_heads]) - _UNALIGNED
        whole_labels = Column.concat([gold_labels, system_labels])

        def counts(labels: Column) -> Counts:
            edges, samples = group(words, heads, labels.codes)  # equal edges get one number
            in_gold = np.bincount(edges[: len(gold_words)], minlength=len(samples))
            in_system = np.bincount(edges[len(gold_words) :], minlength=len(samples))
            return Counts(len(gold_words), len(system_words), int(in_gold @ in_system))

        return counts(whole_labels), counts(whole_labels.map(_universal_parts))


def _span_counts(gold: Ints, system: Ints) -> Counts:
    """Tokens or sentences, each given as the bounds between them. One is right if both its ends are."""
    gold_starts, gold_ends = gold[:-1], gold[1:]
    system_starts, system_ends = system[:-1], system[1:]
    nearest = system_starts.searchsorted(gold_starts)
    right = system_starts.take(nearest, mode="clip") == gold_starts
    right &= system_ends.take(nearest, mode="clip") == gold_ends
    return Counts(len(gold_starts), len(system_starts), int(right.sum()))


def _count_between(flags: Bools, bounds: Ints) -> Ints:
    """How many flags are set from each bound up to the next."""
    return np.diff(flags.nonzero()[0].searchsorted(bounds))


def _universal_parts(label: str) -> str:
    """Of an enhanced label, which may be a path through empty nodes, such as ``conj:and>obl:in``."""
    return ">".join(map(base_relation, label.split(">")))


def _scored_features(cell: str) -> str:
    return "|".join(sorted(item for item in items_of(cell) if key_of(item) in SCORED_FEATURES))


def _has_relation(labels: Column, relations: tuple[str, ...]) -> Bools:
    return labels.test(lambda label: base_relation(label) in relations)


def _per_head(table: Table, rows: Ints) -> Ints:
    """For each word, how many of these rows depend on it."""
    heads = table.parent[rows]
    return np.bincount(heads[heads != ROOT], minlength=len(table)).astype(np.int32)


def _edges(table: Table) -> tuple[Ints, Ints, Column]:
    """The rows of dependent and head, and the label, of each edge that does not come from an empty node."""
    deps = table.optional("deps")
    rows = deps.filled().nonzero()[0]
    edges = edge_list(deps.take(rows))
    words = rows[edges.cells]
    sentences = table.starts.searchsorted(words, "right") - 1
    from_a_word_or_root = (edges.heads >= 0) & (edges.heads <= table.lengths[sentences])
    kept = from_a_word_or_root.nonzero()[0]
    heads = np.where(edges.heads == 0, ROOT, table.starts[sentences] + edges.heads - 1)
    return words[kept], heads[kept], edges.labels.take(kept)
