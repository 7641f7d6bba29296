"""Tell, from a line of text, which sentences of a treebank are as they were.

Whether a disagreement is reported, and under which id, can turn on a few sentences elsewhere. So a
baseline keeps a fingerprint of each treebank, and a finding is new only if its own sentences are.
Baselines store fingerprints, so the way they are computed must never change.
"""

import base64
import zlib
from dataclasses import dataclass

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.column import Column

PLACES_PER_SENTENCE = 6  # one character of base 64; a changed sentence goes unnoticed once in seven
KEPT_PLACES = 12_288  # 2,048 characters. Of a larger treebank, they sample about as many sentences
_LARGEST_HASH = np.iinfo(np.uint32).max
_COLUMNS = ("form", "lemma", "upos", "feats", "deprel", "deps", "token")
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)  # spread each bit over all the others


def hash_sentences(language: Language) -> Ints:
    """For each sentence, a number that changes with any of the cells that findings are about."""
    table = language.table
    word_hashes = np.zeros(len(table), np.uint64)
    for numbers in (table.ids(), table.heads()):
        word_hashes = _mixed(word_hashes, numbers)
    for name in _COLUMNS:
        word_hashes = _mixed(word_hashes, _checksums(table[name]))
    sums = np.add.reduceat(word_hashes, table.starts[:-1])  # order counts, since each word's ID is mixed in
    return (sums >> _SHIFT).astype(np.uint32)


def _mixed(hashes: Ints, numbers: Ints) -> Ints:
    product = (hashes ^ numbers.astype(np.uint64)) * _MULTIPLIER
    return product ^ (product >> _SHIFT)


def _checksums(column: Column) -> Ints:
    """For each row, a number that depends on its text alone. Its code depends on the rest of the file."""
    encoded = map(str.encode, column.values)
    return np.fromiter(map(zlib.crc32, encoded), np.uint32).take(column.codes)


def hashes_by_treebank(language: Language, hashes: Ints) -> dict[str, Ints]:
    """Cut the result of `hash_sentences` into the treebanks' parts."""
    ends = np.cumsum([table.sentences for table in language.tables])
    return dict(zip(language.names, np.split(hashes, ends[:-1]), strict=True))


def hashes_in_finding(language: Language, hashes: Ints, draft: FindingDraft) -> dict[str, Ints]:
    """For each treebank that takes a side, the hash of the sentence of each of its cases."""
    by_treebank = {}
    for side in draft.sides:
        for group in side.groups:
            words = draft.sites.words[draft.own_cases(side, [group])]
            by_treebank[language.names[group]] = hashes[language.table.sentence[words]]
    return by_treebank


@dataclass(frozen=True)
class Fingerprint:
    """A Bloom filter with one hash, of which only the first places are kept."""

    places: int  # that it would have in full
    taken: Bools  # for each place that is kept, whether a sentence has it

    @classmethod
    def of(cls, hashes: Ints) -> "Fingerprint":
        places = PLACES_PER_SENTENCE * len(hashes)
        taken = np.zeros(places, bool)
        taken[hashes % places] = True
        return cls(places, taken[:KEPT_PLACES])

    @property
    def sentences(self) -> int:
        return self.places // PLACES_PER_SENTENCE

    def text(self) -> str:
        """The number of places, and a bit for each kept one in base 64."""
        packed = np.packbits(self.taken).tobytes()
        return f"{self.places} {base64.b64encode(packed).decode()}"

    @classmethod
    def from_text(cls, text: str) -> "Fingerprint":
        """Raises ValueError unless `text` wrote it."""
        number, encoded = text.split()
        places = int(number)
        kept = min(places, KEPT_PLACES)
        packed = base64.b64decode(encoded, validate=True)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8))
        if not 0 < kept <= len(bits) or places > _LARGEST_HASH:
            raise ValueError(text)
        return cls(places, bits[:kept].astype(bool))

    def changed(self, hashes: Ints) -> Bools:
        """For each distinct one of some sentences that falls in the sample, whether it is surely new."""
        places = np.unique(hashes) % self.places
        in_sample = places[places < len(self.taken)]
        return ~self.taken[in_sample]
