"""Lay a sentence out as an arc diagram, in pixels. The macro ``tree`` in ``parts.html`` draws it.

From the top: the arcs, the forms, the tags, any notes on marked words, the word numbers, any range lines.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harmonize.reporting.bidi import is_right_to_left
from harmonize.reporting.marks import Cells, cell_text
from harmonize.reporting.tables import width
from harmonize.treebank.examples import Example, RangeLine, Word

# No font is at hand to measure text, so it is taken to be this wide for each terminal cell. They suit
# the bold weights of the two font sizes in style.css.
FORM_CELL, SMALL_CELL = 8.8, 7.0
FORM_LINE, SMALL_LINE = 19, 15  # the heights of a line of each size
DESCENT = 5  # below the last baseline
PADDING = 5  # on each side of a word
MARGIN = 14  # above and beside the diagram
LEVEL = 21  # between an arc and the one above it: room for a label
CORNER = 6  # the radius of an arc's bends
ARROW = "l-3-6h6l-3 6"  # an arrowhead that points down, as a path from its tip
# Arcs leave a head side by side, the lowest outermost, so that they do not cross or hide its own arrow.
OUTERMOST_START, INNERMOST_START, START_STEP = 12, 4, 2
LABEL_REACH = 120  # in a long arc the label stays this near its word, where a reader who scrolls can see it
_DRAWN_FIELDS = ("form", "upos", "head", "deprel")  # the others are written as notes


@dataclass(frozen=True)
class Text:
    text: str
    x: int  # of its middle
    y: int
    style: str  # its class in style.css: form, label, number or small
    marked: bool = False


@dataclass(frozen=True)
class Line:
    """An arc, or the bracket of a range line."""

    path: str
    marked: bool


@dataclass(frozen=True)
class Box:
    """The tint behind a marked word."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Diagram:
    width: int
    height: int
    right_to_left: bool
    boxes: list[Box]
    lines: list[Line]  # the marked ones last, so that they lie on top
    texts: list[Text]
    focus: list[int]  # the middles of the words to bring into view, the most important first


@dataclass(frozen=True)
class _Slot:
    """The column in which a word stands."""

    word: Word
    fields: Sequence[str]  # those that are marked
    notes: list[str]
    width: int
    x: int = 0  # of its middle


