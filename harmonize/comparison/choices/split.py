from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choice import (
    Cases,
    Convention,
    LexicalChoice,
    Likeness,
    Repair,
    Row,
    TableRepair,
)
from harmonize.comparison.choices.range_line import touching
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Outcomes, Property, Sites
from harmonize.comparison.wording import either, quoted
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.column import Column, combine
from harmonize.treebank.ud_standard import BLANK

SURFACE = "token.surface"
MAX_PARTS = 3  # as in "well", "-", "known"
Parts = tuple[str, ...]  # the words that one piece of text is cut into


class SplitChoice(LexicalChoice[Parts]):
    """Which words a piece of text without spaces is cut into."""

    kind = "tokenisation"
    column = "form"
    shown_by = ("word.form",)

    def sites(self, corpus: Corpus) -> Sites:
        # Each site's first row, number of words and text: those that are cut, and the same texts left whole.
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

    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        old, new = (sites.outcome_of(site) for site in (ours, theirs))
        site = ours if _fineness(old) >= _fineness(new) else theirs
        finer, rows = sites.outcome_of(site), _rows(sites, site)
        tags, heads = sites.corpus["upos"].texts(rows), sites.corpus.table.parent[rows]
        if min(len(old), len(new)) > 1:
            context = f"texts made of {' + '.join(tags)}"
            does = "has one set of parts", "has another"
        elif "PUNCT" in tags:
            context = f"words written with {quoted(finer[tags.index('PUNCT')])} inside"
            does = "splits them there", "keeps them whole"
        elif heads[-1] in rows:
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
        return _rows(sites, site).tolist()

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
        """One table for each way of cutting. The new words get the cells that the target gives them."""
        by_shape: dict[tuple[_Shape, _Shape], list[Row]] = defaultdict(list)
        for row in (_with_a_typical_witness(sites, each) for each in rows):
            by_shape[_shape(sites, int(row.members[0])), _shape(sites, row.witness)].append(row)
        for (old, new), alike in by_shape.items():
            if len(old.heads) == 1:
                yield _split_table(sites, alike, new)
            elif len(new.heads) == 1 and old.heads.count(_OUTSIDE) == 1:
                yield _merge_table(sites, alike, old)


_OUTSIDE = -1
_CELLS = ("lemma", "upos", "feats")


class _Shape(NamedTuple):
    """How a text's words hang together."""

    heads: tuple[int, ...]  # for each word, which of them is its head, or `_OUTSIDE`
    has_range_line: bool


def _fineness(parts: Parts) -> tuple[int, int, Parts]:
    """More words, then more letters. The words themselves break a tie, the same way from both sides."""
    return len(parts), len("".join(parts)), parts


def _rows(sites: Sites, site: int) -> Ints:
    """Those of the words that a site's text is cut into."""
    return sites.words[site] + np.arange(len(sites.outcome_of(site)))


def _shape(sites: Sites, site: int) -> _Shape:
    rows = _rows(sites, site)
    heads = [int(head - rows[0]) if head in rows else _OUTSIDE for head in sites.corpus.table.parent[rows]]
    return _Shape(tuple(heads), sites.corpus["token_part"][rows[0]] != BLANK)


def _with_a_typical_witness(sites: Sites, row: Row) -> Row:
    """The new words copy one case's cells. So take the commonest kind, of those that keep the word's tag."""
    outcome, corpus = sites.outcomes.marked([sites.outcomes.codes[row.witness]]), sites.corpus
    cases = sites.with_outcome(outcome, int(sites.group[row.witness]))
    parts = sites.words[cases] + np.arange(len(_rows(sites, row.witness)))[:, None]  # a row for each part
    own_tag = corpus["upos"].codes[sites.words[row.members[0]]]
    keeps_the_tag = (corpus["upos"].codes[parts] == own_tag).any(axis=0)
    kinds = group(*(corpus[name].codes[part] for name in (*_CELLS, "deprel") for part in parts))[0]
    merit = np.bincount(kinds)[kinds] + len(cases) * keeps_the_tag
    return row._replace(witness=int(cases[merit.argmax()]))


