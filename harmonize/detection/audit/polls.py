"""A *poll* is one way in which cases are alike, with the outcomes that they have."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.votes import Votes
from harmonize.treebank.arrays import group

_SAME_WORD = {"word.form", "word.lowercase"}  # a likeness with one of these compares a word with itself


class Poll(NamedTuple):
    likeness: Likeness
    votes: Votes

    @property
    def is_of_same_word(self) -> bool:
        return not _SAME_WORD.isdisjoint(self.likeness)

    @property
    def is_of_context(self) -> bool:
        """Whether it would say the same of another word in this place."""
        return not self.is_of_same_word and "word.lemma" not in self.likeness


def polls_of(question: Question) -> Iterator[Poll]:
    """For each likeness, one of the audited treebank and one of its siblings, if it has any."""
    sites = question.sites
    around = (sites.column(f"{role}.form").codes for role in ("word", "previous", "next", "head"))
    is_blanked = sites.corpus.blanked[sites.group]  # then the forms show no copies
    phrase = group(*around, is_blanked * np.arange(len(sites)))[0]
    for likeness in question.likenesses:
        cell = question.cells(likeness)
        for voters, is_own in ((question.audited, True), (question.of_siblings, False)):
            if len(voters):
                yield Poll(
                    likeness, Votes.once_per_phrase(cell, sites.outcomes.codes, voters, phrase, is_own)
                )
