"""A *choice* is one kind of decision that annotators make. `choices/` has a class for each."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from harmonize.comparison.corpus import Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Condition, Context, Outcomes, Property, Sites
from harmonize.comparison.wording import noun_phrase
from harmonize.treebank.arrays import Bools, Ints, present
from harmonize.treebank.ud_standard import BLANK

Outcome = TypeVar("Outcome")
Likeness = tuple[Property, ...]  # sites that agree in all these properties are like cases
Edit = dict[str, Any]  # the edit keys of a rule: `set`, `swap` and so on


class Change(ABC):
    """A way in which one treebank's outcome can turn into another's."""

    @abstractmethod
    def result(self, outcome: Any) -> Any:
        """What the change makes of an outcome: the outcome itself, if it does not apply."""

    def results(self, outcomes: Outcomes, codes: Ints) -> Ints:
        """`result` for an array of outcomes' codes."""
        used = present(codes)
        result_of = np.zeros(len(outcomes.values), np.int32)
        result_of[used] = [outcomes.code(self.result(outcomes.values[code])) for code in used.tolist()]
        return result_of.take(codes)

    def applies(self, outcomes: Outcomes, codes: Ints) -> Bools:
        """For each of some outcomes' codes, whether the change makes something else of it."""
        return self.results(outcomes, codes) != codes


@dataclass(frozen=True)
class Replace(Change):
    old: Any
    new: Any

    def result(self, outcome: Any) -> Any:
        return self.new if outcome == self.old else outcome

    def applies(self, outcomes: Outcomes, codes: Ints) -> Bools:
        return codes == outcomes.code(self.old)


class Cases(NamedTuple):
    """The sites that a rule would change, and the target's sites that show the result."""

    sites: Sites
    ours: Ints
    theirs: Ints


class Repair(NamedTuple):
    name: str  # a few words, as in "retag VERB as AUX"
    action: str  # a sentence without its context, as in "Retag VERB as AUX"
    edit: Edit


class Choice(ABC, Generic[Outcome]):
    kind: str  # as findings name it
    column: str  # of CoNLL-U, which holds the outcome
    anchors: tuple[str, ...] = ("word",)  # the roles of the words whose annotation is at stake
    concerns_arcs = False  # whether it decides a head or a universal relation, which MBD measures
    reported = True  # False if it only serves rules, since findings of another choice show the same
    needs_twins = False  # whether only shared sentences can show a difference
    lexical = False  # whether the outcome is mostly a fact about the word itself, as its lemma is
    shown_by: tuple[str, ...]  # what `search --by` must group by to show the outcomes

    @property
    def cell(self) -> str:
        """The column that holds the outcome, or the single feature."""
        return self.column

    @classmethod
    def all_in(cls, corpus: Corpus) -> Sequence["Choice[Any]"]:
        """The choices of this class that a corpus makes."""
        return [cls()]

    @abstractmethod
    def sites(self, corpus: Corpus) -> Sites:
        """Where the choice is made, and what was chosen."""

    @abstractmethod
    def likenesses(self) -> Sequence[Likeness]:
        """The ways in which two sites can be alike, each with its most telling property first."""

    @abstractmethod
    def properties(self, corpus: Corpus) -> Sequence[Property]:
        """What a convention may depend on. The change must leave these properties as they are."""

    def source_properties(self, corpus: Corpus) -> Sequence[Property]:
        """What a rule may test as well, since it only has to describe the source."""
        return ()

    def changes(self, old: Outcome, new: Outcome) -> Sequence[Change]:
        """The changes that make ``new`` of ``old``; none if the two are no pair of alternatives."""
        return [Replace(old, new)]

    def is_reported(self, change: Change) -> bool:
        """False if the opposite change, from target to source, says the same more simply."""
        return True

    def names(self, outcome: Outcome) -> dict[str, str]:
        """What an outcome adds to a finding's ``relations``, ``tags`` or ``features``."""
        return {}

    @abstractmethod
    def describe(self, outcomes: Sequence[Outcome]) -> str:
        """What a treebank with any of these outcomes does, as in "tags it AUX"."""

    def describe_context(self, context: Context, outcome: Outcome) -> str:
        """The sites of a context in words, as in "NOUN after its VERB head"."""
        return noun_phrase(context, "word")

    def marked(self, sites: Sites, site: int) -> list[int]:
        """The rows of the words that an example of a site marks."""
        return [int(sites.rows(role, slice(site, site + 1))[0]) for role in self.anchors]

    @abstractmethod
    def select(self, pattern: PatternDraft, outcomes: Sequence[Outcome]) -> None:
        """Make a pattern match the sites that have any of the outcomes."""

    @abstractmethod
    def repair(self, pattern: PatternDraft, change: Any, cases: Cases) -> Repair | None:
        """Make a pattern match the sites that a change applies to, and say what a rule must do there.

        None if no rule can make the change.
        """


