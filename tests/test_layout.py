import re

from harmonize.bundled_files import PACKAGE

LAYERS = ["treebank", "rewriting", "scoring", "parsers", "comparison", "detection", "induction"]
LAYERS += ["experiments", "reporting", "review", "cli"]


def test_a_layer_imports_only_from_those_before_it():
    for number, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).rglob("*.py"):
            imported = set(re.findall(r"from harmonize\.(\w+)", path.read_text(encoding="utf-8")))
            assert imported.isdisjoint(LAYERS[number + 1 :]), path
