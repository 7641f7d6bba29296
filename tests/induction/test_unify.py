"""`unify`, and `suggest` with several targets, on a synthetic language whose conventions are known."""

import shutil
from pathlib import Path

import pytest

import harmonize
from harmonize.bundled_files import bundled
from harmonize.errors import HarmonizeError
from harmonize.induction import unify as unifying
from harmonize.induction.unified import read_record
from tests.comparison.planted import VOCABULARY, and_then, treebank
from tests.helpers import NORTH, SOUTH, cli, write

LANGUAGE = bundled("experiments") / "language"
EAST, MIDDLE, WEST = (LANGUAGE / f"UD_Synthetic-{name}" for name in ("East", "Middle", "West"))
OBL = "Synthetic-label-nmod-obl-NOUN"


def contents(folder, pattern="**/*.conllu"):
    return {file.relative_to(folder): file.read_bytes() for file in Path(folder).glob(pattern)}


def decisions(result):
    return {each.finding.id: each for each in result.languages[0].decisions}


def edits(result):
    return {row["treebank"].removeprefix("Synthetic-"): row["edits"] for row in result.rows()}


@pytest.fixture(scope="module")
def unified(tmp_path_factory):
    return harmonize.unify([EAST, MIDDLE, WEST], tmp_path_factory.mktemp("unified"))


def test_nothing_is_left_in_dispute_and_the_majority_stays_byte_for_byte(unified):
    assert {each.finding.kind for each in decisions(unified).values()} >= {"feature", "lemma", "tokenisation"}
    assert harmonize.detect(unified.folder).constructions == []
    assert contents(unified.folder / MIDDLE.name) == contents(MIDDLE)
    for row in unified.rows():
        assert (row["in_dispute_after"], row["errors_after"], row["new_errors"]) == (0, 0, 0)
        assert row["in_dispute_before"] > 40


def test_the_rule_files_give_the_converted_files(unified):
    source = WEST / "qsy_west-ud-test.conllu"
    converted = harmonize.convert(source, unified.folder / "rules" / "Synthetic-West.yaml").output
    assert converted == (unified.folder / WEST.name / source.name).read_text() != source.read_text()


def test_test_files_are_not_learned_from(unified):
    rules = harmonize.load_rules(unified.folder / "rules" / "Synthetic-West.yaml")
    files = [str(file) for seen in rules.learned_from for file in seen.files]
    assert files
    assert not any("test" in file for file in files)


def test_the_order_of_the_arguments_does_not_matter(unified):
    harmonize.unify([WEST, EAST, MIDDLE], "other")
    assert contents("other") == contents(unified.folder)
    assert contents("other", "rules/*") == contents(unified.folder, "rules/*")


def test_a_second_run_changes_nothing(unified):
    assert set(edits(harmonize.unify(sorted(unified.folder.glob("UD_*")), "again")).values()) == {0}


def test_a_reference_wins_even_against_the_majority():
    result = harmonize.unify(LANGUAGE, "out", to="Synthetic-East")
    assert edits(result)["East"] == 0
    assert "PronType=Art" not in Path("out", MIDDLE.name, "qsy_middle-ud-test.conllu").read_text()


def test_a_variant_that_breaks_the_guidelines_loses_even_with_a_majority():
    twin = shutil.copytree(NORTH, "UD_Synthetic-Twin")
    for file in Path(twin).glob("*.conllu"):
        file.rename(file.with_name(file.name.replace("north", "twin")))
    decision = decisions(harmonize.unify([NORTH, twin, SOUTH], "out"))["Synthetic-tag-AUX-VERB"]
    assert (decision.basis, decision.variant.treebanks) == ("guidelines", ["Synthetic-South"])


def test_a_tie_is_left_until_the_user_chooses_and_the_choice_is_remembered():
    def labels(**options):
        result = harmonize.unify([NORTH, SOUTH], "out", **options)
        text = Path("out", NORTH.name, "qsy_north-ud-test.conllu").read_text()
        return decisions(result)[OBL].basis, "\tobl\t" in text

    assert labels() == ("tie", False)
    assert labels(choose={OBL: "Synthetic-South"}) == ("user", True)
    assert labels() == ("user", True)
    with pytest.raises(HarmonizeError, match="Synthetic-South"):
        labels(choose={OBL: "Synthetic-Sout"})


