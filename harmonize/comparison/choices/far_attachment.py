from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Cases, Choice, Likeness, Repair, Replace
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Context, Outcomes, Property, Sites
from harmonize.comparison.wording import noun_phrase
from harmonize.treebank.arrays import Ints, group, spans
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import FUNCTION_RELATIONS

_SIDES = ["before", "after"]
_PLACES = ("word.side.lower", "word.side.upper", "upper.side.lower")


class FarAttachment(NamedTuple):
    relation: str  # the word's own
    label: str  # of ``lower``
    side: str  # where ``lower`` stands in relation to the word
    upper_side: str  # and where ``upper`` does
    level: str  # "upper" or "lower"


class FarAttachmentChoice(Choice[FarAttachment]):
    """Whether a function word belongs to a head, ``upper``, or to a dependent of that head, ``lower``.

    A conjunction seeks the next conjunct however far it is. Findings show the cases where it is near.
    """

    kind = "attachment"
    column = "head"
    shown_by = ("word.parent",)
    reported = False

    def sites(self, corpus: Corpus) -> Sites:
        parent = corpus.table.parent
        is_function_word = corpus.in_tree & corpus.having("udeprel", *FUNCTION_RELATIONS)
        words = (is_function_word & (parent != NO_WORD)).nonzero()[0]
        # A word could move up to its head's head, or down to a sibling. Each way is a site.
        low = words[parent[parent[words]] != NO_WORD]
        high, siblings = _nearest_siblings(corpus, words)
        word, lower = np.concatenate((high, low)), np.concatenate((siblings, parent[low]))
        order = word.argsort(kind="stable")
        word, lower = word[order], lower[order]
        side = Column((lower > word).view(np.int8), _SIDES)
        upper_side = Column((parent[lower] > word).view(np.int8), _SIDES)
        level = Column((parent[word] == lower).view(np.int8), ["upper", "lower"])
        outcomes = Outcomes.of(
            FarAttachment,
            corpus["udeprel"].take(word),
            corpus["udeprel"].take(lower),
            side,
            upper_side,
            level,
        )
        return Sites(corpus, word, outcomes, {"lower": lower, "upper": parent[lower]})

    def likenesses(self) -> Sequence[Likeness]:
        place = ("word.udeprel", "lower.udeprel", *_PLACES)
        return [place, ("word.form", *place)]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        return ["upper.side.lower", "word.upos", "word.form", "word.lemma", "lower.upos", "upper.upos"]

    def describe(self, outcomes: Sequence[FarAttachment]) -> str:
        label = outcomes[0].label
        return (
            f"attaches it to the {label}"
            if outcomes[0].level == "lower"
            else f"attaches it to the {label}'s head"
        )

    def describe_context(self, context: Context, outcome: FarAttachment) -> str:
        names = {"word": outcome.relation, "lower": outcome.label, "upper": f"{outcome.label}'s head"}
        parts = [f"the {outcome.label}'s head stands {outcome.upper_side} the {outcome.relation}"]
        for role, name in names.items():
            if own := tuple(each for each in context if each.property.startswith(f"{role}.")):
                phrase = (
                    noun_phrase(own, role, "")
                    .replace("upper word", names["upper"])
                    .replace("lower word", names["lower"])
                )
                parts.append(f"the {name} is {phrase}")
        return f"where {' and '.join(parts)}"

    def select(self, pattern: PatternDraft, outcomes: Sequence[FarAttachment]) -> None:
        relation, label, side, upper_side, level = outcomes[0]
        lower = {"head": "upper", "udeprel": label, f"nearest_{side}" if level == "upper" else side: "word"}
        pattern.add(
            {"word": {"udeprel": relation, "head": level}, "lower": lower, "upper": {upper_side: "word"}}
        )

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair:
        self.select(pattern, [change.old])
        relation, label, side, _, level = change.new
        edit = {"set": {"word": {"head": level}}}
        if level == "lower":
            return Repair(
                f"attach {relation} to {label}", f"Attach {relation} to the nearest {label} {side} it", edit
            )
        return Repair(
            f"attach {relation} above {label}",
            f"Move {relation} from the {label} {side} it up to the {label}'s head",
            edit,
        )


def _nearest_siblings(corpus: Corpus, words: Ints) -> tuple[Ints, Ints]:
    """Each of the words with its nearest sibling of each relation but punctuation, on either side."""
    parent = corpus.table.parent
    others = ((parent != NO_WORD) & ~corpus.having("udeprel", "punct")).nonzero()[0]
    others = others[parent[others].argsort(kind="stable")]
    first = parent[others].searchsorted(parent[words], "left")
    end = parent[others].searchsorted(parent[words], "right")
    word, sibling = words.repeat(end - first), others[spans(first, end - first)]
    farthest_first = (-abs(word - sibling)).argsort(kind="stable")
    word, sibling = word[farthest_first], sibling[farthest_first]
    nearest = group(word, word > sibling, corpus["udeprel"].codes[sibling])[1]  # the last of each kind
    nearest = nearest[word[nearest] != sibling[nearest]]
    return word[nearest], sibling[nearest]
