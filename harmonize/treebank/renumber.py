"""Give a table other words, and make heads, DEPS, empty nodes and multiword tokens follow."""

from collections import Counter
from functools import lru_cache

import numpy as np

from harmonize.treebank.arrays import MIXER, Ints, factorize, group, run_starts
from harmonize.treebank.column import Column
from harmonize.treebank.edges import NO_WORD, edge_list, format_edges, parse_edges
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import ROOT, empty_nodes_cell, empty_nodes_of, token_parts

_DROPPED = NO_WORD - 1  # the new head of an edge between two words that have become one


def renumber(table: Edited, sources: Ints, keys: Ints, new_rows: Ints) -> Edited:
    """The table with a word for each of ``sources``, which are old rows in ascending order.

    A word with a new key is blank, and has the head of its source. ``new_rows`` says for each old row
    which word now stands for it, as a head and in DEPS.
    """
    old_parents = table.parent[sources]
    parents = np.where(old_parents == ROOT, ROOT, new_rows[old_parents])
    # Loading these first carries them over; the writer then sees that lines may have come or gone.
    inside = table["token_part"].filled()[sources].nonzero()[0]
    have_nodes = table["empty_nodes"].filled()
    result = table.with_rows(sources, parents, keys)

    token_of = table.token_bounds()[0][sources[inside]]
    firsts = run_starts(token_of).nonzero()[0]
    sizes = np.diff(firsts, append=len(inside))
    places = np.arange(len(inside)) - firsts.repeat(sizes) + 1
    result["token_part"].put(inside, token_parts(places, sizes.repeat(sizes)))

    numbers = result.ids()[new_rows]  # for each old row, its new word number
    changed = result.lengths != table.lengths
    _renumber_edges(table, result, (changed & ~have_nodes).nonzero()[0], numbers)
    for sentence in (changed & have_nodes).nonzero()[0].tolist():
        _renumber_with_empty_nodes(table, result, sentence, sources, numbers)
    return result


def _renumber_edges(old: Edited, new: Edited, sentences: Ints, numbers: Ints) -> None:
    """Python runs once for each distinct pair of a cell and its new heads."""
    rows = new.rows_of(sentences)
    deps = new["deps"]
    edges = edge_list(deps.take(rows))
    words = rows[edges.cells]
    sentence = new.sentence[words]
    from_word = (edges.heads > 0) & (edges.heads <= old.lengths[sentence])
    heads = edges.heads.copy()
    heads[from_word] = numbers[old.starts[sentence[from_word]] + heads[from_word] - 1]
    heads[from_word & (heads == new.ids(words))] = _DROPPED

    # The edges of the words that have one with a new number.
    moved = np.zeros(len(new), bool)
    moved[words[heads != edges.heads]] = True
    words, heads = words[moved[words]], heads[moved[words]]
    if not len(words):
        return

    # Equal cells with equal new heads form one case. A signature hashes a cell's heads in their order.
    firsts = run_starts(words).nonzero()[0]
    counts = np.diff(firsts, append=len(words))
    places = (np.arange(len(words)) - firsts.repeat(counts)).astype(np.uint64)
    signatures = np.add.reduceat((heads - _DROPPED).astype(np.uint64) * MIXER**places, firsts)
    codes, samples = group(deps.codes[words[firsts]], factorize(signatures)[0])
    head_list = heads.tolist()
    cases = zip(
        deps.texts(words[firsts[samples]]), firsts[samples].tolist(), counts[samples].tolist(), strict=True
    )
    cells = Column.of(
        _with_heads(cell, tuple(head_list[first : first + count])) for cell, first, count in cases
    )
    deps.put(words[firsts], cells.take(codes))


@lru_cache(1 << 16)
def _with_heads(cell: str, heads: tuple[int, ...]) -> str:
    pairs = zip(parse_edges(cell), heads, strict=True)
    return format_edges(
        (edge if head == NO_WORD else (str(head), edge[1])) for edge, head in pairs if head != _DROPPED
    )


def _renumber_with_empty_nodes(old: Edited, new: Edited, sentence: int, sources: Ints, numbers: Ints) -> None:
    """An empty node stays behind the last of what its word has become."""
    start, end = old.starts[sentence : sentence + 2].tolist()
    ids = {str(word): str(number) for word, number in enumerate(numbers[start:end].tolist(), 1)}
    nodes = empty_nodes_of(old["empty_nodes"][sentence])
    behind: Counter[int] = Counter()
    for node in nodes:
        row = start + min(int(node["id"].partition(".")[0]), end - start) - 1
        last_part = int(sources.searchsorted(row, "right") - new.starts[sentence])
        word = max(last_part, int(numbers[row])) if row >= start else 0
        behind[word] += 1
        ids[node["id"]] = f"{word}.{behind[word]}"

    def rewritten(cell: str, own_id: str) -> str:
        edges = [(ids.get(head, head), label) for head, label in parse_edges(cell)]
        return format_edges(edge for edge in edges if edge[0] != own_id)

    for node in nodes:
        node.update(id=ids[node["id"]], deps=rewritten(node["deps"], ""))
    new["empty_nodes"].put(np.array([sentence]), Column.of([empty_nodes_cell(nodes)]))
    rows = new.rows_of(np.array([sentence]))
    new["deps"].put(rows, Column.of(map(rewritten, new["deps"].texts(rows), new.field("id", rows).texts())))
