"""A person's decisions about suspects, as ordinary rules: one for each cell, with its key as the id.

A rule that is switched off is a rejection. `convert` passes over it, and `audit` leaves its cell out.
"""

import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from harmonize.detection.audit.items import cell_of
from harmonize.detection.audit.proposals import whole_cells
from harmonize.detection.audit.result import Audit, Cell, Suspect
from harmonize.detection.audit.validation import rulings
from harmonize.rewriting.patterns import MAX_NAMES
from harmonize.treebank.identity import is_blanked

RuleData = dict[str, Any]  # in the shape that `build_rules` and `rule_file_text` take
NEIGHBOURS = (MAX_NAMES - 3) // 2  # on each side of a word; it and its two heads take three names


class Decisions:
    """Writes the rules for the suspects of one result."""

    def __init__(self, result: Audit) -> None:
        self._result, self._table = result, result.corpus.tables[0]

    def accept(self, suspect: Suspect) -> list[RuleData]:
        return self._rules(suspect, accepted=True)

    def reject(self, suspect: Suspect) -> list[RuleData]:
        """Words with two analyses take one rule, which also rejects the cases that are added later."""
        if suspect.item:
            return [self.rule(suspect, accepted=False) | {"finding": suspect.item}]
        return self._rules(suspect, accepted=False)

    def _rules(self, suspect: Suspect, *, accepted: bool) -> list[RuleData]:
        for cell in suspect.cells:  # those of `other_way` are not in the result
            self._copies[cell.key, cell.proposed].add(cell.row)
        by_key = {cell.key: cell for cell in suspect.cells}
        return [self.rule(cell, accepted=accepted) for cell in by_key.values()]

    def other_way(self, suspect: Suspect) -> Suspect | None:
        """For words with two analyses, the item that proposes the rarer one, if the validator allows it."""
        if not suspect.two_analyses:
            return None
        table = self._result.corpus.table
        doubts = list(whole_cells(suspect.two_analyses.other_way, table))
        judged = zip(doubts, rulings(doubts, table), strict=True)
        cells = [cell_of(doubt, table) for doubt, ruling in judged if not ruling.is_refused]
        return suspect.with_cells(cells) if cells else None

    def rule(self, cell: Cell, *, accepted: bool) -> RuleData:
        """It changes the cell only while that holds the value which was judged."""
        match = self._address(cell)
        proposed = cell.proposed
        if cell.column == "head":
            for name, number in (("old_head", int(cell.value)), ("new_head", int(cell.proposed))):
                match.pop(f"word{number}", None)
                match[name] = self._word(cell, number)
            match["w"]["head"], proposed = "old_head", "new_head"
        else:
            match["w"][cell.column] = cell.value
        return {
            "name": cell.key,
            "id": cell.key,
            "description": f'"{cell.form}" in {cell.sent_id}: {cell.column} {cell.value} → {cell.proposed}',
            "evidence": cell.reason,
            **({"accepted": True} if accepted else {"enabled": False}),
            "match": match,
            "set": {"w": {cell.column: proposed}},
        }

    def _address(self, cell: Cell) -> dict[str, RuleData]:
        """A pattern for the word ``w`` that holds no line number, and fits no other sentence.

        The sentence's text comes first, as inserting a sentence may renumber the ids. The sent_id, and then
        the words around, are added only if what came before does not tell the sentence from the others.
        """
        table = self._table
        sentences = np.unique(table.sentence[[cell.row, *self._copies[cell.key, cell.proposed]]])
        word = self._word(cell, cell.id)
        fits = np.ones(table.sentences, bool)
        for key in ("text", "sent_id"):
            comments = table.comment(key)
            values = sorted(set(comments.texts(sentences)))
            if all(map(_can_name_a_sentence, values)):
                word[f"comment.{key}"] = values if values[1:] else values[0]
                fits &= np.isin(comments.codes, comments.codes_of(values))
                if fits.sum() == len(sentences):
                    return {"w": word}
        length = int(table.lengths[sentences].min())
        around = range(max(1, cell.id - NEIGHBOURS), min(length, cell.id + NEIGHBOURS) + 1)
        return {"w": word} | {f"word{n}": self._word(cell, n) for n in around if n != cell.id}

    def _word(self, cell: Cell, number: int) -> RuleData:
        """The conditions for a word of the cell's sentence."""
        return {"id": number, "form": self._table["form"][cell.row - cell.id + number]}

    @cached_property
    def _copies(self) -> dict[tuple[str, str], set[int]]:
        """By key and proposal, the rows of the cells: several if a sentence occurs more than once."""
        rows = defaultdict(set)
        for suspect in (*self._result.suspects, *self._result.known_to_validator):
            for cell in suspect.cells:
                rows[cell.key, cell.proposed].add(cell.row)
        return rows


def _can_name_a_sentence(comment: str) -> bool:
    """Rule files are read in Unicode NFC, and comments as they stand."""
    is_missing = not comment or is_blanked(comment.replace(" ", "\t"))
    return not is_missing and unicodedata.is_normalized("NFC", comment)
