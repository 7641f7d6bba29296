"""Where the UD guidelines attach each punctuation mark.

The marks are taken out of the tree. Each then lies in a gap between two words, and can hang on a word to
the left or right of it without crossing an arc. Those words form a chain on each side, from the
neighbour up to an end of the lowest arc over the gap.
"""

from dataclasses import dataclass

import numpy as np

from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.edited import Edited, find_keys
from harmonize.treebank.table import ROOT, Table
from harmonize.treebank.ud_standard import FUNCTION_RELATIONS

# Each opening mark, with what closes it in one language or another.
PAIRS = {
    **dict(zip("([{（［｛〈《「『【〔¿¡", map(tuple, ")]}）］｝〉》」』】〕?!"), strict=True)),
    **{opening: (closing,) for opening, closing in (("``", "''"), ("-LRB-", "-RRB-"), ("-LSB-", "-RSB-"))},
    **{quote: (quote,) for quote in "\"'”"},
    "“": ("”",),
    "‘": ("’",),
    "„": ("“", "”"),
    "‚": ("‘", "’"),
    "«": ("»",),
    "»": ("«", "»"),
    "‹": ("›",),
    "›": ("‹",),
}
_PAIRED = frozenset(PAIRS).union(*PAIRS.values())
_FINAL = ".?!…。？！؟।"  # marks that close what comes before them
_NO_DEPENDENTS = (*FUNCTION_RELATIONS, "fixed", "goeswith")
_NONE = -1


@dataclass(frozen=True)
class _Side:
    """For each mark, words on one side of it, as places among the words that are no marks."""

    exists: Bools
    top: Ints  # the highest word that the mark can hang on
    head: Ints  # that word's head
    hangs_across: Bools  # this head is on the other side, so a unit ends at the mark
    below: Ints  # the next highest word that the mark can hang on, or _NONE

    @property
    def unit(self) -> Ints:
        """The head of the largest unit that ends at the mark, or _NONE."""
        return np.where(self.hangs_across, self.top, self.below)


def find_marks(table: Table) -> Bools:
    is_mark = table["upos"].holds("PUNCT") | table.field("udeprel").holds("punct")
    return is_mark & (table.parent != ROOT)


def guideline_heads(table: Table) -> Ints:
    """For each row, the head that it has once no word depends on a mark and each mark is in its place."""
    is_mark = find_marks(table)
    parent = table.parent.copy()
    while len(lifted := ((parent != ROOT) & is_mark[parent]).nonzero()[0]):
        parent[lifted] = parent[parent[lifted]]
    marks, words = is_mark.nonzero()[0], (~is_mark).nonzero()[0]
    place = (~is_mark).cumsum() - 1  # of a word among the words; for a mark, of the word before it
    heads = np.where(parent[words] == ROOT, ROOT, place[parent[words]])
    before = place[marks]

    # A mark stays inside its sentence, and inside the pair of marks around it.
    sentence = table.sentence[marks]
    first, end = words.searchsorted(table.starts[sentence]), words.searchsorted(table.starts[sentence + 1])
    lowest, highest, is_paired = first.copy(), end - 1, np.zeros(len(marks), bool)
    enclosed = np.zeros(len(marks), bool)
    for opening, closing in reversed(_pairs(table, marks, before)):  # outer pairs first
        lowest[opening : closing + 1], highest[opening : closing + 1] = before[opening] + 1, before[closing]
        enclosed[opening : closing + 1] = is_paired[opening] = is_paired[closing] = True
    at_edge = ~enclosed & ((before < first) | (before + 1 == end))

    left = _left_side(heads, before, np.where(at_edge, before, lowest), before >= lowest)
    right = _right_side(heads, before + 1, np.where(at_edge, before + 1, highest), before < highest)
    roots = (heads == ROOT).nonzero()[0][sentence]
    left.top[at_edge] = right.top[at_edge] = roots[at_edge]
    current = np.where(is_mark[table.parent[marks]], _NONE, place[table.parent[marks]])
    chosen = _choose(table, marks, words, before, current, left, right, is_paired)
    parent[marks] = words[_nested(chosen, before, sentence, left)]
    return parent


