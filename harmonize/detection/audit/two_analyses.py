"""Words that a treebank analyses in two ways, neither of them rare, for no reason that it shows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harmonize.detection.audit.doubts import Doubt, Inquiry
from harmonize.detection.audit.reasons import like_cases, likeness_texts
from harmonize.detection.audit.votes import NO_RIVAL
from harmonize.treebank.arrays import Ints, group, offsets, run_starts
from harmonize.treebank.ud_standard import BLANK


class Dispute(NamedTuple):
    """What some words have in common. It is the `Doubt.mistake` of their cases."""

    field: str
    use: str  # their label if the tag is in dispute, and else their tag
    values: tuple[str, ...]  # the two analyses, in alphabetical order

    @property
    def name(self) -> str:
        """Rule files and baselines store it, so its form must never change."""
        return f"{self.field} {' or '.join(self.values)} as {self.use}"


@dataclass(frozen=True)
class TwoAnalyses:
    dispute: Dispute
    words: list[str]  # the commonest first
    counts: dict[str, int]  # the cases of each analysis, the commoner first
    rows: tuple[Ints, Ints]  # those cases
    doubts: list[Doubt]  # the cases of the rarer analysis, each with the commoner one as its proposal
    other_way: list[Doubt]  # the reverse, since the commoner analysis may be the wrong one


def find_two_analyses(inquiry: Inquiry) -> Iterator[TwoAnalyses]:
    question = inquiry.question
    if not question.same_use or question.corpus.blanked[0]:  # without forms, all words look the same
        return
    cell = question.cells(question.same_use)
    uses = question.sites.column("word.udeprel" if question.column == "upos" else "word.upos")
    by_dispute: dict[Dispute, list[Ints]] = defaultdict(list)
    for cases in _divided_cells(inquiry, cell):
        values = sorted(set(question.values(cases, question.sites.outcomes.codes[cases])))
        # Two values of a feature are usually one form for two meanings. Having it or not is a convention.
        if len(values) == 2 and (question.column != "feats" or BLANK in values):
            by_dispute[Dispute(question.field, uses[cases[0]], tuple(values))].append(cases)
    for dispute, cells in by_dispute.items():
        yield _described(inquiry, dispute, cell, np.concatenate(cells))


def _divided_cells(inquiry: Inquiry, cell: Ints) -> Iterator[Ints]:
    """For each cell that is divided, its sites with either of its two commonest outcomes."""
    question, settings = inquiry.question, inquiry.settings
    audited, own = question.audited, question.sites.outcomes.codes
    entry, samples = group(cell[audited], own[audited])  # an entry is one cell with one outcome
    sizes, cell_of = np.bincount(entry), cell[samples]
    order = np.lexsort((-sizes, cell_of))  # each cell's entries, the commonest first
    is_first = run_starts(cell_of[order])
    places = (is_first[:-1] & ~is_first[1:]).nonzero()[0]
    first, second = order[places], order[places + 1]
    cell_sizes = np.bincount(cell[audited])[cell_of[second]]
    is_common = sizes[second] >= np.maximum(settings.min_each_way, settings.rare_side * cell_sizes)

    rival = np.full(len(audited), NO_RIVAL)
    rival[inquiry.contest.sites] = inquiry.contest.rivals
    by_entry, starts = entry.argsort(kind="stable"), offsets(sizes)
    for pair in np.array([first, second]).T[is_common]:
        cases = np.sort(np.concatenate([by_entry[starts[each] : starts[each + 1]] for each in pair]))
        mispredicted = np.isin(rival[cases], own[samples[pair]]).sum()
        if mispredicted >= settings.unexplained * sizes[pair[1]]:
            yield cases


def _described(inquiry: Inquiry, dispute: Dispute, cell: Ints, cases: Ints) -> TwoAnalyses:
    question = inquiry.question
    values = np.array(question.values(cases, question.sites.outcomes.codes[cases]))
    counts, doubted = Counter(values.tolist()), Counter(values[inquiry.is_doubted[cases]].tolist())
    usual, other = sorted(dispute.values, key=lambda value: (-counts[value], doubted[value]))
    commoner, rarer = cases[values == usual], cases[values == other]
    return TwoAnalyses(
        dispute=dispute,
        words=list(question.sites.column("word.lowercase", cases).counts()),
        counts={value: counts[value] for value in (usual, other)},
        rows=(question.sites.words[commoner], question.sites.words[rarer]),
        doubts=list(_moves(inquiry, dispute, cell, rarer, commoner)),
        other_way=list(_moves(inquiry, dispute, cell, commoner, rarer)),
    )


def _moves(inquiry: Inquiry, dispute: Dispute, cell: Ints, sites: Ints, models: Ints) -> Iterator[Doubt]:
    """For each site, the proposal to follow the ``models`` in its cell, which have the other analysis."""
    question, own = inquiry.question, inquiry.question.sites.outcomes.codes
    cases = np.concatenate((sites, models))
    sizes = Counter(zip(cell[cases].tolist(), own[cases].tolist(), strict=True))
    outcome_in = dict(zip(cell[models].tolist(), own[models].tolist(), strict=True))
    rivals = np.array([outcome_in[each] for each in cell[sites].tolist()])
    examples = like_cases(question, cell, cases, sites, rivals, inquiry.is_doubted)
    alike, rows = likeness_texts(question, question.same_use, sites), question.sites.words
    forms, proposed = question.sites.column("word.form", sites).texts(), question.values(sites, rivals)
    for n, site in enumerate(sites.tolist()):
        ways = {outcome: sizes[cell[site], outcome] for outcome in (int(rivals[n]), int(own[site]))}
        said = " and ".join(f"{size:,} {question.describe(each, forms[n])}" for each, size in ways.items())
        yield Doubt(
            row=int(rows[site]),
            field=question.field,
            proposed=proposed[n],
            score=inquiry.settings.split_score + math.log(len(sites)),  # as if each case were another chance
            reason=f"of {sum(ways.values()):,} like cases, {said} ({alike[n]})",
            like_row=int(rows[examples[n]]),
            mistake=dispute,
        )
