"""Split a treebank by genre."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harmonize.bundled_files import DATA
from harmonize.errors import HarmonizeError
from harmonize.treebank.column import Column
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, get_comment
from harmonize.yamltree import Node, read_yaml

UNLABELLED = "unlabelled"
MIN_LABELLED = 0.5  # a source has to give most sentences a genre


@dataclass(frozen=True)
class Genres:
    per_sentence: Column | None  # None if the treebank cannot be split
    listed: tuple[str, ...]  # by the README, or else as found
    source: str


def find_genres(treebank: Treebank, table: Table, pattern: str | None = None) -> Genres:
    """Use the first that works: the user's pattern, the bundled table, ``# genre``, the README."""
    listed = _readme_genres(treebank)
    for source, label in _labellers(treebank, table, pattern):
        genres = table["comments"].map(label)
        if genres.test(UNLABELLED.__ne__).mean() > MIN_LABELLED:
            return Genres(genres, listed or tuple(genres.counts()), source)
    if len(listed) == 1:
        return Genres(Column.constant(listed[0], table.sentences), listed, "README")
    return Genres(None, listed, "README" if listed else "none")


def compile_genre_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise HarmonizeError(f"the genre pattern is not a valid regular expression: {error}") from None
    if compiled.groups < 1:
        raise HarmonizeError(r"the genre pattern needs a group for the genre, as in 'sent_id = (\w+)-'")
    return compiled


def _labellers(
    treebank: Treebank, table: Table, pattern: str | None
) -> Iterator[tuple[str, Callable[[str], str]]]:
    if pattern:
        search = compile_genre_pattern(pattern).search
        yield "pattern", lambda text: ((found := search(text)) and (found[1] or "").strip()) or UNLABELLED
    prefixes = {file.name.partition("-")[0] for file in treebank.files if isinstance(file, Path)}
    for name, entry in _bundled().items():
        if re.fullmatch(name, treebank.name) or any(
            re.fullmatch(entry.get("prefix").text(), p) for p in prefixes
        ):
            yield "bundled", _by_table(entry)
    if any("genre" in comments for comments in table["comments"].values):
        yield (
            "comment",
            lambda text: UNLABELLED if (genre := get_comment(text, "genre")) in (BLANK, "") else genre,
        )


def _by_table(entry: Node) -> Callable[[str], str]:
    genres = entry.get("genres").mapping()
    names = {f"g{number}": name for number, name in enumerate(genres)}
    options = "|".join(f"(?P<{group}>{genres[name].text()})" for group, name in names.items())
    search = re.compile(rf"#[ \t]*{entry.get('comment').text()}[ \t]*=[ \t]*(?:{options})").search
    return lambda text: names[str(found.lastgroup)] if (found := search(text)) else UNLABELLED


@cache
def _bundled() -> dict[str, Node]:
    return read_yaml(DATA / "genres.yaml").mapping()


def _readme_genres(treebank: Treebank) -> tuple[str, ...]:
    """A README speaks for files in UD's own naming or in a ``UD_*`` folder, not for strays beside it."""
    files = [file for file in treebank.files if isinstance(file, Path)]
    if files and (treebank.code or files[0].absolute().parent.name.startswith("UD_")):
        for readme in sorted(path for path in files[0].parent.glob("README*") if path.is_file()):
            if line := re.search(
                r"^Genre:(.*)", readme.read_text("utf-8-sig", errors="replace"), re.MULTILINE
            ):
                return tuple(line[1].split())
    return ()
