"""The fast parser as a back end. It runs in the caller's thread, since its compiled code frees the GIL."""

import itertools
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from harmonize.parsers.fast import source_hash
from harmonize.parsers.fast.schedule import FOLDS, passes
from harmonize.parsers.interface import JobError, Output, Parser, Stage, Training, Watch, reread
from harmonize.parsers.pooling import RECIPES, Pool
from harmonize.results import Row
from harmonize.treebank.writer import plain_conllu

SECONDS_PER_WORD = 2e-6  # roughly, in one pass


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
        pool, words = training.pool, len(training.table)
        if pool and pool == Pool(pool.target_start):  # the same model as from merged data, so share it
            pool = None
        options = json.dumps({"seed": training.seed, "pool": pool and asdict(pool)})
        file = self.file_for(training)

        def stage(kind: str, data: bytes, perceptrons: int) -> Stage:
            steps = perceptrons * passes(words, pool)
            return Stage(kind, data, options, steps, SECONDS_PER_WORD * steps * words)

        if tags == "gold":
            return [stage("parser", file.conllu(), 2)]
        return [
            stage("tagger", file.conllu(("form", "upos")), 1 + FOLDS),
            stage("parser", file.conllu(("form", "head", "deprel")), 2),
        ]

    def train(self, stage: Stage, previous: bytes | None, watch: Watch) -> Output:
        started = time.thread_time()
        from harmonize.parsers.fast.model import Trainer
        from harmonize.parsers.fast.saved import load_tagger, save_model, save_tagger

        options = json.loads(stage.options)
        pool = options["pool"] and Pool(**options["pool"])
        trainer = Trainer(reread(stage.data), seed=options["seed"], pool=pool, on_epoch=_counter(watch))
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
