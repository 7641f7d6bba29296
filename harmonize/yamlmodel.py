"""Check a YAML file against a pydantic model, and report its first fault with file and line.

Importing pydantic takes a tenth of a second, so this serves experiments and not the quick commands.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from harmonize.errors import did_you_mean
from harmonize.yamltree import Node, read_yaml, require_version

T = TypeVar("T")
Model = TypeVar("Model", bound="YamlModel")

_PAIRS = "expected 'key: value' pairs here (with a space after each colon)"
_WHOLE_NUMBER = "expected a whole number, not '{input}'"
# In place of pydantic's messages, which speak of Python's types.
_CAUSES = {
    "bool_parsing": "expected true or false, not '{input}'",
    "dict_type": _PAIRS,
    "float_parsing": "expected a number, not '{input}'",
    "greater_than_equal": _WHOLE_NUMBER,
    "int_parsing": _WHOLE_NUMBER,
    "less_than": "the number {input} is too large",
    "missing": "the key '{key}' is missing",
    "model_type": _PAIRS,
    "string_type": "expected one value here, not a list or mapping; quote text that has [ {{ or :",
    "too_short": "expected at least one entry here",
    "tuple_type": "expected a list here, such as [a, b]",
}


class Text(str):
    """A scalar that knows where it was written."""

    node: Node


class Pairs(dict[str, Any]):
    """A mapping that knows where it was written."""

    node: Node


class Mistake(ValueError):
    """For a validator to raise. ``keys`` lead from the value that it checks to the line at fault."""

    def __init__(self, cause: str, *keys: str) -> None:
        super().__init__(cause)
        self.keys = keys


class YamlModel(BaseModel):
    """Unknown keys are refused with a hint."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    not_in_files: ClassVar[tuple[str, ...]] = ()  # fields that only Python code sets

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, value: Any) -> Any:
        if isinstance(value, Pairs):
            known = [name for name in cls.model_fields if name not in cls.not_in_files]
            for key in value:
                if key not in known:
                    raise Mistake(f"unknown key '{key}'. {did_you_mean(key, known)}", key)
        return cls.expand(value)

    @classmethod
    def expand(cls, value: Any) -> Any:
        """What the file's value stands for, if it is a short form."""
        return {} if value == "" else value


def one_of(choices: Collection[str], what: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise Mistake(f"unknown {what} '{value}'. {did_you_mean(value, choices)}")
        return value

    return AfterValidator(check)


def _as_list(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    return [] if value == "" else [value]


def _at_least_one(items: tuple[T, ...]) -> tuple[T, ...]:
    if not items:
        raise Mistake(_CAUSES["too_short"])
    return items


# One value counts as a list of one, and no value as an empty list or mapping.
Many = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Some = Annotated[tuple[T, ...], BeforeValidator(_as_list), AfterValidator(_at_least_one)]
Named = Annotated[dict[str, T], BeforeValidator(lambda value: {} if value == "" else value)]


def read_model(model: type[Model], path: Path, version: int) -> Model:
    """Validators find the file's folder in their context, for the paths that it names."""
    root = require_version(read_yaml(path), version)
    values = _plain(root)
    values.pop("version", None)
    try:
        return model.model_validate(values, context=path.parent)
    except ValidationError as error:
        first = error.errors()[0]
        raise _line_of(root, first).key_error(explain(first)) from None


def explain(fault: Mapping[str, Any]) -> str:
    """One of the errors in a `ValidationError`, in our words."""
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if cause := _CAUSES.get(fault["type"]):
        return cause.format(input=fault["input"], key=fault["loc"][-1] if fault["loc"] else "")
    return fault["msg"]


def _line_of(root: Node, fault: Mapping[str, Any]) -> Node:
    """Steps that the file lacks, such as the place in a list that was written as one value, are skipped."""
    steps: Sequence[str | int] = (*fault["loc"], *getattr(fault.get("ctx", {}).get("error"), "keys", ()))
    node = root
    for step in steps:
        if isinstance(node.value, dict) and isinstance(step, str):
            node = node.value.get(step, node)
        elif isinstance(node.value, list) and isinstance(step, int):
            node = node.value[step]
    return node


def _plain(node: Node) -> Any:
    if isinstance(node.value, list):
        return [_plain(item) for item in node.value]
    located: Text | Pairs
    if isinstance(node.value, str):
        located = Text(node.value)
    else:
        located = Pairs({key: _plain(value) for key, value in node.value.items()})
    located.node = node
    return located
