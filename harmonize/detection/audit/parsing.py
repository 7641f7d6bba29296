"""A second opinion on every arc, from a parser that has not seen the word's sentence."""

from dataclasses import dataclass

import numpy as np

from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.detection.audit.settings import AuditSettings
from harmonize.treebank.arrays import Bools, Floats, Ints

SURE_LEAD = 4  # training asks for a lead of 1, and beyond a few times that the parser is no surer
MIN_TREES = 100  # fewer sentences train a parser that is mostly wrong


@dataclass(frozen=True)
class Opinion:
    """For each audited word, what the parser would choose, and its lead over the next best."""

    chosen: Ints
    leads: Floats

    def hints(self, rows: Ints, candidates: Ints) -> list[Floats | Bools]:
        agrees = self.chosen[rows] == candidates
        return [agrees, agrees * self.leads[rows].clip(max=SURE_LEAD)]


@dataclass(frozen=True)
class Parses:
    heads: Opinion  # rows
    labels: Opinion  # codes of the corpus's `deprel`, for the annotated heads


def parse_unseen(corpus: Corpus, settings: AuditSettings) -> Parses | None:
    table = corpus.tables[0]
    trees = corpus.in_tree[table.starts[:-1]].nonzero()[0]
    if not settings.folds or len(trees) < MIN_TREES:
        return None
    from harmonize.parsers.fast.folds import cross_validate  # loads Numba

    heads, labels = (Opinion(np.full(len(table), NO_WORD), np.zeros(len(table))) for _ in range(2))
    for sentences, model in cross_validate(table.take(trees), folds=settings.folds):
        rows, unseen = table.rows_of(trees[sentences]), table.take(trees[sentences])
        parsed, labelled = model.predict(unseen), model.label(unseen)
        heads.chosen[rows] = np.append(rows, NO_WORD)[parsed.table.parent]
        heads.leads[rows] = parsed.head_leads
        labels.chosen[rows] = corpus["deprel"].encode(labelled.values)
        labels.leads[rows] = labelled.leads
    return Parses(heads, labels)
