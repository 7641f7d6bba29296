"""The rules that split listed words, join their parts or respell them, as the target does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choice import Edit, Repair, Row, TableRepair
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Sites
from harmonize.comparison.wording import quoted
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.ud_standard import BLANK, FUNCTION_RELATIONS

SURFACE = "token.surface"  # the property that holds a site's text
_OUTSIDE = -1
_OF_FUNCTION_WORDS = (*FUNCTION_RELATIONS, "fixed")
_COPIED = ("lemma", "upos", "feats")  # the cells that a new word gets from the target's


class _Shape(NamedTuple):
    """How a text's words hang together."""

    heads: tuple[int, ...]  # for each word, which of them is its head, or `_OUTSIDE`
    has_range_line: bool

    @property
    def main(self) -> int:
        """The first word that attaches outside. It has the arc and the dependents of the whole."""
        return self.heads.index(_OUTSIDE)

    @property
    def is_one_phrase(self) -> bool:
        return self.heads.count(_OUTSIDE) == 1


def rows_of_parts(sites: Sites, site: int) -> Ints:
    """The rows of the words that a site's text is cut into."""
    parts = len(sites.outcome_of(site))
    return sites.words[site] + np.arange(parts)


def tables_by_shape(sites: Sites, rows: Sequence[Row]) -> Iterator[TableRepair]:
    """One table for each way of cutting. The new words get the cells that the target gives them."""
    by_shapes: dict[tuple[_Shape, _Shape], list[Row]] = defaultdict(list)
    respelt: dict[int, list[Row]] = defaultdict(list)  # by the number of parts
    for listed in rows:
        row = listed._replace(witness=_typical_witness(sites, listed))
        old, new = _shape(sites, int(row.members[0])), _shape(sites, row.witness)
        if old.has_range_line and new.has_range_line and _has_the_same_tags(sites, row):
            respelt[len(old.heads)].append(row)
        elif len(old.heads) > 1 or not _takes_a_wrong_label(sites, row, new):
            by_shapes[old, new].append(row)

    for (old, new), alike in by_shapes.items():
        if len(old.heads) == 1:
            yield _split_table(sites, alike, new)
        elif len(new.heads) == 1 and old.is_one_phrase:
            yield _merge_table(sites, alike, old)
    for size, alike in respelt.items():
        yield _respelling_table(sites, alike, size)


def _shape(sites: Sites, site: int) -> _Shape:
    rows = rows_of_parts(sites, site).tolist()
    heads = sites.corpus.table.parent[rows].tolist()
    places = tuple(rows.index(head) if head in rows else _OUTSIDE for head in heads)
    return _Shape(places, has_range_line=sites.corpus["token_part"][rows[0]] != BLANK)


def _takes_a_wrong_label(sites: Sites, row: Row, shape: _Shape) -> bool:
    """A phrase's main part keeps the whole word's label. A function word cannot take a content word's."""
    relations = sites.corpus["udeprel"]
    ours, main_part = sites.words[row.members], sites.words[row.witness] + shape.main
    is_content_here = ~relations.take(ours).test(_OF_FUNCTION_WORDS.__contains__)
    is_function_there = relations[main_part] in _OF_FUNCTION_WORDS
    return shape.is_one_phrase and is_function_there and bool(is_content_here.mean() > 1 / 2)


def _has_the_same_tags(sites: Sites, row: Row) -> bool:
    """Whether both sides cut a text into the same kinds of word, and so only spell them differently."""
    ours, theirs = (rows_of_parts(sites, site) for site in (int(row.members[0]), row.witness))
    return sites.corpus["upos"].texts(ours) == sites.corpus["upos"].texts(theirs)


def _typical_witness(sites: Sites, row: Row) -> int:
    """The new words copy one case's cells. So take the commonest kind, of those that keep the word's tag."""
    corpus, outcome = sites.corpus, sites.outcome_of(row.witness)
    cases = sites.cases([outcome], group=int(sites.group[row.witness]))
    parts = [sites.words[cases] + place for place in range(len(outcome))]  # each has a row for each case

    # These arrays run over the cases.
    cells = [corpus[name].codes[part] for name in (*_COPIED, "deprel") for part in parts]
    kind, _ = group(*cells)
    frequency = np.bincount(kind)[kind]
    tags = corpus["upos"].codes
    our_tag = tags[sites.words[row.members[0]]]
    keeps_the_tag = np.logical_or.reduce([tags[part] == our_tag for part in parts])

    merit = frequency + len(cases) * keeps_the_tag  # the tag outweighs any frequency
    return int(cases[merit.argmax()])


def _new_cell(sites: Sites, row: Row, field: str, word: int) -> str:
    """That of one of the target's words. If only the source has lemmas, the form stands for one."""
    corpus = sites.corpus
    value = corpus[field][word]
    our_word = sites.words[row.members[0]]
    would_lose_its_lemma = field == "lemma" and value == BLANK and corpus["lemma"][our_word] != BLANK
    return corpus["form"][word] if would_lose_its_lemma else value


