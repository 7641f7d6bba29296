"""`--check`, the guard, the cheap warnings, and punctuation around a move."""

import json
from pathlib import Path

import pytest

import harmonize
from harmonize import HarmonizeError
from tests.helpers import CASES, cells, cli, lines, rule_file, write

TEXT = lines(
    "# sent_id = s / 1 the DET 2 det / 2 owl NOUN 3 nsubj / 3 saw VERB 0 root / "
    "4 bats NOUN 3 obj / 5 here ADV 3 advmod"
)


def setting(form, /, **fields):
    return {
        "match": {"w": {"form": form}},
        "set": {"w": {key.replace("_", "."): value for key, value in fields.items()}},
    }


def new_errors(text, *rules, **options):
    checks = harmonize.convert(text, rule_file(*rules), check=True, **options).checks
    assert checks.worse == bool(checks.new_errors)
    return [(error.rule, error.test, error.line) for error in checks.new_errors]


def test_an_error_is_new_even_if_another_goes():
    broken = TEXT.replace("ADV", "VERB")
    assert new_errors(broken, setting("here", upos="ADV"), setting("bats", deprel="advmod")) == [
        ("r1", "rel-upos-advmod", 5)
    ]
    assert new_errors(broken, setting("here", lemma="x")) == []


def test_the_blame_goes_to_the_rule_that_brought_the_error_for_good():
    rules = [
        setting("here", upos="NOUN"),
        setting("here", upos="ADV"),
        setting("here", upos="X"),
        setting("here", lemma="x"),
    ]
    assert new_errors(TEXT, *rules) == [("r2", "rel-upos-advmod", 6)]


def test_a_crossing_arc_is_a_new_error():
    move = {"match": {"w": {"form": "the"}, "h": {"form": "bats"}}, "set": {"w": {"head": "h"}}}
    assert new_errors(TEXT, move) == [("r0", "arcs", 2)]


def test_a_format_error_that_hides_older_errors_is_itself_new():
    text = TEXT.replace("ADV", "VERB").replace("_\t2\tdet", "bad\t2\tdet") + TEXT.replace("ADV", "VERB")
    copy = {"match": {"w": {"form": "owl"}, "v": {"form": "the"}}, "set": {"w": {"feats": {"copy": "v"}}}}
    assert ("r0", "invalid-feature", 3) in new_errors(text, copy)


def test_a_third_copula_is_found_in_the_whole_file():
    text = "".join(
        lines(f"1 {form} AUX 2 {label} / 2 a ADJ 0 root") for form, label in ["xc", "xc", "yc", "yc", "za"]
    )
    text = text.replace("\tc\t", "\tcop\t").replace("\t2\ta\t", "\t2\taux\t")
    assert new_errors(text, setting("z", deprel="cop")) == [("r0", "cop-many-lemmas", 13)]


def test_level_5_needs_a_language_that_the_validator_knows():
    dual = setting("owl", feats_Number="Dual")
    assert new_errors(write("qqq_a-ud-test.conllu", TEXT), dual) == new_errors(TEXT, dual) == []
    for source, options in ((write("en_a-ud-test.conllu", TEXT), {}), (TEXT, {"language": "en"})):
        assert [rule for rule, *_ in new_errors(source, dual, **options)] == ["r0"]
    with pytest.raises(HarmonizeError, match="does not know the language 'english'"):
        new_errors(TEXT, dual, language="english")


@pytest.mark.parametrize("words", ["1 a X 0 root / 2 b X 1 _", "1 a X _ _ / 2 b _ _ _"])
def test_blank_columns_can_be_checked(words):
    assert new_errors(lines(words), setting("a", lemma="x")) == []


def test_new_errors_reach_the_terminal_json_html_and_the_exit_code():
    write("r.yaml", rule_file(setting("here", upos="NOUN")))
    command = ("convert", "-r", "r.yaml", write("a.conllu", TEXT), "--dry-run", "--check")
    assert "a.conllu:6: r0 in s: rel-upos-advmod" in cli(*command, "--strict", "--html", "r.html", code=1).out
    page = Path("r.html").read_text()
    assert "new error(s) <b>rel-upos-advmod</b>" in page and "a.conllu:6" in page
    (error,) = json.loads(cli(*command, "--format", "json").out)["new_errors"]
    assert error.items() >= {"rule": "r0", "sent_id": "s", "file": "a.conllu", "line": 6}.items()


def test_the_guard_skips_just_the_guilty_match():
    subjects = {"match": {"w": {"upos": "NOUN"}}, "set": {"w": {"deprel": "nsubj", "lemma": "x"}}}
    result = harmonize.convert(TEXT, rule_file(subjects, setting("saw", lemma="see"), keep_valid=True))
    assert cells(result.output, "lemma") == ["_", "x", "see", "_", "_"]
    ((skip,), ()) = (report.skipped for report in result.rules)
    assert (skip.test, skip.line, skip.sent_id) == ("too-many-subjects", 5, "s")
    assert "Multiple subjects" in skip.reason


