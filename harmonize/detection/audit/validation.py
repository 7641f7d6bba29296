"""Ask the official validator about a proposal: does it know the error, and would it accept the repair?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harmonize.detection.audit.doubts import Doubt
from harmonize.rewriting.validator import Fault, Job, language_of, validate
from harmonize.treebank.table import PER_SENTENCE, Table
from harmonize.treebank.ud_standard import FIELDS, TEXT_FIELDS, TOKEN_FIELDS
from harmonize.treebank.writer import sentence_lines

READ_COLUMNS = (*TEXT_FIELDS, *TOKEN_FIELDS, *PER_SENTENCE)  # the validator needs them all
_SYNTAX = ("upos", "head", "deprel")  # the validator's tests of a word's place in the tree read all three


class Ruling(NamedTuple):
    reported: str  # the test that the cell fails as it stands, or nothing
    is_refused: bool  # whether the proposal would fail a test that the sentence passes now


def rulings(doubts: Sequence[Doubt], table: Table) -> list[Ruling]:
    """The doubts must propose whole cells."""
    if not doubts:
        return []
    sentences = table.take(table.sentence[np.array([doubt.row for doubt in doubts])])
    languages = sentences["file"].map(lambda file: language_of(file, ())).texts()
    return [
        _ruling(doubt, table, lines, language)
        for doubt, lines, language in zip(doubts, sentence_lines(sentences), languages, strict=True)
    ]


def _ruling(doubt: Doubt, table: Table, lines: list[str], language: str) -> Ruling:
    rows = slice(doubt.row, doubt.row + 1)
    word, head = int(table.ids(rows)[0]), int(table.heads(rows)[0])
    # The tests that find a word's fault start from it or its head. A moved arc can cross any other.
    length = int(table.lengths[table.sentence[doubt.row]])
    words = range(1, length + 1) if doubt.column == "head" else sorted({word, head} - {0})
    edited = [_with_proposal(line, doubt) if line.startswith(f"{word}\t") else line for line in lines]
    before, after = (_identities(validate(Job(each, language, words))) for each in (lines, edited))
    reported = before - after
    if doubt.column in _SYNTAX:
        reported |= {fault for fault in before if fault.word == word and not fault.test.startswith("feature")}
    return Ruling(min((fault.test for fault in reported), default=""), bool(after - before))


def _with_proposal(line: str, doubt: Doubt) -> str:
    cells = line.split("\t")
    cells[FIELDS.index(doubt.column)] = doubt.proposed
    return "\t".join(cells)


def _identities(faults: list[Fault]) -> set[Fault]:
    """Without the messages, which quote the cells."""
    return {fault._replace(message="", check="") for fault in faults}
