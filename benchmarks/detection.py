"""Hit and false-alarm rates of the detectors: python -m benchmarks.detection [judged|false_alarms|recall]"""

import csv
import sys
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

import harmonize
from benchmarks.common import arcs, data_folder, halves, load, show
from benchmarks.plants import PLANTS, TREEBANKS, plant
from harmonize.detection.findings import describe_all
from harmonize.detection.language import Language
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.genres import find_genres
from harmonize.treebank.naming import Treebank, find_treebanks, one_treebank

WITH_GENRES = ("English-EWT", "English-GUM", "French-Sequoia", "Polish-LFG", "Finnish-TDT")
MIN_GENRE = 100  # sentences
BINS = (10, 30, 100, 300, 1000, 10**9)


def published(name):
    with (Path(__file__).parent / "published" / name).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def findings(a, b):
    language = Language("x", [Treebank(name, "x", ()) for name in "ab"], [a, b])
    return describe_all(language, find_drafts(language, ReportSettings()))


def genre_pairs(name):
    treebank = one_treebank(data_folder() / f"UD_{name}")
    table = treebank.read()
    genres = find_genres(treebank, table).per_sentence
    large = [genre for genre, count in genres.counts().items() if count >= MIN_GENRE]
    return list(combinations([table.take(genres.test(genre.__eq__).nonzero()[0]) for genre in large], 2))


def judged():
    ours = {(row.language, row.relation): row for row in harmonize.detect(data_folder(), methods=["mbd"]).mbd}
    theirs = {(row["language"], row["relation"]): row["judgement"] for row in published("mbd-table1.tsv")}
    rows = [
        {"language": key[0], "relation": key[1], "MBD": ours[key].mbd, "authors": judgement}
        | {"verdict": ours[key].verdict, "reason": ours[key].reason}
        for key, judgement in theirs.items()
        if key in ours
    ]
    clear = [
        (row["authors"] == "T") == (row["verdict"] == "inconsistent")
        for row in rows
        if row["authors"] in "TF"
    ]
    show(f"Table 1 of the MBD paper: {sum(clear)} of {len(clear)} judgements", rows)


def false_alarms():
    tables = [treebank.read() for treebank in find_treebanks(data_folder())]
    settings = {
        "odd and even sentences": [halves(table, alternate=True) for table in tables],
        "first and second half": [halves(table, alternate=False) for table in tables],
    } | {f"two genres of {name}": genre_pairs(name) for name in WITH_GENRES}
    rows = []
    for setting, pairs in settings.items():
        found = [(pair[0]["file"][0], finding) for pair in pairs for finding in findings(*pair)]
        for file, finding in found:
            print(setting, Path(file).name, finding.summary, sep=": ", file=sys.stderr)
        rows.append(
            {
                "compared": setting,
                "pairs": len(pairs),
                "findings": len(found),
                "per pair": len(found) / len(pairs),
            }
        )
    show("False alarms", rows)


def recall():
    """A plant counts as found if a finding names one of its labels. Smaller samples give smaller plants."""
    cases = []
    for name in TREEBANKS:
        whole = load(name)
        for sentences in (150, 500, 2000):
            source, clean = halves(whole.take(np.arange(min(sentences, whole.sentences))), alternate=True)
            for convention, (kind, labels, _) in PLANTS.items():
                planted = plant(source, convention)
                fields = ("head", "udeprel", "upos")
                if (words := int((arcs(planted, fields) != arcs(source, fields)).sum())) >= BINS[0]:
                    found = [
                        each for each in findings(planted, clean) if each.kind not in ("feature", "lemma")
                    ]
                    hit = any(labels & {*each.relations, *each.tags} for each in found)
                    cases.append((kind, words, hit))
    rows = []
    for low, high in pairwise(BINS):
        row = {"words affected": f"{low} to {high - 1}" if high < BINS[-1] else f"{low} or more"}
        for kind in (*dict.fromkeys(kind for kind, _, _ in PLANTS.values()), "all"):
            hits = [hit for each, words, hit in cases if kind in (each, "all") and low <= words < high]
            row[kind] = f"{sum(hits)}/{len(hits)}"
        rows.append(row | {"recall": float(np.mean(hits))})
    show("Planted conventions found", rows)


if __name__ == "__main__":
    for measure in (judged, false_alarms, recall):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
