"""The one policy on which files may be replaced, and writing a file whole or not at all.

A command lists its outputs and calls `check_outputs` before it starts work. An existing file is
replaced only if it is an earlier output of the same `Kind`, or with ``force``. An input never is.
"""

import json
import os
import re
import shutil
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from harmonize.errors import HarmonizeError
from harmonize.treebank.reader import COMPRESSORS, READ_ERRORS, open_file

EDIT_LIST_COLUMNS = ("file", "line", "sentence", "word", "form", "rule", "column", "old", "new")
_OPENING_BYTES = 1 << 16  # enough to get past a page's title, or a sentence's comments
_SEAL = re.compile(rb"# Learned by harmonize \w+ \(checksum ([0-9a-f]{8})\)\. Review and edit freely\.")
_CONLLU_OPENING = re.compile(rb"^\s*#\s*global\.columns\s*=|^[0-9][-.0-9]*(\t[^\t\n]+){9}", re.MULTILINE)
# How the tables of release 0.1.0 begin. Its results list no checksums.
_FIRST_RESULT_OPENINGS = (
    b"train\tcondition\t",
    b"study\ttrain\t",
    b"### LAS: ",
    b"\\begin{table}\n\\centering\n",
)


@dataclass(frozen=True)
class Kind:
    """A kind of output, and how to tell that an existing file is one."""

    noun: str  # completes "is not ..."
    recognises: Callable[[Path], bool]

    def matches(self, path: Path) -> bool:
        try:
            return path.is_file() and self.recognises(path)
        except (*READ_ERRORS, HarmonizeError):
            return False


Output = tuple[Path | None, Kind]  # None stands for an output that was not asked for


def check_outputs(
    outputs: Iterable[Output],
    inputs: Iterable[object] = (),
    *,
    force: bool = False,
    input_hint: str = "choose another name",
) -> None:
    """Refuse an output that cannot be written, or that would destroy something.

    ``inputs`` are the files that the work reads; whatever is not an existing path is ignored.
    """
    read = {_identity(path) for path in inputs if isinstance(path, Path) and path.is_file()}
    taken: set[Path] = set()
    for path, kind in outputs:
        if path is None or _is_stream(path):
            continue
        if (resolved := path.resolve()) in taken:
            raise HarmonizeError("two outputs have this name", path)
        taken.add(resolved)
        _check_place(path)
        if not path.exists():
            continue
        if _identity(path) in read:
            raise HarmonizeError(f"is also an input; {input_hint}", path)
        if force:
            continue
        if is_read_only(path):
            raise HarmonizeError("is read-only; make it writable, or pass --force", path)
        if not _holds(path, kind):
            raise HarmonizeError(f"exists and is not {kind.noun}; choose another name, or pass --force", path)


def is_read_only(path: Path) -> bool:
    return not os.access(path, os.W_OK) or not path.stat().st_mode & stat.S_IWUSR


def names_a_folder(typed: str | os.PathLike[str]) -> bool:
    """Whether a path means a folder: it is one, or it ends in a slash, which `Path` would drop."""
    return os.fspath(typed).endswith(("/", os.sep)) or Path(typed).is_dir()


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of one file, links and other spellings included."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which holds nothing to lose."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _check_place(path: Path) -> None:
    if path.is_dir():
        raise HarmonizeError("is a folder; give a file name", path)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise HarmonizeError(f"cannot be written: {folder} is a file", path)
    if not os.access(folder, os.W_OK):
        raise HarmonizeError(f"cannot be written: the folder {folder} is read-only", path)


def _holds(path: Path, kind: Kind) -> bool:
    try:
        return not _read(path, 1) or kind.recognises(path)  # an empty file holds nothing to lose
    except (*READ_ERRORS, HarmonizeError):
        return False


def _read(path: Path, size: int = -1) -> bytes:
    with open_file(path) as stream:
        return _as_written(stream.read(size))


