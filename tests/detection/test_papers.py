"""The published values of the two papers."""

import pytest

import harmonize
from benchmarks.detection import published
from benchmarks.paper_tables import complete_treebanks
from harmonize.detection.theta import ThetaSettings


def pair(result, a, b):
    return next(each for each in result.theta if {each.a, each.b} == {a, b})


def test_table_1_of_the_mbd_paper(release, ud):
    ours = {(row.relation, t.name): f"{t.right:.2f}" for row in release.mbd for t in row.treebanks}
    theirs = {
        (row["relation"], f"{row['language']}-{row['treebank']}"): row["right"]
        for row in published("mbd-table1.tsv")
    }
    complete = complete_treebanks(ud)
    theirs = {key: value for key, value in theirs.items() if key[1] in complete}
    assert len(theirs) >= 49
    assert {key: ours[key] for key in theirs} == theirs


def test_the_authors_judgements(release):
    verdicts = {(row.language, row.relation): row.verdict for row in release.mbd}
    judged = {(row["language"], row["relation"]): row["judgement"] for row in published("mbd-table1.tsv")}
    agreed = [
        (verdicts[key] == "inconsistent") == (j == "T")
        for key, j in judged.items()
        if j in ("T", "F") and key in verdicts
    ]
    assert len(agreed) == 13
    assert sum(agreed) >= 12


def test_table_13_of_the_theta_paper(release, ud):
    complete = complete_treebanks(ud)
    rows = [row for row in published("theta-table13.tsv") if {row["a"], row["b"]} <= complete]
    assert len(rows) >= 18
    assert [f"{pair(release, row['a'], row['b']).theta:.3f}" for row in rows] == [
        row["theta"] for row in rows
    ]


def test_appendix_b_from_the_published_values():
    genre_pairs = [("nonfiction", "bible", 3.702), ("nonfiction", "nonfiction", 3.558)]
    assert ThetaSettings().limit(genre_pairs) == 1.25


@pytest.mark.parametrize(
    ("a", "b", "limit", "verdict"),
    [
        ("Latin-ITTB", "Latin-PROIEL", 1.25, "inconsistent"),
        ("French-Sequoia", "French-Spoken", 2.0, "inconsistent"),
        ("Chinese-GSD", "Chinese-HK", 1.958, "consistent"),
        ("English-EWT", "English-GUM", None, "consistent"),
        ("Korean-GSD", "Korean-Kaist", None, "uncertain"),
        ("Komi_Zyrian-IKDP", "Komi_Zyrian-Lattice", None, "uncertain"),
    ],
)
def test_limits_and_verdicts(release, a, b, limit, verdict):
    assert pair(release, a, b).verdict == verdict
    assert limit is None or round(pair(release, a, b).limit, 3) == limit


def test_the_allowance_applies_only_on_request(release, ud):
    names = "Latin-Perseus", "Latin-PROIEL"
    paper = harmonize.detect([ud / f"UD_{name}" for name in names], methods=["theta"], paper_allowance=True)
    assert pair(release, *names).adulterants == ["Latin-Perseus: bible"]
    assert (pair(release, *names).limit, pair(paper, *names).limit) == (1.625, 3.625)
