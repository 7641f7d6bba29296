"""Give a table other words, and make heads, DEPS, empty nodes and multiword tokens follow."""

from collections import Counter
from functools import lru_cache

import numpy as np

from harmonize.treebank.arrays import MIXER, Ints, factorize, group, places_in_runs, runs
from harmonize.treebank.column import Column
from harmonize.treebank.edges import CACHED_CELLS, NO_WORD, edge_list, format_edges, parse_edges
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import ROOT, empty_nodes_cell, empty_nodes_of, token_parts, word_before

_DROPPED = NO_WORD - 1  # the new head of an edge between two words that have become one


def renumber(table: Edited, sources: Ints, keys: Ints, new_rows: Ints) -> Edited:
    """The table with a word for each of ``sources``, which are old rows in ascending order.

    A word with a new key is blank, and has the head of its source. ``new_rows`` says for each old row
    which word now stands for it, as a head and in DEPS.
    """
    old_parents = table.parent[sources]
    parents = np.where(old_parents == ROOT, ROOT, new_rows[old_parents])
    # Loading these first carries them over; the writer then sees that lines may have come or gone.
    in_multiword = table["token_part"].filled()[sources].nonzero()[0]  # new rows
    have_empty_nodes = table["empty_nodes"].filled()
    result = table.with_rows(sources, parents, keys)

    old_first_rows, _ = table.token_bounds()
    _, token_sizes = runs(old_first_rows[sources[in_multiword]])
    result["token_part"].put(in_multiword, token_parts(token_sizes))

    numbers = result.ids()[new_rows]  # for each old row, its new word number
    changed = result.lengths != table.lengths
    _renumber_edges(table, result, (changed & ~have_empty_nodes).nonzero()[0], numbers)
    for sentence in (changed & have_empty_nodes).nonzero()[0].tolist():
        _renumber_with_empty_nodes(table, result, sentence, sources, numbers)
    return result


def _renumber_edges(old: Edited, new: Edited, sentences: Ints, numbers: Ints) -> None:
    rows = new.rows_of(sentences)
    edges = edge_list(new["deps"].take(rows))
    # These have an item for each edge.
    dependents = rows[edges.cells]
    sentence = new.sentence[dependents]
    from_word = (edges.heads > 0) & (edges.heads <= old.lengths[sentence])
    old_head_rows = old.starts[sentence[from_word]] + edges.heads[from_word] - 1
    heads = edges.heads.copy()
    heads[from_word] = numbers[old_head_rows]
    heads[from_word & (heads == new.ids(dependents))] = _DROPPED

    has_renumbered_edge = np.zeros(len(new), bool)  # for each word
    has_renumbered_edge[dependents[heads != edges.heads]] = True
    to_write = has_renumbered_edge[dependents]
    if to_write.any():
        _put_heads(new["deps"], dependents[to_write], heads[to_write])


def _put_heads(deps: Column, dependents: Ints, heads: Ints) -> None:
    """Rewrite some cells, given the row and the new head of each of their edges, in order.

    Python runs once for each distinct pair of a cell and its new heads.
    """
    first_edges, edge_counts = runs(dependents)  # for each cell
    rows = dependents[first_edges]
    # A cell's signature is a hash of its heads in their order.
    weights = MIXER ** places_in_runs(edge_counts).astype(np.uint64)
    signatures = np.add.reduceat((heads - _DROPPED).astype(np.uint64) * weights, first_edges)
    cases, samples = group(deps.codes[rows], factorize(signatures)[0])

    all_heads = heads.tolist()
    starts = first_edges[samples]
    bounds = zip(starts.tolist(), (starts + edge_counts[samples]).tolist(), strict=True)
    heads_of_cases = (tuple(all_heads[start:end]) for start, end in bounds)
    cells = Column.of(map(_with_heads, deps.texts(rows[samples]), heads_of_cases))
    deps.put(rows, cells.take(cases))


@lru_cache(CACHED_CELLS)
def _with_heads(cell: str, heads: tuple[int, ...]) -> str:
    edges = []
    for (old_head, label), head in zip(parse_edges(cell), heads, strict=True):
        if head != _DROPPED:
            edges.append((old_head if head == NO_WORD else str(head), label))
    return format_edges(edges)


def _renumber_with_empty_nodes(old: Edited, new: Edited, sentence: int, sources: Ints, numbers: Ints) -> None:
    """An empty node stays behind the last of what its word has become."""
    start, end = old.starts[sentence : sentence + 2].tolist()
    new_ids = {str(word): str(number) for word, number in enumerate(numbers[start:end].tolist(), 1)}
    nodes = empty_nodes_of(old["empty_nodes"][sentence])
    nodes_behind: Counter[int] = Counter()  # by new word number
    for node in nodes:
        word = 0
        if old_word := word_before(node, end - start):
            row = start + old_word - 1
            last_part = int(sources.searchsorted(row, "right") - new.starts[sentence])
            word = max(last_part, int(numbers[row]))  # the second is higher if it merged into a later word
        nodes_behind[word] += 1
        new_ids[node["id"]] = f"{word}.{nodes_behind[word]}"

    def rewritten(cell: str, own_id: str = "") -> str:
        edges = [(new_ids.get(head, head), label) for head, label in parse_edges(cell)]
        return format_edges((head, label) for head, label in edges if head != own_id)

    for node in nodes:
        node.update(id=new_ids[node["id"]], deps=rewritten(node["deps"]))
    only_this = np.array([sentence])
    new["empty_nodes"].put(only_this, Column.of([empty_nodes_cell(nodes)]))
    rows = new.rows_of(only_this)
    cells = map(rewritten, new["deps"].texts(rows), new.field("id", rows).texts())
    new["deps"].put(rows, Column.of(cells))