@pytest.mark.parametrize(
    ("rules", "skips"),
    [
        ([setting("here", upos="NOUN")], [1]),
        ([setting("here", upos="NOUN"), setting("here", deprel="obl")], [0, 0]),  # mended later
        ([setting("here", upos="NOUN") | {"allow": "rel-upos-advmod"}], [0]),
        ([setting("here", upos="NOUN"), setting("owl", lemma="x") | {"allow": "rel-upos-advmod"}], [1, 0]),
        ([setting("here", upos="NOUN") | {"keep_valid": False}, setting("here", lemma="x")], [0, 0]),
        ([setting("here", upos="NOUN"), setting("here", deprel="obl", feats_Number="Dual")], [1, 1]),
        ([setting("owl", deprel="aux", upos="AUX")], [1]),  # the error is its dependent's
    ],
)
def test_what_the_guard_lets_through(rules, skips):
    result = harmonize.convert(TEXT, rule_file(*rules, keep_valid=True, language="en"))
    assert [report.skips for report in result.rules] == skips


def test_an_old_error_does_not_cover_for_another_of_its_test():
    text = TEXT.replace("_\t3\tnsubj", "Foo=A\t3\tnsubj")
    rules = rule_file(
        setting("owl", feats="Bar=A"), setting("owl", form="Owl"), keep_valid=True, language="en"
    )
    assert [report.skips for report in harmonize.convert(text, rules).rules] == [1, 0]


def test_the_guard_sees_a_word_that_only_a_sibling_changed():
    text = lines("1 saw VERB 0 root / 2 owl NOUN 1 obj / 3 is AUX 2 cop / 4 dusk NOUN 2 obl")
    (report,) = harmonize.convert(text, rule_file(setting("is", deprel="aux"), keep_valid=True)).rules
    assert [skip.test for skip in report.skipped] == ["obl-should-be-nmod"]


def test_several_processes_give_the_result_of_one():
    text = (TEXT + TEXT.replace("\tadvmod", "\tobl")) * 110
    rules = rule_file(setting("here", upos="NOUN") | {"keep_valid": True}, setting("the", upos="X"))
    one, two = (harmonize.convert(text, rules, check=True, jobs=jobs) for jobs in (1, 2))
    assert (one.output, one.to_dict()) == (two.output, two.to_dict())
    assert (one.rules[0].skips, one.checks.new["validator", "rel-upos-det"]) == (110, 220)


def test_a_plain_run_counts_the_plainest_breaks_and_does_what_it_says():
    case = CASES / "right-headed-conj"
    result = harmonize.convert(case / "conj.conllu", case / "conj.yaml")
    assert cells(result.output, "head") == [4, 4, 4, 0]
    assert result.warnings == ["right: 2 conj arc(s) now run right to left, against the UD guidelines"]
    rules = rule_file(setting("bats", deprel="nsubj"), setting("the", upos="X"), setting("the", lemma="x"))
    assert [warning[:15] for warning in harmonize.convert(TEXT, rules).warnings] == [
        "r0: 1 subject(s",
        "r1: 1 det word(",
    ]
    assert harmonize.convert(TEXT.replace("DET", "SYM"), rule_file(setting("the", upos="X"))).warnings == []


def test_the_guard_sees_a_far_mark_and_a_former_sibling():
    def skipped(words, form, head):
        move = {"match": {"w": {"form": form}, "h": {"form": head}}, "set": {"w": {"head": "h"}}}
        (report,) = harmonize.convert(lines(words), rule_file(move, keep_valid=True)).rules
        return [skip.test for skip in report.skipped]

    far = "1 a X 0 root / 2 b X 1 dep / 3 c X 2 dep / 4 d X 3 dep / 5 , PUNCT 2 punct / 6 e X 1 dep"
    assert skipped(far, "e", "d") == ["punct-causes-nonproj"]
    family = "1 saw VERB 0 root / 2 is AUX 3 cop / 3 owl NOUN 1 obj / 4 dusk NOUN 3 obl"
    assert skipped(family, "is", "saw") == ["obl-should-be-nmod"]


def test_the_guard_judges_text_without_heads_quietly(caplog):
    rules = rule_file(setting("a", feats="Number=Dual"), setting("b", feats="Number=Sing"), keep_valid=True)
    result = harmonize.convert(lines("1 a NOUN _ _ / 2 b NOUN _ _"), rules, language="en")
    assert ([report.skips for report in result.rules], caplog.records) == ([1, 0], [])


def test_a_word_with_an_external_tag_breaks_no_guideline():
    assert harmonize.convert(TEXT, rule_file(setting("the", upos="X", feats="ExtPos=DET"))).warnings == []


def test_the_guard_sees_the_words_below_a_change_of_language():
    """A Latin subtype is valid only between two Latin words."""
    text = lines(
        "1 a VERB 0 root deps=0:root misc=Lang=la / 2 b VERB 1 conj deps=1:conj / "
        "3 c VERB 2 conj deps=1:advcl:abs|2:conj misc=Lang=la"
    )
    (report,) = harmonize.convert(
        text, rule_file(setting("a", misc_Lang="_"), keep_valid=True), language="en"
    ).rules
    assert [skip.test for skip in report.skipped] == ["unknown-edeprel"]
