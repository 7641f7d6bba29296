import re
from pathlib import Path

import pytest

import harmonize
from benchmarks.common import halves, load
from benchmarks.detection import WITH_GENRES, findings, genre_pairs
from benchmarks.plants import PLANTS, plant
from harmonize.treebank.naming import find_treebanks
from tests.helpers import NORTH, SOUTH


def text_of(folder):
    return "".join(path.read_text() for path in sorted(folder.glob("*.conllu")))


def disputes(result):
    return {frozenset(finding.relations + finding.tags) for finding in result.constructions}


def test_each_convention_of_the_sample_is_one_finding():
    expected = {frozenset(names) for names in (["nmod", "obl"], ["VERB", "AUX"], ["cc"])}
    result = harmonize.detect([NORTH, SOUTH])
    assert disputes(result) == expected
    assert len(result.constructions) == 3
    blanked = [re.sub(r"(?m)^(\d+)\t\S+\t\S+", r"\1\t_\t_", text_of(folder)) for folder in (NORTH, SOUTH)]
    assert disputes(harmonize.detect(blanked)) >= expected


def test_the_odd_one_out():
    result = harmonize.detect([NORTH, SOUTH, text_of(SOUTH)], methods=["constructions"])
    assert {finding.odd_one_out for finding in result.constructions} == {"Synthetic-North"}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Chinese-GSD", "Chinese-HK", ["clf", "acl case", "mark advmod", "case aux"]),
        ("Korean-GSD", "Korean-Kaist", ["flat aux", "VERB AUX"]),
        ("Galician-CTG", "Galician-TreeGal", ["cc", "nummod"]),
        ("Latin-ITTB", "Latin-Perseus", ["cc"]),
    ],
)
def test_known_disagreements_rank_in_the_top_15_of_syntax(ud, a, b, expected):
    found = harmonize.detect([ud / f"UD_{name}" for name in (a, b)], methods=["constructions"]).constructions
    top = [{*f.relations, *f.tags} for f in found if f.kind not in ("feature", "lemma", "tokenisation")][:15]
    assert [names for names in expected if not any(set(names.split()) <= each for each in top)] == []


def test_a_findings_patterns_count_what_it_reports(release):
    """Attachments and splits can be a few off: their patterns are simpler than their sites."""
    for finding in release.constructions[:: len(release.constructions) // 40]:
        slack = 0.15 if finding.kind in ("attachment", "tokenisation", "lemma") else 0.02
        for evidence in finding.examples:
            files = [Path(file) for file in release.paths[evidence.treebank]]
            matches = harmonize.search(evidence.pattern, files).hits[0].matches
            assert matches == pytest.approx(evidence.count, rel=slack), finding.summary


@pytest.mark.parametrize("alternate", [True, False])
def test_halves_of_one_treebank_give_no_finding(ud, alternate):
    """In one treebank a feature really changes half-way: see docs/results.md."""
    drifting = [] if alternate else ["Old_Russian-RNC"]
    found = {t.name: findings(*halves(t.read(), alternate=alternate)) for t in find_treebanks(ud)}
    assert [name for name, each in found.items() if each] == drifting
    assert {finding.kind for each in found.values() for finding in each} <= {"feature"}


@pytest.mark.parametrize("name", WITH_GENRES)
def test_two_genres_give_at_most_one_finding_on_average(ud, name):
    pairs = genre_pairs(name)
    assert sum(len(findings(*pair)) for pair in pairs) <= len(pairs)


def test_planted_conventions_are_found(ud):
    source, clean = halves(load("English-LinES"), alternate=True)
    for name, (_, labels, _) in PLANTS.items():
        assert any(labels & {*f.relations, *f.tags} for f in findings(plant(source, name), clean)), name
