"""UDPipe 1 as a back end: its options, its limits, and a tagger stage that conditions can share."""

import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from harmonize.errors import did_you_mean
from harmonize.parsers.child import run_child, scratch_folder
from harmonize.parsers.interface import TAG_COLUMNS, Output, Parser, Stage, Training, Watch, refuse
from harmonize.results import Row
from harmonize.treebank.arrays import group
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK

Options = Mapping[str, Mapping[str, str]]  # by stage, then by name

PRESETS: dict[str, Options] = {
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
# UDPipe ignores an option that it does not know. Those that name a file are left out here,
# because the cache and the cluster's workers would not see that file's content.
OPTION_NAMES = {
    "tagger": """models templates iterations order prune_features run use_lemma provide_lemma use_xpostag
        provide_xpostag use_feats provide_feats guesser_suffix_len guesser_suffix_rules guesser_prefixes_max
        guesser_prefix_min_count guesser_enrich_dictionary dictionary_max_form_analyses dictionary_suffix_len
        dictionary_flat_lemmas dictionary_lemma_encoding""".split(),  # noqa: SIM905
    "parser": """iterations transition_system transition_oracle structured_interval hidden_layer
        batch_size learning_rate learning_rate_final l2 run single_root use_gold_tags
        embedding_upostag embedding_feats embedding_xpostag embedding_form embedding_form_mincount
        embedding_lemma embedding_lemma_mincount embedding_deprel""".split(),  # noqa: SIM905
}
DEFAULT_ITERATIONS = {"tagger": 20, "parser": 10}
SECONDS_PER_WORD = {"tagger": 2e-4, "parser": 1.5e-3}  # roughly, in one iteration
STORED_LIMIT = 255  # UDPipe keeps lengths and counts in one byte


def option_fault(stage: str, name: str, value: str) -> str:
    """Why an option cannot be passed to UDPipe, or nothing if it can."""
    # UDPipe trains up to four taggers, and a number after an option says which of them it is for.
    plain_name = re.sub(r"_[1-4]$", "", name) if stage == "tagger" else name
    if plain_name == "early_stopping":
        return "'early_stopping' does nothing, since UDPipe is given no held-out data; delete it"
    if plain_name not in OPTION_NAMES[stage]:
        return f"UDPipe's {stage} has no usable option '{name}'. {did_you_mean(name, OPTION_NAMES[stage])}"
    if not re.fullmatch(r"[\w.,+-]+", value):
        return f"'{value}' is not a number or a word, as UDPipe's options are"
    if plain_name == "iterations" and not value.isdecimal():
        return f"expected a whole number, not '{value}'"
    return ""


@cache
def _installed_version() -> str:
    return version("ufal.udpipe")


@dataclass(frozen=True)
class UDPipe(Parser):
    options: Options = field(default_factory=dict)  # the user's, on top of the preset

    model_suffix = ".udpipe"

    @property
    def label(self) -> str:
        return self.preset

    def fingerprint(self) -> str:
        return _installed_version()

    def settings(self) -> Row:
        options = {f"{stage}_options": self._option_string(stage) for stage in OPTION_NAMES}
        return options | {"udpipe": self.fingerprint()}

    def check(self, table: Table) -> None:
        super().check(table)
        for name in ("form", "lemma"):
            too_long = table[name].test(lambda value: len(value.encode()) > STORED_LIMIT)
            refuse(
                table, too_long, f"has a {name} of more than {STORED_LIMIT} bytes, which UDPipe cannot store"
            )
        lemmas = table["lemma"]
        one_row_per_form = group(lemmas.codes, table["form"].codes)[1]
        forms_of_lemma = np.bincount(lemmas.codes[one_row_per_form])
        crowded = (forms_of_lemma[lemmas.codes] > STORED_LIMIT) & lemmas.test(BLANK.__ne__)
        limit = f"more than the {STORED_LIMIT} forms that UDPipe allows"
        refuse(table, crowded, f"has the lemma '{lemmas[int(crowded.argmax())]}', which has {limit}")

    def stages(self, training: Training, tags: str) -> list[Stage]:
        """The tagger's data has no trees, so conditions that differ only in those share it."""
        stages = []
        for kind, data in (("tagger", training.conllu(TAG_COLUMNS)), ("parser", training.conllu())):
            iterations = int(self._options(kind).get("iterations", DEFAULT_ITERATIONS[kind]))
            cost = SECONDS_PER_WORD[kind] * iterations * data.count(b"\n")
            stages.append(Stage(kind, data, self._option_string(kind), iterations, cost))
        return stages

    def train(self, stage: Stage, previous: bytes | None, watch: Watch) -> Output:
        return _call(stage.kind, stage.options, stage.data, previous or b"", watch)

    def parse(self, model: bytes, text: bytes, tags: str, watch: Watch) -> Output:
        return _call("parse", tags, text, model, watch)

    def can_load(self, model: bytes) -> bool:
        from ufal.udpipe import Model

        with scratch_folder() as folder:
            (folder / "model").write_bytes(model)
            return Model.load(str(folder / "model")) is not None

    def _options(self, stage: str) -> dict[str, str]:
        preset, own = dict(PRESETS[self.preset][stage]), self.options.get(stage, {})
        if own.get("transition_system") == "swap":
            preset.pop("transition_oracle", None)  # swap has oracles of its own, and its default is static
        return {**preset, **own}

    def _option_string(self, stage: str) -> str:
        return ";".join(f"{name}={value}" for name, value in sorted(self._options(stage).items()))


def _call(kind: str, options: str, data: bytes, model: bytes, watch: Watch) -> Output:
    # -P keeps this folder off the child's import path, where our modules could hide others.
    command = [sys.executable, "-P", str(Path(__file__).with_name("udpipe_child.py"))]
    with scratch_folder() as folder:
        (folder / "data").write_bytes(data)
        (folder / "model").write_bytes(model)
        (folder / "request").write_text(json.dumps({"kind": kind, "options": options}), encoding="utf-8")
        seconds = run_child(
            command, name="UDPipe", folder=folder, log=folder / "log", watch=watch, step=rb"Iteration \d+: \S"
        )
        return Output((folder / "output").read_bytes(), seconds)
