"""Write a table as CoNLL-U: into the bytes that it was read from, or afresh."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.treebank.arrays import Ints, factorize, offsets, spans
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import Table, empty_nodes_of
from harmonize.treebank.ud_standard import BLANK, FIELDS, TEXT_FIELDS, TOKEN_CELLS, TOKEN_FIELDS

# Lines that go in at one place are ordered by the word that they belong to, and then like this.
_RANGE_LINE, _WORD_LINE, _EMPTY_NODE, _KINDS_OF_LINE = range(4)


@dataclass(frozen=True)
class _Patch:
    """Byte ranges, and the text that takes the place of each."""

    starts: Ints
    ends: Ints
    texts: Column


def splice(chunk: Chunk, table: Edited) -> bytes:
    """The chunk's bytes with the edits to its table. No other byte is touched."""
    patches = [*_line_patches(chunk, table), *_cell_patches(chunk, table)]
    patches = [patch for patch in patches if len(patch.starts)]
    if not patches:
        return chunk.padded[: chunk.size]
    return _patched(chunk.padded, patches)[: chunk.size - len(chunk.padded)]


def _cell_patches(chunk: Chunk, table: Edited) -> Iterator[_Patch]:
    base = table.base
    same_words = table.starts is base.starts
    rows = slice(None) if same_words else (~table.added).nonzero()[0]
    origin = table.origin[rows]
    if same_words:
        moved = table.parent != base.parent
        if not base.parsed.all():  # a HEAD of _ reads as the root, so a parser's root would keep its _
            moved |= (table.parsed & ~base.parsed).repeat(table.lengths)
        if moved.any():
            yield _Patch(*chunk.cell_bounds("head", origin[moved]), table.field("head", origin[moved]))
    else:
        for name, numbers in (("id", Table.ids), ("head", Table.heads)):
            new = numbers(table)[rows]
            differs = (new != numbers(base)[origin]).nonzero()[0]
            if len(differs):
                yield _Patch(*chunk.cell_bounds(name, origin[differs]), Column.of_numbers(new[differs]))
    for name in (name for name in TEXT_FIELDS if name in table.columns):
        cells = table[name].take(rows)
        differs = (cells.codes != base[name].codes[origin]).nonzero()[0]
        if len(differs):
            yield _Patch(*chunk.cell_bounds(name, origin[differs]), cells.take(differs))
    if "comments" in table.columns:
        sentences = (table["comments"].codes != base["comments"].codes).nonzero()[0]
        yield _Patch(*chunk.comment_bounds(sentences), table["comments"].take(sentences))


def reshaped_sentences(table: Edited) -> Ints:
    """Those whose words, range lines or empty nodes differ from the input's."""
    base = table.base
    reshaped = table.lengths != base.lengths
    reshaped[table.sentence[table.added]] = True
    for name in table.columns.keys() & TOKEN_FIELDS:
        reshaped[table.sentence[table[name].codes != base[name].codes[table.origin]]] = True
    if "empty_nodes" in table.columns:
        reshaped |= table["empty_nodes"].codes != base["empty_nodes"].codes
    return reshaped.nonzero()[0]


def _line_patches(chunk: Chunk, table: Edited) -> Iterator[_Patch]:
    """Lost words go and new ones come. Range lines and empty nodes around them are written again."""
    if not table.columns.keys() & {*TOKEN_FIELDS, "empty_nodes"}:
        return
    sentences = reshaped_sentences(table)
    if not len(sentences):
        return
    rows = table.rows_of(sentences)
    old_words = rows[~table.added[rows]]
    lost = np.zeros(len(table.base), bool)
    lost[table.base.rows_of(sentences)] = True
    lost[table.origin[old_words]] = False
    gone = np.concatenate((chunk.word_lines[lost], chunk.other_lines_of(sentences)))
    yield _Patch(*chunk.line_bounds(gone), Column.constant("", len(gone)))

    places, texts = _new_lines(table, rows, chunk.layout)
    owners = places // _KINDS_OF_LINE
    # A new line goes below the last old word that comes before it, or else to the top of the sentence.
    above = np.append(-1, old_words)[(old_words * _KINDS_OF_LINE + _WORD_LINE).searchsorted(places)]
    sentence = table.sentence[owners]
    below_word = chunk.line_bounds(chunk.word_lines[table.origin[above]])[1]
    at = np.where(above >= table.starts[sentence], below_word, chunk.comment_bounds(sentence)[1])
    line_end = chunk.line_end
    yield _Patch(at, at, Column(texts.codes, [line + line_end for line in texts.values]))


def _new_lines(table: Edited, rows: Ints, layout: tuple[str, ...]) -> tuple[Ints, Column]:
    """The range lines, new words and empty nodes among some rows, in order, and the place of each."""
    added = rows[table.added[rows]]
    cells = {name: table.field(name, added) for name in ("id", *(table.columns.keys() & TEXT_FIELDS))}
    cells["head"] = _head_cells(table, added)
    parts = [(added * _KINDS_OF_LINE + _WORD_LINE, _join(cells, layout)), *_other_lines(table, rows, layout)]
    places = np.concatenate([places for places, _ in parts])
    order = places.argsort(kind="stable")
    return places[order], Column.concat([texts for _, texts in parts], merge=False).take(order)


