"""Each control, on a dispute that it must stop and on a near one that it must let through."""

from dataclasses import replace

import pytest

from harmonize.comparison.arrival import words_arrive
from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.comparison.choices.label import SubtypeChoice
from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.controls import Rejected, controlled
from harmonize.comparison.significance import could_be_significant, evidence
from harmonize.comparison.sites import Condition
from harmonize.comparison.statistics import g_statistic
from tests.comparison.planted import CLAUSE, VOCABULARY, and_then, blanked, dispute, pair, treebank


def assert_rejected(case, reason):
    with pytest.raises(Rejected, match=reason):
        controlled(case)


def size(case):
    return len(controlled(case).members)


def phrase(label, word="{noun}", *more):
    """A clause with a prepositional phrase, whose noun is word 5."""
    return and_then("in ADP 5 case", f"{word} NOUN 2 {label}", *more)


NMOD, OBL = phrase("nmod"), phrase("obl")
OTHER_NMOD = "{name} PROPN 2 nmod / {noun} NOUN 3 nsubj / {verb} VERB 0 root"


def test_a_few_cases_may_be_chance():
    assert_rejected(dispute(pair({NMOD: 8}, {OBL: 8})), "rule out chance")
    assert size(dispute(pair({NMOD: 40}, {OBL: 40}))) == 40


