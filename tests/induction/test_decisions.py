"""Learning again onto a reviewed file."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import harmonize
from harmonize.induction.decisions import keep_decisions
from harmonize.induction.reading import Text
from harmonize.rewriting.selftest import run_examples
from harmonize.treebank.naming import one_treebank
from harmonize.yamledit import Stored
from tests.helpers import NORTH, SOUTH, cli, write

OBL, AUX, CC = "relabel-nmod-as-obl-VERB", "retag-VERB-as-AUX-aux", "attach-cc-to-following-phrase"
OWN = """
  # Ours, since 2019.
  - name: mine
    match: {w: {form: barn}}  # only this word
    set: {w: {misc.Farm: "Yes"}}
"""


@pytest.fixture(scope="module")
def learned():
    return harmonize.suggest(NORTH, SOUTH)


def again(earlier, learned):
    return keep_decisions(earlier, learned, Text.of_treebank(one_treebank(NORTH), "North"))


def add(text, name, line):
    return text.replace(f"- name: {name}\n", f"- name: {name}\n    {line}\n")


def block(text, name):
    return re.search(rf"  - name: {name}\n(    .*\n)+\n", text)[0]


def names(result):
    return [rule.name for rule in result.rules.rules]


def words(rules):
    return {row["rule"]: row["words"] for row in harmonize.convert(NORTH, rules, dry_run=True).rows()}


def otherwise(text):
    """As another run might have learned it: under other names and ids, and with other patterns."""
    data = yaml.safe_load(text)
    for rule in data["rules"]:
        rule["name"], rule["id"] = f"old-{rule['name']}", f"old-{rule['id']}"
        rule["match"]["word"]["form"] = {"not": "nothing"}
    return data


def test_an_untouched_file_is_simply_replaced(learned):
    assert again(learned.yaml, replace(learned, yaml="new")).yaml == "new"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_decisions_comments_and_own_rules_stay_byte_for_byte(learned, newline):
    text = add(add(learned.yaml, OBL, "accepted: true  # Anna"), AUX, "enabled: false")
    text = text.replace("\noffered:", f"{OWN}\noffered:").replace("version: 1", "# Draft\nversion: 1")
    text = text.replace("\n", newline)
    result = again(text, learned)
    assert result.yaml.startswith(text)
    assert result.yaml.endswith(f"you have rejected or removed its rule.{newline}")
    assert again(result.yaml, learned).yaml == result.yaml
    assert [row["rule"] for row in result.rows()] == [OBL, CC, "mine"]
    assert [row["reason"] for row in result.findings].count("") == 2
    assert result.note.startswith("Kept 3 rule(s)")


def test_a_rejected_rule_is_known_by_its_edits(learned):
    data = otherwise(learned.yaml)
    data["rules"] = [data["rules"][1] | {"enabled": False}]
    del data["offered"]
    result = again(yaml.safe_dump(data, sort_keys=False), learned)
    assert names(result) == [OBL, f"old-{AUX}", CC]
    assert words(result.rules)[f"old-{AUX}"] == 0


def test_another_value_for_the_same_words_is_a_new_proposal(learned):
    rejected = block(learned.yaml, OBL).replace("deprel: obl}", "deprel: obj}").replace(OBL, "obj")
    rejected = re.sub(r"id: .*", "enabled: false", rejected)
    assert names(again(f"rules:\n{rejected}", learned)) == [OBL, AUX, CC, "obj"]


def test_a_deleted_or_narrowed_rule_does_not_come_back(learned):
    text = learned.yaml.replace(block(learned.yaml, AUX), "")
    text = text.replace("word: {udeprel: nmod,", "word: {form: barn, udeprel: nmod,")
    for _ in range(2):
        result = again(text, learned)
        assert names(result) == [OBL, CC]
        assert 0 < words(result.rules)[OBL] < learned.summary[0]["words"]
        text = result.yaml


def test_a_wider_rule_is_offered_without_the_rejected_edits(learned):
    data = otherwise(learned.yaml)
    data["rules"] = [data["rules"][0] | {"name": OBL, "enabled": False}]
    data["rules"][0]["match"]["word"]["form"] = "barn"
    del data["offered"]
    result = again(json.dumps(data), learned)
    assert names(result) == [OBL, f"{OBL}-2", AUX, CC]
    harmonize.convert(NORTH, result.rules, output="out")
    assert harmonize.search("{w: {form: barn, deprel: obl}}", "out").hits[0].matches == 0
    wider = result.rules.rules[1]
    assert 0 < wider.numbers["words"] == words(result.rules)[wider.name] < learned.summary[0]["words"]
    assert [outcome.failure for outcome in run_examples(result.rules) if outcome.rule == wider.name] == [""]


def test_untouched_rules_give_way_but_a_commented_one_stays(learned):
    fewer = harmonize.suggest(NORTH, SOUTH, max_rules=1)
    text = learned.yaml.replace(f"  - name: {CC}", f"  # Ask Ben.\n  - name: {CC}")
    result = again(text, fewer)
    assert names(result) == [OBL, CC]
    assert f"# Ask Ben.\n{block(text, CC)}" in result.yaml
    assert result.yaml.count("# Findings of") == 1
    back = again(result.yaml, learned)
    assert names(back) == [OBL, AUX, CC]
    assert "# Findings of" not in back.yaml


def test_the_command_updates_a_reviewed_file_and_refuses_a_broken_one(learned):
    text = "\ufeff" + add(learned.yaml, AUX, "enabled: false")
    write("r.yaml", text.encode("utf-16-le"))
    assert "left out 1" in cli("suggest", NORTH, SOUTH, "-o", "r.yaml").out
    assert [rule.enabled for rule in harmonize.load_rules("r.yaml").rules] == [True, False, True]
    write("r.yaml", broken := text.replace("rules:", "<<<<<<< HEAD\nrules:"))
    cli("suggest", NORTH, SOUTH, "-o", "r.yaml", code=2)
    assert Path("r.yaml").read_text(encoding="utf-8") == broken


def test_a_file_that_changed_since_it_was_read_is_not_replaced():
    stored = Stored.read(write("r.yaml", "a: 1\n"))
    write("r.yaml", "a: 2\n")
    with pytest.raises(harmonize.HarmonizeError, match="changed by another program"):
        stored.update("a: 3\n")
    assert [path.read_text() for path in Path().iterdir()] == ["a: 2\n"]
