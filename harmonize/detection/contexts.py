"""The contexts that the construction detector compares, and what counts as their annotation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmonize.detection.endings import endings
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Bools, Floats, Ints, group
from harmonize.treebank.column import Column
from harmonize.treebank.ud_standard import BLANK

NO_ARC = 0  # between a word and the next; otherwise 1 + 2 * relation + (1 if the next word is the dependent)


@dataclass(frozen=True)
class View:
    """A context is a value for each feature. Features of the word itself have no prefix."""

    features: tuple[str, ...]
    outcome: str  # upos, relation, or arc (between the word and the next one)
    one_sided: bool = False  # also report an outcome that one treebank uses heavily and the other never

    @property
    def lexical(self) -> bool:
        return any(name.endswith("form") for name in self.features)


VIEWS = (
    View(("form",), "upos"),
    View(("suffix",), "upos"),
    View(("relation",), "upos", one_sided=True),
    View(("form", "side"), "relation"),
    View(("form", "upos", "head.upos", "side"), "relation"),
    View(("suffix", "upos", "side"), "relation"),
    View(("upos", "head.upos", "side"), "relation", one_sided=True),
    View(("upos", "next.upos"), "arc", one_sided=True),
    View(("form", "next.upos"), "arc"),
    View(("upos", "next.form"), "arc"),
    View(("form", "next.form"), "arc"),
)


class Words:
    """Every feature as an array of codes over all the words of a language."""

    def __init__(self, language: Language) -> None:
        self.language, self.table = language, language.table
        form = self.table["form"]
        self.columns: dict[str, Column] = {
            "form": form,
            "suffix": endings(form),
            "upos": self.table["upos"],
            "relation": language.relation,
            "side": Column(language.follows_head.view(np.int8), ["before", "after"]),
        }
        self.blank: Bools = form.test(BLANK.__eq__)
        self._sites: dict[str, Ints] = {}
        self._codes: dict[tuple[str, str], Ints] = {}

    def values(self, name: str) -> list[str]:
        return self.columns[name.rpartition(".")[2]].values

    def at(self, name: str, rows: Ints) -> Ints:
        if name == "arc":
            return self._arcs.take(rows)
        place, _, attribute = name.rpartition(".")
        return self.columns[attribute].codes.take(self.move(place, rows), mode="clip")

    def move(self, place: str, rows: Ints) -> Ints:
        if place == "head":
            return self.table.parent.take(rows)
        return rows + {"previous": -1, "next": 1, "after_next": 2}[place] if place else rows

    @cached_property
    def _arcs(self) -> Ints:
        relation, step = self.language.relation.codes, self.table.parent - np.arange(len(self.table))
        rightward = np.roll((step == -1) * (2 + 2 * relation), -1)
        return np.where(step == 1, 1 + 2 * relation, rightward)

    @cached_property
    def rates(self) -> Floats:
        """The share of each treebank's words that have each tag and relation."""
        tags, relations = self.columns["upos"], self.columns["relation"]
        shape = len(self.language.tables), len(tags.values), len(relations.values)
        cells = (self.language.bank * shape[1] + tags.codes) * shape[2] + relations.codes
        counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
        return counts / counts.sum(axis=(1, 2), keepdims=True)

    @cached_property
    def usable(self) -> dict[str, Ints]:
        """The words at which each kind of outcome is annotated."""
        table = self.table
        parsed = table.parsed.repeat(table.lengths)
        masks = {
            "upos": table["upos"].test(BLANK.__ne__),
            "relation": parsed & self.language.has_head,
            "arc": parsed,
        }
        parsed[table.starts[1:] - 1] = False
        return {outcome: mask.nonzero()[0] for outcome, mask in masks.items()}

    def sites(self, outcome: str) -> Ints:
        """One word per treebank, phrase and annotation: a repeated phrase is one decision, not many."""
        if outcome not in self._sites:
            rows = self.usable[outcome]
            phrase = ("next.form", "after_next.form") if outcome == "arc" else ("head.form",)
            own = np.where(self.blank[rows], rows + len(self.values("form")), self.at("form", rows))
            samples = group(
                self.language.bank[rows], own, *(self.at(name, rows) for name in (outcome, *phrase))
            )[1]
            self._sites[outcome] = rows[samples]
        return self._sites[outcome]

    def at_sites(self, name: str, outcome: str) -> Ints:
        if (name, outcome) not in self._codes:
            self._codes[name, outcome] = self.at(name, self.sites(outcome))
        return self._codes[name, outcome]
