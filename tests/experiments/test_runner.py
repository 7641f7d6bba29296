import json
from pathlib import Path

import pytest
from ufal import udpipe

import harmonize
from harmonize import HarmonizeError
from harmonize.bundled_files import bundled_names
from harmonize.experiments.shortcuts import matrix_spec, pair_spec
from harmonize.experiments.spec import load_spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, TINY, cli, rule, sentence, write

OBL = rule("match: {w: {deprel: nmod, head: h}, h: {upos: VERB}}, set: {w: {deprel: obl}}")
STUDY = f"""studies:
- conditions: {{original: {NORTH}, converted: {{data: {NORTH}, rules: obl.yaml}}}}
  tests: [{SOUTH}]
"""


@pytest.fixture(autouse=True)
def rules(isolated):
    write("obl.yaml", OBL)


def jobs(spec, kind, **options):
    return [
        job["job"]
        for job in harmonize.run_experiment(spec, dry_run=True, **options).jobs
        if job["kind"] == kind
    ]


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
    assert (
        "parser"
        in cli("experiment", "--source", NORTH, "--target", SOUTH, "--rules", "obl.yaml", "--dry-run").out
    )
    merged = jobs(pair_spec(NORTH, SOUTH_TEST, suggest=True, merge=True), "parser")
    assert [label.split(", ")[1] for label in merged] == ["target-only", "merged", "merged-suggested"]
    assert (
        sum(
            "without" in label for label in jobs(pair_spec(NORTH, SOUTH, suggest=True, ablate=True), "parser")
        )
        == 3
    )
    assert len(jobs(matrix_spec(["Synthetic"], data=NORTH.parent), "parse", data=NORTH.parent)) == 8


LONG, SHORT = (sentence(" / ".join(["w X 0 root"] + ["w X 1 dep"] * (size - 1))) for size in (11, 10))


def test_test_sentences_in_training_are_refused_unless_told():
    write("train.conllu", LONG + SHORT + sentence("a X 0 root"))
    write("test.conllu", SHORT + LONG + sentence("b X 0 root"))
    spec = load_spec(write("e.yaml", TINY + "studies: [{conditions: {a: train.conllu}, tests: test.conllu}]"))
    with pytest.raises(HarmonizeError, match=r"test.conllu:12: .*--overlap"):
        harmonize.run_experiment(spec)
    results = {
        how: harmonize.run_experiment(spec.override(overlap=how))
        for how in ("keep", "drop-test", "drop-train")
    }
    assert [result.scores[0]["words"] for result in results.values()] == [22, 11, 22]
    assert len({result.scores[0]["train_sha256"] for result in results.values()}) == 2
    assert [(row["short"], row["long"]) for row in results["keep"].repeats] == [(1, 1)]


def test_test_sentences_in_the_rule_learning_data_are_refused():
    write(
        "e.yaml",
        f"studies: [{{conditions: {{a: {{data: {NORTH}, suggest: {SOUTH_TEST}}}}}, tests: {SOUTH}}}]",
    )
    with pytest.raises(HarmonizeError, match="rule-learning data"):
        harmonize.run_experiment("e.yaml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sentence("a X 2 dep / b X 1 dep / c X 0 root", "# sent_id = bad\n"), "has a cycle"),
        (sentence("a X 0 root / b X 0 root", "# sent_id = bad\n"), "has 2 roots"),
        (
            sentence(f"a X 0 root lemma={'é' * 128}", "# sent_id = bad\n"),
            "has a lemma of more than 255 bytes",
        ),
        (
            "".join(sentence(f"a{n} X 0 root lemma=a", "# sent_id = bad\n") for n in range(256)),
            "has the lemma 'a'",
        ),
    ],
    ids=range(4),
)
def test_a_sentence_that_udpipe_cannot_learn_is_named(text, cause):
    with pytest.raises(HarmonizeError, match=f"train.conllu:2: sentence bad {cause}"):
        harmonize.run_experiment(pair_spec(write("train.conllu", text), SOUTH))


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("udpipe: {parser: {iteration: 2}}", "1: .*Did you mean 'iterations'"),
        ("preset: quik", "1: .*Did you mean 'quick'"),
        ("seed: 1", "1: .*Did you mean 'seeds'"),
        ("seeds: [one]", "1: expected a whole number"),
    ],
)
def test_a_mistake_in_a_spec(extra, message):
    with pytest.raises(HarmonizeError, match=f"e.yaml:{message}"):
        load_spec(write("e.yaml", f"{extra}\n{STUDY}"))


def test_the_bundled_specs_load():
    assert {name: bool(load_spec(name).studies) for name in bundled_names("experiments")} == dict.fromkeys(
        ["demo", "merge", "paper", "suggested"], True
    )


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
