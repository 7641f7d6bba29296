"""Where the UD guidelines attach each punctuation mark.

The marks are taken out of the tree. Each then lies in a gap between two words, and can hang on a word to
the left or right of it without crossing an arc. Those words form a chain on each side, from the
neighbour up to an end of the lowest arc over the gap.

Here a *word* is one that is no mark, and its *place* is its number among the words of the whole table.
"""

from dataclasses import dataclass
from itertools import chain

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
class _Marks:
    """Each array has an item for each mark."""

    rows: Ints
    sentence: Ints
    before: Ints  # the place of the word before it, which may be in an earlier sentence; this names its gap
    current: Ints  # the place of its head, or _NONE if that is a mark
    is_paired: Bools


@dataclass(frozen=True)
class _Side:
    """For each mark, the places of words on one side of it."""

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
    parent = _lifted_off_marks(table.parent, is_mark)
    rows, words = is_mark.nonzero()[0], (~is_mark).nonzero()[0]
    place = (~is_mark).cumsum() - 1  # for each row; a mark has that of the word before it
    heads = np.where(parent[words] == ROOT, ROOT, place[parent[words]])  # the tree of the words, in places

    old_heads = table.parent[rows]
    current = np.where(is_mark[old_heads], _NONE, place[old_heads])
    pairs = _pairs(table, rows, place[rows])
    is_paired = np.zeros(len(rows), bool)
    is_paired[list(chain.from_iterable(pairs))] = True
    marks = _Marks(rows, table.sentence[rows], place[rows], current, is_paired)

    left, right = _sides(marks, pairs, heads, sentence_starts=words.searchsorted(table.starts))
    chosen = _choose(table, marks, words, left, right)
    parent[rows] = words[_nested(chosen, marks, left)]
    return parent


def _lifted_off_marks(parent: Ints, is_mark: Bools) -> Ints:
    """The heads once each dependent of a mark has climbed to its nearest ancestor that is none."""
    parent = parent.copy()
    while True:
        on_a_mark = ((parent != ROOT) & is_mark[parent]).nonzero()[0]
        if not len(on_a_mark):
            return parent
        parent[on_a_mark] = parent[parent[on_a_mark]]


def _sides(
    marks: _Marks, pairs: list[tuple[int, int]], heads: Ints, sentence_starts: Ints
) -> tuple[_Side, _Side]:
    """What each mark can hang on, to its left and to its right. ``sentence_starts`` are places."""
    before, after = marks.before, marks.before + 1
    first, last = sentence_starts[marks.sentence], sentence_starts[marks.sentence + 1] - 1

    # A mark stays inside its sentence, and inside the pair of marks around it.
    lowest, highest = first.copy(), last.copy()
    enclosed = np.zeros(len(before), bool)
    for opening, closing in reversed(pairs):  # outer pairs first
        inside = slice(opening, closing + 1)
        lowest[inside], highest[inside] = after[opening], before[closing]
        enclosed[inside] = True

    # One at either end of its sentence goes to the root, so there is no need to walk from it.
    at_edge = ~enclosed & ((before < first) | (before == last))
    left = _left_side(heads, before, np.where(at_edge, before, lowest), exists=before >= lowest)
    right = _right_side(heads, after, np.where(at_edge, after, highest), exists=after <= highest)
    roots = (heads == ROOT).nonzero()[0]  # of each sentence
    left.top[at_edge] = right.top[at_edge] = roots[marks.sentence[at_edge]]
    return left, right


def _pairs(table: Table, marks: Ints, before: Ints) -> list[tuple[int, int]]:
    """Properly nested pairs with a word between them, as numbers among the marks, inner pairs first."""
    forms = table["form"].take(marks)
    numbers = forms.test(_PAIRED.__contains__).nonzero()[0]
    sentences, gaps = table.sentence[marks[numbers]].tolist(), before[numbers].tolist()
    candidates = zip(numbers.tolist(), forms.texts(numbers), sentences, gaps, strict=True)
    pairs, last_sentence = [], -1
    waiting: list[tuple[int, int, tuple[str, ...]]] = []  # the open marks: number, gap, and what closes it
    for number, form, sentence, gap in candidates:
        if sentence != last_sentence:
            waiting, last_sentence = [], sentence
        for depth in reversed(range(len(waiting))):
            opening, opening_gap, closers = waiting[depth]
            if form in closers:
                del waiting[depth:]
                if gap > opening_gap:
                    pairs.append((opening, number))
                break
        else:
            if form in PAIRS:
                waiting.append((number, gap, PAIRS[form]))
    return pairs


