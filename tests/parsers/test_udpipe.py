import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from ufal import udpipe

import harmonize
from harmonize import HarmonizeError
from harmonize.experiments.shortcuts import pair_spec
from harmonize.parsers import udpipe_child
from harmonize.parsers.child import run_child
from harmonize.parsers.udpipe import UDPipe
from harmonize.treebank.reader import read
from harmonize.treebank.writer import plain_conllu
from tests.experiments.common import NORTH_TEST, first_sentences, spec
from tests.helpers import COMMAND, SOUTH, sentence, write

BAD = "# sent_id = bad\n"
TAGGER, PARSER = "iterations=1", "iterations=1;hidden_layer=8;structured_interval=0"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sentence("a X 2 dep / b X 1 dep / c X 0 root", BAD), "has a cycle"),
        (sentence("a X 0 root / b X 0 root", BAD), "has 2 roots"),
        (sentence("a X 0 root / b X 1 _", BAD), "has a word without a DEPREL"),
        (sentence("a X 0 root / b X 1 root", BAD), "must use the relation 'root'"),
        (sentence(f"a X 0 root lemma={'é' * 128}", BAD), "has a lemma of more than 255 bytes"),
        ("".join(sentence(f"a{n} X 0 root lemma=a", BAD) for n in range(256)), "has the lemma 'a'"),
    ],
    ids=range(6),
)
def test_a_sentence_that_udpipe_cannot_learn_is_named(text, cause):
    with pytest.raises(HarmonizeError, match=f"train.conllu:2: sentence bad {cause}"):
        harmonize.run_experiment(pair_spec(write("train.conllu", text), SOUTH))


@pytest.fixture
def windows_text_mode(monkeypatch):
    """UDPipe reads a ``file:`` option as text. On Windows that ends at 0x1A, and CRLF becomes LF."""
    train = udpipe.Trainer.train

    def as_on_windows(method, training, held_out, *rest):
        for name in re.findall("=file:([^;]+)", ";".join(rest[:3])):
            Path(name).write_bytes(Path(name).read_bytes().partition(b"\x1a")[0].replace(b"\r\n", b"\n"))
        return train(method, training, held_out, *rest)

    monkeypatch.setattr(udpipe, "Trainer", SimpleNamespace(train=as_on_windows))


@pytest.mark.parametrize("options", [PARSER, PARSER + ";use_gold_tags=1"], ids=["tagged", "gold"])
def test_a_reused_tagger_gives_the_jointly_trained_model_also_on_windows(windows_text_mode, options):
    # Forms with two tags make the tagger err on its own training data, so that its tags matter.
    ambiguous = sentence("x NOUN 0 root") + sentence("x VERB 0 root")
    write("data", plain_conllu(read([NORTH_TEST, (ambiguous * 5).encode()])))
    assert b"\x1a" in write("model", udpipe_child.train_tagger(TAGGER)).read_bytes()
    joint = udpipe_child._train(udpipe_child._read_sentences(), tagger=TAGGER, parser=options)
    assert udpipe_child.train_parser(options) == joint
    with pytest.raises(udpipe_child.UDPipeError):  # the simulation does break UDPipe's own way
        udpipe_child._train(udpipe_child._read_sentences(), tagger="from_model=file:model", parser=options)


def test_a_child_runs_without_the_calls_that_windows_lacks(monkeypatch):
    monkeypatch.delattr("os.wait4")
    monkeypatch.delattr("os.killpg")
    options = {"name": "it", "folder": Path(), "log": Path("log")}
    assert run_child([*COMMAND, "--version"], watch=lambda steps: True, **options) > 0
    with pytest.raises(Exception, match="stopped"):
        run_child([COMMAND[0], "-c", "import time; time.sleep(60)"], watch=lambda steps: False, **options)


def test_the_quick_preset_with_swap_and_the_taggers_real_options():
    options = "tagger: {iterations: 1, order: 3, prune_features: 1}, parser: {transition_system: swap}"
    study = f"conditions: {{a: {first_sentences(NORTH_TEST, 30, 'a.conllu')}}}, tests: {SOUTH}"
    result = harmonize.run_experiment(spec(study, f"preset: quick\ntags: gold\nudpipe: {{{options}}}\n"))
    assert result.failures == []
    assert result.scores[0]["tagger_options"] == "iterations=1;order=3;prune_features=1"


def test_the_users_own_oracle_is_kept_with_swap():
    own = {"parser": {"transition_system": "swap", "transition_oracle": "static_eager"}}
    assert "transition_oracle=static_eager" in UDPipe("udpipe", "quick", own).settings()["parser_options"]
