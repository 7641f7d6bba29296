import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

import harmonize
from benchmarks.coverage import coverage
from harmonize import HarmonizeError
from harmonize.scoring.significance import paired_bootstrap
from tests.helpers import CASES, SOUTH_TEST, apply, lines, sentence, trees


def assert_equals_udeval(gold, system):
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "x", {}) for text in (gold, system)))
    ours = harmonize.evaluate(gold, system)
    assert {name: (c.gold, c.system, c.correct) for name, c in ours.measures.items()} == {
        name.lower(): (s.gold_total, s.system_total, s.correct) for name, s in official.items()
    }
    assert ours.mlas == pytest.approx(100 * official["MLAS"].f1)
    correct, possible = ours.counts["las"]
    assert correct.sum() / possible.sum() == pytest.approx(official["LAS"].f1)


@st.composite
def analyses(draw, text):
    """The text cut into any sentences, tokens and words, with any annotation."""

    def pieces(whole, sizes):
        while whole:
            size = draw(st.sampled_from(sizes))
            yield whole[:size]
            whole = whole[size:]

    def one_of(*options):
        return draw(st.sampled_from(options))

    rows = []
    for part in pieces(text, [len(text), len(text), 4]):
        tokens = [(token, one_of(0, 0, 0, 2, 3)) for token in pieces(part, [1, 1, 2, 3])]
        word = 0
        for token, size in tokens:
            if size:
                rows.append(f"{word + 1}-{word + size}\t{token}" + "\t_" * 8)
            for form in [one_of("a", "A", "b", "ab") for _ in range(size)] or [
                one_of(token, " ".join(token))
            ]:
                word += 1
                head = one_of(1, word - 1) if word > 1 else 0
                label = one_of("det", "obl", "obl:tmod", "punct") if head else "root"
                deps = one_of(
                    "_", f"{head}:{label}", f"{head}:obl:in|{head}:obl:on", f"0:root|{head}:obl>obj:x"
                )
                feats = one_of("_", "Case=Nom", "Case=Nom|Typo=Yes")
                tags = one_of("_", "x", "y"), one_of("X", "X", "SYM"), one_of("_", "_", "k")
                rows.append("\t".join([str(word), form, *tags, feats, str(head), label, deps, "_"]))
        rows.append("")
    return "\n".join(rows) + "\n"


@given(st.text("ab", min_size=1, max_size=12).flatmap(lambda text: st.tuples(analyses(text), analyses(text))))
def test_every_measure_equals_udevals_across_tokenisations(pair):
    assert_equals_udeval(*pair)


@pytest.mark.parametrize("name", ["ITTB/la_ittb", "UDante/la_udante"])
def test_every_measure_equals_udevals_on_two_real_versions(data, name):
    paths = (data / "latin" / side / f"UD_Latin-{name}-ud-dev.conllu" for side in ("before", "after"))
    assert_equals_udeval(*(path.read_text(encoding="utf-8") for path in paths))


def test_gold_words_without_their_range_lines_are_scored():
    words = "1 de ADP 2 case / 2 le PRON 0 root"
    assert harmonize.evaluate(lines(f"1-2 du / {words}"), lines(words)).las == 100


def test_a_sentence_that_is_no_tree_is_named():
    with pytest.raises(HarmonizeError, match=r"tworoots\.conllu:8: sentence s2 has 2 roots, so it cannot be"):
        harmonize.evaluate(CASES / "two-roots/base.conllu", CASES / "two-roots/tworoots.conllu")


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
        (sentence("a X 0 root") + sentence("c X 0 root"), "'c' as word 1 of sentence 2"),
        (sentence("a X 0 root"), "ends after line 1"),
        (sentence("a X _ _ / b X _ _"), ":1: .*without a HEAD"),
    ],
)
def test_another_text_is_refused_at_the_first_difference(system, message):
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


def counts(right):
    return np.array(right), np.ones(len(right), int)


def test_the_p_value_is_two_sided():
    """B wins 30 sentences and loses 18 of 100: the mean gain is 1.76 standard errors, so p is near 0.08."""
    a, b = counts([0] * 30 + [1] * 70), counts([1] * 30 + [0] * 18 + [1] * 52)
    for first, second, sign in ((a, b, 1), (b, a, -1)):
        found = paired_bootstrap([first], [second])
        assert found.difference == pytest.approx(12 * sign)
        assert (found.p, found.high - found.low) == (
            pytest.approx(0.09, abs=0.02),
            pytest.approx(26.7, abs=1.5),
        )
        assert found.verdict == "no clear change"


def test_a_few_sentences_give_no_verdict():
    verdicts = [paired_bootstrap([counts([0] * size)], [counts([1] * size)]).verdict for size in (19, 20)]
    assert verdicts == ["too few sentences", "better"]


def test_a_relations_change_is_b_minus_a_and_frequent_relations_come_first():
    gold = sentence(" / ".join(["a X 0 root", "b X 1 iobj", *["c X 1 obl"] * 9]))
    a, b = gold.replace("obl", "obj", 6), gold.replace("iobj", "obj")
    moved = [(row["relation"], row["change"]) for row in harmonize.compare(gold, a, b).moved()]
    assert moved[:2] == [("obl", 50), ("iobj", -100)]


def test_counts_per_sentence_follow_the_gold_sentences():
    gold = sentence("ab X 0 root") + sentence("c X 0 root / d X 1 obj")
    system = sentence("a X 0 root / b X 1 dep") + sentence("c X 0 root / d X 1 obj")
    correct, possible = harmonize.evaluate(gold, system).counts["las"]
    assert (correct.tolist(), possible.tolist()) == ([0, 4], [3, 4])
