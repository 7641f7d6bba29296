"""YAML as a tree of text with line numbers, for rule files, experiment specs and baselines.

Every scalar is the text that was typed (``no`` and ``007`` are words), and no tag is ever run.
"""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from harmonize.errors import HarmonizeError, did_you_mean

MAX_NODES = 1_000_000
MAX_DEPTH = 50
_USUAL_CAUSES = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "replace the no-break space on or above this line with a plain one",
    "\u3000": "replace the full-width space on or above this line with a plain one",
    "：": "replace the full-width colon on or above this line with ': '",
    ":{": "put a space after each colon",
    "```": "remove the Markdown fence (```)",
}
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(eq=False)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    file: str
    line: int
    size: int = 1  # nodes below this one once aliases are expanded
    depth: int = 1
    key_line: int | None = None

    def error(self, cause: str) -> HarmonizeError:
        return HarmonizeError(cause, self.file, self.line)

    def key_error(self, cause: str) -> HarmonizeError:
        return HarmonizeError(cause, self.file, self.key_line or self.line)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected one value here, not a list or mapping; quote text that has [ { or :")
        return self.value

    def choice(self, choices: Collection[str], what: str) -> str:
        if self.text() not in choices:
            raise self.error(f"unknown {what} '{self.value}'. {did_you_mean(self.text(), choices)}")
        return self.text()

    def number(self) -> float:
        try:
            return float(self.text())
        except ValueError:
            raise self.error(f"expected a number, not '{self.value}'") from None

    def whole_number(self) -> int:
        if not self.text().isdecimal() or len(self.text()) > 18:
            raise self.error(f"expected a whole number, not '{self.value}'")
        return int(self.text())

    def flag(self) -> bool:
        if self.text().lower() not in ("true", "false", "yes", "no"):
            raise self.error(f"expected true or false, not '{self.value}'")
        return self.text().lower() in ("true", "yes")

    def plain(self) -> Any:
        """As strings, lists and dicts."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, list) else self.value

    def items(self) -> "list[Node]":
        """A list; one value counts as a list of one, and no value as an empty list."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value == "" else [self]

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def mapping(
        self, keys: Collection[str] | None = None, required: Collection[str] = ()
    ) -> "dict[str, Node]":
        value = {} if self.value == "" else self.value
        if not isinstance(value, dict):
            raise self.error("expected 'key: value' pairs here (with a space after each colon)")
        for key, node in value.items():
            if keys is not None and key not in keys:
                raise node.key_error(f"unknown key '{key}'. {did_you_mean(key, keys)}")
        for key in required:
            if key not in value:
                raise self.error(f"the key '{key}' is missing")
        return value

    def get(self, key: str, default: str = "") -> "Node":
        return self.mapping().get(key) or Node(default, self.file, self.line)


def as_node(data: object, file: str) -> Node:
    """Plain data as if it had been read from line 1 of a file."""
    if isinstance(data, dict):
        return Node({str(key): as_node(value, file) for key, value in data.items()}, file, 1)
    if isinstance(data, list | tuple):
        return Node([as_node(item, file) for item in data], file, 1)
    return Node(scalar_text(data), file, 1)


def scalar_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else unicodedata.normalize("NFC", str(value))


def read_yaml(path: Path) -> Node:
    try:
        return parse_yaml(path.read_bytes(), str(path))
    except OSError as error:
        raise HarmonizeError(f"cannot be read: {error.strerror}", path) from None


def require_version(root: Node, current: int) -> Node:
    if (version := root.get("version", str(current))).text() != str(current):
        raise version.error(f"format version {version.value} is unknown; is harmonize up to date?")
    return root


def parse_yaml(source: str | bytes, file: str) -> Node:
    try:
        events = yaml.parse(source, LOADER)
        documents = [
            _build(next(events), events, {}, file, 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise HarmonizeError(f"not valid YAML: {_explain(error, source, line)}", file, line + 1) from None
    except yaml.reader.ReaderError as error:
        line = _bytes(source)[: error.position].count(b"\n") + 1
        raise HarmonizeError(f"not UTF-8 text ({error.reason}); save it as UTF-8", file, line) from None
    documents = [document for document in documents if document.value != ""]
    if not documents:
        raise HarmonizeError("the file is empty", file, 1)
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here; remove the '---' above it")
    return documents[0]


def _bytes(source: str | bytes) -> bytes:
    return source if isinstance(source, bytes) else source.encode()


def _explain(error: yaml.MarkedYAMLError, source: str | bytes, line: int) -> str:
    nearby = _bytes(source).splitlines()[max(line - 1, 0) : line + 1]
    for culprit, advice in _USUAL_CAUSES.items():
        if any(culprit.encode() in text for text in nearby):
            return f"{error.problem}; {advice}"
    return f"{error.problem} {error.context or ''}".strip()


def _build(event: Any, events: Iterator[Any], anchors: dict[str, Node], file: str, depth: int) -> Node:
    node = Node("", file, event.start_mark.line + 1)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise node.error(f"the alias *{event.anchor} is not defined; quote text that starts with *")
        known = anchors[str(event.anchor)]
        return Node(known.value, file, node.line, known.size, known.depth)
    if event.tag is not None and event.tag != "tag:yaml.org,2002:str":
        raise node.error("YAML tags are not supported; quote text that starts with !")
    if isinstance(event, yaml.ScalarEvent):
        node.value = unicodedata.normalize("NFC", event.value)
    else:
        children: list[Node] = []
        while depth + node.depth <= MAX_DEPTH and not isinstance(
            inner := next(events), yaml.CollectionEndEvent
        ):
            children.append(_build(inner, events, anchors, file, depth + 1))
            node.size += children[-1].size
            node.depth = max(node.depth, children[-1].depth + 1)
            if node.size > MAX_NODES:
                raise node.error(f"more than {MAX_NODES:,} values once aliases are expanded")
        if depth + node.depth > MAX_DEPTH:
            raise node.error(f"nested more than {MAX_DEPTH} levels deep")
        node.value = children if isinstance(event, yaml.SequenceStartEvent) else _pair_up(children)
    if event.anchor:
        anchors[event.anchor] = node
    return node


def _pair_up(children: list[Node]) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    own: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if key.text() == "<<":
            for parent in reversed(value.items()):
                merged |= parent.mapping()
        elif key.text() in own:
            raise key.error(f"the key '{key.value}' appears twice")
        else:
            value.key_line = key.line
            own[key.text()] = value
    return merged | own


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Writes text of several lines as a block."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, style="|" if "\n" in text else None
    ),
)


def dump_yaml(value: object, *, inline: bool = False, width: int = 10**6) -> str:
    """YAML that `parse_yaml` reads back as the same text."""
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=inline, sort_keys=False, allow_unicode=True, width=width
    ).rstrip("\n")
