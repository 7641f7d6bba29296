"""The class in docs/architecture.md is all that a new kind of choice needs."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

import harmonize
from harmonize.cli.app import app
from harmonize.comparison.choices import KINDS
from tests.comparison.planted import and_then, matches, pair, treebank
from tests.helpers import write
from tests.test_docs import blocks

OLD, NEW = (and_then(f"{{adj}} X 2 dep misc=Lang={code}") for code in ("el", "grc"))


@pytest.fixture
def listed():
    names = {}
    exec(*blocks("architecture.md", "python"), names)
    KINDS.append([names["LanguageChoice"]])
    yield
    KINDS.pop()


def test_without_it_misc_is_not_compared():
    assert harmonize.detect(pair({OLD: 60}, {NEW: 45})).constructions == []


def test_detect_reports_it(listed):
    texts = pair({OLD: 60}, {NEW: 45})
    result = harmonize.detect(texts, kinds=["language"])
    (finding,) = result.constructions
    assert (finding.kind, finding.words) == ("language", 105)
    assert [side.does for side in finding.examples] == ["marks it as el", "marks it as grc"]
    assert [matches(finding.pattern, text) for text in texts] == [60, 45]
    assert result.treebanks[0]["in_dispute"]["misc"] > 0


def test_the_command_shows_it(listed):
    for name, text in zip("ab", pair({OLD: 60}, {NEW: 45}), strict=True):
        write(f"{name}.conllu", text)
    printed = CliRunner().invoke(app, ["detect", "a.conllu", "b.conllu", "--html", "page.html"]).output
    for shown in (printed, Path("page.html").read_text(encoding="utf-8")):
        assert "Lang=el" in shown and "Lang=grc" in shown


def test_suggest_repairs_it(listed):
    source, target = pair({OLD: 60}, {NEW: 45})
    result = harmonize.suggest(source, target)
    (rule,), (finding,) = result.summary, result.findings
    assert (rule["words"], rule["finding"]) == (60, finding["finding"])
    assert harmonize.convert(source, result.yaml).output == treebank({NEW: 60})
