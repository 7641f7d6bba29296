"""The treebanks of one language as one corpus."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from harmonize.comparison.corpus import Corpus
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import Table


class Language(Corpus):
    """Each group is a treebank."""

    def __init__(self, name: str, treebanks: Sequence[Treebank], tables: Sequence[Table]) -> None:
        super().__init__(tables)
        self.name, self.treebanks = name, treebanks
        self.names = [treebank.name for treebank in treebanks]

    @classmethod
    def of_tables(cls, name: str, tables: Mapping[str, Table]) -> "Language":
        """``tables`` go by their treebanks' names."""
        return cls(name, [Treebank(each, name, ()) for each in tables], list(tables.values()))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.groups), 2))
