"""Sentences as an experiment uses them, with the rules that converted them and what those rules saw."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from harmonize.rewriting.engine import Rewriting, run_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.identity import Seen
from harmonize.treebank.table import Table, concat


@dataclass(frozen=True)
class UsedRule:
    """A rule in a chain. Two are equal if leaving one out of an experiment should leave out the other."""

    name: str
    file: str  # as `Dataset.rule_files` names it
    number: int  # 1, or more if the chain has this file's rule of this name again
    rule: Rule = field(compare=False)


@dataclass(frozen=True)
class Unrecorded:
    """A learned rule file that does not say which sentences it was learned from."""

    path: str
    treebanks: tuple[str, ...]  # the two that its description names, if it still does


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    treebank: str  # its own name, where a spec has given it another
    original: Table  # as read
    rules: tuple[UsedRule, ...] = ()
    rule_files: tuple[str, ...] = ()  # each as NAME@HASH
    learned_from: tuple[Seen, ...] = ()
    unrecorded: tuple[Unrecorded, ...] = ()
    notes: tuple[str, ...] = ()
    # In an ablation: the dataset with all the rules, and the place of the one that this lacks.
    ablated_from: "tuple[Dataset, int] | None" = None

    @cached_property
    def table(self) -> Table:
        """After the rules, run as one chain as ``convert`` runs them. The sentences keep their order."""
        if not self.rules:
            return self.original
        if self.ablated_from is None:
            return self._rewriting.table
        # Validating the edits takes seconds, so only the sentences that the missing rule touches are redone.
        whole, place = self.ablated_from
        touched = whole._touched_by(place)
        if not len(touched):
            return whole.table
        redone = run_rules(self.original.take(touched), self._chain).table
        order = np.arange(self.original.sentences)
        order[touched] = self.original.sentences + np.arange(len(touched))
        return concat([whole.table, redone]).take(order)

    @property
    def _chain(self) -> list[Rule]:
        return [used.rule for used in self.rules]

    @cached_property
    def _rewriting(self) -> Rewriting:
        return run_rules(self.original, self._chain)

    @cached_property
    def _unguarded(self) -> Rewriting:
        return run_rules(self.original, self._chain, guard=False)

    def _touched_by(self, place: int) -> Ints:
        """The sentences that a rule changes, or would change if ``keep_valid`` let it."""
        chosen = [number == place for number in range(len(self.rules))]
        return np.union1d(
            self._rewriting.changed_sentences(chosen), self._unguarded.changed_sentences(chosen)
        )

    def converted(self, rules: Iterable[Rule], file: str) -> "Dataset":
        """With the rules of one more file."""
        counts = Counter(used.name for used in self.rules if used.file == file)
        added = []
        for rule in (rule for rule in rules if rule.enabled):
            counts[rule.name] += 1
            added.append(UsedRule(rule.name, file, counts[rule.name], rule))
        return replace(self, rules=(*self.rules, *added), rule_files=(*self.rule_files, file))

    def without_rule(self, left_out: UsedRule) -> "Dataset":
        if left_out not in self.rules:
            return self
        kept = tuple(used for used in self.rules if used != left_out)
        return replace(self, rules=kept, ablated_from=(self, self.rules.index(left_out)))

    def without_sentences(self, dropped: Bools) -> "Dataset":
        if not dropped.any():
            return self
        return replace(self, original=self.original.take((~dropped).nonzero()[0]))


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
