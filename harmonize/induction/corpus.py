"""Source and target as one table, with the word properties that a learned rule may test."""

from functools import cached_property

import numpy as np

from harmonize.induction.endings import endings
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.column import Column
from harmonize.treebank.identity import is_blanked, sentence_keys
from harmonize.treebank.table import ROOT, Table, concat
from harmonize.treebank.ud_standard import BLANK

MAX_FEATURES = 5
MAX_DEPENDENT_KINDS = 4
BLOCKS = 12  # runs of sentences per treebank; alternate runs form the two folds
FREQUENT = 15
YES_NO = ["no", "yes"]


class Corpus:
    """The source's rows come first. Rules never change words, so only `update` has to be repeated."""

    def __init__(self, source: Table, target: Table) -> None:
        self.original, self.target, self.split = source, target, len(source)
        self.update(source)
        table = self.table
        self.side = (np.arange(len(table)) >= self.split).astype(np.int64)
        blocks = [t.sentence * min(BLOCKS, t.sentences) // t.sentences for t in (source, target)]
        self.fold = np.concatenate(blocks) % 2
        self.lexical = self._lexical_properties()
        self.next_tag = np.roll(table["upos"].codes + 1, -1)
        self.next_tag[table.starts[1:] - 1] = 0
        self.kind = self._kinds()
        self.kind_counts = self._per_side(self.kind)
        self.twin = _twins(source, target)

    def update(self, source: Table) -> None:
        self.source, self.table = source, concat([source, self.target])
        self._cache: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name in self.lexical:
            return self.lexical[name]
        if name not in self._cache:
            self._cache[name] = self._has(name[4:]) if name.startswith("has.") else self.table.field(name)
        return self._cache[name]

    @cached_property
    def dependent_kinds(self) -> list[str]:
        """Relations whose presence under a word may be a condition: the commonest that leaves carry."""
        leaves = (self["has.any"].codes == 0).nonzero()[0]
        return ["any", *list(self["udeprel"].take(leaves).counts())[:MAX_DEPENDENT_KINDS]]

    def _kinds(self) -> Ints:
        """Which words count as the same. A frequent form often has several uses, told by its next tag."""
        forms = self.table["form"].codes
        frequent = np.minimum(*self._per_side(forms)) >= FREQUENT
        return group(forms, self.next_tag * frequent[forms])[0]

    def _per_side(self, codes: Ints) -> list[Ints]:
        return [np.bincount(part, minlength=codes.max() + 1) for part in np.split(codes, [self.split])]

    def _has(self, relation: str) -> Column:
        parent = self.table.parent
        marked = np.zeros(len(parent) + 1, np.int32)
        marked[parent if relation == "any" else parent[self["udeprel"].test(relation.__eq__)]] = 1
        return Column(marked[:ROOT], YES_NO)

    def _lexical_properties(self) -> dict[str, Column]:
        table, form = self.table, self.table["form"]
        found = {"form": form, "suffix": endings(form)}
        keys: dict[str, int] = {}
        for cell, count in table["feats"].counts().items():
            for key in (item.partition("=")[0] for item in cell.split("|") if "=" in item):
                keys[key] = keys.get(key, 0) + count
        found |= {name: table[name] for name in ("lemma", "xpos") if self._comparable(table[name])}
        features = ((f"feats.{k}", table.field(f"feats.{k}")) for k in sorted(keys, key=lambda k: -keys[k]))
        return found | dict([item for item in features if self._comparable(item[1])][:MAX_FEATURES])

    def _comparable(self, column: Column) -> bool:
        """Whether both sides fill a column with the same kind of values."""
        sides = np.split(column.codes, [self.split])
        shares = np.array([np.bincount(codes, minlength=len(column.values)) / len(codes) for codes in sides])
        shares[:, [value == BLANK for value in column.values]] = 0
        return bool(shares.min(axis=0).sum() > 0.3 * shares.sum(axis=1).max())


def _twins(source: Table, target: Table) -> Ints:
    """For each source row, the corpus row of the same word in the target's copy of its sentence, or -1.

    A sentence that repeats is paired once, so that boilerplate is one example and not many.
    """
    copies = {key: number for number, key in reversed(list(enumerate(sentence_keys(target))))}
    keys = enumerate(sentence_keys(source))
    pairs = [(number, copies.pop(key)) for number, key in keys if key in copies and not is_blanked(key)]
    ours, theirs = np.array(pairs, np.int64).reshape(-1, 2).T
    twin = np.full(len(source), -1)
    twin[source.rows_of(ours)] = target.rows_of(theirs) + len(source)
    return twin