def _left_side(heads: Ints, neighbours: Ints, limits: Ints, exists: Bools) -> _Side:
    """Walk left from each mark's neighbour, up to its limit or to a word with an arc over the mark."""
    reach = _rightmost_neighbours(heads)
    top, below = neighbours.clip(0, len(heads) - 1), np.full(len(neighbours), _NONE)
    # For each mark that is still walking: the word it has come to, and the leftmost head of those passed.
    walking = exists.nonzero()[0]
    word = leftmost_head = neighbours[walking]
    while len(walking):
        leftmost_head = np.minimum(leftmost_head, heads[word])
        limit = limits[walking]
        has_arc_over_mark = reach[word] > neighbours[walking]
        goes_on = (word > limit) & (leftmost_head >= limit) & ~has_arc_over_mark
        walking, word, leftmost_head = walking[goes_on], word[goes_on] - 1, leftmost_head[goes_on]
        dominates_passed = leftmost_head >= word
        found = walking[dominates_passed]
        below[found] = top[found]
        top[found] = word[dominates_passed]
    hangs_across = heads[top] > neighbours
    return _Side(exists, top, heads[top], hangs_across, below)


def _rightmost_neighbours(heads: Ints) -> Ints:
    """For each word of a tree, the last among itself, its head and its dependents."""
    rightmost = np.maximum(heads, np.arange(len(heads)))
    dependents = (heads != ROOT).nonzero()[0]
    np.maximum.at(rightmost, heads[dependents], dependents)
    return rightmost


def _right_side(heads: Ints, neighbours: Ints, limits: Ints, exists: Bools) -> _Side:
    """The left side of the mirror image."""

    def mirrored(places: Ints) -> Ints:
        return np.where(places == _NONE, _NONE, len(heads) - 1 - places)

    last = len(heads) - 1
    side = _left_side(mirrored(heads)[::-1], last - neighbours, last - limits, exists)
    return _Side(exists, mirrored(side.top), mirrored(side.head), side.hangs_across, mirrored(side.below))


def _choose(table: Table, marks: _Marks, words: Ints, left: _Side, right: _Side) -> Ints:
    """The place of each mark's head. Each step overrides those before it."""
    relations, forms = table.field("udeprel", words), table["form"].take(marks.rows)
    # For each word; with one item more, so that _NONE can be looked up.
    takes_marks = np.append(relations.test(lambda relation: relation not in _NO_DEPENDENTS), False)
    between_words = left.exists & right.exists
    before_conjunct = between_words & right.hangs_across & relations.take(right.top).holds("conj")
    is_final = forms.test(lambda form: not form.strip(_FINAL))
    is_plain = between_words & ~before_conjunct & ~is_final & ~marks.is_paired

    chosen = _unit_set_off(left, right, takes_marks)
    chosen = _with_enclosed_units(chosen, marks.before, is_plain, left, right, len(words))
    chosen = np.where(is_final, left.top, chosen)

    # A mark that is on a unit next to it is as good there as on the one that we would choose.
    current = marks.current
    is_on_a_unit = (current == left.unit) | ((current == right.unit) & ~is_final)
    chosen = np.where(is_on_a_unit & takes_marks[current], current, chosen)

    chosen = np.where(before_conjunct & ~is_final, right.top, chosen)
    only_side = np.where(left.exists, left.top, right.top)
    chosen = np.where(between_words, chosen, only_side)
    return np.where(forms.holds(".") & _may_end_abbreviation(table, marks, left, right), current, chosen)


