"""No command destroys a user's file, and every command can be run twice."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from harmonize import HarmonizeError, outputs
from harmonize.machine import shell_command
from harmonize.outputs import check_outputs, results_kind, write_results
from tests.helpers import NORTH, SOUTH, cli, rule, sentence, write

STORED = Path(__file__).parents[1] / "stored"
TEXT = sentence("a DET 2 det / fox NOUN 0 root")
OTHER = sentence("owls NOUN 0 root")
AMOD = rule("match: {w: {deprel: det}}, set: {w: {deprel: amod}}")
DONE = TEXT.replace("\tdet", "\tamod")
KINDS = {
    "page": (outputs.PAGE, (STORED / "page-1.html").read_bytes()),
    "baseline": (outputs.BASELINE, (STORED / "baseline-1.yaml").read_bytes()),
    "learned rules": (outputs.UNEDITED_RULES, (STORED / "rules-1.yaml").read_bytes()),
    "CoNLL-U": (outputs.CONLLU, "\ufeff# sent_id = 1\r\n" + TEXT),
    "edit list": (outputs.EDIT_LIST, "\t".join(outputs.EDIT_LIST_COLUMNS) + "\n"),
}
USERS_OWN = [
    AMOD,
    f"rules:\n- examples:\n  - unchanged: |\n      {OTHER}",
    (STORED / "rules-1.yaml").read_text().replace("deprel: obl", "deprel: obj"),
    "<!DOCTYPE html><title>harmonize</title>",
    b"\x00\xff",
]


@pytest.mark.parametrize("name", KINDS)
def test_an_output_replaces_its_own_kind_and_nothing_else(name):
    kind, own = KINDS[name]
    for harmless in (own, ""):
        check_outputs([(write("out", harmless), kind)])
    for content in [*USERS_OWN, *(text for other, (_, text) in KINDS.items() if other != name)]:
        with pytest.raises(HarmonizeError, match=r"out: exists and is not .*--force"):
            check_outputs([(write("out", content), kind)])
        check_outputs([(Path("out"), kind)], force=True)


def test_places_that_cannot_be_written_are_refused_before_the_work():
    write("file", "x")
    for names, cause in (
        (["file/a"], "is a file"),
        (["."], "is a folder"),
        (["a", "./b/../a"], "two outputs"),
    ):
        with pytest.raises(HarmonizeError, match=cause):
            check_outputs([(Path(name), outputs.PAGE) for name in names], force=True)
    check_outputs([(Path(os.devnull), outputs.PAGE)] * 2)


def test_commands_keep_rule_files_baselines_and_inputs():
    files = {"mine.yaml": AMOD, "t/a.conllup": TEXT, "accepted.yaml": "version: 1\naccepted: []\n"}
    for name, content in files.items():
        write(name, content)
    cli("detect", NORTH, SOUTH, "--save-baseline", "mine.yaml", code=2)
    cli("detect", NORTH, SOUTH, "--html", "accepted.yaml", code=2)
    cli("convert", "-r", "zh_clf", "t/a.conllup", "-o", "mine.yaml", code=2)
    assert "also an input" in cli("search", "{w: {}}", "t", "--html", "t/a.conllup", "--force", code=2).err
    assert "is a folder" in cli("search", "{w: {}}", "t", "--html", "pages/", code=2).err
    assert {name: Path(name).read_text() for name in files} == files
    cli("search", "{w: {}}", "t", "--html", "mine.yaml", "--force")
    cli("convert", "-r", "zh_clf", "t", "--html", "mine.yaml")


def test_a_final_slash_makes_a_folder():
    write("r.yaml", AMOD)
    for name in ("a.conllu", "b.conllu"):
        cli("convert", "-r", "r.yaml", write(name, TEXT), "-o", "out/")
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {
        "a.conllu": DONE,
        "b.conllu": DONE,
    }


@pytest.mark.parametrize("rules", [AMOD, rule("match: {w: {form: fox}}, set: {w: {form: owl}}")])
def test_in_an_output_folder_only_a_conversion_of_the_same_text_is_replaced(rules):
    write("ours/train.conllu", TEXT)
    write("theirs/train.conllu", OTHER)
    for source in ("ours", "ours/train.conllu"):
        harmonize.convert(source, rules, output="out/")
        with pytest.raises(HarmonizeError, match="is not a conversion of"):
            harmonize.convert(source, rules, output="theirs")
    assert Path("theirs/train.conllu").read_text() == OTHER


def test_in_place_respects_a_read_only_file():
    path = write("a.conllu", TEXT)
    path.chmod(0o444)
    with pytest.raises(HarmonizeError, match="read-only"):
        harmonize.convert(path, AMOD, in_place=True)
    assert path.read_text() == TEXT
    harmonize.convert(path, AMOD, in_place=True, force=True)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (DONE, 0o444)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user's file")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_in_place_keeps_the_owner(may_give_away, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    path = write("a.conllu", TEXT)
    os.chown(path, 1234, 5678)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    harmonize.convert(path, AMOD, in_place=True)
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == (DONE, 1234, 5678)


def test_made_up_names_replace_only_this_experiments_unedited_results():
    record, table = Path("demo.json"), Path("demo.tex")
    same, another = (
        results_kind(record, lambda stored, n=name: stored["name"] == n) for name in ("demo", "x")
    )

    def refused(path, kind):
        with pytest.raises(HarmonizeError, match="--force"):
            check_outputs([(path, kind)])

    refused(write(table, "\\begin{table}\n\\centering\n"), same)
    shutil.copy(STORED / "result-1.json", record)  # as release 0.1.0 left the folder
    check_outputs([(table, same), (record, same)])
    refused(record, another)
    refused(write(table, "\\documentclass{article}"), same)
    write_results(record, json.loads(record.read_text()), {table: "any layout"})
    check_outputs([(table, same), (record, same)])
    refused(write(table, "any layout, and my notes"), same)


def through_cmd(line):
    """The arguments that a program gets from cmd.exe, by Microsoft's documented rules."""
    passed, quoted, characters = "", False, iter(line)
    for char in characters:
        quoted ^= char == '"'
        assert char != "%", "could start a variable"
        assert quoted or char not in "&|<>()"
        passed += next(characters) if char == "^" and not quoted else char
    arguments, quoted, slashes, place = [""], False, 0, 0
    while place < len(passed):
        char = passed[place]
        if char == '"':
            arguments[-1] = arguments[-1][: len(arguments[-1]) - (slashes + 1) // 2]
            doubled = quoted and not slashes % 2 and passed[place + 1 : place + 2] == '"'
            arguments[-1] += '"' if slashes % 2 or doubled else ""
            quoted ^= not (slashes % 2 or doubled)
            place += doubled
        elif char == " " and not quoted:
            arguments.append("")
        else:
            arguments[-1] += char
        slashes = slashes + 1 if char == "\\" else 0
        place += 1
    return arguments


@given(st.lists(st.text("a é'\"\\%&|^{}:", max_size=6), min_size=1, max_size=3))
def test_a_printed_command_survives_cmd_exe(arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = shell_command(arguments)
    assert through_cmd(line) == arguments
