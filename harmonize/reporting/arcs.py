"""Lay a sentence out as an arc diagram. The template ``parts.html`` draws it."""

import unicodedata
from dataclasses import dataclass

from harmonize.reporting.tables import width
from harmonize.treebank.table import Example, Word

FORM_CELL, SMALL_CELL = 8.6, 6.8  # pixels per terminal cell at the two font sizes
LEVEL, MARGIN = 21, 14


@dataclass(frozen=True)
class Arc:
    path: str
    label: str
    x: int
    y: int
    marked: bool


@dataclass(frozen=True)
class Token:
    word: Word
    x: int
    width: int
    mark: str | None


@dataclass(frozen=True)
class Diagram:
    width: int
    height: int
    base: int  # where the arcs end
    tokens: list[Token]
    arcs: list[Arc]


def is_right_to_left(example: Example) -> bool:
    kinds = [unicodedata.bidirectional(char) for word in example.words for char in word.form]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def lay_out(example: Example) -> Diagram:
    tokens, right = _tokens(example)
    levels = _levels(example.words)
    base = LEVEL * max(levels.values()) + MARGIN
    arcs = []
    for token in tokens:
        word, top = token.word, base - LEVEL * levels[token.word.id]
        arrow = f"V{base}l-3-6h6l-3 6"
        if word.head in (0, word.id):
            path, middle = f"M{token.x} {top + 4}{arrow}", token.x
        else:
            head = tokens[word.head - 1].x
            way = 1 if token.x > head else -1
            start = head + way * max(4, 14 - 2 * levels[word.id])
            bend = 6 * way
            path = f"M{start} {base}V{top + 6}q0-6 {bend}-6H{token.x - bend}q{bend} 0 {bend} 6{arrow}"
            # In a long arc the label stays near its word, where a reader who scrolls can see it.
            middle = token.x - way * min(abs(token.x - start) // 2, 120)
        arcs.append(Arc(path, word.deprel, middle, top - 3, token.mark is not None))
    named = any(example.marks.values())
    return Diagram(
        right, base + (56 if named else 42), base, tokens, sorted(arcs, key=lambda arc: arc.marked)
    )


def _tokens(example: Example) -> tuple[list[Token], int]:
    """Columns wide enough for each word, and for the label on an arc between neighbours."""
    step = -1 if is_right_to_left(example) else 1
    tokens: list[Token] = []
    edge = 0
    for word in example.words[::step]:
        mark = example.marks.get(word.id)
        size = (
            round(max(FORM_CELL * width(word.form), SMALL_CELL * max(len(word.upos), width(mark or "")))) + 10
        )
        x = edge + max(size, round(SMALL_CELL * len(word.deprel))) // 2 + 2
        if tokens:
            last = tokens[-1].word
            labels = [len(a.deprel) for a, b in ((word, last), (last, word)) if a.head == b.id]
            x = max(x, tokens[-1].x + round(SMALL_CELL * max(labels, default=0)) + 18)
        tokens.append(Token(word, x, size, mark))
        edge = x + size // 2 + 2
    return tokens[::step], edge + MARGIN


def _levels(words: tuple[Word, ...]) -> dict[int, int]:
    """Short arcs lie low, and each arc clears everything below it."""
    heights = [0] * (len(words) + 1)  # between each word and the next
    levels = {}
    for word in sorted(words, key=lambda w: abs(w.id - w.head) if w.head not in (0, w.id) else len(words)):
        if word.head in (0, word.id):
            levels[word.id] = max(heights[word.id - 1 : word.id + 1]) + 1
        else:
            left, right = sorted((word.id, word.head))
            levels[word.id] = max(heights[left:right]) + 1
            heights[left:right] = [levels[word.id]] * (right - left)
    return levels
