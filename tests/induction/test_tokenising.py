"""Learned rules that split words, or respell the parts of a multiword token."""

import re
from collections import Counter

from tests.comparison.planted import and_then, pair, repaired
from tests.helpers import cells


def words(text, *columns):
    return Counter(cells(text, *columns))


def as_one_token(text):
    """With the range line "no" over the fourth and fifth word of each sentence that has them."""
    range_line = "4-5\tno" + "\t_" * 8 + "\n"
    return re.sub(r"(?m)^(?=4\t(en|em|n)\t)", range_line, text)


def contraction(first, second):
    return and_then(f"{first} 6 case", f"{second} 6 det", "{noun} NOUN 2 obl")


def test_the_parts_of_a_split_word_keep_a_lemma_where_the_target_has_none():
    split = and_then("gim VERB 2 conj misc=SpaceAfter=No lemma=_", "me PRON 4 obj lemma=_")
    result = repaired(*pair({and_then("gimme VERB 2 conj"): 60}, {split: 45}))
    assert ("gim", "gim") in words(result, "form", "lemma")


def test_a_word_is_split_into_siblings_only_where_it_has_the_label_of_one():
    whole, heading = and_then("allso ADV 2 advmod"), and_then("allso ADV 2 parataxis", "{noun} NOUN 4 obl")
    siblings = and_then("all DET 2 obl misc=SpaceAfter=No", "so ADV 2 advmod")
    result = words(repaired(*pair({whole: 60, heading: 5}, {siblings: 45})), "form", "deprel")
    assert (result["all", "obl"], result["allso", "parataxis"]) == (60, 5)


def test_a_content_word_is_not_split_into_a_phrase_that_a_function_word_heads():
    def prepositions(label):
        split = and_then(f"there ADP 2 {label} misc=SpaceAfter=No", "of ADP 4 fixed")
        return words(repaired(*pair({and_then("thereof X 2 obl"): 60}, {split: 45})), "form")["there"]

    assert (prepositions("mark"), prepositions("obj")) == (0, 60)


def test_the_parts_of_a_token_are_spelt_as_in_the_target():
    texts = pair({contraction("en ADP", "o DET"): 60}, {contraction("em ADP", "o DET"): 45})
    result = repaired(*map(as_one_token, texts))
    assert words(result, "form", "lemma")["em", "em"] == result.count("4-5\tno\t") == 60


def test_a_token_that_the_target_cuts_into_other_words_is_not_respelt():
    texts = pair({contraction("en ADP", "o DET"): 60}, {contraction("n PART", "o DET"): 45})
    assert words(repaired(*map(as_one_token, texts)), "form")["en"] == 60
