import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=150,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has a folder and a cache of its own, and no download can leave the machine."""
    monkeypatch.setenv("HARMONIZE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HARMONIZE_UD_URL", "unset://{treebank}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("HARMONIZE_TEST_DATA")):
        pytest.skip("HARMONIZE_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def ud(data):
    return data / "ud-treebanks-v2.5"


@pytest.fixture(scope="session")
def release(ud):
    import harmonize

    return harmonize.detect(ud)
