"""Rules that are easy to learn and wrong. Most sources also have words that must change."""

import harmonize
from tests.comparison.planted import and_then, pair, repaired, treebank
from tests.helpers import cells


def assert_becomes(source, target, expected):
    assert repaired(*pair(source, target)) == treebank(expected)


def test_the_predicate_is_promoted_over_a_copula_and_never_the_subject():
    """In the target, a noun before the copula is often its head. That noun is a predicate, not a subject."""
    subject_first = "{noun} NOUN 3 nsubj / est AUX 3 cop / {noun} NOUN 0 root"
    predicate_first = "{noun} NOUN 0 root / est AUX 1 cop / {noun} NOUN 1 nsubj"
    source = {"{noun} NOUN 2 nsubj / est AUX 0 root / {noun} NOUN 2 xcomp": 80}
    assert_becomes(source, {subject_first: 40, predicate_first: 60}, {subject_first: 80})


def test_a_subject_is_not_promoted_even_if_the_target_shows_nothing_else():
    source = {"{noun} NOUN 2 nsubj / est AUX 0 root / {adv} ADV 2 advmod": 80}
    target = {"{noun} NOUN 0 root / est AUX 1 cop / {name} PROPN 1 nsubj": 80}
    assert_becomes(source, target, source)


def test_locatives_and_datives_do_not_become_possessors():
    def modifier(case, label):
        word = f"{{adj}}{case.lower()} NOUN 2 {label} feats=Case={case}"
        return word + " / {noun} NOUN 3 nsubj / {verb} VERB 0 root"

    obliques = {
        and_then(f"{{adj}}{case.lower()} NOUN 2 obl feats=Case={case}"): 25 for case in ("Loc", "Dat")
    }
    others = {modifier("Loc", "nmod"): 20, modifier("Dat", "nmod"): 20} | obliques
    possessors = {modifier("Gen", "nmod:poss"): 80}
    target = possessors | obliques | {and_then("{name} PROPN 3 nmod"): 10}
    assert_becomes({modifier("Gen", "nmod"): 80} | others, target, possessors | others)


def test_a_label_stays_on_the_words_for_which_the_target_has_it_too():
    def before_a_name(word, label):
        return and_then(f"{word} 5 {label}", "{name} PROPN 2 iobj")

    titles = {before_a_name(f"{title} PROPN", "nmod:desc"): 30 for title in ("Mr", "Dr")}
    source, target = (
        {before_a_name("{adj} NOUN", label): 60} | titles for label in ("nmod:desc", "compound")
    )
    assert_becomes(source, target, target)


def test_citations_in_brackets_say_nothing_about_dates():
    dates = {and_then("in ADP 5 case", "{year} NUM 3 nmod"): 80}
    citations = {and_then("( PUNCT 5 punct", "{year} NUM 3 dep", ") PUNCT 5 punct"): 80}
    assert_becomes(dates, citations, dates)


def test_a_possessive_apostrophe_does_not_become_a_quotation_mark():
    def possessive(lemma):
        return and_then("{name} PROPN 6 nmod", f"' PART 4 case lemma={lemma}", "{noun} NOUN 2 iobj")

    quotation = and_then("' PUNCT 5 punct", "{name} PROPN 3 appos", "' PUNCT 5 punct")
    source, target = pair({possessive("'"): 60}, {possessive("'s"): 40, quotation: 120})
    assert cells(repaired(source, target), "upos", "deprel") == cells(source, "upos", "deprel")


def test_an_ending_does_not_stand_in_for_a_capital_letter():
    foreign = {and_then("{stem} X 2 iobj"): 60, and_then("{other}ng X 2 iobj"): 20}
    source, target = ({and_then(f"{{name}}ng {tag} 2 iobj"): 60} | foreign for tag in ("X", "PROPN"))
    assert_becomes(source, target, target)


def test_a_name_does_not_become_a_noun_for_ending_like_one():
    names = {and_then("{name} PROPN 2 iobj"): 60}
    old, new = ({and_then(f"{{stem}}li {tag} 2 iobj"): 60} | names for tag in ("PROPN", "NOUN"))
    karoli = {and_then("Karoli PROPN 2 iobj"): 10}
    assert_becomes(old | karoli, new, new | karoli)


def test_a_frequent_word_that_the_target_confirms_is_spared_among_many_rare_ones():
    def adverbs(tag):
        return {and_then(f"{{stem}} {tag} 2 advmod"): 300, and_then("not PART 2 advmod"): 45}

    assert_becomes(adverbs("PART"), adverbs("ADV"), adverbs("ADV"))


def test_rare_words_do_not_carry_a_rule_whose_edits_the_target_often_denies():
    def adverbs(new):
        so, rare = and_then("so %s 2 advmod"), and_then("{rare} %s 2 advmod")
        return treebank({so % new: 216, so % "PART" + " misc=_": 84, rare % new: 70})

    assert harmonize.suggest(adverbs("PART"), adverbs("ADV")).summary == []


def test_an_arc_is_not_reversed_if_nothing_tells_the_new_heads_label():
    source = {and_then("in ADP 2 obl", "{noun} NOUN 4 nmod"): 60}
    result = harmonize.suggest(*pair(source, {and_then("in ADP 5 case", "{noun} NOUN 2 advcl"): 60}))
    assert not any("reverse" in row["rule"] for row in result.summary)
    assert "no single edit" in result.findings[0]["reason"]


def test_a_target_that_has_both_ways_at_random_is_not_followed():
    plain, subtyped = (and_then("in ADP 5 case", f"{{noun}} NOUN 2 {label}") for label in ("obl", "obl:arg"))
    assert_becomes({plain: 100}, {subtyped: 65, plain: 35}, {plain: 100})


def test_a_finding_without_a_rule_says_why():
    """The target tells arguments from adjuncts, and nothing in the source shows which is which."""
    source, target = (
        {and_then("in ADP 5 case", f"{{noun}} NOUN 2 {label}"): 400 // len(labels) for label in labels}
        for labels in (["obl"], ["obl", "obl:arg"])
    )
    result = harmonize.suggest(*pair(source, target))
    assert result.summary == []
    assert [bool(row["reason"]) for row in result.findings] == [True]
