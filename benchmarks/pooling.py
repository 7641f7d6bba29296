"""Does pooling a source with a small target beat the target alone? Six pairs, with predicted tags.

    python -m benchmarks.pooling                 # the fast parser, three seeds
    python -m benchmarks.pooling --udpipe        # UDPipe's quick preset, one seed
    python -m benchmarks.pooling --pair Latin    # only the pairs whose source starts with this

Models go to the usual cache, so an interrupted run resumes.
"""

import argparse
import warnings
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

import harmonize
from benchmarks.common import load, show
from harmonize.errors import HarmonizeWarning
from harmonize.experiments.shortcuts import pair_spec
from harmonize.treebank.table import Table, concat
from harmonize.treebank.writer import sentence_lines

CONDITIONS = ("target-only", "merged", "pooled", "pooled-converted")


@dataclass(frozen=True)
class Pair:
    source_name: str
    target_name: str
    source: Table
    target: Table  # its training part
    test: Table


def every(table: Table, step: int, start: int = 0) -> Table:
    return table.take(np.arange(start, table.sentences, step))


def pairs() -> list[Pair]:
    """The Turkish and English pairs played no part in designing the parser or the recipes."""
    hk, kaist = load("Chinese-HK", "test"), load("Korean-Kaist", "dev")
    korean, kaist_test = load("Korean-GSD", "train"), load("Korean-Kaist", "test")
    recent, latin = "ud-recent", "latin/before"
    return [
        Pair("Chinese-GSD", "HK, odd sentences", load("Chinese-GSD", "train"), every(hk, 2), every(hk, 2, 1)),
        Pair("Korean-GSD", "Kaist dev", korean, kaist, kaist_test),
        Pair("Korean-GSD", "Kaist dev, every fifth", korean, every(kaist, 5), kaist_test),
        Pair(
            "Turkish-IMST",
            "Kenet dev, every third",
            load("Turkish-IMST", "train", recent),
            every(load("Turkish-Kenet", "dev", recent), 3),
            load("Turkish-Kenet", "test", recent),
        ),
        Pair(
            "Latin-UDante",
            "PROIEL dev, every second",
            load("Latin-UDante", "train", latin),
            every(load("Latin-PROIEL", "dev", latin), 2),
            load("Latin-PROIEL", "test", latin),
        ),
        Pair(
            "English-LinES",
            "ParTUT train, every eighth",
            load("English-LinES", "train", recent),
            every(load("English-ParTUT", "train", recent), 8),
            concat([load("English-ParTUT", split, recent) for split in ("dev", "test")]),
        ),
    ]


def write(path: Path, table: Table) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join("\n".join(lines) + "\n\n" for lines in sentence_lines(table)).encode())


def measure(pair: Pair, udpipe: bool, jobs: int | None) -> tuple[dict[str, dict], float]:
    """The summary's row for each condition, and the CPU seconds of all jobs."""
    with TemporaryDirectory() as scratch:
        # The files keep their language's code, by which the rules' guard knows the language.
        code = Path(pair.source["file"][0]).name.partition("_")[0]
        source, target = Path(scratch, "source"), Path(scratch, "target")
        write(source / f"{code}_source-ud-train.conllu", pair.source)
        write(target / f"{code}_target-ud-train.conllu", pair.target)
        write(target / f"{code}_target-ud-test.conllu", pair.test)
        spec = pair_spec(source, target, merge=True).override(tags=["predicted"], overlap="drop-test")
        if udpipe:
            spec = spec.override(presets=["quick"], seeds=[1])
        else:
            spec = spec.override(parsers=["fast"], seeds=[1, 2, 3])
        result = harmonize.run_experiment(spec, jobs=jobs)
    if result.failures:
        raise SystemExit(result.failures[0]["error"])
    return {row["condition"]: row for row in result.summary}, sum(job["cpu_seconds"] for job in result.jobs)


def cell(row: dict) -> str:
    if row["difference"] is None:
        return f"{row['las']:.2f}"
    star = "*" if row["verdict"] in ("better", "worse") else ""
    return f"{row['difference']:+.2f}{star}" + (f" ({row['recipe']})" if row["recipe"] else "")


def main() -> None:
    options = argparse.ArgumentParser()
    options.add_argument("--udpipe", action="store_true")
    options.add_argument("--pair", default="")
    options.add_argument("--jobs", type=int)
    warnings.simplefilter("ignore", HarmonizeWarning)
    given = options.parse_args()
    chosen = [pair for pair in pairs() if pair.source_name.startswith(given.pair)]
    summaries, seconds = zip(*(measure(pair, given.udpipe, given.jobs) for pair in chosen), strict=True)
    rows = [
        {
            "source": pair.source_name,
            "target's training part": pair.target_name,
            "words": f"{len(pair.target):,}",
        }
        | {name: cell(summary[name]) for name in CONDITIONS}
        for pair, summary in zip(chosen, summaries, strict=True)
    ]
    means = {name: f"{mean(each[name]['difference'] for each in summaries):+.2f}" for name in CONDITIONS[1:]}
    rows.append(dict.fromkeys(rows[0], "") | {"source": "mean"} | means)
    show("LAS of the target alone, and the change from it; * if the 95% interval excludes zero", rows)
    print(f"\nTraining and parsing took {sum(seconds) / 60:.0f} CPU-minutes.")


if __name__ == "__main__":
    main()
