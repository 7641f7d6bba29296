from pathlib import Path

import pytest

from harmonize import HarmonizeError
from harmonize.bundled_files import bundled, bundled_names
from harmonize.experiments.spec import load_spec
from tests.helpers import write

STUDY = """studies:
  - conditions:
      a: A-B
      b:
        - data: A-B
          rules: [zh_clf]
    tests: A-C
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("udpipe: {parser: {iteration: 2}}\n" + STUDY, "1: .*Did you mean 'iterations'"),
        ("udpipe:\n  tagger:\n    iterations: many\n" + STUDY, "3: expected a whole number"),
        ("udpipe:\n  tagger:\n    order: '2;x=1'\n" + STUDY, "3: .* is not a number or a word"),
        ("udpipe:\n  tagger: {early_stopping_1: 1}\n" + STUDY, "2: 'early_stopping' does nothing"),
        ("udpipe:\n  parser: {early_stopping: 1}\n" + STUDY, "2: 'early_stopping' does nothing"),
        ("udpipe: {tokenizer: {}}\n" + STUDY, "1: unknown key 'tokenizer'"),
        ("preset: quik\n" + STUDY, "1: .*Did you mean 'quick'"),
        ("parser: fats\n" + STUDY, "1: unknown parser .*Did you mean 'fast'"),
        ("seed: 1\n" + STUDY, "1: .*Did you mean 'seeds'"),
        ("seeds:\n  - 1\n  - one\n" + STUDY, "3: expected a whole number, not 'one'"),
        ("seeds: -1\n" + STUDY, "1: expected a whole number"),
        ("seeds: []\n" + STUDY, "1: expected at least one entry"),
        ("release: [2.5]\n" + STUDY, "1: expected one value"),
        ("version: 2\n" + STUDY, "1: format version 2 is unknown"),
        ("parser_is_own_choice: true\n" + STUDY, "1: unknown key"),
        ("folder: /\n" + STUDY, "1: unknown key"),
        ("description: x\n", "1: the key 'studies' is missing"),
        ("studies: [text]\n", "1: expected 'key: value' pairs"),
        ("- a list\n", "1: expected 'key: value' pairs"),
        (STUDY.replace("rules:", "rule:"), "6: unknown key 'rule'. Did you mean 'rules'"),
        (STUDY.replace("zh_clf", "zh_cfl"), "6: .*Did you mean 'zh_clf'"),
        (STUDY.replace("zh_clf", "{a: b}"), "6: expected the name of a rule file"),
        (STUDY.replace("data: A-B", "name: x"), "5: the key 'data' is missing"),
        (STUDY.replace("rules: [zh_clf]", "split: tain"), "6: unknown split .*Did you mean 'train'"),
        (STUDY.replace("rules: [zh_clf]", "suggest: {data: A-C, sentences: od}"), "6: .*Did you mean 'odd'"),
        (STUDY.replace("a: A-B", "a: {pool: A-B}"), "3: the key 'target' is missing"),
        (STUDY.replace("a: A-B", "a: {pool: A-B, target: A-C, recipes: id}"), "3: unknown recipe 'id'"),
        (STUDY.replace("    tests: A-C\n", ""), "2: a study needs"),
        (STUDY + "    ablate: c\n", "8: unknown condition 'c'"),
        (STUDY + "    rules: zh_clf\n", "8: here 'rules' needs a matrix"),
        (STUDY + "    published:\n      A-C:\n        las: {c: 1}\n", "10: unknown condition 'c'"),
        (STUDY + "    published: {A-C: {las: {a: high}}}\n", "8: expected a number, not 'high'"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_mistake_in_a_spec(text, message):
    with pytest.raises(HarmonizeError, match=f"e.yaml:{message}"):
        load_spec(write("e.yaml", text))


def test_short_forms_and_defaults():
    text = "release: 2.10\nudpipe:\nseeds: [2, 1, 2]\n" + STUDY.replace("rules: [zh_clf]", "suggest: A-D")
    spec = load_spec(write("e.yaml", text + "    relations:\n"))
    (study,) = spec.studies
    assert (spec.release, spec.seeds, spec.parser, study.relations) == ("2.10", (2, 1), ("udpipe",), ())
    (data,) = study.conditions["b"]
    assert (data.split, data.suggest.split, study.tests[0].split) == ("train", "train", "test")
    assert str(data.suggest.error("wrong")) == "e.yaml:9: wrong"


def test_rule_files_are_found_beside_the_spec():
    write("in/mine.yaml", "rules: []\n")
    spec = load_spec(write("in/e.yaml", STUDY.replace("zh_clf", "mine.yaml, zh_clf")))
    assert spec.studies[0].conditions["b"][0].rules == (
        Path("in/mine.yaml"),
        bundled("rules") / "zh_clf.yaml",
    )
    assert spec.override(seeds=[1]).studies == spec.studies


def test_override_reaches_every_study():
    spec = load_spec(write("e.yaml", STUDY + "    preset: default\n    seeds: 7\n"))
    changed = spec.override(presets=["quick"])
    assert (changed.preset, changed.studies[0].preset, changed.studies[0].seeds) == (("quick",), (), (7,))
    with pytest.raises(HarmonizeError, match="Did you mean 'drop-test'"):
        spec.override(overlap="droptest")


@pytest.mark.parametrize("name", bundled_names("experiments"))
def test_the_bundled_specs_load(name):
    assert load_spec(name).studies
