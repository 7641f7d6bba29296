"""A *proposal* is a rule that the evidence supports and that has not yet been tried on the source."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice
from harmonize.comparison.sites import Sites
from harmonize.treebank.arrays import Ints

SOURCE, TARGET = 0, 1  # the groups of the learner's corpus


@dataclass(eq=False)
class Proposal:
    choice: Choice[Any]
    name: str
    details: list[str]  # of its context, to tell it from other rules of that name
    description: str
    body: dict[str, Any]  # its pattern and edits, as a rule file holds them
    words: Ints  # the source's rows that it should change
    witnesses: Ints  # the target's rows that show the result
    evidence: dict[str, int]
    is_table: bool = False
    shielded: Ints = field(default_factory=lambda: np.zeros(0, int))  # rows: see independence.py


@dataclass(frozen=True)
class Refusal:
    """Why some of the source's words get no rule."""

    column: str
    words: Ints
    reason: str


def rows_in_target(sites: Sites, witnesses: Ints) -> Ints:
    """Some of the target's sites, as rows of the target's own table."""
    return sites.words[witnesses] - sites.corpus.bounds[TARGET]
