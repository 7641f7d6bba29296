"""Choose a pooled condition's recipe on held-out parts of the target's training data, never on a test."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.experiments.conditions import Condition
from harmonize.experiments.jobs import Graph, Job
from harmonize.experiments.plan import Planner, Setting
from harmonize.parsers.interface import reread
from harmonize.results import Row
from harmonize.scoring.evaluate import score
from harmonize.treebank.table import Table, concat

# One sentence in this many is held out: a small target needs that share to tell the recipes apart.
HELD_OUT_EVERY = 3
# Good recipes differ by about one LAS point, and fewer words than this leave that to chance.
ENOUGH_WORDS = 5_000
MOST_WORDS = 20_000  # a large target gives up no more than about this


@dataclass(frozen=True)
class Fold:
    """A pooled condition's data while its recipe is being chosen."""

    training: Table  # the sources, then most of the target
    target_sentences: int  # at the end of `training`
    held_out: Table


def folds_of(condition: Condition) -> list[Fold]:
    """As many as it takes to hold out enough words, each with other sentences of the target."""
    *sources, target = (part.table for part in condition.parts)
    if target.sentences < HELD_OUT_EVERY:
        raise HarmonizeError(
            f"{condition.parts[-1].name} has too few sentences to choose a way of pooling on"
        )
    every = max(HELD_OUT_EVERY, len(target) // MOST_WORDS)
    folds = []
    for number in range(min(ceil(ENOUGH_WORDS * every / len(target)), every)):
        held = np.arange(target.sentences) % every == number
        kept, held_out = (target.take(chosen.nonzero()[0]) for chosen in (~held, held))
        folds.append(Fold(concat([*sources, kept]), kept.sentences, held_out))
    return folds


def candidates(setting: Setting) -> tuple[str, ...]:
    """The recipes that the spec allows and the parser can follow."""
    pooled, parser = setting.condition.pooled, setting.parser
    wanted = (pooled and pooled.recipes) or parser.recipes
    if not (possible := tuple(recipe for recipe in wanted if recipe in parser.recipes)):
        offered = ", ".join(parser.recipes)
        raise HarmonizeError(f"{parser.name} cannot pool by '{wanted[0]}'; its recipes are: {offered}")
    return possible


class Selection:
    """The trials for one setting: a model for each recipe and fold, with the first seed."""

    def __init__(self, setting: Setting, folds: list[Fold], planner: Planner) -> None:
        self.setting, self._recipes = setting, candidates(setting)
        self._folds = folds if setting.parser.trains_in_seconds else folds[:1]
        self._parses: dict[str, list[Job]] = {}
        if len(self._recipes) > 1:
            self._parses = {recipe: self._plan(recipe, planner) for recipe in self._recipes}

    def _plan(self, recipe: str, planner: Planner) -> list[Job]:
        setting, seed, parses = self.setting, self.setting.seeds[0], []
        for number, fold in enumerate(self._folds, 1):
            training = planner.training(fold.training, seed).pooled(recipe, fold.target_sentences)
            label = f"{setting.label(seed)}, trial {number} of {recipe}"
            model = planner.model(setting, training, label)
            parses.append(planner.parse(setting, model, fold.held_out, f"{label}: held-out part"))
        return parses

    @property
    def ready(self) -> bool:
        return all(job.finished for jobs in self._parses.values() for job in jobs)

    def decide(self, graph: Graph) -> tuple[str, list[Row]]:
        """The best recipe, the first on a tie, and a row for each that was tried."""
        gold = concat([fold.held_out for fold in self._folds])
        las = {
            recipe: score(gold, reread(*map(graph.output, jobs))).las for recipe, jobs in self._parses.items()
        }
        best = max(self._recipes, key=lambda recipe: las.get(recipe, 0))
        setting = self.setting
        key = {
            "study": setting.study.name,
            "condition": setting.condition.name,
            "parser": setting.parser.name,
            "preset": setting.parser.preset,
            "tags": setting.tags,
        }
        return best, [
            key | {"recipe": recipe, "held_out_words": len(gold), "las": value, "chosen": recipe == best}
            for recipe, value in las.items()
        ]
