"""The rule files, experiment specs and data tables that come with the package."""

import os
from pathlib import Path

from harmonize.errors import HarmonizeError, did_you_mean

PACKAGE = Path(__file__).parent
DATA = PACKAGE / "data"


def bundled(kind: str) -> Path:
    """The folder ``rules`` or ``experiments``: inside a wheel, or beside the package in a checkout."""
    installed = PACKAGE / "bundled" / kind
    return installed if installed.is_dir() else PACKAGE.parent / kind


def bundled_names(kind: str) -> list[str]:
    return sorted(path.stem for path in bundled(kind).glob("*.yaml"))


def find_yaml(name: str | os.PathLike[str], kind: str, base: Path = Path()) -> Path:
    """A path relative to ``base``, else a bundled file, named with or without ``.yaml``."""
    path = base / Path(name).expanduser()
    if path.exists() and not path.is_dir():
        return path
    stem = str(name).removesuffix(".yaml")
    if stem in bundled_names(kind):
        return bundled(kind) / f"{stem}.yaml"
    hint = did_you_mean(stem, bundled_names(kind))
    raise HarmonizeError(f"no such file, and not one of the bundled {kind}. {hint}", name)
