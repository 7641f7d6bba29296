"""Parse and check a run of whole CoNLL-U sentences, remembering where each cell lies."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.treebank.arrays import Bools, Ints, distinct, run_starts, spans
from harmonize.treebank.cells import PADDING, decode_cells
from harmonize.treebank.column import Column
from harmonize.treebank.oddities import odd_cells, odd_edges, places_of, signs_in
from harmonize.treebank.table import ROOT, Table, empty_nodes_cell, token_parts
from harmonize.treebank.ud_standard import BLANK, FREE_TEXT, TOKEN_CELLS, TOKEN_FIELDS

MAX_WORDS = 10_000
MAX_LINE = 100_000
TAB, NEWLINE, RETURN, SPACE, HASH = b"\t\n\r #"
_MARGIN = re.compile(rb"(?:\xef\xbb\xbf|[ \t\r])*")
_TOKEN_OR_EMPTY_NODE = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")
_RANGE = re.compile(r"[0-9]{1,9}-[0-9]{1,9}")
_NEW_PARAGRAPH = re.compile(r"^#\s*new(par|doc)", re.MULTILINE)
_NOT_A_WORD, _UNSET, _INVALID = -1, -2, -3


class Chunk:
    """The bytes of some sentences. `parse` gives their words as a table."""

    def __init__(
        self, data: bytes, file: str, first_line: int, layout: tuple[str, ...], following: bytes = b""
    ) -> None:
        """``following`` is the start of what comes next in the file."""
        self._following = following
        self.file, self.first_line, self.layout = file, first_line, layout
        self.size = len(data)
        # One more line end is added, so that the last line has one.
        unfinished_crlf = not data.endswith((b"\n", b"\r")) and data.endswith(b"\r", 0, data.rfind(b"\n"))
        self.added_end = b"\r\n" if unfinished_crlf else b"\n"
        self.padded = data + self.added_end + PADDING
        try:
            self._odd_signs = signs_in(data.decode())
        except UnicodeDecodeError as error:
            cause = f"not UTF-8 text (byte 0x{data[error.start]:02x}); save the file as UTF-8"
            raise self._error(data.count(b"\n", 0, error.start), cause) from None
        self._find_lines()

    def _find_lines(self) -> None:
        """A *stop* is a tab or a line break. Each line gets its bounds, first stop and number of tabs."""
        buffer = np.frombuffer(self.padded, np.uint8, self.size + len(self.added_end))
        self._stops = (buffer <= NEWLINE).nonzero()[0]
        kinds = buffer.take(self._stops)
        if kinds.min() < TAB:
            line = self.padded.count(b"\n", 0, self._stops[(kinds < TAB).argmax()])
            raise self._error(line, "a control character; is the file binary, or UTF-16? Save it as UTF-8")

        # For each line: the numbers of its first and last stop, and its byte range.
        last = (kinds == NEWLINE).nonzero()[0]
        first = np.concatenate(([0], last[:-1] + 1))
        ends = self._stops.take(last)
        starts = np.concatenate(([0], ends[:-1] + 1))
        self._breaks = ends.copy()
        self.line_count = len(last) - 1
        ends -= (buffer.take(ends - 1) == RETURN) & (ends > starts)

        opening = buffer.take(starts)
        odd = (ends > starts) & ((opening <= SPACE) | (opening == 0xEF) | (buffer.take(ends - 1) <= SPACE))
        for line in odd.nonzero()[0].tolist():  # a byte-order mark, or white space around the line
            text = self.padded[starts[line] : ends[line]]
            left = len(text) - len(_MARGIN.sub(b"", text, count=1))
            right = max(left, len(text.rstrip(b" \t\r")))
            first[line] += text.count(b"\t", 0, left)
            last[line] -= text.count(b"\t", right)
            starts[line], ends[line] = starts[line] + left, starts[line] + right
            opening[line] = buffer[starts[line]]
        self._starts, self._ends, self._first_stop, self._tabs = starts, ends, first, last - first
        self._blank: Bools = ends == starts
        self._comment: Bools = opening == HASH

    def parse(self) -> Table:
        nodes = (~self._blank & ~self._comment).nonzero()[0]
        self._check_columns(nodes)
        ids = self._numbers("id", nodes)
        self._refuse(nodes, (ids <= _UNSET) | (ids == 0), "id", "is not a word number, range or decimal")
        words = self.word_lines = nodes[ids > 0]
        self._other_nodes = nodes[ids < 0]
        ids = self._ids = ids[ids > 0]

        # A block is a run of lines between blank ones. ``base`` is the first row of each word's sentence.
        block = self._blank.cumsum()
        starts = np.append(run_starts(block[words]).nonzero()[0], len(words))
        lengths = starts[1:] - starts[:-1]
        base = starts[:-1].repeat(lengths)
        self._check_ids(ids, np.arange(len(words)) - base + 1)

        heads = self._numbers("head", words) if "head" in self.layout else np.full(len(words), _UNSET)
        self._refuse(words, (heads < 0) & (heads != _UNSET), "head", "is not a word number")
        outside = heads > lengths.repeat(lengths)
        self._refuse(words, outside, "head", "points past the sentence's last word; is a line missing?")
        parsed = np.ones(len(lengths), bool)
        parsed[starts.searchsorted((heads == _UNSET).nonzero()[0], "right") - 1] = False
        self._first_words = words[starts[:-1]]
        self._nodes, self._block = nodes, block
        parent = np.where(heads > 0, base + heads - 1, ROOT)
        return Table(starts, parent, parsed, (words + self.first_line).astype(np.int32), self._load)

    def cell_bounds(self, name: str, rows: Ints) -> tuple[Ints, Ints]:
        """The byte range of one column in some rows of the table."""
        if name not in self.layout:
            raise HarmonizeError(f"a rule sets {name.upper()}, but the file has no such column", self.file)
        return self._bounds(name, self.word_lines[rows])

    @property
    def line_end(self) -> str:
        """The line end of the first word, for new lines."""
        first_break = self.padded.index(b"\n", self._starts[self.word_lines[0]])
        return "\r\n" if self.padded[first_break - 1] == RETURN else "\n"

    def line_bounds(self, lines: Ints) -> tuple[Ints, Ints]:
        """The byte range of whole lines, with their line ends. A byte-order mark stays outside."""
        return self._starts[lines], self._breaks[lines] + 1

    def comment_bounds(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The byte range of all that stands above each sentence's first node."""
        first_words = self._first_words[sentences]
        blanks = np.append(-1, self._blank.nonzero()[0])
        tops = blanks[blanks.searchsorted(first_words) - 1] + 1
        return self._starts[tops], self._starts[self._nodes[self._nodes.searchsorted(tops)]]

    def other_lines_of(self, sentences: Ints) -> Ints:
        """The range lines and empty nodes of some sentences."""
        lines = np.concatenate((self.ranges[0], self._empty_node_lines))
        return lines[np.isin(self._block[lines], self._block[self._first_words[sentences]])]

    def oddities(self) -> Iterator[tuple[int, str, str]]:
        """The line number, the cell and the cause, for each cell that looks right and is not."""
        suspects, nodes = [self._breaks.searchsorted(places_of(self._odd_signs, self.padded))], self._nodes
        for name in (name for name in ("form", "lemma", "feats") if name in self.layout):
            suspects.append(nodes[odd_edges(self.padded, *self._bounds(name, nodes))])
        lines = distinct(np.concatenate(suspects))
        for line in lines[~self._blank[lines] & ~self._comment[lines]].tolist():
            for cell, cause in odd_cells(self._text(line), self.layout):
                yield self.first_line + line, cell, cause

    def _text(self, line: int) -> str:
        return self.padded[self._starts[line] : self._ends[line]].decode()

    def _bounds(self, name: str, lines: Ints) -> tuple[Ints, Ints]:
        place = self.layout.index(name)
        stop = self._first_stop.take(lines) + place
        starts = self._stops.take(stop - 1) + 1 if place else self._starts.take(lines)
        return starts, self._stops.take(stop) if place < len(self.layout) - 1 else self._ends.take(lines)

    def _load(self, name: str) -> Column:
        if name == "file":
            return Column.constant(self.file, len(self._first_words))
        if name == "comments":
            return self._comments()
        if name == "empty_nodes":
            return self._empty_nodes()
        if name == "ends_paragraph":
            following = self._following.lstrip().partition(b"\n\n")[0].decode(errors="replace")
            openings = [*self._comments().values[1:], following]
            return Column.of("yes" if _NEW_PARAGRAPH.search(opening) else BLANK for opening in openings)
        if name in TOKEN_FIELDS:
            return self._token_column(name)
        return self._decode(name, self.word_lines)

    def _comments(self) -> Column:
        sentences = np.arange(len(self._first_words))
        starts, ends = (bounds.tolist() for bounds in self.comment_bounds(sentences))
        return Column(sentences, [self.padded[a:b].decode() for a, b in zip(starts, ends, strict=True)])

    @cached_property
    def _empty_node_lines(self) -> Ints:
        return self._other_nodes[self._decode("id", self._other_nodes).test(lambda number: "." in number)]

    def _empty_nodes(self) -> Column:
        by_block = defaultdict(list)
        for line in self._empty_node_lines.tolist():
            cells = map(str.strip, self._text(line).split("\t"))
            by_block[self._block[line]].append(dict(zip(self.layout, cells, strict=True)))
        column = Column.constant(BLANK, len(self._first_words))
        blocks = self._block[self._first_words]
        for sentence in np.isin(blocks, list(by_block)).nonzero()[0].tolist():
            column.codes[sentence] = column.code(empty_nodes_cell(by_block[blocks[sentence]]))
        return column

    def _decode(self, name: str, lines: Ints) -> Column:
        if name not in self.layout:
            return Column.constant(BLANK, len(lines))
        return decode_cells(self.padded, *self._bounds(name, lines), strip=name not in FREE_TEXT)

    @cached_property
    def ranges(self) -> tuple[Ints, Ints, Ints]:
        """For each multiword token: its line, the row of its first word, and its number of words.

        A range line that does not fit the words below it is left out.
        """
        ids = self._decode("id", self._other_nodes)
        bounds = [value.split("-") if _RANGE.fullmatch(value) else (0, 0) for value in ids.values]
        first, last = np.array(bounds, np.int64).reshape(-1, 2).take(ids.codes, axis=0).T
        lines, sizes = self._other_nodes, last - first + 1
        rows = self.word_lines.searchsorted(lines)
        numbers = np.append(self._ids, -1)  # what a row past the last word is taken to have
        fits = (sizes > 1) & (numbers[rows] == first) & (numbers.take(rows + sizes - 1, mode="clip") == last)
        lines, rows, sizes = lines[fits], rows[fits], sizes[fits]
        apart = np.ones(len(rows), bool)
        apart[1:] = rows[1:] >= np.maximum.accumulate(rows + sizes)[:-1]
        return lines[apart], rows[apart], sizes[apart]

    def _token_column(self, name: str) -> Column:
        lines, first_rows, sizes = self.ranges
        rows = spans(first_rows, sizes)
        if name == "token_part":
            values = token_parts(rows - first_rows.repeat(sizes) + 1, sizes.repeat(sizes))
        else:
            values = self._decode(TOKEN_CELLS[name], lines).take(np.arange(len(lines)).repeat(sizes))
        column = Column.constant(BLANK, len(self.word_lines))
        column.put(rows, values)
        return column

    def _numbers(self, name: str, lines: Ints) -> Ints:
        column = decode_cells(self.padded, *self._bounds(name, lines), strip=True)
        return np.array([_number(value) for value in column.values], np.int64).take(column.codes)

    def _check_columns(self, nodes: Ints) -> None:
        if (long := self._ends - self._starts > MAX_LINE).any() and (long := long & ~self._comment).any():
            raise self._error(long.argmax(), f"the line is longer than {MAX_LINE:,} bytes")
        if (wrong := self._tabs.take(nodes) != len(self.layout) - 1).any():
            line = nodes[wrong.argmax()]
            found, text = self._tabs[line] + 1, self.padded[self._starts[line] : self._ends[line]]
            cause = f"expected {len(self.layout)} columns separated by tabs, found {found}"
            raise self._error(line, f"{cause}; {_likely_cause(text, len(self.layout))}")

        # An empty cell is a tab right before another stop.
        doubled = (self._stops[1:] - self._stops[:-1] == 1).nonzero()[0]
        doubled = doubled[np.frombuffer(self.padded, np.uint8).take(self._stops[doubled]) == TAB]
        lines = self._first_stop.searchsorted(doubled, "right") - 1
        place = doubled - self._first_stop[lines] + 1
        if (empty := ~self._comment[lines] & (place < self._tabs[lines]) & (lines >= 0)).any():
            name = self.layout[place[empty.argmax()]].upper()
            raise self._error(lines[empty.argmax()], f"the {name} column is empty; write _ for no value")

    def _check_ids(self, ids: Ints, expected: Ints) -> None:
        if (wrong := ids != expected).any():
            row = wrong.argmax()
            hint = "a line is missing or repeated"
            if ids[row] == 1:
                hint = "a blank line must separate sentences"
            elif expected[row] == 1:
                hint = "is there a blank line inside the sentence?"
            raise self._error(
                self.word_lines[row], f"expected word {expected[row]}, found {ids[row]}; {hint}"
            )
        if (long := ids > MAX_WORDS).any():
            raise self._error(
                self.word_lines[long.argmax()], f"the sentence has more than {MAX_WORDS:,} words"
            )

    def _refuse(self, lines: Ints, wrong: Bools, name: str, cause: str) -> None:
        if wrong.any():
            line = lines[wrong][:1]
            (start,), (end,) = self._bounds(name, line)
            raise self._error(line[0], f"{name.upper()} '{self.padded[start:end].decode()[:40]}' {cause}")

    def _error(self, line: "int | np.integer", cause: str) -> HarmonizeError:
        return HarmonizeError(cause, self.file, self.first_line + int(line))


def _number(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if text == BLANK:
        return _UNSET
    return _NOT_A_WORD if _TOKEN_OR_EMPTY_NODE.fullmatch(text) else _INVALID


def _likely_cause(line: bytes, columns: int) -> str:
    if line.count(b"\t") >= columns:
        return "is there a tab inside a cell, or a line break missing?"
    if not line[:1].isdigit():
        return "a line must start with a word number or #"
    if len(line.split()) >= columns:
        return "was a space typed for a tab?"
    return "is the line cut short? Write _ for no value"
