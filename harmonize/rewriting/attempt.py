"""A batch of matches being applied: what each wrote, which were refused, and how to take it all back."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.rewriting.values import Matches
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.column import Column
from harmonize.treebank.edited import Edited


@dataclass(frozen=True)
class Write:
    """New values for a field in some rows."""

    field: str
    rows: Ints
    owners: Ints  # for each row, the number of the match that writes it
    values: Ints | Column  # for ``head``, rows
    trusted: bool = True  # known to be well-formed


class Attempt:
    def __init__(self, table: Edited, matches: Matches, start: Edited | None) -> None:
        self.table, self.matches = table, matches
        self.start = start  # the same words as the rule found them, if it has edited them since
        self.sentences = table.sentence[next(iter(matches.values()))]  # of each match, ascending
        self.everyone = np.arange(len(self.sentences))
        self.failed = np.zeros(len(self.sentences), bool)
        self.reasons: dict[int, str] = {}  # for the failed matches that are to be reported
        self.doubtful = np.zeros(0, np.int64)  # keys of the words whose DEPS a person should check
        # Set once the words have changed: each row's old row (-1 if it is new), and each old row's new row.
        self.old_rows: Ints | None = None
        self.new_rows: Ints | None = None
        self._written: list[tuple[str, Ints, Ints]] = []
        self._old: dict[str, Ints] = {}
        self._undo: list[tuple[Ints, Ints]] = []

    def store(self, column: str) -> Ints:
        """The array behind a column: its codes, or the rows of the heads."""
        return self.table.parent if column == "head" else self.table[column].codes

    def old(self, column: str) -> Ints:
        """The same, as it was before the writes."""
        return self._old[column] if column in self._old else self.store(column)

    def old_cells(self, column: str, rows: Ints) -> Column:
        return self.table[column].with_codes(self.old(column)[rows])

    def put(self, column: str, rows: Ints, owners: Ints, values: Ints | Column) -> None:
        store = self.store(column)
        if column not in self._old:
            self._old[column] = store.copy()
            self._undo.append((store, self._old[column]))
        store[rows] = self.table[column].encode(values) if isinstance(values, Column) else values
        self._written.append((column, rows, owners))

    def touch(self, rows: Ints, owners: Ints) -> None:
        """Count words as changed though no cell of theirs may be: they are split, or merged away."""
        self._written.append(("", rows, owners))

    def changes(self, *columns: str) -> Iterator[tuple[str, Ints, Ints]]:
        """Each write's column, with those of its rows and owners where the value is now another."""
        for column, rows, owners in self._written:
            if not columns or column in columns:
                differs = self.store(column)[rows] != self._old[column][rows] if column else slice(None)
                yield column, rows[differs], owners[differs]

    def changed_rows(self, *columns: str) -> tuple[Ints, Ints]:
        """The rows and owners of `changes`, joined. A row may occur more than once."""
        nothing = np.zeros((2, 0), np.int64)
        rows, owners = np.concatenate(
            [nothing, *((rows, owners) for _, rows, owners in self.changes(*columns))], 1
        )
        return rows, owners

    def owners_of(self, rows: Ints) -> Ints:
        """The match in each row's sentence, for edits that run on one match per sentence."""
        return self.sentences.searchsorted(self.table.sentence[rows])

    def in_sentences(self, sentences: Ints) -> Bools:
        return np.isin(self.sentences, sentences)

    def refuse(self, owners: Ints | Bools, reason: str) -> None:
        """These matches are skipped and reported."""
        numbers = self.everyone[owners]
        self.reasons.update(dict.fromkeys(numbers[~self.failed[numbers]].tolist(), reason))
        self.failed[numbers] = True

    def drop(self, owners: Ints | Bools) -> None:
        """These turn out to be no matches at all."""
        self.failed[owners] = True

    def go_on_with(self, table: Edited, old_rows: Ints, new_rows: Ints) -> None:
        """Continue on a table with other words. The writes so far are settled, unless all is undone."""
        self.table, self.old_rows, self.new_rows = table, old_rows, new_rows
        self.matches = {name: new_rows[rows] for name, rows in self.matches.items()}
        self._written, self._old = [], {}

    def undo(self) -> None:
        """Restore the table that the attempt began with."""
        for store, old in self._undo:
            store[:] = old
