"""Real processes that are interrupted, killed, starved of disk or run side by side."""

import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

import harmonize
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.interface import Call, JobError, Stage, Training
from harmonize.parsers.udpipe import UDPipe
from harmonize.treebank.reader import read
from tests.helpers import COMMAND, NORTH, SOUTH, SOUTH_TEST, TINY, cli, write

STUDY = f"tags: gold\nstudies: [{{conditions: {{a: {NORTH}, b: {SOUTH}}}, tests: {SOUTH}}}]\n"
SLOW = TINY.replace("iterations: 1, hidden", "iterations: 9, hidden")
DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def parser_trainers(process):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            if '"kind": "parser"' in Path(child.cwd(), "request").read_text():
                found.append(child)
        except (OSError, psutil.Error):
            continue
    return found


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(*command, **options):
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def states(result):
    return sorted(f"{job['kind']} {job['state']}" for job in result["jobs"] if job["kind"] != "parse")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_child_and_no_partial_model(how, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write("e.yaml", SLOW + STUDY)
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(*COMMAND, "experiment", "e.yaml", "-j", "1", **restore) as run:
        (trainer,) = wait_for(lambda: parser_trainers(run))
        run.send_signal(how)
        assert "Traceback" not in run.communicate(timeout=30)[1]
    wait_for(lambda: gone(trainer))
    assert {path.suffix for path in Path("cache/jobs").iterdir()} == {".json", ".tagger"}
    assert "tagger cached" in states(harmonize.run_experiment("e.yaml", dry_run=True).to_dict())


def test_a_killed_trainer_fails_alone_and_a_rerun_resumes():
    write("e.yaml", SLOW + STUDY)
    with started(*COMMAND, "experiment", "e.yaml", "--format", "json") as run:
        wait_for(lambda: parser_trainers(run))[0].kill()
        output, errors = run.communicate(timeout=120)
    assert (run.returncode, "killed by signal 9" in errors, len(json.loads(output)["scores"])) == (1, True, 1)
    rerun = harmonize.run_experiment("e.yaml").to_dict()
    assert states(rerun) == ["parser cached", "parser done", "tagger cached", "tagger cached"]


def test_udpipes_own_message_is_reported():
    write("e.yaml", TINY.replace("hidden_layer: 20", "transition_system: nonsense") + STUDY)
    assert "nonsense" in cli("experiment", "e.yaml", code=1).out


def test_a_full_disk_leaves_no_partial_model():
    write("e.yaml", TINY + STUDY)
    cli(
        "experiment",
        "e.yaml",
        code=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert list(Path("cache").glob("jobs/*")) == []
    assert len(harmonize.run_experiment("e.yaml").scores) == 2


def test_two_runs_share_a_cache_and_train_each_model_once():
    command = *COMMAND, "experiment", write("e.yaml", TINY + STUDY), "--format", "json"
    with started(*command) as first, started(*command) as second:
        a, b = (json.loads(run.communicate(timeout=120)[0]) for run in (first, second))
    assert a["scores"] == b["scores"]
    assert sum("done" in state for state in states(a) + states(b)) == 4


def test_a_cluster_gives_the_local_result_even_if_a_worker_dies(tmp_path, monkeypatch):
    write("e.yaml", "parser: [udpipe, fast]\n" + SLOW + STUDY)
    local = harmonize.run_experiment("e.yaml").scores
    shutil.rmtree("cache")
    with scheduler() as (_, address):
        worker = DASK, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny"
        (tmp_path / "elsewhere").mkdir()
        with monkeypatch.context() as patch:  # the workers see neither the run's folder nor its cache
            patch.setenv("HARMONIZE_CACHE", str(tmp_path / "unused"))
            patch.setenv("TMPDIR", str(tmp_path / "elsewhere"))
            workers = [subprocess.Popen(worker, cwd="elsewhere", stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with started(*COMMAND, "experiment", "e.yaml", "--scheduler", address, "--format", "json") as run:
                victim, trainers = wait_for(
                    lambda: next(((w, t) for w in workers if (t := parser_trainers(w))), None)
                )
                victim.kill()
                output, errors = run.communicate(timeout=180)
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert run.returncode == 0, errors
    assert json.loads(output)["scores"] == local
    assert all(map(gone, trainers))
    assert not (tmp_path / "unused").exists()


@contextmanager
def scheduler():
    with started(
        DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", "scheduler.json"
    ) as process:
        file = Path("scheduler.json")
        yield process, json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]


def test_a_cluster_without_workers_says_so_and_a_lost_scheduler_gives_no_traceback():
    write("e.yaml", TINY + STUDY)
    with scheduler() as (process, address):
        with pytest.raises(harmonize.HarmonizeError, match=r"has no workers\. Start one"):
            harmonize.run_experiment("e.yaml", scheduler=address, wait_for_workers=0)
        with started(*COMMAND, "experiment", "e.yaml", "--scheduler", address) as run:
            assert any("has no workers; waiting" in line for line in run.stderr)
            process.kill()
            errors = run.communicate(timeout=60)[1]
    assert (run.returncode, "Traceback" in errors) == (2, False)
    assert f"error: lost the Dask scheduler at {address}" in errors


def test_a_worker_with_another_version_refuses_the_job():
    with pytest.raises(JobError, match=r"this worker has udpipe 1\.4.*but the run uses 1\.2"):
        Call(UDPipe("udpipe", "quick"), Stage("tagger", b"", ""), None, "1.2").run(lambda steps: True)


def test_the_fast_parser_stops_when_it_is_told_to():
    parser, counted = FastParser("fast"), []
    (stage,) = parser.stages(Training(read([SOUTH_TEST])), "gold")
    parser.train(stage, None, lambda steps: counted.append(steps) or True)
    assert counted == list(range(1, stage.steps + 1))
    with pytest.raises(JobError, match="stopped"):
        parser.train(stage, None, lambda steps: steps < 2)
