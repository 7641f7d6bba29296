"""One UDPipe call in a process of its own, in a folder with the files request, data and model.

UDPipe holds the GIL while it trains and writes its progress to the C++ stderr, so only a
separate process can be watched and stopped. This file imports nothing from the package.
"""

import ctypes
import json
import re
import signal
import sys
from pathlib import Path
from typing import Any

from ufal import udpipe

PR_SET_PDEATHSIG = 1
# A model file is a header, then a tokenizer, a tagger and a parser. One that is absent is this byte.
ABSENT = b"\0"


class UDPipeError(Exception):
    """UDPipe reports failure through an out-parameter; this carries its message."""


def train_tagger(options: str) -> bytes:
    return _train(_read_sentences(), tagger=options, parser="none")


def train_parser(options: str) -> bytes:
    """The model that joint training gives, from the tagger in the file ``model``.

    UDPipe's own way to reuse a tagger, ``from_model=file:``, reads the file as text, and on Windows text
    ends at the first byte 0x1A. So we tag the sentences as UDPipe would, and join the two models.
    """
    sentences = _read_sentences()
    if not re.search(r"(^|;)use_gold_tags=0*[1-9]", options):
        tagger, error = _load_model(), udpipe.ProcessingError()
        for number in range(sentences.size()):
            tagger.tag(sentences[number], udpipe.Model.DEFAULT, error)
            _check(error)
    parser_only = _train(sentences, tagger="none", parser=options)
    up_to_tagger = _train(udpipe.Sentences(), tagger="none", parser="none").removesuffix(ABSENT)
    return Path("model").read_bytes().removesuffix(ABSENT) + parser_only.removeprefix(up_to_tagger)


def parse(tags: str) -> bytes:
    model, error = _load_model(), udpipe.ProcessingError()
    tagger = udpipe.Pipeline.DEFAULT if tags == "predicted" else udpipe.Pipeline.NONE
    pipeline = udpipe.Pipeline(model, "conllu", tagger, udpipe.Pipeline.DEFAULT, "conllu")
    parsed: str = pipeline.process(Path("data").read_bytes().decode(), error)
    _check(error)
    return parsed.encode()


def _read_sentences() -> Any:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(Path("data").read_bytes().decode())
    sentences, sentence, error = udpipe.Sentences(), udpipe.Sentence(), udpipe.ProcessingError()
    while reader.nextSentence(sentence, error):
        sentences.push_back(sentence)
        sentence = udpipe.Sentence()
    _check(error)
    return sentences


def _train(sentences: Any, *, tagger: str, parser: str) -> bytes:
    error, held_out, tokenizer = udpipe.ProcessingError(), udpipe.Sentences(), "none"
    model = udpipe.Trainer.train("morphodita_parsito", sentences, held_out, tokenizer, tagger, parser, error)
    _check(error)
    if not model:
        raise UDPipeError("no model was produced")
    return model


def _load_model() -> Any:
    if (model := udpipe.Model.load("model")) is None:
        raise UDPipeError("the model cannot be loaded")
    return model


def _check(error: Any) -> None:
    if error.occurred():
        raise UDPipeError(error.message)


def main() -> int:
    if sys.platform == "linux":  # die with the parent, even if it is killed outright
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    request = json.loads(Path("request").read_bytes())
    call = {"tagger": train_tagger, "parser": train_parser, "parse": parse}[request["kind"]]
    try:
        Path("output").write_bytes(call(request["options"]))
    except (UDPipeError, OSError) as error:
        print(f"\n{error}", file=sys.stderr)  # on a line of its own, since the last line is reported
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