def test_it_resumes_without_learning_again_unless_an_input_has_changed(monkeypatch):
    shutil.copytree(LANGUAGE, "in")
    harmonize.unify("in", "out")
    finished, learned = contents("out"), []
    monkeypatch.setattr(unifying, "_learn", lambda record, *_: learned.append(record.language))
    Path("out", WEST.name, "qsy_west-ud-test.conllu").unlink()
    harmonize.unify("in", "out")
    assert (contents("out"), learned) == (finished, [])
    source = Path("in", WEST.name, "qsy_west-ud-test.conllu")
    source.write_text(source.read_text().replace("\tamod\t", "\tnmod\t", 1))
    harmonize.unify("in", "out")
    assert learned == ["Synthetic"]


def test_it_replaces_no_input_and_no_file_of_the_users():
    shutil.copytree(LANGUAGE, "in")
    with pytest.raises(HarmonizeError, match="inside the input"):
        harmonize.unify("in", "in/out")
    own = write("out/rules/Synthetic-West.yaml", "my notes\n")
    assert "--force" in cli("unify", "in", "-o", "out", code=2).err
    assert list(Path("out").rglob("*.*")) == [own]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1}', '"version":1,}', "trailing comma at line 1"),
        ('"version":1}', '"version":2}', "a later release"),
        ('"repaired":', '"repaired":"many","was":', "repaired Input should be a valid integer"),
    ],
)
def test_an_unreadable_record_is_explained_and_replaced_only_by_force(unified, old, new, cause):
    record = Path(shutil.copytree(unified.folder, "out"), "decisions", "Synthetic.json")
    damaged = record.read_text(encoding="utf-8").replace(old, new)
    write(record, damaged)
    with pytest.raises(HarmonizeError, match=f"{cause}.* its choices are lost"):
        harmonize.unify(LANGUAGE, "out")
    assert record.read_text(encoding="utf-8") == damaged
    assert harmonize.unify(LANGUAGE, "out", force=True).rows() == unified.rows()


def test_the_command_writes_a_report():
    done = cli("unify", LANGUAGE, "-o", "out")
    assert "harmonize review out" in done.out
    assert "most treebanks do it, 2 to 1" in Path("out/report.html").read_text(encoding="utf-8")


def test_several_targets_vote_with_the_source():
    """Toward East alone, West would lose its PronType. Middle sides with West there."""
    source = WEST / "qsy_west-ud-test.conllu"
    alone, both = (harmonize.suggest(WEST, *targets).yaml for targets in ([EAST], [EAST, MIDDLE]))
    assert "PronType=Art" not in harmonize.convert(source, alone).output
    converted = harmonize.convert(source, both).output
    assert "PronType=Art" in converted
    assert "\tobl\t" in converted


def test_a_choice_against_an_accepted_rule_is_refused_before_two_treebanks_trade_ways():
    harmonize.unify([NORTH, SOUTH], "out")
    harmonize.unify([NORTH, SOUTH], "out", choose={OBL: "Synthetic-South"})
    rules = Path("out/rules/Synthetic-North.yaml")
    name = "  - name: relabel-nmod-as-obl-VERB\n"
    rules.write_text(rules.read_text().replace(name, f"{name}    accepted: true\n"))
    with pytest.raises(HarmonizeError, match="relabel-nmod-as-obl-VERB of Synthetic-North"):
        harmonize.unify([NORTH, SOUTH], "out", choose={OBL: "Synthetic-North"})


def test_two_treebanks_that_draw_a_distinction_are_not_outvoted_one_at_a_time():
    def emphatic(words):
        """The feature is on so many of ten adverbs."""
        feats = ["Form=Emp"] * words + ["_"] * (10 - words)
        pairs = zip(VOCABULARY["adv"], feats, strict=True)
        return {and_then(f"{form} ADV 2 advmod feats={each}"): 20 for form, each in pairs}

    for text, words in enumerate((10, 5, 0, 0)):
        write(
            f"in/UD_Synthetic-T{text}/qsy_t{text}-ud-train.conllu",
            treebank(emphatic(words), text, ordinary={}),
        )
    assert set(edits(harmonize.unify("in", "out")).values()) == {0}


def test_a_record_of_version_1_opens_and_a_damaged_one_is_explained():
    text = (Path(__file__).parents[1] / "stored" / "unified-1.json").read_text(encoding="utf-8")
    record = read_record(write("r.json", text))
    assert record.choices == {OBL: "Synthetic-South"}
    assert {each.basis for each in record.decisions} == {"user", "guidelines", "tie"}
    with pytest.raises(HarmonizeError, match="language Field required"):
        read_record(write("r.json", text.replace('"language"', '"tongue"', 1)))
