"""What a conversion does to non-projectivity, Udapi's guideline checks and the official validator."""

import io
from collections import Counter
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from harmonize.results import Row
from harmonize.rewriting.matcher import dominates
from harmonize.treebank.arrays import spans
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.naming import language_code
from harmonize.treebank.table import ROOT, Table
from harmonize.treebank.ud_standard import FIELDS
from harmonize.treebank.writer import plain_conllu

ErrorCounts = Counter[tuple[str, str]]  # by checker and test


@dataclass
class Checks:
    before: ErrorCounts = field(default_factory=Counter)
    after: ErrorCounts = field(default_factory=Counter)
    validator: bool = field(default_factory=lambda: find_spec("udtools") is not None)

    def add(self, chunk: Chunk, table: Table, edited: Table, converted: bytes) -> None:
        trees = table.trees().nonzero()[0]
        for tally, words, data in (
            (self.before, table, chunk.padded[: chunk.size]),
            (self.after, edited, converted),
        ):
            words = words.take(trees)
            tally["non-projectivity", "trees"] += non_projective_trees(words)
            tally.update({("guidelines", test): n for test, n in guideline_bugs(words).items()})
            if self.validator:
                data = data if chunk.layout == FIELDS else plain_conllu(words)
                errors = validator_errors(data, language_code(Path(chunk.file)))
                tally.update({("validator", test): n for test, n in errors.items()})

    def rows(self) -> list[Row]:
        """Each checker's total, then its tests whose counts changed."""
        rows = []
        for checker in ("non-projectivity", "guidelines", *(["validator"] if self.validator else [])):
            keys = sorted(key for key in self.before.keys() | self.after.keys() if key[0] == checker)
            counts = {key[1]: (self.before[key], self.after[key]) for key in keys}
            if checker != "non-projectivity":
                total = sum(self.before[key] for key in keys), sum(self.after[key] for key in keys)
                counts = {"all": total} | {test: (a, b) for test, (a, b) in counts.items() if a != b}
            rows += [
                {"check": checker, "test": test, "before": a, "after": b, "change": b - a}
                for test, (a, b) in counts.items()
            ]
        return rows

    @property
    def worse(self) -> bool:
        return any(row["test"] == "all" and row["change"] > 0 for row in self.rows())


def non_projective_trees(table: Table) -> int:
    """Trees with an arc that spans a word which its head does not dominate."""
    words = (table.parent != ROOT).nonzero()[0]
    heads = table.parent[words]
    gaps = abs(words - heads) - 1
    crossed = np.zeros(table.sentences, bool)
    for part in np.array_split(np.arange(len(words)), int(gaps.sum()) // 1_000_000 + 1):
        between = spans(np.minimum(words, heads)[part] + 1, gaps[part])
        crossed[table.sentence[between[~dominates(table, heads[part].repeat(gaps[part]), between)]]] = True
    return int(crossed.sum())


def guideline_bugs(table: Table) -> Counter[str]:
    """The findings of Udapi's ``ud.MarkBugs``, by test. The sentences must be trees."""
    from udapi.block.read.conllu import Conllu
    from udapi.block.ud.markbugs import MarkBugs

    reader, checker = Conllu(), MarkBugs()
    for sentence in plain_conllu(table, set(FIELDS) - {"deps", "misc"}).decode().split("\n\n")[:-1]:
        tree = reader.read_tree_from_lines(sentence.split("\n"))  # a Document would run a full collection
        tree.zone = ""
        for node in tree.descendants:
            checker.process_node(node)
    return checker.stats


def validator_errors(conllu: bytes, language: str) -> Counter[str]:
    """The official validator's errors, by test. Without a language code it runs the universal levels."""
    from udtools.incident import IncidentType
    from udtools.validator import Validator

    validator = Validator(lang=language or "ud", level=5 if language else 3, output=None)
    state = validator.validate_file_handle(io.StringIO(conllu.decode("utf-8-sig"), newline=None))
    errors = (each for each in state.error_tracker if each.get_type() == IncidentType.ERROR)
    return Counter(error.testid for error in errors)
