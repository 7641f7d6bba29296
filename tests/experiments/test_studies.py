"""Ablations, matrices and pooling."""

from pathlib import Path

import pytest
from hypothesis import given as for_all
from hypothesis import settings

import harmonize
from harmonize import HarmonizeError
from harmonize.experiments.datasets import Dataset
from harmonize.experiments.effects import rule_effects
from harmonize.experiments.result import load_result
from harmonize.experiments.shortcuts import matrix_spec, pair_spec
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.interface import Training
from harmonize.reporting.experiment import experiment_sections
from harmonize.reporting.verdicts import verdict_lines
from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.loader import load_rules
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.reader import read
from harmonize.treebank.writer import plain_conllu
from tests.experiments.common import NORTH_TEST, OBL, SOUTH_TRAIN, fast, first_sentences, planned, spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, cells, rule, sentence, treebanks, write

HARM = rule("match: {w: {deprel: det}}, set: {w: {deprel: amod}}")
STORED = Path(__file__).parents[1] / "stored"


def test_an_ablation_leaves_out_each_of_two_rules_with_one_name():
    given = pair_spec(
        NORTH_TEST, SOUTH, rules=[write("good.yaml", OBL), write("bad.yaml", HARM)], ablate=True
    )
    result = harmonize.run_experiment(fast(given), export_data="d")
    labels = [
        set(cells(path.read_text(), "deprel")) & {"obl", "det"}
        for path in sorted(Path("d").glob("*without*"))
    ]
    assert labels == [set(), {"obl", "det"}]
    assert [row["condition"] for row in result.summary[2:]] == [
        "without r (rule 1, good.yaml)",
        "without r (rule 2, bad.yaml)",
    ]
    good, bad = rule_effects(result)
    assert (good.rule, good.file.split("@")[0], good.verdict, bad.verdict) == (
        "r",
        "good.yaml",
        "helps",
        "hurts",
    )
    assert 0 < good.low < good.change < good.high
    assert good.change == pytest.approx(result.summary[1]["las"] - result.summary[2]["las"])
    assert f"Helps most: r (rule 1, good.yaml) ({good.change:+.2f})." in verdict_lines(result)[0]


def test_an_ablation_without_rules_says_so():
    given = spec(f"conditions: {{a: {NORTH}}}, ablate: a, tests: {SOUTH}")
    assert harmonize.run_experiment(given, dry_run=True).notes == ["'a' has no rule to leave out"]


def test_one_file_given_twice_is_two_rules_and_in_two_treebanks_one():
    write("r.yaml", OBL)
    twice = spec(f"conditions: {{a: {{data: {NORTH}, rules: [r.yaml, r.yaml]}}}}, ablate: a, tests: {SOUTH}")
    assert len(harmonize.run_experiment(twice).summary) == 3
    parts = ", ".join(f"{{data: {data}, rules: r.yaml}}" for data in (NORTH, NORTH_TEST))
    assert len(planned(spec(f"conditions: {{a: [{parts}]}}, ablate: a, tests: {SOUTH}"))) == 2


CHAIN = """rules:
  - {name: a, match: {w: {deprel: nmod, upos: NOUN}}, set: {w: {deprel: flat}}}
  - {name: b, match: {w: {deprel: flat, head: h}, h: {upos: VERB}}, set: {w: {deprel: conj, upos: DET}}}
  - {name: off, enabled: false, match: {w: {upos: DET}}, set: {w: {upos: X}}}
  - {name: c, match: {w: {upos: DET, head: h}, h: {form: a}}, swap: [w, h]}
"""


@settings(max_examples=40)
@for_all(treebanks())
def test_leaving_a_rule_out_equals_running_the_others(text):
    table, rules = read([text.encode()]), load_rules(CHAIN).rules
    whole = Dataset("x", "x", table).converted(rules, "file")
    assert [used.name for used in whole.rules] == ["a", "b", "c"]
    for used in whole.rules:
        others = apply_rules(table, [each for each in rules if each is not used.rule])
        assert plain_conllu(whole.without_rule(used).table) == plain_conllu(others)


def test_rule_effects_of_a_stored_ablation():
    effects = rule_effects(STORED / "result-1-ablation.json")
    assert [(effect.tags, effect.verdict) for effect in effects] == [("predicted", "helps")]
    with pytest.raises(HarmonizeError, match=r"result-1\.json: holds no rule's effect"):
        rule_effects(STORED / "result-1.json")


def test_a_matrix_before_and_after():
    given = matrix_spec([NORTH.parent], rules=[write("r.yaml", OBL)], suggest=True)
    result = harmonize.run_experiment(fast(given))
    by_cell = {(row["matrix"], row["train"][10:], row["test"][10:]): row for row in result.summary}
    assert len(by_cell) == len(result.summary) == 3 * 4 + 2
    verdicts = {key: row["verdict"] for key, row in by_cell.items()}
    assert verdicts["converted", "North", "South"] == verdicts["suggested", "South", "North"] == "better"
    assert (verdicts["converted", "North", "North"], verdicts["converted", "South", "North"]) == (
        "worse",
        "no clear change",
    )
    assert verdicts["both converted", "South", "North"] == "better"
    row, before = by_cell["suggested", "South", "North"], by_cell["original", "South", "North"]
    assert row["difference"] == pytest.approx(row["las"] - before["las"])
    across = (before["las"] + by_cell["original", "North", "South"]["las"]) / 2
    assert verdict_lines(result)[0][0] == f"Mean LAS across treebanks, as they are: {across:.2f}."
    assert (
        sum(
            "training data" in each.title or "each pair" in each.title for each in experiment_sections(result)
        )
        == 3
    )


