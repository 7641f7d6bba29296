"""A *question* is a choice as the audit asks it: given all else that the treebank says, what is this cell?

Between treebanks a likeness cannot rest on annotation, which may differ too. Inside one it can, so each
question adds such likenesses to those of its choice. Lemmas and heads have files of their own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.comparison.choices.label import LabelChoice
from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.sites import Outcomes, Sites
from harmonize.detection.audit.parsing import Opinion
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.votes import Counts
from harmonize.treebank.arrays import Bools, Floats, Ints, group
from harmonize.treebank.ud_standard import BLANK, set_key

SIDE = "word.side.head"
NEIGHBOURS = (("previous.upos",), ("next.upos",), ("word.shape", "word.initial"))
_AGREEING = ("amod", "aux", "cop", "det", "nummod")  # dependents that can share their head's features


class Question:
    column: str  # of CoNLL-U
    field: str  # as the rule language names it
    same_use: Likeness = ()  # a word used so should have one analysis; empty if it may well have two
    same_mistake: Likeness = ("word.lowercase",)  # where one change, needed twice, is a repeat
    surroundings: Sequence[Likeness] = (*NEIGHBOURS, ("head.udeprel",))  # that a slip leaves as they were
    # Where a change of convention shows as a run of cases with another outcome.
    drifts_in: Sequence[Likeness]

    def __init__(self, sites: Sites, likenesses: Sequence[Likeness]) -> None:
        self.sites, self.likenesses = sites, likenesses
        self.corpus = sites.corpus
        self.audited, self.of_siblings = np.split(np.arange(len(sites)), sites.bounds[1:2])

    def cells(self, likeness: Likeness) -> Ints:
        """For each site, the number of its cell."""
        return group(*(self.sites.column(name).codes for name in likeness))[0].astype(np.int32)

    def is_in_name(self, sites: Ints) -> Bools:
        """Names, their dependents, foreign words and symbols follow the grammar only in part."""
        tags, head_tags = (self.sites.column(f"{role}.upos", sites) for role in ("word", "head"))
        return tags.test(lambda tag: tag in ("PROPN", "X", "SYM")) | head_tags.holds("PROPN")

    def is_possible(self, sites: Ints, outcomes: Ints) -> Bools:
        """Whether each site could have an outcome in place of its own."""
        return np.ones(len(sites), bool)

    def hints(self, sites: Ints, outcomes: Ints) -> list[Any]:
        """Arrays with whatever speaks for each site having an outcome, apart from its like cases."""
        return []

    def bonus(self, sites: Ints, rivals: Ints, in_word: Floats, settings: AuditSettings) -> Any:
        """What to add to each score. ``in_word`` says how far the word has the rival elsewhere."""
        return 0

    def places(self, sites: Ints) -> list[object]:
        """Equal for the sites where one change is one mistake."""
        return list(zip(*(self.sites.column(name, sites).texts() for name in self.same_mistake), strict=True))

    def values(self, sites: Ints, outcomes: Ints) -> list[str]:
        """What the field would hold."""
        return [self.sites.outcomes.values[code] for code in outcomes.tolist()]

    def describe(self, outcome: int, form: str = "") -> str:
        """Completes "41 of 42 like cases". ``form`` is given if they are all that word."""
        return f"have {self.sites.outcomes.values[outcome]}"

    def parser_agrees(self, sites: Ints, outcomes: Ints) -> Bools:
        return np.zeros(len(sites), bool)


class TagQuestion(Question):
    column = field = "upos"
    same_use = ("word.lowercase", "word.shape", "word.deprel", "word.xpos")
    drifts_in = (("word.form",), ("word.udeprel",), ("word.xpos",))

    def __init__(self, corpus: Corpus) -> None:
        choice = TagChoice()
        likenesses = [
            *choice.likenesses(),
            ("word.lowercase", "word.shape", "word.initial"),
            ("word.lowercase", "word.udeprel", "head.upos"),
            ("word.lowercase", "previous.upos", "next.upos"),
            ("word.lowercase", "word.xpos"),
            ("word.lowercase", "word.dependents"),
            ("word.lemma",),
            ("word.xpos",),
            ("word.feats",),
            ("word.feats", "word.udeprel"),
            ("word.udeprel", "head.upos", SIDE),
            ("word.deprel", "word.dependents"),
            ("word.udeprel", "previous.upos", "next.upos"),
            ("word.last3", "word.udeprel"),
        ]
        super().__init__(choice.sites(corpus), likenesses)


class FeatureQuestion(Question):
    column = "feats"
    same_use = ("word.lowercase", "word.upos", "word.udeprel", "word.xpos")
    drifts_in = (("word.form", "word.upos"), ("word.upos", "word.other_feats"))

    def __init__(self, corpus: Corpus, choice: FeatureChoice) -> None:
        self.name, self.field = choice.name, choice.field
        sites = choice.sites(corpus)
        feats = corpus["feats"].take(sites.words)
        sites.own["word.other_feats"] = feats.map(
            lambda cell: set_key(cell, self.name, BLANK, alphabetical=True)
        )
        sites.roles["modifier"] = self._modifiers(corpus)[sites.words]
        likenesses = [
            *choice.likenesses(),
            ("word.lowercase", "word.upos"),
            ("word.lowercase", "word.upos", "word.other_feats"),
            ("word.lowercase", "word.upos", f"head.{self.field}"),
            ("word.lowercase", "word.upos", "previous.lowercase"),
            ("word.lemma", "word.upos"),
            ("word.upos", "word.xpos"),
            ("word.upos", "word.other_feats"),
            ("word.upos", "word.xpos", "word.other_feats"),
            ("word.upos", "word.xpos", "word.dependents"),
            ("word.upos", "word.last3"),
            ("word.upos", "word.last2", "word.other_feats", "word.is_lemma"),
            ("word.upos", "word.udeprel", "head.upos", f"head.{self.field}"),
            ("word.upos", "modifier.udeprel", f"modifier.{self.field}"),
            ("word.upos", "word.deprel", "marker.lowercase"),
        ]
        super().__init__(sites, likenesses)

    def _modifiers(self, corpus: Corpus) -> Ints:
        """For each word, its first dependent that has the feature and may agree in it, or `NO_WORD`."""
        agreeing = (corpus.having("udeprel", *_AGREEING) & ~corpus.having(self.field, BLANK)).nonzero()[0]
        heads, firsts = np.unique(corpus.table.parent[agreeing], return_index=True)
        modifiers = np.full(len(corpus) + 1, NO_WORD)  # the root's head lands in the last row
        modifiers[heads] = agreeing[firsts]
        return modifiers

    def _is_missing(self, sites: Ints) -> Bools:
        return self.sites.column(f"word.{self.field}", sites).holds(BLANK)

    def bonus(self, sites: Ints, rivals: Ints, in_word: Floats, settings: AuditSettings) -> Any:
        return np.where(self._is_missing(sites), settings.same_word * in_word, -settings.meant_feature)

    def places(self, sites: Ints) -> list[object]:
        """To leave a feature out is one mistake, on whichever word of a tag."""
        tags = self.sites.column("word.upos", sites).texts()
        choices = zip(self._is_missing(sites), tags, super().places(sites), strict=True)
        return [tag if is_missing else word for is_missing, tag, word in choices]

    def describe(self, outcome: int, form: str = "") -> str:
        value = self.sites.outcomes.values[outcome]
        return f"have no {self.name}" if value == BLANK else f"have {self.name}={value}"


class LabelQuestion(Question):
    """The whole label, with its subtype."""

    column = field = "deprel"
    drifts_in = (("word.form", SIDE), ("word.upos", SIDE, "head.upos", "word.has.case"))

    def __init__(self, corpus: Corpus, parser: Opinion | None) -> None:
        choice, labels = LabelChoice(), corpus["deprel"]
        words = choice.sites(corpus).words
        arc = ("word.upos", SIDE, "head.upos")
        likenesses = [
            *choice.likenesses(),
            ("word.lowercase", *arc),
            ("word.lowercase", SIDE, "head.lowercase"),
            ("word.lemma", "head.lemma", "marker.lowercase"),
            ("word.lowercase", "word.dependents"),
            (*arc, "word.dependents"),
            (*arc, "word.beside", "word.has.case"),
            (*arc, "word.feats", "marker.lowercase"),
            (*arc, "head.udeprel", "word.has.case"),
            (*arc, "head.has.cop", "word.has.case"),
            (*arc, "word.has.cc", "word.shape", "head.shape"),
            (*arc, "previous.lowercase"),
            ("word.xpos", SIDE, "head.xpos", "marker.lowercase"),
            ("word.upos", SIDE, "head.feats", "marker.lowercase"),
            ("word.upos", SIDE, "head.has.aux", "head.feats.VerbForm", "head.feats.Tense"),
            ("word.upos", SIDE, "word.distance.head", "previous.upos", "next.upos"),
        ]
        super().__init__(Sites(corpus, words, Outcomes(labels.codes[words], labels.values)), likenesses)
        self._parser, self._same_label = parser, SameLabel(corpus)

    def hints(self, sites: Ints, outcomes: Ints) -> list[Any]:
        rows = self.sites.words[sites]
        doubling = self._same_label.hint(rows, self.corpus.table.parent[rows], outcomes)
        return [doubling, *(self._parser.hints(rows, outcomes) if self._parser else ())]

    def parser_agrees(self, sites: Ints, outcomes: Ints) -> Bools:
        if not self._parser:
            return super().parser_agrees(sites, outcomes)
        return self._parser.chosen[self.sites.words[sites]] == outcomes


class SameLabel:
    """A head can have many dependents with some labels, and only one with others, such as nsubj."""

    def __init__(self, corpus: Corpus) -> None:
        self._parent, self._labels = corpus.table.parent, corpus["deprel"].codes
        words = (self._parent != NO_WORD).nonzero()[0]
        self._counts = Counts(self._parent[words], self._labels[words])
        label, size = self._counts.pairs[1], len(corpus["deprel"].values)
        doubled = np.bincount(label, self._counts.sizes > 1, size)
        self._rate = (doubled + 1) / (np.bincount(label, minlength=size) + 2)  # Laplace's rule

    def hint(self, rows: Ints, heads: Ints, labels: Ints) -> Floats:
        """For words with these arcs: 0 if no other word has the arc, else the log of how usual that is."""
        is_own = (self._parent[rows] == heads) & (self._labels[rows] == labels)
        return (self._counts.of(heads, labels) > is_own) * np.log(self._rate[labels])
