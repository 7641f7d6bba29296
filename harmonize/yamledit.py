"""Change some values of a YAML text and leave every other character as it is.

A library that loads and dumps a file lays it out anew, which buries a one-line change in the diff.
Here the parser says where each value stands, and only those places are rewritten. No comment is dropped.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from harmonize.errors import HarmonizeError
from harmonize.outputs import staged
from harmonize.yamltree import LOADER, dump_yaml

WIDTH = 100
_BOM = "\ufeff"
_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as YAML counts lines
_COMMENT = re.compile(r"#[^\r\n]*")
_DASH = re.compile(r"(?<!\S)-(?!\S)")
_COMMA = re.compile(r"\s*, ?")


@dataclass(eq=False)
class Span:
    """Where one value stands in the text."""

    event: Any  # the parser's event that opens it
    start: int
    end: int
    children: list["Span"] = field(default_factory=list)  # items; or keys and values in turn

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.event, yaml.MappingStartEvent)

    @property
    def is_list(self) -> bool:
        return isinstance(self.event, yaml.SequenceStartEvent)

    @property
    def is_alias(self) -> bool:
        return isinstance(self.event, yaml.AliasEvent)

    @property
    def is_flow(self) -> bool:
        return bool(getattr(self.event, "flow_style", False))

    @property
    def entries(self) -> dict[str, tuple["Span", "Span"]]:
        """A mapping's own keys, each with its span and its value's."""
        pairs = zip(self.children[::2], self.children[1::2], strict=True) if self.is_mapping else ()
        return {getattr(key.event, "value", ""): (key, value) for key, value in pairs}

    def __getitem__(self, key: str) -> "Span":
        return self.entries[key][1]

    def walk(self) -> Iterator["Span"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Item(NamedTuple):
    """Something to add to a list, written for either style."""

    lines: Sequence[str]
    inline: str

    @classmethod
    def of(cls, value: object) -> "Item":
        inline = dump_yaml([value], inline=True)[1:-1]
        return cls([inline], inline)


class Stored(NamedTuple):
    """A YAML file as it was when it was read."""

    path: Path
    content: bytes
    encoding: str  # in which the parser reads it

    @classmethod
    def read(cls, path: Path) -> "Stored":
        try:
            content = path.read_bytes()
            encoding = yaml.reader.Reader(content).encoding or "utf-8"
            content.decode(encoding)
        except OSError as error:
            raise HarmonizeError(f"cannot be read: {error.strerror}", path) from None
        except (yaml.reader.ReaderError, UnicodeError):
            raise HarmonizeError("not UTF-8 text; save it as UTF-8", path) from None
        return cls(path, content, encoding)

    @property
    def text(self) -> str:
        """With its byte-order mark and line ends."""
        return self.content.decode(self.encoding)

    def update(self, text: str) -> "Stored":
        """Replace the file whole or not at all, unless someone has changed it since it was read."""
        new = self._replace(content=text.encode(self.encoding))
        with staged(self.path) as partial:
            partial.write_bytes(new.content)
            if Stored.read(self.path).content != self.content:
                raise HarmonizeError(
                    "was changed by another program meanwhile, and is left as it is", self.path
                )
        return new


class YamlEditor:
    """Takes changes to places that do not overlap. `result` makes them all, and forgets them.

    The text must be one that `parse_yaml` accepts.
    """

    def __init__(self, text: str) -> None:
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._newline = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
        self._text = text.removeprefix(_BOM) + ("" if text.endswith(("\n", "\r")) else self._newline)
        self._line_starts = [0, *(found.end() for found in _BREAK.finditer(self._text))]
        events = yaml.parse(self._text, LOADER)
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        self.root = next(span for _ in starts if (span := self._span(next(events), events)).children)
        self._comments = list(self._find_comments())
        self._splices: list[tuple[int, int, str]] = []

    def result(self) -> str:
        pieces, done = [self._mark], 0
        splices, self._splices = self._splices, []
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self._text[done:start], new.replace("\n", self._newline)]
            done = max(done, end)
        return "".join([*pieces, self._text[done:]])

    def source(self, items: Span, number: int) -> str:
        """A list's item as it is written, from the start of its first line if the list is a block."""
        item = items.children[number]
        start = item.start if items.is_flow else self._line_start(self._dash(items, number))
        return self._text[start : item.end].replace(self._newline, "\n")

    def has_comments(self, items: Span, number: int) -> bool:
        """Whether a list's item has any within it, beside it or above it."""
        start = self._next_line(items.children[number - 1].end) if number else self._key_end(items)
        return bool(self._comments_in(start, self._next_line(items.children[number].end)))

    def put(self, mapping: Span, key: str, value: Any, *, after: str = "") -> None:
        """Set a key to plain data, or remove it for None. A new key follows ``after``, or the last key."""
        if key not in mapping.entries:
            if value is not None:
                self._add_entry(mapping, key, value, after)
            return
        name, old = mapping.entries[key]
        self._expand_aliases_of(old)
        if value is None:
            self._remove(mapping, name.start, old.end)
        else:
            self._change(mapping, name, old, value)

    def edit_list(self, items: Span, removed: Collection[int], added: Mapping[int, Sequence[Item]]) -> None:
        """``added`` has the new items by the number of the old one that they follow; -1 puts them first."""
        for number in removed:
            item = items.children[number]
            self._remove(items, item.start if items.is_flow else self._dash(items, number), item.end)
        for number, new in added.items():
            if new:
                (self._add_inline if items.is_flow else self._add_lines)(items, number, new, removed)

    def extend_list(self, mapping: Span, key: str, removed: Collection[int], new: Sequence[Item]) -> None:
        """Like `edit_list`, with the new items last. The list may be empty or missing."""
        name, items = mapping.entries.get(key, (None, None))
        if items and items.children:
            self.edit_list(items, removed, {len(items.children) - 1: new})
        elif new and name and items and not mapping.is_flow:
            place, indent = self._next_line(items.end), " " * (self._column(name.start) + 2)
            self._splices.append((name.end, items.end, ":"))
            self._splices.append((place, place, "\n".join(_item_text(item, indent) for item in new)))
        elif new:
            self.put(mapping, key, [yaml.load(item.inline, yaml.SafeLoader) for item in new])

    def texts(self, mapping: Span, key: str) -> list[str]:
        """A value that is one text or a list of them, or is missing."""
        value = self._plain(mapping[key]) if key in mapping.entries else []
        return value if isinstance(value, list) else [value] * bool(value)

    def replace_comments(self, pattern: re.Pattern[str], new: str) -> None:
        """Drop the comment lines that match, and end the text with ``new``."""
        for start, end in self._comments:
            if pattern.fullmatch(self._text, start, end) and start == self._line_start(start):
                self._splices.append((self._blank_above(start), self._next_line(end), ""))
        self._splices.append((len(self._text), len(self._text), new))

    def _change(self, mapping: Span, name: Span, old: Span, value: Any) -> None:
        in_parts = not old.is_flow or bool(self._comments_in(old.start, old.end))
        if isinstance(value, dict) and value and old.is_mapping and in_parts and "<<" not in old.entries:
            for key in {**old.entries, **value}:
                self.put(old, key, value.get(key))
            return
        if isinstance(value, list) and old.is_list:
            olds = [self._plain(child) for child in old.children]
            wanted, had = set(map(repr, value)), set(map(repr, olds))
            gone = {number for number, item in enumerate(olds) if repr(item) not in wanted}
            new = [item for item in value if repr(item) not in had]
            if in_parts or not (gone or new):
                self.edit_list(old, gone, {len(olds) - 1: list(map(Item.of, new))})
                return
            value = [item for number, item in enumerate(olds) if number not in gone] + new
        elif self._plain(old) == value:
            return
        comments = self._comment_lines(name.end, old.end, self._column(name.start))
        self._splices.append((name.end, old.end, ":" + self._written(mapping, value, inline=old.is_flow)))
        self._splices.append((self._next_line(old.end), self._next_line(old.end), comments))

    def _add_entry(self, mapping: Span, key: str, value: Any, after: str) -> None:
        entry = f"{dump_yaml([key], inline=True)[1:-1]}:{self._written(mapping, value, inline=False)}"
        previous = mapping.entries[after][1] if after in mapping.entries else None
        if not mapping.is_flow:
            place = self._next_line((previous or mapping).end)
            text = f"{' ' * self._column(mapping.children[0].start)}{entry}\n"
        elif previous:
            place, text = previous.end, f", {entry}"
        else:
            place, text = self._text.index("{", mapping.start) + 1, f"{entry}, "
        self._splices.append((place, place, text))

    def _written(self, mapping: Span, value: Any, *, inline: bool) -> str:
        """What follows a key's colon."""
        if mapping.is_flow or (inline and not isinstance(value, list)):
            return f" {Item.of(value).inline}"
        return _block_value(value, self._column(mapping.children[0].start) + 2)

    def _add_inline(self, items: Span, number: int, new: Sequence[Item], removed: Collection[int]) -> None:
        text = ", ".join(item.inline for item in new)
        previous = next((each for each in range(number, -1, -1) if each not in removed), None)
        if previous is None:
            place, text = self._text.index("[", items.start) + 1, text + ", " * bool(items.children)
        else:
            place, text = items.children[previous].end, f", {text}"
        self._splices.append((place, place, text))

    def _add_lines(self, items: Span, number: int, new: Sequence[Item], removed: Collection[int]) -> None:
        """Items of several lines are parted by a blank one."""
        dash = self._dash(items, 0)
        indent = " " * self._column(dash)
        place = self._next_line(items.children[number].end if number >= 0 else self._key_end(items))
        is_first = all(each in removed for each in range(number + 1))
        for item in new:
            text = _item_text(item, indent)
            self._splices.append((place, place, text if is_first or len(item.lines) == 1 else f"\n{text}"))
            is_first = False

    def _remove(self, parent: Span, start: int, end: int) -> None:
        """Take an entry or an item out of ``parent``. Its comments stay where it stood."""
        line_start, line_end = self._line_start(start), self._next_line(end)
        comments = self._comment_lines(start, end, self._column(start))
        if parent.is_flow:
            comma = _COMMA.match(self._text, end)
            before = self._text[:start].rstrip(" ")
            start = len(before) - 1 if not comma and before.endswith(",") else start  # it was the last
            self._splices.append((start, comma.end() if comma else end, ""))
            self._splices.append((line_end, line_end, comments))
        elif self._text[line_start:start].strip():  # it shares its line with the dash of an outer list
            self._splices += [(start, end, ""), (line_end, line_end, comments)]
        else:
            comments = self._comment_lines(start, line_end, self._column(start))
            self._splices.append((self._blank_above(line_start), line_end, comments))

    def _expand_aliases_of(self, changed: Span) -> None:
        """So that a change to a value which other places share is a change to this place alone."""
        anchored = {
            span.event.anchor: span for span in changed.walk() if span.event.anchor and not span.is_alias
        }
        for span in self.root.walk() if anchored else ():
            if span.is_alias and span.event.anchor in anchored and span.start >= changed.end:
                splice = span.start, span.end, Item.of(self._plain(anchored[span.event.anchor])).inline
                self._splices += [splice] if splice not in self._splices else []

    def _plain(self, span: Span) -> Any:
        if span.is_alias:
            earlier = (each for each in self.root.walk() if each.start < span.start and not each.is_alias)
            return self._plain([each for each in earlier if each.event.anchor == span.event.anchor][-1])
        if span.is_mapping:
            return {key: self._plain(value) for key, (_, value) in span.entries.items()}
        return list(map(self._plain, span.children)) if span.is_list else span.event.value

    def _span(self, event: Any, events: Iterator[Any]) -> Span:
        span = Span(event, self._offset(event.start_mark), self._offset(event.end_mark))
        if isinstance(event, yaml.CollectionStartEvent):
            while not isinstance(inner := next(events), yaml.CollectionEndEvent):
                span.children.append(self._span(inner, events))
            span.end = self._offset(inner.end_mark) if span.is_flow else span.children[-1].end
        elif getattr(event, "style", "") in ("|", ">"):  # it takes in the blank lines below it
            span.end = span.start + len(self._text[span.start : span.end].rstrip())
        return span

    def _find_comments(self) -> Iterator[tuple[int, int]]:
        """Outside the scalars, every # starts one. It also does on the line that opens a block of text."""
        scalars = [span for span in self.root.walk() if isinstance(span.event, yaml.ScalarEvent)]
        done = 0
        for span in scalars:
            start = self._next_line(span.start) if span.event.style in ("|", ">") else span.start
            yield from (found.span() for found in _COMMENT.finditer(self._text, done, start))
            done = max(start, span.end)
        yield from (found.span() for found in _COMMENT.finditer(self._text, done))

    def _comments_in(self, start: int, end: int) -> list[str]:
        return [self._text[first:last] for first, last in self._comments if start <= first < end]

    def _comment_lines(self, start: int, end: int, indent: int) -> str:
        return "".join(f"{' ' * indent}{comment}\n" for comment in self._comments_in(start, end))

    def _dash(self, items: Span, number: int) -> int:
        """Where the dash of a block list's item stands."""
        start = items.children[number - 1].end if number else items.start
        gap = _COMMENT.sub(
            lambda found: " " * len(found[0]), self._text[start : items.children[number].start]
        )
        return start + next(_DASH.finditer(gap)).start()

    def _key_end(self, value: Span) -> int:
        """The end of the key that a list stands under."""
        return max(span.end for span in self.root.walk() if span.end <= value.start)

    def _offset(self, mark: Any) -> int:
        return self._line_starts[mark.line] + mark.column

    def _line_start(self, place: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, place) - 1]

    def _next_line(self, place: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, place)]

    def _column(self, place: int) -> int:
        return place - self._line_start(place)

    def _blank_above(self, line_start: int) -> int:
        """The start of the line above if that is blank, and else of this line."""
        above = self._line_start(max(line_start - 1, 0))
        return line_start if self._text[above:line_start].strip() else above


def _item_text(item: Item, indent: str) -> str:
    first, *rest = item.lines
    lines = [f"{indent}- {first}", *(f"{indent}  {line}" if line else "" for line in rest)]
    return "".join(f"{line}\n" for line in lines)


def _block_value(value: Any, indent: int) -> str:
    """A mapping has a key a line, and a list as many items a line as fit."""
    if isinstance(value, dict) and value:
        entries = (Item.of(key).inline + ":" + _block_value(each, indent + 2) for key, each in value.items())
        return "".join(f"\n{' ' * indent}{entry}" for entry in entries)
    if not isinstance(value, list):
        return f" {Item.of(value).inline}"
    lines = [""]
    for item in (Item.of(each).inline for each in value):
        if lines[-1] and indent + len(lines[-1]) + len(item) >= WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    if len(lines) == 1:
        return f" [{lines[0].removesuffix(', ')}]"
    return " [" + "".join(f"\n{' ' * indent}{line.rstrip()}" for line in lines) + f"\n{' ' * indent}]"
