"""Files in each released format must keep opening. Add to tests/stored; never edit what is there."""

from dataclasses import replace
from pathlib import Path

import pytest

import harmonize
from harmonize.detection.baseline import new_disagreements
from harmonize.experiments.spec import load_spec
from harmonize.rewriting.selftest import run_examples
from tests.helpers import NORTH, SOUTH

STORED = Path(__file__).parent / "stored"


def test_rules():
    assert [outcome.failure for outcome in run_examples(STORED / "rules-1.yaml")] == [""] * 3


def test_spec():
    assert list(load_spec(STORED / "spec-1.yaml").studies[0].conditions) == ["original", "suggested"]


@pytest.mark.filterwarnings("ignore:.*is in format 1")
@pytest.mark.parametrize("name", ["baseline-1.yaml", "baseline-2.yaml"])
def test_baseline(name):
    assert new_disagreements(harmonize.detect([NORTH, SOUTH]), STORED / name) == []


@pytest.mark.filterwarnings("ignore:.*pass unlisted")
def test_a_baselines_fingerprints_outlast_a_change_of_ids():
    result = harmonize.detect([NORTH, SOUTH])
    result.constructions = [replace(each, id=f"{each.id}-renamed") for each in result.constructions]
    result.finding_hashes = {f"{id}-renamed": hashes for id, hashes in result.finding_hashes.items()}
    assert new_disagreements(result, STORED / "baseline-2.yaml") == []


@pytest.mark.filterwarnings("ignore:.*is in format 1")
def test_a_first_baseline_of_a_whole_release_still_passes(release):
    """It is of the treebanks of UD 2.5 that the tests use. Today's detector finds much more in them."""
    assert len(new_disagreements(release, STORED / "baseline-1-ud-2.5.yaml")) == 0
