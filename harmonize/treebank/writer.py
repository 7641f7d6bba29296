"""Write a table as CoNLL-U: into the bytes that it was read from, or afresh."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmonize.treebank.arrays import Ints, factorize, offsets, spans
from harmonize.treebank.chunk import Chunk
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import Table, empty_nodes_of, word_before
from harmonize.treebank.ud_standard import BLANK, FIELDS, TEXT_FIELDS, TOKEN_CELLS, TOKEN_FIELDS

# The kinds of line that belong to a word, in their order.
_RANGE_LINE, _WORD_LINE, _EMPTY_NODE = _KINDS_OF_LINE = range(3)


class _Lines(NamedTuple):
    """Lines to be written, without their line ends."""

    ranks: Ints  # what they are sorted by; see `_rank`
    texts: Column


def _rank(rows: Ints, kind: int) -> Ints:
    """Lines are ordered by the row of the word that they belong to, and then by their kind."""
    return rows * len(_KINDS_OF_LINE) + kind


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
    added_bytes = len(chunk.padded) - chunk.size
    return _patched(chunk.padded, patches)[:-added_bytes]


def _cell_patches(chunk: Chunk, table: Edited) -> Iterator[_Patch]:
    """The changed cells of the input's words, and changed comments."""
    base = table.base
    same_words = table.starts is base.starts
    old_words = slice(None) if same_words else (~table.added).nonzero()[0]
    origin = table.origin[old_words]
    if same_words:
        yield from _moved_heads(chunk, table)
    else:
        for name, numbers_of in (("id", Table.ids), ("head", Table.heads)):
            numbers = numbers_of(table)[old_words]
            differs = (numbers != numbers_of(base)[origin]).nonzero()[0]
            if len(differs):
                yield _Patch(*chunk.cell_bounds(name, origin[differs]), Column.of_numbers(numbers[differs]))
    for name in TEXT_FIELDS:
        if name in table.columns:  # a column that was never loaded has not been edited
            cells = table[name].take(old_words)
            differs = (cells.codes != base[name].codes[origin]).nonzero()[0]
            if len(differs):
                yield _Patch(*chunk.cell_bounds(name, origin[differs]), cells.take(differs))
    if "comments" in table.columns:
        sentences = (table["comments"].codes != base["comments"].codes).nonzero()[0]
        yield _Patch(*chunk.comment_bounds(sentences), table["comments"].take(sentences))


def _moved_heads(chunk: Chunk, table: Edited) -> Iterator[_Patch]:
    """For a table that has the input's words, so that no number has changed."""
    base = table.base
    moved = table.parent != base.parent
    if not base.parsed.all():  # a HEAD of _ reads as the root, so a parser's root would keep its _
        newly_parsed = table.parsed & ~base.parsed
        moved |= newly_parsed.repeat(table.lengths)
    rows = moved.nonzero()[0]
    if len(rows):
        yield _Patch(*chunk.cell_bounds("head", rows), table.field("head", rows))


def reshaped_sentences(table: Edited) -> Ints:
    """Those whose words, range lines or empty nodes differ from the input's."""
    base = table.base
    reshaped = table.lengths != base.lengths
    reshaped[table.sentence[table.added]] = True
    for name in table.columns.keys() & TOKEN_FIELDS:
        differs = table[name].codes != base[name].codes[table.origin]
        reshaped[table.sentence[differs]] = True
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
    is_lost = np.zeros(len(table.base), bool)  # for each word of the input
    is_lost[table.base.rows_of(sentences)] = True
    is_lost[table.origin[old_words]] = False
    gone = np.concatenate((chunk.word_lines[is_lost], chunk.other_lines_of(sentences)))
    yield _Patch(*chunk.line_bounds(gone), Column.constant("", len(gone)))

    new_words = _new_word_lines(table, rows[table.added[rows]], chunk.layout)
    lines = _in_order(new_words, *_other_lines(table, rows, chunk.layout))
    places = _insertion_points(chunk, table, old_words, lines.ranks)
    line_end = chunk.line_end
    yield _Patch(places, places, Column(lines.texts.codes, [line + line_end for line in lines.texts.values]))


