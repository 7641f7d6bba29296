"""What `detect` prints, and the commands that it offers."""

import csv
import io
import os
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import harmonize
from harmonize.reporting.detection import detection_text
from harmonize.reporting.detection_tables import dispute_section, flat_rows
from harmonize.reporting.next_commands import NextCommands
from harmonize.reporting.tables import as_tsv
from tests.helpers import NORTH, SOUTH, cli, sentence, write

CASES = Path(__file__).parents[1] / "cases"


def case(name):
    return harmonize.detect([CASES / name / "a.conllu", CASES / name / "b.conllu"])


def report(result, details=False):
    return detection_text(result, top=6, details=details)


def run(command):
    return cli(*shlex.split(command)[1:], "--format", "tsv").out


def test_the_report_opens_with_the_shares_and_says_who_does_what():
    east = shutil.copytree(SOUTH, "UD_Synthetic-East")
    result = harmonize.detect([NORTH, SOUTH, east])
    _, shares, findings, *_ = report(result).split("\n\n")
    assert shares.splitlines()[2].split()[:5] == ["Synthetic-North", "12.4", "0", "0", "4.2"]
    assert all(f"[{finding.id}]" in findings for finding in result.constructions)
    assert "North labels it nmod (233 of 233); the odd one out" in findings
    assert "labels it obl (231 of 231); so does" in findings


def test_each_example_shows_its_own_disputed_cell():
    lines = report(harmonize.detect([NORTH, SOUTH])).splitlines()
    shown = {claim.strip().partition(" (")[0]: line for claim, line in pairwise(lines)}
    assert "◀ nmod  (north-" in shown["North labels it nmod"]
    assert "◀ AUX  (south-" in shown["South tags it AUX"]
    words, cell = shown["South attaches it to that phrase"].split("◀")
    dependent, head = (word[1:-1] for word in words.split() if word.startswith("["))
    assert f'"{dependent}" is cc of "{head}"' in cell


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("feature-on-some-words", ["no Number", "Number=", "no Person"]),
        ("enhanced-subtype-lost", ["◀ DEPS 3:aux ", "◀ DEPS 3:aux:pass "]),
        ("lemmas-differ", ['◀ lemma "']),
        ("range-lines-missing", ["◀ no range line", '◀ range line "don\'t"']),
    ],
)
def test_cells_of_the_other_columns(name, cells):
    printed = "".join(line for line in report(case(name)).splitlines() if "◀" in line)
    assert [cell for cell in cells if cell not in printed] == []


@pytest.fixture
def many_lemmas():
    """400 plurals, the later ones rarer, whose lemma is the form itself in the first treebank."""
    stems = [f"noun{a}{b}" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    words = stems[::-1] * 4 + stems[:10] * 2
    paths = [
        write(f"{name}.conllu", "".join(sentence(f"{w}s NOUN 0 root lemma={w}{ending}") for w in words))
        for name, ending in (("a", "s"), ("b", ""))
    ]
    return harmonize.detect(paths, methods=["constructions"])


def test_a_word_list_is_whole_under_details_and_in_one_row_of_tsv(many_lemmas):
    (finding,) = many_lemmas.constructions
    assert len(finding.word_list) == 400
    assert "396 more with --details" in report(many_lemmas)
    rows = [line.split() for line in report(many_lemmas, details=True).splitlines()]
    assert ["nounaas", "nounaas", "(6)", "nounaa", "(6)"] in rows
    assert {entry.form for entry in finding.word_list} <= {row[0] for row in rows if row}
    (row,) = csv.DictReader(io.StringIO(as_tsv(flat_rows(many_lemmas))), delimiter="\t")
    assert row["variants"] == "a: repeats the form; b: cites a base form"
    assert row["word_list"].count(" / ") == 400


def test_a_long_word_list_gives_a_short_search_for_its_commonest_words(many_lemmas):
    commands, finding = NextCommands(many_lemmas, absolute=False), many_lemmas.constructions[0]
    (short,), (whole,) = commands.search(finding), commands.search(finding, every_word=True)
    assert len(short) < 500 < len(whole)
    rows = list(csv.DictReader(io.StringIO(run(short)), delimiter="\t"))
    assert [row["matches"] for row in rows] == ["6"] * 20
    assert {row["word.form"] == row["word.lemma"] for row in rows if row["treebank"] == "b"} == {False}


def test_the_search_for_an_attachment_shows_the_heads():
    result = harmonize.detect([NORTH, SOUTH], kinds=["attachment"])
    (command,) = NextCommands(result, absolute=False).search(result.constructions[0])
    rows = csv.DictReader(io.StringIO(run(command)), delimiter="\t")
    heads = {row["treebank"]: row["word.parent"] for row in rows}
    assert heads == {"Synthetic-North": "upper", "Synthetic-South": "lower"}


def test_two_versions_of_a_treebank_are_searched_apart():
    old, new = (
        shutil.copytree(folder, f"{age}/UD_Synthetic-T") for age, folder in (("1", NORTH), ("2", SOUTH))
    )
    result = harmonize.detect([old, new])
    commands = NextCommands(result, absolute=False).search(result.constructions[0])
    assert [shlex.split(command)[3] for command in commands] == [old, new]


def suggested(sources):
    command = NextCommands(harmonize.detect(sources), absolute=False).repair()
    return command and shlex.split(command)[2:4]


def test_more_than_two_treebanks_are_sent_to_unify():
    east = shutil.copytree(SOUTH, "UD_Synthetic-East")
    command = NextCommands(harmonize.detect([SOUTH, east, NORTH]), absolute=False).repair()
    assert shlex.split(command) == ["harmonize", "unify", east, str(NORTH), str(SOUTH), "-o", "unified"]


def test_suggest_names_whole_treebanks_or_nothing():
    north = Path(shutil.copytree(NORTH, NORTH.name))
    files = sorted(north.glob("*.conllu"))
    write(north / "qsy_north-ud-dev.conllu", sentence("a X 0 root"))
    assert suggested([*files, SOUTH]) == [str(north), str(SOUTH)]
    for file in (*files, *SOUTH.glob("*.conllu")):
        write(Path("mixed", file.name), file.read_bytes())
    assert suggested(["mixed"]) is None


def test_text_gets_no_command():
    result = harmonize.detect([next(folder.glob("*train*")).read_text() for folder in (NORTH, SOUTH)])
    assert result.constructions
    assert "harmonize " not in report(result)


def test_on_windows_commands_suit_cmd_and_need_no_path_between_drives(monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    result = harmonize.detect([shutil.copytree(NORTH, f"my data/{NORTH.name}"), SOUTH])
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os.path, "relpath", across_drives)
        search, suggest = (line for line in report(result).splitlines() if line.startswith("  harmonize "))
    assert search.startswith('  harmonize search "{word: ')
    assert suggest.startswith('  harmonize suggest "my data/UD_Synthetic-North" ')
    assert "'" not in search


def test_a_path_is_not_taken_for_an_option():
    source, _ = suggested([shutil.copytree(NORTH, f"-old/{NORTH.name}"), SOUTH])
    assert Path(source).is_absolute()


def test_a_tiny_share_does_not_read_as_none():
    treebank = {"name": "t", "words": 10_000, "in_dispute": {"any": 0.0001, "form": 0}}
    assert dispute_section([treebank]).cells()[1] == ["t", "<0.1", "0", "10,000"]
