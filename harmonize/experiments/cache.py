"""Taggers, models and parses, stored under a hash of everything that decides their content."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from harmonize.machine import cache_folder
from harmonize.outputs import write_file
from harmonize.parsers.interface import KINDS, Output
from harmonize.results import Row
from harmonize.treebank.fetch import downloaded_folders

KEY_LENGTH = 32
_KEY = f"[0-9a-f]{{{KEY_LENGTH}}}"
_JOB_FILE = re.compile(rf"{_KEY}\.({'|'.join(KINDS)}|json)")
_SHOWN_AS = {"tagger": "taggers", "parser": "models", "parse": "parses"}


@dataclass(frozen=True)
class Record:
    """What is kept beside a job's output."""

    cpu_seconds: float
    platform: str | None = None  # release 0.1.0 kept neither of these two
    sha256: str | None = None


@dataclass(frozen=True)
class Cache:
    root: Path = field(default_factory=cache_folder)

    def path(self, key: str, suffix: str) -> Path:
        return self.root / "jobs" / f"{key}.{suffix}"

    def store(self, key: str, kind: str, output: Output) -> Record:
        record = Record(output.cpu_seconds, output.platform, hashlib.sha256(output.content).hexdigest())
        write_file(self.path(key, "json"), json.dumps(vars(record)))
        write_file(self.path(key, kind), output.content)
        return record

    def find(self, key: str, kind: str, is_whole: Callable[[bytes], bool]) -> Record | None:
        """An entry's record, or None if it is missing or damaged. ``is_whole`` judges one without a hash."""
        try:
            record = Record(**json.loads(self.path(key, "json").read_bytes()))
            content = self.path(key, kind).read_bytes()
        except (OSError, ValueError, TypeError):
            return None
        intact = hashlib.sha256(content).hexdigest() == record.sha256 if record.sha256 else is_whole(content)
        return record if intact else None

    def claim(self, key: str) -> BaseFileLock | None:
        """A lock on one job, or None while another run holds it. It ends with its process."""
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "locks" / key, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def contents(self) -> list[Row]:
        job_files = self._job_files()
        groups = {
            _SHOWN_AS[kind]: [path for path in job_files if path.suffix == f".{kind}"] for kind in KINDS
        }
        groups["treebank files"] = [path for each in downloaded_folders(self.root) for path in each.iterdir()]
        return [
            {"kind": name, "files": len(paths), "megabytes": sum(path.stat().st_size for path in paths) / 1e6}
            for name, paths in groups.items()
        ]

    def clear(self, *, treebanks: bool = False) -> None:
        """Remove only what we wrote: the root may be a folder of the user's, even one with ``jobs`` in it."""
        for path in self._job_files():
            path.unlink(missing_ok=True)
        for folder in self.root.glob("jobs/.partial-*"):  # left by a run that was killed while writing
            if all(_JOB_FILE.fullmatch(path.name) for path in folder.glob("*")):
                shutil.rmtree(folder, ignore_errors=True)
        for path in self.root.glob("locks/*"):
            if re.fullmatch(_KEY, path.name) and (lock := self.claim(path.name)):
                lock.release()
                path.unlink(missing_ok=True)
        downloads = downloaded_folders(self.root) if treebanks else []
        for folder in downloads:
            shutil.rmtree(folder)
        for folder in (
            *(each.parent for each in downloads),
            *(self.root / n for n in ("ud", "jobs", "locks")),
        ):
            with suppress(OSError):  # it goes only if it is empty
                folder.rmdir()

    def _job_files(self) -> list[Path]:
        return [path for path in self.root.glob("jobs/*") if _JOB_FILE.fullmatch(path.name)]
