import jsonschema
import numpy as np
import pytest
import yaml

import harmonize
from benchmarks.agreement import agreement, settings
from benchmarks.common import halves, load
from benchmarks.rediscovery import undone
from harmonize.induction.suggest import suggest_from_tables
from harmonize.rewriting.schema import rule_schema
from harmonize.rewriting.selftest import run_examples
from harmonize.treebank.align import Layout, align_words
from harmonize.treebank.reader import read
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, apply, cli

SOUTH_TRAIN = SOUTH / "qsy_south-ud-train.conllu"
TARGETS = {"Chinese-GSD": (0.9, 0.65), "Korean-GSD": (0.9, 0.5), "Latin-PROIEL": (0.85, 0.5)}


def assert_well_formed(text):
    jsonschema.validate(yaml.safe_load(text), rule_schema())
    assert [outcome for outcome in run_examples(text) if outcome.failure] == []
    assert all(
        rule.evidence and rule.description and rule.examples for rule in harmonize.load_rules(text).rules
    )


def test_the_samples_conventions_are_undone_by_a_readable_file():
    result = harmonize.suggest(NORTH, SOUTH)
    assert [row["rule"] for row in result.rows()] == [
        "relabel-nmod-as-obl-VERB",
        "retag-VERB-as-AUX-aux",
        "attach-cc-to-following-phrase",
    ]
    assert_well_formed(result.yaml)
    converted = harmonize.convert(NORTH, result.rules, output="out").output
    assert harmonize.detect([converted, SOUTH]).constructions == []


def test_the_file_is_the_same_in_every_process(monkeypatch):
    outputs = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(cli("suggest", NORTH, SOUTH).out)
    assert len(outputs) == 1


def test_nothing_is_proposed_without_a_contradiction():
    assert harmonize.suggest(SOUTH_TRAIN, SOUTH_TEST).rules.rules == ()


def test_a_small_corrected_sample_is_enough():
    swap = "match: {w: {deprel: case, head: h}, h: {}}, swap: [w, h], set: {h: {deprel: obj}}"
    sample = apply(swap, "\n\n".join(SOUTH_TRAIN.read_text().split("\n\n")[:16]) + "\n\n")
    result = harmonize.suggest(SOUTH_TRAIN, sample)
    assert result.shared_sentences == 16
    assert harmonize.convert(SOUTH_TEST, result.rules).output == apply(swap, SOUTH_TEST.read_text())


def test_chance_repeats_do_not_switch_the_other_evidence_off():
    repeats = "\n\n".join((NORTH / "qsy_north-ud-train.conllu").read_text().split("\n\n")[:2]) + "\n\n"
    assert len(harmonize.suggest(NORTH, SOUTH_TRAIN.read_text() + repeats).rules.rules) == 3


def test_a_rule_toward_a_faulty_target_is_marked():
    moved = apply("match: {w: {deprel: amod}}, set: {w: {deprel: det}}", SOUTH_TEST.read_text())
    assert "rel-upos-det, which 20 of 20" in harmonize.suggest(SOUTH_TRAIN, moved).rules.rules[0].warning


def test_agreement_with_the_maintainers(data):
    for name, setting, source, target in settings():
        if "same sentences" not in setting or name != "Latin-PROIEL":
            text = suggest_from_tables(source, target, "old", "new").yaml
            found = agreement(name, harmonize.load_rules(text).rules)
            precision, recall = (0.97, 0.9) if "same sentences" in setting else TARGETS[name]
            assert found["precision"] >= precision and found["recall"] >= recall, (name, setting, found)
            assert_well_formed(text)


@pytest.mark.parametrize(
    ("source", "target", "paper", "label"),
    [("Chinese-GSD", "Chinese-HK", "zh_clf", "clf"), ("Korean-GSD", "Korean-Kaist", "ko_aux", "aux")],
)
def test_the_papers_conversions_are_rediscovered(ud, source, target, paper, label):
    result = harmonize.suggest(ud / f"UD_{source}", ud / f"UD_{target}")
    assert_well_formed(result.yaml)
    (path,) = (ud / f"UD_{source}").glob("*test.conllu")
    ours, theirs = (
        read([harmonize.convert(path.read_bytes(), rules).output]) for rules in (result.rules, paper)
    )
    in_ours, in_theirs = align_words(Layout.of(ours), Layout.of(theirs))
    counterpart = np.full(len(ours) + 1, -2)
    counterpart[in_ours] = in_theirs
    changed = theirs["deprel"].take(in_theirs).holds(label)
    in_ours, in_theirs = in_ours[changed], in_theirs[changed]
    assert np.mean(ours["deprel"].take(in_ours).holds(label)) > 0.85
    assert np.mean(counterpart[ours.parent[in_ours]] == theirs.parent[in_theirs]) > 0.75


@pytest.mark.parametrize("name", ["French-FTB", "Korean-Kaist", "Latin-Perseus", "English-ParTUT"])
def test_halves_of_one_treebank_give_no_rule(data, name):
    assert suggest_from_tables(*halves(load(name), alternate=False), "a", "b").summary == []


@pytest.mark.parametrize("convention", ["amod to nmod", "AUX to VERB", "cc to grandparent", "case as head"])
def test_planted_conventions_are_undone(data, convention):
    before, after = undone(load("Portuguese-GSD"), convention)
    assert after <= 0.15 * before
