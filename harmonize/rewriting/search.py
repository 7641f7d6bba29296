"""Count a pattern's matches in each treebank."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.results import Row, Tabular, sentences_to_keep
from harmonize.rewriting.grammar import field_hint, is_field
from harmonize.rewriting.loader import Rules, load_patterns
from harmonize.rewriting.matcher import Matcher, Matches, size
from harmonize.rewriting.model import Rule
from harmonize.rewriting.rule_file import misspelt_feature
from harmonize.treebank.arrays import group, run_starts
from harmonize.treebank.column import Column
from harmonize.treebank.examples import Example
from harmonize.treebank.naming import find_treebanks
from harmonize.treebank.reader import read_chunks
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table

PARENT = "parent"  # to group by: which of the named words is the head


@dataclass
class Hits:
    """One pattern in one treebank."""

    pattern: str
    treebank: str
    matches: int = 0
    sentences: int = 0
    treebank_words: int = 0
    groups: Counter[tuple[str, ...]] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)

    def totals(self) -> Row:
        rate = 1000 * self.matches / self.treebank_words
        counts = {"matches": self.matches, "sentences": self.sentences, "per_1000_words": rate}
        return {"pattern": self.pattern, "treebank": self.treebank} | counts


@dataclass
class SearchResult(Tabular):
    hits: list[Hits]
    by: tuple[str, ...]

    def rows(self) -> list[Row]:
        if not self.by:
            return [hits.totals() for hits in self.hits]
        return [
            {"pattern": hits.pattern, "treebank": hits.treebank}
            | dict(zip(self.by, values, strict=True))
            | {"matches": count, "percent": 100 * count / hits.matches}
            for hits in self.hits
            for values, count in sorted(hits.groups.items(), key=lambda item: (-item[1], item[0]))
        ]


def search(
    pattern: Rules, sources: Source, *, by: Sequence[str] = (), examples: int | None = None
) -> SearchResult:
    """``pattern`` is a rule file or an inline ``match`` mapping. ``by`` lists ``word.field`` to group by."""
    rules = load_patterns(pattern).rules
    by = (by,) if isinstance(by, str) else tuple(by)
    keys = [[_group_key(key, rule) for key in by] for rule in rules]
    treebanks = find_treebanks(sources)
    found = [[Hits(rule.name, treebank.name) for treebank in treebanks] for rule in rules]
    for column, treebank in enumerate(treebanks):
        for table in (table for file in treebank.files for _, table in read_chunks(file)):
            for rule, rule_keys, row in zip(rules, keys, found, strict=True):
                _count(table, rule, rule_keys, row[column], sentences_to_keep(examples))
    return SearchResult([hits for row in found for hits in row], by)


def _group_key(key: str, rule: Rule) -> tuple[str, str]:
    names = rule.pattern.names
    word, _, name = key.partition(".")
    if not (word in names and is_field(name)) and (is_field(key) or key == PARENT):
        word, name = names[0], key
    if word in names and (is_field(name) or name == PARENT):
        feature = name.removeprefix("feats.")
        if feature != name and feature not in rule.labels and (cause := misspelt_feature(feature)):
            raise HarmonizeError(f"cannot group by '{key}': {cause}")
        return word, name
    hint = field_hint(name or key) if word in names or not name else did_you_mean(word, names)
    raise HarmonizeError(f"cannot group '{rule.name}' by '{key}'; write WORD.FIELD. {hint}")


def _count(table: Table, rule: Rule, keys: list[tuple[str, str]], hits: Hits, examples: int) -> None:
    matched = np.zeros(table.sentences, bool)
    for matches in Matcher(table, rule.name).find(rule.pattern, np.arange(len(table))):
        sentences = table.sentence[matches[rule.pattern.names[0]]]
        hits.matches += size(matches)
        fresh = (run_starts(sentences) & ~matched[sentences]).nonzero()[0]
        for index in fresh[: examples - len(hits.examples)].tolist():
            hits.examples.append(table.example({int(matches[n][index]): n for n in rule.pattern.names}))
        matched[sentences] = True
        if keys:
            hits.groups.update(_groups(table, matches, keys))
    hits.sentences += int(matched.sum())
    hits.treebank_words += len(table)


def _groups(table: Table, matches: Matches, keys: list[tuple[str, str]]) -> dict[tuple[str, ...], int]:
    columns = [
        _named_head(table, matches, word) if name == PARENT else table.field(name, matches[word])
        for word, name in keys
    ]
    codes, samples = group(*(column.codes for column in columns))
    values = zip(*(column.texts(samples) for column in columns), strict=True)
    return dict(zip(values, np.bincount(codes).tolist(), strict=True))


def _named_head(table: Table, matches: Matches, word: str) -> Column:
    names = Column.constant("other", size(matches))
    for name, rows in matches.items():
        names.codes[table.parent[matches[word]] == rows] = names.code(name)
    return names