def _split_table(sites: Sites, rows: list[Row], shape: _Shape) -> TableRepair:
    names = [f"part{number}" for number in range(1, len(shape.heads) + 1)]
    names[shape.main] = "word"

    # The table's columns, each as a part's place and a field.
    columns = []
    for place in range(len(names)):
        # Parts that each attach outside, as in "de el", become siblings with the target's labels.
        keeps_its_label = place == shape.main and shape.is_one_phrase
        fields = ("form", *_COPIED) if keeps_its_label else ("form", *_COPIED, "deprel")
        columns += [(place, field) for field in fields]
    lines = []
    for row in rows:
        words = rows_of_parts(sites, row.witness).tolist()
        cells = [_new_cell(sites, row, field, words[place]) for place, field in columns]
        lines.append([sites.own[SURFACE][row.witness], *cells])

    split: dict[str, Any] = {"word": "word", "into": names}
    if shape.has_range_line:
        split["token"] = True
    targets = [f"{names[place]}.{field}" for place, field in columns]
    edit: Edit = {"split": split, "map": {"from": ["word.form"], "to": targets, "rows": sorted(lines)}}
    if heads := _new_heads(names, shape):
        edit["set"] = heads

    example = " ".join(sites.outcome_of(rows[0].witness))
    action = f"Split {len(rows):,} listed word(s) as the target does, such as {quoted(example)}"
    pattern = PatternDraft({"word": {"token_part": BLANK}})
    if not shape.is_one_phrase:  # the word's own label is overwritten, so it has to be one of its parts'
        parts = np.concatenate([rows_of_parts(sites, row.witness) for row in rows])
        pattern.add({"word": {"udeprel": sorted(set(sites.corpus["udeprel"].texts(parts)))}})
    return TableRepair(Repair(f"split {example}", action, edit), pattern, rows)


def _new_heads(names: list[str], shape: _Shape) -> Edit:
    """For the parts that do not depend on the main one, where a split puts them by itself."""
    heads: Edit = {}
    for place, head in enumerate(shape.heads):
        if shape.main not in (place, head):
            heads[names[place]] = {"head": {"copy": "word"} if head == _OUTSIDE else names[head]}
    return heads


def _merge_table(sites: Sites, rows: list[Row], shape: _Shape) -> TableRepair:
    names = [f"part{number}" for number in range(1, len(shape.heads) + 1)]
    main = names[shape.main]
    lines = []
    for row in rows:
        whole_word = sites.words[row.witness]
        cells = [_new_cell(sites, row, field, whole_word) for field in _COPIED]
        lines.append([*sites.outcome_of(row.members[0]), *cells])
    table = {
        "from": [f"{name}.form" for name in names],
        "to": [f"{main}.{field}" for field in _COPIED],
        "rows": sorted(lines),
    }
    edit = {"map": table, "merge": {"words": names, "into": main}}

    example = sites.own[SURFACE][rows[0].witness]
    action = f"Join the parts of {len(rows):,} listed word(s), such as {quoted(example)}"
    return TableRepair(Repair(f"merge {example}", action, edit), _parts_pattern(names, shape), rows)


def _respelling_table(sites: Sites, rows: list[Row], size: int) -> TableRepair:
    """For multiword tokens that have as many words in the target, but other forms: "en o" for "em o"."""
    names = [f"part{number}" for number in range(1, size + 1)]
    pattern = _parts_pattern(names, _Shape((_OUTSIDE,) * size, has_range_line=True))

    lines = []
    for row in rows:
        old, new = sites.outcome_of(row.members[0]), sites.outcome_of(row.witness)
        lines.append([sites.own[SURFACE][row.witness], *old, *new])
    forms = [f"{name}.form" for name in names]
    table = {"from": [f"{names[0]}.token", *forms], "to": forms, "rows": sorted(lines)}

    example = " ".join(sites.outcome_of(rows[0].witness))
    action = f"Spell the parts of {len(rows):,} listed token(s) as the target does, such as {quoted(example)}"
    return TableRepair(Repair(f"respell {example}", action, {"map": table}), pattern, rows)


def _parts_pattern(names: list[str], shape: _Shape) -> PatternDraft:
    """It matches words that are written as one and have the shape's inner arcs. Other heads are free."""
    pattern, size = PatternDraft(), len(names)
    for place, name in enumerate(names):
        tests = {}
        if place > 0:
            tests["just_after"] = names[place - 1]
        if shape.heads[place] != _OUTSIDE:
            tests["head"] = names[shape.heads[place]]
        tests["token_part"] = f"{place + 1}/{size}" if shape.has_range_line else BLANK
        if not shape.has_range_line and place < size - 1:
            tests["misc.SpaceAfter"] = "No"
        pattern.add({name: tests})
    return pattern
