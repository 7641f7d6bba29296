"""No figure comes from sentences that the model, or its rules, have seen."""

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.experiments.shortcuts import pair_spec
from harmonize.treebank.identity import Seen
from harmonize.treebank.reader import read
from harmonize.yamltree import dump_yaml
from tests.experiments.common import OBL, SOUTH_TRAIN, fast, first_sentences, planned, spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, cli, rule, sentence, write

LONG, SHORT = (sentence(" / ".join(["w X 0 root"] + ["w X 1 dep"] * (size - 1))) for size in (11, 10))
TWO_FILES = "conditions: {a: train.conllu}, tests: test.conllu"


def words(prefix, count):
    return "".join(sentence(f"{prefix}{number} X 0 root") for number in range(count))


def test_test_sentences_in_training_are_refused_unless_told():
    write("train.conllu", LONG + SHORT + sentence("a X 0 root"))
    write("test.conllu", SHORT + LONG + sentence("b X 0 root"))
    with pytest.raises(HarmonizeError, match=r"test.conllu:12: .*--overlap"):
        harmonize.run_experiment(spec(TWO_FILES))
    results = {
        how: harmonize.run_experiment(spec(TWO_FILES).override(overlap=how))
        for how in ("keep", "drop-test", "drop-train")
    }
    assert [result.scores[0]["words"] for result in results.values()] == [22, 11, 22]
    keep, drop_test, drop_train = (result.scores[0]["train_sha256"] for result in results.values())
    assert keep == drop_test != drop_train
    assert [(row["short"], row["long"]) for row in results["keep"].repeats] == [(1, 1)]


@pytest.mark.parametrize("count", [1, 30])
def test_one_file_of_short_sentences_cannot_be_training_and_test(count):
    path = write("short.conllu", words("w", count))
    with pytest.raises(HarmonizeError, match="That is the whole test"):
        planned(pair_spec(path, path))


def test_short_repeats_are_a_leak_once_they_are_too_many_for_chance():
    write("train.conllu", words("seen", 6))
    write("test.conllu", words("seen", 6) + words("new", 200))
    assert planned(spec(TWO_FILES))
    write("test.conllu", words("seen", 6) + words("new", 60))
    with pytest.raises(HarmonizeError, match="6 such sentences"):
        planned(spec(TWO_FILES))
    assert harmonize.run_experiment(spec(TWO_FILES).override(overlap="drop-test")).scores[0]["words"] == 60


def test_blanked_sentences_do_not_hide_a_leak():
    blanked = sentence(" / ".join(["_ X 0 root"] + ["_ X 1 dep"] * 11))
    write("train.conllu", blanked + words("a", 30))
    write("test.conllu", blanked + words("b", 30))
    with pytest.raises(HarmonizeError, match="also in the training"):
        planned(spec(TWO_FILES))


def test_a_rule_that_changes_forms_does_not_hide_a_leak():
    write("train.conllu", LONG)
    write("test.conllu", LONG + SHORT)
    write("r.yaml", rule("match: {w: {form: w}}, set: {w: {form: v}}"))
    with pytest.raises(HarmonizeError, match="also in the training"):
        planned(spec("conditions: {a: {data: train.conllu, rules: r.yaml}}, tests: test.conllu"))


def test_rules_that_the_runner_learns_from_the_test_are_refused():
    with pytest.raises(HarmonizeError, match="rule-learning data"):
        planned(spec(f"conditions: {{a: {{data: {NORTH}, suggest: {SOUTH_TEST}}}}}, tests: {SOUTH}"))


def recorded(*files):
    record = [Seen.of(read(files), "Synthetic-South").to_data()]
    return write("r.yaml", f"# Learned by harmonize suggest\n{OBL}{dump_yaml({'learned_from': record})}\n")


def test_a_rule_files_record_counts_as_overlap():
    assert planned(pair_spec(NORTH, SOUTH, rules=[recorded(SOUTH_TRAIN)]))
    with pytest.raises(HarmonizeError, match="The rules were learned from this test"):
        planned(pair_spec(NORTH, SOUTH, rules=[recorded(SOUTH_TRAIN, SOUTH_TEST), "zh_clf"]))

    partly = fast(pair_spec(NORTH, SOUTH, rules=[recorded(first_sentences(SOUTH_TEST, 50, "part.conllu"))]))
    result = harmonize.run_experiment(partly.override(overlap="drop-test"))
    assert {row["sentences"] for row in result.scores} == {100}
    with pytest.raises(HarmonizeError, match="drop-train cannot undo"):
        planned(partly.override(overlap="drop-train"))


HEADING = "# Learned by harmonize suggest. Review and edit freely.\n"


def moves(source, target):
    return f"description: Moves {source} to the conventions of {target}.\n"


@pytest.mark.parametrize(
    "top",
    [
        HEADING + moves("Synthetic-North", "Synthetic-South"),
        HEADING + moves("Synthetic-South", "Synthetic-North"),
        HEADING + moves("Synthetic-North", "qsy_south"),
        moves("Synthetic-North", "Synthetic-South"),
        "\ufeff" + HEADING,
    ],
    ids=["target", "source", "other name", "no heading", "no description"],
)
@pytest.mark.parametrize("overlap", ["refuse", "drop-test"])
def test_a_learned_file_without_a_record_gives_no_figure(top, overlap):
    with pytest.raises(HarmonizeError, match=r"old.yaml: these rules may have been learned from the test"):
        planned(pair_spec(NORTH, SOUTH, rules=[write("old.yaml", top + OBL)]).override(overlap=overlap))


def test_such_a_file_works_on_another_treebank_or_when_the_user_says_so():
    write("old.yaml", HEADING + moves("Synthetic-North", "Synthetic-West") + OBL)
    assert planned(pair_spec(NORTH, SOUTH, rules=["old.yaml"]))
    with pytest.raises(HarmonizeError, match="may have been learned"):  # this could be a copy of West's
        planned(pair_spec(NORTH, write("test.conllu", SOUTH_TEST.read_text()), rules=["old.yaml"]))
    options = "--parser", "fast", "--tags", "gold", "--overlap", "keep"
    shown = cli("experiment", "--source", NORTH, "--target", "test.conllu", "-r", "old.yaml", *options).out
    assert "the rules may have been learned from the test sentences of test" in shown
