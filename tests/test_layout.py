import re

from harmonize.bundled_files import PACKAGE

LAYERS = ["treebank", "detection", "rewriting", "scoring", "induction", "experiments", "reporting", "cli"]


def test_a_layer_imports_only_from_those_before_it():
    for number, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).glob("*.py"):
            imported = set(re.findall(r"from harmonize\.(\w+)", path.read_text(encoding="utf-8")))
            assert imported.isdisjoint(LAYERS[number + 1 :]), path
