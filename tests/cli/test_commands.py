import gzip
import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harmonize
from tests.helpers import CASES, COMMAND, NORTH, SOUTH, SOUTH_TEST, cli, rule, sentence, write

TEXT = sentence("a DET 2 det / [red]b\x1b NOUN 0 root", "# sent_id = s1\n")
AMOD = rule("match: {w: {deprel: det}}, set: {w: {deprel: amod}}")


def test_help_imports_no_data_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "pandas", "udapi", "yaml", "jinja2"})
    assert cli("--version").out == f"harmonize {harmonize.__version__}\n"


def test_json_fields():
    found = json.loads(cli("detect", NORTH, SOUTH, "--format", "json").out)
    assert found["mbd"][0].keys() >= {"language", "relation", "mbd", "verdict", "treebanks"}
    assert found["mbd"][0]["treebanks"][0].keys() >= {"name", "right", "count"}
    assert found["theta"][0].keys() >= {"language", "a", "b", "theta", "limit", "verdict"}
    assert found["constructions"][0].keys() >= {
        "language",
        "a",
        "b",
        "relations",
        "tags",
        "words",
        "examples",
    }
    scores = json.loads(cli("evaluate", SOUTH_TEST, SOUTH_TEST, "--format", "json").out)
    assert [scores[name] for name in ("las", "uas", "clas", "upos")] == [100] * 4
    assert scores["relations"]["obl"].keys() >= {"precision", "recall", "f1"}


@pytest.mark.parametrize(
    "arguments",
    [
        ("detect", NORTH, SOUTH, "--details"),
        ("search", "{w: {upos: NOUN}}", NORTH, "--by", "w.deprel"),
        ("evaluate", SOUTH_TEST, SOUTH_TEST),
        ("evaluate", SOUTH_TEST, SOUTH_TEST, SOUTH_TEST),
        ("convert", "--rules", "la_cc", NORTH, "--dry-run"),
        ("suggest", NORTH, SOUTH, "-o", "r.yaml"),
        ("calibrate", "size", SOUTH, "--runs", "2"),
        ("rules", "list"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_every_table_has_three_formats(arguments):
    assert len(cli(*arguments).out.splitlines()) > 1
    assert json.loads(cli(*arguments, "--format", "json").out)
    assert len({line.count("\t") for line in cli(*arguments, "--format", "tsv").out.splitlines()}) == 1


def test_the_next_commands_that_detect_prints_run():
    for folder in (NORTH, SOUTH):
        shutil.copytree(folder, Path("it's é", folder.name))
    report = cli(
        "detect", "it's é", env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ).out
    assert len(report.splitlines()) < 60
    commands = [shlex.split(line) for line in report.splitlines() if line.startswith("  harmonize ")]
    assert [command[1] for command in commands] == ["search", "suggest"]
    assert all("obl" in cli(*command[1:]).out for command in commands)


def test_a_baseline_fails_only_on_new_disagreements():
    cli("detect", NORTH, SOUTH, "--save-baseline", "accepted.yaml")
    changed = shutil.copytree(NORTH, NORTH.name)
    next(Path(changed).glob("*test*")).unlink()
    cli("detect", changed, SOUTH, "--baseline", "accepted.yaml")
    harmonize.convert(changed, AMOD, in_place=True)
    assert "amod" in cli("detect", changed, SOUTH, "--baseline", "accepted.yaml", code=1).err


def test_convert_streams_plain_text_and_keeps_its_summary_apart():
    write("r.yaml", AMOD)
    expected = TEXT.replace("\tdet", "\tamod")
    piped = cli("convert", "--rules", "r.yaml", "-", input=TEXT.encode())
    assert (piped.out, piped.err.split()[-5:]) == (expected, ["r", "1", "1", "0", "1"])
    assert (
        cli("convert", "--rules", "r.yaml", write("a.conllu.gz", gzip.compress(TEXT.encode()))).out
        == expected
    )
    diff = cli("convert", "--rules", "r.yaml", "a.conllu.gz", "--diff", "--trees", "1").out
    assert "deprel det → amod" in diff
    assert r"[red]b\x1b NOUN root" in diff


def test_exit_codes():
    write("bad.conllu", "1 a\n")
    write("a.conllu", TEXT)
    write("cycle.yaml", rule("match: {w: {head: h}, h: {}}, set: {h: {head: w}}"))
    write("wrong.yaml", AMOD.replace("}}}\n", '}}, examples: {unchanged: "1 a X 2 det\\n2 b X 0 root"}}\n'))
    assert (
        "bad.conllu:1: expected 10 columns"
        in cli("convert", "-r", "zh_clf", "bad.conllu", "-o", "out", code=2).err
    )
    assert not Path("out").exists()
    assert "Did you mean 'zh_clf'" in cli("convert", "-r", "zh_cfl", "a.conllu", code=2).err
    assert "skipped a match in s1" in cli("convert", "-r", "cycle.yaml", "a.conllu", "--strict", code=1).err
    assert "word 1 has deprel amod, expected det" in cli("rules", "test", "wrong.yaml", code=1).out
    assert "no such file" in cli("detect", "none", code=2).err


def test_reports_and_learned_rules_never_replace_a_users_work():
    write("t/a.conllu", TEXT)
    write("mine.yaml", AMOD)
    cli("search", "{w: {}}", "t", "--html", "t/a.conllu", code=2)
    cli("convert", "-r", "mine.yaml", "t/a.conllu", "-o", "mine.yaml", code=2)
    cli("suggest", NORTH, SOUTH, "-o", "mine.yaml", code=2)
    assert (Path("t/a.conllu").read_text(), Path("mine.yaml").read_text()) == (TEXT, AMOD)


def test_a_closed_pipe_ends_quietly():
    write("big.conllu", TEXT * 50_000)
    with subprocess.Popen(
        [*COMMAND, "convert", "-r", "zh_clf", "big.conllu"], stdout=-1, stderr=-1
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("rules", "words", "message"),
    [
        (LAUGHS, 1, "once aliases are expanded"),
        ("[" * 200 + "]" * 200, 1, "levels deep"),
        (rule("match: {" + "".join(f"w{n}: {{}}, " for n in range(33)) + "}"), 1, "at most 32 words"),
        (rule("match: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}}"), 300, "candidate matches"),
        (AMOD, 200_000, "more than 10,000 words"),
    ],
    ids=range(5),
)
def test_limits_refuse_within_a_memory_and_time_cap(rules, words, message):
    write("a.conllu", sentence(" / ".join(["a X 0 root"] + ["a X 1 dep"] * (words - 1))))
    assert message in cli("convert", "-r", write("r.yaml", rules), "a.conllu", code=2, preexec_fn=cap).err


def test_every_command_reports_a_mark_inside_a_word():
    path = CASES / "mark-inside-a-word/innerbom.conllu"
    for command in (
        ("convert", "-r", "zh_clf", path),
        ("evaluate", path, path),
        ("detect", path, SOUTH, NORTH),
    ):
        assert cli(*command).err.count("innerbom.conllu:8: FORM '\\ufeffOwls' holds the invisible") == 1
