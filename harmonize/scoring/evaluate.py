"""Attachment scores on gold tokenisation, equal to the official scorer's."""

from dataclasses import dataclass

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.results import Row, Tabular
from harmonize.treebank.arrays import Ints
from harmonize.treebank.column import Column
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import CONTENT_RELATIONS, base_relation

METRICS = ("las", "uas", "clas", "upos")
COLUMNS = ("form", "upos", "deprel", "file")


@dataclass(frozen=True)
class Counts:
    gold: int = 0
    system: int = 0
    correct: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.system, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.system, 1)

    def row(self) -> Row:
        names = ("precision", "recall", "f1", "gold", "system", "correct")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Scores(Tabular):
    """Percentages, and the per-sentence counts behind them: correct, and possible, for each metric."""

    counts: dict[str, tuple[Ints, Ints]]
    relations: dict[str, Counts]
    confusions: dict[tuple[str, str], int]  # (gold label, system label), where the head is right
    subtypes: bool

    def metric(self, name: str) -> float:
        correct, possible = self.counts[name]
        return 100 * int(correct.sum()) / max(int(possible.sum()), 1)

    @property
    def las(self) -> float:
        return self.metric("las")

    @property
    def uas(self) -> float:
        return self.metric("uas")

    @property
    def clas(self) -> float:
        return self.metric("clas")

    @property
    def upos(self) -> float:
        return self.metric("upos")

    def totals(self) -> Row:
        lengths = self.counts["las"][1]
        sizes = {"words": int(lengths.sum()), "sentences": len(lengths)}
        return {name: self.metric(name) for name in METRICS} | sizes

    def rows(self) -> list[Row]:
        return [{"relation": name} | counts.row() for name, counts in self.relations.items()]

    def to_dict(self) -> Row:
        return self.totals() | {
            "subtypes": self.subtypes,
            "relations": {name: counts.row() for name, counts in self.relations.items()},
            "confusions": [{"gold": g, "system": s, "words": n} for (g, s), n in self.confusions.items()],
        }


def evaluate(gold: Source, system: Source, *, subtypes: bool = False) -> Scores:
    """Score a parser's output. Like the official scorer, this ignores relation subtypes by default."""
    return score(read_scored(gold), read_scored(system), subtypes=subtypes)


def read_scored(source: Source) -> Table:
    table = one_treebank(source).read(COLUMNS)
    if not table.parsed.all():
        first = table.starts[table.parsed.argmin()]
        cause = "this sentence has a word without a HEAD, so it cannot be scored"
        raise HarmonizeError(cause, table["file"][table.sentence[first]], int(table.lines[first]))
    return table


def score(gold: Table, system: Table, *, subtypes: bool = False) -> Scores:
    _require_same_words(gold, system)
    labels = Column.concat([gold["deprel"], system["deprel"]]).map(str if subtypes else base_relation)
    wanted, given = np.split(labels.codes, 2)
    content = np.split(labels.test(lambda label: base_relation(label) in CONTENT_RELATIONS), 2)
    attached = gold.parent == system.parent
    labelled = attached & (wanted == given)
    tagged = gold["upos"].equals(system["upos"])

    def per_sentence(values: Ints) -> Ints:
        return np.add.reduceat(values, gold.starts[:-1], dtype=np.int64)

    counts = {
        "las": (per_sentence(labelled), gold.lengths),
        "uas": (per_sentence(attached), gold.lengths),
        "clas": (
            2 * per_sentence(labelled & content[0]),
            per_sentence(content[0]) + per_sentence(content[1]),
        ),
        "upos": (per_sentence(tagged), gold.lengths),
    }
    names = labels.values
    totals = [
        np.bincount(codes, minlength=len(names)).tolist() for codes in (wanted, given, wanted[labelled])
    ]
    relations = dict(sorted(zip(names, map(Counts, *totals), strict=True)))
    confused = attached & ~labelled
    pairs, sizes = np.unique(
        wanted[confused].astype(np.int64) * len(names) + given[confused], return_counts=True
    )
    ranked = sorted(
        (-int(n), names[p // len(names)], names[p % len(names)]) for p, n in zip(pairs, sizes, strict=True)
    )
    return Scores(counts, relations, {(g, s): -n for n, g, s in ranked}, subtypes)


def _require_same_words(gold: Table, system: Table) -> None:
    shared = min(len(gold), len(system))
    forms = Column.concat([gold["form"], system["form"]]).codes
    differs = forms[:shared] != forms[len(gold) : len(gold) + shared]
    differs |= gold.sentence[:shared] != system.sentence[:shared]
    if differs.any() or len(gold) != len(system):
        row = int(differs.argmax()) if differs.any() else shared
        raise HarmonizeError(
            f"the files' words differ: {_describe(gold, row)}, but {_describe(system, row)}. "
            "Scores need the same sentences with gold tokenisation"
        )


def _describe(table: Table, row: int) -> str:
    if row == len(table):
        return f"{table['file'][table.sentences - 1]} ends after line {table.lines[-1]}"
    sentence = int(table.sentence[row])
    word = f"'{table['form'][row]}' as word {row - table.starts[sentence] + 1} of sentence {sentence + 1}"
    return f"{table['file'][sentence]}:{table.lines[row]} has {word}"
