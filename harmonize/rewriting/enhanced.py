"""Keep the enhanced graph in step with the basic tree, edit its edges, and keep it connected."""

from collections import defaultdict
from functools import partial

import numpy as np

from harmonize.rewriting.attempt import Attempt, Write
from harmonize.rewriting.model import NO_HEAD, SetEdge
from harmonize.rewriting.wellformed import is_enhanced_relation
from harmonize.treebank.arrays import Bools, Ints, distinct, group
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edges import Edge, edge_list, format_edges, mirror_label, parse_edges
from harmonize.treebank.table import ROOT, Table, empty_nodes_of
from harmonize.treebank.ud_standard import BLANK, base_relation


def follow_arcs(attempt: Attempt, start: Table | None = None) -> None:
    """Update DEPS where the basic arc has changed.

    From ``start``, a mirror goes straight to its last place, and does not fuse with an edge on the way.
    """
    table = attempt.table
    rows, owners = attempt.changed_rows("head", "deprel")
    if not len(rows):
        return
    enhanced = table["deps"].take(rows).filled()
    rows, owners = rows[enhanced], owners[enhanced]
    if not len(rows):
        return
    if start is None:
        parents = attempt.old("head")[rows]
        heads = Column.of_numbers(np.where(parents == ROOT, 0, table.ids(parents)))
        old = table["deps"].take(rows), heads, attempt.old_cells("deprel", rows)
    else:
        old = start["deps"].take(rows), start.field("head", rows), start["deprel"].take(rows)
    columns = *old, table.field("head", rows), table["deprel"].take(rows)
    codes, samples = group(*(column.codes for column in columns))
    cases = zip(*(column.texts(samples) for column in columns), strict=True)
    cells, certain = zip(*(follow(case[0], case[1:3], case[3:]) for case in cases), strict=True)
    attempt.put("deps", rows, owners, Column.of(cells).take(codes))
    attempt.doubtful = table.keys[rows[~np.array(certain)[codes]]]


def follow(cell: str, old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, bool]:
    """The new cell, and whether the edge that mirrored the old arc was the only one and moved whole.

    An arc is HEAD and DEPREL. A mirror may extend the label, as ``obl:in`` does. The extension stays
    if the base relation does.
    """
    (old_head, old_label), (new_head, new_label) = old, new
    mirror = mirror_label(cell, old_head, old_label)
    if not f"{mirror}:".startswith(f"{old_label}:") or (old_head, mirror) not in parse_edges(cell):
        return cell, False
    extension = mirror.removeprefix(old_label)
    label = (
        mirror
        if f"{mirror}:".startswith(f"{new_label}:") and new_label > old_label
        else new_label + extension
    )
    if extension and (
        base_relation(old_label) != base_relation(new_label) or not is_enhanced_relation(label)
    ):
        label = new_label
    others = [edge for edge in parse_edges(cell) if edge != (old_head, mirror)]
    return format_edges([*others, (new_head, label)]), not others and label.endswith(extension)


def have_graphs(table: Table, sentences: Ints) -> Bools:
    rows = table.rows_of(distinct(sentences))
    enhanced = np.zeros(table.sentences, bool)
    enhanced[table.sentence[rows[table["deps"].take(rows).filled()]]] = True
    return enhanced[sentences]


def put_mirror_labels(attempt: Attempt, write: Write) -> None:
    """Set ``edeprel``."""
    assert isinstance(write.values, Column)
    columns = (attempt.table.field(name, write.rows) for name in ("deps", "head", "deprel"))
    attempt.put("deps", write.rows, write.owners, combine(_with_mirror, *columns, write.values))


def _with_mirror(cell: str, head: str, deprel: str, label: str) -> str:
    if label == BLANK:  # copied from a word that has none
        return cell
    return _with_edge(frozenset([mirror_label(cell, head, deprel)]), cell, head, label)


def put_edges(attempt: Attempt, edit: SetEdge, write: Write) -> None:
    assert isinstance(write.values, Column)
    table = attempt.table
    if edit.head == NO_HEAD:
        heads = Column.constant(NO_HEAD, len(write.rows))
    else:
        heads = table.field("id", attempt.matches[edit.head][write.owners])
    cells = combine(partial(_with_edge, edit.only), table["deps"].take(write.rows), heads, write.values)
    attempt.put("deps", write.rows, write.owners, cells)


