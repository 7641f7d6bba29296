"""Share independent pieces of work between processes."""

import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def as_they_finish(work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int) -> Iterator[Result]:
    """The tasks' results as they finish. Put the largest first, so that the processes end together."""
    if min(jobs, len(tasks)) <= 1:
        yield from map(work, tasks)
        return
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import active_children

    # Only this process answers Ctrl-C, so that the others print no traceback.
    others = set(active_children())
    pool = ProcessPoolExecutor(
        min(jobs, len(tasks)), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        for future in as_completed([pool.submit(work, task) for task in tasks]):
            yield future.result()
    except BaseException:
        for process in set(active_children()) - others:  # a task can take minutes
            process.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
