"""Recognise a sentence in another treebank, or in the record of what a learner has read."""

import base64
import hashlib
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from harmonize.treebank.arrays import Bools
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK

# With 20,000 sentences on record, one test set of 2,000 in 27,000 meets a false match.
FINGERPRINT_BYTES = 5


def sentence_keys(table: Table) -> list[str]:
    """Each sentence's words as one string: equal keys mean the same words, one for one."""
    forms, starts = table["form"].texts(), table.starts.tolist()
    return ["\t".join(forms[start:end]) for start, end in itertools.pairwise(starts)]


def is_blanked(sentence_key: str) -> bool:
    """Some treebanks are distributed with ``_`` for most words, which identifies no sentence."""
    return "_" in sentence_key and 2 * sentence_key.split("\t").count(BLANK) > sentence_key.count("\t")


def sentence_identities(table: Table) -> list[str]:
    """What makes two sentences the same one: their letters, however they are cut into words.

    A sentence with blanked forms is known by its tags and heads as well. Stored fingerprints are
    made from these strings, so their form must never change.
    """
    keys = sentence_keys(table)
    identities = [key.replace("\t", "").replace(" ", "") for key in keys]
    for sentence in (number for number, key in enumerate(keys) if is_blanked(key)):
        rows = slice(table.starts[sentence], table.starts[sentence + 1])
        heads = map(str, table.heads(rows).tolist())
        identities[sentence] = "\t".join([keys[sentence], *table["upos"].texts(rows), *heads])
    return identities


def occurs_in(table: Table, others: Iterable[Table]) -> Bools:
    """Which sentences also occur in any of the other tables."""
    known = {identity for other in others for identity in sentence_identities(other)}
    return np.array([identity in known for identity in sentence_identities(table)], bool)


@dataclass(frozen=True)
class Seen:
    """The sentences of one treebank that a learner has read, without their text."""

    treebank: str
    files: tuple[str, ...]
    fingerprints: frozenset[bytes] = field(repr=False)

    @classmethod
    def of(cls, table: Table, treebank: str) -> "Seen":
        """The table needs its columns ``form``, ``upos`` and ``file``."""
        files = dict.fromkeys(Path(file).name for file in table["file"].texts())
        return cls(treebank, tuple(files), frozenset(fingerprints(table)))

    @classmethod
    def decode(cls, treebank: str, files: Iterable[str], sentences: str) -> "Seen":
        """The reverse of `to_data`. Raises ValueError if ``sentences`` is damaged."""
        packed = base64.b64decode("".join(sentences.split()), validate=True)
        if len(packed) % FINGERPRINT_BYTES:
            raise ValueError("cut short")
        starts = range(0, len(packed), FINGERPRINT_BYTES)
        return cls(treebank, tuple(files), frozenset(packed[at : at + FINGERPRINT_BYTES] for at in starts))

    def to_data(self) -> dict[str, Any]:
        """An item of a rule file's ``learned_from``."""
        packed = base64.b64encode(b"".join(sorted(self.fingerprints))).decode()
        return {"treebank": self.treebank, "files": list(self.files), "sentences": packed}

    def includes(self, table: Table) -> Bools:
        """Which of the table's sentences were read."""
        return np.array([each in self.fingerprints for each in fingerprints(table)], bool)


def fingerprints(table: Table) -> list[bytes]:
    return [
        hashlib.blake2b(identity.encode(), digest_size=FINGERPRINT_BYTES).digest()
        for identity in sentence_identities(table)
    ]
