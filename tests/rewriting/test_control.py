"""Switches, exemptions, the list of edits, and rules as data."""

import csv
import json
from pathlib import Path

import jsonschema
import pytest
import yaml

import harmonize
from harmonize import HarmonizeError
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.rule_writer import rule_file_text
from harmonize.rewriting.schema import rule_schema
from harmonize.rewriting.selftest import run_examples
from tests.helpers import CASES, apply, cells, cli, lines, rule, rule_file, write

TEXT = "".join(lines(f"# sent_id = s{n} / 1 ab X 0 root / 2 c X 1 nmod / 3 =d X 1 nmod") for n in (1, 2))
FEEDS = {"match": {"w": {"form": "c"}}, "set": {"w": {"deprel": "obl"}}}
FED = {"match": {"w": {"deprel": "obl"}}, "set": {"w": {"upos": "NOUN"}}}
UNRELATED = {"match": {"w": {"form": "z"}}, "set": {"w": {"upos": "SYM"}}}
SPLIT = {"match": {"w": {}}, "split": {"word": "w", "into": ["w", "n"], "regex": "(a)(b)"}}


def test_a_rule_does_not_undo_its_own_swap():
    case = CASES / "swap-undoes-itself"
    result = harmonize.convert(case / "two.conllu", case / "flip.yaml")
    assert cells(result.output, "head") == [3, 1, 0, 3, 4]
    assert (result.rules[0].matches, result.rules[0].edits, result.rules[0].skips) == (2, 2, 0)


def test_a_rule_does_not_undo_a_swap_with_other_edits_or_an_exchange_of_cells():
    text = lines("1 a X 2 case / 2 b SYM 0 root / 3 c X 1 dep")
    swap = "match: {n: {deprel: case, head: p}, p: {}}, swap: [n, p], move: {from: p, to: n}"
    assert cells(apply(swap, text), "head") == [0, 1, 1]
    exchange = (
        "match: {v: {form: [a, b]}, w: {form: [a, b]}}, set: {v: {upos: {copy: w}}, w: {upos: {copy: v}}}"
    )
    assert cells(apply(exchange, text), "upos") == ["SYM", "X", "X"]


@pytest.mark.parametrize(
    ("feeder", "options", "edits"),
    [
        ({}, {"skip": ["r0", "r1"]}, [0, 0, 0]),
        ({}, {"only": "r2"}, [0, 0, 0]),
        ({"enabled": False}, {}, [0, 0, 0]),
        ({"enabled": False}, {"only": ["r1", "r2"]}, [0, 2, 2]),
        ({"id": "abc"}, {"only": "abc"}, [0, 2, 0]),
    ],
)
def test_switches_and_the_warning_about_a_starved_rule(feeder, options, edits):
    result = harmonize.convert(TEXT, rule_file(UNRELATED, FEEDS | feeder, FED), **options)
    assert [report.edits for report in result.rules] == edits
    assert result.warnings == ([] if any(edits) else ["r2 makes 0 edit(s) in place of 2, because r1 is off"])


def test_a_needed_rule_that_was_deleted_and_a_misspelt_switch_are_named():
    rules = rule_file(FEEDS, FED | {"needs": ["r0", "gone"]})
    assert harmonize.convert(TEXT, rules).warnings == ["r1 needs gone, which does not run before it"]
    with pytest.raises(HarmonizeError, match=r"no rule is named 'r11'\. Did you mean 'r1'"):
        harmonize.convert(TEXT, rules, skip=["r11"])