def _insertion_points(chunk: Chunk, table: Edited, old_words: Ints, ranks: Ints) -> Ints:
    """The byte for each new line: below the last old word that comes before it, or below the comments."""
    sentences = table.sentence[ranks // len(_KINDS_OF_LINE)]
    old_words_before = _rank(old_words, _WORD_LINE).searchsorted(ranks)
    word_above = np.append(-1, old_words)[old_words_before]  # its row, which may be in an earlier sentence
    _, below_word = chunk.line_bounds(chunk.word_lines[table.origin[word_above]])
    _, below_comments = chunk.comment_bounds(sentences)
    return np.where(word_above >= table.starts[sentences], below_word, below_comments)


def _in_order(*parts: _Lines) -> _Lines:
    """Lines of equal rank keep the order in which they are given."""
    ranks = np.concatenate([part.ranks for part in parts])
    texts = Column.concat([part.texts for part in parts], merge=False)
    order = ranks.argsort(kind="stable")
    return _Lines(ranks[order], texts.take(order))


def _new_word_lines(table: Edited, rows: Ints, layout: tuple[str, ...]) -> _Lines:
    """A new word is blank in every column that no edit has loaded."""
    loaded = table.columns.keys() & TEXT_FIELDS
    cells = {name: table.field(name, rows) for name in ("id", *loaded)}
    cells["head"] = _head_cells(table, rows)
    return _Lines(_rank(rows, _WORD_LINE), _join(cells, layout))


def _other_lines(table: Table, rows: Ints, layout: tuple[str, ...]) -> tuple[_Lines, _Lines]:
    """Those of whole sentences. Node 0.1 has the rank of the first word's range line, so nodes come first."""
    return _empty_node_lines(table, rows, layout), _range_lines(table, rows, layout)


def _range_lines(table: Table, rows: Ints, layout: tuple[str, ...]) -> _Lines:
    first_rows, sizes = table.token_bounds()
    opens_multiword = (first_rows[rows] == rows) & (sizes[rows] > 1)
    first_words = rows[opens_multiword]
    cells = {name: table.optional(field).take(first_words) for field, name in TOKEN_CELLS.items()}
    first_ids = table.ids(first_words)
    last_ids = first_ids + sizes[first_words] - 1
    cells["id"] = combine("{}-{}".format, Column.of_numbers(first_ids), Column.of_numbers(last_ids))
    return _Lines(_rank(first_words, _RANGE_LINE), _join(cells, layout))


def _empty_node_lines(table: Table, rows: Ints, layout: tuple[str, ...]) -> _Lines:
    nodes = table.optional("empty_nodes")
    is_wanted = np.zeros(table.sentences, bool)
    is_wanted[table.sentence[rows]] = True
    ranks, lines = [], []
    for sentence in (is_wanted & nodes.filled()).nonzero()[0].tolist():
        start = table.starts[sentence]
        for node in empty_nodes_of(nodes[sentence]):
            word = word_before(node, int(table.lengths[sentence]))
            ranks.append(_rank(start + word - 1, _EMPTY_NODE) if word else _rank(start, _RANGE_LINE))
            lines.append("\t".join(node.get(name, BLANK) for name in layout))
    return _Lines(np.array(ranks, np.int64), Column.of(lines))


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
    overwritten = bytearray(data)
    starts, ends, texts = [], [], []  # of the patches that change the length
    for patch in patches:
        codes, samples = factorize(patch.texts.codes)
        encoded = np.array(list(map(str.encode, patch.texts.texts(samples))), object)  # by code
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        # Most new numbers are as long as the old ones, and are written over them.
        fits = sizes.take(codes) == patch.ends - patch.starts
        _overwrite(overwritten, patch.starts[fits], codes[fits], b"".join(encoded), sizes)
        starts.append(patch.starts[~fits])
        ends.append(patch.ends[~fits])
        texts.append(encoded.take(codes[~fits]))
    return _replaced(bytes(overwritten), np.concatenate(starts), np.concatenate(ends), np.concatenate(texts))


def _overwrite(data: bytearray, places: Ints, codes: Ints, texts: bytes, sizes: Ints) -> None:
    """At each place write the text with its code. ``texts`` has them run together, with these sizes."""
    lengths = sizes.take(codes)
    sources = spans(offsets(sizes).take(codes), lengths)
    np.frombuffer(data, np.uint8)[spans(places, lengths)] = np.frombuffer(texts, np.uint8).take(sources)


def _replaced(data: bytes, starts: Ints, ends: Ints, texts: NDArray[np.object_]) -> bytes:
    """With a text in place of each byte range."""
    order = (starts + ends).argsort(kind="stable")  # an insertion before the range that starts at its place
    kept_starts = [0, *ends[order].tolist()]
    kept_ends = [*starts[order].tolist(), len(data)]
    pieces = [b""] * (2 * len(order) + 1)  # kept and new ones in turn
    pieces[::2] = [data[start:end] for start, end in zip(kept_starts, kept_ends, strict=True)]
    pieces[1::2] = texts[order].tolist()
    return b"".join(pieces)


def sentence_lines(table: Table) -> list[list[str]]:
    """Each sentence as clean CoNLL-U lines: comments, words, range lines and empty nodes."""
    rows = np.arange(len(table))
    cells = {name: table.optional(name) for name in TEXT_FIELDS}
    cells |= {"id": table.field("id"), "head": _head_cells(table, rows)}
    words = _Lines(_rank(rows, _WORD_LINE), _join(cells, FIELDS))
    lines = _in_order(words, *_other_lines(table, rows, FIELDS))
    texts = lines.texts.texts()
    first_lines = lines.ranks.searchsorted(_rank(table.starts, _RANGE_LINE))  # of each sentence, then the end
    nodes = (texts[start:end] for start, end in itertools.pairwise(first_lines.tolist()))
    comments = map(_comment_lines, table.optional("comments").texts())
    return [above + below for above, below in zip(comments, nodes, strict=True)]


def _comment_lines(comments: str) -> list[str]:
    stripped = (line.strip("\ufeff \t\r") for line in comments.split("\n"))
    return [line for line in stripped if line.startswith("#")]


def plain_conllu(table: Table, columns: Iterable[str] = FIELDS) -> bytes:
    """Syntactic words only, with ``_`` outside the given columns: the form that other tools are fed."""
    cells = {name: table.field(name) for name in {"id", *columns} if name in FIELDS}
    lines = _join(cells, FIELDS).values
    for last_word in (table.starts[1:] - 1).tolist():
        lines[last_word] += "\n"
    return ("\n".join(lines) + "\n").encode()
