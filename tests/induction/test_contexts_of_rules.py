"""A rule's context loses the conditions that do nothing, and gains the exceptions that the target shows."""

from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.comparison.sites import Condition
from harmonize.induction.exceptions import without_exceptions
from harmonize.induction.simplifying import simplified
from tests.comparison.planted import and_then, dispute, pair

NOUNS = Condition("word.upos", ("NOUN",))


def phrase(word, label, head=2):
    return and_then("in ADP 5 case", f"{word} NOUN {head} {label}")


def test_beside_a_list_of_words_a_condition_stays_only_if_it_leaves_something_out():
    under_nouns = {phrase("home", "nmod", head=3): 40}
    whole = dispute(
        pair({phrase("home", "nmod"): 40} | under_nouns, {phrase("home", "obl"): 40} | under_nouns)
    )
    needed = Condition("word.form", ("home",)), Condition("head.upos", ("VERB",))
    assert simplified(whole.within(*needed, Condition("word.shape", ("plain",))), whole).context == needed


def test_an_exception_goes_if_the_target_makes_the_change_there_too():
    def context(label_of_names):
        source = {phrase("{noun}", "nmod"): 60, phrase("{name}", "nmod"): 60}
        whole = dispute(pair(source, {phrase("{noun}", "obl"): 60, phrase("{name}", label_of_names): 60}))
        return simplified(whole.within(NOUNS, Condition("word.shape", ("plain",))), whole).context

    assert (context("obl"), len(context("nmod"))) == ((NOUNS,), 2)


def test_a_word_that_the_target_has_often_and_never_in_the_new_way_is_excepted():
    source = {phrase("{det}s", "nmod"): 100, phrase("sir", "nmod"): 10}
    target = {phrase("{det}s", "obl"): 100, and_then("sir NOUN 2 vocative"): 20}
    assert without_exceptions(dispute(pair(source, target))).context == (
        Condition("word.form", ("sir",), True),
    )


def adding_singular(source, target):
    texts = pair(*({and_then(word): size for word, size in each.items()} for each in (source, target)))
    return without_exceptions(dispute(texts, choice=FeatureChoice("Number"), old="_", new="Sing")).context


def test_so_is_a_form_to_which_the_target_gives_another_value():
    source = {"{name} PROPN 2 iobj": 100, "Alps PROPN 2 iobj": 5}
    target = {"{name} PROPN 2 iobj feats=Number=Sing": 100, "Alps PROPN 2 iobj feats=Number=Plur": 8}
    assert adding_singular(source, target) == (Condition("word.form", ("Alps",), True),)


def test_and_a_use_in_which_the_target_does_not_give_the_value():
    source = {"{name} PROPN 2 iobj": 100, "{other} PROPN 2 vocative": 20}
    target = {"{name} PROPN 2 iobj feats=Number=Sing": 100, "{stem} PROPN 2 vocative": 20}
    assert adding_singular(source, target) == (Condition("word.udeprel", ("vocative",), True),)
