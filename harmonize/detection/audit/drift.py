"""Drift: documents, splits or stretches of a treebank that follow another convention than the rest.

A change of convention shows as long runs of like cases with another outcome. The runs only say where to
look: `detect`'s finder then compares that *part* with the rest, as if they were two treebanks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import numpy as np

from harmonize.comparison.statistics import g_statistic
from harmonize.detection.audit.parts import Stretch, stretches_of, widened
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.findings import Finding, describe_all
from harmonize.detection.language import Language
from harmonize.detection.reporter import find_drafts
from harmonize.results import Row
from harmonize.treebank.arrays import Bools, Ints, group, offsets, run_starts
from harmonize.treebank.naming import Treebank
from harmonize.treebank.table import Table

PART, REST = "this part", "the rest"  # in place of two treebanks' names
NAMED_STRETCHES = 2  # in a line of text
_FIELD_OF_KIND = {
    "lemma": "lemma",
    "tag": "upos",
    "label": "deprel",
    "attachment": "head",
    "direction": "head",
}


@dataclass(frozen=True)
class Drift:
    key: str
    file: str  # these two are those of the part's first case
    line: int
    stretches: list[Stretch]  # the part
    finding: Finding  # between `PART` and `REST`
    rows: tuple[Ints, Ints] = field(repr=False, compare=False)  # the cases in the part, and in the rest

    @property
    def where(self) -> str:
        names = [stretch.name for stretch in self.stretches]
        more = len(names) - NAMED_STRETCHES
        return ", ".join(names[:NAMED_STRETCHES]) + (f" and {more} more" if more > 0 else "")

    def cells(self) -> set[tuple[int, str]]:
        """The row and the field of each case in the part."""
        kind, features = self.finding.kind, self.finding.features
        name = f"feats.{features[0]}" if kind == "feature" else _FIELD_OF_KIND.get(kind)
        return {(row, name) for row in self.rows[0].tolist()} if name else set()

    def to_dict(self) -> Row:
        about = {"key": self.key, "file": self.file, "line": self.line, "where": self.where}
        return about | {"stretches": list(map(asdict, self.stretches)), "finding": asdict(self.finding)}


class Part(NamedTuple):
    evidence: float  # a G statistic, less the cost of saying where the part lies
    sentences: Bools


def suspect_parts(question: Question, settings: AuditSettings) -> Iterator[Part]:
    """For each cell whose cases change their outcome along the text, where its second outcome reigns."""
    table, own = question.corpus.tables[0], question.sites.outcomes.codes
    for likeness in question.drifts_in:
        cell = question.cells(likeness)[question.audited]
        order = cell.argsort(kind="stable")  # each cell's sites, in the order of the text
        starts = offsets(np.bincount(cell))
        for site in _starts_of_runs(cell[order], own[order], settings.drift_window):
            cases = order[starts[cell[order[site]]] : starts[cell[order[site]] + 1]]
            inside, evidence = _reign(own[cases] == own[order[site]], settings)
            if evidence >= settings.evidence:
                yield Part(evidence, widened(table, table.sentence[question.sites.words[cases]], inside))


def _starts_of_runs(cells: Ints, outcomes: Ints, length: int) -> Ints:
    """The start of one long run for each cell and outcome that has any, unless it is the cell's only one."""
    entry = group(cells, outcomes)[0]
    starts = run_starts(entry).nonzero()[0]
    starts = starts[np.diff(starts, append=len(entry)) >= length]
    others = np.bincount(cells)[cells[starts]] - np.bincount(entry)[entry[starts]]
    starts = starts[others >= length]
    return starts[group(entry[starts])[1]]


def _reign(has_it: Bools, settings: AuditSettings) -> tuple[Bools, float]:
    """Among a cell's cases, those where most of their neighbours have an outcome; and how sure that is."""
    window = np.ones(settings.drift_window)
    inside = 2 * np.convolve(has_it, window, "same") > np.convolve(np.ones(len(has_it)), window, "same")
    hits, misses = (inside & has_it).sum(), (inside & ~has_it).sum()
    strays, others = (~inside & has_it).sum(), (~inside & ~has_it).sum()
    if (
        min(
            hits - settings.drift_purity * (hits + misses), others - settings.drift_purity * (strays + others)
        )
        < 0
    ):
        return inside, 0
    borders = run_starts(inside).sum() - 1  # each could have been at any of the cases
    return inside, float(g_statistic(hits, misses, strays, others) - 2 * borders * np.log(len(has_it)))


def find_drift(table: Table, suspects: Sequence[Part], settings: AuditSettings) -> list[Drift]:
    """The largest first. Each file is compared with the rest in any case, being few and often made apart."""
    files = table["file"].codes
    by_size = np.argsort(-np.bincount(files, table.lengths), kind="stable")
    splits = [files == code for code in by_size[1 : settings.drift_parts // 2]]
    runs = (part.sentences for part in sorted(suspects, key=lambda part: -part.evidence))
    parts: list[Bools] = []
    for sentences in (*splits, *runs):
        smaller = sentences if 2 * table.lengths[sentences].sum() <= len(table) else ~sentences
        is_known = any(_overlap(smaller, other) >= settings.drift_purity for other in parts)
        if smaller.any() and not is_known and len(parts) < settings.drift_parts:
            parts.append(smaller)

    found = [each for part in parts for each in _compared(table, part, settings)]
    # One drift shows in every part that overlaps it, and best in the one that fits it.
    drifts: list[Drift] = []
    claimed: dict[tuple[str, ...], Bools] = {}
    for _, drift, rows in sorted(found, key=lambda each: -each.evidence):
        finding = drift.finding
        is_claimed = claimed.setdefault((finding.kind, *finding.features[:1]), np.zeros(len(table), bool))
        if is_claimed[rows].mean() < 1 - settings.same_words and all(drift.key != d.key for d in drifts):
            drifts.append(drift)
            is_claimed[rows] = True
    return drifts


def _overlap(a: Bools, b: Bools) -> float:
    return float((a & b).sum() / (a | b).sum())


class _Found(NamedTuple):
    evidence: float
    drift: Drift
    rows: Ints  # of the words in dispute


def _compared(table: Table, part: Bools, settings: AuditSettings) -> Iterator[_Found]:
    sides = part.nonzero()[0], (~part).nonzero()[0]
    names = [Treebank(name, "", ()) for name in (PART, REST)]
    pair = Language("drift", names, [table.take(sentences) for sentences in sides])
    original_rows = table.rows_of(np.concatenate(sides))
    drafts = find_drafts(pair, settings)
    for draft, finding in zip(drafts, describe_all(pair, drafts), strict=True):
        rows = original_rows[draft.words]
        cases = np.concatenate([draft.own_cases(side) for side in draft.sides])
        case_rows = np.sort(original_rows[draft.sites.words[cases]])
        is_inside = part[table.sentence[case_rows]]
        inside, outside = case_rows[is_inside], case_rows[~is_inside]
        first = inside[0]
        file, line = table["file"][table.sentence[first]], int(table.lines[first])
        drift = Drift(finding.id, file, line, stretches_of(table, part), finding, (inside, outside))
        (hits, strays), (misses, others) = draft.counts[:2]
        yield _Found(abs(float(g_statistic(hits, misses, strays, others))), drift, rows)
