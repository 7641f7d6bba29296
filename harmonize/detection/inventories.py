"""Labels, features and columns that some treebanks use and others lack, and conflicting lemmas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK, base_relation

MIN_WORDS = 30  # seen in those that use it, and expected in each that lacks it
EXAMPLES = 5
EMPTY = 0.02  # the share of filled cells below which a column counts as empty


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


def compare_inventories(language: Language, drafts: Sequence[FindingDraft]) -> list[Gap]:
    sizes = np.diff(language.bounds)
    gaps: list[Gap | None] = []
    filled = {}
    for name in ("form", "lemma", "upos", "xpos", "feats", "deprel"):
        counts = np.add.reduceat(
            language.table[name].test(BLANK.__ne__), language.bounds[:-1], dtype=np.int64
        )
        filled[name] = sizes * (counts > EMPTY * sizes)
        gaps.append(_gap(language, "empty column", name.upper(), counts * (filled[name] > 0), sizes))
    for tag, counts in _by_value(language, "upos").items():
        if tag == "PUNCT":
            counts = counts * (counts > EMPTY * sizes * (counts / sizes).max())
        gaps.append(_gap(language, "punctuation" if tag == "PUNCT" else "tag", tag, counts, filled["upos"]))
    relations = _by_value(language, "udeprel")
    gaps += [_gap(language, "relation", name, counts, filled["deprel"]) for name, counts in relations.items()]
    for name, counts in _by_value(language, "deprel").items():
        if ":" in name and counts.any():
            gaps.append(_gap(language, "subtype", name, counts, relations[base_relation(name)]))
    features, values = _features(language)
    gaps += [_gap(language, "feature", name, counts, filled["feats"]) for name, counts in features.items()]
    for name, counts in values.items():
        gaps.append(_gap(language, "feature value", name, counts, features[name.partition("=")[0]]))
    return [gap for gap in gaps if gap and gap.item != BLANK] + list(_lemmas(language, drafts))


def _by_value(language: Language, name: str) -> dict[str, Ints]:
    """For each value of an attribute, its count in each treebank."""
    return dict(zip(language[name].values, language.counts(name).T, strict=True))


def _features(language: Language) -> tuple[dict[str, Ints], dict[str, Ints]]:
    column = language.table["feats"]
    counts = language.counts("feats").T
    cells: dict[str, list[int]] = {}
    for code, cell in enumerate(column.values):
        for item in cell.split("|") if cell != BLANK else ():
            cells.setdefault(item, []).append(code)
    values = {item: counts[codes].sum(axis=0) for item, codes in cells.items()}
    features: dict[str, Ints] = {}
    for item, each in values.items():
        features[item.partition("=")[0]] = features.get(item.partition("=")[0], 0) + each
    return features, values


def _gap(language: Language, kind: str, item: str, counts: Ints, chances: Ints) -> Gap | None:
    """``chances`` is the number of words in each treebank that could have had the item."""
    used = counts > 0
    if counts.sum() < MIN_WORDS:
        return None
    absent = ~used & (chances * counts.sum() >= MIN_WORDS * max(chances[used].sum(), 1))
    if not absent.any():
        return None
    users, lacking = ([language.names[bank] for bank in chosen.nonzero()[0]] for chosen in (used, absent))
    only = "only " if len(users) == 1 else ""
    summary = f"{kind} {item}: {only}in {', '.join(users)}; never in {', '.join(lacking)}"
    if kind in ("empty column", "punctuation"):
        lack = f"the {item} column is empty" if kind == "empty column" else "punctuation is missing"
        summary = f"{lack} in {', '.join(lacking)}"
    return Gap(language.name, kind, item, users, lacking, int(counts.sum()), summary)


def _lemmas(language: Language, drafts: Sequence[FindingDraft]) -> Iterator[Gap]:
    """For each pair, the sum of the lemma findings that set them against each other."""
    for a, b in language.pairs:
        words, examples = 0, []
        for draft in (draft for draft in drafts if draft.choice.kind == "lemma"):
            first, second = draft.side_of(a), draft.side_of(b)
            if first is not None and second is not None and first != second:
                words += int(draft.counts[first, a] + draft.counts[second, b])
                examples += [
                    f"{word[0]}: {both[first]} / {both[second]}" for word, both in draft.listed.items()
                ]
        if words >= MIN_WORDS:
            names = [language.names[a], language.names[b]]
            summary = f"{' and '.join(names)} lemmatise shared forms differently ({'; '.join(examples[:2])})"
            yield Gap(
                language.name, "lemmas", " / ".join(names), names, [], words, summary, examples[:EXAMPLES]
            )
