"""Ways to train on a source and a target together, without letting the larger one win."""

from dataclasses import dataclass, replace

import numpy as np

from harmonize.treebank.arrays import Ints

# Weighting repeats the target until it has this many words for each word of the source. More costs
# time and gains nothing, and past MOST_REPEATS a tiny target is only learned by heart.
TARGET_SHARE = 0.5
MOST_REPEATS = 10


@dataclass(frozen=True)
class Recipe:
    in_words: str  # completes "pooled ..."
    weighted: bool = False
    identifier: bool = False
    ending: bool = False
    # Names a recipe whose model first parses the source. That parse, in the target's conventions as far
    # as the model knows them, is then trained on beside the source's own trees.
    reparsed_by: str = ""


RECIPES = {
    "plain": Recipe("by plain concatenation"),
    "weighted": Recipe("with the target repeated", weighted=True),
    "identifier": Recipe("with a treebank identifier", weighted=True, identifier=True),
    "ending": Recipe("with training ending on the target", ending=True),
}
RECIPES |= {
    f"{name}+reparsed": replace(
        RECIPES[name],
        in_words=f"{RECIPES[name].in_words} and a reparsed copy of the source",
        reparsed_by=name,
    )
    for name in ("weighted", "identifier")
}


@dataclass(frozen=True)
class Pool:
    """How to train on a table whose last sentences are the target's."""

    target_start: int  # the first of those sentences
    repeats: int = 1  # how often an epoch visits each of them
    identifier: bool = False  # source and target each get weights of their own, beside shared ones
    ending: bool = False  # training ends with some epochs on the target alone
    reparsed: bool = False  # see `Recipe.reparsed_by`

    @classmethod
    def following(cls, recipe: Recipe, lengths: Ints, target_start: int) -> "Pool":
        """``lengths`` has the words in each sentence."""
        source_words, target_words = lengths[:target_start].sum(), lengths[target_start:].sum()
        repeats = round(TARGET_SHARE * source_words / target_words) if recipe.weighted else 1
        repeats = min(max(repeats, 1), MOST_REPEATS)
        return cls(target_start, repeats, recipe.identifier, recipe.ending, bool(recipe.reparsed_by))

    def with_source_twice(self) -> "Pool":
        repeats = min(2 * self.repeats, MOST_REPEATS)
        return replace(self, target_start=2 * self.target_start, repeats=repeats, reparsed=False)

    def target_among(self, sentences: Ints) -> Ints:
        return sentences[sentences >= self.target_start]

    def repeated(self, sentences: Ints) -> Ints:
        """The sentences of one epoch."""
        return np.concatenate([sentences, np.tile(self.target_among(sentences), self.repeats - 1)])
