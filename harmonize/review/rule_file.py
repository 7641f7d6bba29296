"""The rule file that decisions are saved into. It is their only store, so a killed server loses nothing."""

import itertools
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.outputs import is_read_only
from harmonize.review.decision import load_text
from harmonize.rewriting.model import RuleSet
from harmonize.yamledit import Stored, YamlEditor

UNDO_STEPS = 200  # each holds a copy of the rule file
NOTHING_TO_UNDO = "There is nothing to undo."

_versions = itertools.count(1)  # shared, so that a file which is opened again repeats none


@dataclass(frozen=True)
class Step:
    """A decision that can be undone."""

    text: str  # of the rule file before it
    description: str


class RuleFile:
    """After another program's change, make a new one: undoing across it would undo that change too."""

    def __init__(self, path: Path) -> None:
        self.path, self.stored = path, Stored.read(path)
        self.ruleset = load_text(self.stored.text, path)
        self.version = next(_versions)  # by which a page says which state it shows
        self.steps: deque[Step] = deque(maxlen=UNDO_STEPS)
        self._editor: YamlEditor | None = None

    @property
    def editor(self) -> YamlEditor:
        """Of the present text. It is parsed once for the page that shows it and the decision that follows."""
        self._editor = self._editor or YamlEditor(self.stored.text)
        return self._editor

    def was_changed_elsewhere(self) -> bool:
        return Stored.read(self.path) != self.stored

    def save(self, text: str, ruleset: RuleSet, description: str) -> str:
        """``ruleset`` is what the text holds. This and `undo` return a message."""
        if ruleset is self.ruleset or text == self.stored.text:
            return "That changes nothing."
        step = Step(self.stored.text, description)
        self._write(text, ruleset)
        self.steps.append(step)
        return description

    def undo(self) -> str:
        if not self.steps:
            return NOTHING_TO_UNDO
        text = self.steps[-1].text
        self._write(text, load_text(text, self.path))
        return f"Undone: {self.steps.pop().description}"

    def _write(self, text: str, ruleset: RuleSet) -> None:
        require_writable(self.path)
        self.stored = self.stored.update(text)
        self.ruleset, self.version, self._editor = ruleset, next(_versions), None


def require_writable(path: Path) -> None:
    if is_read_only(path):
        raise HarmonizeError("is read-only, and decisions are saved into it; make it writable", path)
