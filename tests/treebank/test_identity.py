import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.treebank.identity import Seen, occurs_in
from harmonize.treebank.reader import read
from harmonize.yamltree import dump_yaml
from tests.helpers import sentence, write

KNOWN = sentence("do AUX 0 root / n't PART 1 advmod") + sentence("_ DET 2 det / _ NOUN 0 root")
ASKED = {
    "don't VERB 0 root": True,
    "do AUX 0 root": False,
    "_ DET 2 nmod / _ NOUN 0 root": True,
    "_ ADJ 2 amod / _ NOUN 0 root": False,
    "_ DET 0 root / _ NOUN 1 det": False,
}


def test_a_sentence_is_known_by_its_letters_or_else_by_its_tags_and_heads():
    known, asked = read([write("t/dev.conllu", KNOWN)]), read(["".join(map(sentence, ASKED)).encode()])
    record = Seen.of(known, "X-A").to_data()
    file = dump_yaml({"rules": [], "learned_from": [record]}) + "\n"
    (seen,) = harmonize.load_rules([file, "zh_clf"]).learned_from
    assert seen.includes(asked).tolist() == occurs_in(asked, [known]).tolist() == list(ASKED.values())
    # Rule files store these, so they must never change.
    assert record == {"treebank": "X-A", "files": ["dev.conllu"], "sentences": "sqbn9ort0+oc6A=="}


def test_damaged_fingerprints_are_refused():
    with pytest.raises(HarmonizeError, match=":2: these fingerprints are damaged"):
        harmonize.load_rules("rules: []\nlearned_from: {treebank: t, sentences: AAAA}\n")
