"""The job graph (tagger, then parser, then parses) and the loop that works through it."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from filelock import BaseFileLock

from harmonize.errors import HarmonizeError
from harmonize.experiments import udpipe
from harmonize.experiments.cache import Cache

# Rough relative cost of one iteration on one word; only the order of jobs depends on it.
_COST = {"tagger": 1.0, "parser": 8.0, "parse": 0.5}

Executor = Callable[[udpipe.Call, Callable[[int], bool]], tuple[bytes, float]]


@dataclass(eq=False)
class Job:
    key: str
    kind: str
    label: str
    data: bytes
    options: str
    iterations: int
    parent: "Job | None"
    children: "list[Job]" = field(default_factory=list)
    state: str = "waiting"  # then running, elsewhere (in another run), cached, done or failed
    progress: int = 0
    error: str = ""

    @property
    def finished(self) -> bool:
        return self.state in ("cached", "done")

    def remaining(self) -> float:
        """The cost of the longest chain of jobs that starts here."""
        own = _COST[self.kind] * self.iterations * self.data.count(b"\n")
        return own + max((child.remaining() for child in self.children), default=0)


Observer = Callable[[Job], None]


class Graph:
    """Jobs with equal content are one job, so conditions share a tagger wherever they can."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.jobs: dict[str, Job] = {}

    def add(
        self, kind: str, label: str, data: bytes, options: str, iterations: int, parent: Job | None
    ) -> Job:
        content = [kind, hashlib.sha256(data).hexdigest(), options, parent and parent.key]
        key = hashlib.sha256(json.dumps([*content, udpipe.udpipe_version()]).encode()).hexdigest()[:32]
        if key not in self.jobs:
            job = self.jobs[key] = Job(key, kind, label, data, options, iterations, parent)
            if self.cache.path(key, kind).exists():
                job.state = "cached"
            if parent:
                parent.children.append(job)
        return self.jobs[key]

    def run(self, execute: Executor, slots: int, observe: Observer) -> None:
        """Run every job that can run, longest chain first. A failure stops only the jobs that need it."""
        queue = sorted(
            (job for job in self.jobs.values() if not job.finished), key=Job.remaining, reverse=True
        )
        running: set[Future[None]] = set()
        stop = threading.Event()
        with ThreadPoolExecutor(slots) as pool:
            try:
                while queue or running:
                    for job in queue:
                        if len(running) < slots and (lock := self._claim(job, observe)):
                            running.add(pool.submit(self._work, job, lock, execute, stop, observe))
                    queue = [job for job in queue if job.state in ("waiting", "elsewhere")]
                    if running:
                        done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                        for future in done:
                            future.result()
                    elif queue:
                        time.sleep(0.2)
            finally:
                stop.set()

    def _claim(self, job: Job, observe: Observer) -> BaseFileLock | None:
        if job.parent and not job.parent.finished:
            if job.parent.state == "failed":
                job.state = "failed"
            return None
        lock = self.cache.claim(job.key)
        job.state = "running" if lock else "elsewhere"
        if lock and self.cache.path(job.key, job.kind).exists():
            lock.release()
            job.state, lock = "cached", None
        observe(job)
        return lock

    def _work(
        self, job: Job, lock: BaseFileLock, execute: Executor, stop: threading.Event, observe: Observer
    ) -> None:
        def watch(iterations: int) -> bool:
            if iterations != job.progress:
                job.progress = iterations
                observe(job)
            return not stop.is_set()

        try:
            model = self.cache.path(job.parent.key, job.parent.kind).read_bytes() if job.parent else None
            call = udpipe.Call(job.kind, job.data, job.options, model, udpipe.udpipe_version())
            self.cache.store(job.key, job.kind, *execute(call, watch))
            job.state = "done"
        except (udpipe.JobError, HarmonizeError, OSError) as error:
            job.error, job.state = str(error), "failed"
        finally:
            lock.release()
        if not stop.is_set():
            observe(job)
