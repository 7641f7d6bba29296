"""Each kind of choice, through both `detect` and `suggest`."""

from typing import NamedTuple

import pytest

import harmonize
from harmonize.comparison.choices import KINDS
from harmonize.rewriting.selftest import run_examples
from tests.comparison.planted import and_then, changed_words, findings, matches, pair, repaired, treebank
from tests.helpers import CASES, cells


class Plant(NamedTuple):
    """One sentence in two annotations, with what a finding must say of each."""

    kind: str
    templates: tuple[str, str]
    does: tuple[str, str]
    marked: tuple[list[int], list[int]]  # the numbers of the words that an example marks


def both_ways(*words, between):
    """Two templates, which fill the `%s` of some words in two ways."""
    return tuple(and_then(*words) % filling for filling in between)


ENHANCED = "{noun} NOUN 2 nsubj deps=2:nsubj / {verb} VERB 0 root deps=0:root / in ADP 4 case deps=4:case / "
PLANTS = {
    "TagChoice": Plant(
        "tag",
        both_ways("will %s 2 aux", between=("VERB", "AUX")),
        ("tags it VERB", "tags it AUX"),
        ([4], [4]),
    ),
    "LabelChoice": Plant(
        "label",
        both_ways("in ADP 5 case", "{noun} NOUN 2 %s", between=("nmod", "obl")),
        ("labels it nmod", "labels it obl"),
        ([5], [5]),
    ),
    "SubtypeChoice": Plant(
        "label",
        both_ways("my PRON 5 %s", "{name} PROPN 2 iobj", between=("nmod", "nmod:poss")),
        ("labels it nmod", "labels it nmod:poss"),
        ([4], [4]),
    ),
    "DirectionChoice": Plant(
        "direction",
        both_ways("in ADP %s", "{noun} NOUN %s", between=(("2 obl", "4 nmod"), ("5 case", "2 obl"))),
        ("makes the second nmod of the first", "makes the first case of the second"),
        ([4, 5], [4, 5]),
    ),
    "AttachmentChoice": Plant(
        "attachment",
        both_ways("and CCONJ %s cc", "{noun} NOUN 3 conj", between=(3, 5)),
        ("attaches it higher, to the word that governs that phrase", "attaches it to that phrase"),
        ([4], [4]),
    ),
    "FeatureChoice": Plant(
        "feature",
        both_ways("{name} PROPN 2 iobj feats=Case=%s", between=("Acc", "Dat")),
        ("gives it Case=Acc", "gives it Case=Dat"),
        ([4], [4]),
    ),
    "LemmaChoice": Plant(
        "lemma",
        both_ways("{prep}s ADV 2 advmod lemma={prep}%s", between=("s", "")),
        ("repeats the form", "cites a base form"),
        ([4], [4]),
    ),
    "SplitChoice": Plant(
        "tokenisation",
        (and_then("gimme VERB 2 conj"), and_then("gim VERB 2 conj misc=SpaceAfter=No", "me PRON 4 obj")),
        ('has "gimme"', 'has "gim me"'),
        ([4], [4, 5]),
    ),
    "MirrorChoice": Plant(
        "enhanced",
        (ENHANCED + "{noun} NOUN 2 obl deps=2:obl", ENHANCED + "{noun} NOUN 2 obl deps=2:obl:in"),
        ("repeats its DEPREL in DEPS", "extends its label in DEPS"),
        ([4], [4]),
    ),
}
SIZES = (60, 45)
each_plant = pytest.mark.parametrize("plant", PLANTS.values(), ids=PLANTS)


def planted(templates):
    return pair(*({template: size} for template, size in zip(templates, SIZES, strict=True)))


def case(name):
    return [(CASES / name / f"{side}.conllu").read_text(encoding="utf-8") for side in "ab"]


def test_every_kind_is_tested_here():
    apart = {"RangeLineChoice", "ExtraEdgeChoice", "FarAttachmentChoice", "PhraseAttachmentChoice"}
    assert {kind.__name__ for stage in KINDS for kind in stage} == {*PLANTS, *apart}


@each_plant
def test_a_finding_describes_just_the_planted_words(plant):
    texts = planted(plant.templates)
    (finding,) = findings(*texts)
    words_per_site = len(plant.marked[0])
    assert (finding.kind, finding.words) == (plant.kind, words_per_site * sum(SIZES))
    for side, text, does, marked, size in zip(
        finding.examples, texts, plant.does, plant.marked, SIZES, strict=True
    ):
        assert f"{side.treebank} {does} ({size} of {size})" in finding.summary
        assert sorted(side.sentence.marks) == marked
        assert f"# sent_id = {side.sentence.sent_id}\n" in text
        for pattern in (side.pattern, finding.pattern, finding.contrast):
            assert matches(pattern, text) == size
    assert matches(finding.examples[0].pattern, texts[1]) == 0


