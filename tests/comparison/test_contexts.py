"""The search for the simplest context that sets some sites apart."""

import random

import numpy as np

from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.contexts import find_contexts, narrowed
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition
from tests.comparison.planted import VOCABULARY, corpus
from tests.helpers import sentence

PROPERTIES = ["word.form", "word.ending", "word.xpos", "word.feats.Case", "word.upos"]
WORDS = VOCABULARY["rare"]


def contexts(disputed, agreed, **settings):
    """Each site is a sentence of one word, given as 'FORM UPOS [column=value]'."""
    words = [word.split(" ") for word in (*disputed, *agreed)]
    # Endings have two letters only in a vocabulary of some size.
    others = [[form, "X"] for form in WORDS]
    text = "".join(sentence(" ".join([*word[:2], "0 root", *word[2:]])) for word in words + others)
    sites, chosen = TagChoice().sites(corpus(text)), np.arange(len(words))
    weights = np.where(chosen < len(disputed), 1.0, -1.0)
    return [
        {each.property: ("not",) * each.negated + tuple(sorted(each.values)) for each in context}
        for context in find_contexts(sites, chosen, weights, PROPERTIES, Settings(**settings))
    ]


def words(first, count, rest):
    return [f"{form}{rest}" for form in WORDS[first : first + count]]


def test_without_exceptions_there_is_no_condition():
    assert contexts(words(0, 30, " NOUN"), []) == [{}]
    assert contexts(words(0, 30, " NOUN"), words(30, 1, " VERB")) == [{}]


def test_a_tag_beats_an_xpos_an_ending_and_a_list_of_the_same_words():
    disputed, agreed = words(0, 8, "li NOUN xpos=N") * 4, words(8, 8, "ng VERB xpos=V") * 4
    assert contexts(disputed, agreed) == [{"word.upos": ("NOUN",)}]


def test_two_conditions_are_found_within_the_limit():
    disputed = words(0, 30, " NOUN feats=Case=Gen")
    agreed = words(30, 30, " NOUN feats=Case=Loc") + words(60, 30, " VERB feats=Case=Gen")
    assert contexts(disputed, agreed) == [{"word.upos": ("NOUN",), "word.feats.Case": ("Gen",)}]
    assert contexts(disputed, agreed, max_conditions=1) == []


def test_an_impure_context_is_not_offered():
    assert contexts(words(0, 40, " NOUN"), words(40, 10, " NOUN") + words(50, 60, " VERB")) == []


def test_an_ending_needs_several_words():
    agreed = words(100, 60, " NOUN")
    assert contexts(words(0, 20, "li NOUN"), agreed) == [{"word.ending": ("li",)}]
    few = ["ali NOUN", "eli NOUN", "oli NOUN"] * 4
    assert contexts(few, agreed) == [{"word.form": ("ali", "eli", "oli")}]


def test_a_word_that_occurs_once_is_never_named():
    assert contexts(["home NOUN"] * 10 + ["once NOUN"], words(0, 5, " NOUN") * 400) == [
        {"word.form": ("home",)}
    ]


def test_slips_get_no_condition_of_their_own_but_exceptions_do():
    genitives, locatives = words(0, 200, " NOUN feats=Case=Gen"), ["a NOUN feats=Case=Loc"] * 60
    assert contexts(genitives + locatives[:45], locatives[45:]) == [{}]
    assert contexts(genitives + locatives[:5], locatives[45:]) != [{}]


def test_a_list_of_many_exceptions_is_no_context_as_unseen_words_would_be_exceptions_too():
    agreed = words(60, 4, " NOUN")
    assert contexts(words(0, 60, " NOUN"), agreed * 10) == []
    assert contexts(words(0, 60, " NOUN") + words(64, 130, " NOUN"), agreed[:1] * 10) == [
        {"word.form": ("not", WORDS[60])}
    ]


def test_random_disputes_have_no_context():
    for seed in range(10):
        chance = random.Random(seed)
        sites = [f"{chance.choice(WORDS[:60])} {chance.choice(['NOUN', 'VERB'])}" for _ in range(200)]
        assert contexts(sites[:60], sites[60:]) == []


def test_conditions_on_one_property_become_one():
    def both(*conditions):
        (result,) = narrowed(
            (), (Condition("word.form", tuple(each), negated) for each, negated in conditions)
        )
        return "".join(result.values), result.negated

    assert both(("abc", False), ("bcd", False)) == ("bc", False)
    assert both(("abc", False), ("c", True)) == both(("c", True), ("abc", False)) == ("ab", False)
    assert both(("a", True), ("b", True)) == ("ab", True)
