from collections.abc import Sequence

import numpy as np

from harmonize.comparison.choice import (
    Cases,
    Choice,
    Likeness,
    Repair,
    Replace,
)
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Context, Outcomes, Property, Sites
from harmonize.comparison.wording import noun_phrase
from harmonize.treebank.arrays import Bools
from harmonize.treebank.column import combine
from harmonize.treebank.ud_standard import BLANK


def touching(corpus: Corpus) -> tuple[Bools, Bools]:
    """For each word: whether the next follows without a space; whether in the same multiword token."""
    first, size = corpus.table.token_bounds()
    in_token = np.arange(len(corpus)) + 1 < first + size
    unspaced = corpus.having("misc.SpaceAfter", "No") & (size == 1) & (np.roll(size, -1) == 1)
    return unspaced & (corpus.neighbour("next") != NO_WORD), in_token


class RangeLineChoice(Choice[bool]):
    """Whether two words that are written as one have a multiword token's range line over them."""

    kind = "tokenisation"
    column = "form"
    shown_by = ("word.token_part",)

    def sites(self, corpus: Corpus) -> Sites:
        unspaced, in_token = touching(corpus)
        is_sign = corpus.having("upos", "PUNCT", "SYM")
        next_is_sign = np.roll(is_sign, -1)
        words = ((unspaced | in_token) & ~is_sign & ~next_is_sign).nonzero()[0]

        # A contraction such as "del" for "de el" cannot be written without its range line.
        forms, tokens = corpus["form"], corpus["token"].take(words)
        run_together = combine(str.__add__, forms.take(words), forms.take(words + 1))
        words = words[~tokens.filled() | tokens.equals(run_together)]

        has_range_line = Outcomes(in_token[words].astype(np.int32), [False, True])
        return Sites(corpus, words, has_range_line, {"next": words + 1})

    def likenesses(self) -> Sequence[Likeness]:
        return [("next.form", "word.form"), ("next.form",), ("word.form",)]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        return ["next.form", "word.form", "word.upos", "next.upos", "word.shape"]

    def describe(self, outcomes: Sequence[bool]) -> str:
        return "puts a range line over them" if outcomes[0] else "gives them no range line"

    def describe_context(self, context: Context, outcome: bool) -> str:
        own = tuple(each for each in context if each.property.startswith("word."))
        following = noun_phrase(context, "next", "the next word")
        return f"{noun_phrase(own, 'word')} written together with {following}"

    def marked(self, sites: Sites, site: int) -> list[int]:
        return [int(sites.words[site]), int(sites.words[site]) + 1]

    def select(self, pattern: PatternDraft, outcomes: Sequence[bool]) -> None:
        pattern.add({"word": {}, "next": {"just_after": "word"}})
        pattern.without += [{name: {"upos": ["PUNCT", "SYM"]}} for name in ("word", "next")]
        if len(outcomes) > 1:
            apart = {"word": {"misc.SpaceAfter": {"not": "No"}}, "next": {"same_token": {"not": "word"}}}
            pattern.without.append(apart)
        elif outcomes[0]:
            pattern.add({"next": {"same_token": "word"}})
        else:
            pattern.add(
                {"word": {"misc.SpaceAfter": "No", "token_part": BLANK}, "next": {"token_part": BLANK}}
            )

    def repair(self, pattern: PatternDraft, change: Replace, cases: Cases) -> Repair:
        self.select(pattern, [change.old])
        if change.new:
            return Repair("add range line", "Add a range line", {"add_token": ["word", "next"]})
        pattern.add({"word": {"token_part": "1/2"}})
        return Repair("remove range line", "Remove the range line", {"set": {"word": {"token": BLANK}}})
