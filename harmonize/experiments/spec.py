"""Experiment specs: what to train on, with which rules, and what to test on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harmonize.bundled_files import find_yaml
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.experiments.udpipe import OPTION_NAMES, PRESETS, Options
from harmonize.yamltree import Node, read_yaml, require_version

FORMAT_VERSION = 1
TAGS = ("gold", "predicted")
SPLITS = ("train", "dev", "test", "all")
HALVES = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}
OVERLAP = ("refuse", "drop-test", "drop-train", "keep")
SPEC_KEYS = ("version", "description", "release", "preset", "seeds", "tags", "overlap", "udpipe", "studies")
STUDY_KEYS = (
    "name",
    "train",
    "conditions",
    "tests",
    "matrix",
    "ablate",
    "relations",
    "published",
    "preset",
    "seeds",
)


@dataclass(frozen=True)
class Data:
    """Some sentences of one treebank, and the rules to apply to them."""

    source: str  # a path or a UD name
    split: str
    sentences: str = "all"
    rules: tuple[Path, ...] = ()
    suggest: "Data | None" = None  # learn rules toward this, and apply them after `rules`
    without: str = ""  # the name of a rule to leave out
    name: str = ""
    node: Node | None = field(default=None, compare=False)

    def error(self, cause: str) -> HarmonizeError:
        return self.node.error(cause) if self.node else HarmonizeError(cause)


@dataclass(frozen=True)
class Study:
    """Conditions that are scored on the same tests, and compared with the first of them."""

    conditions: dict[str, tuple[Data, ...]]
    tests: tuple[Data, ...]
    name: str = ""
    train: str = ""
    matrix: tuple[Data, ...] = ()  # stands for one condition per treebank that has training data
    ablate: str = ""  # a condition to repeat without each of its rules
    relations: tuple[str, ...] = ()
    presets: tuple[str, ...] = ()  # these two replace the spec's
    seeds: tuple[int, ...] = ()
    published: dict[tuple[str, str, str], float] = field(default_factory=dict)  # by test, measure, condition


@dataclass(frozen=True)
class Spec:
    name: str
    studies: tuple[Study, ...]
    folder: Path = Path()
    description: str = ""
    release: str = ""
    presets: tuple[str, ...] = ("default",)
    seeds: tuple[int, ...] = (0,)
    tags: tuple[str, ...] = TAGS
    overlap: str = "refuse"
    options: dict[str, Options] = field(default_factory=dict)

    def override(
        self, *, presets: Sequence[str] = (), seeds: Sequence[int] = (), overlap: str = "", release: str = ""
    ) -> "Spec":
        """The same experiment with other settings, in every study."""
        for value, choices in [
            *((preset, PRESETS) for preset in presets),
            (overlap or self.overlap, OVERLAP),
        ]:
            if value not in choices:
                raise HarmonizeError(f"unknown setting '{value}'. {did_you_mean(value, choices)}")
        studies = [
            replace(s, presets=() if presets else s.presets, seeds=() if seeds else s.seeds)
            for s in self.studies
        ]
        return replace(
            self,
            studies=tuple(studies),
            presets=tuple(dict.fromkeys(presets)) or self.presets,
            seeds=tuple(dict.fromkeys(seeds)) or self.seeds,
            overlap=overlap or self.overlap,
            release=release or self.release,
        )


def load_spec(name: str | Path) -> Spec:
    path = find_yaml(name, "experiments")
    root = read_yaml(path)
    require_version(root, FORMAT_VERSION).mapping(SPEC_KEYS, required=["studies"])
    stages = root.get("udpipe").mapping(OPTION_NAMES)
    return Spec(
        name=path.stem,
        studies=tuple(_read_study(node, path.parent) for node in _some(root.get("studies"))),
        folder=path.parent,
        description=root.get("description").text().strip(),
        release=root.get("release").text(),
        presets=_choices(root.get("preset", "default"), PRESETS, "preset"),
        seeds=_seeds(root.get("seeds", "0")),
        tags=_choices(root.get("tags"), TAGS, "tag setting") if "tags" in root.mapping() else TAGS,
        overlap=root.get("overlap", OVERLAP[0]).choice(OVERLAP, "overlap setting"),
        options={stage: _read_options(stage, node) for stage, node in stages.items()},
    )


def _some(node: Node) -> list[Node]:
    if not node.items():
        raise node.error("expected at least one entry here")
    return node.items()


def _choices(node: Node, choices: Collection[str], what: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.choice(choices, what) for item in _some(node)))


def _seeds(node: Node) -> tuple[int, ...]:
    return tuple(dict.fromkeys(seed.whole_number() for seed in _some(node)))


def _read_options(stage: str, node: Node) -> Options:
    names = OPTION_NAMES[stage]
    for name, value in node.mapping().items():
        if (re.sub(r"_[1-4]$", "", name) if stage == "tagger" else name) not in names:
            raise value.key_error(
                f"UDPipe's {stage} has no usable option '{name}'. {did_you_mean(name, names)}"
            )
        if not re.fullmatch(r"[\w.,+-]+", value.text()):
            raise value.error(f"'{value.value}' is not a number or a word, as UDPipe's options are")
        if name == "iterations":
            value.whole_number()
    return {name: value.text() for name, value in node.mapping().items()}


def _read_study(node: Node, folder: Path) -> Study:
    keys = node.mapping(STUDY_KEYS, required=() if "matrix" in node.mapping() else ("conditions", "tests"))
    conditions = {
        name: tuple(_read_data(part, "train", folder) for part in _some(parts))
        for name, parts in node.get("conditions").mapping().items()
    }
    matrix = tuple(_read_data(item, "train", folder) for item in node.get("matrix").items())
    tests = tuple(_read_data(item, "test", folder) for item in node.get("tests").items())
    if not matrix and not (conditions and tests):
        raise node.error("a study needs at least one condition and one test, or a matrix")
    published = {
        (test, measure, condition): value.number()
        for test, measures in node.get("published").mapping().items()
        for measure, values in measures.mapping().items()
        for condition, value in values.mapping(conditions).items()
    }
    return Study(
        conditions,
        tests,
        name=node.get("name").text(),
        train=node.get("train").text(),
        matrix=matrix,
        ablate=keys["ablate"].choice(conditions, "condition") if "ablate" in keys else "",
        relations=tuple(node.get("relations").texts()),
        presets=_choices(keys["preset"], PRESETS, "preset") if "preset" in keys else (),
        seeds=_seeds(keys["seeds"]) if "seeds" in keys else (),
        published=published,
    )


def _read_data(node: Node, split: str, folder: Path) -> Data:
    if isinstance(node.value, str):
        return Data(node.value, split, node=node)
    keys = node.mapping(("data", "name", "split", "sentences", "rules", "suggest"), required=["data"])
    data = Data(
        keys["data"].text(),
        node.get("split", split).choice(SPLITS, "split"),
        node.get("sentences", "all").choice(HALVES, "choice of sentences"),
        tuple(_rule_path(item, folder) for item in node.get("rules").items()),
        name=node.get("name").text(),
        node=node,
    )
    return replace(data, suggest=_read_data(keys["suggest"], "train", folder)) if "suggest" in keys else data


def _rule_path(node: Node, folder: Path) -> Path:
    name = node.text()
    try:
        return find_yaml(name, "rules", folder)
    except HarmonizeError as error:
        raise node.error(str(error)) from None
