"""Users' regular expressions, each with a time limit, which Python's own ``re`` does not offer."""

from harmonize.errors import HarmonizeError
from harmonize.yamltree import Node

REMEMBERED = 1 << 17  # results of one expression or string edit: the vocabulary of a large treebank
MAX_SECONDS = 1  # for one value; a sound expression needs microseconds


class Regex:
    def __init__(self, node: Node, pattern: str) -> None:
        import regex

        self._node = node
        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise node.error(f"not a valid regular expression: {error}") from None
        self.groups: int = self._compiled.groups

    def match(self, text: str) -> tuple[str, ...]:
        """If the whole text matches: the text and then its groups."""
        try:
            found = self._compiled.fullmatch(text, timeout=MAX_SECONDS)
        except TimeoutError:
            raise self._runaway(text) from None
        return (text, *found.groups()) if found else ()

    def check_replacement(self, replacement: str) -> None:
        """The library reads a replacement only once something matches, so try it on a match of nothing."""
        import regex

        try:
            regex.compile(f"(?:{self._compiled.pattern}\n){{0}}").sub(replacement, "")
        except (regex.error, IndexError) as error:
            raise self._node.error(f"'{replacement}' is not a valid replacement: {error}") from None

    def replace(self, replacement: str, text: str) -> str:
        try:
            return self._compiled.sub(replacement, text, timeout=MAX_SECONDS)
        except TimeoutError:
            raise self._runaway(text) from None

    def _runaway(self, text: str) -> HarmonizeError:
        return self._node.error(
            f"the regular expression '{self._compiled.pattern}' was stopped after {MAX_SECONDS} second on "
            f"'{text[:60]}'; avoid a repeat inside a repeat, as in (a+)+"
        )
