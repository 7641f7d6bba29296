import csv
import json
import platform
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ufal import udpipe

import harmonize
from harmonize import HarmonizeError
from harmonize.bundled_files import bundled
from harmonize.errors import HarmonizeWarning
from harmonize.experiments.result import load_result
from harmonize.experiments.shortcuts import matrix_spec, pair_spec
from harmonize.experiments.spec import load_spec
from harmonize.parsers.fast.backend import FastParser
from tests.experiments.common import FAST, NORTH_TEST, OBL, fast, planned, spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, TINY, cells, cli, sentence, write

STUDY = f"""studies:
- conditions: {{original: {NORTH}, converted: {{data: {NORTH}, rules: obl.yaml}}}}
  tests: [{SOUTH}]
"""


@pytest.fixture(autouse=True)
def rules(isolated):
    write("obl.yaml", OBL)


def test_the_whole_job_with_seeds_cache_and_exports():
    write("e.yaml", f"{TINY}seeds: [1, 2]\n{STUDY}")
    first = cli("experiment", "e.yaml", "-o", "out", "--export-models", "models", "--format", "tsv")
    assert "iteration" in first.err
    assert first.out == Path("out/e.tsv").read_text()
    assert first.out.startswith("train\tcondition\ttest\tpreset\ttags\tseed\tlas\t")
    stored = json.loads(Path("out/e.json").read_text())
    assert [job["kind"] for job in stored["jobs"]].count(
        "tagger"
    ) == 2  # one per seed, shared by the conditions
    assert len({row["train_sha256"] for row in stored["scores"]}) == 4
    assert {row["verdict"] for row in stored["summary"] if row["baseline"]} == {"better"}
    assert list(stored["provenance"]["rules"].values()) == [OBL]
    again = harmonize.run_experiment("e.yaml")
    assert {job["state"] for job in again.jobs} == {"cached"}
    assert again.scores == stored["scores"]
    assert len(again.to_pandas()) == 8
    assert cli("experiment", "out/e.json", "--format", "latex").out == Path("out/e.tex").read_text()
    assert "| converted |" in Path("out/e.md").read_text()

    model = udpipe.Model.load("models/Synthetic-North.converted.quick.seed1.udpipe")
    parsed = udpipe.Pipeline(model, "conllu", "", "", "conllu").process(SOUTH_TEST.read_text())
    (row,) = (
        r for r in again.scores if (r["condition"], r["seed"], r["tags"]) == ("converted", 1, "predicted")
    )
    assert harmonize.evaluate(SOUTH_TEST, parsed).las == row["las"]

    assert {row["kind"]: row["files"] for row in json.loads(cli("cache", "--format", "json").out)}[
        "models"
    ] == 4
    assert {row["files"] for row in json.loads(cli("cache", "clear", "--format", "json").out)} == {0}


def test_common_cases_need_no_spec_file():
    listed = cli("experiment", "--source", NORTH, "--target", SOUTH, "--rules", "obl.yaml", "--dry-run").out
    assert "Synthetic-North, converted, default" in listed
    merged = pair_spec(NORTH, SOUTH_TEST, suggest=True, merge=True).studies[0]
    assert list(merged.conditions) == [
        "target-only",
        "merged",
        "merged-suggested",
        "pooled",
        "pooled-converted",
    ]
    assert (merged.conditions["target-only"][0].sentences, merged.tests[0].sentences) == ("odd", "even")
    assert len(planned(matrix_spec(["Synthetic"], data=NORTH.parent), "parse", data=NORTH.parent)) == 8


def test_a_spec_for_two_names_can_be_built_before_the_data_is_known():
    given = pair_spec("Synthetic-North", "UD_Synthetic-South")
    assert given.name == "Synthetic-North-to-Synthetic-South"
    assert planned(given, data=NORTH.parent) == ["Synthetic-North, original, default"]


def test_one_experiment_compares_parsers_and_says_where_it_ran():
    write("e.yaml", f"{TINY}tags: predicted\n{STUDY}")
    shown = cli("experiment", "e.yaml", "--parser", "fast", "--parser", "udpipe", "-o", "out").out
    result = load_result("out/e.json")
    assert [(row["parser"], row["preset"], row["verdict"]) for row in result.summary] == [
        ("fast", "", None),
        ("fast", "", "better"),
        ("udpipe", "quick", None),
        ("udpipe", "quick", "better"),
    ]
    assert {row["parser"] for row in (*result.scores, *result.relations)} == {"fast", "udpipe"}
    assert re.search(r"condition +fast parser +UDPipe, quick preset", shown)
    assert {result.provenance["platform"], *(job["platform"] for job in result.jobs)} == {platform.platform()}


