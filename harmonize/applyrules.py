"""A Udapi block: ``udapy -s .harmonize.ApplyRules rules=zh_clf < in.conllu``.

Udapi finds a block by its lower-cased class name, which fixes this file's name and place.
"""

import logging
from typing import Any

from udapi.core.block import Block

from harmonize.rewriting.engine import RuleReport, rewrite
from harmonize.rewriting.loader import load_rules
from harmonize.treebank.reader import read
from harmonize.treebank.sources import as_file
from harmonize.treebank.writer import changed_cells


class ApplyRules(Block):  # type: ignore[misc]
    """Apply rule files (separated by commas) to the document's own nodes."""

    def __init__(self, rules: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rules = load_rules(str(rules).split(",")).rules

    def process_document(self, document: Any) -> None:
        trees = list(document.trees)
        if not trees:
            return
        # Udapi writes a tree without words as one placeholder word.
        nodes = [node for tree in trees for node in tree.descendants or [None]]
        table, reports = read([as_file(document)]), [RuleReport(rule) for rule in self.rules]
        chosen = [bool(tree.children) and self._should_process_tree(tree) for tree in trees]
        edited = rewrite(table, reports, trees=table.trees() & chosen)
        for name, rows in changed_cells(table, edited).items():
            changes = [
                (nodes[row], text) for row, text in zip(rows, edited.field(name, rows).texts(), strict=True)
            ]
            _assign(name, [(node, text) for node, text in changes if node])
        for report in reports:
            for skip in report.skipped:
                logging.warning("%s skipped a match in %s: %s", report.rule.name, skip.sent_id, skip.reason)


def _assign(name: str, changes: list[tuple[Any, str]]) -> None:
    if name != "head":
        for node, text in changes:
            setattr(node, "raw_deps" if name == "deps" else name, text)
        return
    for node, _ in changes:  # by way of the root, since Udapi refuses even a passing cycle
        node.parent = node.root
    for node, head in changes:
        node.parent = node.root.descendants(add_self=True)[int(head)]
