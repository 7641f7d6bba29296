"""What becomes a finding, and that all its parts describe the same words."""

import random

import pytest

import harmonize
from harmonize.detection.findings import describe_all
from harmonize.detection.language import Language
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from tests.comparison.planted import and_then, blanked, corpus, findings, matches, pair, treebank


def determiner(form, tag):
    return and_then(f"{form} {tag} 5 det", "{name} PROPN 2 iobj")


def phrase(label, head=2, marker="in"):
    return and_then(f"{marker} ADP 5 case", f"{{noun}} NOUN {head} {label}")


def marked_word(side):
    (number,) = side.sentence.marks
    return side.sentence.word(number)


def test_a_few_words_among_many_undisputed_ones_are_counted_and_named():
    articles = {determiner("{det}", "DET"): 300}
    texts = pair(
        {determiner("some", "PRON"): 25, determiner("any", "PRON"): 22} | articles,
        {determiner("some", "DET"): 20, determiner("any", "DET"): 15} | articles,
    )
    result = harmonize.detect(texts, methods=["constructions"])
    (finding,) = result.constructions
    assert (finding.words, finding.typical_words) == (82, ["some", "any"])
    assert finding.context == '"some" or "any"'
    assert [matches(finding.pattern, text) for text in texts] == [47, 35]
    assert [(word.form, word.upos) for word in map(marked_word, finding.examples)] == [
        ("some", "PRON"),
        ("some", "DET"),
    ]
    shares = result.treebanks[0]["in_dispute"]
    assert shares["any"] == shares["upos"] == pytest.approx(47 / result.treebanks[0]["words"])
    assert shares["deprel"] == 0


def test_a_label_that_is_disputed_under_verbs_only():
    under_nouns = {phrase("nmod", head=3): 100}
    texts = pair({phrase("nmod"): 50} | under_nouns, {phrase("obl"): 40} | under_nouns)
    (finding,) = findings(*texts)
    assert (finding.context, finding.words) == ("NOUN labelled nmod or obl whose head is VERB", 90)
    assert [matches(finding.pattern, text) for text in texts] == [50, 40]
    assert [marked_word(side).head for side in finding.examples] == [2, 2]


def test_the_context_leaves_out_what_only_the_other_treebank_has():
    (finding,) = findings(*pair({phrase("nmod"): 50}, {phrase("obl"): 40, phrase("nmod", head=3): 100}))
    assert (finding.context, finding.words) == ("NOUN labelled obl or nmod whose head is VERB", 90)


def test_a_side_whose_words_the_other_treebank_has_in_a_third_way_is_not_in_dispute():
    source = {phrase("nmod"): 100, phrase("iobj", marker="by"): 60}
    found = findings(*pair(source, {phrase("obl"): 50, phrase("obl", marker="by"): 200}))
    assert [finding.words for finding in found if "nmod" in finding.relations] in ([100], [150])


def test_the_context_avoids_a_feature_that_is_in_dispute_as_well():
    def cased(label, head, case):
        return and_then("in ADP 5 case", f"{{noun}} NOUN {head} {label} feats=Case={case}")

    under_nouns = {cased("nmod", 3, "Gen"): 100}
    texts = pair({cased("nmod", 2, "Loc"): 50} | under_nouns, {cased("obl", 2, "Abl"): 40} | under_nouns)
    (finding,) = (each for each in findings(*texts) if each.kind == "label")
    assert (finding.context, finding.words) == ("NOUN labelled nmod or obl whose head is VERB", 90)


def test_what_follows_from_a_reversed_arc_is_no_further_finding():
    source = and_then("{name} PROPN 5 flat", "{name} PROPN 2 iobj", "too ADV 5 advmod")
    target = and_then("{name} PROPN 2 iobj", "{name} PROPN 4 flat", "too ADV 4 advmod")
    assert [finding.kind for finding in findings(*pair({source: 150}, {target: 150}))] == ["direction"]


def test_nor_is_a_label_that_differs_on_some_of_the_retagged_words():
    source = {and_then("will VERB 2 aux"): 100, and_then("can VERB 2 dep"): 50}
    target = {and_then("will AUX 2 aux"): 100, and_then("can AUX 2 aux"): 50}
    assert [(finding.kind, finding.words) for finding in findings(*pair(source, target))] == [("tag", 300)]


def test_a_pattern_counts_a_word_once_however_many_dependents_fit():
    def templates(label):
        bare = and_then("{noun} NOUN 2 iobj")
        return {and_then(f"{{noun}} NOUN 2 {label}", "{prep} ADP 4 case", "{prep} ADP 4 case"): 80, bare: 80}

    texts = pair(templates("iobj"), templates("obl"))
    (finding,) = findings(*texts)
    assert (finding.words, [matches(finding.pattern, text) for text in texts]) == (160, [80, 80])


