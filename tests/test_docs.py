"""The examples in the manual run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harmonize.experiments.spec import load_spec
from harmonize.rewriting.selftest import run_examples
from tests.helpers import write

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


@pytest.fixture
def clone():
    Path("experiments").symlink_to(ROOT / "experiments")


@pytest.mark.parametrize("rules", blocks("rules.md", "yaml"), ids=lambda text: text.split()[3])
def test_rule_examples(rules):
    assert {outcome.failure for outcome in run_examples(rules)} == {""}


def test_spec_example():
    (text,) = blocks("experiments.md", "yaml")
    assert len(load_spec(write("e.yaml", text)).studies[0].conditions["merged"]) == 2


def test_api_example(clone, capsys):
    exec(*blocks("api.md", "python"))
    assert "labels it obl" in capsys.readouterr().out


def test_tutorial(clone):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(blocks("tutorial.md", "sh"))
    done = subprocess.run(["sh", "-ec", script], env=os.environ | path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert blocks("tutorial.md", "text")[0] in done.stdout
    assert "helped" in done.stdout
