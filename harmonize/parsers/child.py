"""Run a program in a child process that can be watched and stopped."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from harmonize.parsers.interface import JobError, Watch

POLL_SECONDS = 0.05
QUOTED_BYTES = 2000  # how far from the end of a log to look for the last line


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="harmonize-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()


def run_child(
    command: Sequence[str], *, name: str, folder: Path, log: Path, watch: Watch, step: bytes | None = None
) -> float:
    """Run a command in a folder, without a shell, and return its CPU seconds.

    All that it prints goes to ``log``. ``step`` is a pattern that the log gains with each step.
    """
    with log.open("wb") as stream:
        try:
            # In a session of its own, Ctrl-C reaches only us, and we can end all that it has started.
            child = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
            )
        except OSError as error:
            raise JobError(f"{name}: cannot run {error.filename or command[0]}: {error.strerror}") from None
    started = time.monotonic()
    try:
        while (seconds := _seconds_if_ended(child, started)) is None:
            if not watch(len(re.findall(step, log.read_bytes())) if step else 0):
                raise JobError("stopped")
            time.sleep(POLL_SECONDS)
    finally:
        _end(child)
    if child.returncode < 0:
        raise JobError(f"{name} was killed by signal {-child.returncode}; is memory short?")
    if child.returncode:
        raise JobError(f"{name}: {last_line(log) or f'exit status {child.returncode}, and no message'}")
    return seconds


def last_line(log: Path) -> str:
    lines = log.read_bytes()[-QUOTED_BYTES:].decode(errors="replace").strip().splitlines()
    return lines[-1].strip() if lines else ""


def _seconds_if_ended(child: subprocess.Popen[bytes], started: float) -> float | None:
    if not hasattr(os, "wait4"):  # Windows does not tell a child's CPU time, so the clock stands in
        return None if child.poll() is None else time.monotonic() - started
    ended, status, usage = os.wait4(child.pid, os.WNOHANG)
    if not ended:
        return None
    child.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime


def _end(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is None:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()
