"""The job graph (a parser's stages, then its parses) and the loop that works through it."""

import hashlib
import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from filelock import BaseFileLock

from harmonize.errors import HarmonizeError
from harmonize.experiments.cache import KEY_LENGTH, Cache, Record
from harmonize.parsers.interface import Call, JobError, Output, Parser, Stage, Watch, parse_fault

POLL_SECONDS = 0.2  # between looks at the jobs that another run holds

Executor = Callable[[Call, Watch], Output]


class ExecutorLost(HarmonizeError):
    """No job can run any more, so the whole run ends."""


@dataclass(eq=False)
class Job:
    key: str
    label: str
    parser: Parser
    fingerprint: str
    stage: Stage
    parent: "Job | None"
    children: "list[Job]" = field(default_factory=list)
    state: str = "waiting"  # then running, elsewhere (in another run), cached, done or failed
    progress: int = 0  # of the stage's steps
    error: str = ""
    record: Record | None = None  # once it has finished

    @property
    def kind(self) -> str:
        return self.stage.kind

    @property
    def finished(self) -> bool:
        return self.state in ("cached", "done")

    def remaining(self) -> float:
        """The cost of the longest chain of jobs that starts here."""
        return self.stage.cost + max((child.remaining() for child in self.children), default=0)

    def is_whole(self, content: bytes) -> bool:
        if self.kind == "parse":
            return not parse_fault(self.stage.data, content)
        return self.parser.can_load(content)


Observer = Callable[[Job], None]


def job_key(stage: Stage, parent: Job | None, fingerprint: str) -> str:
    """Users' caches depend on this staying as it is."""
    data_hash = hashlib.sha256(stage.data).hexdigest()
    content = [stage.kind, data_hash, stage.options, parent and parent.key, fingerprint]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:KEY_LENGTH]


class Graph:
    """Jobs with equal content are one job, so conditions share a tagger wherever they can."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.jobs: dict[str, Job] = {}

    def add(self, parser: Parser, stage: Stage, parent: Job | None, label: str) -> Job:
        fingerprint = parent.fingerprint if parent else parser.fingerprint()
        key = job_key(stage, parent, fingerprint)
        if key not in self.jobs:
            job = self.jobs[key] = Job(key, label, parser, fingerprint, stage, parent)
            self._look_up(job)
            if parent:
                parent.children.append(job)
        return self.jobs[key]

    def output(self, job: Job) -> bytes:
        return self.cache.path(job.key, job.kind).read_bytes()

    def waiting(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.state == "waiting"]

    def run(self, execute: Executor, slots: int, observe: Observer) -> None:
        """Run every job that can run, longest chain first. A failure stops only the jobs that need it."""
        queue = sorted(self.waiting(), key=Job.remaining, reverse=True)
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
                        done, running = wait(running, timeout=POLL_SECONDS, return_when=FIRST_COMPLETED)
                        for future in done:
                            future.result()
                    elif queue:
                        time.sleep(POLL_SECONDS)
            finally:
                stop.set()

    def _look_up(self, job: Job) -> None:
        job.record = self.cache.find(job.key, job.kind, job.is_whole)
        if job.record:
            job.state = "cached"

    def _claim(self, job: Job, observe: Observer) -> BaseFileLock | None:
        """The job's lock, if it is ready and still has to be run by us."""
        if job.parent and not job.parent.finished:
            if job.parent.state == "failed":
                job.state = "failed"
            return None
        lock = self.cache.claim(job.key)
        job.state = "running" if lock else "elsewhere"
        if lock:
            self._look_up(job)  # another run may have finished it since we planned
            if job.finished:
                lock.release()
                lock = None
        observe(job)
        return lock

    def _work(
        self, job: Job, lock: BaseFileLock, execute: Executor, stop: threading.Event, observe: Observer
    ) -> None:
        def watch(steps: int) -> bool:
            if steps != job.progress:
                job.progress = steps
                observe(job)
            return not stop.is_set()

        try:
            previous = self.output(job.parent) if job.parent else None
            output = execute(Call(job.parser, job.stage, previous, job.fingerprint), watch)
            job.record = self.cache.store(job.key, job.kind, output)
            job.state = "done"
        except ExecutorLost:
            raise
        except (JobError, HarmonizeError, OSError) as error:
            job.error, job.state = str(error), "failed"
        finally:
            lock.release()
        if not stop.is_set():
            observe(job)