def _as_written(content: bytes) -> bytes:
    """As it was before Git or an editor changed its line ends."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def _is_page(path: Path) -> bool:
    opening = _read(path, _OPENING_BYTES)
    return opening.startswith(b"<!DOCTYPE html>") and " · harmonize</title>".encode() in opening


def _is_baseline(path: Path) -> bool:
    from harmonize.yamltree import parse_yaml

    if b"accepted:" not in _read(path, _OPENING_BYTES):
        return False
    return "accepted" in parse_yaml(_read(path), str(path)).mapping()


def _is_conllu(path: Path) -> bool:
    """Judged by the first line that is no plain comment, since a rule file may quote CoNLL-U further down."""
    for line in _read(path, _OPENING_BYTES).split(b"\n"):
        if _CONLLU_OPENING.match(line):
            return True
        if line.strip() and not line.startswith(b"#"):
            return False
    return False


def _is_edit_list(path: Path) -> bool:
    return _read(path, _OPENING_BYTES).startswith("\t".join(EDIT_LIST_COLUMNS).encode() + b"\n")


def seal(rule_file: str, command: str = "suggest") -> str:
    """The text under a first line with its checksum, by which `UNEDITED_RULES` knows it later."""
    checksum = _checksum(rule_file.encode())
    return f"# Learned by harmonize {command} (checksum {checksum}). Review and edit freely.\n{rule_file}"


def is_sealed(content: bytes) -> bool:
    """Whether a rule file is just as a learner wrote it."""
    first_line, _, body = _as_written(content).partition(b"\n")
    sealed = _SEAL.fullmatch(first_line)
    return sealed is not None and sealed[1].decode() == _checksum(body)


def _is_learned(path: Path) -> bool:
    """Edited or not. An edited one must load, or what it holds could not be kept."""
    from harmonize.rewriting.loader import load_rules

    content = _read(path)
    return is_sealed(content) or bool(load_rules(path).learned_from or _SEAL.match(content))


PAGE = Kind("a page that harmonize wrote", _is_page)
BASELINE = Kind("a baseline", _is_baseline)
UNEDITED_RULES = Kind("a learned rule file as harmonize wrote it", lambda path: is_sealed(_read(path)))
# For a command that keeps what people have decided in the file.
LEARNED_RULES = Kind("a learned rule file that loads", _is_learned)
CONLLU = Kind("CoNLL-U", _is_conllu)
EDIT_LIST = Kind("a list of edits", _is_edit_list)


def results_kind(record: Path, same_experiment: Callable[[dict[str, Any]], bool]) -> Kind:
    """The files of one experiment, whose names we make up. ``record`` is the JSON file among them.

    A file is ours if the record is that of the same experiment, and vouches for the file.
    """

    def recognises(path: Path) -> bool:
        try:
            stored = json.loads(_read(record))
        except ValueError:
            return False
        is_result = isinstance(stored, dict) and stored.keys() >= {"version", "scores", "provenance"}
        if not is_result or not same_experiment(stored):
            return False
        if path == record:
            return True
        if "files" in stored:
            return stored["files"].get(path.name) == _checksum(_read(path))
        return _read(path, _OPENING_BYTES).startswith(_FIRST_RESULT_OPENINGS)

    return Kind("an unedited result of this experiment", recognises)


def write_results(record: Path, result: Mapping[str, Any], others: Mapping[Path, str | bytes]) -> None:
    """Write an experiment's files, and its JSON with their checksums under the key ``files``."""
    for path, content in others.items():
        write_file(path, content)
    checksums = {path.name: _checksum(_read(path)) for path in others}
    write_file(record, json.dumps({**result, "files": checksums}, ensure_ascii=False) + "\n")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces ``path`` only if the block succeeds."""
    if path.is_dir():
        raise HarmonizeError("is a folder; give a file name", path)
    if _is_stream(path):
        yield path
        return
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            yield (partial := Path(scratch, path.name))
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            _put_in_place(partial, target)
    except OSError as error:
        raise HarmonizeError(f"cannot be written: {error.strerror or error}", path) from None


def _put_in_place(partial: Path, target: Path) -> None:
    """A file that is replaced keeps its owner, group and permissions."""
    if target.exists():
        old, new = target.stat(), partial.stat()
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            try:
                os.chown(partial, old.st_uid, old.st_gid)
            except PermissionError:  # a colleague's file: only writing into it leaves it theirs
                shutil.copyfile(partial, target)
                return
        shutil.copymode(target, partial)
    partial.replace(target)


def open_output(path: Path) -> IO[bytes]:
    """Open for writing, compressed as the suffix says."""
    module = COMPRESSORS.get(path.suffix.lower())
    return import_module(module).open(path, "wb") if module else path.open("wb")


def write_file(path: Path, content: str | bytes) -> None:
    with staged(path) as partial, open_output(partial) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
