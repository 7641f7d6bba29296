"""Train a model on a table, and parse tables with it.

A model is up to three perceptrons: the tagger gives each word its UPOS, the attacher finds its head, and
the labeller names the relation. With gold tags there is no tagger, and the other two also read lemmas,
XPOS and features. With predicted tags only the forms are read.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.parsers.fast import templates
from harmonize.parsers.fast.attributes import NOBODY, Attribute, add_morphology, add_tags, encode_forms
from harmonize.parsers.fast.perceptron import NO_CLASS, Perceptron, State, average
from harmonize.parsers.fast.schedule import FOLDS, phases, table_bits
from harmonize.parsers.fast.sequences import add_tree, classify, labeller_slots, tagger_slots
from harmonize.parsers.fast.transitions import MOVES, attach
from harmonize.parsers.interface import require_trees
from harmonize.parsers.pooling import Pool
from harmonize.treebank.arrays import Floats, Ints
from harmonize.treebank.column import Column
from harmonize.treebank.table import Table

NO_GOLD = np.zeros(0, np.int64)  # in place of the answers, when not training


@dataclass(frozen=True)
class Guesses:
    """A value for each word, and its lead over the next best. Training asks for a lead of 1."""

    values: Column
    leads: Floats


@dataclass(frozen=True)
class Prediction:
    table: Table  # the input with new HEAD and DEPREL, and new UPOS if the model has a tagger
    tag_leads: Floats | None
    head_leads: Floats
    label_leads: Floats


@dataclass(frozen=True)
class Model:
    tagger: Perceptron | None
    attacher: Perceptron
    labeller: Perceptron

    def parse(self, table: Table) -> Table:
        return self.predict(table).table

    def predict(self, table: Table) -> Prediction:
        words, tags = self._read(table)
        everything = np.arange(table.sentences)
        heads, head_leads = attach(self.attacher.state(), words, table.starts, everything, NO_GOLD)
        labels = self._label(table, words, heads)
        parsed = replace(table.copy(), parent=heads, parsed=np.ones(table.sentences, bool))
        parsed["deprel"].put(np.arange(len(table)), labels.values)
        if tags:
            parsed["upos"].put(np.arange(len(table)), tags.values)
        return Prediction(parsed, tags.leads if tags else None, self.attacher.lead(head_leads), labels.leads)

    def label(self, table: Table) -> Guesses:
        """The relations that the model would give to the table's own heads."""
        return self._label(table, self._read(table)[0], table.parent)

    def _read(self, table: Table) -> tuple[Ints, Guesses | None]:
        words = encode_forms(table)
        tags = _guess(self.tagger, table, words, tagger_slots(table)) if self.tagger else None
        _add_annotation(words, table, tags.values if tags else None)
        return words, tags

    def _label(self, table: Table, words: Ints, heads: Ints) -> Guesses:
        add_tree(words, heads)
        labels = _guess(self.labeller, table, words, labeller_slots(table, heads))
        labels.values.codes[heads == NOBODY] = labels.values.code("root")
        return labels


def train(
    table: Table,
    *,
    tags: str = "predicted",
    seed: int = 0,
    pool: Pool | None = None,
    on_epoch: Callable[[], None] = lambda: None,
) -> Model:
    """``tags`` says what the model will parse with: its own ``predicted`` ones, or the input's ``gold``."""
    if tags not in ("gold", "predicted"):
        raise HarmonizeError(f"tags must be 'gold' or 'predicted', not '{tags}'")
    trainer = Trainer(table, seed=seed, pool=pool, on_epoch=on_epoch)
    return trainer.parser() if tags == "gold" else trainer.parser(trainer.tagger(), trainer.unseen_tags())


