"""How good `audit`'s suspects are: against the maintainers' later fixes, and on planted slips.

python -m benchmarks.audit [fixes|plants|drift]... [TREEBANK]...
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.common import load, show
from harmonize.detection.audit.audit import audit_corpus
from harmonize.detection.audit.doubts import Doubt
from harmonize.detection.audit.proposals import changed_features
from harmonize.detection.audit.result import COLUMNS
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.validation import rulings
from harmonize.detection.language import Language
from harmonize.treebank.identity import sentence_keys
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK, base_relation, get_key

TREEBANKS = ("English-EWT", "English-LinES", "German-GSD", "Spanish-GSD", "Turkish-IMST", "Portuguese-Bosque")
TOP = 100
SETTINGS = AuditSettings()
# Low enough that every treebank has `TOP` suspects in the sentences of the key.
DEEP = replace(SETTINGS, min_score=5)


class Proposal(NamedTuple):
    row: int
    column: str
    proposed: str


def run(table, settings=SETTINGS):
    return audit_corpus(Language("", [Treebank("", "", ())], [table.copy()]), settings, [])


class Key:
    """What became of each word in the recent release, if that has its sentence with the same words."""

    def __init__(self, name):
        self.old, later = load(name), load(name, release="ud-recent")
        places = {key: number for number, key in enumerate(sentence_keys(later))}
        sentences = np.array([places.get(key, -1) for key in sentence_keys(self.old)])[self.old.sentence]
        self.has = sentences >= 0
        rows = later.starts[sentences] + self.old.ids() - 1
        self._before = {column: self.old.field(column) for column in COLUMNS}
        self._after = {column: later.field(column).take(rows * self.has) for column in COLUMNS}

    def top(self, items):
        """Each item's first cell in the key's sentences, for the first `TOP` items that have one."""
        firsts = (next((cell for cell in cells if self.has[cell.row]), None) for cells in items)
        return [cell for cell in firsts if cell][:TOP]

    def is_made(self, cell):
        """Whether the change was made. Other features, or a new relation's subtype, may have changed too."""
        old, new = self._before[cell.column][cell.row], self._after[cell.column][cell.row]
        if cell.column == "feats":
            return all(
                get_key(new, name) == value for name, value in changed_features(old, cell.proposed).items()
            )
        if cell.column == "deprel" and base_relation(old) != base_relation(cell.proposed):
            return base_relation(new) == base_relation(cell.proposed)
        return self.is_exact(cell)

    def is_exact(self, cell):
        return self._after[cell.column][cell.row] == cell.proposed

    def share(self, items, test=None):
        """Of `TOP`, however many items there are."""
        return sum(map(test or self.is_made, self.top(items))) / TOP


def variation_nuclei(table):
    """Dickinson and Meurers' method (2003), with the nuclei of Boyd, Dickinson and Meurers (2008) for arcs.

    A nucleus is a word, or for an arc two words and those between them. It varies if it recurs with the
    same word on either side and another annotation. The commonest annotation is proposed for the others.
    Longer shared contexts rank first, then larger majorities. An item is a list of `Proposal`.
    """
    starts, sentence = table.starts.tolist(), table.sentence.tolist()
    forms = table["form"].map(str.lower).texts()

    def window(first, last, width):
        start, end = starts[sentence[first]], starts[sentence[first] + 1]
        return tuple(
            forms[row] if start <= row < end else "" for row in range(first - width, last + width + 1)
        )

    ranked = {}
    for width in range(6):  # width 0 fills the list where too few nuclei have a shared context
        for column in COLUMNS:
            for cases in _nuclei(table, column, window, width).values():
                (usual, size), *rest = Counter(value for _, value in cases).most_common()
                for row, value in cases if rest and usual != BLANK else ():
                    if value != usual and (proposed := _cell(table, row, column, usual)):
                        mistake = forms[row], column, value, usual
                        ranked[Proposal(row, column, proposed)] = width, size / len(cases), size, mistake
    items = defaultdict(list)
    for proposal in sorted(ranked, key=lambda each: ranked[each][:3], reverse=True):
        items[ranked[proposal][3]].append(proposal)
    return list(items.values())


def _nuclei(table, column, window, width):
    """The cases of each nucleus in its context. A head is given by its distance."""
    nuclei, parents = defaultdict(list), table.parent.tolist()
    if column not in ("head", "deprel"):
        for row, value in enumerate(table[column].texts()):
            nuclei[window(row, row, width)].append((row, value))
        return nuclei
    arcs = [(row, head - row) for row, head in enumerate(parents) if head != ROOT]
    labels = table["deprel"].texts()
    for row, step in arcs:
        nuclei[window(*sorted((row, row + step)), width), step].append((row, labels[row]))
    if column == "deprel":
        return nuclei
    # The same words without the arc are the nucleus's other annotation, which the method calls NIL.
    steps_of, heads = defaultdict(set), defaultdict(list)
    for row, step in arcs:
        steps_of[
            window(row, row, 0), window(row, row + np.sign(step), 0) if step > 0 else window(row - 1, row, 0)
        ].add(step)
    for row, own in arcs:
        sides = window(row, row + 1, 0), window(max(row - 1, 0), row, 0)
        for step in set().union(*(steps_of[window(row, row, 0), side] for side in sides)):
            if 0 <= row + step < len(table) and table.sentence[row + step] == table.sentence[row]:
                nucleus = window(*sorted((row, row + step)), width), step
                if nucleus in nuclei:
                    heads[nucleus].append((row, step if own == step else BLANK))
    return heads


def _cell(table, row, column, value):
    return str(row + value - table.starts[table.sentence[row]] + 1) if column == "head" else value


def unknown_to_validator(items, key):
    """The items whose first cell in the key the validator neither reports nor would refuse, as in `audit`."""
    cells = [cell for start in range(0, 4 * TOP, TOP) for cell in key.top(_in_key(items, key)[start:])]
    doubts = [Doubt(cell.row, cell.column, cell.proposed, 0, "", 0, ()) for cell in cells]
    return [[cell] for cell, ruling in zip(cells, rulings(doubts, key.old), strict=True) if not any(ruling)]


def _in_key(items, key):
    return [cells for cells in items if any(key.has[cell.row] for cell in cells)]


def fixes(names):
    rows = []
    for name in names:
        key = Key(name)
        result = run(key.old, DEEP)
        items = [suspect.cells for suspect in result.suspects]
        everything = sorted([*result.suspects, *result.known_to_validator], key=lambda each: -each.score)
        without_parser = run(key.old, replace(DEEP, folds=0)).suspects
        rows.append(
            {
                "Treebank": name,
                "audit": key.share(items),
                "Variation nuclei": key.share(unknown_to_validator(variation_nuclei(key.old), key)),
                "audit, whole cell equal": key.share(items, key.is_exact),
                "audit, without the parser": key.share([suspect.cells for suspect in without_parser]),
                "audit, with the validator's errors": key.share([suspect.cells for suspect in everything]),
            }
        )
    means = {column: float(np.mean([row[column] for row in rows])) for column in list(rows[0])[1:]}
    mean = {"Treebank": "Mean"} | {column: f"{value:.3f}" for column, value in means.items()}
    show(
        f"Share of the top {TOP} suspects in UD 2.5 that the maintainers later changed as proposed",
        [*rows, mean],
    )


if __name__ == "__main__":
    fixes(sys.argv[1:] or TREEBANKS)