def test_words_that_differ_in_a_third_way_are_counted_in_their_own_finding():
    def tagged(few, many):
        return {and_then(f"{{prep}} {few} 2 dep"): 300, and_then(f"{{stem}} {many} 2 dep"): 200}

    texts = pair(tagged("X", "X"), tagged("PART", "INTJ"))
    found = findings(*texts)
    assert [{*finding.tags} for finding in found] == [{"X", "PART"}, {"X", "INTJ"}]
    for finding, size in zip(found, (300, 200), strict=True):
        assert finding.words == sum(matches(finding.pattern, text) for text in texts) <= 2 * size


def test_a_way_that_no_treebank_clearly_takes_is_no_variant():
    """The third treebank has a label of its own, but both the others' labels as well."""
    divided = {phrase("iobj"): 100, phrase("nmod", marker="by"): 40, phrase("obl", marker="by"): 60}
    ways = {phrase("nmod"): 300}, {phrase("obl"): 300}, divided
    (finding,) = findings(*(treebank(way, number) for number, way in enumerate(ways)))
    assert sorted(finding.relations) == ["nmod", "obl"]
    assert "iobj" not in finding.context


def test_exceptions_are_counted_in_the_totals_and_not_as_disputed_words():
    (finding,) = findings(
        *pair({phrase("nmod"): 100, phrase("obl"): 3}, {phrase("obl"): 80, phrase("nmod"): 2})
    )
    assert [(side.count, side.total) for side in finding.examples] == [(100, 103), (80, 82)]
    assert finding.words == 180


def test_a_tag_and_a_label_that_change_together_are_one_finding():
    source, target = (
        {and_then(f"{{prep}} {marker}", "{verb} VERB 2 advcl"): 50, phrase("obl"): 100}
        for marker in ("ADP 5 case", "SCONJ 5 mark")
    )
    (finding,) = findings(*pair(source, target))
    assert ({*finding.tags}, {*finding.relations}, finding.words) == ({"ADP", "SCONJ"}, {"case", "mark"}, 100)
    assert "labels it mark" in finding.variants[1].does and "tags it SCONJ" in finding.variants[1].does


def test_separate_disagreements_are_separate_findings_and_the_largest_is_first():
    source = {phrase("nmod"): 40, determiner("some", "PRON"): 70}
    found = findings(*pair(source, {phrase("obl"): 40, determiner("some", "DET"): 70}))
    assert [(finding.kind, finding.words) for finding in found] == [("tag", 140), ("label", 80)]


def test_one_finding_says_which_treebanks_do_what():
    labels = ("nmod", "obl", "obl", "iobj")
    (finding,) = findings(*(treebank({phrase(label): 60}, text) for text, label in enumerate(labels)))
    assert {variant.does: variant.treebanks for variant in finding.variants} == {
        "labels it nmod": ["text-1"],
        "labels it obl": ["text-2", "text-3"],
        "labels it iobj": ["text-4"],
    }
    assert finding.words == 240


def test_the_allies_of_each_side_are_named():
    labels = ("nmod", "obl", "nmod", "obl")
    (finding,) = findings(*(treebank({phrase(label): 60}, text) for text, label in enumerate(labels)))
    camps = sorted(sorted(camp) for camp in ([finding.a, *finding.like_a], [finding.b, *finding.like_b]))
    assert camps == [["text-1", "text-3"], ["text-2", "text-4"]]


def test_two_disputes_about_one_word_stay_apart_if_they_divide_the_treebanks_differently():
    ways = [("VERB", "aux", 300), ("AUX", "aux", 40), ("VERB", "dep", 40)]
    texts = [
        treebank({and_then(f"will {tag} 2 {label}"): size}, text)
        for text, (tag, label, size) in enumerate(ways)
    ]
    assert {(each.kind, each.b) for each in findings(*texts)} == {("tag", "text-2"), ("label", "text-3")}


def test_two_findings_about_the_same_labels_have_different_ids():
    def labelled(after, before):
        return {
            phrase(after): 80,
            f"{{adv}} NOUN 2 {before} / {{verb}} VERB 0 root / {{noun}} NOUN 2 obj": 60,
        }

    found = findings(*pair(labelled("nmod", "obl"), labelled("obl", "nmod")))
    assert len({finding.id for finding in found}) == len(found) == 2


@pytest.mark.parametrize("undecided", [{"nmod": 30, "obl": 30}, {"nmod": 2}, {"obl": 2}], ids=str)
def test_a_treebank_with_both_ways_or_with_few_cases_takes_no_side(undecided):
    third = treebank({phrase(label): size for label, size in undecided.items()}, 2)
    (finding,) = findings(*pair({phrase("nmod"): 100}, {phrase("obl"): 100}), third)
    assert [variant.treebanks for variant in finding.variants] == [["text-1"], ["text-2"]]


def test_the_id_outlasts_other_text_and_another_order():
    (first,) = findings(*pair({phrase("nmod"): 60}, {phrase("obl"): 50}))
    (second,) = findings(treebank({phrase("obl"): 80}, 2), treebank({phrase("nmod"): 40}, 3))
    assert first.id == second.id


