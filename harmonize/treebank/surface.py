"""A sentence as it is written: its tokens, the spaces between them, and the ``# text`` comment."""

import itertools
import re
import unicodedata

import numpy as np

from harmonize.treebank.arrays import Ints, offsets
from harmonize.treebank.column import Column
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, items_of, key_of, sorted_place

NO_SPACE = "SpaceAfter=No"
SPACING_KEYS = ("SpaceAfter", "SpacesAfter")  # in MISC, they describe what follows the token
_TOKENS, _GAPS = slice(0, None, 2), slice(1, None, 2)  # among a sentence's `_pieces`
_TEXT_LINE = re.compile(r"^[\ufeff \t]*#[ \t]*text[ \t]*=[ \t]*(.*\S)", re.MULTILINE)


def spacing_of(misc: str) -> str:
    """The items of a MISC cell that say what follows the token, as a cell."""
    return "|".join(item for item in items_of(misc) if key_of(item) in SPACING_KEYS) or BLANK


def with_spacing(misc: str, spacing: str) -> str:
    """A MISC cell with other spacing items, which take the place of the old ones."""
    items = items_of(misc)
    places = [place for place, item in enumerate(items) if key_of(item) in SPACING_KEYS]
    others = [item for item in items if key_of(item) not in SPACING_KEYS]
    place = places[0] if places else sorted_place(others, NO_SPACE)
    return "|".join([*others[:place], *items_of(spacing), *others[place:]]) or BLANK


def of_token(table: Table, name: str, rows: Ints) -> Column:
    """``form`` or ``misc`` of the token that each word is in, which may be the word itself."""
    inside = table["token_part"].take(rows).filled().nonzero()[0]
    cells = table[name].take(rows)
    if len(inside):
        cells = cells.map(str)  # values of its own, so that the table's do not grow
        cells.put(inside, table["token" if name == "form" else f"token_{name}"].take(rows[inside]))
    return cells


def gap_after(table: Table, rows: Ints) -> Column:
    """A space, or nothing, for what follows the token of each word."""
    return of_token(table, "misc", rows).map(lambda misc: "" if NO_SPACE in items_of(misc) else " ")


def follow_text(before: Table, after: Table) -> list[str]:
    """Each sentence's comments, with a ``# text`` that spells the tokens of ``after``.

    A text that did not spell the tokens of ``before`` either is left: it may be the right one.
    """
    updated = []
    for comments, old, new in zip(before["comments"].texts(), _pieces(before), _pieces(after), strict=True):
        if old != new and (line := _TEXT_LINE.search(comments)):
            comments = comments[: line.start(1)] + _new_text(line[1], old, new) + comments[line.end(1) :]
        updated.append(comments)
    return updated


def _pieces(table: Table) -> list[list[str]]:
    """For each sentence, its first token, the gap after that, its second token, and so on."""
    first_rows, _ = table.token_bounds()
    first_words = (first_rows == np.arange(len(table))).nonzero()[0]  # of each token
    pieces = [""] * (2 * len(first_words))
    pieces[_TOKENS] = of_token(table, "form", first_words).texts()
    pieces[_GAPS] = gap_after(table, first_words).texts()
    tokens_per_sentence = np.bincount(table.sentence[first_words], minlength=table.sentences)
    bounds = 2 * offsets(tokens_per_sentence)
    # The gap after a sentence's last token is no part of its text.
    return [pieces[start : end - 1] for start, end in itertools.pairwise(bounds.tolist())]


def _new_text(text: str, old: list[str], new: list[str]) -> str:
    """``old`` and ``new`` are the sentence's pieces before and after the edits."""
    if text == "".join(old):
        return "".join(new)
    composed = unicodedata.normalize("NFC", text)
    own_gaps = _gaps_in(composed, old)
    already_fits = _gaps_in(composed, new) is not None
    if own_gaps is None or already_fits:
        return text
    if len(old) == len(new):  # the text's own kinds of space can stay
        gaps = zip(new[_GAPS], own_gaps, strict=True)
        new[_GAPS] = [own if wanted and own else wanted for wanted, own in gaps]
    return "".join(new)


def _gaps_in(text: str, pieces: list[str]) -> list[str] | None:
    """The white space between the tokens in the text, or None if the text does not spell them."""
    *tokens, last_token = pieces[_TOKENS]
    gaps = []
    for token, wanted_gap in zip(tokens, pieces[_GAPS], strict=True):
        if not text.startswith(token):
            return None
        after_token = text.removeprefix(token)
        text = after_token.lstrip() if wanted_gap else after_token
        gap = after_token[: len(after_token) - len(text)]
        if wanted_gap and not gap:
            return None
        gaps.append(gap)
    return gaps if text == last_token else None