def test_a_change_is_the_condition_less_its_baseline():
    result = harmonize.run_experiment(write("e.yaml", f"{FAST}seeds: [1, 2]\n{STUDY}  relations: [det]\n"))
    before, after = result.summary
    las = {
        name: [r["las"] for r in result.scores if r["condition"] == name]
        for name in ("original", "converted")
    }
    assert (before["las"], before["sd"]) == pytest.approx(
        (np.mean(las["original"]), np.std(las["original"], ddof=1))
    )
    assert after["difference"] == pytest.approx(np.mean(las["converted"]) - np.mean(las["original"]))
    changes = {row["relation"]: row for row in result.relation_changes}
    assert (changes["obl"]["a"], changes["obl"]["b"] > 50) == (0, True)
    assert [name for name, row in changes.items() if row["focus"]] == ["det"]


def test_a_parser_is_shown_no_trees_and_with_predicted_tags_no_tags(monkeypatch):
    shown, parse = {}, FastParser.parse

    def spy(self, model, text, tags, watch):
        shown[tags] = [
            {line.split(b"\t")[column] for line in text.splitlines() if line} for column in (3, 6, 7)
        ]
        return parse(self, model, text, tags, watch)

    monkeypatch.setattr(FastParser, "parse", spy)
    harmonize.run_experiment(fast(pair_spec(NORTH_TEST, SOUTH), tags=["gold", "predicted"]))
    assert shown["predicted"] == [{b"_"}] * 3
    assert (b"NOUN" in shown["gold"][0], shown["gold"][1:]) == (True, [{b"_"}] * 2)


def test_an_odd_cell_is_reported_once_and_with_its_own_file():
    write("odd.conllu", sentence("a\u200bb X 0 root"))
    with pytest.warns(HarmonizeWarning) as warned:
        harmonize.run_experiment(fast(pair_spec("odd.conllu", SOUTH), tags=["predicted"]))
    assert [str(each.message).split(":")[0] for each in warned] == ["odd.conllu"]


def test_udpipe_experiments_do_not_import_numba():
    script = f"""import sys, harmonize
harmonize.run_experiment({str(write("e.yaml", "parser: [udpipe, fast]" + chr(10) + STUDY))!r}, dry_run=True)
assert "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("role", ["source", "target", "merged"])
def test_a_treebank_without_forms_is_refused(role):
    write("blank.conllu", sentence("_ NOUN 2 nsubj / _ VERB 0 root / . PUNCT 2 punct"))
    train = {"source": "blank.conllu", "target": NORTH, "merged": f"[{NORTH}, blank.conllu]"}[role]
    with pytest.raises(HarmonizeError, match=r"blank\.conllu: has '_' for its word forms"):
        planned(
            spec(f"conditions: {{a: {train}}}, tests: {'blank.conllu' if role == 'target' else SOUTH}", "")
        )


def test_english_esl_is_refused(ud):
    with pytest.raises(HarmonizeError, match=r"en_esl-ud-train\.conllu: has '_'"):
        planned(pair_spec("English-ESL", "English-PUD", data=ud), data=ud)


def test_a_folder_is_split_by_its_files_names_in_any_case():
    write("mine/Train.conllu", sentence("a X 0 root"))
    write("mine/train2.conllu", sentence("b X 0 root"))
    write("mine/Test.conllu", sentence("c X 0 root"))
    harmonize.run_experiment(pair_spec("mine", "mine"), dry_run=True, export_data="d")
    assert cells(Path("d/mine.original.train.conllu").read_text(), "form") == ["a", "b"]
    assert cells(Path("d/mine.mine.test.conllu").read_text(), "form") == ["c"]


def test_the_papers_experiment_with_the_fast_parser_is_as_good_as_with_udpipe(ud):
    with (bundled("experiments") / "results" / "paper.tsv").open() as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["preset"] == "default"]
    udpipe_las = {(row["condition"], row["test"], row["tags"]): float(row["las"]) for row in rows}
    paper = load_spec("paper").override(parsers=["fast"], tags=["predicted"])
    result = harmonize.run_experiment(paper.model_copy(update={"studies": paper.studies[:1]}), data=ud)
    gaps = [row["las"] - udpipe_las[row["condition"], row["test"], row["tags"]] for row in result.scores]
    assert (len(gaps), min(gaps) > -1.5, np.mean(gaps) > -0.5) == (4, True, True)


def test_the_papers_experiment_shares_taggers_and_checks_its_inputs(ud):
    result = harmonize.run_experiment("paper", data=ud, dry_run=True)
    kinds = [job["kind"] for job in result.jobs]
    assert (kinds.count("tagger"), kinds.count("parser")) == (4, 6)
    assert {row["file"] for row in result.provenance["inputs"] if not row["pinned"]} <= {
        "zh_gsdsimp-ud-train.conllu"
    }


def test_an_input_that_differs_from_the_pinned_release_is_flagged():
    write("ud/UD_Chinese-HK/zh_hk-ud-test.conllu", SOUTH_TEST.read_text())
    write(
        "e.yaml",
        f"{TINY}release: '2.5'\ntags: gold\nstudies: [{{conditions: {{a: {NORTH}}}, tests: Chinese-HK}}]",
    )
    assert "zh_hk-ud-test.conllu differs from UD 2.5" in cli("experiment", "e.yaml", "--data", "ud").out
