"""The baseline for `audit`: Dickinson and Meurers' variation nuclei, with their later extension to arcs.

A nucleus is a word, or for an arc two words and those between them. It varies if it recurs in one
context with another annotation. The commonest annotation is proposed for the other cases.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from harmonize.detection.audit.result import COLUMNS
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK

WIDEST = 5  # words of context on each side
NIL = BLANK  # the method's name for two words without an arc; no repair follows from it


class Proposal(NamedTuple):
    row: int
    column: str
    proposed: str


def variation_nuclei(table):
    """Items, each the list of the proposals that repeat one change to one word.

    Longer shared contexts rank first, then larger majorities. Nuclei without a shared context fill the list.
    """
    text = _Text(table)
    ranks, mistakes = {}, {}
    for width in range(WIDEST + 1):
        for column in COLUMNS:
            for cases in _nuclei(table, text, column, width):
                usual, size = Counter(value for _, value in cases).most_common(1)[0]
                for row, value in cases:
                    if usual not in (value, NIL):
                        proposed = str(text.ids[row] + usual) if column == "head" else usual
                        proposal = Proposal(row, column, proposed)
                        ranks[proposal] = width, size / len(cases), size
                        mistakes[proposal] = text.forms[row], column, value, usual
    items = defaultdict(list)
    for proposal in sorted(ranks, key=ranks.get, reverse=True):
        items[mistakes[proposal]].append(proposal)
    return list(items.values())


class _Text:
    def __init__(self, table):
        self.forms, self.ids = table["form"].map(str.lower).texts(), table.ids().tolist()
        self._starts = table.starts[table.sentence].tolist()
        self._ends = table.starts[table.sentence + 1].tolist()

    def has(self, row, step):
        """Whether the sentence has a word that many steps from the row."""
        return self._starts[row] <= row + step < self._ends[row]

    def window(self, row, step, width):
        """The words from a row to the one ``step`` away, and ``width`` more on each side."""
        steps = range(min(step, 0) - width, max(step, 0) + width + 1)
        return tuple(self.forms[row + each] if self.has(row, each) else "" for each in steps)


def _nuclei(table, text, column, width):
    """For each nucleus in its context, its cases as a row and a value. A head is given by its distance."""
    nuclei = defaultdict(list)
    if column not in ("head", "deprel"):
        for row, value in enumerate(table[column].texts()):
            nuclei[text.window(row, 0, width)].append((row, value))
        return nuclei.values()
    arcs = [(row, head - row) for row, head in enumerate(table.parent.tolist()) if head != ROOT]
    labels = table["deprel"].texts()
    for row, step in arcs:
        nuclei[text.window(row, step, width), step].append((row, labels[row] if column == "deprel" else step))
    if column == "head":
        _add_cases_without_the_arc(nuclei, text, arcs, width)
    return nuclei.values()


def _add_cases_without_the_arc(nuclei, text, arcs, width):
    steps_of = defaultdict(set)  # by a word and its neighbour on one side, the arcs that start so
    for row, step in arcs:
        side = 1 if step > 0 else -1
        steps_of[text.window(row, side, 0), side].add(step)
    for row, own_step in arcs:
        for side in (-1, 1):
            for step in steps_of[text.window(row, side, 0), side] - {own_step}:
                if text.has(row, step) and (nucleus := (text.window(row, step, width), step)) in nuclei:
                    nuclei[nucleus].append((row, NIL))
