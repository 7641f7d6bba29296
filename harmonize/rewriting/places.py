"""Name sentences, words and forms of a treebank, as a rule's ``except`` and ``accepted`` do."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.column import Column
from harmonize.treebank.identity import fingerprints
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK
from harmonize.yamltree import Node

BY_TEXT = "~"  # starts the name of a sentence that is known by a checksum of its letters
Address = tuple[str, int]  # a sentence's name, and the word's number in the input

_names_by_text: WeakKeyDictionary[Table, Column] = WeakKeyDictionary()


@dataclass(frozen=True)
class Places:
    sentences: frozenset[str] = frozenset()
    words: frozenset[Address] = frozenset()
    forms: frozenset[str] = frozenset()

    @classmethod
    def read(cls, node: Node) -> "Places":
        words = frozenset(map(read_address, node.get("words").items()))
        return cls(frozenset(node.get("sentences").texts()), words, frozenset(node.get("forms").texts()))

    def to_data(self) -> dict[str, list[str]]:
        """As a rule file holds it."""
        words = [f"{name}#{number}" for name, number in sorted(self.words)]
        lists = {"forms": sorted(self.forms), "sentences": sorted(self.sentences), "words": words}
        return {key: items for key, items in lists.items() if items}

    def __bool__(self) -> bool:
        return bool(self.sentences or self.words or self.forms)

    def __or__(self, other: "Places") -> "Places":
        return Places(self.sentences | other.sentences, self.words | other.words, self.forms | other.forms)

    def holds(self, table: Table) -> Bools:
        """Which of the table's words are among the places."""
        found = _is_among(table["form"], self.forms)
        with_words = {name for name, _ in self.words}
        for names in _namings(table, self.sentences | with_words):
            found |= _is_among(names, self.sentences)[table.sentence]
            rows = table.rows_of(_is_among(names, with_words).nonzero()[0])
            addresses = zip(names.texts(table.sentence[rows]), table.ids(rows).tolist(), strict=True)
            found[rows] |= np.array([address in self.words for address in addresses], bool)
        return found

    def without(self, table: Table, rows: Ints) -> "Places":
        """Less every entry that holds one of these words."""
        sentences, words = self.sentences, self.words
        for names in _namings(table, sentences | {name for name, _ in words}):
            own = names.texts(table.sentence[rows])
            sentences -= set(own)
            words -= set(zip(own, table.ids(rows).tolist(), strict=True))
        return Places(sentences, words, self.forms - set(table["form"].texts(rows)))


NOWHERE = Places()


def read_address(node: Node) -> Address:
    sentence, _, number = node.text().rpartition("#")
    if not sentence or not number.isdecimal():
        raise node.error(f"write a word as SENT_ID#NUMBER, with no space before the #, not '{node.text()}'")
    return sentence, Node(number, node.file, node.line).whole_number()


def addresses(table: Table, rows: Ints) -> list[Address]:
    """A sentence is named by its sent_id if that is its own, and else by its text."""
    ids, sentences = table.comment("sent_id"), table.sentence[rows]
    is_shared = np.bincount(ids.codes)[ids.codes[sentences]] > 1
    names = ids.texts(sentences)
    for place, name in enumerate(names):
        if is_shared[place] or name in (BLANK, "") or not unicodedata.is_normalized("NFC", name):
            names[place] = _by_text(table)[sentences[place]]
    return list(zip(names, table.ids(rows).tolist(), strict=True))


def _namings(table: Table, names: Collection[str]) -> list[Column]:
    """For each way in which these names name sentences, the name of each of the table's."""
    by_id = [table.comment("sent_id")] if names else []
    return [*by_id, _by_text(table)] if any(name.startswith(BY_TEXT) for name in names) else by_id


def _by_text(table: Table) -> Column:
    if table not in _names_by_text:
        _names_by_text[table] = Column.of(BY_TEXT + each.hex() for each in fingerprints(table))
    return _names_by_text[table]


def _is_among(column: Column, texts: Collection[str]) -> Bools:
    return np.isin(column.codes, column.codes_of(texts))
