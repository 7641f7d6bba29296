"""The fast parser against UDPipe.

    python -m benchmarks.fast_parser [paper] [agreement] [scaling] [first] [ablation]

UDPipe's scores are those in experiments/results. Its time is that of its jobs in the usual cache, so run
``make experiments`` on this machine first. Our own runs start from an empty cache.
"""

import csv
import json
import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import correlation, mean
from tempfile import TemporaryDirectory

import numpy as np

import harmonize
from benchmarks.common import data_folder, load, show
from harmonize.bundled_files import bundled
from harmonize.errors import HarmonizeWarning
from harmonize.treebank.table import concat
from harmonize.treebank.writer import plain_conllu

CELL = ("study", "condition", "test", "tags")
SIZES = (125_000, 250_000, 500_000, 1_000_000)
ABLATED_RULES = 30
CLEAR = ("better", "worse")


def timed(*arguments: object) -> tuple[str, float, float, float]:
    """A command's output, CPU seconds, seconds on the clock and peak megabytes, from an empty cache."""
    with TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "harmonize", *map(str, arguments)]
        started = time.monotonic()
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HARMONIZE_CACHE": cache},
        ) as child:
            output = child.stdout.read().decode()
            _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return output, usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024


def experiment(*arguments: object) -> tuple[dict, float, float]:
    """Its result with the fast parser, and its seconds of CPU and on the clock."""
    options = "--parser", "fast", "--data", data_folder(), "--format", "json"
    output, cpu, clock, _ = timed("experiment", *arguments, *options)
    return json.loads(output), cpu, clock


def stored(name: str, ending: str = "-summary.tsv") -> list[dict]:
    with (bundled("experiments") / "results" / f"{name}{ending}").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def by_cell(rows: list[dict]) -> dict[tuple[str, ...], dict]:
    return {tuple(row[key] for key in CELL): row for row in rows}


def paper() -> None:
    result, cpu, clock = experiment("paper")
    summary = result["summary"]
    ours, theirs = by_cell(summary), by_cell([row for row in stored("paper") if row["preset"] == "default"])
    rows = []
    for study, test in dict.fromkeys((row["study"], row["test"]) for row in summary):
        row = {"train": study, "test": test}
        for tags in ("gold", "predicted"):
            for name, cells in (("fast", ours), ("UDPipe", theirs)):
                las = (
                    float(cells[study, condition, test, tags]["las"])
                    for condition in ("original", "converted")
                )
                row[f"{name}, {tags}"] = " → ".join(f"{value:.2f}" for value in las)
        rows.append(row)
    show("The paper's experiment: LAS, original → converted", rows)
    gaps = [ours[cell]["las"] - float(theirs[cell]["las"]) for cell in ours]
    print(f"\nOver {len(gaps)} cells, fast less UDPipe: mean {mean(gaps):+.2f}, least {min(gaps):+.2f}.")
    print(f"The whole command takes {cpu:.1f} CPU seconds, and {clock:.0f} on the clock.")
    jobs = [
        job["cpu_seconds"] for job in harmonize.run_experiment("paper", data=data_folder(), dry_run=True).jobs
    ]
    if None not in jobs:
        print(
            f"UDPipe's jobs took {sum(jobs):,.0f} CPU seconds, which is {sum(jobs) / cpu:.0f} times as long."
        )


