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
        old_parents = attempt.old("head")[rows]
        old_heads = Column.of_numbers(np.where(old_parents == ROOT, 0, table.ids(old_parents)))
        old = table["deps"].take(rows), old_heads, attempt.old_cells("deprel", rows)
    else:
        old = start["deps"].take(rows), start.field("head", rows), start["deprel"].take(rows)
    arguments = *old, table.field("head", rows), table["deprel"].take(rows)
    cases, samples = group(*(column.codes for column in arguments))
    cells, is_certain = zip(*map(follow, *(column.texts(samples) for column in arguments)), strict=True)
    attempt.put("deps", rows, owners, Column.of(cells).take(cases))
    is_doubtful = ~np.array(is_certain)[cases]
    attempt.doubtful = table.keys[rows[is_doubtful]]


def follow(cell: str, old_head: str, old_label: str, new_head: str, new_label: str) -> tuple[str, bool]:
    """The new cell, and whether the edge that mirrored the old arc was the only one and moved whole.

    A mirror may extend the basic label, as ``obl:in`` extends ``obl``.
    """
    edges = parse_edges(cell)
    mirror = mirror_label(cell, old_head, old_label)
    if not _is_or_extends(mirror, old_label) or (old_head, mirror) not in edges:
        return cell, False
    label = _followed_label(mirror, old_label, new_label)
    others = [edge for edge in edges if edge != (old_head, mirror)]
    keeps_extension = label.endswith(mirror.removeprefix(old_label))
    return format_edges([*others, (new_head, label)]), keeps_extension and not others


def _followed_label(mirror: str, old_label: str, new_label: str) -> str:
    """The mirror's extension stays if the base relation does, and the result is well-formed."""
    extension = mirror.removeprefix(old_label)
    if not extension or base_relation(old_label) != base_relation(new_label):
        return new_label
    # As when obl becomes obl:tmod, and the mirror is obl:tmod already.
    has_new_subtype = _is_or_extends(mirror, new_label) and len(new_label) > len(old_label)
    label = mirror if has_new_subtype else new_label + extension
    return label if is_enhanced_relation(label) else new_label


def _is_or_extends(label: str, shorter: str) -> bool:
    return label == shorter or label.startswith(f"{shorter}:")


def have_graphs(table: Table, sentences: Ints) -> Bools:
    """For each of some sentences, which may repeat, whether any of its words has DEPS."""
    rows = table.rows_of(distinct(sentences))
    with_edges = rows[table["deps"].take(rows).filled()]
    has_graph = np.zeros(table.sentences, bool)
    has_graph[table.sentence[with_edges]] = True
    return has_graph[sentences]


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
    """The edge takes the place of those from its head with a ``replaced`` label, or of all if none is named.

    A blank ``label`` only takes them away.
    """

    def stays(edge: Edge) -> bool:
        its_head, its_label = edge
        return its_head != head or bool(replaced and its_label not in replaced)

    kept = list(filter(stays, parse_edges(cell)))
    return format_edges(kept if label == BLANK else [*kept, (head, label)])


def with_edges_from(table: Table, rows: Ints) -> Ints:
    """The sentences in which one of these words may have a dependent. Moving a leaf cuts nothing off."""
    sentences = distinct(table.sentence[rows])
    is_given = np.zeros(len(table), bool)
    is_given[rows] = True
    words = table.rows_of(sentences)
    edges = edge_list(table["deps"].take(words))
    # For each edge.
    sentence = table.sentence[words[edges.cells]]
    head_rows = table.starts[sentence] + edges.heads - 1
    from_given = (edges.heads > 0) & is_given.take(head_rows, mode="clip")
    with_empty_nodes = sentences[table["empty_nodes"].take(sentences).filled()]  # whose edges are not listed
    return distinct(np.append(sentence[from_given], with_empty_nodes))


def newly_broken(attempt: Attempt, sentences: Ints) -> Ints:
    """Those of some sentences whose enhanced graph was sound before the writes, and is not now."""
    table = attempt.table
    new_deps = table["deps"]
    old_deps = new_deps.with_codes(attempt.old("deps"))
    broken = []
    for sentence in not_plainly_sound(table, sentences).tolist():
        if not is_sound(table, sentence, new_deps) and is_sound(table, sentence, old_deps):
            broken.append(sentence)
    return np.array(broken, int)


def not_plainly_sound(table: Table, sentences: Ints) -> Ints:
    """A graph needs no closer look if it has every basic arc, and only edges from other words."""
    rows = table.rows_of(sentences)
    edges = edge_list(table["deps"].take(rows))
    # For each edge.
    dependents = rows[edges.cells]
    is_mirror = edges.heads == table.heads(dependents)
    is_loop = edges.heads == table.ids(dependents)
    from_no_word = (edges.heads < 0) | (edges.heads > table.lengths[table.sentence[dependents]])

    is_suspect = np.zeros(len(table), bool)  # for each word
    is_suspect[rows] = True
    is_suspect[dependents[is_mirror]] = False
    is_suspect[dependents[is_loop | from_no_word]] = True
    return distinct(table.sentence[is_suspect])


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
        heads = table.field("head", rows).texts()
        # One word whose head is reached may be enough to reach the others.
        arcs = ((row, head) for row, head in zip(rows.tolist(), heads, strict=True) if head not in lost)
        if (arc := next(arcs, None)) is None:
            break
        row, head = arc
        edges = [*parse_edges(deps[row]), (head, table["deprel"][row])]
        deps.codes[row] = deps.code(format_edges(edges))
        mended.append(row)
    return np.array(mended, int)


def _graph(table: Table, sentence: int, deps: Column) -> dict[str, tuple[Edge, ...]]:
    """The incoming edges of the root, the words and the empty nodes, by ID."""
    start, end = table.starts[sentence : sentence + 2]
    cells = [BLANK, *deps.texts(slice(start, end))]  # the root is number 0
    graph = {str(number): parse_edges(cell) for number, cell in enumerate(cells)}
    for node in empty_nodes_of(table["empty_nodes"][sentence]):
        graph[node["id"]] = parse_edges(node["deps"])
    return graph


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
