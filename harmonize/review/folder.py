"""The folder that `unify` wrote, under review.

A choice of variant is saved into the language's record at once. Learning the rules for it takes a while,
so that waits for `update`, or for the next run of `unify`.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.induction.unified import (
    REPORT,
    Unification,
    UnifiedLanguage,
    UnifiedTreebank,
    checksum,
    read_record,
    record_path,
)
from harmonize.induction.unify import unify_again
from harmonize.induction.voting import Decision, follow
from harmonize.outputs import PAGE, check_outputs, write_file
from harmonize.reporting.unification import unification_page
from harmonize.review.rule_file import NOTHING_TO_UNDO, require_writable
from harmonize.review.session import Review
from harmonize.review.target import read_targets
from harmonize.treebank.naming import Treebank

OPEN_TREEBANKS = 4  # kept in memory, each with its steps to undo


@dataclass(frozen=True)
class DecisionRow:
    applied: Decision  # as the rules were learned
    chosen: Decision | None  # by the user

    @property
    def is_pending(self) -> bool:
        was_chosen = self.applied.basis == "user"
        if self.chosen is None:
            return was_chosen
        return not was_chosen or self.chosen.winner != self.applied.winner

    @property
    def can_be_chosen(self) -> bool:
        """The learner never met the others, so it could not obey a choice."""
        return self.applied.basis != "unseen"


class LanguageReview:
    """The decisions of one language."""

    def __init__(self, folder: Path, language: str) -> None:
        self.folder, self.path = folder, record_path(folder, language)
        self.steps: list[tuple[str, str | None]] = []  # a finding's id, and the choice that it had before
        self.version = -1  # a checksum of the record, once that is read
        self.refresh()

    def refresh(self) -> None:
        version = int(checksum([self.path]), 16)
        if version != self.version:
            self.record: UnifiedLanguage = read_record(self.path)
            self.version = version

    def rows(self) -> list[DecisionRow]:
        """First those that are up to the user, then the largest."""
        choices, rows = self.record.choices, []
        for decision in self.record.decisions:
            choice = choices.get(decision.finding.id)
            rows.append(DecisionRow(decision, follow(decision.finding, choice, "user") if choice else None))
        return sorted(
            rows, key=lambda row: (row.applied.basis not in ("tie", "user"), -row.applied.finding.words)
        )

    def is_up_to_date(self) -> bool:
        """Whether the converted files follow the choices and the rule files."""
        written = [
            self.folder / path for each in self.record.treebanks for path in (each.rule_file, *each.files)
        ]
        return not any(row.is_pending for row in self.rows()) and checksum(written) == self.record.written

    def choose(self, finding: str, choice: str | None) -> str:
        """``choice`` is as in `unify`: the treebank to follow, or "none". None forgets the earlier one."""
        earlier = self.record.choices.get(finding)
        if choice == earlier:
            return "That changes nothing."
        self._save(finding, choice)
        self.steps.append((finding, earlier))
        return "Saved. Update the folder to learn the rules for your choices."

    def undo(self) -> str:
        if not self.steps:
            return NOTHING_TO_UNDO
        self._save(*self.steps[-1])
        return f"Undone: the choice for {self.steps.pop()[0]}."

    def update(self) -> str:
        """Learn again if a choice is new, convert, and write the report."""
        check_outputs([(self.folder / REPORT, PAGE)])
        unify_again(self.folder, self.record.language, {})
        write_file(self.folder / REPORT, unification_page(Unification.load(self.folder)))
        return f"Updated the rules and treebanks of {self.record.language}, and {REPORT}."

    def _save(self, finding: str, choice: str | None) -> None:
        require_writable(self.path)
        record = read_record(self.path)
        record.choices = {key: name for key, name in (record.choices | {finding: choice}).items() if name}
        record.save(self.folder)
        self.refresh()


class FolderReview:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        records = Unification.load(folder).languages
        compared = [record for record in records if len(record.treebanks) > 1]
        if not compared:
            raise HarmonizeError("has no language with two treebanks, and so nothing to review", folder)
        self.languages = {record.language: LanguageReview(folder, record.language) for record in compared}
        self.rules_of = lru_cache(OPEN_TREEBANKS)(self._open)

    def language(self, name: str) -> LanguageReview:
        """By default the first."""
        name = name or next(iter(self.languages))
        if name not in self.languages:
            raise HarmonizeError(f"has no language '{name}'", self.folder)
        self.languages[name].refresh()
        return self.languages[name]

    def _open(self, language: str, treebank: str) -> Review:
        record = self.language(language).record
        member = next((each for each in record.treebanks if each.name == treebank), None)
        if member is None:
            raise HarmonizeError(f"has no treebank '{treebank}'", self.folder)
        review = Review(self.folder / member.rule_file, list(map(Path, member.sources)), member.name)
        review.targets = read_targets([_source(record, each) for each in record.treebanks if each != member])
        return review


def _source(record: UnifiedLanguage, member: UnifiedTreebank) -> Treebank:
    return Treebank(member.name, record.language, tuple(map(Path, member.sources)), member.code)
