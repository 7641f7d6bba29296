"""A context means the same to the engine, to the matcher and to a reader."""

import json
import random

import numpy as np
import pytest

from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sampling import even_sample
from harmonize.comparison.sites import Condition
from harmonize.comparison.wording import noun_phrase
from tests.comparison.planted import VOCABULARY, corpus, matches
from tests.helpers import sentence

FORMS = ["Oslo", "7a", "etc.", "etch", "why?", *VOCABULARY["rare"][:100]]


def random_tree(chance):
    order = chance.sample(range(1, 7), 6)
    heads = {word: chance.choice(order[:place]) if place else 0 for place, word in enumerate(order)}
    words = []
    for word in sorted(heads):
        form, tag = chance.choice(chance.choice([FORMS[:5], FORMS])), chance.choice(["NOUN", "VERB"])
        label = chance.choice(["case", "det", "obj", "obj"]) if heads[word] else "root"
        words.append(f"{form} {tag} {heads[word]} {label} feats={chance.choice(['_', 'Case=Gen'])}")
    return sentence(" / ".join(words))


TEXT = "".join(random_tree(random.Random(seed)) for seed in range(100))
CONDITIONS = [
    ("word.side.head", "before"),
    ("word.distance.head", "adjacent"),
    ("word.has.det", "yes"),
    ("word.has.any", "no"),
    ("word.shape", "capitalised", "digits"),
    ("word.shape", "plain"),
    ("word.ending", "c."),
    ("word.feats.Case", "_"),
    ("head.upos", "VERB"),
    ("head.upos", "VERB", ABSENT),
    ("previous.upos", "NOUN"),
    ("next.upos", ABSENT),
]


@pytest.mark.parametrize("negated", [False, True], ids=["is", "is not"])
@pytest.mark.parametrize("test", CONDITIONS, ids=" ".join)
def test_a_pattern_matches_the_sites_that_meet_its_condition(test, negated):
    sites, context = TagChoice().sites(corpus(TEXT)), [Condition(test[0], test[1:], negated)]
    if test[0].endswith(".head"):  # a word's place is only ever asked of words that have a head
        context.append(Condition("head.upos", ("NOUN", "VERB")))
    pattern = PatternDraft({"word": {}})
    for condition in context:
        pattern.require(condition)
    pattern.match_each_site_once()
    expected = sites.meet(context, np.arange(len(sites))).sum()
    assert 0 < matches(json.dumps(pattern.data()), TEXT) == expected < len(sites)


@pytest.mark.parametrize(
    ("test", "positive", "negative"),
    [
        (("word.upos", "NOUN", "PRON"), "NOUN or PRON", "words not tagged NOUN or PRON"),
        (("word.form", "so"), '"so"', 'words (except "so")'),
        (("word.udeprel", "det"), "words labelled det", "words not labelled det"),
        (("word.ending", "li"), "words ending in -li", "words not ending in -li"),
        (("word.has.case", "yes"), "words with a case dependent", "words with no case dependent"),
        (("word.feats.Case", "Gen"), "words with Case=Gen", "words without Case=Gen"),
        (("word.feats.Case", "_"), "words without Case", "words with Case"),
        (("word.side.head", "before"), "words before their head", "words after their head"),
        (("word.distance.head", "adjacent"), "words next to their head", "words apart from their head"),
    ],
)
def test_a_condition_in_words(test, positive, negative):
    said = [noun_phrase((Condition(test[0], test[1:], negated),), "word") for negated in (False, True)]
    assert said == [positive, negative]


def test_a_sample_comes_from_all_over_the_treebank():
    (table,) = corpus(sentence("a X 0 root") * 100 + sentence("b X 0 root") * 300).tables
    assert even_sample(table, 40)["form"].counts() == {"a": 10, "b": 30}
