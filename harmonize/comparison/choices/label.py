from collections.abc import Sequence
from typing import Any

from harmonize.comparison.choice import Cases, Edit, FieldChoice, Likeness, Repair, Replace
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.settings import Settings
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

    def setting(self, value: Any) -> Edit:
        return {"set": {"word": {"deprel": value}}}  # the old relation's subtype goes with it

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair:
        self.select(pattern, [change.old])
        label = change.new if self.field == "deprel" else usual_subtype(change.new, cases, "word")
        what = f"{change.old} as {label}"
        return Repair(f"relabel {what}", f"Relabel {what}", self.setting(label))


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


def usual_subtype(relation: str, cases: Cases, role: str) -> str:
    """The label that the target all but always has for a relation in these cases."""
    counts = cases.sites.column(f"{role}.deprel", cases.theirs).counts()
    label = next(iter(counts))
    is_usual = counts[label] >= Settings.purity * len(cases.theirs) and label.startswith(f"{relation}:")
    return label if is_usual else relation
