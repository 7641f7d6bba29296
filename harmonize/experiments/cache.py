"""Taggers, models and parses, stored under a hash of everything that decides their content."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from harmonize.machine import cache_folder
from harmonize.outputs import write_file
from harmonize.results import Row

KINDS = {"tagger": "taggers", "parser": "models", "parse": "parses"}


@dataclass(frozen=True)
class Cache:
    root: Path = field(default_factory=cache_folder)

    def path(self, key: str, suffix: str) -> Path:
        return self.root / "jobs" / f"{key}.{suffix}"

    def store(self, key: str, kind: str, content: bytes, cpu_seconds: float) -> None:
        write_file(self.path(key, "json"), json.dumps({"cpu_seconds": cpu_seconds}))
        write_file(self.path(key, kind), content)

    def cpu_seconds(self, key: str) -> float:
        return json.loads(self.path(key, "json").read_bytes())["cpu_seconds"]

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
        patterns = {name: f"jobs/*.{kind}" for kind, name in KINDS.items()} | {"treebank files": "ud/*/*/*"}
        sizes = {name: [p.stat().st_size for p in self.root.glob(glob)] for name, glob in patterns.items()}
        return [
            {"kind": name, "files": len(each), "megabytes": sum(each) / 1e6} for name, each in sizes.items()
        ]

    def clear(self, *, treebanks: bool = False) -> None:
        """Remove only the folders that we made: the root may be a folder of the user's."""
        for name in ("jobs", "locks", *(["ud"] if treebanks else [])):
            if (self.root / name).exists():
                shutil.rmtree(self.root / name)
