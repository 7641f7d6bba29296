"""Work out which treebanks, of which languages, a user's paths hold."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.treebank.objects import Source, as_file, is_token_lists
from harmonize.treebank.reader import STDIN, File, read
from harmonize.treebank.table import Table

UNKNOWN = "unknown"
_CONLLU = re.compile(r"([^.].*)\.conllup?(\.gz|\.xz|\.bz2)?", re.IGNORECASE)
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


def conllu_files(folder: Path) -> list[Path]:
    """The CoNLL-U files of a treebank folder or a release folder."""
    places = [folder, *sorted(path for path in folder.glob("UD_*") if path.is_dir())]
    files = [path for place in places for path in sorted(place.iterdir()) if _CONLLU.fullmatch(path.name)]
    if not files:
        raise HarmonizeError("holds no .conllu file, and no UD_* folder with one", folder)
    for (place, stem), count in Counter((path.parent, _stem(path)) for path in files).items():
        if count > 1:
            raise HarmonizeError(f"holds {stem} in {count} formats; name the files that you mean", place)
    return files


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


def _stem(path: Path) -> str:
    return known[1] if (known := _CONLLU.fullmatch(path.name)) else path.name


def _parts(sources: Source) -> list[tuple[str, Treebank]]:
    """Each argument's treebanks, with a label that tells the arguments apart."""
    parts: dict[object, tuple[str, Treebank]] = {}
    for number, source in enumerate(as_sources(sources), 1):
        if isinstance(source, Treebank):
            parts[number] = (source.name, source)
        elif isinstance(file := as_file(source), bytes) or file == STDIN:
            parts[number] = (f"text-{number}", Treebank(f"text-{number}", UNKNOWN, (file,)))
        else:
            found = _in_path(file)
            for treebank in found:
                label = str(file) if len(found) == 1 else str(file / treebank.name)
                parts.setdefault((file.resolve(), treebank.name), (label, treebank))
    return list(parts.values())


def _in_path(path: Path) -> list[Treebank]:
    if not path.exists():
        raise HarmonizeError("no such file or folder", path)
    found: dict[str, Treebank] = {}
    for file in conllu_files(path) if path.is_dir() else [path]:
        parent = Path(os.path.abspath(file)).parent  # noqa: PTH100 (links keep their own names)
        folder, prefix = _FOLDER.fullmatch(parent.name), _PREFIX.match(file.name)
        if folder and (prefix or path.is_dir()):
            name, language = folder[1], folder[2]
        elif prefix:
            name, language = prefix[1], prefix[2]
        else:
            name, language = parent.name if path.is_dir() else _stem(file), UNKNOWN
        known = found.get(name, Treebank(name, language, ()))
        found[name] = replace(known, files=(*known.files, file), code=language_code(file) or known.code)
    return list(found.values())


def _pool(parts: list[tuple[str, Treebank]]) -> list[Treebank]:
    by_name: dict[str, list[tuple[str, Treebank]]] = {}
    for label, part in parts:
        by_name.setdefault(part.name, []).append((label, part))
    pooled = []
    for group in by_name.values():
        first, files = group[0][1], tuple(file for _, part in group for file in part.files)
        versions = len({_stem(file) for file in files if isinstance(file, Path)}) < len(files)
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
