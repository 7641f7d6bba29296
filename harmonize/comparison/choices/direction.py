from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Cases, Change, Choice, Edit, Likeness, Repair, Replace
from harmonize.comparison.choices.label import usual_subtype
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Context, Outcomes, Property, Sites
from harmonize.comparison.wording import either, noun_phrase
from harmonize.treebank.arrays import Ints
from harmonize.treebank.column import Column

_DISTANCE = "left.distance.right"
_LEAST_OVERLAP = 1 / 3  # of the labels: with less, neither word's tells what the new head's should be
_FAR_MORE_ALIKE = 2  # times the overlap: a new head that keeps its label is the unusual case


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

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair | None:
        self.select(pattern, [change.old])
        rising, falling = change.old.dependent, change.old.head
        label = usual_subtype(change.new.relation, cases, falling)
        edit: Edit = {"swap": [rising, falling], "set": {falling: {"deprel": label}}}
        head, dependent = ("first", "second") if rising == "left" else ("second", "first")
        action = f"Reverse {change.old.relation}, so that the {dependent} word becomes {label} of the {head}"
        # The new head takes the old head's label, unless the target's labels are far more like its own.
        inherited, own = (_label_overlap(cases, role, rising) for role in (falling, rising))
        if max(inherited, own) < _LEAST_OVERLAP:
            return None
        if own > _FAR_MORE_ALIKE * inherited:
            edit["set"][rising] = {"deprel": {"copy": rising}}
            action += ", which keeps its label"
        edit |= _moves(cases, change.old)
        return Repair(f"reverse {change.old.relation} as {label}", action, edit)


def _label_overlap(cases: Cases, our_role: str, their_role: str) -> float:
    """How far one word of our cases has the same labels as one word of the target's, from 0 to 1."""
    our_shares = cases.sites.count(f"{our_role}.udeprel", cases.ours) / len(cases.ours)
    their_shares = cases.sites.count(f"{their_role}.udeprel", cases.theirs) / len(cases.theirs)
    return float(np.minimum(our_shares, their_shares).sum())


def _moves(cases: Cases, old: Arc) -> Edit:
    """The old head's dependents move, except for the relations that the target leaves on that word."""
    had = _dependents_per_case(cases.sites, cases.ours, old)
    kept = _dependents_per_case(cases.sites, cases.theirs, old)
    labels = sorted(had)
    stay = [label for label in labels if label != old.relation and kept.get(label, 0) >= had[label] / 2]
    move = [label for label in labels if label not in stay]
    if not move:
        return {}

    edit: Edit = {"from": old.head, "to": old.dependent}
    if stay:  # name the smaller part, so that an unseen relation goes with the larger
        most_stay = sum(had[label] for label in stay) > sum(had.values()) / 2
        edit["where"] = {"udeprel": move if most_stay else {"not": stay}}
    return {"move": edit}


def _dependents_per_case(sites: Sites, cases: Ints, old: Arc) -> dict[str, float]:
    """For each relation, how many such dependents the word has that is the source's head."""
    is_dependent = np.isin(sites.corpus.table.parent, sites.rows(old.head, cases))
    is_dependent[sites.rows(old.dependent, cases)] = False
    counts = sites.corpus["udeprel"].take(is_dependent.nonzero()[0]).counts()
    return {relation: count / len(cases) for relation, count in counts.items()}
