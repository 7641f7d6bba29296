from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harmonize.comparison.choice import (
    Cases,
    Change,
    Convention,
    LexicalFieldChoice,
    Likeness,
    Repair,
    Replace,
)
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Condition, Property, Sites
from harmonize.comparison.wording import either
from harmonize.treebank.arrays import Bools
from harmonize.treebank.ud_standard import BLANK

A_FEW_FEATURES = 3  # to lack just these is a convention; to lack a whole morphology is an empty column
AGREEMENT = ("Person", "Number", "Gender")  # what a verb can take from its subject


@dataclass(frozen=True)
class Drop(Change):
    """Remove the feature, whatever its value."""

    def result(self, outcome: str) -> str:
        return BLANK


class FeatureChoice(LexicalFieldChoice):
    """Which value a word has for one feature, or none."""

    kind = "feature"
    column = "feats"
    reported_as_list = False

    def __init__(self, name: str) -> None:
        self.name, self.field = name, f"feats.{name}"

    @property
    def cell(self) -> str:
        return self.field

    @classmethod
    def all_in(cls, corpus: Corpus) -> Sequence["FeatureChoice"]:
        return [cls(name) for name in corpus.feature_names]

    def words(self, corpus: Corpus) -> Bools:
        """Those whose tag ever has the feature, in the groups that annotate features at all."""
        values = np.array(corpus[self.field].values)
        is_carrier = corpus.counts_by_tag(self.field)[:, :, values != BLANK].any(axis=(0, 2))  # for each tag
        annotated = ~corpus.lacks("feats") | (len(corpus.feature_names) <= A_FEW_FEATURES)
        return is_carrier.take(corpus["upos"].codes[:NO_WORD]) & annotated.repeat(np.diff(corpus.bounds))

    def likenesses(self) -> Sequence[Likeness]:
        likenesses: list[Likeness] = [
            ("word.form", "word.upos"),
            ("word.form", "word.upos", "word.udeprel", "word.xpos"),
            ("word.form", "word.upos", "word.udeprel"),
        ]
        if self.name in AGREEMENT:
            for role in ("subject", "head_subject"):
                verb = ("word.upos", "word.feats.VerbForm", "word.feats.Mood")
                likenesses.append((*verb, f"{role}.upos", f"{role}.{self.field}"))
        return likenesses

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        own = ("upos", "udeprel", "form", "lemma", "shape", "xpos", "ending")
        return [f"word.{name}" for name in (*own, *(f"feats.{name}" for name in corpus.feature_names))]

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        roles = ("subject", "head_subject") if self.name in AGREEMENT else ()
        agreement = [f"{role}.{name}" for role in roles for name in (self.field, "upos")]
        return ["word.deprel", "word.has.aux", *agreement]

    def changes(self, old: str, new: str) -> Sequence[Change]:
        return [Drop() if new == BLANK else Replace(old, new)]

    def is_reported(self, change: Change) -> bool:
        """Each added value is a change of its own, and all of them are one `Drop` the other way."""
        return getattr(change, "old", None) != BLANK

    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        values = [sites.outcome_of(site) for site in (ours, theirs)]
        if BLANK in values:
            return [Convention(self.name, *("lacks it" if value == BLANK else "has it" for value in values))]
        return [Convention(self.name, *(f"has {value}" for value in values))]

    def names(self, outcome: str) -> dict[str, str]:
        return {"features": self.name}

    def describe(self, outcomes: Sequence[str]) -> str:
        return (
            f"gives it no {self.name}" if outcomes[0] == BLANK else f"gives it {self.name}={either(outcomes)}"
        )

    def repair(self, pattern: PatternDraft, change: Drop | Replace, cases: Cases) -> Repair:
        if isinstance(change, Drop):
            pattern.require(Condition(f"word.{self.field}", (BLANK,), negated=True))
            return Repair(f"remove {self.name}", f"Remove {self.name}", self.setting(BLANK))
        self.select(pattern, [change.old])
        if change.old == BLANK:
            return Repair(
                f"add {self.name} {change.new}", f"Add {self.name}={change.new}", self.setting(change.new)
            )
        what = f"{self.name}={change.old} to {change.new}"
        return Repair(f"change {what}", f"Change {what}", self.setting(change.new))