def _unit_set_off(left: _Side, right: _Side, takes_marks: Bools) -> Ints:
    """The head of the dependent unit that each mark sets off; failing that, whatever is no function word."""
    is_left = left.hangs_across & (right.head != left.top)
    near_top = np.where(is_left, left.top, right.top)
    far_unit = np.where(is_left, right.unit, left.unit)
    far_top = np.where(is_left, right.top, left.top)
    chosen = near_top
    for option in (far_top, far_unit, near_top):  # the best last
        chosen = np.where(takes_marks[option], option, chosen)
    return chosen


def _with_enclosed_units(
    chosen: Ints, before: Ints, is_plain: Bools, left: _Side, right: _Side, word_count: int
) -> Ints:
    """A unit between two marks, such as an apposition, takes both if a plain one has chosen it."""
    # For each word, with one item more for _NONE: whether it has such a mark before it, and after it.
    opened, closed = np.zeros((2, word_count + 1), bool)
    hangs_rightward = chosen > before
    opened[chosen[is_plain & hangs_rightward]] = True
    closed[chosen[is_plain & ~hangs_rightward]] = True
    for option, has_other_mark in ((left.below, opened), (left.unit, opened), (right.unit, closed)):
        chosen = np.where(has_other_mark[option], option, chosen)
    return chosen


def _may_end_abbreviation(table: Table, marks: _Marks, left: _Side, right: _Side) -> Bools:
    """Which marks hang on the word right before them, inside a sentence. A full stop stays there."""
    is_inner = marks.rows + 1 < table.starts[marks.sentence + 1]
    on_previous_row = table.parent[marks.rows] == marks.rows - 1
    on_previous_word = on_previous_row & (marks.current == marks.before) & left.exists
    next_is_paired = np.append(marks.is_paired[1:], False)
    ends_quote = ~right.exists & next_is_paired
    return is_inner & on_previous_word & ~ends_quote


def _nested(chosen: Ints, marks: _Marks, left: _Side) -> Ints:
    """Uncross the marks of one gap: the first hang ever higher leftward, the rest lower rightward."""
    before, sentence = marks.before, marks.sentence
    shares_gap_with_next = (before[1:] == before[:-1]) & (sentence[1:] == sentence[:-1])
    # For each two neighbouring marks.
    firsts = shares_gap_with_next.nonzero()[0]
    seconds, gap = firsts + 1, before[firsts]

    def hang_left(numbers: Ints) -> Bools:
        return chosen[numbers] <= gap

    # Where two point at each other's side, the first turns round.
    leftward_head = np.where(left.unit == _NONE, left.top, left.unit)
    while len(wrong := firsts[~hang_left(firsts) & hang_left(seconds)]):
        chosen[wrong] = leftward_head[wrong]
    # Where two on one side cross, the one further from that side follows the other.
    while True:
        on_left = hang_left(firsts)
        cross = (on_left == hang_left(seconds)) & (chosen[seconds] > chosen[firsts])
        if not cross.any():
            return chosen
        chosen[seconds[cross & on_left]] = chosen[firsts[cross & on_left]]
        chosen[firsts[cross & ~on_left]] = chosen[seconds[cross & ~on_left]]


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
    if not len(rows):
        return np.zeros(0, bool)
    # For each row, the first and the last among itself, its head and its dependents. ROOT is before all.
    rightmost = _rightmost_neighbours(parent)
    leftmost = np.minimum(parent, np.arange(len(parent)))
    dependents = (parent != ROOT).nonzero()[0]
    np.minimum.at(leftmost, parent[dependents], dependents)

    starts = np.minimum(rows, parent[rows]).clip(0)
    ends = np.maximum(rows, parent[rows]).clip(0)
    # Every other stretch between these bounds is the inside of an arc.
    bounds = np.column_stack((np.minimum(starts + 1, ends), ends)).ravel()
    leaves_leftward = np.minimum.reduceat(leftmost, bounds)[::2] < starts
    leaves_rightward = np.maximum.reduceat(rightmost, bounds)[::2] > ends
    has_inside = ends > starts + 1
    return has_inside & (leaves_leftward | leaves_rightward)
