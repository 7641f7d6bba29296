"""Score a parser's output, with the same results as the official scorer."""

import os.path
from collections import Counter
from dataclasses import dataclass

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.results import Row, Tabular
from harmonize.scoring.measures import Alignment
from harmonize.scoring.measures import Counts as Counts
from harmonize.treebank.align import Layout
from harmonize.treebank.arrays import Ints
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import read_chunks
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table, concat

METRICS = ("las", "uas", "clas", "upos")  # those with counts per sentence, which a paired test needs
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "token", "file")
_CHUNK_BYTES = 1 << 21  # half the usual, so that a chunk stays in the processor's cache for all these columns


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
    """The columns that the measures need. Every sentence must be a tree."""
    tables = []
    for file in one_treebank(source).files:
        for _, table in read_chunks(file, chunk_bytes=_CHUNK_BYTES):
            broken = (~table.trees()).nonzero()[0]
            if len(broken):
                raise HarmonizeError(f"{table.fault(int(broken[0]))}, so it cannot be scored")
            tables.append(table.keep(COLUMNS))
    return concat(tables).keep(COLUMNS)


def score(gold: Table, system: Table, *, subtypes: bool = False) -> Scores:
    pairs = Alignment(*_layouts(gold, system), subtypes=subtypes)
    measures = {"tokens": pairs.tokens, "sentences": pairs.sentences}
    counts = {}
    for name, verdicts in pairs.verdicts().items():
        measures[name] = verdicts.totals()
        if name in METRICS:
            counts[name] = pairs.per_sentence(verdicts)
    measures["elas"], measures["eulas"] = pairs.enhanced_counts()
    return Scores(measures, counts, _by_relation(pairs), _confusions(pairs), subtypes)


def _by_relation(pairs: Alignment) -> dict[str, Counts]:
    labels = pairs.gold_labels.values  # the system's labels have the same codes

    def per_label(codes: Ints) -> list[int]:
        return np.bincount(codes, minlength=len(labels)).tolist()

    gold = per_label(pairs.gold_labels.codes)
    system = per_label(pairs.system_labels.codes)
    correct = per_label(pairs.gold_labels.codes[pairs.gold_rows][pairs.labelled])
    return dict(sorted(zip(labels, map(Counts, gold, system, correct), strict=True)))


def _confusions(pairs: Alignment) -> dict[tuple[str, str], int]:
    """The most frequent first, and alphabetical on a tie."""
    confused = pairs.attached & ~pairs.labelled
    wanted = pairs.gold_labels.texts(pairs.gold_rows[confused])
    given = pairs.system_labels.texts(pairs.system_rows[confused])
    counts = Counter(zip(wanted, given, strict=True))
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _layouts(gold: Table, system: Table) -> tuple[Layout, Layout]:
    """If a parser kept the gold words but not their range lines, both sides go without them."""
    layouts = Layout.of(gold), Layout.of(system)
    if layouts[0].has_text_of(layouts[1]):
        return layouts
    if len(gold) == len(system) and gold["form"].equals(system["form"]).all():
        return Layout.of(gold, range_lines=False), Layout.of(system, range_lines=False)
    letter = len(os.path.commonprefix([layout.text for layout in layouts]))  # noqa: RUF071 (texts)
    places = ", but ".join(_describe(layout, letter) for layout in layouts)
    raise HarmonizeError(f"the files' texts differ: {places}. Scores need the same text, in any tokenisation")


def _describe(layout: Layout, letter: int) -> str:
    """What one file has at the letter where the texts part."""
    table = layout.table
    if letter == len(layout.text):
        return f"{table['file'][table.sentences - 1]} ends after line {table.lines[-1]}"
    row = int(layout.ends.searchsorted(letter, "right"))
    sentence = int(table.sentence[row])
    token = layout.text[layout.starts[row] : layout.ends[row]]
    number = row - table.starts[sentence] + 1
    place = f"{table['file'][sentence]}:{table.lines[row]}"
    return f"{place} has '{token}' as word {number} of sentence {sentence + 1}"