def _with_edge(replaced: frozenset[str], cell: str, head: str, label: str) -> str:
    kept = [edge for edge in parse_edges(cell) if edge[0] != head or (replaced and edge[1] not in replaced)]
    return format_edges(kept if label == BLANK else [*kept, (head, label)])


def with_edges_from(table: Table, rows: Ints) -> Ints:
    """The sentences in which one of these words may have a dependent. Moving a leaf cuts nothing off."""
    sentences = distinct(table.sentence[rows])
    words = table.rows_of(sentences)
    edges = edge_list(table["deps"].take(words))
    sentence = table.sentence[words[edges.cells]]
    is_given = np.zeros(len(table), bool)
    is_given[rows] = True
    from_given = (edges.heads > 0) & is_given.take(table.starts[sentence] + edges.heads - 1, mode="clip")
    return distinct(np.append(sentence[from_given], sentences[table["empty_nodes"].take(sentences).filled()]))


def newly_broken(attempt: Attempt, sentences: Ints) -> Ints:
    """Those of some sentences whose enhanced graph was sound before the writes, and is not now."""
    table = attempt.table
    old = table["deps"].with_codes(attempt.old("deps"))
    suspects = not_plainly_sound(table, sentences).tolist()
    return np.array(
        [s for s in suspects if not is_sound(table, s, table["deps"]) and is_sound(table, s, old)], int
    )


def not_plainly_sound(table: Table, sentences: Ints) -> Ints:
    """A graph needs no closer look if it has every basic arc, and only edges from other words."""
    rows = table.rows_of(sentences)
    edges = edge_list(table["deps"].take(rows))
    words = rows[edges.cells]
    suspect = np.zeros(len(table), bool)
    suspect[rows] = True
    suspect[words[edges.heads == table.heads(words)]] = False
    strays = (edges.heads < 0) | (edges.heads > table.lengths[table.sentence[words]])
    suspect[words[strays | (edges.heads == table.ids(words))]] = True
    return distinct(table.sentence[suspect])


def is_sound(table: Table, sentence: int, deps: Column) -> bool:
    """Every edge comes from another node, and the root reaches all of them."""
    graph = _graph(table, sentence, deps)
    heads_exist = all(head != node and head in graph for node, edges in graph.items() for head, _ in edges)
    return heads_exist and not _unreachable(graph)


def reconnect(table: Table, sentence: int) -> Ints:
    """Give words that the root no longer reaches their basic arc as an edge. Returns their rows."""
    deps, start = table["deps"], int(table.starts[sentence])
    mended = []
    while lost := _unreachable(_graph(table, sentence, deps)):
        rows = np.array([start + int(node) - 1 for node in lost if node.isdecimal()], int)
        arcs = zip(rows.tolist(), table.field("head", rows).texts(), table["deprel"].texts(rows), strict=True)
        row, head, label = next(((r, h, label) for r, h, label in arcs if h not in lost), (None, "", ""))
        if row is None:
            break
        deps.codes[row] = deps.code(format_edges([*parse_edges(deps[row]), (head, label)]))
        mended.append(row)
    return np.array(mended, int)


def _graph(table: Table, sentence: int, deps: Column) -> dict[str, tuple[Edge, ...]]:
    """The incoming edges of the root, the words and the empty nodes, by ID."""
    cells = deps.texts(slice(table.starts[sentence], table.starts[sentence + 1]))
    graph = {str(number): parse_edges(cell) for number, cell in enumerate([BLANK, *cells])}
    return graph | {
        node["id"]: parse_edges(node["deps"]) for node in empty_nodes_of(table["empty_nodes"][sentence])
    }


def _unreachable(graph: dict[str, tuple[Edge, ...]]) -> list[str]:
    dependents = defaultdict(list)
    for node, edges in graph.items():
        for head, _ in edges:
            dependents[head].append(node)
    reached, waiting = {NO_HEAD}, [NO_HEAD]
    while waiting:
        fresh = [node for node in dependents[waiting.pop()] if node not in reached]
        reached.update(fresh)
        waiting += fresh
    return [node for node in graph if node not in reached]
