from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choice import (
    Cases,
    Convention,
    LexicalChoice,
    Likeness,
    Row,
    TableRepair,
)
from harmonize.comparison.choices.range_line import touching
from harmonize.comparison.choices.split_tables import SURFACE, rows_of_parts, tables_by_shape
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Outcomes, Property, Sites
from harmonize.comparison.wording import either, quoted
from harmonize.treebank.arrays import Ints
from harmonize.treebank.column import Column, combine
from harmonize.treebank.ud_standard import BLANK

MAX_PARTS = 3  # as in "well", "-", "known"
Parts = tuple[str, ...]  # the words that one piece of text is cut into


class SplitChoice(LexicalChoice[Parts]):
    """Which words a piece of text without spaces is cut into."""

    kind = "tokenisation"
    column = "form"
    shown_by = ("word.form",)

    def sites(self, corpus: Corpus) -> Sites:
        # The sites are the texts that are cut somewhere, and the same texts where they are left whole.
        cut = _cut_texts(corpus)
        is_whole = corpus.having("form", *cut.surface.values) & corpus.having("token_part", BLANK)
        rows = is_whole.nonzero()[0]
        whole = _Texts(rows, np.ones(len(rows), int), corpus["form"].take(rows).map(str))
        texts = _Texts.joined([cut, whole])
        order = texts.first.argsort(kind="stable")
        first, size = texts.first[order], texts.size[order]

        # For each place in a text, the form of its word there. A shorter text has none.
        forms = []
        for place in range(size.max(initial=1)):
            forms.append(corpus["form"].take(np.where(place < size, first + place, NO_WORD)))
        outcomes = Outcomes.of(lambda *parts: tuple(filter(None, parts)), *forms)
        return Sites(corpus, first, outcomes, own={SURFACE: texts.surface.take(order)})

    def likenesses(self) -> Sequence[Likeness]:
        return [(SURFACE,)]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        return [SURFACE]

    def changes(self, old: Parts, new: Parts) -> Sequence[Any]:
        return []  # each text has its own parts, so only a list can say them

    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        old, new = sites.outcome_of(ours), sites.outcome_of(theirs)
        site = ours if _fineness(old) >= _fineness(new) else theirs  # the finer one is described
        finer, rows = sites.outcome_of(site), rows_of_parts(sites, site)
        tags = sites.corpus["upos"].texts(rows)
        last_depends_on_the_rest = sites.corpus.table.parent[rows[-1]] in rows
        if min(len(old), len(new)) > 1:
            context = f"texts made of {' + '.join(tags)}"
            does = "has one set of parts", "has another"
        elif "PUNCT" in tags:
            context = f"words written with {quoted(finer[tags.index('PUNCT')])} inside"
            does = "splits them there", "keeps them whole"
        elif last_depends_on_the_rest:
            context = f"words that end in a clitic or suffix ({tags[-1]})"
            does = "splits it off", "keeps them whole"
        else:
            context = f"words made of {' + '.join(tags)}"
            does = "splits them", "keeps them whole"
        finer_first = Convention(context, *does)
        return [finer_first if site == ours else finer_first.reversed()]

    def describe(self, outcomes: Sequence[Parts]) -> str:
        return f"has {either(quoted(' '.join(parts)) for parts in outcomes)}"

    def marked(self, sites: Sites, site: int) -> list[int]:
        return rows_of_parts(sites, site).tolist()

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

    def repair(self, pattern: PatternDraft, change: Any, cases: Cases) -> None:
        return None

    def tables(self, sites: Sites, rows: Sequence[Row]) -> Iterator[TableRepair]:
        return tables_by_shape(sites, rows)


def _fineness(parts: Parts) -> tuple[int, int, Parts]:
    """More words, then more letters. The words themselves break a tie, the same way from both sides."""
    return len(parts), len("".join(parts)), parts


class _Texts(NamedTuple):
    """Pieces of text without spaces. Each field has an item for each."""

    first: Ints  # the row of its first word
    size: Ints  # its number of words
    surface: Column

    @classmethod
    def joined(cls, parts: Sequence["_Texts"]) -> "_Texts":
        firsts, sizes, surfaces = zip(*parts, strict=True)
        return cls(np.concatenate(firsts), np.concatenate(sizes), Column.concat(surfaces))


def _cut_texts(corpus: Corpus) -> _Texts:
    return _Texts.joined([_multiword_tokens(corpus), *_unspaced_runs(corpus)])


def _multiword_tokens(corpus: Corpus) -> _Texts:
    token_first, token_size = corpus.table.token_bounds()
    opens_a_token = (token_size > 1) & (token_first == np.arange(len(corpus)))
    first = (opens_a_token & ~corpus.having("token", BLANK)).nonzero()[0]
    return _Texts(first, token_size[first], corpus["token"].take(first).map(str))


def _unspaced_runs(corpus: Corpus) -> Iterator[_Texts]:
    """Of each size, the runs of words that are one word elsewhere. Punctuation may only stand inside."""
    is_unspaced, _ = touching(corpus)
    is_punctuation = corpus.having("upos", "PUNCT")
    forms = corpus["form"]
    vocabulary = set(forms.values)

    starts = (~is_punctuation).nonzero()[0]
    for size in range(2, MAX_PARTS + 1):
        last = size - 1
        starts = starts[is_unspaced[starts + last - 1]]  # the runs that go on to a word in this place
        first = starts[~is_punctuation[starts + last]]
        parts = [forms.take(first + place) for place in range(size)]
        surface = combine(lambda *words: "".join(words), *parts)
        kept = surface.test(vocabulary.__contains__).nonzero()[0]
        yield _Texts(first[kept], np.full(len(kept), size), surface.take(kept).map(str))
