"""Labels, features and columns that some treebanks use and others lack, and conflicting lemmas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK, base_relation, items_of, key_of

MIN_WORDS = 30  # seen in those that use it, and expected in each that lacks it: chance cannot explain that
STRAY = 0.02  # a column or punctuation that has under this part of its usual size is as good as missing
LEMMAS_IN_SUMMARY, LEMMAS_IN_EXAMPLES = 2, 5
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
    kind: str
    item: str
    counts: Ints  # for each treebank, its words that have the item
    chances: Ints  # for each treebank, its words that could have had it
    blanks: Ints | int = 0  # for each treebank, its words that may have it unseen


def compare_inventories(language: Language, drafts: Sequence[FindingDraft]) -> list[Gap]:
    gaps = [_gap(language, usage) for usage in _usages(language) if usage.item != BLANK]
    return [*filter(None, gaps), *_lemma_gaps(language, drafts)]


def _usages(language: Language) -> Iterator[_Usage]:
    sizes = np.diff(language.bounds)
    filled = {}  # by column: each treebank's words that have a value, or 0 if the column is empty
    for column in _COLUMNS:
        has_value = language.table[column].test(BLANK.__ne__)
        counts = np.add.reduceat(has_value, language.bounds[:-1], dtype=np.int64)
        filled[column] = np.where(counts > STRAY * sizes, counts, 0)
        yield _Usage("empty column", column.upper(), filled[column], sizes)

    untagged, unlabelled = sizes - filled["upos"], sizes - filled["deprel"]
    for tag, counts in _counts_by_value(language, "upos").items():
        if tag == "PUNCT":
            usual = sizes * (counts / sizes).max()
            yield _Usage(
                "punctuation", tag, np.where(counts > STRAY * usual, counts, 0), filled["upos"], untagged
            )
        else:
            yield _Usage("tag", tag, counts, filled["upos"], untagged)

    relations = _counts_by_value(language, "udeprel")
    for relation, counts in relations.items():
        yield _Usage("relation", relation, counts, filled["deprel"], unlabelled)
    for label, counts in _counts_by_value(language, "deprel").items():
        if ":" in label and counts.any():
            yield _Usage("subtype", label, counts, relations[base_relation(label)], unlabelled)

    # Unlike a blank tag or label, a blank FEATS cell is an annotation, so every word is a chance.
    with_features = np.where(filled["feats"] > 0, sizes, 0)
    for feature, values in _counts_by_feature(language).items():
        total = np.sum(list(values.values()), axis=0)
        yield _Usage("feature", feature, total, with_features)
        for item, counts in values.items():
            yield _Usage("feature value", item, counts, total)


def _counts_by_value(language: Language, attribute: str) -> dict[str, Ints]:
    """For each value of an attribute, its count in each treebank."""
    return dict(zip(language[attribute].values, language.counts(attribute).T, strict=True))


def _counts_by_feature(language: Language) -> dict[str, dict[str, Ints]]:
    """For each feature and each of its items, such as ``Case=Nom``, the count in each treebank."""
    cells_with: dict[str, list[int]] = {}
    for code, cell in enumerate(language.table["feats"].values):
        for item in items_of(cell):
            cells_with.setdefault(item, []).append(code)
    cell_counts = language.counts("feats")
    features: dict[str, dict[str, Ints]] = {}
    for item, codes in cells_with.items():
        features.setdefault(key_of(item), {})[item] = cell_counts[:, codes].sum(axis=1)
    return features


def _gap(language: Language, usage: _Usage) -> Gap | None:
    kind, item, counts, chances, blanks = usage
    total = int(counts.sum())
    if total < MIN_WORDS:
        return None
    uses = counts > 0
    expected = chances * total / max(chances[uses].sum(), 1)
    lacks = ~uses & (expected - blanks >= MIN_WORDS)
    if not lacks.any():
        return None
    users = [language.names[number] for number in uses.nonzero()[0]]
    lacking = [language.names[number] for number in lacks.nonzero()[0]]
    if kind == "empty column":
        summary = f"the {item} column is empty in {', '.join(lacking)}"
    elif kind == "punctuation":
        summary = f"punctuation is missing in {', '.join(lacking)}"
    else:
        only = "only " if len(users) == 1 else ""
        summary = f"{kind} {item}: {only}in {', '.join(users)}; never in {', '.join(lacking)}"
    return Gap(language.name, kind, item, users, lacking, total, summary)


def _lemma_gaps(language: Language, drafts: Sequence[FindingDraft]) -> Iterator[Gap]:
    """For each pair, the sum of the lemma findings that set them against each other."""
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
            names = [language.names[a], language.names[b]]
            shown = "; ".join(examples[:LEMMAS_IN_SUMMARY])
            summary = f"{' and '.join(names)} lemmatise shared forms differently ({shown})"
            item = " / ".join(names)
            yield Gap(language.name, "lemmas", item, names, [], words, summary, examples[:LEMMAS_IN_EXAMPLES])