def _cell(sites: Sites, row: Row, field: str, word: int) -> str:
    """That of one of the target's words. If only the source has lemmas, the form stands for one."""
    corpus = sites.corpus
    has_a_lemma = corpus["lemma"][sites.words[row.members[0]]] != BLANK
    loses_it = field == "lemma" and has_a_lemma and corpus[field][word] == BLANK
    return corpus["form" if loses_it else field][word]


def _split_table(sites: Sites, rows: list[Row], shape: _Shape) -> TableRepair:
    """The first part that attaches outside keeps the word's arc and dependents."""
    main = shape.heads.index(_OUTSIDE)
    names = ["word" if place == main else f"part{place + 1}" for place in range(len(shape.heads))]
    # Parts that each attach outside, as in "de el", become siblings with the target's labels.
    relabelled = [name for name in names if name != "word" or shape.heads.count(_OUTSIDE) > 1]
    fields = [
        (name, field)
        for name in names
        for field in ("form", *_CELLS, "deprel")
        if field != "deprel" or name in relabelled
    ]
    lines = []
    for row in rows:
        words = dict(zip(names, _rows(sites, row.witness).tolist(), strict=True))
        surface = sites.own[SURFACE][row.witness]
        lines.append([surface, *(_cell(sites, row, field, words[name]) for name, field in fields)])
    heads = {
        name: {"head": {"copy": "word"} if head == _OUTSIDE else names[head]}
        for name, head in zip(names, shape.heads, strict=True)
        if name != "word" and head != main
    }
    edit = {
        "split": {"word": "word", "into": names} | ({"token": True} if shape.has_range_line else {}),
        "map": {
            "from": ["word.form"],
            "to": [f"{name}.{field}" for name, field in fields],
            "rows": sorted(lines),
        },
    } | ({"set": heads} if heads else {})
    example = " ".join(sites.outcome_of(rows[0].witness))
    repair = Repair(
        f"split {example}",
        f"Split {len(rows):,} listed word(s) as the target does, such as {quoted(example)}",
        edit,
    )
    return TableRepair(repair, PatternDraft({"word": {"token_part": BLANK}}), rows)


def _merge_table(sites: Sites, rows: list[Row], shape: _Shape) -> TableRepair:
    size, main = len(shape.heads), shape.heads.index(_OUTSIDE)
    names = [f"part{place + 1}" for place in range(size)]
    match: dict[str, dict[str, Any]] = {name: {} for name in names}
    for place, name in enumerate(names):
        tests = match[name]
        if place:
            tests["just_after"] = names[place - 1]
        if place != main:
            tests["head"] = names[shape.heads[place]]
        tests["token_part"] = f"{place + 1}/{size}" if shape.has_range_line else BLANK
        if not shape.has_range_line and place < size - 1:
            tests["misc.SpaceAfter"] = "No"
    lines = [
        [
            *sites.outcome_of(row.members[0]),
            *(_cell(sites, row, field, sites.words[row.witness]) for field in _CELLS),
        ]
        for row in rows
    ]
    edit = {
        "map": {
            "from": [f"{name}.form" for name in names],
            "to": [f"{names[main]}.{field}" for field in _CELLS],
            "rows": sorted(lines),
        },
        "merge": {"words": names, "into": names[main]},
    }
    example = sites.own[SURFACE][rows[0].witness]
    repair = Repair(
        f"merge {example}", f"Join the parts of {len(rows):,} listed word(s), such as {quoted(example)}", edit
    )
    return TableRepair(repair, PatternDraft(match), rows)


def _cut_texts(corpus: Corpus) -> tuple[Ints, Ints, Column]:
    """The first row, size and text of each multiword token and each short run of words without spaces."""
    unspaced, _ = touching(corpus)
    token_first, token_size = corpus.table.token_bounds()
    opens_a_token = (token_size > 1) & (token_first == np.arange(len(corpus)))
    first = (opens_a_token & ~corpus.having("token", BLANK)).nonzero()[0]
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
