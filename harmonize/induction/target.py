"""What a learner follows, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.table import Table


@dataclass(frozen=True, eq=False)
class Target:
    """A treebank to follow, or several pooled.

    Where treebanks vote, a target has a say only in some places. Both mappings hold rows of the source,
    for each column or single feature.
    """

    name: str
    table: Table
    scope: Mapping[str, Ints] | None = None  # where it has won a vote; None for everywhere
    barred: Mapping[str, Ints] = field(default_factory=dict)  # where the source is to stay as it is

    def concerns(self, stage: Sequence[type[Choice[Any]]]) -> bool:
        columns = {kind.column for kind in stage}
        return self.scope is None or any(cell.partition(".")[0] in columns for cell in self.scope)

    def decides(self, choice: Choice[Any]) -> bool:
        return self.scope is None or choice.cell in self.scope

    def say(self, choice: Choice[Any], origin: Ints) -> tuple[Bools, Bools]:
        """For some of the source's rows: whether each is in scope, and whether it is barred."""
        barred = np.isin(origin, self.barred.get(choice.cell, []))
        in_scope = ~barred if self.scope is None else np.isin(origin, self.scope[choice.cell])
        return in_scope, barred & ~in_scope
