import shutil
from pathlib import Path

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.treebank.fetch import cached_treebank
from harmonize.treebank.folders import files_by_split, split_of
from harmonize.treebank.naming import find_treebanks, one_treebank
from tests.helpers import NORTH, SOUTH, cli, sentence, write


def text(name):
    return "".join(sentence(f"{name}{number} X 0 root") for number in range(6))


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("cs_pdt-ud-train-c.conllu", "train"),
        ("xx_test-ud-dev.conllu.gz", "dev"),
        ("Train.conllu", "train"),
        ("TEST.CONLL", "test"),
        ("train2.conllu", "train"),
        ("news_validation.conllu", "dev"),
        ("latest.conllu", None),
        ("testament.conllu", None),
        ("train+dev.conllu", None),
    ],
)
def test_a_files_split(name, split):
    assert split_of(Path("test", name)) == split


def test_no_file_is_left_out_of_the_splits_in_silence():
    train, more, test, extra = map(Path, ("Train.conllu", "train2.conllu", "Test.conll", "extra.conllu"))
    assert files_by_split([train, more, test]) == {"train": [train, more], "test": [test]}
    assert files_by_split([extra]) == {}
    with pytest.raises(HarmonizeError, match=r"extra\.conllu: its name does not say"):
        files_by_split([train, extra])


@pytest.mark.parametrize(
    ("copy", "content"),
    [
        ("xx_a-ud-train.fixed.conllu", "b"),
        ("xx_a-ud-train (1).conllu", "b"),
        ("xx_a-ud-train.conll", "b"),
        ("xx_a-ud-train2.conllu", "a"),
        ("parsed.conllu", "a"),
    ],
)
def test_a_copy_beside_its_original_is_not_pooled(copy, content):
    write("UD_X-A/xx_a-ud-train.conllu", text("a"))
    write(f"UD_X-A/{copy}", text(content))
    with pytest.raises(HarmonizeError, match="two versions of one file"):
        find_treebanks("UD_X-A")


def test_parts_and_conll_files_are_pooled():
    names = ("train.conllu", "train2.conllu", "news.conllu", "news-sport.conll", "news.test.conllu")
    for name in names:
        write(f"t/{name}", text(name))
    assert one_treebank("t").read().sentences == 6 * len(names)


def test_every_command_finds_a_fetched_treebank_by_name():
    for folder in (NORTH, SOUTH):
        shutil.copytree(folder, cached_treebank(folder.name, "2.5"))
    north, south = "UD_Synthetic-North", "Synthetic-South"
    assert harmonize.detect([north, south]).constructions
    assert harmonize.search("{w: {}}", south).hits[0].treebank == south
    assert harmonize.evaluate(south, south).las == 100
    cli("convert", "-r", "la_cc", north, "-o", "out")
    assert len(list(Path("out").glob("*.conllu"))) == 2
    with pytest.raises(HarmonizeError, match="with -o"):
        harmonize.convert(north, "la_cc", in_place=True)


def test_a_name_never_picks_a_release_in_silence():
    with pytest.raises(HarmonizeError, match="run 'harmonize fetch X-A'"):
        one_treebank("X-A")
    for release in ("2.5", "2.17"):
        write(cached_treebank("X-A", release) / "xx_a-ud-test.conllu", sentence(f"{release} X 0 root"))
    with pytest.raises(HarmonizeError, match=r"write X-A@2\.17 or X-A@2\.5"):
        one_treebank("X-A")
    assert one_treebank("X-A@2.17").read()["form"].texts() == ["2.17"]


def test_splits_that_overlap_and_documents_with_one_heading_are_pooled():
    for name in ("train", "test"):
        write(f"splits/{name}.conllu", text("a"))
        write(f"documents/{name[1:]}.conllu", sentence("heading X 0 root"))
    assert [len(each.files) for each in find_treebanks(["splits", "documents"])] == [2, 2]


def test_a_copy_that_is_named_beside_a_third_treebank_is_compared_and_not_pooled():
    names = ("xx_a-ud-dev.conllu", "xx_a-ud-dev.fixed.conllu", "xx_b-ud-dev.conllu")
    assert [len(each.files) for each in find_treebanks([write(name, text("a")) for name in names])] == [
        1,
        1,
        1,
    ]
