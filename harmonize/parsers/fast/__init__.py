"""A tagger and dependency parser that trains in seconds. Start reading at `model`.

No library trains that quickly on a CPU, which is why this one is written here. Only `perceptron`
imports Numba, and nothing imports that before there is something to train or parse.
"""

import hashlib
from functools import cache
from pathlib import Path

DESCRIPTION_FILE = "harmonize-fast-parser.json"  # the first member of a saved model


@cache
def source_hash() -> str:
    """Changes with any edit to this package, so that nothing cached can outlive the code that made it."""
    sources = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:12]
