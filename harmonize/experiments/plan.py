"""From prepared studies to jobs: which models to train, and what each of them parses."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from harmonize.experiments.conditions import Condition
from harmonize.experiments.datasets import Dataset
from harmonize.experiments.jobs import Graph, Job
from harmonize.experiments.studies import PreparedStudy
from harmonize.parsers.interface import GIVEN_COLUMNS, Parser, Stage, Training
from harmonize.results import Row
from harmonize.treebank.table import Table
from harmonize.treebank.writer import plain_conllu


@dataclass(frozen=True, eq=False)
class Setting:
    """One condition with one parser and one kind of tags. It is trained once for each seed."""

    study: PreparedStudy
    condition: Condition
    parser: Parser
    tags: str
    seeds: tuple[int, ...]

    @property
    def tests(self) -> list[Dataset]:
        return self.study.tests[self.condition.name]

    @property
    def has_own_model(self) -> bool:
        """Whether the other kind of tags may get another model."""
        return self.parser.trains_per_tags or self.condition.pooled is not None

    def label(self, seed: int) -> str:
        parts = [self.study.name, self.condition.name, self.parser.label]
        parts += [f"{self.tags} tags"] if self.parser.trains_per_tags else []
        return ", ".join([*parts, f"seed {seed}"] if seed else parts)

    def key(self, test: str) -> Row:
        """The columns that say which cell of the experiment a row is about."""
        return {
            "train": self.condition.labels.get("train", self.study.train),
            "condition": self.condition.name,
            "test": test,
            "preset": self.parser.preset,
            "tags": self.tags,
        }


@dataclass(frozen=True, eq=False)
class Run:
    """One model, and its parses of the setting's tests."""

    setting: Setting
    training: Training
    recipe: str | None
    model: Job
    parses: list[Job]


@dataclass
class Planner:
    graph: Graph
    # Building CoNLL-U takes a twentieth of a second for each 100,000 words, so each text is built once.
    _trainings: dict[Table, Training] = field(default_factory=dict)
    _texts: dict[tuple[Table, tuple[str, ...]], bytes] = field(default_factory=dict)

    def training(self, table: Table, seed: int) -> Training:
        return replace(self._trainings.setdefault(table, Training(table)), seed=seed)

    def text(self, table: Table, columns: tuple[str, ...]) -> bytes:
        if (table, columns) not in self._texts:
            self._texts[table, columns] = plain_conllu(table, columns)
        return self._texts[table, columns]

    def runs(self, setting: Setting, recipe: str | None = None) -> Iterator[Run]:
        for seed in setting.seeds:
            training = self.training(setting.condition.table, seed)
            if recipe:
                training = training.pooled(recipe, setting.condition.parts[-1].table.sentences)
            label = setting.label(seed)
            model = self.model(setting, training, label)
            parses = [
                self.parse(setting, model, test.table, f"{label}: {test.name}") for test in setting.tests
            ]
            yield Run(setting, training, recipe, model, parses)

    def model(self, setting: Setting, training: Training, label: str) -> Job:
        first, *later = setting.parser.stages(training, setting.tags)
        job = self.graph.add(setting.parser, first, None, label)
        for stage in later:
            job = self.graph.add(setting.parser, stage, job, label)
        return job

    def parse(self, setting: Setting, model: Job, test: Table, label: str) -> Job:
        stage = Stage("parse", self.text(test, GIVEN_COLUMNS[setting.tags]), setting.tags)
        tags = "" if setting.parser.trains_per_tags else f", {setting.tags} tags"
        return self.graph.add(setting.parser, stage, model, label + tags)
