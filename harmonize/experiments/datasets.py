"""Sentences as an experiment uses them, with the rules that converted them and what those rules saw."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.arrays import Bools
from harmonize.treebank.identity import Seen
from harmonize.treebank.table import Table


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

    @cached_property
    def table(self) -> Table:
        """After the rules, run as one chain as ``convert`` runs them. The sentences keep their order."""
        return apply_rules(self.original, [used.rule for used in self.rules]) if self.rules else self.original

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
        return replace(self, rules=tuple(used for used in self.rules if used != left_out))

    def without_sentences(self, dropped: Bools) -> "Dataset":
        if not dropped.any():
            return self
        return replace(self, original=self.original.take((~dropped).nonzero()[0]))


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
