"""Keep test sentences out of a model's training data, and out of what its rules were learned from."""

from dataclasses import replace

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.experiments.conditions import Condition
from harmonize.experiments.datasets import Dataset, Unrecorded
from harmonize.results import Row
from harmonize.treebank.arrays import Bools
from harmonize.treebank.fetch import UD_NAME
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.table import Table

# Sentences of up to this many words recur by chance, as "Thank you ." does.
SHORT_SENTENCE = 10
# Between the splits of the UD treebanks that we have, such repeats hold under 2% of a test's words,
# apart from one whose splits really overlap. Many more than that, and they are no chance.
CHANCE_SHARE = 0.05
CHANCE_SENTENCES = 4  # in a very small test, a share says nothing


def separate(
    test: Dataset, conditions: list[Condition], overlap: str
) -> tuple[Dataset, list[Condition], Row]:
    """The test and the conditions once ``overlap`` has been applied, and the counts of repeats.

    All conditions are treated alike, so that their scores stay comparable. Sentences are compared as
    they were read, since a rule may change their words.
    """
    parts = [part for condition in conditions for part in condition.parts]
    test = _check_unrecorded(test, [file for part in parts for file in part.unrecorded], overlap)
    table = test.original
    learned = np.zeros(table.sentences, bool)
    for seen in {seen for part in parts for seen in part.learned_from}:
        learned |= seen.includes(table)
    repeated = learned | occurs_in(table, {part.original for part in parts})
    leaked = _beyond_chance(table, repeated)
    # "short" and "long" are the names that the results have always had for these two counts.
    counts = {"test": test.name, "short": int((repeated & ~leaked).sum()), "long": int(leaked.sum())}

    if leaked.any() and overlap == "refuse":
        raise table.error(int(leaked.argmax()), _advice(test.name, leaked, learned))
    if overlap == "drop-test":
        test = _drop(test, leaked)
    if leaked.any() and overlap == "drop-train":
        if (leaked & learned).any():
            cause = "was used to learn the rules, which drop-train cannot undo; use --overlap drop-test"
            raise table.error(int((leaked & learned).argmax()), cause)
        leaks = table.take(leaked.nonzero()[0])
        cleaned = {part: _drop(part, occurs_in(part.original, [leaks])) for part in set(parts)}
        conditions = [replace(each, parts=tuple(cleaned[p] for p in each.parts)) for each in conditions]
    return test, conditions, counts | {"overlap": overlap}


def _beyond_chance(test: Table, repeated: Bools) -> Bools:
    """The repeats that are a leak: the long ones, and the short ones too if there are many."""
    long = repeated & (test.lengths > SHORT_SENTENCE)
    short = repeated & ~long
    share = test.lengths[short].sum() / max(test.lengths[~long].sum(), 1)
    many = short.sum() > CHANCE_SENTENCES and share > CHANCE_SHARE
    return repeated if many or repeated.all() else long


def _advice(test: str, leaked: Bools, learned: Bools) -> str:
    fact = f"is also in the training or rule-learning data ({leaked.sum()} such sentences in {test}). "
    if learned.all():
        return (
            fact + "The rules were learned from this test: learn them from other sentences, as --suggest does"
        )
    if leaked.all():
        return fact + "That is the whole test: test on sentences that are not trained on"
    return fact + "Say how to treat them: --overlap drop-test, drop-train or keep"


def _drop(dataset: Dataset, dropped: Bools) -> Dataset:
    if dropped.all():
        raise HarmonizeError(f"no sentence of {dataset.name} is left once the overlap is dropped")
    return dataset.without_sentences(dropped)


def _check_unrecorded(test: Dataset, files: list[Unrecorded], overlap: str) -> Dataset:
    """Release 0.1.0 learned from whole treebanks, test files included, and kept no record of it."""
    for file in dict.fromkeys(files):
        names = (test.treebank, *file.treebanks)
        # Only UD's own names tell treebanks apart: "test" or "zh_hk" may be any of them.
        if file.treebanks and all(map(UD_NAME.fullmatch, names)) and test.treebank not in file.treebanks:
            continue
        doubt = f"may have been learned from the test sentences of {test.name}"
        if overlap != "keep":
            raise HarmonizeError(
                f"these rules {doubt}, and keep no record of it. Learn them again with 'harmonize suggest', "
                "or pass --suggest. If you know that they were not, pass --overlap keep",
                file.path,
            )
        test = replace(test, notes=(*test.notes, f"the rules {doubt}"))
    return test