class FieldChoice(Choice[str]):
    """A choice whose outcome is the value of one field of one word."""

    field: str  # as the rule language names it

    @property
    def shown_by(self) -> tuple[str, ...]:  # type: ignore[override]
        return (f"word.{self.field}",)

    def words(self, corpus: Corpus) -> Bools:
        """Which words make the choice. A blank cell is no choice."""
        return ~corpus.having(self.field, BLANK)

    def sites(self, corpus: Corpus) -> Sites:
        words = self.words(corpus).nonzero()[0]
        column = corpus[self.field]
        return Sites(corpus, words, Outcomes(column.codes.take(words), column.values))

    def select(self, pattern: PatternDraft, outcomes: Sequence[str]) -> None:
        pattern.require(Condition(f"word.{self.field}", tuple(outcomes)))

    def setting(self, value: Any) -> Edit:
        return {"set": {"word": {self.field: value}}}


class Convention(NamedTuple):
    """What many single words' differences have in common."""

    context: str  # the words concerned, as in "lemmas of PRON"
    source_does: str
    target_does: str

    def reversed(self) -> "Convention":
        return Convention(self.context, self.target_does, self.source_does)


class Row(NamedTuple):
    """One word in a table: the sites that it changes, and one of the target's that shows the result."""

    members: Ints
    witness: int
    by: str = "form"  # or "lemma", if it holds for all the forms of one


class TableRepair(NamedTuple):
    repair: Repair
    pattern: PatternDraft
    rows: list[Row]


class LexicalChoice(Choice[Outcome]):
    """A choice that can differ word by word. Its first likeness says what counts as the same word."""

    lexical = True
    reported_as_list = True  # whether findings list the words, or look for a context as well

    @abstractmethod
    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        """The kinds of difference between a site of the source and one of the target, of the same word.

        The most specific comes first. It only counts if several different words show it.
        """

    @abstractmethod
    def tables(self, sites: Sites, rows: Sequence[Row]) -> Iterator[TableRepair]:
        """Rules that look the words up in a table."""


class LexicalFieldChoice(FieldChoice, LexicalChoice[str]):
    """A field that depends on the word's form and tag."""

    def tables(self, sites: Sites, rows: Sequence[Row]) -> Iterator[TableRepair]:
        what = self.field.removeprefix("feats.")
        for by in ("lemma", "form"):
            key = list(dict.fromkeys(f"word.{name}" for name in (by, "upos", self.field)))
            chosen = [row for row in rows if row.by == by]
            if not chosen:
                continue
            firsts = np.array([row.members[0] for row in chosen])
            looked_up = zip(sites.texts(key, firsts), chosen, strict=True)
            lines = sorted([*values, sites.outcome_of(row.witness)] for values, row in looked_up)
            edit = {"map": {"from": key, "to": [f"word.{self.field}"], "rows": lines}}
            repair = Repair(f"{what} by {by}", f"Set {what} from a table of {len(lines):,} {by}(s)", edit)
            yield TableRepair(repair, PatternDraft({"word": {}}), chosen)
