"""The one exception that bad input raises, and the one warning that doubtful input gives."""

from collections.abc import Iterable


class HarmonizeError(Exception):
    """Bad input or usage. The text names the file, the line and the cause where they are known."""

    def __init__(self, cause: str, file: object = None, line: int | None = None) -> None:
        place = "".join(f"{part}:" for part in (file, line) if part is not None)
        super().__init__(f"{place} {cause}" if place else cause)


class HarmonizeWarning(UserWarning):
    """Input that is read as it stands, though it is probably not what was meant."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence with the closest choice, or with all of them if none is close."""
    from difflib import get_close_matches

    by_lowercase = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lowercase, n=1):
        return f"Did you mean '{by_lowercase[close[0]]}'?"
    return f"Choose from: {', '.join(by_lowercase.values())}." if by_lowercase else ""
