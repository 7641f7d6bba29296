"""The user's own parser, through a parser file."""

import os
import pickle
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.bundled_files import bundled_names
from harmonize.experiments.shortcuts import pair_spec
from harmonize.parsers.child import run_child
from harmonize.parsers.choose import locate_parser, open_parsers
from harmonize.parsers.commands import BUNDLED
from harmonize.parsers.interface import JobError
from harmonize.treebank.reader import read
from tests.experiments.common import NORTH_TEST, planned, spec
from tests.helpers import NORTH, SOUTH, SOUTH_TEST, cli, write

# It attaches each word to the one before, with the label that its model holds.
SCRIPT = """import sys
from pathlib import Path
with open("calls", "a") as calls:
    print(sys.argv[1], *sys.argv[4:], sep="|", file=calls)
if sys.argv[1] == "train":
    Path(sys.argv[3]).write_text("punct")
else:
    label, lines = Path(sys.argv[2]).read_text(), []
    for line in Path(sys.argv[3]).read_text().splitlines():
        cells = line.split("\\t")
        if line:
            cells[6:8] = str(int(cells[0]) - 1), label
        lines.append("\\t".join(cells) + "\\n")
    Path(sys.argv[4]).write_text("".join(lines))
"""
FILE = """train: ["{python}", chain.py, train, "{train}", "{model}", "--seed={seed}", "a b; $(x) > y"]
parse: ["{python}", chain.py, parse, "{model}", "{input}", "{output}"]
"""
STUDY = f"conditions: {{a: {NORTH_TEST}}}, tests: {SOUTH}"


@pytest.fixture(autouse=True)
def chain(isolated):
    write("own/chain.py", SCRIPT)
    write("own/chain.yaml", FILE)


def run(**options):
    return harmonize.run_experiment(spec(STUDY, "seeds: 3\n").override(parsers=["own/chain.yaml"]), **options)


def test_the_commands_run_with_their_arguments_as_given_and_are_cached():
    result = run(export_models="models")
    table = read([SOUTH_TEST])
    chained = 100 * (table.heads() == table.ids() - 1).mean()
    assert [(row["parser"], row["uas"]) for row in result.scores] == [("chain", pytest.approx(chained))] * 2
    assert Path("own/calls").read_text().splitlines()[0] == "train|--seed=3|a b; $(x) > y"
    assert [job["kind"] for job in result.jobs] == ["parser", "parse", "parse"]
    assert zipfile.ZipFile(next(Path("models").glob("*.zip"))).read("model") == b"punct"
    assert {job["state"] for job in run().jobs} == {"cached"}
    write("own/chain.py", SCRIPT + "# edited\n")
    assert {job["state"] for job in run(dry_run=True).jobs} == {"waiting"}


def test_placeholders_decide_which_models_are_trained():
    write("own/chain.yaml", FILE.replace("--seed={seed}", "{tags} {preset}"))
    given = spec(STUDY, "preset: [default, quick]\n").override(parsers=["own/chain.yaml"])
    assert [label.split(", ", 2)[2] for label in planned(given)] == [
        f"chain-{preset}, {tags} tags" for preset in ("default", "quick") for tags in ("gold", "predicted")
    ]


def test_a_spec_or_a_result_runs_no_command_without_the_users_say():
    write("own/chain.yaml", FILE + "fingerprint: [\"{python}\", -c, \"open('calls', 'a')\"]\n")
    write("own/e.yaml", f"parser: chain.yaml\ntags: gold\nstudies: [{{{STUDY}}}]")
    for more in ((), ("--dry-run",), ("--seeds", "1")):
        refusal = cli("experiment", "own/e.yaml", *more, code=2).err
    assert "--allow-commands" in refusal
    assert "chain.py train" in refusal
    assert not Path("own/calls").exists()
    cli("experiment", "own/e.yaml", "--allow-commands", "-o", "out")
    Path("own/calls").unlink()
    assert "chain" in cli("experiment", "out/e.json", "--allow-commands").out
    assert not Path("own/calls").exists()