@each_plant
@pytest.mark.parametrize("backwards", [False, True], ids=["forwards", "backwards"])
def test_one_rule_undoes_it_also_in_unseen_text(plant, backwards):
    old, new = plant.templates[::-1] if backwards else plant.templates
    source, target = planted((old, new))
    result = harmonize.suggest(source, target)
    (rule,), (finding,) = result.summary, result.findings
    assert (rule["finding"], finding["repaired"], finding["reason"]) == (finding["finding"], SIZES[0], "")
    assert not any(outcome.failure for outcome in run_examples(result.yaml))

    conversion = harmonize.convert(source, result.yaml)
    assert rule["words"] == conversion.rules[0].words
    if plant.kind != "tokenisation":
        assert rule["words"] == changed_words(source, conversion.output)
    assert harmonize.convert(treebank({old: 20}, 2), result.yaml).output == treebank({new: 20}, 2)


def test_a_function_word_finds_its_head_however_far_it_is():
    words = ("and CCONJ %s cc", "{adv} ADV 2 advmod", "{verb} VERB 2 conj")
    old, new = both_ways(*words, between=(2, 6))
    assert repaired(*planted((old, new))) == treebank({new: SIZES[0]})
    assert repaired(*planted((new, old))) == treebank({old: SIZES[0]})


def test_where_a_phrase_attaches_is_learned_from_shared_sentences_only():
    old, new = both_ways("in ADP 5 case", "{noun} NOUN %s nmod", between=(3, 2))
    source, target = (text + treebank({}, 2) for text in planted((old, new)))  # they share other sentences
    assert (findings(source, target), repaired(source, target)) == ([], source)
    corrected = treebank({new: SIZES[0]})
    assert repaired(treebank({old: SIZES[0]}), corrected) == corrected


def test_further_enhanced_edges_are_reported_and_get_a_reason_in_place_of_a_rule():
    texts = planted([ENHANCED + f"{{noun}} NOUN 2 obl deps={deps}" for deps in ("2:obl", "1:nmod|2:obl")])
    (finding,) = findings(*texts)
    assert [side.does for side in finding.examples] == [
        "gives it one edge in DEPS",
        "gives it several edges in DEPS",
    ]
    assert [matches(finding.pattern, text) for text in texts] == list(SIZES)
    result = harmonize.suggest(*texts)
    assert result.summary == []
    assert "no single edit" in result.findings[0]["reason"]


def test_a_feature_on_some_words():
    a, b = case("feature-on-some-words")
    (finding,) = findings(a, b)
    assert (finding.features, finding.words) == (["Number", "Person"], 240)
    assert finding.context == "VERB with Tense=Past"
    result = harmonize.suggest(a, b)
    assert [rule["words"] for rule in result.summary] == [120]
    verbs = [
        feats
        for tag, feats in cells(harmonize.convert(a, result.yaml).output, "upos", "feats")
        if tag == "VERB"
    ]
    assert {(feats["Number"], feats["Person"]) for feats in verbs} == {("Sing", "3")}


def test_lemmas_that_differ():
    a, b = case("lemmas-differ")
    ours, theirs = (dict(cells(text, "form", "lemma")) for text in (a, b))
    different = {
        form: [ours[form], theirs[form]] for form in ours if ours[form] != theirs.get(form, ours[form])
    }
    assert len(different) == 18
    assert {word.form: word.values for each in findings(a, b) for word in each.word_list} == different
    assert cells(repaired(a, b), "lemma") == [(ours | theirs)[form] for form in cells(a, "form")]


def test_missing_range_lines():
    a, b = case("range-lines-missing")
    (finding,) = findings(a, b)
    assert [(side.does, side.count) for side in finding.examples] == [
        ("gives them no range line", 80),
        ("puts a range line over them", 80),
    ]
    with_lines = repaired(a, b)
    assert (with_lines.count("2-3\tdon't\t"), with_lines.count("SpaceAfter")) == (80, 0)
    assert repaired(with_lines, a) == a


def test_a_contraction_keeps_the_range_line_that_it_cannot_be_written_without():
    a, b = case("range-lines-missing")
    contracted = b.replace("don't", "dunno")
    assert (findings(contracted, a), repaired(contracted, a)) == ([], contracted)


def test_a_feature_that_one_treebank_lacks_is_one_finding_and_one_rule_for_all_its_values():
    source = {
        and_then(f"{{{kind}}} PROPN 2 iobj feats=Gender={value}"): 60
        for kind, value in (("adj", "Fem"), ("adv", "Masc"))
    }
    texts = pair(source, {and_then(f"{{{kind}}} PROPN 2 iobj"): 60 for kind in ("adj", "adv")})
    assert [finding.words for finding in findings(*texts)] == [240]
    assert [rule["words"] for rule in harmonize.suggest(*texts).summary] == [120]


def test_a_subtype_lost_from_deps():
    a, b = case("enhanced-subtype-lost")
    (finding,) = findings(a, b)
    assert (finding.kind, finding.examples[0].does) == ("enhanced", "leaves its subtype out of DEPS")
    result = harmonize.suggest(a, b)
    assert len(result.summary) == 1
    restored = a.replace(":nsubj\t", ":nsubj:pass\t").replace(":aux\t", ":aux:pass\t")
    assert harmonize.convert(a, result.yaml).output == restored
