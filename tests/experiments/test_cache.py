import json
from pathlib import Path

import pytest

import harmonize
from harmonize.experiments.cache import Cache
from harmonize.experiments.jobs import Graph, job_key
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.interface import Output, Stage, Training
from harmonize.parsers.udpipe import UDPipe
from harmonize.treebank.reader import read
from tests.experiments.common import NORTH_TEST, first_sentences, spec
from tests.helpers import SOUTH_TEST, TINY, sentence, write

STUDY = "conditions: {a: a.conllu}, tests: b.conllu"
TABLE = read([(sentence("a X 0 root") + sentence("b X 2 dep / c X 0 root")).encode()])


def keys(parser, training=None, tags="predicted"):
    graph, job = Graph(Cache()), None
    for stage in parser.stages(training or Training(TABLE), tags):
        job = graph.add(parser, stage, job, "")
    return list(graph.jobs)


def test_the_key_is_that_of_release_0_1_0():
    stage = UDPipe("udpipe", "quick").stages(Training(TABLE, seed=1), "gold")[0]
    assert job_key(stage, None, "1.4.0.1") == "e102cbfbd1d73b1c5fcc9b7cb7269824"


def test_a_key_follows_the_options_of_its_own_stage_and_of_those_before_it():
    tagger, parser = keys(UDPipe("udpipe", "quick"))
    wider = keys(UDPipe("udpipe", "quick", {"parser": {"hidden_layer": "65"}}))
    longer = keys(UDPipe("udpipe", "quick", {"tagger": {"iterations": "4"}}))
    assert (wider[0] == tagger, wider[1] == parser) == (True, False)
    assert {tagger, parser}.isdisjoint(longer)


def test_a_key_follows_the_parsers_version(monkeypatch):
    before = keys(FastParser("fast"))
    monkeypatch.setattr(FastParser, "fingerprint", lambda self: "edited")
    assert set(before).isdisjoint(keys(FastParser("fast")))


def test_the_fast_parsers_key_follows_seed_tags_and_recipe():
    parser, plain = FastParser("fast"), Training(TABLE)
    others = [Training(TABLE, seed=1), plain.pooled("identifier", 1), plain.pooled("ending", 1)]
    models = [keys(parser, each)[-1] for each in (plain, *others)] + keys(parser, tags="gold")
    assert len(set(models)) == 5
    assert keys(parser, plain.pooled("plain", 1)) == keys(parser)


def test_the_longest_chain_starts_first():
    graph, parser, started = Graph(Cache()), FastParser("fast"), []
    graph.add(parser, Stage("parser", b"alone", "", cost=5), None, "")
    first = graph.add(parser, Stage("tagger", b"first", "", cost=1), None, "")
    graph.add(parser, Stage("parser", b"second", "", cost=9), first, "")
    graph.run(lambda call, watch: started.append(call.stage.data) or Output(b"x", 0), 1, lambda job: None)
    assert started == [b"first", b"second", b"alone"]


DAMAGE = {
    "truncated": lambda content: content[: len(content) // 2],
    "emptied": lambda content: b"",
    "changed": lambda content: content.replace(b"a", b"b", 1),
}


@pytest.fixture
def files():
    first_sentences(NORTH_TEST, 30, "a.conllu")
    first_sentences(SOUTH_TEST, 30, "b.conllu")


def states(result):
    return {job["kind"]: job["state"] for job in result.jobs}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_recomputed(files, damage):
    given = spec(STUDY, "parser: fast\ntags: predicted\n")
    first = harmonize.run_experiment(given)
    for suffix in ("tagger", "parser", "parse", "json"):
        for path in Path("cache/jobs").glob(f"*.{suffix}"):
            path.write_bytes(DAMAGE[damage](path.read_bytes()))
        again = harmonize.run_experiment(given)
        assert again.scores == first.scores
        assert states(again) == {
            kind: "done" if suffix in (kind, "json") else "cached" for kind in states(first)
        }


def test_entries_of_release_0_1_0_have_no_checksum_and_are_kept_if_they_are_whole(files):
    given = spec(STUDY, TINY + "tags: gold\n")
    first = harmonize.run_experiment(given)
    for path in Path("cache/jobs").glob("*.json"):
        path.write_text(json.dumps({"cpu_seconds": 1.5}))
    assert set(states(harmonize.run_experiment(given)).values()) == {"cached"}
    for path in Path("cache/jobs").glob("*.parse*"):
        path.write_bytes(DAMAGE["truncated"](path.read_bytes()))
    again = harmonize.run_experiment(given)
    assert (states(again), again.scores) == (
        {"tagger": "cached", "parser": "done", "parse": "done"},
        first.scores,
    )


def test_clearing_a_moved_cache_leaves_the_users_files(files):
    harmonize.run_experiment(spec(STUDY))
    write("cache/ud/2.5/UD_X-Fetched/x_f-ud-test.conllu", "")
    write(f"cache/jobs/.partial-ab/{'0' * 32}.parser", "")
    own = """jobs/train.sbatch jobs/results.json jobs/my.parser jobs/.partial-mine/a locks/door
        ud/notes.txt ud/mine/UD_X-Own/x_o-ud-test.conllu
        ud/2.5/UD_X-Clone/x_c-ud-test.conllu ud/2.5/UD_X-Clone/stats.xml"""
    mine = {write(f"cache/{name}", "mine") for name in own.split()}
    assert [row["files"] for row in Cache().contents()] == [0, 1, 1, 1]
    Cache().clear()
    assert [row["files"] for row in Cache().contents()] == [0, 0, 0, 1]
    Cache().clear(treebanks=True)
    assert {path for path in Path("cache").rglob("*") if path.is_file()} == mine


def test_clearing_leaves_the_lock_of_a_running_job():
    lock = Cache().claim("0" * 32)
    Cache().clear()
    assert Cache().claim("0" * 32) is None
    lock.release()
