"""The commands ``train`` and ``parse``."""

from pathlib import Path

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.experiments.shortcuts import pair_spec
from harmonize.parsers.fast.files import parse, train_parser
from tests.experiments.common import NORTH_TEST, fast
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, cli, sentence, write

STORED = Path(__file__).parents[1] / "stored"


def test_train_and_parse_give_the_experiments_model_and_score():
    result = harmonize.run_experiment(fast(pair_spec(NORTH, SOUTH), tags=["predicted"]), export_models="m")
    cli("train", NORTH, "-o", "north.fast")
    assert Path("north.fast").read_bytes() == next(Path("m").glob("*.fast")).read_bytes()
    parsed = cli("parse", "north.fast", "-", input=SOUTH_TEST.read_bytes()).out
    assert harmonize.evaluate(SOUTH_TEST, parsed).las == result.scores[0]["las"]


def test_parsing_fills_in_the_tree_and_keeps_every_other_byte():
    train_parser(sentence("a DET 2 det / b NOUN 0 root") * 5, "m")
    text = "# text = ab\r\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\r\n1\ta\tl\t{}\tx\t_\t{}\t{}\t_\tK=v\r\n"
    text += "2\tb\t_\t{}\t_\t_\t{}\t{}\t_\t_\r\n\r\n"
    assert parse("m", text.format(*"______")) == text.format("DET", 2, "det", "NOUN", 0, "root")


def test_a_model_for_gold_tags_refuses_untagged_text():
    train_parser(NORTH_TEST, "m", tags="gold")
    with pytest.raises(HarmonizeError, match=r"in\.conllu:1: this sentence has a word without UPOS"):
        parse("m", write("in.conllu", sentence("a _ _ _")), output="out.conllu")
    assert not Path("out.conllu").exists()


def test_neither_replaces_a_file_of_another_kind_or_an_input():
    data = write("a.conllu", NORTH_TEST.read_text())
    for _ in range(2):
        train_parser(data, "m")
        parse("m", data, output="out.conllu")
    with pytest.raises(HarmonizeError, match="is not a model"):
        train_parser(data, "out.conllu")
    for output in (data, "m"):
        with pytest.raises(HarmonizeError, match="is also an input"):
            parse("m", data, output=output, force=True)


def test_a_folder_without_a_train_file_is_not_trained_on():
    write("UD_X-A/xx_a-ud-test.conllu", NORTH_TEST.read_text())
    with pytest.raises(HarmonizeError, match="has no train file"):
        train_parser("UD_X-A", "m")
    assert train_parser("UD_X-A/xx_a-ud-test.conllu", "m") > 1000


def test_a_stored_model_still_parses_as_it_did():
    parsed = parse(STORED / "model-1.fast", NORTH_TEST)
    assert round(harmonize.evaluate(NORTH_TEST, parsed).las, 2) == 57.66
