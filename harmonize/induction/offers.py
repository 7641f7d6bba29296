"""What a learned file records of each rule that it offered, under the key ``offered``.

With it, a later run can tell an untouched rule from an edited one, and knows a deleted rule by its edits.
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

import numpy as np

from harmonize.rewriting.changes import Changes
from harmonize.rewriting.reports import keyed_cells
from harmonize.treebank.arrays import Ints
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import items_of, key_of
from harmonize.yamltree import Node, as_node

SAMPLE = 16  # of a rule's marks: enough to tell most of its edits from few, and they fit on a line
_MARK_TYPE = "<u4"
_RENUMBERED = ("head", "deps")  # their values shift when another rule splits a word

# For each changed word, by its row, a checksum of each change: of the sentence's letters, the word's
# number, the field and the new value. The same edit has the same mark whichever rule makes it.
Marks = dict[int, set[int]]


def marks_of(changes: Changes, table: Table, fingerprints: list[bytes], origin: Ints | None = None) -> Marks:
    """``fingerprints`` are those of the table's sentences. ``origin`` leads from the changes' rows to its."""
    by_row: dict[int, list[str]] = defaultdict(list)
    for _, row, column, old, new in keyed_cells(changes, changes.rows):
        if column == "feats":
            olds, news = set(items_of(old)), set(items_of(new))
            lost = set(map(key_of, olds)) - set(map(key_of, news))
            by_row[row] += [*(news - olds), *lost]
        elif column != "deps" or row not in by_row:  # beside another change, DEPS only follows
            by_row[row].append(column if column in _RENUMBERED else f"{column} {new}")
    rows = np.array(list(by_row), int)
    rows = rows if origin is None else origin[rows]
    marks: Marks = defaultdict(set)
    places = zip(rows.tolist(), table.sentence[rows].tolist(), table.ids(rows).tolist(), strict=True)
    for (row, sentence, number), changed in zip(places, by_row.values(), strict=True):
        marks[row].update(
            zlib.crc32(fingerprints[sentence] + f"{number} {each}".encode()) for each in changed
        )
    return marks


def text_checksum(rule: Mapping[str, Any]) -> str:
    """Of all that a rule says, however it is laid out."""
    text = json.dumps(as_node(dict(rule), "").plain(), sort_keys=True, ensure_ascii=False)
    unspaced = "".join(text.replace(r"\n", "").split())
    return f"{zlib.crc32(unspaced.encode()):08x}"


@dataclass(frozen=True)
class Offer:
    """The file holds it under the `Rule.checksum` of the rule."""

    checksum: str  # `text_checksum` of the rule as it was written
    words: int  # that it changed
    sample: frozenset[int]  # its lowest marks, which are as good as a random choice

    @classmethod
    def of(cls, rule: Mapping[str, Any], words: int, marks: Marks) -> "Offer":
        return cls(text_checksum(rule), words, frozenset(nsmallest(SAMPLE, set().union(*marks.values()))))

    @classmethod
    def read(cls, node: Node) -> "Offer":
        try:
            checksum, words, *packed = node.text().split()
            sample = np.frombuffer(base64.b64decode("".join(packed), validate=True), _MARK_TYPE)
            return cls(checksum, int(words), frozenset(sample.tolist()))
        except ValueError:
            raise node.error("this record of an offered rule is damaged; delete the line") from None

    def __str__(self) -> str:
        packed = base64.b64encode(np.array(sorted(self.sample), _MARK_TYPE).tobytes()).decode()
        return f"{self.checksum} {self.words} {packed}"

    def words_shared_with(self, marks: Set[int]) -> float:
        """An estimate of how many of its words another rule changes in the same way."""
        return self.words * len(self.sample & marks) / max(len(self.sample), 1)