def _pairs(table: Table, marks: Ints, before: Ints) -> list[tuple[int, int]]:
    """Properly nested pairs with a word between them, as places among the marks, inner pairs first."""
    forms = table["form"].take(marks)
    places = forms.test(_PAIRED.__contains__).nonzero()[0]
    sentences, gaps = table.sentence[marks[places]].tolist(), before[places].tolist()
    pairs, last_sentence = [], -1
    waiting: list[tuple[int, int, tuple[str, ...]]] = []
    for place, form, sentence, gap in zip(places.tolist(), forms.texts(places), sentences, gaps, strict=True):
        if sentence != last_sentence:
            waiting, last_sentence = [], sentence
        for depth in reversed(range(len(waiting))):
            opening, opening_gap, closers = waiting[depth]
            if form in closers:
                del waiting[depth:]
                if gap > opening_gap:
                    pairs.append((opening, place))
                break
        else:
            if form in PAIRS:
                waiting.append((place, gap, PAIRS[form]))
    return pairs


def _left_side(heads: Ints, neighbours: Ints, limits: Ints, exists: Bools) -> _Side:
    """Walk left from each mark's neighbour, up to its limit or to a word with an arc over the mark."""
    reach = np.maximum(heads, np.arange(len(heads)))  # the rightmost word that each has an arc with
    dependents = (heads != ROOT).nonzero()[0]
    np.maximum.at(reach, heads[dependents], dependents)
    top, below = neighbours.clip(0, len(heads) - 1), np.full(len(neighbours), _NONE)
    walking = exists.nonzero()[0]
    word = lowest_head = neighbours[walking]  # the leftmost head of the words that have been passed
    while len(walking):
        lowest_head = np.minimum(lowest_head, heads[word])
        goes_on = (
            (word > limits[walking]) & (reach[word] <= neighbours[walking]) & (lowest_head >= limits[walking])
        )
        walking, word, lowest_head = walking[goes_on], word[goes_on] - 1, lowest_head[goes_on]
        dominates_passed = lowest_head >= word
        found = walking[dominates_passed]
        below[found], top[found] = top[found], word[dominates_passed]
    hangs_across = heads[top] > neighbours
    return _Side(exists, top, heads[top], hangs_across, below)


def _right_side(heads: Ints, neighbours: Ints, limits: Ints, exists: Bools) -> _Side:
    """The left side of the mirror image."""

    def mirrored(places: Ints) -> Ints:
        return np.where(places == _NONE, _NONE, len(heads) - 1 - places)

    last = len(heads) - 1
    side = _left_side(mirrored(heads)[::-1], last - neighbours, last - limits, exists)
    return _Side(exists, mirrored(side.top), mirrored(side.head), side.hangs_across, mirrored(side.below))