def test_a_matrix_learns_from_half_of_a_lone_test_file_and_names_what_it_leaves_out():
    write("UD_X-Test/xx_t-ud-test.conllu", SOUTH_TEST.read_text())
    write("UD_X-Blank/xx_b-ud-train.conllu", sentence("_ X 0 root"))
    write("UD_X-Dev/xx_d-ud-dev.conllu", sentence("a X 0 root"))
    result = harmonize.run_experiment(fast(matrix_spec([NORTH, "."], suggest=True)))
    assert [row["sentences"] for row in result.scores if row["test"] == "X-Test"] == [75, 75]
    assert [note.split(" is left out")[0] for note in result.notes] == ["X-Blank", "X-Dev"]


@pytest.fixture
def small_target():
    first_sentences(SOUTH_TRAIN, 45, "UD_X-Small/xx_s-ud-train.conllu")
    write("UD_X-Small/xx_s-ud-test.conllu", SOUTH_TEST.read_text())
    return "UD_X-Small"


def test_pooling_chooses_on_held_out_training_data(small_target, monkeypatch):
    trained_on, stages = [], FastParser.stages
    monkeypatch.setattr(FastParser, "stages", lambda *call: trained_on.append(call[1]) or stages(*call))
    given = fast(pair_spec(NORTH, small_target, rules=[write("r.yaml", OBL)], merge=True), tags=["predicted"])
    result = harmonize.run_experiment(given)

    las = {row["condition"]: row["las"] for row in result.summary}
    assert min(las["pooled"], las["pooled-converted"]) > las["merged"] + 2
    for row in result.summary[-2:]:
        trials = {t["recipe"]: t["las"] for t in result.recipes if t["condition"] == row["condition"]}
        first_round = ["plain", "weighted", "identifier", "ending"]
        winner = max(first_round, key=trials.get)
        assert list(trials) == first_round + [f"{winner}+reparsed"] * (winner in ("weighted", "identifier"))
        assert trials[row["recipe"]] == max(trials.values()) > trials["plain"]

    target, test = (read(Path(small_target).glob(f"*{split}*")) for split in ("train", "test"))
    seen = [int(occurs_in(target, [training.table]).sum()) for training in trained_on if training.pool]
    assert seen == sorted(seen)  # first the trials, and then the models for the test
    assert (set(seen), seen.count(30) >= 24) == ({30, 45}, True)
    assert {trial["held_out_words"] for trial in result.recipes} == {len(target)}
    assert not any(occurs_in(test, [training.table]).any() for training in trained_on)

    assert result.summary[-1]["trained_on"] == "converted Synthetic-North and X-Small"
    assert experiment_sections(result)[-1].note.splitlines()[-1].startswith("Train on ")


def test_the_advice_is_the_best_condition_that_is_clearly_better():
    result = load_result(STORED / "result-1.json")
    first, other = (row for row in result.summary if row["tags"] == "predicted")
    pooled = other | {"trained_on": "A and B", "recipe": "identifier"}
    result.summary = [
        first | {"trained_on": "B"},
        pooled | {"condition": "good", "las": 93},
        pooled | {"condition": "best", "las": 95, "difference": 3.29},
        pooled | {"condition": "lucky", "las": 99, "verdict": "no clear change"},
    ]
    assert verdict_lines(result)[1] == [
        "Train on A and B, pooled with a treebank identifier ('best'): 95.00 LAS, +3.29 over B alone."
    ]


def test_the_advice_is_the_target_alone_unless_pooling_is_clearly_better():
    pooled = f"{{pool: {NORTH_TEST}, target: {SOUTH}, recipes: plain}}"
    result = harmonize.run_experiment(spec(f"conditions: {{a: {SOUTH}, b: {pooled}}}, tests: {SOUTH}"))
    assert result.recipes == []
    assert verdict_lines(result)[1][0].startswith("Train on Synthetic-South alone: ")


def test_merging_without_rules_learns_them_for_the_converted_pool():
    conditions = pair_spec(NORTH, SOUTH, merge=True).studies[0].conditions
    assert list(conditions) == ["target-only", "merged", "pooled", "pooled-converted"]
    assert conditions["pooled"].pool[0].suggest is None
    assert conditions["pooled-converted"].pool[0].suggest == conditions["target-only"][0]


def test_udpipe_tries_the_recipes_that_need_only_a_file(small_target):
    trials = [job for job in planned(pair_spec(NORTH, small_target, merge=True)) if "trial" in job]
    assert [job.split()[-1] for job in trials] == ["plain", "weighted"] * 2
    with pytest.raises(HarmonizeError, match="udpipe cannot pool by 'ending'"):
        planned(
            spec(
                f"conditions: {{a: {{pool: {NORTH}, target: {SOUTH}, recipes: ending}}}}, tests: {SOUTH}", ""
            )
        )


@pytest.mark.parametrize(("source_sentences", "repeats"), [(1, 1), (8, 4), (100, 10)])
def test_weighting_repeats_the_target_up_to_half_the_source(source_sentences, repeats):
    table = read([(sentence("s X 0 root") * source_sentences + sentence("t X 0 root")).encode()])
    forms = cells(Training(table, seed=1).pooled("weighted", 1).conllu().decode(), "form")
    assert (forms.count("s"), forms.count("t")) == (source_sentences, repeats)


def test_a_target_too_small_to_hold_anything_out():
    pooled = f"{{pool: {NORTH}, target: {write('t.conllu', sentence('a X 0 root'))}}}"
    with pytest.raises(HarmonizeError, match="t has too few sentences"):
        planned(spec(f"conditions: {{a: {pooled}}}, tests: {SOUTH}"))
