"""How two spellings of a word differ."""

import unicodedata
from typing import NamedTuple


class Difference(NamedTuple):
    start: int  # how many letters the two share at their start
    end: int  # and how many of the rest at their end
    old_letter: str  # the first letter between those; empty if there is none
    new_letter: str

    @classmethod
    def of(cls, old: str, new: str) -> "Difference":
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        old_middle = old[start : len(old) - end]
        new_middle = new[start : len(new) - end]
        return cls(start, end, old_middle[:1], new_middle[:1])


def _shared_start(a: str, b: str) -> int:
    shared = 0
    for letter, other in zip(a, b, strict=False):
        if letter != other:
            break
        shared += 1
    return shared


def respelling(old: str, new: str) -> tuple[str, str] | None:
    """The letter that each word has where the other has another or none, if that is all that differs."""
    if letters := _one_replacement(old, new):
        return letters
    if letters := _one_replacement(new, old):
        return letters[1], letters[0]
    return None


def _one_replacement(old: str, new: str) -> tuple[str, str] | None:
    """A letter, and what must replace it everywhere to make the new word of the old.

    A different last letter is an inflection, unless it is a mark such as a homonym's number.
    """
    _, shared_end, letter, other = Difference.of(old, new)
    if not letter:
        return None
    differs_in_accent = bool(other) and _without_accent(letter) == _without_accent(other)
    is_mark = not letter.isalpha() or differs_in_accent
    for replacement in (other, ""):
        is_inside = shared_end > 0 and replacement != ""
        if (is_mark or is_inside) and old.replace(letter, replacement) == new:
            return letter, replacement
    return None


def _without_accent(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
