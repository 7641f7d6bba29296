"""Run UDPipe calls on a Dask cluster. Data and models travel with the task: no shared disk is needed."""

import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from harmonize.errors import HarmonizeError
from harmonize.experiments import udpipe
from harmonize.experiments.jobs import Executor

SLOTS = 64  # calls handed to the scheduler at once; it queues those that no worker is free for


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise HarmonizeError("--scheduler needs Dask; install harmonize with its [cluster] extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HarmonizeError(f"no Dask scheduler answers at {address}: {error}") from None
    topic = f"harmonize-{uuid.uuid4().hex}"
    iterations: dict[str, int] = {}
    client.subscribe_topic(topic, lambda event: iterations.update(event[1]))

    def execute(call: udpipe.Call, watch: Callable[[int], bool]) -> tuple[bytes, float]:
        key = f"{call.kind}-{uuid.uuid4().hex}"
        # The data is part of the task, so Dask can rerun it elsewhere when a worker dies.
        future = client.submit(_on_worker, call, key, topic, key=key, priority=-time.monotonic())
        while not future.done():
            if not watch(iterations.get(key, 0)):
                future.cancel()
                raise udpipe.JobError("stopped")
            time.sleep(0.1)
        try:
            return future.result()
        except (KilledWorker, CancelledError, ImportError) as error:
            raise udpipe.JobError(f"the cluster lost the job: {error!r}") from None

    with client:
        yield execute


def _on_worker(call: udpipe.Call, key: str, topic: str) -> tuple[bytes, float]:
    from distributed import get_worker

    worker, reported = get_worker(), 0

    def watch(iterations: int) -> bool:
        nonlocal reported
        if iterations != reported:
            reported = iterations
            worker.log_event(topic, {key: iterations})
        task = worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled"

    return udpipe.run(call, watch)