@pytest.mark.parametrize(
    ("exempt", "changed"),
    [({"sentences": "s1"}, "..xx"), ({"words": ["s2#3"]}, "xxx."), ({"forms": ["c", "ab"]}, ".x.x")],
)
def test_exemptions_go_by_the_input_and_only_by_words_that_would_change(exempt, changed):
    relabel = {"match": {"w": {"deprel": "nmod", "head": "h"}, "h": {}}, "set": {"w": {"deprel": "obl"}}}
    result = harmonize.convert(TEXT, rule_file(SPLIT, relabel | {"except": exempt}))
    labels = [label for label in cells(result.output, "deprel") if label in ("nmod", "obl")]
    assert "".join("x" if label == "obl" else "." for label in labels) == changed
    assert (result.rules[1].matches, result.rules[1].skips) == (changed.count("x"), 0)


def test_one_word_is_addressed_by_sentence_number_and_form():
    body = "match: {w: {comment.sent_id: s2, id: 2, form: c}}, set: {w: {upos: SYM}}"
    assert cells(apply(body, TEXT), "upos") == ["X"] * 4 + ["SYM", "X"]


def test_the_list_of_edits_has_a_line_per_cell():
    lemmas = {"match": {"w": {"form": "=d"}}, "set": {"w": {"lemma": {"copy": "w.form"}, "deprel": "nmod"}}}
    write("r.yaml", rule_file(SPLIT, FEEDS, lemmas))
    write("t/a.conllu", TEXT)
    for _ in range(2):
        cli("convert", "-r", "r.yaml", "t", "--edits", "e.tsv", "--skip", "r0,r1")
    assert Path("e.tsv").read_text().splitlines() == [
        "file\tline\tsentence\tword\tform\trule\tcolumn\told\tnew",
        "t/a.conllu\t4\ts1\t3\t'=d\tr2\tlemma\t_\t'=d",
        "t/a.conllu\t9\ts2\t3\t'=d\tr2\tlemma\t_\t'=d",
    ]
    harmonize.convert("t/a.conllu", "r.yaml", edits="e.tsv")
    with Path("e.tsv").open() as stream:
        rows = [row[3:] for row in csv.reader(stream, delimiter="\t") if row[2] == "s1"]
    assert [row for row in rows if row[3] in ("form", "deprel")] == [
        ["1", "ab", "r0", "form", "ab", "a"],
        ["1", "ab", "r0", "form", "", "b"],
        ["1", "ab", "r0", "deprel", "", "dep"],
        ["2", "c", "r1", "deprel", "nmod", "obl"],
    ]
    assert "--force" in cli("convert", "-r", "zh_clf", "t", "--edits", "r.yaml", code=2).err


def test_an_id_depends_on_what_a_rule_does_and_nothing_else():
    def id_of(text):
        return harmonize.load_rules(text).rules[0].id

    reworded = (
        "rules:\n- name: other  # a comment\n  set: {w: {deprel: 'obl'}}\n  match:\n"
        "    w: {form: c}\n  enabled: no\n"
    )
    assert id_of(rule_file(FEEDS)) == id_of(reworded) == "cc761ccf"  # review decisions are stored under it
    assert id_of(rule_file(FEEDS)) != id_of(reworded.replace("obl", "obj"))
    with pytest.raises(HarmonizeError, match="also has the id 'x'"):
        harmonize.load_rules(rule_file(FEEDS | {"id": "x"}, FED | {"id": "x"}))


def test_data_becomes_a_tidy_file_that_declares_its_labels():
    learned = {
        "set": {"w": {"upos": "CONJ", "feats.Prontype": "X"}},
        "map": {"from": ["w.form"], "to": ["w.lemma"], "rows": [["no", "#"], ["a: b", "007"]]},
        "match": {"w": {"head": "h"}, "h": {}},
        "name": "r",
        "finding": "f1",
        "evidence": {"summary": "Seen often.", "words": 12, "share": 0.5},
        "examples": [{"unchanged": "1 a X 0 root\n2 b X 1 dep\n"}],
    }
    data = {"rules": [learned], "keep_valid": True}
    text = rule_file_text(data)
    assert text.startswith(
        "version: 1\nkeep_valid: true\nlabels: [CONJ, Prontype]\nrules:\n  - name: r\n    finding: f1\n"
    )
    assert "    match:\n      w: {head: h}\n      h: {}\n" in text
    assert "      rows:\n        - ['no', '#']\n        - ['a: b', '007']\n" in text
    jsonschema.validate(yaml.safe_load(text), rule_schema())
    for (loaded,) in (build_rules(data).rules, harmonize.load_rules(text).rules):
        assert (loaded.finding, loaded.evidence, loaded.numbers) == (
            "f1",
            "Seen often.",
            {"words": 12, "share": 0.5},
        )
        assert (loaded.id, loaded.keep_valid) == (build_rules(data).rules[0].id, True)
    assert [outcome.failure for outcome in run_examples(text)] == [""]


