"""Run jobs on a Dask cluster. Data and models travel with the task: no shared disk is needed."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from harmonize.errors import HarmonizeError
from harmonize.experiments.jobs import Executor, ExecutorLost
from harmonize.parsers.interface import Call, JobError, Output, Watch

SLOTS = 64  # calls handed to the scheduler at once; it queues those that no worker is free for
CONNECT_SECONDS = 10
WAIT_FOR_WORKERS = 30.0  # seconds
POLL_SECONDS = 0.1
_RESUME = "Finished jobs are cached, so the same command will resume"


@contextmanager
def connect(address: str, wait_for_workers: float, notify: Callable[[str], None]) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise HarmonizeError("--scheduler needs Dask; install harmonize with its [cluster] extra") from None
    with _without_dask_logs():
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise HarmonizeError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            yield _Cluster(client, address, wait_for_workers, notify).execute
        finally:
            with suppress(OSError):  # the scheduler may be gone
                client.close(timeout=CONNECT_SECONDS)


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each lost connection. We report the loss once, as an error."""
    levels = {
        logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))
    }
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


class _Cluster:
    def __init__(self, client: Any, address: str, patience: float, notify: Callable[[str], None]) -> None:
        self._client, self._address, self._patience, self._notify = client, address, patience, notify
        self._topic = f"harmonize-{uuid.uuid4().hex}"
        self._steps: dict[str, int] = {}  # by task, as the workers report them
        self._checking = threading.Lock()
        self._checked_at = 0.0
        self._idle_since: float | None = None
        client.subscribe_topic(self._topic, lambda event: self._steps.update(event[1]))

    def execute(self, call: Call, watch: Watch) -> Output:
        from distributed import KilledWorker

        key = f"{call.stage.kind}-{uuid.uuid4().hex}"
        with self._scheduler_needed():
            # The data is part of the task, so Dask can rerun it elsewhere when a worker dies.
            future = self._client.submit(
                _on_worker, call, key, self._topic, key=key, priority=-time.monotonic()
            )
        while not future.done():
            if not watch(self._steps.get(key, 0)):
                raise JobError("stopped")  # closing the client cancels the task
            self._check_cluster()
            time.sleep(POLL_SECONDS)
        try:
            return future.result()
        except (KilledWorker, CancelledError, ImportError, OSError) as error:
            self._check_cluster(now=True)
            raise JobError(f"the cluster lost the job: {error!r}") from None

    def _check_cluster(self, *, now: bool = False) -> None:
        """Once a second for all jobs together: is the scheduler there, and has it a worker?"""
        with self._checking:
            if not now and time.monotonic() < self._checked_at + 1:
                return
            with self._scheduler_needed():
                workers = self._client.nthreads()
            self._checked_at = time.monotonic()
            if workers:
                self._idle_since = None
                return
            fact = f"the Dask scheduler at {self._address} has no workers"
            if self._idle_since is None:
                self._idle_since = self._checked_at
                self._notify(f"{fact}; waiting up to {self._patience:g} seconds for one")
            if self._checked_at - self._idle_since >= self._patience:
                raise ExecutorLost(f"{fact}. Start one, or raise --wait-for-workers. {_RESUME}")

    @contextmanager
    def _scheduler_needed(self) -> Iterator[None]:
        lost = ExecutorLost(f"lost the Dask scheduler at {self._address}. {_RESUME}")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except Exception as error:
            # Dask raises several kinds while a connection goes down, some of them by accident.
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise lost from None


def _on_worker(call: Call, key: str, topic: str) -> Output:
    from distributed import get_worker

    worker, reported = get_worker(), 0

    def watch(steps: int) -> bool:
        nonlocal reported
        if steps != reported:
            reported = steps
            worker.log_event(topic, {key: steps})
        task = worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled"

    return call.run(watch)
