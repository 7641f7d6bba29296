from collections.abc import Sequence

from harmonize.comparison.choice import Cases, FieldChoice, Likeness, Repair, Replace
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Property
from harmonize.comparison.wording import either


class TagChoice(FieldChoice):
    """Which UPOS a word has."""

    kind = "tag"
    column = "upos"
    field = "upos"

    def likenesses(self) -> Sequence[Likeness]:
        return [
            ("word.form",),
            ("word.form", "word.udeprel"),
            ("word.form", "next.upos"),
            ("word.lemma", "word.udeprel"),
            ("word.xpos", "word.udeprel", "word.shape"),
            ("word.ending", "word.udeprel", "word.shape"),
        ]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        own = ("udeprel", "form", "lemma", "shape", "ending", "xpos", "side.head", "has.any")
        return [*(f"word.{name}" for name in own), "head.upos"]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        return ["word.deprel", "next.upos", *(f"word.feats.{name}" for name in corpus.feature_names)]

    def names(self, outcome: str) -> dict[str, str]:
        return {"tags": outcome}

    def describe(self, outcomes: Sequence[str]) -> str:
        return f"tags it {either(outcomes)}"

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair:
        self.select(pattern, [change.old])
        what = f"{change.old} as {change.new}"
        return Repair(f"retag {what}", f"Retag {what}", self.setting(change.new))
