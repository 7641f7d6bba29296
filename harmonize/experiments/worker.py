"""One UDPipe call in a process of its own: ``python worker.py REQUEST.json``.

UDPipe holds the GIL while it trains and writes its progress to the C++ stderr, so only a
separate process can be watched and stopped. This file imports nothing from the package.
"""

import ctypes
import json
import signal
import sys
import time
from pathlib import Path
from typing import Any

from ufal import udpipe

PR_SET_PDEATHSIG = 1


class UDPipeError(Exception):
    """UDPipe reports failure through an out-parameter; this carries its message."""


def read_sentences(path: str) -> Any:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(Path(path).read_text(encoding="utf-8"))
    sentences, sentence, error = udpipe.Sentences(), udpipe.Sentence(), udpipe.ProcessingError()
    while reader.nextSentence(sentence, error):
        sentences.push_back(sentence)
        sentence = udpipe.Sentence()
    if error.occurred():
        raise UDPipeError(error.message)
    return sentences


def train(*, data: str, tagger: str, parser: str) -> bytes:
    error = udpipe.ProcessingError()
    model: bytes = udpipe.Trainer.train(
        "morphodita_parsito", read_sentences(data), udpipe.Sentences(), "none", tagger, parser, error
    )
    if error.occurred() or not model:
        raise UDPipeError(error.message or "no model was produced")
    return model


def parse(*, data: str, model: str, tag: bool) -> bytes:
    loaded = udpipe.Model.load(model)
    if loaded is None:
        raise UDPipeError("the model cannot be loaded")
    tagger = udpipe.Pipeline.DEFAULT if tag else udpipe.Pipeline.NONE
    pipeline = udpipe.Pipeline(loaded, "conllu", tagger, udpipe.Pipeline.DEFAULT, "conllu")
    error = udpipe.ProcessingError()
    parsed: str = pipeline.process(Path(data).read_text(encoding="utf-8"), error)
    if error.occurred():
        raise UDPipeError(error.message)
    return parsed.encode()


def main() -> int:
    if sys.platform == "linux":  # die with the parent, even if it is killed outright
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    request = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    call = train if request.pop("call") == "train" else parse
    try:
        Path("output").write_bytes(call(**request))
    except (UDPipeError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print(time.process_time())
    return 0


if __name__ == "__main__":
    sys.exit(main())
