from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Cases, Change, Choice, Likeness, Repair, Replace
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Condition, Context, Outcomes, Property, Sites
from harmonize.comparison.wording import noun_phrase
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import FUNCTION_RELATIONS, RELATIONS

# Where an argument or a clause attaches depends on its meaning. For these it can be a convention.
MOVABLE = (*FUNCTION_RELATIONS, "punct", "advmod", "amod", "nummod", "discourse", "compound", "flat", "conj")
_LEVELS = ["upper", "lower", "elsewhere"]
_ORDER = "word.side.upper"


class Attachment(NamedTuple):
    relation: str  # the word's own
    side: str  # where the phrase stands: "before" or "after" the word
    level: str  # one of `_LEVELS`


class AttachmentChoice(Choice[Attachment]):
    """Whether a word belongs to the head of the phrase next to it, ``lower``, or to its head, ``upper``."""

    kind = "attachment"
    relations: tuple[str, ...] = MOVABLE
    column = "head"
    concerns_arcs = True
    shown_by = ("word.parent",)

    def sites(self, corpus: Corpus) -> Sites:
        parent = corpus.table.parent
        word, lower = _phrases_beside(corpus, self.relations)
        upper = parent[lower]
        level = np.select([parent[word] == upper, parent[word] == lower], [0, 1], 2).astype(np.int8)
        side = Column((lower > word).view(np.int8), ["before", "after"])
        outcomes = Outcomes.of(Attachment, corpus["udeprel"].take(word), side, Column(level, _LEVELS))
        return Sites(corpus, word, outcomes, {"lower": lower, "upper": upper})

    def likenesses(self) -> Sequence[Likeness]:
        place = ("word.udeprel", "word.side.lower", _ORDER)
        return [
            (*place, "lower.udeprel"),
            ("word.form", *place, "lower.udeprel"),
            (*place, "word.upos", "lower.upos", "upper.upos", "word.distance.lower"),
        ]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        return [
            *("word.upos", "word.form", "word.lemma", "word.distance.lower", _ORDER),
            *("lower.udeprel", "lower.upos", "lower.form", "upper.upos"),
        ]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        return ["upper.udeprel", "word.deprel", "lower.deprel", "word.has.any"]

    def changes(self, old: Attachment, new: Attachment) -> Sequence[Change]:
        return [] if "elsewhere" in (old.level, new.level) else [Replace(old, new)]

    def names(self, outcome: Attachment) -> dict[str, str]:
        return {"relations": outcome.relation}

    def describe(self, outcomes: Sequence[Attachment]) -> str:
        inside = outcomes[0].level == "lower"
        return (
            "attaches it to that phrase"
            if inside
            else "attaches it higher, to the word that governs that phrase"
        )

    def describe_context(self, context: Context, outcome: Attachment) -> str:
        order = next((each for each in context if each.property == _ORDER), None)
        others = (
            Condition("word.udeprel", (outcome.relation,)),
            *(each for each in context if each is not order),
        )
        phrase = noun_phrase(others, "lower", "")
        phrase = (
            f"a phrase {phrase}"
            if phrase.startswith(("labelled", "not "))
            else f"a phrase headed by {phrase}"
        )
        parts = [noun_phrase(others, "word"), "just after" if outcome.side == "before" else "just before"]
        parts.append(phrase.removesuffix(" headed by "))
        governor = noun_phrase(others, "upper", "word")
        if order:
            side = "follows" if (order.values == ("after",)) != order.negated else "precedes"
            parts.append(f"that {side} its governing {governor}")
        elif governor != "word":
            parts.append(f"whose governor is a {governor}")
        return " ".join(parts)

    def select(self, pattern: PatternDraft, outcomes: Sequence[Attachment]) -> None:
        relation, side, level = outcomes[0]
        far_side = "after" if side == "before" else "before"
        heads = [outcome.level for outcome in outcomes]
        word = {"udeprel": relation, "head": heads if heads[1:] else level}
        pattern.add({"word": word, "lower": {"head": "upper", side: "word"}, "upper": {}})
        # The phrase is next to the word: nothing but punctuation lies between them, or beyond the word.
        other = {"udeprel": {"not": "punct"}}
        pattern.without += [
            {"between": other | {"head": "upper", side: "word", far_side: "lower"}},
            {"beyond": other | {"head": "lower", far_side: "word"}},
            {"lower": {"udeprel": "punct"}},
            {"upper": {side: "word", far_side: "lower"}},
        ]

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair:
        relation, side, level = change.new
        self.select(pattern, [change.old])
        phrase = "preceding phrase" if side == "before" else "following phrase"
        where = f"to the {phrase}" if level == "lower" else f"above the {phrase}"
        edit = {"set": {"word": {"head": level}}}
        return Repair(f"attach {relation} {where.replace('the ', '')}", f"Attach {relation} {where}", edit)


class PhraseAttachmentChoice(AttachmentChoice):
    """The same for arguments and clauses. Like cases cannot judge these, but a shared sentence can."""

    reported = False
    needs_twins = True
    relations = tuple(relation for relation in RELATIONS if relation not in MOVABLE)


def _phrases_beside(corpus: Corpus, relations: Sequence[str]) -> tuple[Ints, Ints]:
    """Each word that could move, with the head of each phrase that ends or starts next to its own.

    A phrase may or may not hold the word, so the pairs do not depend on where the word is attached.
    """
    table, parent = corpus.table, corpus.table.parent
    punctuation = corpus.having("udeprel", "punct")
    first, last = _extents(parent, corpus.in_tree & ~punctuation)
    movable = (corpus.in_tree & (parent != NO_WORD) & corpus.having("udeprel", *relations)).nonzero()[0]
    # The rows of the words that are no punctuation, with `NO_WORD` at both ends.
    solid = np.concatenate(([NO_WORD], (~punctuation).nonzero()[0], [NO_WORD]), dtype=np.int32)
    solid_before = (~punctuation).cumsum(dtype=np.int32) - ~punctuation  # for each word, how many precede it
    pairs = []
    for leftward in (True, False):
        words = movable.astype(np.int32)  # the pairs outnumber the words, so their type decides the memory
        if leftward:
            phrases = solid[solid_before[first[words]]]
        else:
            phrases = solid[solid_before[last[words]] + ~punctuation[last[words]] + 1]
        beside = (phrases != NO_WORD) & (table.sentence[phrases] == table.sentence[words])
        while beside.any():  # climb from the neighbour for as long as its phrase ends here
            words, phrases = words[beside], phrases[beside]
            if leftward:
                beside = (phrases < words) & (last[phrases] <= last[words])
            else:
                beside = (phrases > words) & (first[phrases] >= first[words])
            beside &= parent[phrases] != NO_WORD
            pairs.append((words[beside], phrases[beside]))
            phrases = parent[phrases]
    word, lower = np.concatenate([np.zeros((2, 0), np.int32), *pairs], axis=1)
    order = word.argsort(kind="stable")
    return word[order], lower[order]


def _extents(parent: Ints, counted: Bools) -> tuple[Ints, Ints]:
    """For each word, the rows of the first and the last counted word of its phrase."""
    first, last = np.arange(len(parent), dtype=np.int32), np.arange(len(parent), dtype=np.int32)
    for edge, extend in ((first, np.minimum), (last, np.maximum)):
        growing = (counted & (parent != NO_WORD)).nonzero()[0]
        while len(growing):
            heads = parent[growing]
            before = edge[heads]
            extend.at(edge, heads, edge[growing])
            has_grown = (edge[heads] != before) & (edge[heads] == edge[growing])
            growing = heads[has_grown & (parent[heads] != NO_WORD)]
    return first, last
