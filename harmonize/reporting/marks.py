"""Which cells of an example are the point, and how to say what they hold.

A cell is a word's id with a field of the rule language: ``form``, ``token`` (its range line), ``lemma``,
``upos``, ``xpos``, ``feats``, ``feats.NAME``, ``head``, ``deprel``, ``deps`` or ``misc.NAME``.
"""

from collections.abc import Mapping, Sequence

from harmonize.treebank.examples import Example, Word
from harmonize.treebank.ud_standard import BLANK, get_key, items_of, key_of

Cells = Mapping[int, Sequence[str]]  # for some words, by id, the fields to mark

EXCERPT_TOKENS = 6  # on each side: with the marked word, a line on a desktop

# What `search --by` can group by, and the field that shows it.
_FIELD_OF = {"udeprel": "deprel", "parent": "head", "token_part": "token", "edeprel": "deps"}


def disputed_cells(example: Example, by: Sequence[str]) -> Cells:
    """The cells that a finding is about, from its ``by`` and the words that its example marks."""
    names = (key.partition(".")[2] for key in by)
    fields = list(dict.fromkeys(_FIELD_OF.get(name, name) for name in names))
    if "deps" in fields:
        fields = ["deps"]  # a search needs the label beside it, but the label is not in dispute
    words = list(example.marks)
    if "head" in fields:
        # Where marked words are linked, the dispute is about the arc between them and not the one above.
        words = [id for id in words if example.word(id).head in example.marks] or words
    if "token" in fields:
        words = words[:1]  # the words share the range line, or its absence
    return dict.fromkeys(words, fields)


def changed_cells(example: Example, other: Example) -> Cells:
    """The cells of the marked words in which two states of one sentence differ."""
    if len(example.words) != len(other.words):  # words were split or merged, so the ids do not correspond
        return {id: ["form"] for id in example.marks}
    cells = {}
    for id in example.marks:
        ours, theirs = example.word(id), other.word(id)
        columns = ("form", "lemma", "upos", "xpos", "head", "deprel", "deps")
        fields = [name for name in columns if getattr(ours, name) != getattr(theirs, name)]
        for column in ("feats", "misc"):
            items = set(items_of(getattr(ours, column))) ^ set(items_of(getattr(theirs, column)))
            fields += sorted({f"{column}.{key_of(item)}" for item in items})
        if example.range_line_over(id) != other.range_line_over(id):
            fields.append("token")
        cells[id] = fields
    return cells


def cell_text(example: Example, word: Word, field: str) -> str:
    """What a cell holds, so that it can be read without its column's name."""
    column, _, feature = field.partition(".")
    if feature:
        value = get_key(getattr(word, column), feature)
        return f"no {feature}" if value == BLANK else f"{feature}={value}"
    if field == "head":
        return f'"{word.form}" is {word.deprel} of "{example.word(word.head).form}"' if word.head else "root"
    if field == "token":
        line = example.range_line_over(word.id)
        return f'range line "{line.form}"' if line else "no range line"
    value = getattr(word, field)
    texts = {
        "form": f'"{value}"',
        "lemma": f'lemma "{value}"',
        "xpos": f"XPOS {value}",
        "deps": f"DEPS {value}",
    }
    return f"no {field.upper()}" if value == BLANK and field != "form" else texts.get(field, value)


def excerpt(example: Example) -> list[tuple[str, bool]]:
    """The `text_pieces` around the first marked word."""
    pieces = text_pieces(example)
    first = next((place for place, (_, is_marked) in enumerate(pieces) if is_marked), 0)
    start, end = max(first - 2 * EXCERPT_TOKENS, 0), first + 2 * EXCERPT_TOKENS + 1  # every other is a gap
    return [("… ", False)] * (start > 1) + pieces[start:end] + [(" …", False)] * (end < len(pieces) - 1)


def text_pieces(example: Example) -> list[tuple[str, bool]]:
    """The sentence as it is written, in pieces, and for each whether it is a marked word."""
    tokens = []  # each one's form, and whether it holds a marked word
    for word in example.words:
        line = example.range_line_over(word.id)
        if line is None:
            tokens.append((word.form, word.id in example.marks))
        elif line.first == word.id:
            tokens.append((line.form, any(line.first <= id <= line.last for id in example.marks)))
    text = example.text or " ".join(form for form, _ in tokens)
    pieces, rest = [], text
    for form, is_marked in tokens:
        gap, found, rest = rest.partition(form)
        if not found or gap.strip():
            return [(text, False)]  # the comment does not spell these words
        pieces += [(gap, False), (form, is_marked)]
    return [*pieces, (rest, False)]
