"""What the learner reads of a target that is large, partly blank, or has a test file."""

import re
from functools import partial

import numpy as np
import pytest

import harmonize
from harmonize.induction.reading import Text, samples
from harmonize.induction.settings import RepairSettings
from harmonize.treebank.identity import sentence_identities
from harmonize.treebank.reader import read
from tests.helpers import NORTH, SOUTH

NORTH_TRAIN, SOUTH_TRAIN = NORTH / "qsy_north-ud-train.conllu", SOUTH / "qsy_south-ud-train.conllu"


def test_thinning_keeps_the_sentences_that_two_treebanks_share():
    north, south = read([NORTH_TRAIN]), read([SOUTH_TRAIN])
    shared = north.take(np.arange(0, north.sentences, 10))
    texts = [Text.of_table(north, "source"), Text("target", lambda: [south, shared])]
    for sample in samples(texts, words=len(north) // 3):
        assert len(sample) < len(north) // 2
        assert set(sentence_identities(shared)) <= set(sentence_identities(sample))


def test_the_stated_counts_are_those_of_the_whole_source(monkeypatch):
    monkeypatch.setattr(
        "harmonize.induction.suggest.RepairSettings", partial(RepairSettings, sample_words=2_000)
    )
    result = harmonize.suggest(NORTH_TRAIN, SOUTH_TRAIN)
    changed = [rule.words for rule in harmonize.convert(NORTH_TRAIN, result.rules).rules]
    assert changed and [row["words"] for row in result.rows()] == changed


@pytest.mark.parametrize("column", ["upos", "deprel"])
def test_a_blank_in_the_target_is_not_learned(column):
    before = {"upos": 3, "deprel": 7}[column]
    blanked = re.sub(rf"(?m)^((?:[^\t\n]*\t){{{before}}})[^\t]*", r"\1_", SOUTH_TRAIN.read_text())
    rules = harmonize.suggest(NORTH_TRAIN, blanked).rules
    assert "_" not in read([harmonize.convert(NORTH_TRAIN, rules).output.encode()])[column].counts()


def test_the_targets_test_file_is_read_only_on_request():
    def files_read(**options):
        return {
            file
            for seen in harmonize.suggest(NORTH, SOUTH, **options).rules.learned_from
            for file in seen.files
        }

    assert files_read(use_test=True) - files_read() == {"qsy_south-ud-test.conllu"}
