import re
import unicodedata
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
        stem, end = _shared_ends(old, new)
        old_letter, new_letter = old[stem : len(old) - end][:1], new[stem : len(new) - end][:1]
        candidates: list[Change] = [LowerCase(), Capitalise()]
        if old_letter:
            candidates += [Respell(old_letter, new_letter), Respell(old_letter, "")]
        edits = [edit for edit in candidates if edit.result(old) == new][:1]
        if stem >= _SHORTEST_STEM and len(old) > stem:
            edits.append(NewEnding(old[stem:], new[stem:]))
        return [*edits, Replace(old, new)]

    def conventions(self, sites: Sites, ours: int, theirs: int) -> Sequence[Convention]:
        form, tag = (sites.column(f"word.{name}", slice(ours, ours + 1))[0] for name in ("form", "upos"))
        old, new = (sites.outcome_of(site) for site in (ours, theirs))
        context = f"lemmas of {tag}"
        if old.lower() == new.lower():
            cases = (
                "writes them in lower case" if each.islower() else "capitalises them" for each in (old, new)
            )
            return [Convention(context, *cases)]
        if form.lower() in (old.lower(), new.lower()):
            citation = Convention(context, "repeats the form", "cites a base form")
            is_reversed = new.lower() == form.lower()
        else:  # the order only has to be the same from both sides
            citation = Convention(context, "cites one base form", "cites another")
            is_reversed = (len(old), old) < (len(new), new)
        conventions = [citation.reversed() if is_reversed else citation]
        if letters := _respelling(old, new):
            does = (f"spells them with {quoted(letter)}" if letter else "does not" for letter in letters)
            conventions.insert(0, Convention("lemmas", *does))
        return conventions

    def describe(self, outcomes: Sequence[str]) -> str:
        return f"gives it the lemma {either(map(quoted, outcomes))}"

    def repair(self, pattern: PatternDraft, change: Change, cases: Cases) -> Repair:
        value: Any
        match change:
            case Respell(old, new):
                action = (
                    f"Write {quoted(old)} as {quoted(new)} in lemmas"
                    if new
                    else f"Remove {quoted(old)} from lemmas"
                )
                name, value = f"respell lemmas {old} {new}", {"replace": {re.escape(old): _literal(new)}}
                pattern.add({"word": {"lemma": {"regex": f".*{re.escape(old)}.*", "not": old}}})
            case NewEnding(old, new):
                action = (
                    f"Replace a lemma's ending -{old} with -{new}" if new else f"Cut -{old} off the lemma"
                )
                name, value = f"lemma ending {old} {new}", {"replace": {f"{re.escape(old)}$": _literal(new)}}
                pattern.add({"word": {"lemma": {"regex": f".+{re.escape(old)}"}}})
            case Replace(old, new):
                name, action, value = (
                    f"lemma {old} {new}",
                    f"Change the lemma {quoted(old)} to {quoted(new)}",
                    new,
                )
                self.select(pattern, [old])
            case LowerCase():
                name, action, value = "lower-case lemmas", "Write the lemma in lower case", {"case": "lower"}
            case _:
                name, action, value = "capitalise lemmas", "Capitalise the lemma", {"case": "capitalize"}
        return Repair(name, action, self.setting(value))


def _literal(text: str) -> str:
    """As the replacement for a regular expression."""
    return text.replace("\\", "\\\\")


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many letters two words share at the start, and how many of the rest at the end."""
    start = _shared_start(old, new)
    return start, _shared_start(old[start:][::-1], new[start:][::-1])


def _shared_start(a: str, b: str) -> int:
    return next(
        (place for place, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def _respelling(old: str, new: str) -> tuple[str, str] | None:
    """The letter that each lemma has where the other has another or none, if that is all that differs.

    A different last letter is an inflection, unless it is a mark such as a homonym's number.
    """
    start, end = _shared_ends(old, new)
    letters = old[start : len(old) - end][:1], new[start : len(new) - end][:1]
    for (ours, theirs), (letter, other) in (((old, new), letters), ((new, old), letters[::-1])):
        for replacement in (other, ""):
            is_mark = not letter.isalpha() or _without_accents(letter) == _without_accents(other or " ")
            is_inside = end and replacement
            if letter and (is_mark or is_inside) and ours.replace(letter, replacement) == theirs:
                return (letter, replacement) if ours is old else (replacement, letter)
    return None


def _without_accents(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
