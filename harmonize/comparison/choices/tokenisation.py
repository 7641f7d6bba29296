from collections.abc import Sequence
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice, Convention, Edit, LexicalChoice, Likeness
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Context, Outcomes, Property, Sites
from harmonize.comparison.wording import either, noun_phrase, quoted
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.column import Column, combine
from harmonize.treebank.ud_standard import BLANK

SURFACE = "token.surface"
MAX_PARTS = 3  # as in "well", "-", "known"
Parts = tuple[str, ...]  # the words that one piece of text is cut into


def _touching(corpus: Corpus) -> tuple[Bools, Bools]:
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
        unspaced, in_token = _touching(corpus)
        punctuation = corpus.having("upos", "PUNCT", "SYM")
        words = ((unspaced | in_token) & ~punctuation & ~np.roll(punctuation, -1)).nonzero()[0]
        # A contraction such as "del" for "de el" cannot be written without its range line.
        forms, tokens = corpus["form"], corpus["token"].take(words)
        spelt_out = combine(
            lambda a, b, token: str(token in (BLANK, a + b)), forms.take(words), forms.take(words + 1), tokens
        )
        words = words[spelt_out.test("True".__eq__)]
        return Sites(
            corpus, words, Outcomes(in_token[words].astype(np.int32), [False, True]), {"next": words + 1}
        )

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

    def edit(self, pattern: PatternDraft, change: Any) -> Edit | None:
        return None


class SplitChoice(LexicalChoice[Parts]):
    """Which words a piece of text without spaces is cut into."""

    kind = "tokenisation"
    column = "form"
    shown_by = ("word.form",)

    def sites(self, corpus: Corpus) -> Sites:
        first, size, surface = _cut_texts(corpus)
        alone = corpus.having("form", *surface.values) & corpus.having("token_part", BLANK)
        whole = alone.nonzero()[0]
        surface = Column.concat([surface, corpus["form"].take(whole).map(str)])
        first, size = np.concatenate((first, whole)), np.concatenate((size, np.ones(len(whole), int)))
        order = first.argsort(kind="stable")
        first, size, surface = first[order], size[order], surface.take(order)
        parts = [
            corpus["form"].take(np.where(place < size, first + place, NO_WORD))
            for place in range(size.max(initial=1))
        ]
        outcomes = Outcomes.of(lambda *forms: tuple(filter(None, forms)), *parts)
        return Sites(corpus, first, outcomes, own={SURFACE: surface})

    def likenesses(self) -> Sequence[Likeness]:
        return [(SURFACE,)]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        return [SURFACE]

    def changes(self, old: Parts, new: Parts) -> Sequence[Any]:
        return []  # each text has its own parts, so only a list can say them

    def convention(self, sites: Sites, ours: int, theirs: int) -> Convention:
        old, new = (sites.outcomes.values[sites.outcomes.codes[site]] for site in (ours, theirs))
        finer, site = max(
            (old, ours), (new, theirs), key=lambda side: (len(side[0]), len("".join(side[0])), side[0])
        )
        rows = sites.words[site] + np.arange(len(finer))
        tags, heads = sites.corpus["upos"].texts(rows), sites.corpus.table.parent[rows]
        if min(len(old), len(new)) > 1:
            context, does = (
                f"texts made of {' + '.join(tags)}",
                ("cuts them one way", "cuts them another way"),
            )
        elif "PUNCT" in tags:
            context = f"words written with {quoted(finer[tags.index('PUNCT')])} inside"
            does = "splits them there", "keeps them whole"
        elif heads[-1] in rows:
            context, does = (
                f"words that end in a clitic or suffix ({tags[-1]})",
                ("splits it off", "keeps them whole"),
            )
        else:
            context, does = (
                f"words that start with another word ({tags[0]})",
                ("splits it off", "keeps them whole"),
            )
        return Convention(context, *(does if site == ours else does[::-1]))

    def describe(self, outcomes: Sequence[Parts]) -> str:
        return f"has {either(quoted(' '.join(parts)) for parts in outcomes)}"

    def marked(self, sites: Sites, site: int) -> list[int]:
        first, parts = int(sites.words[site]), sites.outcomes.values[sites.outcomes.codes[site]]
        return list(range(first, first + len(parts)))

    def select(self, pattern: PatternDraft, outcomes: Sequence[Parts]) -> None:
        whole = [parts[0] for parts in outcomes if len(parts) == 1]
        cut = [parts for parts in outcomes if len(parts) > 1]
        pattern.add({"word": {"form": list(dict.fromkeys(parts[0] for parts in outcomes))}})
        if not cut:
            pattern.add({"word": {"token_part": BLANK}})
            return
        is_part = {"form": {"not": whole}} if whole else {}
        seconds = list(dict.fromkeys(parts[1] for parts in cut))
        pattern.without += [
            {"word": is_part | {"misc.SpaceAfter": {"not": "No"}, "token_part": {"not": {"regex": "1/.*"}}}},
            {"word": is_part, "next": {"just_after": "word", "form": {"not": seconds}}},
        ]

    def edit(self, pattern: PatternDraft, change: Any) -> Edit | None:
        return None


def _cut_texts(corpus: Corpus) -> tuple[Ints, Ints, Column]:
    """The first row, size and text of each multiword token and each short run of words without spaces."""
    unspaced, _ = _touching(corpus)
    token_first, token_size = corpus.table.token_bounds()
    first = (
        (token_size > 1) & (token_first == np.arange(len(corpus))) & ~corpus.having("token", BLANK)
    ).nonzero()[0]
    firsts, sizes, texts = [first], [token_size[first]], [corpus["token"].take(first).map(str)]
    punctuation, forms = corpus.having("upos", "PUNCT"), corpus["form"]
    starts = (~punctuation).nonzero()[0]
    for size in range(2, MAX_PARTS + 1):
        starts = starts[unspaced[starts + size - 2]]
        first = starts[~punctuation[starts + size - 1]]
        text = combine(lambda *parts: "".join(parts), *(forms.take(first + place) for place in range(size)))
        is_a_word_elsewhere = text.test(set(forms.values).__contains__)
        firsts.append(first[is_a_word_elsewhere])
        sizes.append(np.full(is_a_word_elsewhere.sum(), size))
        texts.append(text.take(is_a_word_elsewhere).map(str))
    return np.concatenate(firsts), np.concatenate(sizes), Column.concat(texts)
