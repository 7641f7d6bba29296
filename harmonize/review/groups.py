"""Group a rule's edits by word and context, with the most doubtful first."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from harmonize.review.listing import Edit

FREQUENT = 5  # edits of one word in one context that earn a group of their own
# Before the target is asked, one edit in four is taken to be doubtful, with the weight of two cases.
PRIOR_DOUBT, PRIOR_CASES = 0.25, 2
CONTEXT_CASES = 4  # other words in the same context count as no more than so many of the word itself


class Grouping(StrEnum):
    both = "word and context"
    word = "word"
    context = "context"


@dataclass(frozen=True)
class Group:
    word: str  # empty if it is of many words
    context: str  # empty if it is of many contexts
    change: str
    is_set_apart: bool  # the target contradicts these, which would be lost among the others of their kind
    edits: list[Edit]

    @property
    def id(self) -> str:
        key = self.word, self.context, self.change, self.is_set_apart
        return f"{zlib.crc32(repr(key).encode()):08x}"

    @property
    def words(self) -> list[str]:
        """The commonest first."""
        return [word for word, _ in Counter(edit.word for edit in self.edits).most_common()]

    @property
    def contradicted(self) -> int:
        """The edits whose closest like cases in the target mostly differ."""
        return sum(edit.is_contradicted for edit in self.edits)

    @property
    def confirmed(self) -> int:
        return sum(edit.likeness is not None for edit in self.edits) - self.contradicted


def doubt(edit: Edit) -> float:
    """The share of like cases that differ. Where the close ones are few, it leans on the more distant."""
    share = PRIOR_DOUBT
    for kind in reversed(edit.like_cases):
        cases = kind.agreeing + kind.differing
        weight = cases if kind.same_word else min(cases, CONTEXT_CASES)
        share = (kind.differing / cases * weight + share * PRIOR_CASES) / (weight + PRIOR_CASES)
    return share


def grouped(edits: Sequence[Edit], by: Grouping, invalid: Container[int]) -> list[Group]:
    """``invalid`` has the anchors of the edits that add an error of the validator, which come first.

    The target's doubt decides next. Last, a context that is rare for the rule is one it was not made for.
    """
    contexts = Counter(edit.context for edit in edits)
    repeats = Counter((edit.word, edit.context, edit.change) for edit in edits)
    doubts = {edit: doubt(edit) for edit in edits}
    members: dict[tuple[str, str, str, bool], list[Edit]] = defaultdict(list)
    for edit in sorted(
        edits, key=lambda e: (e.anchor not in invalid, -doubts[e], contexts[e.context], e.row)
    ):
        is_frequent = repeats[edit.word, edit.context, edit.change] >= FREQUENT
        word = edit.word if by == Grouping.word or (by == Grouping.both and is_frequent) else ""
        context = "" if by == Grouping.word else edit.context
        members[word, context, edit.change, by == Grouping.both and edit.is_contradicted].append(edit)

    def rank(group: Group) -> tuple[bool, float, float]:
        is_valid = group.edits[0].anchor not in invalid
        usualness = fmean(contexts[edit.context] for edit in group.edits)
        return is_valid, -round(fmean(doubts[edit] for edit in group.edits), 6), usualness

    return sorted((Group(*key, own) for key, own in members.items()), key=rank)
