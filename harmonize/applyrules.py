"""A Udapi block: ``udapy -s .harmonize.ApplyRules rules=zh_clf < in.conllu``.

Udapi finds a block by its lower-cased class name, which fixes this file's name and place.
"""

import logging
from typing import Any

import numpy as np
from udapi.block.read.conllu import Conllu
from udapi.core.block import Block

from harmonize.rewriting.changes import changed_rows
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.loader import load_rules
from harmonize.treebank.edited import Edited
from harmonize.treebank.reader import read
from harmonize.treebank.sources import as_file
from harmonize.treebank.writer import reshaped_sentences, sentence_lines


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
        table = read([as_file(document)])
        chosen = [bool(tree.children) and self._should_process_tree(tree) for tree in trees]
        result = run_rules(table, self.rules, trees=table.trees() & chosen)
        edited = result.table
        reshaped = reshaped_sentences(edited)
        for sentence, lines in zip(reshaped.tolist(), sentence_lines(edited.take(reshaped)), strict=True):
            _replace_tree(trees[sentence], lines)

        others = np.setdiff1d(result.changed_sentences(), reshaped)
        before, after = Edited.of(table).subset(others), edited.subset(others)
        for name, rows in changed_rows(before, after, None).items():
            cells = zip(after.origin[rows].tolist(), after.field(name, rows).texts(), strict=True)
            _assign(name, [(nodes[row], text) for row, text in cells if nodes[row]])
        for sentence, text in zip(others.tolist(), after.comment("text").texts(), strict=True):
            trees[sentence].text = trees[sentence].text and text
        for report in result.reports:
            for skip in report.skipped:
                logging.warning("%s skipped a match in %s: %s", report.rule.name, skip.sent_id, skip.reason)


def _replace_tree(old: Any, lines: list[str]) -> None:
    """A sentence whose words or range lines change gets new nodes."""
    new, bundle = Conllu().read_tree_from_lines(lines), old.bundle
    new.zone, new.bundle = old.zone, bundle
    bundle.trees[bundle.trees.index(old)] = new


def _assign(name: str, changes: list[tuple[Any, str]]) -> None:
    if name != "head":
        for node, text in changes:
            setattr(node, "raw_deps" if name == "deps" else name, text)
        return
    for node, _ in changes:  # by way of the root, since Udapi refuses even a passing cycle
        node.parent = node.root
    for node, head in changes:
        node.parent = node.root.descendants(add_self=True)[int(head)]
