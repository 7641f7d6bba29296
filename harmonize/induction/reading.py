"""Read what the learner looks at, in bounded memory whatever the treebanks' size."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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
        files = list(treebank.files)
        if without_test:
            files = [file for file in files if not is_test_file(file)] or files

        def pieces() -> Iterator[Table]:
            return (table for file in files for _, table in read_chunks(file))

        return cls(name, pieces)

    @classmethod
    def of_table(cls, table: Table, name: str) -> "Text":
        return cls(name, lambda: [table])


class _Survey(NamedTuple):
    """Both arrays run over a text's sentences."""

    checksums: Ints
    lengths: Ints  # in words; 0 for a sentence that is no tree


def is_test_file(file: Path | bytes) -> bool:
    return isinstance(file, Path) and split_of(file) == "test"


def samples(texts: Sequence[Text], words: int) -> list[Table]:
    """The trees of each text, thinned to about so many words.

    Sentences that the first text shares with another are thinned last. A sentence's checksum decides
    whether it stays, so the texts keep the same ones of those that they share.
    """
    surveys = [_survey(text) for text in texts]
    in_first = surveys[0].checksums
    in_others = np.concatenate([in_first[:0], *(survey.checksums for survey in surveys[1:])])
    tables = []
    for number, (text, survey) in enumerate(zip(texts, surveys, strict=True)):
        if not survey.lengths.any():
            raise HarmonizeError(f"{text.name} has no parsed sentence to learn from")
        is_shared = np.isin(survey.checksums, in_others if number == 0 else in_first)
        tables.append(_read_chosen(text, _choose(survey, is_shared, words)))
    return tables


def _survey(text: Text) -> _Survey:
    checksums: list[int] = []
    lengths = [np.zeros(0, np.int64)]
    for piece in text.pieces():
        checksums += [zlib.crc32(identity.encode()) for identity in sentence_identities(piece)]
        lengths.append(piece.lengths * piece.trees())
    return _Survey(np.array(checksums, np.int64), np.concatenate(lengths))


def _choose(survey: _Survey, is_shared: Bools, words: int) -> Bools:
    """For each sentence, whether it stays."""
    is_tree = survey.lengths > 0
    if survey.lengths.sum() <= words:
        return is_tree

    def lowest_checksums(among: Bools, room: int) -> Ints:
        sentences = (among & is_tree).nonzero()[0]
        sentences = sentences[survey.checksums[sentences].argsort(kind="stable")]
        return sentences[survey.lengths[sentences].cumsum() <= room]

    shared = lowest_checksums(is_shared, words)
    room_left = words - int(survey.lengths[shared].sum())
    others = lowest_checksums(~is_shared, max(room_left, words // 4))  # some always show the usual text
    is_chosen = np.zeros(len(is_tree), bool)
    is_chosen[shared] = is_chosen[others] = True
    return is_chosen


def _read_chosen(text: Text, is_chosen: Bools) -> Table:
    parts, start = [], 0
    for piece in text.pieces():
        sentences = is_chosen[start : start + piece.sentences].nonzero()[0]
        if len(sentences):
            parts.append(piece.take(sentences).keep(ALL_COLUMNS))
        start += piece.sentences
    return concat(parts).keep(ALL_COLUMNS)
