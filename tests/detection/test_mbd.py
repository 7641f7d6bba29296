"""MBD, its intervals and its verdicts, on text that needs no UD data."""

import numpy as np
import pytest

import harmonize
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.statistics import wilson
from harmonize.detection.mbd import _branching, _disputed_words, _row
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.reader import read
from tests.helpers import NORTH, SOUTH, apply, sentence

LEFT, RIGHT = sentence("a X 2 obl / b X 0 root"), sentence("b X 0 root / a X 1 obl")


def row_of(*counts):
    """Each treebank has so many right-branching arcs of so many."""
    texts = [RIGHT * right + LEFT * (total - right) for right, total in counts]
    (row,) = harmonize.detect(texts, methods=["mbd"]).mbd
    return row


# Newcombe (1998), "Two-sided confidence intervals for the single proportion", method 3.
@pytest.mark.parametrize(
    ("hits", "total", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilsons_interval_has_its_published_values(hits, total, interval):
    assert wilson(hits, total) == pytest.approx(interval, abs=5e-5)


# Newcombe (1998), "Interval estimation for the difference between independent proportions", method 10.
@pytest.mark.parametrize(
    ("counts", "expected"),
    [(((56, 70), (48, 80)), (0.2, 0.0524, 0.3339)), (((9, 10), (3, 10)), (0.6, 0.1705, 0.8090))],
)
def test_newcombes_interval_has_its_published_values(counts, expected):
    row = row_of(*counts)
    assert (row.mbd, row.low, row.high) == pytest.approx(expected, abs=5e-5)


def test_mbd_is_between_the_extremes_and_counts_dependents_after_the_head():
    row = row_of((20, 40), (36, 40), (4, 40))
    assert [(each.name, each.right) for each in row.treebanks] == [
        ("text-3", 0.1),
        ("text-1", 0.5),
        ("text-2", 0.9),
    ]
    assert row.mbd == pytest.approx(0.8)


def test_verdicts_without_a_contradiction():
    assert row_of((19, 19), (0, 40)).reason == "too few arcs: 19 in text-1"
    assert row_of((20, 20), (0, 40)).verdict == "explained"
    assert row_of((22, 40), (18, 40)).reason == "the difference is within chance"


def test_options():
    left = sentence("a X 2 obl:tmod / b X 0 root / c X 2 dep")
    right = sentence("c X 2 dep / b X 0 root / a X 2 obl")

    def relations(**options):
        return [row.relation for row in harmonize.detect([left, right], methods=["mbd"], **options).mbd]

    assert (relations(), relations(all_relations=True)) == (["obl"], ["dep", "obl"])
    assert relations(subtypes=True) == []


def test_a_contradiction_names_who_branches_which_way():
    (row,) = [row for row in harmonize.detect([NORTH, SOUTH], methods=["mbd"]).mbd if row.mbd]
    assert (row.relation, row.verdict) == ("cc", "inconsistent")
    assert row.reason == "Synthetic-North contradicts 100% of Synthetic-South's left-branching arcs"


def test_a_contradiction_of_few_of_the_arcs_does_not_account_for_the_gap():
    undisputed = {NORTH: "go INTJ 0 root / so ADV 1 cc", SOUTH: "so ADV 2 cc / go INTJ 0 root"}
    texts = [
        next(folder.glob("*train*")).read_text().replace("\n\n", "\n\n" + sentence(words) * 2)
        for folder, words in undisputed.items()
    ]
    result = harmonize.detect(texts, relations=["cc"])
    assert [finding.kind for finding in result.constructions] == ["attachment"]
    assert [(row.mbd, row.verdict) for row in result.mbd] == [(1, "explained")]


@pytest.mark.parametrize(
    ("counts", "disputed", "verdict"),
    [
        ([(70, 100), (30, 100)], 22, "inconsistent"),
        ([(70, 100), (30, 100)], 21, "explained"),  # 30% of its right-branching arcs
        ([(700, 1000), (300, 1000), (1000, 1000)], 700, "inconsistent"),
        ([(600, 1000), (300, 1000), (1000, 1000)], 600, "explained"),  # the pair is under half the MBD apart
        ([(14, 20), (10, 20)], 14, "explained"),  # their intervals overlap
        ([(20, 20), (0, 20)], 10, "inconsistent"),
        ([(20, 20), (0, 20)], 9, "explained"),  # too few arcs to matter
    ],
)
def test_what_a_contradiction_must_cover(counts, disputed, verdict):
    """The second treebank contradicts so many of the first one's right-branching arcs."""
    shares = {number: _branching(str(number), *each) for number, each in enumerate(counts)}
    arcs = np.zeros((len(counts), len(counts), 2), int)
    arcs[0, 1, 1] = disputed
    assert _row("x", "obl", shares, arcs).verdict == verdict


@pytest.mark.parametrize(("edit", "counts"), [("upos: NUM", False), ("deprel: acl", True)])
def test_only_a_dispute_about_arcs_can_account_for_a_gap(edit, counts):
    text = next(SOUTH.glob("*train*")).read_text()
    changed = apply(f"match: {{w: {{upos: ADJ}}}}, set: {{w: {{{edit}}}}}", text)
    drafts = find_drafts(Corpus([read([each.encode()]) for each in (changed, text)]), ReportSettings())
    assert len(drafts) == 1
    assert bool(len(_disputed_words(drafts, 0, 1))) == counts
