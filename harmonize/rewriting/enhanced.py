"""Keep the DEPS column in step with edits to the basic tree."""

import re

from harmonize.treebank.arrays import Ints
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, base_relation

Arc = tuple[str, str]  # HEAD and DEPREL


def follow_edits(before: Table, after: Table, rows: Ints) -> list[int]:
    """Update DEPS in rows whose basic arc changed, and return those that a person should check."""
    deps = after["deps"]
    rows = rows[deps.take(rows).test(BLANK.__ne__) & (before["deps"].codes[rows] == deps.codes[rows])]
    old, new = (
        zip(table.field("head", rows).texts(), table["deprel"].texts(rows), strict=True)
        for table in (before, after)
    )
    doubtful = []
    for row, old_arc, new_arc in zip(rows.tolist(), old, new, strict=True):
        cell, certain = follow(deps[row], old_arc, new_arc)
        deps.codes[row] = deps.code(cell)
        if not certain:
            doubtful.append(row)
    return doubtful


def follow(cell: str, old: Arc, new: Arc) -> tuple[str, bool]:
    """The new cell, and whether the edge that mirrored the old arc was the only one and moved whole.

    A mirror may extend the label, as ``obl:in`` does. The extension stays if the base relation does.
    """
    edges = [edge.partition(":")[::2] for edge in cell.split("|")]
    extended = (edge for edge in edges if edge[0] == old[0] and edge[1].startswith(f"{old[1]}:"))
    mirror = old if old in edges else next(extended, None)
    if mirror is None:
        return cell, False
    extension = mirror[1].removeprefix(old[1])
    kept = extension if base_relation(old[1]) == base_relation(new[1]) else ""
    edges.remove(mirror)
    certain = not edges and kept == extension
    if (moved := (new[0], new[1] + kept)) not in edges:
        edges.insert(sum(_order(edge) < _order(moved) for edge in edges), moved)
    return "|".join(f"{head}:{label}" if label else head for head, label in edges), certain


def _order(edge: Arc) -> tuple[list[int], str]:
    return [int(number) for number in re.findall("[0-9]{1,9}", edge[0])], edge[1]
