"""The edges of the enhanced graph, which a word's DEPS cell lists."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from harmonize.treebank.arrays import Ints, factorize, offsets, spans
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import BLANK

Edge = tuple[str, str]  # the head's ID, and the label

NO_WORD = -1  # the head number of an edge that comes from an empty node
CACHED_CELLS = 1 << 16  # a large treebank has about half as many distinct cells


@lru_cache(CACHED_CELLS)
def parse_edges(cell: str) -> tuple[Edge, ...]:
    return () if cell == BLANK else tuple(edge.partition(":")[::2] for edge in cell.split("|"))


def format_edges(edges: Iterable[Edge]) -> str:
    """The cell, in the order that the format requires and without repeats."""
    ordered = sorted(set(edges), key=lambda edge: (_position(edge[0]), edge[1]))
    return "|".join(f"{head}:{label}" if label else head for head, label in ordered) or BLANK


@lru_cache(CACHED_CELLS)
def _position(node: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", node)]


def mirror_label(cell: str, head: str, deprel: str) -> str:
    """The label of the edge from the basic head, or ``_``. Of several, the one closest to the basic label."""
    labels = [label for source, label in parse_edges(cell) if source == head]
    if deprel in labels:
        return deprel
    extensions = [label for label in labels if label.startswith(f"{deprel}:")]
    return (extensions or labels or [BLANK])[0]


@dataclass(frozen=True)
class EdgeList:
    """An item per edge, in the order of the cells."""

    cells: Ints  # which of the cells lists it
    heads: Ints  # the head's word number, 0 for the root, or NO_WORD
    labels: Column


def edge_list(cells: Column) -> EdgeList:
    # First the edges of each distinct cell, once.
    codes, samples = factorize(cells.codes)
    parsed = [parse_edges(cell) for cell in cells.texts(samples)]
    counts = np.fromiter(map(len, parsed), np.int64, len(parsed))
    ids = Column.of([head for edges in parsed for head, _ in edges])
    heads = np.array(list(map(_word_number, ids.values)), np.int64).take(ids.codes)
    labels = Column.of([label for edges in parsed for _, label in edges])

    # Then, for each edge of each cell, its place among those.
    places = spans(offsets(counts)[codes], counts[codes])
    owners = np.arange(len(codes)).repeat(counts[codes])
    return EdgeList(owners, heads.take(places), labels.take(places))


def _word_number(node: str) -> int:
    return int(node) if node.isdecimal() and len(node) < 10 else NO_WORD  # a longer one could overflow