@pytest.mark.parametrize(
    "mistake",
    [
        {"enabeld": True},
        {"enabled": "maybe"},
        {"merge": {"words": ["w"]}},
        {"evidence": {"words": "many"}},
        {"fix_punctuation": "all"},
    ],
)
def test_the_schema_refuses_the_shapes_that_the_loader_does(mistake):
    text = rule_file(FEEDS | mistake)
    assert not jsonschema.Draft202012Validator(rule_schema()).is_valid(json.loads(text))
    with pytest.raises(HarmonizeError, match="<rules>:1"):
        harmonize.load_rules(text)


def test_an_example_shows_a_missing_range_line_and_a_wrong_text():
    example = "{before: '# text = a\n\n1 a X 0 root', after: '# text = c\n\n1 b X 0 root'}"
    (outcome,) = run_examples(rule(f"match: {{w: {{}}}}, set: {{w: {{form: b}}}}, examples: {example}"))
    assert outcome.failure == "the text is 'b', expected 'c'"
    example = "{before: 1 ab X 0 root, after: '1-2 ab\n\n1 a X 0 root\n\n2 b X 1 dep'}"
    (outcome,) = run_examples(rule_file(SPLIT | {"examples": yaml.safe_load(example)}))
    assert "word 1 has token _, expected ab" in outcome.failure


def test_the_last_dependent_may_give_its_head_the_old_value_again():
    text = lines("1 a NOUN 0 root / 2 b X 1 dep / 3 c NOUN 1 dep")
    assert apply("match: {w: {head: h}, h: {}}, set: {h: {upos: {copy: w}}}", text) == text


def test_a_rule_does_not_move_a_word_back():
    text = lines("1 a X 0 root / 2 a X 1 dep / 3 w X 1 dep")
    body = "match: {to: {form: a, before: w}, w: {form: w, head: h}, h: {}}, set: {w: {head: to}}"
    assert cells(apply(body, lines("1 a X 0 root / 2 a X 1 dep / 3 w X 2 dep")), "head") == cells(
        text, "head"
    )


@pytest.mark.parametrize(("read", "written"), [("upos: SYM", "upos: SYM"), ("edeprel: nmod", "deprel: nmod")])
def test_a_rule_sees_its_own_earlier_edits(read, written):
    text = lines(
        "1 a X 0 root deps=0:root / 2 b SYM 1 nmod deps=1:nmod / "
        "3 c X 2 dep deps=2:dep / 4 d X 3 dep deps=3:dep"
    )
    result = harmonize.convert(
        text, rule(f"match: {{w: {{head: h}}, h: {{{read}}}}}, set: {{w: {{{written}}}}}")
    )
    assert result.rules[0].edits == 2


def test_a_merged_word_is_listed_as_gone():
    merge = {"match": {"a": {"form": "ab"}, "b": {"form": "c"}}, "merge": {"words": ["a", "b"], "into": "a"}}
    harmonize.convert(TEXT, rule_file(merge), edits="e.tsv")
    listed = [line.split("\t")[3:] for line in Path("e.tsv").read_text().splitlines()[1:3]]
    assert listed == [["1", "ab", "r0", "form", "ab", "ab c"], ["2", "c", "r0", "form", "c", ""]]
