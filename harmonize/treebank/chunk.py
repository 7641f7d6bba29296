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

# Far beyond any real sentence and line, so a file that passes them is damaged or is something else.
MAX_WORDS = 10_000
MAX_LINE = 100_000  # bytes
_MAX_DIGITS = 9  # of a word number, so that it fits 32 bits
_SHOWN = 40  # characters of a cell in a message
_BOM_START = 0xEF  # the first byte of a byte-order mark
TAB, NEWLINE, RETURN, SPACE, HASH = b"\t\n\r #"
_MARGIN = re.compile(rb"(?:\xef\xbb\xbf|[ \t\r])*")
_TOKEN_OR_EMPTY_NODE = re.compile(r"[0-9]{1,9}[-.][0-9]{1,9}")
_RANGE = re.compile(r"[0-9]{1,9}-[0-9]{1,9}")
_NEW_PARAGRAPH = re.compile(r"^#\s*new(par|doc)", re.MULTILINE)
# What stands for an ID or HEAD that is no number: a range or decimal, ``_``, and anything else.
_NOT_A_WORD, _UNSET, _INVALID = -1, -2, -3


class Chunk:
    """The bytes of some sentences. `parse` gives their words as a table.

    *Lines* are numbered from 0 within the chunk, and *rows* are those of the table. A *node* is a line
    with columns: a word, a range line or an empty node. A *stop* is a tab or a line break.
    """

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
        """Find the stops. The other arrays that are set here have an item for each line."""
        buffer = np.frombuffer(self.padded, np.uint8, self.size + len(self.added_end))
        self._stops = (buffer <= NEWLINE).nonzero()[0]  # and any control character below the tab
        kinds = buffer.take(self._stops)
        if kinds.min() < TAB:
            first_control = self._stops[(kinds < TAB).argmax()]
            line = self.padded.count(b"\n", 0, first_control)
            raise self._error(line, "a control character; is the file binary, or UTF-16? Save it as UTF-8")

        last_stop = (kinds == NEWLINE).nonzero()[0]
        self.line_count = len(last_stop) - 1  # the last line end is the added one
        self._first_stop = np.concatenate(([0], last_stop[:-1] + 1))
        self._tabs = last_stop - self._first_stop
        self._breaks = self._stops.take(last_stop)  # the byte of the line's LF
        self._starts = np.concatenate(([0], self._breaks[:-1] + 1))
        ends_in_crlf = (buffer.take(self._breaks - 1) == RETURN) & (self._breaks > self._starts)
        self._ends = self._breaks - ends_in_crlf

        first_byte, last_byte = buffer.take(self._starts), buffer.take(self._ends - 1)
        may_have_margin = (first_byte <= SPACE) | (first_byte == _BOM_START) | (last_byte <= SPACE)
        for line in (may_have_margin & (self._ends > self._starts)).nonzero()[0].tolist():
            self._trim(line)
            first_byte[line] = buffer[self._starts[line]]
        self._blank: Bools = self._ends == self._starts
        self._comment: Bools = first_byte == HASH

    def _trim(self, line: int) -> None:
        """Leave a byte-order mark, and white space at either end, outside the line."""
        start = self._starts[line]
        text = self.padded[start : self._ends[line]]
        left = len(text) - len(_MARGIN.sub(b"", text, count=1))
        right = max(left, len(text.rstrip(b" \t\r")))
        tabs_before, tabs_after = text.count(b"\t", 0, left), text.count(b"\t", right)
        self._first_stop[line] += tabs_before
        self._tabs[line] -= tabs_before + tabs_after
        self._starts[line], self._ends[line] = start + left, start + right

    def parse(self) -> Table:
        self._find_nodes()
        starts = np.append(run_starts(self._block[self.word_lines]).nonzero()[0], len(self.word_lines))
        lengths = starts[1:] - starts[:-1]  # of each sentence
        self._first_words = self.word_lines[starts[:-1]]  # the line of each sentence's first word
        first_rows = starts[:-1].repeat(lengths)  # for each word, the first row of its sentence
        self._check_ids(expected=np.arange(len(first_rows)) - first_rows + 1)

        heads = self._heads(highest=lengths.repeat(lengths))
        parent = np.where(heads > 0, first_rows + heads - 1, ROOT)
        headless_rows = (heads == _UNSET).nonzero()[0]
        parsed = np.ones(len(lengths), bool)
        parsed[starts.searchsorted(headless_rows, "right") - 1] = False
        line_numbers = (self.word_lines + self.first_line).astype(np.int32)
        return Table(starts, parent, parsed, line_numbers, self._load)

    def _find_nodes(self) -> None:
        """Check the lines that have columns, and tell the words among them from the others."""
        self._nodes = (~self._blank & ~self._comment).nonzero()[0]
        self._refuse_long_lines()
        self._check_number_of_columns()
        self._refuse_empty_cells()
        ids = self._numbers("id", self._nodes)
        is_word, is_other = ids > 0, ids == _NOT_A_WORD
        self._refuse(self._nodes, ~(is_word | is_other), "id", "is not a word number, range or decimal")
        self.word_lines, self._other_nodes = self._nodes[is_word], self._nodes[is_other]
        self._ids = ids[is_word]
        self._block = self._blank.cumsum()  # for each line, a number that it shares with its sentence alone

    def _heads(self, highest: Ints) -> Ints:
        """For each word its HEAD, which must be at most ``highest``, or `_UNSET`."""
        words = self.word_lines
        if "head" not in self.layout:
            return np.full(len(words), _UNSET)
        heads = self._numbers("head", words)
        self._refuse(words, (heads < 0) & (heads != _UNSET), "head", "is not a word number")
        self._refuse(
            words, heads > highest, "head", "points past the sentence's last word; is a line missing?"
        )
        return heads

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
        blanks = np.append(-1, self._blank.nonzero()[0])  # as if one stood above the chunk
        tops = blanks[blanks.searchsorted(first_words) - 1] + 1
        first_nodes = self._nodes[self._nodes.searchsorted(tops)]
        return self._starts[tops], self._starts[first_nodes]

    def other_lines_of(self, sentences: Ints) -> Ints:
        """The range lines and empty nodes of some sentences."""
        lines = np.concatenate((self.ranges[0], self._empty_node_lines))
        blocks = self._block[self._first_words[sentences]]
        return lines[np.isin(self._block[lines], blocks)]

    def oddities(self) -> Iterator[tuple[int, str, str]]:
        """The line number, the cell and the cause, for each cell that looks right and is not."""
        suspects = [self._breaks.searchsorted(places_of(self._odd_signs, self.padded))]
        for name in ("form", "lemma", "feats"):
            if name in self.layout:
                starts, ends = self._bounds(name, self._nodes)
                suspects.append(self._nodes[odd_edges(self.padded, starts, ends)])
        lines = distinct(np.concatenate(suspects))
        is_node = ~self._blank[lines] & ~self._comment[lines]
        for line in lines[is_node].tolist():
            for cell, cause in odd_cells(self._text(line), self.layout):
                yield self.first_line + line, cell, cause

    def _text(self, line: int) -> str:
        return self.padded[self._starts[line] : self._ends[line]].decode()

    def _bounds(self, name: str, lines: Ints) -> tuple[Ints, Ints]:
        """The byte range of one column in some nodes."""
        place = self.layout.index(name)
        is_first, is_last = place == 0, place == len(self.layout) - 1
        stop_after = self._first_stop.take(lines) + place
        starts = self._starts.take(lines) if is_first else self._stops.take(stop_after - 1) + 1
        ends = self._ends.take(lines) if is_last else self._stops.take(stop_after)
        return starts, ends

    def _load(self, name: str) -> Column:
        if name == "file":
            return Column.constant(self.file, len(self._first_words))
        if name == "comments":
            return self._comments()
        if name == "empty_nodes":
            return self._empty_nodes()
        if name == "ends_paragraph":
            return self._ends_paragraph()
        if name in TOKEN_FIELDS:
            return self._token_column(name)
        return self._decode(name, self.word_lines)

    def _comments(self) -> Column:
        sentences = np.arange(len(self._first_words))
        starts, ends = self.comment_bounds(sentences)
        bounds = zip(starts.tolist(), ends.tolist(), strict=True)
        return Column(sentences, [self.padded[start:end].decode() for start, end in bounds])

    def _ends_paragraph(self) -> Column:
        """The comments of the next sentence tell, which for the last one is in the next chunk."""
        next_sentence = self._following.lstrip().partition(b"\n\n")[0].decode(errors="replace")
        next_comments = [*self._comments().values[1:], next_sentence]
        return Column.of("yes" if _NEW_PARAGRAPH.search(comments) else BLANK for comments in next_comments)

    @cached_property
    def _empty_node_lines(self) -> Ints:
        ids = self._decode("id", self._other_nodes)
        return self._other_nodes[ids.test(lambda number: "." in number)]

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
        lines = self._other_nodes
        ids = self._decode("id", lines)
        ends_of_ids = [value.split("-") if _RANGE.fullmatch(value) else (0, 0) for value in ids.values]
        first, last = np.array(ends_of_ids, np.int64).reshape(-1, 2).take(ids.codes, axis=0).T
        sizes = last - first + 1
        rows = self.word_lines.searchsorted(lines)  # of the word below each line

        numbers = np.append(self._ids, -1)  # what a row past the last word is taken to have
        starts_right = numbers[rows] == first
        ends_right = numbers.take(rows + sizes - 1, mode="clip") == last
        fits = (sizes > 1) & starts_right & ends_right
        lines, rows, sizes = lines[fits], rows[fits], sizes[fits]

        covered_until = np.maximum.accumulate(rows + sizes)  # by each range and those before it
        apart = np.ones(len(rows), bool)
        apart[1:] = rows[1:] >= covered_until[:-1]
        return lines[apart], rows[apart], sizes[apart]

    def _token_column(self, name: str) -> Column:
        lines, first_rows, sizes = self.ranges
        if name == "token_part":
            values = token_parts(sizes)
        else:
            token_of_word = np.arange(len(lines)).repeat(sizes)
            values = self._decode(TOKEN_CELLS[name], lines).take(token_of_word)
        column = Column.constant(BLANK, len(self.word_lines))
        column.put(spans(first_rows, sizes), values)
        return column

    def _numbers(self, name: str, lines: Ints) -> Ints:
        column = self._decode(name, lines)
        return np.array([_number(value) for value in column.values], np.int64).take(column.codes)

    def _refuse_long_lines(self) -> None:
        long_lines = (self._ends - self._starts > MAX_LINE).nonzero()[0]
        long_nodes = long_lines[~self._comment[long_lines]]
        if len(long_nodes):
            raise self._error(long_nodes[0], f"the line is longer than {MAX_LINE:,} bytes")

    def _check_number_of_columns(self) -> None:
        expected = len(self.layout)
        wrong = self._tabs.take(self._nodes) != expected - 1
        if wrong.any():
            line = self._nodes[wrong.argmax()]
            text = self.padded[self._starts[line] : self._ends[line]]
            cause = f"expected {expected} columns separated by tabs, found {self._tabs[line] + 1}"
            raise self._error(line, f"{cause}; {_likely_cause(text, expected)}")

    def _refuse_empty_cells(self) -> None:
        """An empty cell is a tab right before another stop, unless it is in a comment or a margin."""
        doubled = (self._stops[1:] - self._stops[:-1] == 1).nonzero()[0]
        is_tab = np.frombuffer(self.padded, np.uint8).take(self._stops[doubled]) == TAB
        tabs = doubled[is_tab]
        lines = self._first_stop.searchsorted(tabs, "right") - 1
        places = tabs - self._first_stop[lines] + 1  # of the cell after each tab
        in_margin = (lines < 0) | (places >= self._tabs[lines])
        empty = ~in_margin & ~self._comment[lines]
        if empty.any():
            first = empty.argmax()
            name = self.layout[places[first]].upper()
            raise self._error(lines[first], f"the {name} column is empty; write _ for no value")

    def _check_ids(self, expected: Ints) -> None:
        wrong = self._ids != expected
        if wrong.any():
            row = wrong.argmax()
            raise self._error(self.word_lines[row], _wrong_id(expected[row], self._ids[row]))
        too_high = self._ids > MAX_WORDS
        if too_high.any():
            line = self.word_lines[too_high.argmax()]
            raise self._error(line, f"the sentence has more than {MAX_WORDS:,} words")

    def _refuse(self, lines: Ints, wrong: Bools, name: str, cause: str) -> None:
        """Quote the named cell of the first of the lines that is wrong, if any is."""
        if wrong.any():
            wrong_lines = lines[wrong]
            starts, ends = self._bounds(name, wrong_lines)
            cell = self.padded[starts[0] : ends[0]].decode()
            raise self._error(wrong_lines[0], f"{name.upper()} '{cell[:_SHOWN]}' {cause}")

    def _error(self, line: "int | np.integer", cause: str) -> HarmonizeError:
        return HarmonizeError(cause, self.file, self.first_line + int(line))


def _number(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) <= _MAX_DIGITS:
        return int(text)
    if text == BLANK:
        return _UNSET
    return _NOT_A_WORD if _TOKEN_OR_EMPTY_NODE.fullmatch(text) else _INVALID


def _wrong_id(expected: int, found: int) -> str:
    if found == 1:
        hint = "a blank line must separate sentences"
    elif expected == 1:
        hint = "is there a blank line inside the sentence?"
    else:
        hint = "a line is missing or repeated"
    return f"expected word {expected}, found {found}; {hint}"


def _likely_cause(line: bytes, columns: int) -> str:
    if line.count(b"\t") >= columns:
        return "is there a tab inside a cell, or a line break missing?"
    if not line[:1].isdigit():
        return "a line must start with a word number or #"
    if len(line.split()) >= columns:
        return "was a space typed for a tab?"
    return "is the line cut short? Write _ for no value"
