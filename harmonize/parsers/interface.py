"""What an experiment knows about a parser. The job graph, the cache and Dask see nothing else."""

import platform
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.parsers.pooling import RECIPES, Pool
from harmonize.results import Row
from harmonize.treebank.arrays import Bools
from harmonize.treebank.reader import CHUNK_BYTES, _parsed_chunks
from harmonize.treebank.table import Table, concat
from harmonize.treebank.ud_standard import BLANK
from harmonize.treebank.writer import plain_conllu

TAG_COLUMNS = ("form", "lemma", "upos", "xpos", "feats")
TREE_COLUMNS = (*TAG_COLUMNS, "head", "deprel")
GIVEN_COLUMNS = {"gold": TAG_COLUMNS, "predicted": ("form",)}  # what a parser is shown of a test
KINDS = ("tagger", "parser", "parse")

Watch = Callable[[int], bool]  # is told how many steps are done, and answers whether to go on


class JobError(Exception):
    """A parser failed or was stopped. Jobs that do not need its output go on."""


@dataclass(frozen=True)
class Training:
    """What one model is trained on."""

    table: Table
    seed: int = 0
    pool: Pool | None = None
    # Shared by the copies that `dataclasses.replace` makes, so that each text is built once.
    _texts: dict[object, bytes] = field(default_factory=dict, compare=False)

    @property
    def repeats(self) -> int:
        return self.pool.repeats if self.pool else 1

    def pooled(self, recipe: str, target_sentences: int) -> "Training":
        """By one of `pooling.RECIPES`, where the table ends with so many sentences of the target."""
        target_start = self.table.sentences - target_sentences
        return replace(self, pool=Pool.following(RECIPES[recipe], self.table.lengths, target_start))

    def conllu(self, columns: tuple[str, ...] = TREE_COLUMNS) -> bytes:
        """The sentences, repeated as the pool says and shuffled by the seed. Seed 0 keeps their order."""
        key = (self.table, self.seed, self.repeats, columns)
        if key not in self._texts:
            sentences = np.arange(self.table.sentences)
            order = (self.pool.repeated(sentences) if self.pool else sentences).tolist()
            if self.seed:
                random.Random(self.seed).shuffle(order)
            self._texts[key] = plain_conllu(self.table.take(np.array(order)), columns)
        return self._texts[key]


@dataclass(frozen=True)
class Stage:
    """One job. Its kind, data and options, with the stage before it, must decide its output."""

    kind: str  # one of KINDS
    data: bytes  # CoNLL-U
    options: str  # for a parse, its tags: gold or predicted
    steps: int = 0  # what the stage counts up to for its `Watch`, if it counts
    cost: float = 0  # roughly in seconds; only the order of jobs depends on it


@dataclass(frozen=True)
class Output:
    content: bytes
    cpu_seconds: float
    platform: str | None = field(default_factory=platform.platform)  # where it was made


@dataclass(frozen=True)
class Parser(ABC):
    """A back end with its options. It is pickled to reach a cluster, so it holds plain values only."""

    name: str
    preset: str = ""  # empty if the back end has none

    model_suffix: ClassVar[str]
    # The names in `pooling.RECIPES` that it can follow. These two need only `Training.conllu`.
    recipes: ClassVar[tuple[str, ...]] = ("plain", "weighted")
    trains_in_seconds: ClassVar[bool] = False  # then a choice of recipe can afford several trials of each

    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever equal stages could give another output: a version, or a hash of code."""

    @abstractmethod
    def settings(self) -> Row:
        """Its options and version, as columns of the results."""

    @abstractmethod
    def stages(self, training: Training, tags: str) -> list[Stage]:
        """The jobs that make a model for gold or predicted tags. Each gets the output of the one before."""

    @abstractmethod
    def train(self, stage: Stage, previous: bytes | None, watch: Watch) -> Output:
        """Run one of `stages`. The last one's output is the model."""

    @abstractmethod
    def parse(self, model: bytes, text: bytes, tags: str, watch: Watch) -> Output:
        """CoNLL-U with a tree for each sentence of ``text``, which has the `GIVEN_COLUMNS` of the tags."""

    @property
    def label(self) -> str:
        """Tells it from the other parsers and presets in the names of jobs and files."""
        return "-".join(filter(None, (self.name, self.preset)))

    @property
    def trains_per_tags(self) -> bool:
        """Whether gold and predicted tags each need a model."""
        return False

    def file_for(self, training: Training) -> Training:
        """The training whose `Training.conllu` is the file that this parser learns from."""
        return training

    def check(self, table: Table) -> None:
        """Refuse, by name, a sentence that the parser would mislearn silently or fail on cryptically."""
        check_annotated(table)
        mislabelled = table["deprel"].test("root".__eq__) != (table.parent < 0)
        refuse(table, mislabelled, "must use the relation 'root' for its root and for no other word")

    def can_load(self, model: bytes) -> bool:
        """Asked about a cached model that has no checksum, as in release 0.1.0."""
        return False


@dataclass(frozen=True)
class Call:
    """Everything that one job needs, so that it can travel to another machine."""

    parser: Parser
    stage: Stage
    previous: bytes | None
    fingerprint: str  # on the machine that planned it

    def run(self, watch: Watch) -> Output:
        if (here := self.parser.fingerprint()) != self.fingerprint:
            raise JobError(f"this worker has {self.parser.name} {here}, but the run uses {self.fingerprint}")
        if self.stage.kind != "parse":
            return self.parser.train(self.stage, self.previous, watch)
        output = self.parser.parse(self.previous or b"", self.stage.data, self.stage.options, watch)
        if fault := parse_fault(self.stage.data, output.content):
            raise JobError(f"the output of {self.parser.name} cannot be scored: {fault}")
        return output


def reread(*texts: bytes) -> Table:
    """CoNLL-U made from a file that has been read before, so without warning of its odd cells again."""
    return concat([table for text in texts for _, table in _parsed_chunks(text, CHUNK_BYTES)])


def parse_fault(given: bytes, parsed: bytes) -> str:
    """Why ``parsed`` is not the given sentences as trees, or nothing if it is."""
    try:
        before, after = reread(given), reread(parsed)
        if not np.array_equal(before.starts, after.starts) or not before["form"].equals(after["form"]).all():
            return "its sentences or words are not those of the input"
        require_trees(after)
    except HarmonizeError as error:
        return str(error).replace("<text>:", "line ")
    return ""


def check_annotated(table: Table) -> None:
    """What both training and scoring need."""
    require_trees(table)
    refuse(table, table["deprel"].test(BLANK.__eq__), "has a word without a DEPREL")


def lacks_forms(table: Table) -> bool:
    """Some treebanks are distributed with ``_`` for their words, since the text is licensed."""
    return bool(table["form"].test(BLANK.__eq__).mean() > 0.5)


def require_forms(table: Table) -> None:
    if lacks_forms(table):
        cause = "has '_' for its word forms, so a parser can neither learn from it nor be tested on it"
        raise HarmonizeError(cause, table["file"][0])


def require_trees(table: Table) -> None:
    if not (trees := table.trees()).all():
        raise table.fault(int(trees.argmin()))


def refuse(table: Table, faulty_words: Bools, cause: str) -> None:
    """Name the sentence of the first faulty word, if there is one."""
    if faulty_words.any():
        raise table.error(int(table.sentence[faulty_words.argmax()]), cause)
