"""Differences that go word by word: which are a convention, and what it is called."""

import pytest

import harmonize
from harmonize.comparison.choices.lemma import LemmaChoice
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.settings import Settings
from harmonize.comparison.word_lists import word_lists
from tests.comparison.planted import CLAUSE, VOCABULARY, and_then, corpus, findings, pair, repaired, treebank
from tests.helpers import cells

STEMS = VOCABULARY["stem"]


def lemmatised(lemma_of, times=5):
    """Templates for some forms, each with its lemma."""
    return {and_then(f"{form} PART 2 advmod lemma={lemma}"): times for form, lemma in lemma_of.items()}


def cited(stems, ending):
    return {f"{stem}ly": stem + ending for stem in stems}


@pytest.mark.parametrize(
    ("old", "new", "does"),
    [
        ("X%sa", "x%sa", ["capitalises them", "writes them in lower case"]),
        ("x%sa", "X%sa", ["writes them in lower case", "capitalises them"]),
        ("%sva", "%sua", ['spells them with "v"', 'spells them with "u"']),
        ("%s#a", "%sa", ['spells them with "#"', "does not"]),
        ("%sare", "%so", ["cites one base form", "cites another"]),
    ],
)
def test_a_lemma_convention_is_named_and_carried_over_to_unseen_words(old, new, does):
    def templates(lemma, stems):
        return lemmatised({f"{stem}ly": lemma % stem for stem in stems})

    source, target = pair(templates(old, STEMS), templates(new, STEMS[:20]))
    (finding,) = findings(source, target)
    assert [variant.does for variant in finding.variants] == does
    assert [word.counts for word in finding.word_list] == [[5, 5]] * 20
    assert repaired(source, target) == treebank(templates(new, STEMS))


def test_one_lemma_that_differs_in_a_letter_is_no_matter_of_spelling():
    (finding,) = findings(*pair(lemmatised({"ma": "avi"}, 40), lemmatised({"ma": "aui"}, 40)))
    assert finding.context == "lemmas of PART"  # a spelling holds for the lemmas of every tag


def test_differences_that_go_both_ways_are_slips_or_homographs():
    first, second = STEMS[:15], STEMS[15:]
    source = lemmatised(cited(first, "ly") | cited(second, ""))
    target = lemmatised(cited(first, "") | cited(second, "ly"))
    assert findings(*pair(source, target)) == []


def test_a_few_rare_words_may_differ_by_chance():
    texts = pair(lemmatised(cited(STEMS[:2], "ly"), times=3), lemmatised(cited(STEMS[:2], ""), times=3))
    assert (findings(*texts), harmonize.suggest(*texts).summary) == ([], [])


def test_one_documents_lemmas_are_no_convention():
    def texts(shuffled):
        source, target = (lemmatised(cited(STEMS[:4], ending), times=12) for ending in ("ly", ""))
        return pair(source, target, ordinary={CLAUSE: 300}, shuffled=shuffled)

    assert (len(findings(*texts(shuffled=True))), len(findings(*texts(shuffled=False)))) == (1, 0)


def test_a_form_that_the_source_lemmatises_both_ways_is_not_listed():
    source = (
        lemmatised(cited(STEMS[:10], "ly"))
        | lemmatised({"left": "left"}, 30)
        | lemmatised({"left": "leave"}, 30)
    )
    target = lemmatised(cited(STEMS[:10], "")) | lemmatised({"left": "leave"}, 30)
    (finding,) = findings(*pair(source, target))
    assert {word.form for word in finding.word_list} == set(cited(STEMS[:10], ""))


def left_in_two_uses():
    """The target has another lemma for the adverbial, and the source's for the conjunct."""
    conjunct = and_then("left PART 2 conj")
    source = lemmatised(cited(STEMS[:10], "ly")) | lemmatised({"left": "left"}, 40) | {conjunct: 6}
    target = lemmatised(cited(STEMS[:10], "")) | lemmatised({"left": "leave"}, 120) | {conjunct: 11}
    return pair(source, target)


def test_a_form_whose_lemma_the_target_confirms_in_one_use_gets_no_row_in_a_table():
    comparison = Comparison(LemmaChoice(), corpus(*left_in_two_uses()), Settings())
    (words,) = word_lists(comparison, comparison.like_cases.verdicts(0, 1), 0, 1).values()
    assert {comparison.sites.column("word.form")[word.site] for word in words} == set(cited(STEMS[:10], ""))


def test_and_no_other_rule_changes_that_use():
    words = cells(repaired(*left_in_two_uses()), "lemma", "deprel")
    assert {lemma for lemma, label in words if label == "conj"} == {"left"}


def test_a_third_treebank_joins_the_list():
    texts = [
        treebank(lemmatised(cited(stems, ending)), text)
        for text, (stems, ending) in enumerate([(STEMS, "ly"), (STEMS[:20], ""), (STEMS[10:], "")])
    ]
    (finding,) = findings(*texts)
    assert [variant.treebanks for variant in finding.variants] == [["text-1"], ["text-2", "text-3"]]
    assert len(finding.word_list) == len(STEMS)


def test_one_word_of_the_target_does_not_overrule_the_source():
    suppletive = dict(zip(STEMS, VOCABULARY["other"], strict=True))
    rare = STEMS[0]
    target = lemmatised(suppletive) | lemmatised({rare: suppletive[rare]}, times=1)
    source, target = pair(lemmatised({stem: stem for stem in STEMS}), target)
    lemmas = dict(cells(repaired(source, target), "form", "lemma"))
    assert {stem: lemmas[stem] for stem in STEMS} == suppletive | {rare: rare}


def test_a_table_spares_a_use_that_is_rare_in_the_target_and_common_in_the_source():
    conjunct = and_then("left PART 2 conj")
    source = lemmatised({"left": "left"}, 30) | {conjunct: 30}
    target = lemmatised({"left": "leave"}, 120) | {conjunct: 8}
    words = cells(repaired(*pair(source, target)), "lemma", "deprel")
    assert {lemma for lemma, label in words if label == "conj"} == {"left"}
