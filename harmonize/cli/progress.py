"""Live progress on standard error: bars in a terminal, and a line per event in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from harmonize.cli.common import say
from harmonize.reporting.tables import printable

if TYPE_CHECKING:
    from harmonize.experiments.jobs import Job

LOG_SECONDS = 10  # a log gets at most one line of a job's progress in this time
BAR_WIDTH = 20


class Display:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._bars: dict[str, TaskID] = {}
        self._last_lines: dict[str, str] = {}
        self._logged_at: dict[str, float] = {}

    def download(self, name: str, done: int, total: int | None) -> None:
        self._log(name, f"Downloading {name}")
        self._bar(name, name, done, total, f"{done / 1e6:.1f} MB")

    def job(self, job: "Job") -> None:
        label = f"{job.kind} for {job.label}"
        if job.kind == "parse" and job.state != "failed":  # they are many, and quick
            return
        if job.state == "running":
            self._running(job, label)
            return
        if job.key in self._bars:
            self._progress.remove_task(self._bars.pop(job.key))
        states = {
            "elsewhere": "waiting for another run that is training it",
            "failed": f"failed: {job.error}",
        }
        self._log(job.key, f"{label}: {states.get(job.state, job.state)}")

    def _running(self, job: "Job", label: str) -> None:
        steps = job.stage.steps
        status = f"iteration {job.progress}/{steps}" if steps else "running"
        self._bar(job.key, label, job.progress, steps or None, status)
        due = self._logged_at.get(job.key, float("-inf")) + LOG_SECONDS
        if self._progress.disable and time.monotonic() >= due:
            self._logged_at[job.key] = time.monotonic()
            self._log(job.key, f"{label}: {status}")

    def _bar(self, key: str, label: str, done: int, total: int | None, status: str) -> None:
        if key not in self._bars:
            self._bars[key] = self._progress.add_task(printable(label), total=total, status=status)
        self._progress.update(self._bars[key], completed=done, status=status)

    def _log(self, key: str, line: str) -> None:
        if self._last_lines.get(key) != line:
            self._last_lines[key] = line
            say(line)


@contextmanager
def live() -> Iterator[Display]:
    console = Console(stderr=True, markup=False, highlight=False)
    label = TextColumn("{task.description}", markup=False)
    status = TextColumn("{task.fields[status]}", markup=False)
    columns = label, BarColumn(BAR_WIDTH), status, TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield Display(progress)
