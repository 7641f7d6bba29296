from collections.abc import Sequence
from typing import Any

from harmonize.comparison.choice import Edit, FieldChoice, Likeness
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Property, Sites
from harmonize.comparison.wording import either
from harmonize.treebank.arrays import Bools

_SIDE = "word.side.head"


class LabelChoice(FieldChoice):
    """Which universal relation joins a word to its head."""

    kind = "label"
    column = "deprel"
    field = "udeprel"
    concerns_arcs = True

    def words(self, corpus: Corpus) -> Bools:
        return corpus.in_tree & (corpus.table.parent != NO_WORD)

    def sites(self, corpus: Corpus) -> Sites:
        sites = super().sites(corpus)
        return Sites(corpus, sites.words, sites.outcomes, {"head": sites.rows("head")})

    def likenesses(self) -> Sequence[Likeness]:
        return [
            ("word.form", _SIDE),
            ("word.form", _SIDE, "head.upos", "marker.form"),
            ("word.upos", _SIDE, "head.upos", "word.has.case", "word.has.mark"),
            ("word.upos", _SIDE, "head.upos", "marker.form", "word.feats.Case", "word.feats.VerbForm"),
            ("word.upos", _SIDE, "head.upos", "word.has.case", "word.has.any", "word.distance.head"),
            ("word.ending", "word.upos", _SIDE, "head.upos", "word.has.case"),
            ("head.form", "word.upos", _SIDE, "marker.form"),
            ("word.form", "next.upos"),
            ("word.lemma", _SIDE, "head.upos"),
        ]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        own = ("upos", "form", "lemma", "shape", "ending", "xpos", "side.head", "distance.head")
        dependents = ("any", "case", "mark", "det", "nsubj", "cop", "cc")
        return [
            *(f"word.{name}" for name in own),
            *(f"word.has.{relation}" for relation in dependents),
            *(f"word.feats.{name}" for name in corpus.feature_names),
            *("head.upos", "head.lemma", "head.form", "marker.form"),
        ]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        return ["word.deprel", "head.udeprel", "head.feats.VerbForm", "head.feats.Voice", "next.upos"]

    def names(self, outcome: str) -> dict[str, str]:
        return {"relations": outcome}

    def describe(self, outcomes: Sequence[str]) -> str:
        return f"labels it {either(outcomes)}"

    def edit(self, pattern: PatternDraft, change: Any) -> Edit:
        self.select(pattern, [change.old])
        return {"set": {"word": {"deprel": change.new}}}  # the old relation's subtype goes with it


class SubtypeChoice(LabelChoice):
    """Which subtype, if any, a word's relation has."""

    field = "deprel"
    concerns_arcs = False

    def words(self, corpus: Corpus) -> Bools:
        subtyped = {label.partition(":")[0] for label in corpus["deprel"].values if ":" in label}
        return super().words(corpus) & corpus.having("udeprel", *subtyped)

    def likenesses(self) -> Sequence[Likeness]:
        likenesses = [
            (),
            ("word.form",),
            ("word.upos", "head.upos", _SIDE, "marker.form", "word.feats.Case"),
            ("word.upos", "head.feats.VerbForm", "head.has.aux", "marker.form"),
            ("word.upos", "head.form", "marker.form"),
        ]
        return [("word.udeprel", *likeness) for likeness in likenesses]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        return [*super().source_properties(corpus)[1:], "head.has.aux"]