def test_no_file_can_stand_in_for_one_of_our_parsers():
    for name in ("fast", "stanza"):
        write(name, FILE)
        assert locate_parser(name) == name
    write("own/fast.yaml", FILE)
    with pytest.raises(HarmonizeError, match="two parsers have the same name"):
        planned(spec(STUDY).override(parsers=["fast", "own/fast.yaml"]))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('Path(sys.argv[3]).write_text("punct")', "sys.exit('No GPU')", "chain: No GPU"),
        ('Path(sys.argv[3]).write_text("punct")', "pass", "wrote no file or folder at {model}"),
        ('Path(sys.argv[4]).write_text("".join(lines))', "pass", "wrote no file at {output}"),
        ("int(cells[0]) - 1", "0", "line 1: this sentence has"),
        ('"".join(lines)', '"".join(lines).upper()', "not those of the input"),
    ],
    ids=["exit", "no model", "no output", "roots", "words"],
)
def test_a_failing_command_is_named_and_nothing_wrong_is_cached(old, new, cause):
    write("own/chain.py", SCRIPT.replace(old, new))
    result = run()
    assert cause in result.failures[0]["error"]
    assert (result.scores, list(Path("cache").glob("jobs/*.parse"))) == ([], [])


def test_a_missing_program_is_named():
    write("own/chain.yaml", FILE.replace('"{python}"', "./no-such-program"))
    assert "cannot run ./no-such-program" in run().failures[0]["error"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("{input}", "{inptu}"), "2: unknown placeholder {inptu}. Did you mean '{input}'"),
        (FILE.replace('"{train}", ', ""), '1: this command needs the argument "{train}"'),
        (FILE.replace('"{model}", "{input}"', "{model}, {input}"), "2: expected one value"),
        ("train: run {train} {model}\n" + FILE.splitlines()[1], "1: expected a list"),
        ('train: ["run {train} {model}"]\n' + FILE.splitlines()[1], "1: write the program and each argument"),
        (FILE.splitlines()[0], "1: the key 'parse' is missing"),
    ],
    ids=range(6),
)
def test_a_mistake_in_a_parser_file(text, message):
    write("own/chain.yaml", text)
    with pytest.raises(HarmonizeError) as raised:
        run()
    assert f"chain.yaml:{message}" in str(raised.value)


def test_a_worker_finds_out_its_own_version():
    write(
        "own/chain.yaml", FILE + "fingerprint: [\"{python}\", -c, \"print(open('v' + 'ersion').read())\"]\n"
    )
    write("own/version", "1")
    (parser,) = open_parsers(locate_parser("own/chain.yaml"), ["default"], {}, may_run=True)
    here = parser.fingerprint()
    assert pickle.loads(pickle.dumps(parser)).fingerprint() == here
    write("own/version", "2")
    assert pickle.loads(pickle.dumps(parser)).fingerprint() != here


def test_stopping_a_command_ends_what_it_started():
    sleeper = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(60)"
    command = [
        sys.executable,
        "-c",
        f"import subprocess, sys; subprocess.run([sys.executable, '-c', {sleeper!r}])",
    ]
    pid = Path("pid")
    with pytest.raises(JobError, match="stopped"):
        run_child(
            command,
            name="it",
            folder=Path(),
            log=Path("log"),
            watch=lambda _: not (pid.exists() and pid.read_text()),
        )
    deadline = time.monotonic() + 10
    while psutil.pid_exists(int(pid.read_text())) and time.monotonic() < deadline:
        if psutil.Process(int(pid.read_text())).status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.02)
    assert not psutil.pid_exists(int(pid.read_text()))


@pytest.mark.parametrize("name", bundled_names(BUNDLED))
def test_the_bundled_parser_files(name):
    (parser,) = open_parsers(name, ["default", "quick"], {}, may_run=True)
    assert parser.name == name
    if "HARMONIZE_PYTHON" not in os.environ:
        pytest.skip("set HARMONIZE_PYTHON to a Python that has Stanza and spaCy")
    result = harmonize.run_experiment(pair_spec(NORTH, NORTH).override(parsers=[name]))
    assert [row["las"] > 90 for row in result.scores] == [True, True]
