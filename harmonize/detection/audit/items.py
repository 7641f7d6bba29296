"""Gather the doubts into ranked items, one for each mistake."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from harmonize.detection.audit.doubts import Doubt
from harmonize.detection.audit.result import SLIP, TWO_ANALYSES, Cell, Place, Suspect
from harmonize.detection.audit.two_analyses import TwoAnalyses
from harmonize.treebank.identity import fingerprints
from harmonize.treebank.table import Table

KEY_BYTES = 5  # two of 10,000 cells share a key once in 20,000 treebanks


def cell_of(doubt: Doubt, table: Table) -> Cell:
    """The doubt must propose a whole cell."""
    place, rows = _place(table, doubt.row), slice(doubt.row, doubt.row + 1)
    value = table.field(doubt.column, rows)[0] if doubt.column == "head" else table[doubt.column][doubt.row]
    # Rule files and baselines store keys, so the way they are made must never change.
    sentence = fingerprints(table.take(table.sentence[rows]))[0]
    digest = hashlib.blake2b(sentence + f"{place.id}\t{value}".encode(), digest_size=KEY_BYTES)
    return Cell(
        **vars(place),
        column=doubt.column,
        value=value,
        proposed=doubt.proposed,
        reason=doubt.reason,
        like=_place(table, doubt.like_row),
        key=f"{doubt.column}-{digest.hexdigest()}",
    )


def _place(table: Table, row: int) -> Place:
    sentence = int(table.sentence[row])
    number = row - int(table.starts[sentence]) + 1
    file, line = table["file"][sentence], int(table.lines[row])
    return Place(file, line, table.sent_id(sentence), number, table["form"][row], row)


def ranked_items(judged: Iterable[tuple[Doubt, Cell, str]], divided: Sequence[TwoAnalyses]) -> list[Suspect]:
    """``judged`` has each doubt, the strongest first, with its cell and the test of validity it fails."""
    repeats: dict[tuple[object, str], list[tuple[Doubt, Cell]]] = defaultdict(list)
    proposal_of: dict[str, str] = {}
    for doubt, cell, test in judged:
        # Copies of a sentence share their keys, and one decision settles them, so they need one proposal.
        if proposal_of.setdefault(cell.key, cell.proposed) == cell.proposed:
            repeats[doubt.mistake, test].append((doubt, cell))
    by_dispute: dict[object, TwoAnalyses] = {each.dispute: each for each in divided}
    suspects = []
    for (mistake, test), members in repeats.items():
        (doubt, first), others = members[0], sorted((cell for _, cell in members[1:]), key=lambda c: c.row)
        both = by_dispute.get(mistake)
        suspects.append(
            Suspect(
                **vars(first),
                kind=TWO_ANALYSES if both else SLIP,
                score=doubt.score,
                others=others,
                validator=test,
                item=both.dispute.name if both else "",
                words=both.words if both else [],
                counts=both.counts if both else {},
                two_analyses=both,
            )
        )
    return sorted(suspects, key=lambda suspect: -suspect.score)
