"""Detect, repair and measure disagreements between Universal Dependencies treebanks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harmonize.errors import HarmonizeError

if TYPE_CHECKING:
    from harmonize.detection.audit.audit import audit
    from harmonize.detection.detect import detect
    from harmonize.experiments.runner import run_experiment
    from harmonize.induction.suggest import suggest
    from harmonize.induction.unify import unify
    from harmonize.rewriting.convert import convert
    from harmonize.rewriting.loader import load_rules
    from harmonize.rewriting.search import search
    from harmonize.scoring.evaluate import evaluate
    from harmonize.scoring.significance import compare
    from harmonize.treebank.fetch import fetch

__version__ = "0.2.1"
__all__ = [
    "HarmonizeError",
    "audit",
    "compare",
    "convert",
    "detect",
    "evaluate",
    "fetch",
    "load_rules",
    "run_experiment",
    "search",
    "suggest",
    "unify",
]

# Loaded on first use, so that each command pays only for its own imports.
_HOMES = {
    "audit": "detection.audit.audit",
    "compare": "scoring.significance",
    "convert": "rewriting.convert",
    "detect": "detection.detect",
    "evaluate": "scoring.evaluate",
    "fetch": "treebank.fetch",
    "load_rules": "rewriting.loader",
    "run_experiment": "experiments.runner",
    "search": "rewriting.search",
    "suggest": "induction.suggest",
    "unify": "induction.unify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'harmonize' has no attribute {name!r}")
    return getattr(import_module(f"harmonize.{_HOMES[name]}"), name)