def _choose(
    table: Table,
    marks: Ints,
    words: Ints,
    before: Ints,
    current: Ints,
    left: _Side,
    right: _Side,
    is_paired: Bools,
) -> Ints:
    """The head of each mark. Each step overrides those before it."""
    relations, forms = table.field("udeprel", words), table["form"].take(marks)
    # With one item more, so that _NONE can be looked up.
    takes_marks = np.append(relations.test(lambda relation: relation not in _NO_DEPENDENTS), False)
    between = left.exists & right.exists
    conjunct = between & right.hangs_across & relations.take(right.top).holds("conj")
    final = forms.test(lambda form: not form.strip(_FINAL))

    # The dependent unit that the mark sets off; failing that, whatever is no function word.
    is_left = left.hangs_across & (right.head != left.top)
    near, far = np.where(is_left, left.top, right.top), np.where(is_left, right.top, left.top)
    chosen = near
    for option in (far, np.where(is_left, right.unit, left.unit), near):
        chosen = np.where(takes_marks[option], option, chosen)

    # A unit between two marks, such as an apposition, takes both.
    plain = between & ~conjunct & ~final & ~is_paired
    opened, closed = np.zeros((2, len(words) + 1), bool)
    opened[chosen[plain & (chosen > before)]] = closed[chosen[plain & (chosen <= before)]] = True
    for option, has_other_mark in ((left.below, opened), (left.unit, opened), (right.unit, closed)):
        chosen = np.where(has_other_mark[option], option, chosen)

    chosen = np.where(final, left.top, chosen)
    on_a_unit = ((current == left.unit) | (current == right.unit) & ~final) & takes_marks[current]
    chosen = np.where(on_a_unit, current, chosen)
    chosen = np.where(conjunct & ~final, right.top, chosen)
    chosen = np.where(between, chosen, np.where(left.exists, left.top, right.top))

    # The full stop of an abbreviation stays on it.
    inner = marks + 1 < table.starts[table.sentence[marks] + 1]
    glued = (table.parent[marks] == marks - 1) & (current == before) & left.exists
    ends_quote = ~right.exists & np.append(is_paired[1:], False)
    return np.where(forms.holds(".") & inner & glued & ~ends_quote, current, chosen)


def _nested(chosen: Ints, before: Ints, sentence: Ints, left: _Side) -> Ints:
    """Uncross the marks of one gap: the first hang ever higher leftward, the rest lower rightward."""
    firsts = ((before[1:] == before[:-1]) & (sentence[1:] == sentence[:-1])).nonzero()[0]
    gap, seconds = before[firsts], firsts + 1
    while len(wrong := firsts[(chosen[firsts] > gap) & (chosen[seconds] <= gap)]):
        chosen[wrong] = np.where(left.unit[wrong] == _NONE, left.top[wrong], left.unit[wrong])
    while (
        wrong := (chosen[seconds] > chosen[firsts]) & ((chosen[firsts] > gap) == (chosen[seconds] > gap))
    ).any():
        on_left = chosen[firsts] <= gap
        chosen[seconds[wrong & on_left]] = chosen[firsts[wrong & on_left]]
        chosen[firsts[wrong & ~on_left]] = chosen[seconds[wrong & ~on_left]]
    return chosen


def displaced_marks(before: Edited, after: Edited) -> Ints:
    """The marks of ``after`` whose place by the guidelines has changed, or whose arc now crosses another."""
    heads, marks = guideline_heads(after), find_marks(after).nonzero()[0]
    old_rows = find_keys(before, after.keys[marks])
    old_heads = guideline_heads(before)[old_rows]
    is_new = (old_rows < 0) | ~find_marks(before)[old_rows]
    displaced = is_new | (before.keys[old_heads] != after.keys[heads[marks]])
    crossed_before = ~is_new & is_crossed(before.parent, old_rows)
    parent = after.parent.copy()
    while True:  # moving one mark may cross the arc of another
        parent[marks[displaced]] = heads[marks[displaced]]
        more = is_crossed(parent, marks) & ~crossed_before & ~displaced
        if not more.any():
            return marks[displaced]
        displaced |= more


def is_crossed(parent: Ints, rows: Ints) -> Bools:
    """Whether another arc, or the root, stands in the way of each row's arc."""
    everyone, dependents = np.arange(len(parent)), (parent != ROOT).nonzero()[0]
    low, high = np.minimum(parent, everyone), np.maximum(parent, everyone)
    np.minimum.at(low, parent[dependents], dependents)
    np.maximum.at(high, parent[dependents], dependents)
    starts, ends = np.minimum(rows, parent[rows]).clip(0), np.maximum(rows, parent[rows]).clip(0)
    bounds = np.column_stack((np.minimum(starts + 1, ends), ends)).ravel()
    if not len(bounds):
        return np.zeros(0, bool)
    leaves = (np.minimum.reduceat(low, bounds)[::2] < starts) | (
        np.maximum.reduceat(high, bounds)[::2] > ends
    )
    return leaves & (ends > starts + 1)
