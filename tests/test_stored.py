"""Files in each released format must keep opening. Add to tests/stored; never edit what is there."""

from pathlib import Path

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


def test_baseline():
    assert new_disagreements(harmonize.detect([NORTH, SOUTH]), STORED / "baseline-1.yaml") == []