def test_a_cell_that_was_picked_from_many_costs_evidence():
    def retagging(words):
        """Some words trade their tags among many that agree, so only their own cells disagree."""

        def templates(first_tag, second_tag):
            tagged = [f"{form} {first_tag}" for form in VOCABULARY["adj"][:words]]
            tagged += [f"{form} {second_tag}" for form in VOCABULARY["stem"][:words]]
            agreeing = {and_then("{prep} PART 2 dep"): 60, and_then("{det} INTJ 2 dep"): 60}
            return {and_then(f"{word} 2 dep"): 30 // words for word in tagged} | agreeing

        texts = pair(templates("PART", "INTJ"), templates("INTJ", "PART"))
        return dispute(texts, choice=TagChoice(), old="PART", new="INTJ")

    few, many = retagging(3), retagging(15)
    assert few.confirmed.sum() == many.confirmed.sum() == 30
    assert (could_be_significant(few), could_be_significant(many)) == (True, False)


def test_but_nothing_is_picked_where_every_cell_disagrees():
    source, target = (
        {and_then("{prep} ADP 5 case", f"{{stem}} NOUN 2 {label}"): 60} for label in ("nmod", "obl")
    )
    assert size(dispute(pair(source, target))) == 60


def test_as_few_are_enough_in_shared_sentences():
    assert size(dispute([treebank({NMOD: 8}), treebank({OBL: 8})])) == 8


def test_a_words_weight_grows_with_the_root_of_its_frequency():
    source, target = ({phrase(label, "home"): 100, phrase(label, "work"): 4} for label in ("nmod", "obl"))
    case = dispute([treebank(source), treebank(target)])
    is_frequent = case.sites.column("word.form", case.members).holds("home")
    assert case.weights[is_frequent].sum() / case.weights[~is_frequent].sum() == pytest.approx(5, rel=0.15)


def test_the_evidence_is_the_g_statistic_of_the_like_cases():
    case = dispute(pair({NMOD: 40}, {OBL: 25}))
    independent = case.sites.independent
    ours, theirs = independent[case.members].sum(), independent[case.witnesses].sum()
    assert (len(case.members), len(case.witnesses)) == (40, 25)
    assert evidence(case) == pytest.approx(g_statistic(ours, 0, 0, theirs))


def test_a_context_pays_for_what_it_names_and_most_for_words():
    texts = pair({phrase("nmod", "home"): 40}, {phrase("obl", "home"): 40})
    contexts = ((), [Condition("word.upos", ("NOUN",))], [Condition("word.form", ("home",))])
    plain, by_tag, by_word = (evidence(dispute(texts, *context)) for context in contexts)
    assert plain > by_tag > by_word


def test_a_habit_that_the_source_often_breaks_needs_more_evidence():
    assert size(dispute(pair({NMOD: 40}, {OBL: 40}))) == 40
    assert_rejected(dispute(pair({NMOD: 40, OBL: 30}, {OBL: 40})), "rule out chance")


def test_a_phrase_that_a_document_repeats_is_one_decision():
    def texts(verb):
        templates = ({phrase(label, "home").replace("{verb}", verb): 60} for label in ("nmod", "obl"))
        return pair(*templates, ordinary={CLAUSE: 120}, shuffled=False)

    assert_rejected(dispute(texts("went")), "rule out chance")
    assert size(dispute(texts("{verb}"))) == 60


@pytest.mark.parametrize("clumped", [0, 1], ids=["source", "target"])
def test_one_documents_habit_is_no_convention(clumped):
    texts = [
        treebank({template: 40}, text, ordinary={CLAUSE: 240}, shuffled=text != clumped)
        for text, template in enumerate((NMOD, OBL))
    ]
    assert_rejected(dispute(texts), "one or two stretches")


def test_a_few_like_cases_do_not_speak_for_many_unlike_ones():
    unlike = and_then("{other} NUM 3 nmod")
    assert_rejected(
        dispute(pair({phrase("nmod", "{adv}"): 80, unlike: 320}, {phrase("obl", "{adv}"): 80})),
        "like cases for few",
    )


@pytest.mark.parametrize("with_subject", ["nmod", "obl"])
def test_cases_with_other_dependents_are_another_construction(with_subject):
    source, target = (
        {phrase(label, "{noun}", *["{name} PROPN 5 nsubj"] * (label == with_subject)): 40}
        for label in ("nmod", "obl")
    )
    assert_rejected(dispute(pair(source, target)), "another construction: .* nsubj dependent")


def test_a_dependent_that_only_one_treebank_uses_tells_nothing():
    source, target = phrase("nmod", "{noun}", "ge NOUN 5 dep"), phrase("obl", "{noun}", "ge NOUN 5 clf")
    assert size(dispute(pair({source: 40}, {target: 40}))) == 40


def test_one_spelling_among_other_neighbours_is_another_word():
    def that(tag, following):
        return {and_then(f"that {tag} 2 dep", f"{{stem}} {following} 2 conj"): 40}

    def retagging(following):
        texts = pair(that("PRON", "VERB"), that("SCONJ", following))
        return dispute(texts, choice=TagChoice(), old="PRON", new="SCONJ")

    assert_rejected(retagging("NUM"), "the next word has other tags")
    assert size(retagging("VERB")) == 40


def test_a_kind_of_site_that_the_target_never_shows_is_left_alone():
    unshown = and_then("{other} NOUN 3 nmod")
    case = dispute(pair({NMOD: 60, unshown: 20}, {OBL: 60, OTHER_NMOD: 10}))
    assert (len(case.members), size(case)) == (80, 60)


def test_a_feature_that_the_target_never_annotates_makes_no_other_kind():
    definite = and_then("in ADP 5 case", "{other} NOUN 2 nmod feats=Definite=Def")
    assert size(dispute(pair({NMOD: 60, definite: 20}, {OBL: 60, OTHER_NMOD: 10}))) == 80


def test_nor_does_a_tag_that_the_target_changes_on_the_same_words():
    source = {NMOD: 60, and_then("in ADP 5 case", "home ADV 2 nmod"): 20}
    assert size(dispute(pair(source, {OBL: 60, phrase("obl", "home"): 20, OTHER_NMOD: 10}))) == 80


def test_a_label_that_the_target_never_uses_is_renamed_everywhere():
    assert size(dispute(pair({NMOD: 60, and_then("{other} NOUN 3 nmod"): 20}, {OBL: 60}))) == 80


def test_but_a_subtype_that_it_always_has_is_no_renaming():
    source, target = {phrase("obl"): 60, and_then("{other} NOUN 3 obl"): 20}, {phrase("obl:arg"): 60}
    assert size(dispute(pair(source, target), choice=SubtypeChoice(), old="obl", new="obl:arg")) == 60


def test_two_words_do_not_vouch_for_others():
    source = {phrase("nmod", "home"): 30, phrase("nmod", "work"): 30, and_then("{other} NUM 3 nmod"): 6}
    case = controlled(dispute(pair(source, {phrase("obl", "home"): 30, phrase("obl", "work"): 30})))
    assert [set(condition.values) for condition in case.context] == [{"home", "work"}]
    assert len(case.members) == 60


@pytest.mark.parametrize("elsewhere", [0, 60], ids=["absent", "annotated otherwise"])
def test_the_changed_words_must_turn_up_with_the_new_outcome(elsewhere):
    target = {phrase("obl", "{other}"): 60, CLAUSE.replace("{noun}", "{stem}"): elsewhere}
    assert_rejected(dispute(pair({phrase("nmod", "{stem}"): 60}, target)), "does not show the same words")


def test_blanked_words_cannot_be_followed_so_they_need_more_evidence():
    def without_words(sentences):
        texts = pair({NMOD: sentences}, {OBL: sentences})
        return dispute([blanked(text, "form", "lemma") for text in texts])

    assert_rejected(without_words(25), "does not show the same words")
    assert size(without_words(60)) == 60


def test_a_feature_of_the_shared_words_must_hold_for_the_targets_other_words_too():
    def adding_number(feats_of_others):
        source = {and_then("{stem} PROPN 2 iobj"): 90}
        target = {
            and_then("{stem} PROPN 2 iobj feats=Number=Sing"): 90,
            and_then(f"{{other}} PROPN 2 iobj feats={feats_of_others}"): 90,
        }
        return dispute(pair(source, target), choice=FeatureChoice("Number"), old="_", new="Sing")

    assert size(adding_number("Number=Sing")) == 90
    assert_rejected(adding_number("_"), "not for all of their kind")
    assert_rejected(adding_number("Number=Plur"), "not for all of their kind")


def retagging_by_ending(source, target, *endings):
    """Each treebank is given as the numbers of words such as '{stem}li NOUN'."""
    templates = ({and_then(f"{word} 2 iobj"): n for word, n in each.items()} for each in (source, target))
    # Endings have two letters only in a vocabulary of some size.
    texts = pair(*templates, ordinary={CLAUSE.replace("{noun}", "{rare}"): 200})
    return dispute(texts, Condition("word.ending", endings), choice=TagChoice(), old="X", new="PROPN")


def test_an_ending_must_decide_the_outcome_in_the_target():
    source = {"{adv}li X": 150, "{adv}ng X": 150}
    target = {"{adv}li PROPN": 150, "{adv}ng PROPN": 150}
    assert size(retagging_by_ending(source, target, "li", "ng")) == 300
    target["{prep}ng X"] = 80
    assert controlled(retagging_by_ending(source, target, "li", "ng")).context[0].values == ("li",)
    assert_rejected(retagging_by_ending(source, target, "ng"), "decide nothing in the target")


def test_what_a_control_leaves_must_be_enough_by_itself():
    source = {"{prep}li X": 8, "{adv}ng X": 150}
    target = {"{prep}li PROPN": 8, "{adv}ng PROPN": 150}
    assert size(retagging_by_ending(source, target, "li", "ng")) == 158
    target["{prep}ng X"] = 80
    assert_rejected(retagging_by_ending(source, target, "li", "ng"), "rule out chance")


def test_one_frequent_word_cannot_arrive_for_the_others():
    """Only "of" has the new label in the target, and far more often than the change would give it."""
    others = {and_then("{prep} X 2 dep"): 30}
    source = others | {and_then("of X 2 dep"): 60, and_then("of ADP 3 mark"): 600}
    case = dispute(pair(source, others | {and_then("of X 2 obl"): 200}), old="dep", new="obl")
    assert not words_arrive(case, "word")
    case.comparison.settings = replace(case.settings, most_credited=1000)
    assert words_arrive(case, "word")


def test_some_ending_fits_any_handful_of_words():
    def retagging(sentences):
        return retagging_by_ending({"{prep}li X": sentences}, {"{prep}li PROPN": sentences}, "li")

    assert_rejected(retagging(16), "the target has few of them")
    assert size(retagging(40)) == 40


def test_a_value_is_not_overruled_by_a_word_that_is_only_spelt_alike():
    source = {and_then("{adv} VERB 2 conj feats=Tense=Pres"): 60}
    target = {and_then("{adv} VERB 2 conj feats=Tense=Past", "{noun} NOUN 4 nsubj"): 60}
    case = dispute(pair(source, target), choice=FeatureChoice("Tense"), old="Pres", new="Past")
    assert_rejected(case, "only spelt alike")


def test_an_ending_that_covers_few_of_the_cases_stands_in_for_something_else():
    source, target = ({f"{{adv}}li {tag}": 60, f"{{adj}} {tag}": 120} for tag in ("X", "PROPN"))
    assert_rejected(retagging_by_ending(source, target, "li"), "stand in for another condition")
