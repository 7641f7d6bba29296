"""What the rules of one file share while they are read: its labels, its folder and its word lists."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from harmonize.errors import did_you_mean
from harmonize.rewriting.grammar import field_hint, is_field
from harmonize.rewriting.model import FieldOf
from harmonize.rewriting.wellformed import Unfit, UnknownLabel, check_known, wellformed
from harmonize.rewriting.word_lists import read_rows
from harmonize.treebank.ud_standard import FEATURES, items_of, key_of
from harmonize.yamltree import Node

NAME = re.compile(r"[^\W\d][\w-]*")
_CLOSE_SPELLING = 0.75  # difflib's ratio for two swapped letters in a name of four, such as Csae


@dataclass
class RuleFile:
    folder: Path
    labels: set[str] = field(default_factory=set)  # tags, relations and features outside UD
    adopts_labels: bool = False  # rules made by a program have no misspellings: declare whatever they use
    _rows: dict[tuple[Path, int], list[Node]] = field(default_factory=dict)

    def wanted(self, node: Node, name: str) -> str:
        """A value to look for. It need not be well-formed, since a rule may be there to mend it."""
        text = _present(node, name)
        if name in ("upos", "deprel", "udeprel", "edeprel"):
            return self._declared(node, lambda: check_known(name, text, self.labels))
        return text

    def written(self, node: Node, name: str) -> str:
        """A value to set, as the field will hold it."""
        text = self._declared(node, lambda: wellformed(name, _present(node, name), self.labels))
        for item in items_of(text) if name == "feats" else ():
            self.check_field(node, f"feats.{key_of(item)}")
        return text

    def _declared(self, node: Node, check: Callable[[], str]) -> str:
        try:
            return check()
        except Unfit as error:
            if not (self.adopts_labels and isinstance(error, UnknownLabel)):
                raise node.error(str(error)) from None
            self.labels.add(error.label)
            return self._declared(node, check)

    def check_field(self, node: Node, name: str) -> None:
        if not is_field(name):
            raise node.error(f"unknown field '{name}'. {field_hint(name)}")
        feature = name.removeprefix("feats.")
        if feature != name and feature not in self.labels and (cause := misspelt_feature(feature)):
            if not self.adopts_labels:
                raise node.key_error(f"{cause} If you mean it, list it under 'labels:' in a rule file.")
            self.labels.add(feature)

    def reference(self, node: Node, text: str, names: Sequence[str], default_field: str = "") -> FieldOf:
        """``word.field``, or just ``word`` where there is a default field."""
        word, _, name = text.partition(".")
        bound_name(node, word, names)
        if not (name or default_field):
            raise node.error(f"name a field of '{word}', as in '{word}.form'")
        self.check_field(node, name or default_field)
        return FieldOf(word, name or default_field)

    def rows(self, node: Node, columns: int) -> list[Node]:
        """The lines of the file that a node names, each as a list of its values."""
        path = self.folder / node.text()
        if (path, columns) not in self._rows:
            self._rows[path, columns] = read_rows(node, path, columns)
        return self._rows[path, columns]

    @property
    def lists(self) -> tuple[Path, ...]:
        """The word lists and tables that have been read."""
        return tuple(dict.fromkeys(path for path, _ in self._rows))


def bound_name(node: Node, name: str, names: Sequence[str]) -> str:
    if name not in names:
        hint = did_you_mean(name, names)
        raise node.error(f"no word is named '{name}'. {hint} To add it, put '{name}: {{}}' under 'match'.")
    return name


@cache
def misspelt_feature(feature: str) -> str:
    """A complaint, if the name is close to a universal feature and no language uses it."""
    name = feature.partition("[")[0]
    if name in FEATURES:
        return ""
    from difflib import get_close_matches

    universal = {each.lower(): each for each in FEATURES}
    close = get_close_matches(name.lower(), universal, n=1, cutoff=_CLOSE_SPELLING)
    if not close or name in _documented_features():
        return ""
    return f"'{feature}' is not a UD feature. Did you mean '{feature.replace(name, universal[close[0]])}'?"


@cache
def _documented_features() -> set[str]:
    """From the validator's data, without the tenth of a second that importing it takes."""
    package = find_spec("udtools")
    assert package and package.origin
    languages = json.loads(Path(package.origin).with_name("data").joinpath("feats.json").read_bytes())
    return {name.partition("[")[0] for features in languages["features"].values() for name in features}


def _present(node: Node, name: str) -> str:
    if not node.text():
        raise node.error(f"{name} has no value; write _ for an empty cell, and quote a value such as '#'")
    return node.text()
