"""Split a treebank by genre."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from harmonize.bundled_files import DATA
from harmonize.errors import HarmonizeError
from harmonize.treebank.arrays import Bools, run_starts
from harmonize.treebank.column import Column
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import Table
from harmonize.yamltree import Node, read_yaml

GENRE_COLUMNS = ("comments", "file")  # what a table must have been read with
UNLABELLED = "unlabelled"
MIN_LABELLED = 0.5  # a source has to give most sentences a genre
MAX_SECONDS = 1  # for the user's pattern on one sentence; a sound one needs microseconds
_NEW_DOCUMENT = re.compile(r"#[ \t]*newdoc")
_DOCUMENT_GENRE = re.compile(r"#[ \t]*(?:meta::|newdoc[ _])genre[ \t]*=(.*)")
_SENTENCE_GENRE = re.compile(r"#[ \t]*genre[ \t]*=(.*)")

Search = Callable[[str], Any]  # from a sentence's comments to a match, or None
Labeller = Callable[[str], str]  # from a sentence's comments to its genre, or `UNLABELLED`


@dataclass(frozen=True)
class Genres:
    per_sentence: Column | None  # None if the treebank cannot be split
    listed: tuple[str, ...]  # by the README, or else as found
    source: str


def find_genres(treebank: Treebank, table: Table, pattern: str | None = None) -> Genres:
    """Use the first source that gives most sentences a genre, or else a README that lists only one."""
    listed = _readme_genres(treebank)
    for source, labeller in _labellers(treebank, table, pattern):
        genres = table["comments"].map(labeller)
        if not _labels_most(genres):
            genres, source = _spread_over_documents(genres, table), f"{source}, by document"
        if _labels_most(genres):
            return Genres(genres, listed or tuple(genres.counts()), source)
    if len(listed) == 1:
        return Genres(Column.constant(listed[0], table.sentences), listed, "README")
    return Genres(None, listed, "README" if listed else "none")


def _labellers(treebank: Treebank, table: Table, pattern: str | None) -> Iterator[tuple[str, Labeller]]:
    """The sources of genres, the most trusted first.

    A document's own genre comes before the bundled table, which may be of an older release. The table
    comes before ``# genre``, since it gives some treebanks' values their usual names.
    """
    if pattern:
        yield "pattern", _by_first_group(_users_search(pattern))
    mentions_genre = any("genre" in comments for comments in table["comments"].values)  # few treebanks do
    if mentions_genre:
        yield "metadata", _by_first_group(_DOCUMENT_GENRE.search)
    prefixes = {file.name.partition("-")[0] for file in treebank.files if isinstance(file, Path)}
    for name, entry in _bundled().items():
        has_prefix = any(re.fullmatch(entry.get("prefix").text(), prefix) for prefix in prefixes)
        if has_prefix or re.fullmatch(name, treebank.name):
            yield "bundled", _by_table(entry)
    if mentions_genre:
        yield "comment", _by_first_group(_SENTENCE_GENRE.search)


def _users_search(pattern: str) -> Search:
    import regex  # unlike `re`, it can be stopped

    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except regex.error as error:
        raise HarmonizeError(f"the genre pattern is not a valid regular expression: {error}") from None
    if compiled.groups < 1:
        raise HarmonizeError(r"the genre pattern needs a group for the genre, as in 'sent_id = (\w+)-'")

    def search(comments: str) -> Any:
        try:
            return compiled.search(comments, timeout=MAX_SECONDS)
        except TimeoutError:
            cause = f"the genre pattern was stopped after {MAX_SECONDS} second on one sentence"
            raise HarmonizeError(f"{cause}; avoid a repeat inside a repeat, as in (a+)+") from None

    return search


def _by_first_group(search: Search) -> Labeller:
    def genre(comments: str) -> str:
        found = search(comments)
        name = (found[1] or "").strip() if found else ""
        return UNLABELLED if name in ("", "_") else name

    return genre


def _by_table(entry: Node) -> Labeller:
    genres = entry.get("genres").mapping()
    genre_of_group = {f"g{number}": genre for number, genre in enumerate(genres)}
    values = "|".join(f"(?P<{group}>{genres[genre].text()})" for group, genre in genre_of_group.items())
    expression = re.compile(rf"#[ \t]*{entry.get('comment').text()}[ \t]*=[ \t]*(?:{values})")

    def genre(comments: str) -> str:
        found = expression.search(comments)
        return genre_of_group[str(found.lastgroup)] if found else UNLABELLED

    return genre


def _is_labelled(genres: Column) -> Bools:
    return genres.test(UNLABELLED.__ne__)


def _labels_most(genres: Column) -> bool:
    return bool(_is_labelled(genres).mean() > MIN_LABELLED)


def _spread_over_documents(genres: Column, table: Table) -> Column:
    """In a document that opens with a genre, each sentence has the last one named. A file is a document."""
    labelled = _is_labelled(genres)
    if not labelled.any():
        return genres
    opens_document = table["comments"].test(_NEW_DOCUMENT.search) | run_starts(table["file"].codes)
    sentences = np.arange(table.sentences)
    document_start = np.maximum.accumulate(np.where(opens_document, sentences, 0))
    last_labelled = np.maximum.accumulate(np.where(labelled, sentences, 0))
    return genres.take(np.where(labelled[document_start], last_labelled, sentences))


@cache
def _bundled() -> dict[str, Node]:
    return read_yaml(DATA / "genres.yaml").mapping()


def _readme_genres(treebank: Treebank) -> tuple[str, ...]:
    """A README speaks for files in UD's own naming or in a ``UD_*`` folder, not for strays beside it."""
    files = [file for file in treebank.files if isinstance(file, Path)]
    if not files or not (treebank.code or files[0].absolute().parent.name.startswith("UD_")):
        return ()
    for readme in sorted(path for path in files[0].parent.glob("README*") if path.is_file()):
        text = readme.read_text("utf-8-sig", errors="replace")
        if line := re.search(r"^Genre:(.*)", text, re.MULTILINE):
            return tuple(line[1].split())
    return ()
