"""Right-to-left words in left-to-right pages."""

import re
import unicodedata

from markupsafe import Markup

_IN_QUOTES = r'(?<=")[^"\s,][^"]*(?=")'
_UNBROKEN = r"""[^\s"',:;()\[\]{}]+"""
_INNER_SPACE = r"(?<=[\u0590-\u08ff]) (?=[\u0590-\u08ff])"  # between letters of the right-to-left scripts
# A word of the data inside one of our phrases, which part words by quotes, commas or English.
_WORD = re.compile(f"({_IN_QUOTES}|{_UNBROKEN}(?:{_INNER_SPACE}{_UNBROKEN})*)")


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    if text.isascii():
        return False
    classes = [unicodedata.bidirectional(character) for character in text]
    return classes.count("R") + classes.count("AL") > classes.count("L")


def isolate_words(phrase: str, tag: str = "bdi") -> Markup:
    """An English phrase or a command as markup in which each right-to-left word keeps its place.

    Left alone, a browser joins such words and the commas or quotes between them into one reversed run.
    ``tag`` is the element to put around each: ``tspan`` inside SVG.
    """
    isolated = Markup('<{tag} class="rtl">{word}</{tag}>')
    pieces = [phrase] if phrase.isascii() else _WORD.split(phrase)
    return Markup().join(
        isolated.format(tag=tag, word=piece) if is_right_to_left(piece) else piece for piece in pieces
    )