def lay_out(example: Example, cells: Cells | None = None) -> Diagram:
    """Mark only ``cells``; without them, the form and the arc of each of the example's marked words."""
    if cells is None:
        cells = dict.fromkeys(example.marks, ("form", "head", "deprel"))
    right_to_left = is_right_to_left("".join(word.form for word in example.words))
    slots = [_slot(example, word, cells.get(word.id, ())) for word in example.words]
    slots = _placed(slots[::-1])[::-1] if right_to_left else _placed(slots)

    levels = _levels(example.words)
    base = MARGIN + LEVEL * max(levels.values())  # where the arcs end
    arcs = [_arc(slot, slots, levels[slot.word.id], base) for slot in slots]
    lines, texts = [line for line, _ in arcs], [label for _, label in arcs]

    tag_y = base + FORM_LINE + SMALL_LINE
    number_y = tag_y + SMALL_LINE * (1 + max(len(slot.notes) for slot in slots))
    for slot in slots:
        texts += _word_texts(slot, base, number_y)
    for range_line in example.range_lines:
        bracket, label = _bracket(range_line, slots, number_y + DESCENT)
        lines.append(bracket)
        texts.append(label)
    bottom = max(text.y for text in texts) + DESCENT

    marked = [slots[id - 1] for id in dict.fromkeys([*cells, *example.marks])]
    heads = [slots[slot.word.head - 1] for slot in marked if "head" in slot.fields and slot.word.head]
    return Diagram(
        width=max(slot.x + slot.width // 2 for slot in slots) + MARGIN,
        height=bottom,
        right_to_left=right_to_left,
        boxes=[_box(slot, base, tag_y) for slot in marked],
        lines=sorted(lines, key=lambda line: line.marked),
        texts=texts,
        focus=[slot.x for slot in [*marked, *heads] or slots[:1]],
    )


def _small_width(text: str) -> int:
    return math.ceil(SMALL_CELL * width(text))


def _range_label(line: RangeLine) -> str:
    return f"{line.first}-{line.last} {line.form}"


def _slot(example: Example, word: Word, fields: Sequence[str]) -> _Slot:
    """Wide enough for all that is written under the word, and for its part of its range line's label."""
    range_line = example.range_line_over(word.id)
    drawn = (*_DRAWN_FIELDS, "token") if range_line else _DRAWN_FIELDS
    notes = [cell_text(example, word, field) for field in fields if field not in drawn]
    if label := example.marks.get(word.id):
        notes.append(label)
    widths = [math.ceil(FORM_CELL * width(word.form)), *map(_small_width, (word.upos, *notes))]
    if range_line:
        widths.append(_small_width(_range_label(range_line)) // (range_line.last - range_line.first + 1))
    return _Slot(word, fields, notes, max(widths) + 2 * PADDING)


def _placed(slots: Sequence[_Slot]) -> list[_Slot]:
    """Set the slots side by side from the left, with room for the label of an arc between neighbours."""
    placed: list[_Slot] = []
    for slot in slots:
        half = max(slot.width, _small_width(slot.word.deprel)) // 2
        if not placed:
            placed.append(replace(slot, x=half + PADDING))
            continue
        last = placed[-1]
        x = last.x + last.width // 2 + half + PADDING
        for dependent, head in ((slot.word, last.word), (last.word, slot.word)):
            if dependent.head == head.id:
                x = max(x, last.x + OUTERMOST_START + _small_width(dependent.deprel) + CORNER)
        placed.append(replace(slot, x=x))
    return placed


def _has_no_arc(word: Word) -> bool:
    return word.head in (0, word.id)


def _levels(words: Sequence[Word]) -> dict[int, int]:
    """How high each word's arc lies. Short arcs lie low, and each arc clears everything below it."""
    heights = [0] * (len(words) + 1)  # of the highest arc so far between each word and the next
    levels = {}
    for word in sorted(words, key=lambda word: (_has_no_arc(word), abs(word.id - word.head))):
        if _has_no_arc(word):
            levels[word.id] = max(heights[word.id - 1], heights[word.id]) + 1
        else:
            left, right = sorted((word.id, word.head))
            levels[word.id] = max(heights[left:right]) + 1
            heights[left:right] = [levels[word.id]] * (right - left)
    return levels


def _arc(slot: _Slot, slots: Sequence[_Slot], level: int, base: int) -> tuple[Line, Text]:
    """The arrow from a word's head down to the word, and its label. A root's arrow comes from above."""
    top, label_x = base - LEVEL * level, slot.x
    if _has_no_arc(slot.word):
        path = f"M{slot.x} {top}"
    else:
        head_x = slots[slot.word.head - 1].x
        way = 1 if slot.x > head_x else -1
        start = head_x + way * max(OUTERMOST_START - START_STEP * (level - 1), INNERMOST_START)
        bend = way * CORNER
        rise = f"M{start} {base}V{top + CORNER}q0 {-CORNER} {bend} {-CORNER}"
        path = f"{rise}H{slot.x - bend}q{bend} 0 {bend} {CORNER}"
        label_x -= way * min(abs(slot.x - start) // 2, LABEL_REACH)
    line = Line(f"{path}V{base}{ARROW}", marked="head" in slot.fields)
    is_marked = "head" in slot.fields or "deprel" in slot.fields
    return line, Text(slot.word.deprel, label_x, top - DESCENT + 1, "label", is_marked)


def _word_texts(slot: _Slot, base: int, number_y: int) -> list[Text]:
    form_y = base + FORM_LINE
    tag_y = form_y + SMALL_LINE
    return [
        Text(slot.word.form, slot.x, form_y, "form", "form" in slot.fields),
        Text(slot.word.upos, slot.x, tag_y, "small", "upos" in slot.fields),
        *(
            Text(note, slot.x, tag_y + SMALL_LINE * number, "small", marked=True)
            for number, note in enumerate(slot.notes, 1)
        ),
        Text(str(slot.word.id), slot.x, number_y, "number"),
    ]


def _box(slot: _Slot, base: int, tag_y: int) -> Box:
    bottom = tag_y + SMALL_LINE * len(slot.notes) + DESCENT
    return Box(slot.x - slot.width // 2, base + 1, slot.width, bottom - base - 1)


def _bracket(line: RangeLine, slots: Sequence[_Slot], y: int) -> tuple[Line, Text]:
    inside = slots[line.first - 1 : line.last]
    left = min(slot.x - slot.width // 2 for slot in inside) + PADDING
    right = max(slot.x + slot.width // 2 for slot in inside) - PADDING
    is_marked = any("token" in slot.fields for slot in inside)
    path = f"M{left} {y - CORNER}V{y}H{right}V{y - CORNER}"
    return Line(path, is_marked), Text(
        _range_label(line), (left + right) // 2, y + SMALL_LINE, "small", is_marked
    )
