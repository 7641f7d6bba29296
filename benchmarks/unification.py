"""Does `unify` help a parser across treebanks, and how long does a release take?

Run as ``python -m benchmarks.unification [latin] [release]``.
"""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import harmonize
from benchmarks.common import data_folder, show
from harmonize.parsers.fast.model import train
from harmonize.scoring.evaluate import score
from harmonize.treebank.column import Column
from harmonize.treebank.folders import split_of
from harmonize.treebank.naming import find_treebanks
from harmonize.treebank.reader import read
from harmonize.treebank.table import concat
from harmonize.treebank.ud_standard import items_of

SEEDS = (0, 1, 2)


def bits(column: Column) -> float:
    """The entropy of a column. It falls if distinctions are erased."""
    shares = np.array(list(column.counts().values())) / len(column.codes)
    return float(-(shares * np.log2(shares)).sum())


def measure(folder: Path) -> dict:
    """Train on each treebank, with gold tags, and parse each one's test file."""
    training, tests = [], []
    treebanks = find_treebanks(sorted(folder.glob("UD_*")))
    for treebank in treebanks:
        training.append(read([file for file in treebank.files if split_of(file) != "test"]))
        tests.append(read([file for file in treebank.files if split_of(file) == "test"]))
    las = np.zeros((len(treebanks), len(treebanks)))
    for number, table in enumerate(training):
        for seed in SEEDS:
            model = train(table, tags="gold", seed=seed)
            las[number] += [score(test, model.parse(test)).las / len(SEEDS) for test in tests]
    words = concat(training)
    features = sum(len(items_of(cell)) * count for cell, count in words["feats"].counts().items())
    own = {each.name.partition("-")[2]: value for each, value in zip(treebanks, las.diagonal(), strict=True)}
    return (
        {"cross-treebank LAS": las[~np.eye(len(las), dtype=bool)].mean()}
        | own
        | {"bits: label": bits(words.field("udeprel")), "UPOS": bits(words["upos"])}
        | {"features a word": features / len(words)}
    )


def latin() -> None:
    before = data_folder("latin") / "before"
    rows = [
        {"files": "before"} | measure(before),
        {"files": "Gamba and Zeman"} | measure(data_folder("latin") / "after"),
    ]
    for name, to in (("unify", ()), ("unify --to Latin-UDante", ["Latin-UDante"])):
        with TemporaryDirectory() as first, TemporaryDirectory() as second:
            once = harmonize.unify(before, first, to=to, jobs=2).rows()
            twice = harmonize.unify(sorted(Path(first).glob("UD_*")), second, to=to, jobs=2).rows()
            edits, again = (sum(row["edits"] for row in each) for each in (once, twice))
            extra = {
                "new errors": sum(row["new_errors"] for row in once),
                "second run": f"{again / edits:.1%}",
            }
            rows.append({"files": name} | measure(Path(first)) | extra)
    show("Latin", [dict.fromkeys(rows[-1], "") | row for row in rows])


def release() -> None:
    started = time.perf_counter()
    with TemporaryDirectory() as folder:
        result = harmonize.unify(data_folder(), folder, jobs=2)
    rows = []
    for record in result.languages:
        words = np.array([each.words for each in record.treebanks])
        row = {"language": record.language, "treebanks": len(words)}
        row["settled"] = sum(each.winner is not None for each in record.decisions)
        row["tied"] = sum(each.basis == "tie" for each in record.decisions)
        row["rules"] = sum(each.rules for each in record.treebanks)
        for when in ("before", "after"):
            shares = [getattr(each, when)["any"] for each in record.treebanks]
            row[f"% in dispute {when}"] = f"{100 * np.average(shares, weights=words):.1f}"
        row["errors before"] = sum(each.errors_before for each in record.treebanks)
        row["errors after"] = sum(each.errors_after for each in record.treebanks)
        row["new errors"] = sum(sum(each.new_errors.values()) for each in record.treebanks)
        rows.append(row)
    show("UD 2.5", rows)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.perf_counter() - started
    print(f"\n{seconds:.0f} s, {used.ru_utime:.0f} s of CPU, at most {used.ru_maxrss // 1024} MB a process")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("latin", "release"):
        {"latin": latin, "release": release}[part]()
