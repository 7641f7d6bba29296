"""The fast parser as a back end. It runs in the caller's thread, since its compiled code frees the GIL."""

import itertools
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

import numpy as np

from harmonize.parsers.fast import source_hash
from harmonize.parsers.fast.schedule import FOLDS, passes
from harmonize.parsers.interface import TREE_COLUMNS, JobError, Output, Parser, Stage, Training, Watch, reread
from harmonize.parsers.pooling import RECIPES, Pool
from harmonize.results import Row
from harmonize.treebank.table import concat
from harmonize.treebank.writer import plain_conllu

SECONDS_PER_WORD = 2e-6  # roughly, in one pass
# The perceptrons that each step trains.
TAGGING = 1 + FOLDS
PARSING = 2


@dataclass(frozen=True)
class FastParser(Parser):
    model_suffix = ".fast"
    recipes = tuple(RECIPES)
    trains_in_seconds = True

    @property
    def trains_per_tags(self) -> bool:
        return True

    def fingerprint(self) -> str:
        return source_hash()

    def settings(self) -> Row:
        return {"fast_parser": self.fingerprint()}

    def file_for(self, training: Training) -> Training:
        """It shuffles and repeats the sentences itself, in every epoch."""
        return replace(training, seed=0, pool=None)

    def stages(self, training: Training, tags: str) -> list[Stage]:
        """Each stage gets only the columns that it reads, so that more conditions can share it."""
        table, pool, file = training.table, training.pool, self.file_for(training)
        if pool and pool == Pool(pool.target_start):  # the same model as from merged data, so share it
            pool = None
        options = json.dumps({"seed": training.seed, "pool": pool and asdict(pool)})
        words = len(table) + (int(table.starts[pool.target_start]) if pool and pool.reparsed else 0)

        def stage(kind: str, columns: tuple[str, ...], perceptrons: int) -> Stage:
            steps = perceptrons * passes(words, pool)
            return Stage(kind, file.conllu(columns), options, steps, SECONDS_PER_WORD * steps * words)

        if pool and pool.reparsed:  # a whole first model, and then all of a second in one stage
            first_model = self.stages(replace(training, pool=replace(pool, reparsed=False)), tags)
            if tags == "gold":
                return [*first_model, stage("parser", TREE_COLUMNS, PARSING)]
            return [*first_model, stage("parser", ("form", "upos", "head", "deprel"), TAGGING + PARSING)]
        if tags == "gold":
            return [stage("parser", TREE_COLUMNS, PARSING)]
        return [
            stage("tagger", ("form", "upos"), TAGGING),
            stage("parser", ("form", "head", "deprel"), PARSING),
        ]

    def train(self, stage: Stage, previous: bytes | None, watch: Watch) -> Output:
        started = time.thread_time()
        from harmonize.parsers.fast.model import Trainer, train
        from harmonize.parsers.fast.saved import load_model, load_tagger, save_model, save_tagger

        options, table, on_epoch = json.loads(stage.options), reread(stage.data), _counter(watch)
        seed, pool = options["seed"], options["pool"] and Pool(**options["pool"])
        if previous and pool and pool.reparsed:
            first = load_model(previous)
            with_copy = concat([first.parse(table.take(np.arange(pool.target_start))), table])
            tags = "predicted" if first.tagger else "gold"
            model = train(with_copy, tags=tags, seed=seed, pool=pool.with_source_twice(), on_epoch=on_epoch)
            return Output(save_model(model), time.thread_time() - started)
        trainer = Trainer(table, seed=seed, pool=pool, on_epoch=on_epoch)
        if stage.kind == "tagger":
            content = save_tagger(trainer.tagger(), trainer.unseen_tags())
        else:
            content = save_model(trainer.parser(*load_tagger(previous)) if previous else trainer.parser())
        return Output(content, time.thread_time() - started)

    def parse(self, model: bytes, text: bytes, tags: str, watch: Watch) -> Output:
        started = time.thread_time()
        from harmonize.parsers.fast.saved import load_model

        parsed = load_model(model).parse(reread(text))
        return Output(plain_conllu(parsed), time.thread_time() - started)


def _counter(watch: Watch) -> Callable[[], None]:
    epochs = itertools.count(1)

    def on_epoch() -> None:
        if not watch(next(epochs)):
            raise JobError("stopped")

    return on_epoch
