"""Labels, features and columns that some treebanks use and others lack, and conflicting lemmas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Floats, Ints
from harmonize.treebank.ud_standard import BLANK, base_relation, items_of, key_of

MIN_WORDS = 30  # seen in those that use it, and expected in each that lacks it: chance cannot explain that
STRAY = 0.02  # a column or punctuation that has under this part of its usual size is as good as missing
LEMMAS_IN_SUMMARY = 2  # fit on one line
LEMMAS_IN_EXAMPLES = 5  # show the pattern; the lemma findings have the whole lists
_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel")


@dataclass(frozen=True)
class Gap:
    language: str
    kind: str  # empty column, punctuation, tag, relation, subtype, feature, feature value or lemmas
    item: str
    used_by: list[str]
    absent_from: list[str]
    words: int
    summary: str
    examples: list[str] = field(default_factory=list)


class _Usage(NamedTuple):
    """How much each treebank uses one item."""

    kind: str
    item: str
    counts: Ints  # for each treebank, its words that have the item
    chances: Ints  # for each treebank, its words that could have had it
    blanks: Ints | int = 0  # for each treebank, its words that may have it unseen


def compare_inventories(language: Language, drafts: Sequence[FindingDraft]) -> list[Gap]:
    gaps = [_gap(language, usage) for usage in _usages(language) if usage.item != BLANK]
    gaps += _lemma_gaps(language, drafts)
    return [gap for gap in gaps if gap]


def _usages(language: Language) -> Iterator[_Usage]:
    """Here and in the functions below, an array has a number of words for each treebank."""
    sizes = np.diff(language.bounds)
    filled = {column: _filled_cells(language, column, sizes) for column in _COLUMNS}
    for column, counts in filled.items():
        yield _Usage("empty column", column.upper(), counts, sizes)
    yield from _tag_usages(language, filled["upos"], sizes)
    yield from _label_usages(language, filled["deprel"], sizes)
    # Unlike a blank tag or label, a blank FEATS cell is an annotation, so every word is a chance.
    yield from _feature_usages(language, np.where(filled["feats"] > 0, sizes, 0))


def _filled_cells(language: Language, column: str, sizes: Ints) -> Ints:
    has_value = language.table[column].filled()
    counts = np.add.reduceat(has_value, language.bounds[:-1], dtype=np.int64)
    return _without_strays(counts, usual=sizes)


def _without_strays(counts: Ints, *, usual: Ints | Floats) -> Ints:
    return np.where(counts > STRAY * usual, counts, 0)


def _tag_usages(language: Language, tagged: Ints, sizes: Ints) -> Iterator[_Usage]:
    untagged = sizes - tagged
    for tag, counts in _counts_by_value(language, "upos").items():
        if tag == "PUNCT":
            highest_rate = (counts / sizes).max()
            marks = _without_strays(counts, usual=sizes * highest_rate)
            yield _Usage("punctuation", tag, marks, tagged, untagged)
        else:
            yield _Usage("tag", tag, counts, tagged, untagged)


def _label_usages(language: Language, labelled: Ints, sizes: Ints) -> Iterator[_Usage]:
    unlabelled = sizes - labelled
    relations = _counts_by_value(language, "udeprel")
    for relation, counts in relations.items():
        yield _Usage("relation", relation, counts, labelled, unlabelled)
    for label, counts in _counts_by_value(language, "deprel").items():
        if ":" in label and counts.any():
            with_its_relation = relations[base_relation(label)]
            yield _Usage("subtype", label, counts, with_its_relation, unlabelled)


def _feature_usages(language: Language, chances: Ints) -> Iterator[_Usage]:
    for feature, by_item in _counts_by_feature(language).items():
        with_feature = np.sum(list(by_item.values()), axis=0)
        yield _Usage("feature", feature, with_feature, chances)
        for item, counts in by_item.items():
            yield _Usage("feature value", item, counts, with_feature)


def _counts_by_value(language: Language, attribute: str) -> dict[str, Ints]:
    """For each value of an attribute, its count in each treebank."""
    return dict(zip(language[attribute].values, language.counts(attribute).T, strict=True))


def _counts_by_feature(language: Language) -> dict[str, dict[str, Ints]]:
    """For each feature and each of its items, such as ``Case=Nom``, the count in each treebank."""
    cells_with: dict[str, list[int]] = {}  # for each item, the codes of the FEATS cells that have it
    for code, cell in enumerate(language.table["feats"].values):
        for item in items_of(cell):
            cells_with.setdefault(item, []).append(code)
    cell_counts = language.counts("feats")  # by treebank and cell
    features: dict[str, dict[str, Ints]] = {}
    for item, codes in cells_with.items():
        features.setdefault(key_of(item), {})[item] = cell_counts[:, codes].sum(axis=1)
    return features


def _gap(language: Language, usage: _Usage) -> Gap | None:
    """A treebank lacks an item if it has none, where the others' rate would give it plenty."""
    words = int(usage.counts.sum())
    if words < MIN_WORDS:
        return None
    uses = usage.counts > 0
    chances_of_users = max(usage.chances[uses].sum(), 1)
    expected = usage.chances * words / chances_of_users
    lacks = ~uses & (expected - usage.blanks >= MIN_WORDS)
    if not lacks.any():
        return None
    used_by = list(compress(language.names, uses))
    absent_from = list(compress(language.names, lacks))
    summary = _summary(usage, used_by, absent_from)
    return Gap(language.name, usage.kind, usage.item, used_by, absent_from, words, summary)


def _summary(usage: _Usage, used_by: list[str], absent_from: list[str]) -> str:
    lacking = ", ".join(absent_from)
    if usage.kind == "empty column":
        return f"the {usage.item} column is empty in {lacking}"
    if usage.kind == "punctuation":
        return f"punctuation is missing in {lacking}"
    only = "only " if len(used_by) == 1 else ""
    return f"{usage.kind} {usage.item}: {only}in {', '.join(used_by)}; never in {lacking}"


def _lemma_gaps(language: Language, drafts: Sequence[FindingDraft]) -> Iterator[Gap]:
    """For each pair, the sum of the lemma findings that set them against each other."""
    # Each with its cases by side and treebank, which are the same for all pairs.
    lemma_drafts = [(draft, draft.counts) for draft in drafts if draft.choice.kind == "lemma"]
    for a, b in language.pairs:
        words, examples = 0, []
        for draft, counts in lemma_drafts:
            side_a, side_b = draft.side_of(a), draft.side_of(b)
            if side_a is None or side_b is None or side_a == side_b:
                continue
            words += int(counts[side_a, a] + counts[side_b, b])
            for (form, *_), lemmas in draft.listed.items():
                examples.append(f"{form}: {lemmas[side_a]} / {lemmas[side_b]}")
        if words >= MIN_WORDS:
            yield _lemma_gap(language.name, [language.names[a], language.names[b]], words, examples)


def _lemma_gap(language: str, pair: list[str], words: int, examples: list[str]) -> Gap:
    shown = "; ".join(examples[:LEMMAS_IN_SUMMARY])
    return Gap(
        language,
        kind="lemmas",
        item=" / ".join(pair),
        used_by=pair,
        absent_from=[],
        words=words,
        summary=f"{' and '.join(pair)} lemmatise shared forms differently ({shown})",
        examples=examples[:LEMMAS_IN_EXAMPLES],
    )
