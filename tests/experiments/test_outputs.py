"""What an experiment stores and exports, and what it must never replace."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import harmonize
from harmonize import HarmonizeError
from harmonize.cli.app import app
from harmonize.experiments.result import load_result
from harmonize.experiments.shortcuts import pair_spec
from tests.experiments.common import FAST, NORTH_TEST, OBL, QUICKLY, fast, first_sentences, spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, write

STORED = Path(__file__).parents[1] / "stored"
PAIR = ("--source", "a.conllu", "--target", "b.conllu", *QUICKLY)


@pytest.fixture(autouse=True)
def small(isolated):
    first_sentences(NORTH_TEST, 30, "a.conllu")
    first_sentences(SOUTH_TEST, 30, "b.conllu")
    write("obl.yaml", OBL)


def experiment(*arguments, code=0):
    """In this process, which has already loaded the fast parser."""
    done = CliRunner().invoke(app, ["experiment", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("own", ["paper.tex", "paper.md", "paper.json", "paper-summary.tsv"])
def test_a_users_file_is_not_replaced_and_the_refusal_comes_before_any_work(own):
    write(
        "paper.yaml",
        FAST + "studies: [{conditions: {a: {data: a.conllu, suggest: a.conllu}}, tests: b.conllu}]",
    )
    write(own, "My thesis")
    assert experiment("paper.yaml", "-o", ".", code=2).startswith(f"error: {own}: exists and is not")
    assert (Path(own).read_text(), Path("cache/jobs").exists()) == ("My thesis", False)
    experiment("paper.yaml", "-o", ".", "--force")
    assert Path(own).read_text() != "My thesis"


def test_a_rerun_replaces_its_own_results_unless_they_were_edited():
    experiment(*PAIR, "-r", "obl.yaml", "-o", "out", "--html", "page.html")
    write("obl.yaml", OBL + "# edited\n")
    first_sentences(NORTH_TEST, 31, "a.conllu")
    experiment(*PAIR, "-r", "obl.yaml", "-o", "out", "--html", "page.html", "--seeds", "1,2")
    assert len(load_result("out/a-to-b.json").scores) == 4
    write("out/a-to-b.tex", Path("out/a-to-b.tex").read_text() + "% my caption\n")
    assert "a-to-b.tex" in experiment(*PAIR, "-r", "obl.yaml", "-o", "out", code=2)


def test_a_second_pair_gets_a_name_of_its_own():
    experiment(*PAIR, "-o", "out")
    first = contents("out")
    experiment("--source", "b.conllu", "--target", "a.conllu", *QUICKLY, "-o", "out")
    assert contents("out").items() > first.items()
    assert "b-to-a.json" in contents("out")


@pytest.mark.parametrize(
    "other",
    [
        ("--source", "other/a.conllu", "--target", "b.conllu", "-r", "obl.yaml", *QUICKLY),
        (*PAIR, "-r", "other/obl.yaml"),
        PAIR,
        ("--source", "a.conllu", "--target", "b.conllu", "-r", "obl.yaml", "--parser", "udpipe"),
    ],
    ids=["data", "rules", "conditions", "parser"],
)
def test_another_experiment_with_the_same_name_is_refused(other):
    first_sentences(NORTH_TEST, 20, "other/a.conllu")
    write("other/obl.yaml", OBL.replace("VERB", "NOUN"))
    experiment(*PAIR, "-r", "obl.yaml", "-o", "out")
    first = contents("out")
    assert "--name" in experiment(*other, "-o", "out", code=2)
    assert contents("out") == first
    assert "to run" in experiment(*other, "-o", "out", "--name", "second", "--dry-run")


def test_a_page_replaces_no_rule_file_and_no_data_that_a_spec_names():
    spec("conditions: {a: a.conllu}, tests: b.conllu")
    assert "is not a page" in experiment("e.yaml", "--html", "obl.yaml", code=2)
    assert "is also an input" in experiment("e.yaml", "--html", "a.conllu", "--force", code=2)


def test_exported_data_is_exactly_what_was_trained_and_tested_on():
    given = pair_spec("a.conllu", "b.conllu", rules=["obl.yaml"])
    tiny = {"udpipe": given.udpipe.model_copy(update={"tagger": {"iterations": "1"}})}
    both = fast(given.model_copy(update=tiny), parsers=["fast", "udpipe"], presets=["quick"], seeds=[1])
    result = harmonize.run_experiment(both, export_data="data")
    hashes = {name: hashlib.sha256(content).hexdigest()[:12] for name, content in contents("data").items()}
    for row in result.scores:
        shuffled = ".seed1" if row["parser"] == "udpipe" else ""
        assert hashes[f"a.{row['condition']}{shuffled}.train.conllu"] == row["train_sha256"]
        assert hashes["a.b.test.conllu"] == row["test_sha256"]
    assert len(set(hashes.values())) == 6  # with the list of exports


@pytest.mark.parametrize("option", ["export_models", "export_data"])
def test_exports_replace_only_this_experiments_own(option):
    def export(source, **more):
        given = fast(pair_spec(source, "b.conllu"))
        harmonize.run_experiment(given, **{option: "x"}, **more)
        return contents("x")

    first = export("a.conllu")
    (name,) = (name for name in first if name.startswith("a.original"))
    with pytest.raises(HarmonizeError, match="is not an unedited export of this experiment"):
        export(first_sentences(NORTH_TEST, 20, "other/a.conllu"))
    assert contents("x") == first

    first_sentences(NORTH_TEST, 31, "a.conllu")
    assert export("a.conllu")[name] != first[name]
    write(f"x/{name}", "Mine")
    with pytest.raises(HarmonizeError, match=name):
        export("a.conllu")
    assert export("a.conllu", force=True)[name] != b"Mine"

    Path("x/harmonize-exports.json").unlink()  # as release 0.1.0 left its models
    assert name in export("a.conllu")
    write("x/harmonize-exports.json", "[1]")
    with pytest.raises(HarmonizeError, match="list of exports"):
        export("a.conllu")


def test_conditions_whose_names_give_one_file_name_get_a_file_each():
    given = spec("conditions: {a b: a.conllu, A/b: {data: a.conllu, rules: obl.yaml}}, tests: b.conllu")
    harmonize.run_experiment(given, export_models="m")
    assert sorted(path.name for path in Path("m").glob("*.fast")) == [
        "a.A-b.fast.seed0.gold-2.fast",
        "a.a-b.fast.seed0.gold.fast",
    ]


def test_a_stored_result_cannot_name_a_file_outside_the_folder():
    stored = json.loads((STORED / "result-1.json").read_text())
    experiment(write("r.json", json.dumps(stored | {"name": "../up"})), "-o", "out")
    assert (list(Path().glob("up*")), len(contents("out"))) == ([], 6)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', '{"version": 2, "name": "x", "summary": [{}]}'])
def test_a_damaged_result_gets_a_message(text):
    assert re.match(r"error: r\.json:(1:)? is ", experiment(write("r.json", text), code=2))


def includes(whole, part):
    if isinstance(part, dict):
        return all(key in whole and includes(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(includes, whole, part))
    return whole == part


@pytest.mark.parametrize("path", sorted(STORED.glob("result-*.json")), ids=lambda path: path.stem)
def test_a_stored_result_opens_whole_and_in_every_format(path):
    stored = json.loads(path.read_text())
    experiment(path, "-o", "out", "--html", "page.html")
    again = load_result(f"out/{stored['name']}.json").to_dict()
    assert includes(again, {key: value for key, value in stored.items() if key not in ("version", "files")})
    assert again == load_result(path).to_dict()
    assert all(row["parser"] for row in again["scores"])
    assert f"{stored['summary'][-1]['las']:.1f}"[:3] in Path("page.html").read_text()


def test_a_rerun_replaces_the_results_of_release_0_1_0():
    Path("out").mkdir()
    shutil.copy(STORED / "result-1.json", "out/demo.json")
    write("out/demo.tsv", "train\tcondition\ttest\n")
    assert "to run" in experiment("demo", "-o", "out", "--dry-run")
    assert "demo.json" in experiment(
        "--source", SOUTH, "--target", NORTH, "--name", "demo", "-o", "out", code=2
    )
