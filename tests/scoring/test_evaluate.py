import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

import harmonize
from benchmarks.coverage import coverage
from harmonize import HarmonizeError
from tests.helpers import SOUTH_TEST, apply, sentence, trees

NAMES = {"las": "LAS", "uas": "UAS", "clas": "CLAS", "upos": "UPOS"}


def assert_equals_udeval(gold, system):
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "x", {}) for text in (gold, system)))
    ours = harmonize.evaluate(gold, system)
    assert [ours.metric(name) for name in NAMES] == pytest.approx(
        [100 * official[name].f1 for name in NAMES.values()]
    )


@given(st.lists(trees(), min_size=1, max_size=3), st.sampled_from(["case", "punct", "obl", "nmod:poss"]))
def test_totals_equal_udevals_on_random_trees(sentences, label):
    gold = "".join(sentences)
    system = apply(
        f"match: {{w: {{upos: DET, head: h}}, h: {{}}}}, "
        f"swap: [w, h], set: {{h: {{deprel: {label}, upos: X}}}}",
        gold,
    )
    assert_equals_udeval(gold, system)
    assert_equals_udeval(system, gold)


@pytest.mark.parametrize("name", ["UD_French-ParTUT/fr_partut", "UD_English-EWT/en_ewt"])
def test_totals_equal_udevals_on_real_files(ud, name):
    gold = (ud / f"{name}-ud-test.conllu").read_text(encoding="utf-8")
    assert_equals_udeval(
        gold, apply("match: {w: {deprel: [case, amod], head: h}, h: {upos: NOUN}}, swap: [w, h]", gold)
    )


def test_relations_subtypes_and_confusions():
    gold = sentence("a X 0 root / b X 1 obl:tmod / c X 1 obl / d X 1 obj")
    system = sentence("a X 0 root / b X 1 obl / c X 1 obj / d X 1 obj")
    scores = harmonize.evaluate(gold, system)
    assert (scores.relations["obl"].precision, scores.relations["obl"].recall) == (100, 50)
    assert scores.relations["obj"].f1 == pytest.approx(200 / 3)
    assert (scores.las, scores.confusions) == (75, {("obl", "obj"): 1})
    assert harmonize.evaluate(gold, system, subtypes=True).las == 50


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (sentence("a X 0 root / c X 1 dep"), ":2 has 'b' as word 2 of sentence 1, but <text>:2 has 'c'"),
        (sentence("a X 0 root") + sentence("b X 0 root"), "'b' as word 1 of sentence 2"),
        (sentence("a X 0 root"), "ends after line 1"),
        (sentence("a X _ _ / b X _ _"), ":1: .*without a HEAD"),
    ],
)
def test_other_words_are_refused_at_the_first_difference(system, message):
    with pytest.raises(HarmonizeError, match=message):
        harmonize.evaluate(sentence("a X 0 root / b X 1 dep"), system)


def test_the_paired_test():
    gold, rng = SOUTH_TEST.read_text(), random.Random(0)
    worse = "".join(
        line.replace("\tdet\t", "\tamod\t") if rng.random() < 0.2 else line for line in gold.splitlines(True)
    )
    las = harmonize.compare(gold, gold, worse).differences["las"]
    assert las.low < las.difference < las.high < 0
    assert (las.verdict, las.p < 0.01) == ("worse", True)
    same = harmonize.compare(gold, worse, worse).differences["las"]
    assert (same.difference, same.p, same.verdict) == (0, 1, "no clear change")


@pytest.mark.parametrize(("seeds", "seed_effect"), [(1, 0), (3, 0.15)])
def test_the_interval_has_its_stated_coverage(seeds, seed_effect):
    assert 0.91 <= coverage(200, seeds, seed_effect, trials=200, resamples=400) <= 0.995
