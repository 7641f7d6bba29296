"""UDPipe's options and limits, and one call to it in a child process."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from harmonize.treebank.arrays import group
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK

Options = dict[str, str]

PRESETS: dict[str, dict[str, Options]] = {
    "default": {"tagger": {}, "parser": {}},
    "quick": {
        "tagger": {"iterations": "3"},
        "parser": {
            "iterations": "4",
            "hidden_layer": "64",
            "structured_interval": "0",
            "transition_oracle": "static",
        },
    },
}
DEFAULT_ITERATIONS = {"tagger": 20, "parser": 10}
# UDPipe ignores an option that it does not know. Those that name a file are left out here,
# because the cache and the cluster's workers would not see that file's content.
OPTION_NAMES = {
    "tagger": """models templates iterations early_stopping use_lemma provide_lemma use_xpostag
        provide_xpostag use_feats provide_feats guesser_suffix_rules guesser_prefixes_max
        guesser_prefix_min_count guesser_enrich_dictionary dictionary_max_form_analyses
        dictionary_flat_lemmas""".split(),  # noqa: SIM905
    "parser": """iterations transition_system transition_oracle structured_interval hidden_layer
        batch_size learning_rate learning_rate_final l2 early_stopping single_root use_gold_tags
        embedding_upostag embedding_feats embedding_xpostag embedding_form embedding_form_mincount
        embedding_lemma embedding_lemma_mincount embedding_deprel""".split(),  # noqa: SIM905
}
TAGGER_COLUMNS = ("form", "lemma", "upos", "xpos", "feats")
PARSER_COLUMNS = (*TAGGER_COLUMNS, "head", "deprel")
BYTE_LIMIT = 255


class JobError(Exception):
    """UDPipe failed or was stopped."""


@dataclass(frozen=True)
class Call:
    """Everything that one call needs, so that it can travel to another machine."""

    kind: str  # tagger, parser or parse
    data: bytes
    options: str  # for a parse: gold or predicted
    model: bytes | None
    udpipe: str


@cache
def udpipe_version() -> str:
    return version("ufal.udpipe")


def option_string(options: Options) -> str:
    return ";".join(f"{name}={value}" for name, value in sorted(options.items()))


def require_trees(table: Table) -> None:
    if not (trees := table.trees()).all():
        raise table.fault(int(trees.argmin()))


def check_trainable(table: Table) -> None:
    """Refuse, by name, a sentence that UDPipe would mislearn silently or fail on cryptically."""
    require_trees(table)
    faults = {
        f"has a {name} of more than {BYTE_LIMIT} bytes, which UDPipe cannot store": table[name].test(
            lambda value: len(value.encode()) > BYTE_LIMIT
        )
        for name in ("form", "lemma")
    }
    lemmas = table["lemma"]
    entries = group(lemmas.codes, table["form"].codes)[1]
    crowded = np.bincount(lemmas.codes[entries])[lemmas.codes] > BYTE_LIMIT
    crowded &= lemmas.test(BLANK.__ne__)
    name = lemmas[int(crowded.argmax())]
    faults[f"has the lemma '{name}', which has more than the {BYTE_LIMIT} forms that UDPipe allows"] = crowded
    faults["has a word without a DEPREL"] = table["deprel"].test(BLANK.__eq__)
    mislabelled = table["deprel"].test("root".__eq__) != (table.parent < 0)
    faults["must use the relation 'root' for its root and for no other word"] = mislabelled
    for cause, rows in faults.items():
        if rows.any():
            raise table.error(int(table.sentence[rows.argmax()]), cause)


def run(call: Call, watch: Callable[[int], bool]) -> tuple[bytes, float]:
    """UDPipe's output and its CPU seconds. ``watch`` gets the iterations done, and says whether to go on."""
    if call.udpipe != udpipe_version():
        raise JobError(f"this worker has UDPipe {udpipe_version()}, but the experiment uses {call.udpipe}")
    requests: dict[str, dict[str, object]] = {
        "tagger": {"call": "train", "tagger": call.options, "parser": "none"},
        "parser": {"call": "train", "tagger": "from_model=file:model", "parser": call.options},
        "parse": {"call": "parse", "model": "model", "tag": call.options == "predicted"},
    }
    with tempfile.TemporaryDirectory(prefix="harmonize-") as scratch:
        folder = Path(scratch)
        (folder / "data").write_bytes(call.data)
        (folder / "model").write_bytes(call.model or b"")
        (folder / "request").write_text(json.dumps(requests[call.kind] | {"data": "data"}))
        seconds = _supervise(folder, watch)
        return (folder / "output").read_bytes(), seconds


def _supervise(folder: Path, watch: Callable[[int], bool]) -> float:
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), "request"]
    log = folder / "log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        ) as child,
    ):
        try:
            while watch(len(re.findall(rb"Iteration \d+: \S", log.read_bytes()))):
                try:
                    seconds = child.communicate(timeout=0.25)[0]
                except subprocess.TimeoutExpired:
                    continue
                if child.returncode < 0:
                    raise JobError(f"UDPipe was killed by signal {-child.returncode}; is memory short?")
                if child.returncode:
                    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
                    raise JobError(f"UDPipe: {lines[-1] if lines else 'no message; is the disk full?'}")
                return float(seconds)
            raise JobError("stopped")
        finally:
            child.kill()
