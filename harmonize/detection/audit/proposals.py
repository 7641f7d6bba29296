"""From doubts about single fields to proposals for whole cells, at most one for each word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from harmonize.detection.audit.doubts import Doubt
from harmonize.treebank.arrays import group
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import get_key, items_of, key_of, set_key


def strongest_first(doubts: Iterable[Doubt]) -> list[Doubt]:
    return sorted(doubts, key=lambda doubt: (-doubt.score, doubt.row, doubt.field))


def whole_cells(doubts: Iterable[Doubt], table: Table) -> Iterator[Doubt]:
    """The doubts about one word's features become one for its FEATS."""
    features: dict[int, list[Doubt]] = defaultdict(list)
    for doubt in strongest_first(doubts):
        # A word that is marked as misspelt is annotated as the word that was meant.
        if get_key(table["feats"][doubt.row], "Typo") == "Yes":
            continue
        if doubt.column == "feats":
            features[doubt.row].append(doubt)
        else:
            yield doubt
    samples = group(table["upos"].codes, table["feats"].codes)[1]
    attested = set(zip(table["upos"].texts(samples), table["feats"].texts(samples), strict=True))
    for row, about_word in features.items():
        known = (cell for cell in _feature_cells(about_word, table) if (table["upos"][row], cell) in attested)
        if cell := next(known, None):
            yield replace(about_word[0], proposed=cell)


def _feature_cells(doubts: list[Doubt], table: Table) -> Iterator[str]:
    """What a word's FEATS could become, the best founded first. Features come in sets, such as a mood with
    a person, so a set that the word's tag never has is no repair.
    """
    first, cell = doubts[0], table["feats"][doubts[0].row]
    cells = []
    for doubt in doubts:
        cell = set_key(cell, doubt.field.removeprefix("feats."), doubt.proposed, alphabetical=True)
        cells.append(cell)
    yield from reversed(cells)
    if first.like_row < len(table) and table["lowercase"][first.like_row] == table["lowercase"][first.row]:
        yield table["feats"][first.like_row]


def changed_features(old: str, new: str) -> dict[str, str]:
    """The new value of each feature in which two FEATS cells differ."""
    names = {key_of(item) for item in set(items_of(old)) ^ set(items_of(new))}
    return {name: get_key(new, name) for name in sorted(names)}


def without_echoes(doubts: Iterable[Doubt], table: Table) -> list[Doubt]:
    """One wrong cell makes others look wrong, and changing both would only turn the conflict round.

    So a doubt gives way to a stronger one about its own word; about the tag of a dependent or of its
    head, present or proposed; and about the same feature of those, with which it may agree.
    """
    kept: dict[int, Doubt] = {}
    below: dict[int, list[Doubt]] = defaultdict(list)  # by a word's row, the kept doubts of its dependents
    for doubt in strongest_first(doubts):
        head = int(table.parent[doubt.row])
        heads = [head]
        if doubt.column == "head":
            heads.append(int(table.starts[table.sentence[doubt.row]]) + int(doubt.proposed) - 1)
        relatives = [*below[doubt.row], *(kept[row] for row in heads if row in kept)]
        if doubt.row not in kept and not any(_explains(other, doubt) for other in relatives):
            kept[doubt.row] = doubt
            below[head].append(doubt)
    return list(kept.values())


def _explains(stronger: Doubt, weaker: Doubt) -> bool:
    if stronger.mistake == weaker.mistake or weaker.column == "lemma":
        return False
    return stronger.column == "upos" or (stronger.column == "feats" and stronger.field == weaker.field)
