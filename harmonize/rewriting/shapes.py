"""The building blocks of `grammar`. Each checks a piece of YAML, and says the same as JSON Schema."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from harmonize.errors import did_you_mean
from harmonize.yamltree import Node

Schema = dict[str, Any]
Definitions = dict[str, Schema]


class Shape:
    def check(self, node: Node, key: str) -> None:
        """Raise, with the line, if the node has another shape. ``key`` is the key that it stands under."""
        raise NotImplementedError

    def schema(self, definitions: Definitions) -> Schema:
        raise NotImplementedError


@dataclass(frozen=True)
class Text(Shape):
    examples: tuple[str, ...] = ()  # for an editor to offer

    def check(self, node: Node, key: str) -> None:
        node.text()

    def schema(self, definitions: Definitions) -> Schema:
        # An editor's YAML reader turns `no` and `007` into other types, though to us they are text.
        offered = {"examples": list(self.examples)} if self.examples else {}
        return {"type": ["string", "number", "boolean", "null"]} | offered


@dataclass(frozen=True)
class Scalar(Shape):
    """A number or a flag."""

    read: Callable[[Node], object]
    json_type: str

    def check(self, node: Node, key: str) -> None:
        self.read(node)

    def schema(self, definitions: Definitions) -> Schema:
        return {"type": self.json_type}


@dataclass(frozen=True)
class Choice(Shape):
    options: tuple[object, ...]

    def check(self, node: Node, key: str) -> None:
        node.choice([str(option) for option in self.options], key)

    def schema(self, definitions: Definitions) -> Schema:
        return {"enum": list(self.options)}


@dataclass(frozen=True)
class Many(Shape):
    """A list, or one item that counts as a list of one."""

    item: Shape

    def check(self, node: Node, key: str) -> None:
        for each in node.items():
            self.item.check(each, key)

    def schema(self, definitions: Definitions) -> Schema:
        item = self.item.schema(definitions)
        return {"anyOf": [item, {"type": ["array", "null"], "items": item}]}


@dataclass(frozen=True)
class Record(Shape):
    """A mapping. ``advice`` runs first, to put a likely mistake in better words than "unknown key"."""

    keys: Mapping[str, Shape] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    prefixed: Mapping[str, Shape] = field(default_factory=dict)  # keys written as PREFIX.KEY
    others: Shape | None = None  # any further key is allowed, with a value of this shape
    advice: Callable[[Node, str], None] | None = None
    hint: Callable[[str, list[str]], str] = did_you_mean

    def check(self, node: Node, key: str) -> None:
        if self.advice:
            self.advice(node, key)
        for name, value in node.mapping().items():
            prefix, _, rest = name.partition(".")
            shape = self.keys.get(name) or (self.prefixed.get(prefix) if rest else None) or self.others
            if shape is None:
                raise value.key_error(f"unknown key '{name}'. {self.hint(name, list(self.keys))}")
            shape.check(value, name)
        node.mapping(required=self.required)

    def schema(self, definitions: Definitions) -> Schema:
        schema = {
            "type": "object" if self.required else ["object", "null"],
            "properties": {name: shape.schema(definitions) for name, shape in self.keys.items()},
            "patternProperties": {
                rf"^{name}\..+$": s.schema(definitions) for name, s in self.prefixed.items()
            },
            "required": list(self.required),
        }
        others = self.others.schema(definitions) if self.others else False
        return {key: value for key, value in schema.items() if value} | {"additionalProperties": others}


@dataclass(frozen=True)
class MappingOr(Shape):
    """One shape if the node is a mapping, and another if it is not."""

    mapping: Shape
    other: Shape

    def check(self, node: Node, key: str) -> None:
        (self.mapping if isinstance(node.value, dict) else self.other).check(node, key)

    def schema(self, definitions: Definitions) -> Schema:
        return {"anyOf": [self.other.schema(definitions), self.mapping.schema(definitions)]}


@dataclass(frozen=True)
class Named(Shape):
    """A shape that contains itself, or is used often. The schema defines it once."""

    name: str
    shape: Callable[[], Shape]

    def check(self, node: Node, key: str) -> None:
        self.shape().check(node, key)

    def schema(self, definitions: Definitions) -> Schema:
        if self.name not in definitions:
            definitions[self.name] = {}
            definitions[self.name] = self.shape().schema(definitions)
        return {"$ref": f"#/$defs/{self.name}"}