class Trainer:
    """The steps of `train`, for a caller that keeps a tagger for several parsers.

    ``on_epoch`` is called after every pass over the data, and may raise to stop the training.
    """

    def __init__(
        self,
        table: Table,
        *,
        seed: int = 0,
        pool: Pool | None = None,
        on_epoch: Callable[[], None] = lambda: None,
    ) -> None:
        if not len(table):
            raise HarmonizeError("there is no sentence to train on")
        self._table, self._seed, self._pool, self._on_epoch = table, seed, pool, on_epoch
        self._sentences = np.arange(table.sentences)
        self._words = encode_forms(table)
        if pool:
            self._words[:NOBODY, Attribute.treebank] = table.sentence < pool.target_start

    def tagger(self, sentences: Ints | None = None) -> Perceptron:
        """A tagger trained on some sentences; by default on all."""
        table, slots = self._table, tagger_slots(self._table)
        classes, gold = _number(table["upos"])
        return self._fit(
            self._untrained(templates.TAGGER, templates.TAGGER_SLOTS, classes),
            lambda state, order: classify(state, self._words, slots, table.starts, order, gold),
            self._sentences if sentences is None else sentences,
        )

    def unseen_tags(self) -> Column:
        """Each sentence as tagged by a tagger that has not seen it, so with the errors of real use."""
        table, slots = self._table, tagger_slots(self._table)
        codes = np.zeros(len(table), np.int32)
        for fold in range(FOLDS):
            left_out = self._sentences % FOLDS == fold
            tagger = self.tagger(self._sentences[~left_out])
            order = self._sentences[left_out]
            codes += classify(tagger.state(), self._words, slots, table.starts, order, NO_GOLD)[0]
        return Column(codes, list(tagger.classes))

    def parser(self, tagger: Perceptron | None = None, unseen_tags: Column | None = None) -> Model:
        """A model that parses with this tagger's tags, or without one with gold tags."""
        table, words = self._table, self._words
        require_trees(table)
        _add_annotation(words, table, unseen_tags)

        features = templates.PARSER + ("" if tagger else templates.PARSER_MORPHOLOGY)
        heads = table.parent.astype(np.int64)
        attacher = self._fit(
            self._untrained(features, templates.PARSER_SLOTS, MOVES),
            lambda state, order: attach(state, words, table.starts, order, heads),
            self._sentences,
        )

        add_tree(words, heads)
        features = templates.LABELLER + ("" if tagger else templates.LABELLER_MORPHOLOGY)
        slots = labeller_slots(table, heads)
        # The tree already says which word is the root, so the labeller chooses among the other labels.
        classes, labels = _number(table["deprel"], without="root")
        labeller = self._fit(
            self._untrained(features, templates.LABELLER_SLOTS, classes or ["dep"]),
            lambda state, order: classify(state, words, slots, table.starts, order, labels),
            self._sentences,
        )
        return Model(tagger, attacher, labeller)

    def _untrained(self, text: str, slots: tuple[str, ...], classes: list[str]) -> Perceptron:
        features = text.split()
        if self._pool and self._pool.identifier:
            # What is known about a single word is too scarce in a small target to split in two.
            features += [f"{each}+{slots[0]}.treebank" for each in features if ".form" not in each]
        return Perceptron.untrained(features, slots, classes, table_bits(len(self._table)))

    def _fit(
        self, perceptron: Perceptron, epoch: Callable[[State, Ints], object], sentences: Ints
    ) -> Perceptron:
        for phase in phases(sentences, len(self._table), self._pool, self._seed):
            state = perceptron.state(training=True)  # the weights carry over, and the average starts anew
            for order in phase:
                epoch(state, order)
                self._on_epoch()
        average(state)
        return perceptron


def _add_annotation(words: Ints, table: Table, predicted_tags: Column | None) -> None:
    """Predicted tags alone, or else all that the table says about each word."""
    add_tags(words, table, predicted_tags or table["upos"])
    if predicted_tags is None:
        add_morphology(words, table)


def _number(column: Column, *, without: str = "") -> tuple[list[str], Ints]:
    """The column's values in alphabetical order, and each row's place among them, or NO_CLASS."""
    classes = sorted(column.counts().keys() - {without})
    places = {name: place for place, name in enumerate(classes)}
    by_code = np.array([places.get(value, NO_CLASS) for value in column.values], np.int64)
    return classes, by_code[column.codes]


def _guess(perceptron: Perceptron, table: Table, words: Ints, slots: Ints) -> Guesses:
    everything = np.arange(table.sentences)
    codes, leads = classify(perceptron.state(), words, slots, table.starts, everything, NO_GOLD)
    return Guesses(Column(codes, list(perceptron.classes)), perceptron.lead(leads))
