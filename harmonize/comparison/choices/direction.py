from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choice import Change, Choice, Edit, Likeness, Replace
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Context, Outcomes, Property, Sites
from harmonize.comparison.wording import either, noun_phrase
from harmonize.treebank.column import Column

_DISTANCE = "left.distance.right"


class Arc(NamedTuple):
    relation: str
    dependent: str  # "left" or "right"

    @property
    def head(self) -> str:
        return "right" if self.dependent == "left" else "left"


class DirectionChoice(Choice[Arc]):
    """Which of two linked words is the head."""

    kind = "direction"
    column = "head"
    concerns_arcs = True
    anchors = ("left", "right")
    shown_by = ("left.parent", "right.parent")

    def sites(self, corpus: Corpus) -> Sites:
        parent = corpus.table.parent
        words = (corpus.in_tree & (parent != NO_WORD) & ~corpus.having("udeprel", "punct")).nonzero()[0]
        heads = parent[words]
        dependent = Column((words > heads).view(np.int8), ["left", "right"])
        roles = {"left": np.minimum(words, heads), "right": np.maximum(words, heads)}
        return Sites(corpus, words, Outcomes.of(Arc, corpus["udeprel"].take(words), dependent), roles)

    def likenesses(self) -> Sequence[Likeness]:
        return [
            ("left.upos", "right.upos", _DISTANCE),
            ("left.form", "right.upos", _DISTANCE),
            ("right.form", "left.upos", _DISTANCE),
            ("left.ending", "left.upos", "right.upos", _DISTANCE),
            ("left.form", "right.form"),
            ("left.upos", "right.upos", "left.udeprel", "right.udeprel"),
        ]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        attributes = ("upos", "form", "lemma", "xpos", "shape", "ending", "feats.Case", "feats.VerbForm")
        return [_DISTANCE, *(f"{role}.{name}" for role in ("left", "right") for name in attributes)]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        return [f"{role}.{name}" for role in ("left", "right") for name in ("udeprel", "deprel", "has.case")]

    def changes(self, old: Arc, new: Arc) -> Sequence[Change]:
        return [Replace(old, new)] if old.dependent != new.dependent else []

    def names(self, outcome: Arc) -> dict[str, str]:
        return {"relations": outcome.relation}

    def describe(self, outcomes: Sequence[Arc]) -> str:
        dependent, head = ("first", "second") if outcomes[0].dependent == "left" else ("second", "first")
        return f"makes the {dependent} {either(arc.relation for arc in outcomes)} of the {head}"

    def describe_context(self, context: Context, outcome: Arc) -> str:
        distance = next((each for each in context if each.property == _DISTANCE), None)
        others = tuple(each for each in context if each is not distance)
        left, right = (noun_phrase(others, role, "a word") for role in self.anchors)
        if distance and (distance.values == ("adjacent",)) != distance.negated:
            return f"{left} linked to {right} just after it"
        return f"{left} linked to {right} {'well ' if distance else ''}after it"

    def select(self, pattern: PatternDraft, outcomes: Sequence[Arc]) -> None:
        if len(outcomes) == 1:
            (arc,) = outcomes
            side = "before" if arc.dependent == "left" else "after"
            pattern.add(
                {arc.dependent: {"udeprel": arc.relation, "head": arc.head, side: arc.head}, arc.head: {}}
            )
            return
        pattern.add({"left": {}, "right": {"after": "left"}})
        pattern.without.append({"left": {"head": {"not": "right"}}, "right": {"head": {"not": "left"}}})
        for dependent, head in (self.anchors, self.anchors[::-1]):
            relations = [arc.relation for arc in outcomes if arc.dependent == dependent]
            pattern.without.append({dependent: {"head": head, "udeprel": {"not": relations}}})

    def edit(self, pattern: PatternDraft, change: Any) -> Edit:
        self.select(pattern, [change.old])
        rising, falling = change.old.dependent, change.old.head
        return {"swap": [rising, falling], "set": {falling: {"deprel": change.new.relation}}}