def _other_lines(table: Table, rows: Ints, layout: tuple[str, ...]) -> Iterator[tuple[Ints, Column]]:
    """The range lines and the empty nodes of whole sentences, with their places among the rows."""
    first_rows, sizes = table.token_bounds()
    opening = rows[(first_rows[rows] == rows) & (sizes[rows] > 1)]
    cells = {name: table.optional(field).take(opening) for field, name in TOKEN_CELLS.items()}
    ids = table.ids(opening)
    cells["id"] = combine("{}-{}".format, Column.of_numbers(ids), Column.of_numbers(ids + sizes[opening] - 1))
    range_lines = opening * _KINDS_OF_LINE + _RANGE_LINE, _join(cells, layout)

    nodes = table.optional("empty_nodes")
    with_nodes = np.zeros(table.sentences, bool)
    with_nodes[table.sentence[rows]] = True
    places, lines = [], []
    for sentence in (with_nodes & nodes.filled()).nonzero()[0].tolist():
        start, length = int(table.starts[sentence]), int(table.lengths[sentence])
        for node in empty_nodes_of(nodes[sentence]):
            word = min(int(node["id"].partition(".")[0]), length)
            # Node 0.1 shares its place with the first word's range line, and so is yielded before it.
            places.append(
                (start + word - 1) * _KINDS_OF_LINE + _EMPTY_NODE if word else start * _KINDS_OF_LINE
            )
            lines.append("\t".join(node.get(name, BLANK) for name in layout))
    yield np.array(places, np.int64), Column.of(lines)
    yield range_lines


def _head_cells(table: Table, rows: Ints) -> Column:
    heads = Column.of_numbers(table.heads(rows))
    unset = (heads.codes == 0) & ~table.parsed[table.sentence[rows]]
    heads.codes[unset] = heads.code(BLANK)
    return heads


def _join(cells: dict[str, Column], layout: tuple[str, ...]) -> Column:
    """Lines from their cells, with ``_`` in the columns that are not given."""
    count = len(cells["id"].codes)
    columns = [cells[name].texts() if name in cells else [BLANK] * count for name in layout]
    return Column(np.arange(count), list(map("\t".join, zip(*columns, strict=True))))


def _patched(data: bytes, patches: list[_Patch]) -> bytes:
    """Patches do not overlap. At one place, insertions come first, in the order given."""
    result = bytearray(data)
    cuts, texts = [], []
    for patch in patches:
        codes, samples = factorize(patch.texts.codes)
        encoded = np.array(list(map(str.encode, patch.texts.texts(samples))), object)
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        # Most new numbers are as long as the old ones, and are written over them.
        fits = sizes.take(codes) == patch.ends - patch.starts
        fitting, fitting_sizes = codes[fits], sizes.take(codes[fits])
        new_bytes = np.frombuffer(b"".join(encoded), np.uint8).take(
            spans(offsets(sizes).take(fitting), fitting_sizes)
        )
        np.frombuffer(result, np.uint8)[spans(patch.starts[fits], fitting_sizes)] = new_bytes
        cuts.append((patch.starts[~fits], patch.ends[~fits]))
        texts.append(encoded.take(codes[~fits]))
    starts, ends = np.concatenate(cuts, axis=1)
    order = (starts + ends).argsort(kind="stable")
    data = bytes(result)
    pieces = [b""] * (2 * len(order) + 1)
    kept = zip([0, *ends[order].tolist()], [*starts[order].tolist(), len(data)], strict=True)
    pieces[::2] = [data[start:end] for start, end in kept]
    pieces[1::2] = np.concatenate(texts)[order].tolist()
    return b"".join(pieces)


def sentence_lines(table: Table) -> list[list[str]]:
    """Each sentence as clean CoNLL-U lines: comments, words, range lines and empty nodes."""
    rows = np.arange(len(table))
    cells = {name: table.optional(name) for name in TEXT_FIELDS}
    cells |= {"id": table.field("id"), "head": _head_cells(table, rows)}
    parts = [(rows * _KINDS_OF_LINE + _WORD_LINE, _join(cells, FIELDS)), *_other_lines(table, rows, FIELDS)]
    places = np.concatenate([places for places, _ in parts])
    order = places.argsort(kind="stable")
    lines = Column.concat([texts for _, texts in parts], merge=False).texts(order)
    bounds = places[order].searchsorted(table.starts * _KINDS_OF_LINE).tolist()
    sentences = []
    for comments, (start, end) in zip(
        table.optional("comments").texts(), itertools.pairwise(bounds), strict=True
    ):
        stripped = (line.strip("\ufeff \t\r") for line in comments.split("\n"))
        sentences.append([line for line in stripped if line.startswith("#")] + lines[start:end])
    return sentences


def plain_conllu(table: Table, columns: Iterable[str] = FIELDS) -> bytes:
    """Syntactic words only, with ``_`` outside the given columns: the form that other tools are fed."""
    lines = _join({name: table.field(name) for name in {"id", *columns} if name in FIELDS}, FIELDS).values
    for last in (table.starts[1:] - 1).tolist():
        lines[last] += "\n"
    return ("\n".join(lines) + "\n").encode()
