from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np

from harmonize.comparison.choice import Cases, Choice, Likeness, Repair, Replace
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Outcomes, Property, Sites
from harmonize.treebank.column import combine
from harmonize.treebank.ud_standard import BLANK, base_relation

_SEVERAL_EDGES = {"regex": r".*\|.*"}


class Mirror(Enum):
    """The enhanced edge from a word's basic head. The values say what a treebank does."""

    SAME = "repeats its DEPREL in DEPS"
    BASE = "leaves its subtype out of DEPS"
    OTHER = "extends its label in DEPS"
    NONE = "gives it no edge from its head in DEPS"

    @classmethod
    def of(cls, deprel: str, edeprel: str) -> "Mirror":
        return {base_relation(deprel): cls.BASE, deprel: cls.SAME, BLANK: cls.NONE}.get(edeprel, cls.OTHER)


_TESTS: dict[Mirror, dict[str, Any]] = {
    Mirror.SAME: {"edeprel": {"same": "word.deprel"}},
    Mirror.BASE: {"edeprel": {"same": "word.udeprel", "not": {"same": "word.deprel"}}},
    Mirror.NONE: {"edeprel": BLANK},
}


class _EnhancedChoice(Choice[Any]):
    kind = "enhanced"
    column = "deps"

    @classmethod
    def all_in(cls, corpus: Corpus) -> Sequence[Choice[Any]]:
        return [cls()] if np.count_nonzero(~corpus.lacks("deps")) > 1 else []

    def likenesses(self) -> Sequence[Likeness]:
        return [
            ("word.deprel",),
            ("word.deprel", "marker.form", "head.udeprel"),
            ("word.form", "word.deprel"),
        ]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        own = ("udeprel", "deprel", "upos", "lemma", "has.case", "has.mark", "has.cc")
        return [*(f"word.{name}" for name in own), "head.udeprel", "head.has.conj", "head.has.xcomp"]


class MirrorChoice(_EnhancedChoice):
    """How a word's enhanced edge from its basic head is labelled."""

    shown_by = ("word.deprel", "word.edeprel")

    def sites(self, corpus: Corpus) -> Sites:
        words = (corpus.in_tree & ~corpus.having("deps", BLANK)).nonzero()[0]
        labels = (corpus[name].take(words) for name in ("deprel", "edeprel"))
        return Sites(corpus, words, Outcomes.of(Mirror.of, *labels))

    def describe(self, outcomes: Sequence[Mirror]) -> str:
        return outcomes[0].value

    def select(self, pattern: PatternDraft, outcomes: Sequence[Mirror]) -> None:
        pattern.require(Condition("word.deps", (BLANK,), negated=True))
        if Mirror.OTHER in outcomes:
            pattern.without += [{"word": test} for outcome, test in _TESTS.items() if outcome not in outcomes]
        else:
            tests = [_TESTS[outcome] for outcome in outcomes]
            pattern.add({"word": {"any": tests} if tests[1:] else tests[0]})

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair | None:
        self.select(pattern, [change.old])
        if change.new is Mirror.SAME and change.old is not Mirror.NONE:
            name, action, value = "copy deprel to deps", "Copy DEPREL to DEPS", {"copy": "word.deprel"}
        elif change.new is Mirror.BASE:
            name, action, value = (
                "cut subtype from deps",
                "Cut the subtype from DEPS",
                {"copy": "word.udeprel"},
            )
        elif change.new is Mirror.OTHER and _adds_the_marker(cases):
            pattern.add({"marker": {"head": "word", "udeprel": ["case", "mark"]}})
            pattern.without.append({"fixed": {"head": "marker", "udeprel": "fixed"}})
            name, action = "add marker to deps", "Add the marker's lemma to the label in DEPS"
            value = {"text": "{word.deprel}:{marker.lemma}", "case": "lower"}
        else:
            return None
        return Repair(name, action, {"set": {"word": {"edeprel": value}}})


def _adds_the_marker(cases: Cases) -> bool:
    """Whether the target's longer labels are those of the guidelines' plainest recipe, as in obl:in."""
    deprel, marker, edeprel = (
        cases.sites.column(name, cases.theirs) for name in ("word.deprel", "marker.lemma", "word.edeprel")
    )
    by_recipe = combine(lambda label, lemma: f"{label}:{lemma}".lower(), deprel, marker)
    return bool(by_recipe.equals(edeprel).mean() >= Settings.purity)


class ExtraEdgeChoice(_EnhancedChoice):
    """Whether a word has further enhanced edges, as a conjunct or a shared subject can."""

    shown_by = ("word.deps",)

    def sites(self, corpus: Corpus) -> Sites:
        words = (corpus.in_tree & ~corpus.having("deps", BLANK)).nonzero()[0]
        return Sites(corpus, words, Outcomes.of(lambda deps: "|" in deps, corpus["deps"].take(words)))

    def describe(self, outcomes: Sequence[bool]) -> str:
        return "gives it several edges in DEPS" if outcomes[0] else "gives it one edge in DEPS"

    def select(self, pattern: PatternDraft, outcomes: Sequence[bool]) -> None:
        pattern.require(Condition("word.deps", (BLANK,), negated=True))
        if len(outcomes) == 1:
            pattern.add({"word": {"deps": _SEVERAL_EDGES if outcomes[0] else {"not": _SEVERAL_EDGES}}})

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> None:
        return None  # which edge to add, or which to keep, depends on the rest of the graph
