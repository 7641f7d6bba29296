"""Labels, features and columns that some treebanks use and others lack, and conflicting lemmas."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from harmonize.detection.contradictions import clashes, tally
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints
from harmonize.treebank.ud_standard import BLANK, base_relation

MIN_WORDS = 30  # seen in those that use it, and expected in each that lacks it
MIN_LEMMA_G = 12.0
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


def compare_inventories(language: Language) -> list[Gap]:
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
    relations = dict(zip(language.relation.values, language.counts(language.relation).T, strict=True))
    gaps += [_gap(language, "relation", name, counts, filled["deprel"]) for name, counts in relations.items()]
    for name, counts in _by_value(language, "deprel").items():
        if ":" in name and counts.any():
            gaps.append(_gap(language, "subtype", name, counts, relations[base_relation(name)]))
    features, values = _features(language)
    gaps += [_gap(language, "feature", name, counts, filled["feats"]) for name, counts in features.items()]
    for name, counts in values.items():
        gaps.append(_gap(language, "feature value", name, counts, features[name.partition("=")[0]]))
    return [gap for gap in gaps if gap and gap.item != BLANK] + list(_lemmas(language))


def _by_value(language: Language, name: str) -> dict[str, Ints]:
    column = language.table[name]
    return dict(zip(column.values, language.counts(column).T, strict=True))


def _features(language: Language) -> tuple[dict[str, Ints], dict[str, Ints]]:
    column = language.table["feats"]
    counts = language.counts(column).T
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


def _lemmas(language: Language) -> Iterator[Gap]:
    form, lemma = language.table["form"], language.table["lemma"]
    rows = (lemma.test(BLANK.__ne__) & form.test(BLANK.__ne__)).nonzero()[0]
    features = [form.codes[rows], language.table["upos"].codes[rows]]
    counted = tally(features, lemma.codes[rows], language.bank[rows], len(language.tables))
    for found in clashes(counted, one_sided=False):
        strong = found.g >= MIN_LEMMA_G
        sites = found.site_a[strong], found.site_b[strong]
        sizes = sum(
            counted.counts[counted.sites.searchsorted(own), bank]
            for own, bank in zip(sites, (found.a, found.b), strict=True)
        )
        if np.sum(sizes) >= MIN_WORDS:
            top = np.argsort(-np.asarray(sizes), kind="stable")[:5]
            shown = [
                f"{form[x]}: {lemma[x]} / {lemma[y]}"
                for x, y in zip(*(rows[own[top]] for own in sites), strict=True)
            ]
            a, b = language.names[found.a], language.names[found.b]
            summary = (
                f"{a} and {b} lemmatise {strong.sum()} shared form(s) differently ({'; '.join(shown[:2])})"
            )
            yield Gap(language.name, "lemmas", f"{a} / {b}", [a, b], [], int(np.sum(sizes)), summary, shown)
