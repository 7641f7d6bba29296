"""Work out which treebanks, of which languages, a user's paths hold."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.treebank.folders import conllu_files, locate, named_as_versions, refuse_versions, stem
from harmonize.treebank.reader import STDIN, File, read
from harmonize.treebank.sources import Source, as_file, is_token_lists
from harmonize.treebank.table import Table

UNKNOWN = "unknown"
_FOLDER = re.compile(r"UD_(([^-]+)-[^-]+)(-.*)?")
_PREFIX = re.compile(r"(([a-z]{2,3})_[a-z0-9]+)-ud-")


@dataclass(frozen=True)
class Treebank:
    name: str
    language: str
    files: tuple[File, ...]
    code: str = ""  # the language code that the file names carry

    def read(self, columns: Iterable[str] | None = None) -> Table:
        return read(self.files, columns=columns)


def as_sources(sources: Source) -> list[Source]:
    """A list of sources, given one source or several."""
    sources = list(sources) if isinstance(sources, Iterator) else sources
    single = isinstance(sources, str | bytes | os.PathLike | Treebank) or is_token_lists(sources)
    known = hasattr(sources, "to_conllu_string") or hasattr(sources, "serialize")
    return [sources] if single or known else list(sources)


def find_treebanks(sources: Source) -> list[Treebank]:
    """Name the treebanks in some sources and pool their splits."""
    return _pool(_parts(sources))


def treebanks_to_compare(sources: Source) -> tuple[list[Treebank], bool]:
    """Like `find_treebanks`, but unpooled if pooling would leave only one; the flag says so."""
    parts = _parts(sources)
    pooled = _pool(parts)
    if len(pooled) == 1 and len(parts) > 1:
        return [replace(part, name=label, language=pooled[0].language) for label, part in parts], True
    return pooled, False


def one_treebank(source: Source) -> Treebank:
    found = find_treebanks(source)
    if len(found) > 1:
        names = ", ".join(treebank.name for treebank in found[:3])
        raise HarmonizeError(f"expected one treebank, found {len(found)} ({names}); name one of them")
    return found[0]


def language_code(file: Path) -> str:
    return prefix[2] if (prefix := _PREFIX.match(file.name)) else ""


def _parts(sources: Source) -> list[tuple[str, Treebank]]:
    """Each argument's treebanks, with a label that tells the arguments apart."""
    parts: dict[object, tuple[str, Treebank]] = {}
    for number, source in enumerate(as_sources(sources), 1):
        if isinstance(source, Treebank):
            parts[number] = (source.name, source)
        elif isinstance(file := as_file(source), bytes) or file == STDIN:
            parts[number] = (f"text-{number}", Treebank(f"text-{number}", UNKNOWN, (file,)))
        else:
            path = locate(file)
            found = _in_path(path)
            for treebank in found:
                label = str(file) if len(found) == 1 else str(file / treebank.name)
                parts.setdefault((path.resolve(), treebank.name), (label, treebank))
    return list(parts.values())


def _in_path(path: Path) -> list[Treebank]:
    found: dict[str, Treebank] = {}
    for file in conllu_files(path) if path.is_dir() else [path]:
        parent = Path(os.path.abspath(file)).parent  # noqa: PTH100 (links keep their own names)
        folder, prefix = _FOLDER.fullmatch(parent.name), _PREFIX.match(file.name)
        if folder and (prefix or path.is_dir()):
            name, language = folder[1], folder[2]
        elif prefix:
            name, language = prefix[1], prefix[2]
        else:
            name, language = parent.name if path.is_dir() else stem(file), UNKNOWN
        known = found.get(name, Treebank(name, language, ()))
        found[name] = replace(known, files=(*known.files, file), code=language_code(file) or known.code)
    for treebank in found.values():
        refuse_versions([file for file in treebank.files if isinstance(file, Path)])
    return list(found.values())


def _pool(parts: list[tuple[str, Treebank]]) -> list[Treebank]:
    by_name: dict[str, list[tuple[str, Treebank]]] = {}
    for label, part in parts:
        by_name.setdefault(part.name, []).append((label, part))
    pooled = []
    for group in by_name.values():
        first, files = group[0][1], tuple(file for _, part in group for file in part.files)
        paths = [file for file in files if isinstance(file, Path)]
        versions = len(paths) < len(files) or named_as_versions(paths) is not None
        if len(group) > 1 and ((versions and len(by_name) > 1) or first.language == UNKNOWN):
            pooled += [replace(part, name=label) for label, part in group]
        else:
            pooled.append(replace(first, files=files))
    return _settle_languages(pooled)


def _settle_languages(treebanks: list[Treebank]) -> list[Treebank]:
    """One name per language code. Unnamed treebanks join the language if there is only one."""
    names = {
        t.code: t.language for t in reversed(treebanks) if t.code and t.language not in (t.code, UNKNOWN)
    }
    treebanks = [replace(t, language=names.get(t.code, t.language)) for t in treebanks]
    languages = {treebank.language for treebank in treebanks} - {UNKNOWN}
    if len(languages) == 1:
        return [replace(treebank, language=min(languages)) for treebank in treebanks]
    return treebanks
