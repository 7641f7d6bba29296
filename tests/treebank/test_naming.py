import pytest

from harmonize import HarmonizeError
from harmonize.treebank.naming import find_treebanks, treebanks_to_compare
from tests.helpers import sentence, write


def make(*names):
    return [write(name, sentence("a X 0 root")) for name in names]


def described(treebanks):
    return [(treebank.name, treebank.language, len(treebank.files)) for treebank in treebanks]


def test_a_release_is_named_by_its_folders_and_splits_are_pooled():
    make(
        "r/UD_Old_X-A/xx_a-ud-dev.conllu", "r/UD_Old_X-A/xx_a-ud-test.conllu", "r/UD_Y-B/yy_b-ud-test.conllu"
    )
    assert described(find_treebanks("r")) == [("Old_X-A", "Old_X", 2), ("Y-B", "Y", 1)]


def test_loose_files_are_named_by_prefix_and_join_their_language():
    files = make("xx_a-ud-dev.conllu", "xx_a-ud-test.conllu", "UD_X-B/xx_b-ud-test.conllu", "mine.conllu")
    assert described(find_treebanks(files)) == [("xx_a", "X", 2), ("X-B", "X", 1), ("mine", "X", 1)]


@pytest.mark.parametrize(
    "names",
    [
        ("xx_a-ud-dev.conllu", "xx_a-ud-test.conllu"),
        ("1/UD_X-A/xx_a-ud-dev.conllu", "2/UD_X-A/xx_a-ud-dev.conllu"),
    ],
)
def test_arguments_of_one_treebank_are_compared_with_each_other(names):
    treebanks, unpooled = treebanks_to_compare(make(*names))
    assert unpooled
    assert tuple(treebank.name for treebank in treebanks) == names


def test_two_releases_beside_a_third_treebank_are_not_pooled():
    files = make("1/UD_X-A/xx_a-ud-dev.conllu", "2/UD_X-A/xx_a-ud-dev.conllu", "UD_X-B/xx_b-ud-dev.conllu")
    assert [len(treebank.files) for treebank in find_treebanks(files)] == [1, 1, 1]


def test_a_file_beside_its_compressed_copy_is_not_counted_twice():
    make("t/a.conllu", "t/a.conllu.gz")
    with pytest.raises(HarmonizeError, match="two versions of one file"):
        find_treebanks("t")