def test_a_distinction_that_one_treebank_lacks_disputes_only_the_distinguished_words():
    source, target = pair({phrase("obl:arg"): 200, phrase("obl"): 200}, {phrase("obl"): 400})
    (finding,) = findings(source, target)
    assert [variant.does for variant in finding.variants] == [
        "sometimes labels it obl:arg",
        "always labels it obl",
    ]
    assert (finding.words, matches(finding.pattern, source), matches(finding.pattern, target)) == (
        200,
        200,
        0,
    )


def test_such_a_distinction_needs_more_evidence_since_genre_can_give_it_too():
    assert findings(*pair({phrase("obl:arg"): 80, phrase("obl"): 80}, {phrase("obl"): 130})) == []


def test_a_difference_of_degree_is_no_finding():
    source, target = {phrase("nmod"): 200, phrase("obl"): 200}, {phrase("nmod"): 20, phrase("obl"): 380}
    assert findings(*pair(source, target)) == []


def test_a_construction_that_one_genre_lacks_is_no_finding():
    assert findings(*pair({phrase("obl"): 100}, {and_then("{name} PROPN 2 vocative"): 100})) == []


@pytest.mark.parametrize("seed", range(3))
def test_annotation_at_random_gives_no_finding_and_no_rule(seed):
    """Among many small cells some disagree by chance, and must not be believed for having been found."""
    chance = random.Random(seed)
    noisy = {
        and_then("{prep} ADP 5 case", f"{{rare}} {tag} 2 {label} feats=Case={case}"): chance.randint(40, 60)
        for tag in ("NOUN", "PROPN")
        for label in ("nmod", "obl", "iobj")
        for case in ("Acc", "Dat")
    }
    texts = pair(noisy, noisy)
    assert (findings(*texts), harmonize.suggest(*texts).summary) == ([], [])


def test_a_context_never_rests_on_a_column_that_the_treebanks_fill_differently():
    def tagged(label, prefix):
        disputed = and_then("in ADP 5 case", f"{{adj}} NOUN 2 {label} xpos={prefix}1")
        return {disputed: 100, and_then("in ADP 5 case", f"{{adv}} NOUN 2 iobj xpos={prefix}2"): 100}

    texts = pair(tagged("iobj", "A"), tagged("obl", "B"))
    (finding,) = findings(*texts)
    assert "xpos" not in finding.pattern
    assert all(
        matches(side.pattern, text) == side.count for side, text in zip(finding.examples, texts, strict=True)
    )


def test_a_few_words_are_named_and_not_their_xpos():
    def possessives(tag):
        forms = ("our", "your", "their", "his", "her", "my")
        return {and_then(f"{form} {tag} 5 det xpos=P", "{name} PROPN 2 iobj"): 15 for form in forms}

    articles = {and_then("{det} DET 5 det xpos=D", "{name} PROPN 2 iobj"): 100}
    (finding,) = findings(*pair(possessives("DET") | articles, possessives("PRON") | articles))
    assert '"their"' in finding.context and "XPOS" not in finding.context
    assert finding.words == 180


@pytest.mark.parametrize("column", ["upos", "deprel", "lemma"])
@pytest.mark.parametrize("text", [0, 1], ids=["shared sentences", "other sentences"])
def test_a_blank_column_contradicts_nothing(column, text):
    full, blank = treebank({phrase("obl"): 60}), blanked(treebank({phrase("obl"): 60}, text), column)
    assert findings(full, blank) == []
    assert harmonize.suggest(full, blank).summary == harmonize.suggest(blank, full).summary == []


@pytest.mark.parametrize("blank", ["in _ 5 case / {noun} _ 2 obl", "in ADP 5 _ / {noun} NOUN 2 _"])
def test_nor_do_blanks_on_some_words(blank):
    texts = pair({phrase("obl"): 60}, {and_then(blank): 60})
    assert (findings(*texts), harmonize.suggest(*texts).summary) == ([], [])


def test_a_treebank_without_any_morphology_has_an_empty_column_and_no_finding_for_each_feature():
    rich = treebank({and_then("{name} PROPN 2 iobj feats=Animacy=Hum|Case=Dat|Gender=Fem|Number=Sing"): 60})
    texts = rich, treebank({and_then("{name} PROPN 2 iobj"): 60}, 1)
    assert (findings(*texts), harmonize.suggest(*texts).summary) == ([], [])


def test_large_treebanks_are_searched_through_a_sample_and_counted_whole():
    texts = pair({phrase("nmod"): 400}, {phrase("obl"): 300})
    language = Language.of_tables("x", dict(zip("ab", corpus(*texts).tables, strict=True)))
    (finding,) = describe_all(language, find_drafts(language, ReportSettings(sample_words=500)))
    assert (finding.words, [side.count for side in finding.examples]) == (700, [400, 300])
    assert find_drafts(language, ReportSettings(sample_words=30)) == []
