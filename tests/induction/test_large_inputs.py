"""A large treebank is learned from through a sample, which loses neither shared sentences nor true counts."""

from functools import partial

import harmonize
from harmonize.induction import suggest
from harmonize.induction.reading import Text, samples
from harmonize.induction.settings import RepairSettings
from harmonize.treebank.identity import occurs_in
from tests.comparison.planted import and_then, corpus, treebank

OLD, NEW = (and_then("in ADP 5 case", f"{{noun}} NOUN 2 {label}") for label in ("nmod", "obl"))
WORDS = 5  # in each of these sentences


def sharing(sentences):
    """Two treebanks of 400 sentences of their own, and some that both have."""
    return [
        treebank({template: 400}, text, ordinary={}) + treebank({template: sentences}, 2, ordinary={})
        for text, template in enumerate((OLD, NEW))
    ]


def thinned(texts, words):
    return samples([Text.of_table(table, "t") for table in corpus(*texts).tables], words)


def test_shared_sentences_are_thinned_last():
    source, target = thinned(sharing(60), 100 * WORDS)
    assert (source.sentences, target.sentences, occurs_in(source, [target]).sum()) == (100, 100, 60)


def test_if_they_are_too_many_both_keep_the_same_ones_and_some_ordinary_text():
    source, target = thinned(sharing(300), 100 * WORDS)
    assert (source.sentences, occurs_in(source, [target]).sum()) == (125, 100)


def test_the_counts_are_those_of_the_whole_source(monkeypatch):
    monkeypatch.setattr(suggest, "RepairSettings", partial(RepairSettings, sample_words=100 * WORDS))
    source, target = sharing(60)
    result = harmonize.suggest(source, target)
    (rule,) = result.summary
    assert (rule["words"], result.shared_sentences) == (460, 60)
    assert harmonize.convert(source, result.yaml).rules[0].words == 460
    assert "Changes 460 word(s). In the sample" in result.yaml