def agreement() -> None:
    """Each change that UDPipe shows in the three bundled experiments, beside the fast parser's."""
    pairs = {}
    for name in ("paper", "suggested", "merge"):
        scores = stored(name, ".tsv")
        result = experiment(name, "--seeds", ",".join(sorted({row["seed"] for row in scores})))[0]
        if {row["rules"] for row in result["scores"]} != {row["rules"] for row in scores}:
            print(f"UDPipe's results for '{name}' are from other rule files; 'make results' renews them.")
        ours = by_cell(result["summary"])
        changes = [row for row in stored(name) if row["difference"]]
        pairs[name] = [(row, ours[tuple(row[key] for key in CELL)]) for row in changes]
    pairs["all"] = [pair for each in pairs.values() for pair in each]
    rows = []
    for name, each in pairs.items():
        udpipe, fast = ([float(pair[side]["difference"]) for pair in each] for side in (0, 1))
        clear = [(a, b) for a, b in each if a["verdict"] in CLEAR]
        both = [(a, b) for a, b in clear if b["verdict"] in CLEAR]
        rows.append(
            {
                "experiment": name,
                "changes": len(each),
                "correlation": f"{correlation(udpipe, fast):.3f}",
                "same sign, of those clear with UDPipe": f"{sum(map(same_sign, clear))} of {len(clear)}",
                "of those clear with both": f"{sum(map(same_sign, both))} of {len(both)}",
            }
        )
    show("Changes in LAS, with UDPipe and with the fast parser", rows)
    for a, b in pairs["all"]:
        if not same_sign((a, b)) and (a["verdict"] in CLEAR or b["verdict"] in CLEAR):
            sides = (f"{float(row['difference']):+.2f} ({row['verdict']})" for row in (a, b))
            print(f"{', '.join(a[key] for key in CELL)}: UDPipe {next(sides)}, fast {next(sides)}")


def same_sign(pair: tuple[dict, dict]) -> bool:
    return float(pair[0]["difference"]) * pair[1]["difference"] > 0


def write_mixtures(folder: Path) -> None:
    """A mixture of languages has a larger vocabulary than any one treebank."""
    names = [each.name.removeprefix("UD_") for each in sorted(data_folder().glob("UD_*"))]
    mixture = concat([load(name) for name in names if name not in ("English-ESL", "French-FTB")])
    mixture = mixture.take(np.random.RandomState(0).permutation(mixture.trees().nonzero()[0]))
    for words in SIZES:
        part = mixture.take(np.arange(mixture.starts.searchsorted(words)))
        (folder / f"{words}.conllu").write_bytes(plain_conllu(part))


def scaling() -> None:
    rows = []
    with TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as elsewhere:  # a child's peak memory starts at its parent's
            elsewhere.submit(write_mixtures, Path(scratch)).result()
        for words in SIZES:
            data, model = Path(scratch, f"{words}.conllu"), Path(scratch, "model")
            row = {"words": f"{words:,}"}
            for job, arguments in (("train", (data, "-o", model)), ("parse", (model, data))):
                _, cpu, _, megabytes = timed(job, *arguments)
                row |= {f"{job}, CPU seconds": f"{cpu:.1f}", f"{job}, MB": round(megabytes)}
            rows.append(row)
    show("Training with a tagger, and parsing, through the command line", rows)


def first() -> None:
    """The first experiment that the README suggests."""
    _, cpu, clock = experiment("--source", "Chinese-GSD", "--target", "Chinese-HK", "--suggest")
    print(f"\nChinese-GSD to HK with learned rules: {cpu:.0f} CPU seconds, {clock:.0f} on the clock.")


def ablation() -> None:
    source, target = (data_folder() / f"UD_Korean-{name}" for name in ("GSD", "Kaist"))
    learned = harmonize.suggest(source, target, max_rules=ABLATED_RULES)
    with TemporaryDirectory() as scratch:
        (rules := Path(scratch, "rules.yaml")).write_text(learned.yaml, encoding="utf-8")
        options = "--ablate", "--seeds", "1,2,3", "--tags", "predicted"
        _, cpu, clock = experiment("--source", source, "--target", target, "--rules", rules, *options)
    print(
        f"\nAblating {len(learned.rules.rules)} rules of Korean-GSD, with three seeds and predicted tags: "
        f"{cpu:.0f} CPU seconds, {clock:.0f} on the clock."
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", HarmonizeWarning)
    parts = {part.__name__: part for part in (scaling, paper, agreement, first, ablation)}
    timed("experiment", "demo", "--parser", "fast")  # compile, if this installation has not yet
    for name in sys.argv[1:] or parts:
        parts[name]()
