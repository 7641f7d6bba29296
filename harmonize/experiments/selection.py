"""Choose a pooled condition's recipe on held-out sentences of the target's training data, never on a test."""

from dataclasses import dataclass

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.experiments.conditions import Condition
from harmonize.experiments.jobs import Graph, Job
from harmonize.experiments.plan import Planner, Setting
from harmonize.results import Row
from harmonize.scoring.evaluate import score
from harmonize.treebank.reader import read
from harmonize.treebank.table import Table, concat

# One sentence in this many is held out: a small target needs that share to tell the recipes apart.
HELD_OUT_EVERY = 3
MOST_HELD_OUT_WORDS = 20_000  # a large target gives up no more than about this


@dataclass(frozen=True)
class Split:
    """A pooled condition's data while its recipe is being chosen."""

    training: Table  # the sources, then most of the target
    target_sentences: int  # at the end of `training`
    held_out: Table

    @classmethod
    def of(cls, condition: Condition) -> "Split":
        *sources, target = condition.parts
        if target.table.sentences < HELD_OUT_EVERY:
            raise HarmonizeError(f"{target.name} has too few sentences to choose a way of pooling on")
        every = max(HELD_OUT_EVERY, len(target.table) // MOST_HELD_OUT_WORDS)
        held = np.arange(target.table.sentences) % every == HELD_OUT_EVERY - 1
        kept, held_out = (target.table.take(rows.nonzero()[0]) for rows in (~held, held))
        return cls(concat([*(source.table for source in sources), kept]), kept.sentences, held_out)


def candidates(setting: Setting) -> tuple[str, ...]:
    """The recipes that the spec allows and the parser can follow."""
    pooled, parser = setting.condition.pooled, setting.parser
    wanted = (pooled and pooled.recipes) or parser.recipes
    if not (possible := tuple(recipe for recipe in wanted if recipe in parser.recipes)):
        offered = ", ".join(parser.recipes)
        raise HarmonizeError(f"{parser.name} cannot pool by '{wanted[0]}'; its recipes are: {offered}")
    return possible


class Selection:
    """The trials for one setting: a model for each recipe, with the first seed."""

    def __init__(self, setting: Setting, split: Split, planner: Planner) -> None:
        self.setting, self._held_out, self._recipes = setting, split.held_out, candidates(setting)
        self._parses: dict[str, Job] = {}
        seed = setting.seeds[0]
        for recipe in self._recipes if len(self._recipes) > 1 else ():
            training = planner.training(split.training, seed).pooled(recipe, split.target_sentences)
            label = f"{setting.label(seed)}, trying {recipe}"
            model = planner.model(setting, training, label)
            self._parses[recipe] = planner.parse(setting, model, split.held_out, f"{label}: held-out part")

    @property
    def ready(self) -> bool:
        return all(job.finished for job in self._parses.values())

    def decide(self, graph: Graph) -> tuple[str, list[Row]]:
        """The best recipe, the first on a tie, and a row for each trial."""
        las = {
            name: score(self._held_out, read([graph.output(job)])).las for name, job in self._parses.items()
        }
        best = max(self._recipes, key=lambda recipe: las.get(recipe, 0))
        setting = self.setting
        key = {
            "study": setting.study.name,
            "condition": setting.condition.name,
            "parser": setting.parser.name,
        }
        key |= {"preset": setting.parser.preset, "tags": setting.tags}
        words = len(self._held_out)
        return best, [
            key | {"recipe": recipe, "held_out_words": words, "las": value, "chosen": recipe == best}
            for recipe, value in las.items()
        ]
