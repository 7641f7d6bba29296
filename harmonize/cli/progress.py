"""Live progress on standard error: bars in a terminal, and a line per event in a log."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from harmonize.cli.common import say
from harmonize.experiments.jobs import Job
from harmonize.reporting.tables import printable


class Display:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._tasks: dict[str, TaskID] = {}
        self._last: dict[str, str] = {}

    def _bar(self, key: str, label: str, done: int, total: int | None, status: str) -> None:
        if key not in self._tasks:
            self._tasks[key] = self._progress.add_task(printable(label), total=total, status=status)
        self._progress.update(self._tasks[key], completed=done, status=status)

    def _log(self, key: str, line: str) -> None:
        if self._last.get(key) != line:
            self._last[key] = line
            say(line)

    def download(self, name: str, done: int, total: int | None) -> None:
        self._log(name, f"Downloading {name}")
        self._bar(name, name, done, total, f"{done / 1e6:.1f} MB")

    def job(self, job: Job) -> None:
        label = f"{job.kind} for {job.label}"
        if job.kind == "parse" and job.state != "failed":
            return
        if job.state == "running":
            status = f"iteration {job.progress}/{job.iterations}"
            self._bar(job.key, label, job.progress, job.iterations, status)
            if self._progress.disable:
                self._log(job.key, f"{label}: {status}")
            return
        if job.key in self._tasks:
            self._progress.remove_task(self._tasks.pop(job.key))
        states = {
            "elsewhere": "waiting for another run that is training it",
            "failed": f"failed: {job.error}",
        }
        self._log(job.key, f"{label}: {states.get(job.state, job.state)}")


@contextmanager
def live() -> Iterator[Display]:
    console = Console(stderr=True, markup=False, highlight=False)
    label, status = (
        TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[status]}")
    )
    columns = label, BarColumn(20), status, TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield Display(progress)
