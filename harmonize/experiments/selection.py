"""Choose a pooled condition's recipe on held-out parts of the target's training data, never on a test."""

from dataclasses import dataclass
from itertools import product
from math import ceil

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.experiments.conditions import Condition
from harmonize.experiments.jobs import Job
from harmonize.experiments.plan import Planner, Setting
from harmonize.parsers.interface import reread
from harmonize.parsers.pooling import RECIPES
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
    """The trials for one setting: a model for each recipe and fold, with the first seed.

    Reparsing triples the work, so it is tried in a second round, and only on the winner of the first.
    """

    def __init__(self, setting: Setting, folds: list[Fold], planner: Planner) -> None:
        self.setting, self._planner, self._recipes = setting, planner, candidates(setting)
        self._folds = folds if setting.parser.trains_in_seconds else folds[:1]
        self._gold = concat([fold.held_out for fold in self._folds])
        self._parses: dict[str, list[Job]] = {}  # by recipe, for each fold
        self._las: dict[str, float] = {}
        if len(self._recipes) > 1:
            self._try([name for name in self._recipes if RECIPES[name].reparsed_by not in self._recipes])

    def choice(self) -> str | None:
        """The best recipe, the first on a tie. None while trials are still to be run."""
        if not all(job.finished for jobs in self._parses.values() for job in jobs):
            return None
        for recipe, jobs in self._parses.items():
            self._las[recipe] = score(self._gold, reread(*map(self._planner.graph.output, jobs))).las
        best = max(self._las, key=self._las.__getitem__, default=self._recipes[0])
        untried = [name for name in self._recipes if name not in self._parses]
        if second_round := [name for name in untried if RECIPES[name].reparsed_by == best]:
            self._try(second_round)
            return self.choice()  # they may be in the cache
        return best

    def rows(self, chosen: str) -> list[Row]:
        setting = self.setting
        key = {
            "study": setting.study.name,
            "condition": setting.condition.name,
            "parser": setting.parser.name,
            "preset": setting.parser.preset,
            "tags": setting.tags,
        }
        return [
            key
            | {"recipe": recipe, "held_out_words": len(self._gold), "las": las, "chosen": recipe == chosen}
            for recipe, las in self._las.items()
        ]

    def _try(self, recipes: list[str]) -> None:
        setting, planner, seed = self.setting, self._planner, self.setting.seeds[0]
        for recipe, (number, fold) in product(recipes, enumerate(self._folds, 1)):
            training = planner.training(fold.training, seed).pooled(recipe, fold.target_sentences)
            label = f"{setting.label(seed)}, trial {number} of {recipe}"
            model = planner.model(setting, training, label)
            parse = planner.parse(setting, model, fold.held_out, f"{label}: held-out part")
            self._parses.setdefault(recipe, []).append(parse)
