"""Score a parser's output, with the same results as the official scorer."""

import os.path
from collections import Counter
from dataclasses import dataclass

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.results import Row, Tabular
from harmonize.scoring.measures import Alignment, span_counts
from harmonize.scoring.measures import Counts as Counts
from harmonize.treebank.align import Layout
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import read_chunks
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table, concat

METRICS = ("las", "uas", "clas", "upos")  # those with counts per sentence, which a paired test needs
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "token", "file")


@dataclass(frozen=True)
class Scores(Tabular):
    """Each measure is also an attribute, such as ``las`` or ``lemmas``: its F1 as a percentage."""

    measures: dict[str, Counts]
    # For each of METRICS and each gold sentence: twice the correct words, and the words of both sides.
    counts: dict[str, tuple[Ints, Ints]]
    relations: dict[str, Counts]
    confusions: dict[tuple[str, str], int]  # (gold label, system label), where the head is right
    subtypes: bool

    def metric(self, name: str) -> float:
        return self.measures[name].f1

    def __getattr__(self, name: str) -> float:
        if name not in vars(self).get("measures", ()):
            raise AttributeError(name)
        return self.metric(name)

    def figures(self) -> Row:
        """The F1 of every measure, and the size of the gold data."""
        sizes = {f"gold_{name}": self.measures[name].gold for name in ("words", "sentences")}
        return {name: self.metric(name) for name in (*METRICS, *self.measures)} | sizes

    def rows(self) -> list[Row]:
        return [{"relation": name} | counts.row() for name, counts in self.relations.items()]

    def to_dict(self) -> Row:
        return self.figures() | {
            "subtypes": self.subtypes,
            "measures": {name: counts.row() for name, counts in self.measures.items()},
            "relations": {name: counts.row() for name, counts in self.relations.items()},
            "confusions": [{"gold": g, "system": s, "words": n} for (g, s), n in self.confusions.items()],
        }


def evaluate(gold: Source, system: Source, *, subtypes: bool = False) -> Scores:
    """Score a parser's output. Like the official scorer, this ignores relation subtypes by default."""
    return score(read_scored(gold), read_scored(system), subtypes=subtypes)


def read_scored(source: Source) -> Table:
    tables = []
    for table in (table for file in one_treebank(source).files for _, table in read_chunks(file)):
        if len(broken := (~table.trees()).nonzero()[0]):
            raise HarmonizeError(f"{table.fault(int(broken[0]))}, so it cannot be scored")
        tables.append(table.keep(COLUMNS))
    return concat(tables).keep(COLUMNS)


def score(gold: Table, system: Table, *, subtypes: bool = False) -> Scores:
    gold_layout, system_layout = _layouts(gold, system)
    pairs = Alignment(gold_layout, system_layout, subtypes=subtypes)
    everything = np.ones(len(gold), bool), np.ones(len(system), bool)
    content = pairs.content_words()
    right: dict[str, tuple[Bools, tuple[Bools, Bools]]] = {  # which pairs are right, and which words count
        "words": (np.ones(len(pairs.gold_rows), bool), everything),
        "upos": (pairs.tagged, everything),
        "xpos": (pairs.same_xpos, everything),
        "ufeats": (pairs.same_features, everything),
        "alltags": (pairs.tagged & pairs.same_xpos & pairs.same_features, everything),
        "lemmas": (pairs.same_lemma, everything),
        "uas": (pairs.attached, everything),
        "las": (pairs.labelled, everything),
        "clas": (pairs.labelled, content),
        "mlas": (pairs.same_morphosyntax(), content),
        "blex": (pairs.labelled & pairs.same_lemma, content),
    }
    measures = {
        "tokens": span_counts(gold_layout.token_bounds, system_layout.token_bounds),
        "sentences": span_counts(gold_layout.sentence_bounds, system_layout.sentence_bounds),
    }
    counts = {}
    # A word of the system belongs to the gold sentence that it starts in.
    system_sentence = gold_layout.sentence_bounds[1:-1].searchsorted(system_layout.starts, "right")
    for name, (is_right, (in_gold, in_system)) in right.items():
        correct = pairs.gold_rows[is_right & in_gold[pairs.gold_rows]]
        measures[name] = Counts(int(in_gold.sum()), int(in_system.sum()), len(correct))
        if name in METRICS:
            sides = (gold.sentence[correct], gold.sentence[in_gold], system_sentence[in_system])
            hits, wanted, given = (np.bincount(side, minlength=gold.sentences) for side in sides)
            counts[name] = 2 * hits, wanted + given
    measures["elas"], measures["eulas"] = pairs.enhanced_counts()
    return Scores(measures, counts, _by_relation(pairs), _confusions(pairs), subtypes)


def _by_relation(pairs: Alignment) -> dict[str, Counts]:
    names, wanted = pairs.gold_labels.values, pairs.gold_labels.codes
    sides = (wanted, pairs.system_labels.codes, wanted[pairs.gold_rows[pairs.labelled]])
    totals = [np.bincount(codes, minlength=len(names)).tolist() for codes in sides]
    return dict(sorted(zip(names, map(Counts, *totals), strict=True)))


def _confusions(pairs: Alignment) -> dict[tuple[str, str], int]:
    confused = pairs.attached & ~pairs.labelled
    wanted, given = (
        pairs.gold_labels.texts(pairs.gold_rows[confused]),
        pairs.system_labels.texts(pairs.system_rows[confused]),
    )
    counts = Counter(zip(wanted, given, strict=True))
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _layouts(gold: Table, system: Table) -> tuple[Layout, Layout]:
    """If a parser kept the gold words but not their range lines, both sides go without them."""
    layouts = Layout.of(gold), Layout.of(system)
    if layouts[0].text == layouts[1].text:
        return layouts
    if len(gold) == len(system) and gold["form"].equals(system["form"]).all():
        return Layout.of(gold, range_lines=False), Layout.of(system, range_lines=False)
    letter = len(os.path.commonprefix([layout.text for layout in layouts]))  # noqa: RUF071 (texts)
    places = ", but ".join(_describe(layout, letter) for layout in layouts)
    raise HarmonizeError(f"the files' texts differ: {places}. Scores need the same text, in any tokenisation")


def _describe(layout: Layout, letter: int) -> str:
    table = layout.table
    if letter == len(layout.text):
        return f"{table['file'][table.sentences - 1]} ends after line {table.lines[-1]}"
    row = int(layout.ends.searchsorted(letter, "right"))
    sentence, token = int(table.sentence[row]), layout.text[layout.starts[row] : layout.ends[row]]
    word = f"'{token}' as word {row - table.starts[sentence] + 1} of sentence {sentence + 1}"
    return f"{table['file'][sentence]}:{table.lines[row]} has {word}"
