import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harmonize.comparison.choice import (
    Cases,
    Change,
    Convention,
    LexicalFieldChoice,
    Likeness,
    Repair,
    Replace,
)
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Property, Sites
from harmonize.comparison.spelling import Difference, respelling
from harmonize.comparison.wording import either, quoted

_SHORTEST_STEM = 2  # letters; unrelated words often share their first


@dataclass(frozen=True)
class LowerCase(Change):
    def result(self, outcome: str) -> str:
        return outcome.lower()


@dataclass(frozen=True)
class Capitalise(Change):
    def result(self, outcome: str) -> str:
        return outcome[:1].upper() + outcome[1:]


@dataclass(frozen=True)
class Respell(Change):
    """Replace one letter wherever it stands, or remove it."""

    old: str
    new: str

    def result(self, outcome: str) -> str:
        return outcome.replace(self.old, self.new) or outcome


@dataclass(frozen=True)
class NewEnding(Change):
    old: str
    new: str

    def result(self, outcome: str) -> str:
        has_it = outcome.endswith(self.old) and outcome != self.old
        return outcome.removesuffix(self.old) + self.new if has_it else outcome


class LemmaChoice(LexicalFieldChoice):
    """Which lemma a word has."""

    kind = "lemma"
    column = "lemma"
    field = "lemma"

    def likenesses(self) -> Sequence[Likeness]:
        return [("word.form", "word.upos"), ("word.form", "word.upos", "word.udeprel", "word.xpos")]

    def properties(self, corpus: Corpus) -> Sequence[Property]:
        own = ("upos", "udeprel", "form", "shape", "xpos")
        return [f"word.{name}" for name in (*own, *(f"feats.{name}" for name in corpus.feature_names))]

    def changes(self, old: str, new: str) -> Sequence[Change]:
        """The most general first: one edit of letters, a new ending, and the whole lemma."""
        stem, _, old_letter, new_letter = Difference.of(old, new)
        letter_edits: list[Change] = [LowerCase(), Capitalise()]
        if old_letter:
            letter_edits += [Respell(old_letter, new_letter), Respell(old_letter, "")]
        fitting = [edit for edit in letter_edits if edit.result(old) == new]
        changes = fitting[:1]
        if _SHORTEST_STEM <= stem < len(old):
            changes.append(NewEnding(old[stem:], new[stem:]))
        return [*changes, Replace(old, new)]

    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        word = sites.words[ours]
        context = f"lemmas of {sites.corpus['upos'][word]}"
        old, new = sites.outcome_of(ours), sites.outcome_of(theirs)
        if old.lower() == new.lower():
            return [Convention(context, _casing(old), _casing(new))]
        citation = _citation(context, sites.corpus["form"][word], old, new)
        if letters := respelling(old, new):
            return [Convention("lemmas", *map(_spelling, letters)), citation]
        return [citation]

    def describe(self, outcomes: Sequence[str]) -> str:
        return f"gives it the lemma {either(map(quoted, outcomes))}"

    def repair(self, pattern: PatternDraft, change: Change, cases: Cases) -> Repair:
        value: Any
        match change:
            case Respell(old, new):
                name = f"respell lemmas {old} {new}"
                action = f"Write {quoted(old)} as {quoted(new)} in" if new else f"Remove {quoted(old)} from"
                action += " lemmas"
                value = {"replace": {re.escape(old): _literal(new)}}
                pattern.add({"word": {"lemma": {"regex": f".*{re.escape(old)}.*", "not": old}}})
            case NewEnding(old, new):
                name = f"lemma ending {old} {new}"
                action = (
                    f"Replace a lemma's ending -{old} with -{new}" if new else f"Cut -{old} off the lemma"
                )
                value = {"replace": {f"{re.escape(old)}$": _literal(new)}}
                pattern.add({"word": {"lemma": {"regex": f".+{re.escape(old)}"}}})
            case Replace(old, new):
                name = f"lemma {old} {new}"
                action = f"Change the lemma {quoted(old)} to {quoted(new)}"
                value = new
                self.select(pattern, [old])
            case LowerCase():
                name, action = "lower-case lemmas", "Write the lemma in lower case"
                value = {"case": "lower"}
            case _:
                name, action = "capitalise lemmas", "Capitalise the lemma"
                value = {"case": "capitalize"}
        return Repair(name, action, self.setting(value))


def _casing(lemma: str) -> str:
    return "writes them in lower case" if lemma.islower() else "capitalises them"


def _spelling(letter: str) -> str:
    return f"spells them with {quoted(letter)}" if letter else "does not"


def _citation(context: str, form: str, old: str, new: str) -> Convention:
    """Which form of a word each side takes as its lemma."""
    repeats = Convention(context, "repeats the form", "cites a base form")
    if form.lower() == old.lower():
        return repeats
    if form.lower() == new.lower():
        return repeats.reversed()
    differs = Convention(context, "cites one base form", "cites another")
    comes_first = (len(old), old) < (len(new), new)  # any order does, if it is the same from both sides
    return differs.reversed() if comes_first else differs


def _literal(text: str) -> str:
    """As the replacement for a regular expression."""
    return text.replace("\\", "\\\\")
