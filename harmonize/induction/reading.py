"""Read what the learner looks at, in bounded memory whatever the treebanks' size."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.induction.learner import ALL_COLUMNS
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.folders import split_of
from harmonize.treebank.identity import sentence_identities
from harmonize.treebank.naming import Treebank
from harmonize.treebank.reader import read_chunks
from harmonize.treebank.table import Table, concat


@dataclass(frozen=True)
class Text:
    """A treebank that can be read piece by piece, as often as needed."""

    name: str
    pieces: Callable[[], Iterable[Table]]

    @classmethod
    def of_treebank(cls, treebank: Treebank, name: str, *, without_test: bool = False) -> "Text":
        """The test file is left out on request, unless it is all there is."""
        files = [
            file
            for file in treebank.files
            if not (without_test and isinstance(file, Path) and split_of(file) == "test")
        ]

        def pieces() -> Iterator[Table]:
            return (table for file in files or treebank.files for _, table in read_chunks(file))

        return cls(name, pieces)

    @classmethod
    def of_table(cls, table: Table, name: str) -> "Text":
        return cls(name, lambda: [table])


def samples(texts: Sequence[Text], words: int) -> list[Table]:
    """The trees of each text, thinned to about so many words.

    Sentences that the first text shares with another are thinned last. A sentence's checksum decides
    whether it stays, so the texts keep the same ones of those that they share.
    """
    surveys = [_survey(text) for text in texts]
    source = surveys[0][0]
    others = np.concatenate([source[:0], *(checksums for checksums, _ in surveys[1:])])
    tables = []
    for number, (text, (checksums, lengths)) in enumerate(zip(texts, surveys, strict=True)):
        if not lengths.any():
            raise HarmonizeError(f"{text.name} has no parsed sentence to learn from")
        chosen = _thinned(checksums, lengths, np.isin(checksums, source if number else others), words)
        parts, start = [], 0
        for piece in text.pieces():
            own = chosen[start : start + piece.sentences].nonzero()[0]
            parts += [piece.take(own).keep(ALL_COLUMNS)] if len(own) else []
            start += piece.sentences
        tables.append(concat(parts).keep(ALL_COLUMNS))
    return tables


def _survey(text: Text) -> tuple[Ints, Ints]:
    """For each sentence: its checksum, and its number of words, or 0 if it is no tree."""
    checksums, lengths = [], []
    for piece in text.pieces():
        checksums += [zlib.crc32(identity.encode()) for identity in sentence_identities(piece)]
        lengths.append(piece.lengths * piece.trees())
    return np.array(checksums, np.int64), np.concatenate([np.zeros(0, np.int64), *lengths])


def _thinned(checksums: Ints, lengths: Ints, shared: Bools, words: int) -> Bools:
    if lengths.sum() <= words:
        return lengths > 0
    chosen = np.zeros(len(lengths), bool)
    for part in (shared, ~shared):
        sentences = (part & (lengths > 0)).nonzero()[0]
        sentences = sentences[checksums[sentences].argsort(kind="stable")]
        chosen[sentences[lengths[sentences].cumsum() <= words]] = True
        words = max(words - int(lengths[chosen].sum()), words // 4)  # the rest still shows the usual text
    return chosen
