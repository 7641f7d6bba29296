"""Move several treebanks of one language to one convention.

Each *pass* finds the disagreements, settles them (voting.py) and learns rules for the treebanks that lose.
A repair uncovers further disagreements, so the next pass looks at the treebanks as repaired.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from harmonize.comparison.sampling import even_sample
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.findings import Finding, describe_all
from harmonize.detection.language import Language
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.induction.accounts import Disagreement
from harmonize.induction.learner import Learner
from harmonize.induction.reading import Text, samples
from harmonize.induction.settings import RepairSettings
from harmonize.induction.suggestion import Suggestion, finish, validator_code
from harmonize.induction.target import Target
from harmonize.induction.voting import Decision, Progress, follow, vote
from harmonize.treebank.arrays import Ints, offsets
from harmonize.treebank.table import Table, concat

SAMPLES_IN_MEMORY = 4  # a language with more treebanks than this gets smaller samples

Rows = dict[str, list[Ints]]  # for each column or single feature, some of a source's rows


@dataclass
class _Member:
    """One treebank, as it learns."""

    name: str
    learner: Learner
    lost: list[Disagreement] = field(default_factory=list)
    kept: Rows = field(default_factory=lambda: defaultdict(list))  # where its way has won, or nobody's has

    def note_loss(self, disagreement: Disagreement) -> None:
        """Once, though a later pass may find what is left of it."""
        if all(each.finding.id != disagreement.finding.id for each in self.lost):
            self.lost.append(disagreement)


class Consensus:
    def __init__(
        self,
        language: str,
        texts: Sequence[Text],
        settings: RepairSettings,
        *,
        reference: str = "",
        choices: Mapping[str, str] | None = None,
    ) -> None:
        """``texts`` are what may be learned from. Their order decides nothing but how findings are worded.

        The treebank named as ``reference`` wins every disagreement, except where ``choices`` names another
        for a finding's id.
        """
        self.language, self.settings = language, settings
        self.reference, self.choices = reference, choices or {}
        words = settings.sample_words * min(len(texts), SAMPLES_IN_MEMORY) // len(texts)
        self._members = {
            text.name: _Member(text.name, Learner(table, settings))
            for text, table in zip(texts, samples(texts, words), strict=True)
        }
        self._code = validator_code([member.learner.source for member in self._members.values()])
        self.decisions: dict[str, Decision] = {}  # by the id of the finding
        self._words: dict[str, Ints] = {}  # the same, with the rows that `_source_rows` gives

    def learn(self, names: Collection[str]) -> None:
        """Learn rules for the treebanks with these names. The others only vote."""
        for number in range(self.settings.passes):
            tables = {name: member.learner.table for name, member in self._members.items()}
            language = Language.of_tables(self.language, tables)
            drafts = find_drafts(language, ReportSettings())
            decided = [
                (self._decide(finding, draft, language, number), draft)
                for finding, draft in zip(describe_all(language, drafts), drafts, strict=True)
            ]
            has_learned = False
            for group, member in enumerate(self._members.values()):
                if member.name in names:
                    known = len(member.learner.rules)
                    targets = self._targets(member, group, decided, tables, is_first=number == 0)
                    has_learned |= len(member.learner.learn(targets)) > known
            if not has_learned:
                break

    def _decide(self, finding: Finding, draft: FindingDraft, language: Language, number: int) -> Decision:
        """What is left of an earlier pass's disagreement is settled as that was."""
        words = self._source_rows()[draft.words]
        if earlier := self._earlier_decision(finding, words):
            does = [variant.does for variant in finding.variants]
            winner = does.index(earlier.variant.does) if earlier.variant else None
            return replace(earlier, finding=replace(finding, id=earlier.finding.id), winner=winner)
        if finding.id in self.decisions:
            finding = replace(finding, id=f"{finding.id}-pass{number + 1}")
        if finding.id in self.choices:
            decision = follow(finding, self.choices[finding.id], "user")
        elif self.reference:
            decision = follow(finding, self.reference, "reference")
        else:
            decision = vote(finding, draft, language, self._code)
        self.decisions[finding.id], self._words[finding.id] = decision, words
        return decision

    def _source_rows(self) -> Ints:
        """For each word as repaired so far, its row among all the treebanks' words as they were read."""
        learners = [member.learner for member in self._members.values()]
        starts = offsets(np.array([len(learner.source) for learner in learners]))
        return np.concatenate([each.origin + start for each, start in zip(learners, starts, strict=False)])

    def _earlier_decision(self, finding: Finding, words: Ints) -> Decision | None:
        """One about the same variants, and most of the same words."""
        ways = {variant.does for variant in finding.variants}
        for key, decision in self.decisions.items():
            earlier_ways = {variant.does for variant in decision.finding.variants}
            fits = ways <= earlier_ways and (not decision.variant or decision.variant.does in ways)
            if fits and np.isin(words, self._words[key]).mean() > 1 / 2:
                return decision
        return None

    def _targets(
        self,
        member: _Member,
        group: int,
        decided: Sequence[tuple[Decision, FindingDraft]],
        tables: Mapping[str, Table],
        *,
        is_first: bool,
    ) -> list[Target]:
        """For each set of treebanks that the member has lost to: those treebanks, pooled."""
        scopes: dict[tuple[str, ...], Rows] = defaultdict(lambda: defaultdict(list))  # by the winners
        for decision, draft in decided:
            if draft.side_of(group) is None:
                continue
            own = Disagreement.of(decision.finding, draft, group)
            own = replace(own, words=member.learner.origin[own.words])
            winners = tuple(decision.variant.treebanks) if decision.variant else (member.name,)
            has_lost = member.name not in winners
            if has_lost:
                member.note_loss(own)
            if decision.basis == "reference" and (is_first or not has_lost):
                continue  # in the first pass the reference is followed everywhere anyway
            _add(scopes[winners] if has_lost else member.kept, own)
            overrules_the_reference = decision.basis == "user" and self.reference not in winners
            if overrules_the_reference and is_first:
                _add(member.kept, own)

        barred = _joined(member.kept)
        targets = []
        for winners in sorted(scopes, key=lambda names: (-_size(scopes[names]), names)):
            pool = self._pooled([tables[name] for name in winners])
            scope = _joined(scopes[winners])
            targets.append(Target(" and ".join(winners), pool, scope, {} if self.reference else barred))
        if is_first and self.reference not in ("", member.name):
            targets.append(Target(self.reference, tables[self.reference], barred=barred))
        return targets

    def _pooled(self, tables: Sequence[Table]) -> Table:
        """No treebank drowns the others, and the pool is no larger than half a sample."""
        words_each = self.settings.sample_words // 2 // len(tables)
        return concat([even_sample(table, words_each) for table in tables])

    def suggestion(self, whole: Text, *, jobs: int = 1) -> Suggestion:
        """The rule file of one treebank, which is given with all its files."""
        member = self._members[whole.name]
        others = {name: each.learner.source for name, each in self._members.items() if each is not member}
        if self.reference:
            description = f"Moves {whole.name} to the conventions of {self.reference}."
        else:
            description = (
                f"Moves {whole.name} to the conventions agreed with {', '.join(others) or 'no other'}."
            )
        return finish(whole, member.learner, description, others, member.lost, jobs=jobs)

    def note_repairs(self, name: str, suggestion: Suggestion) -> None:
        """Tell each decision what one treebank's rule file does about it."""
        for row in suggestion.findings:
            progress = Progress(
                treebank=name,
                words=row["words"],
                repaired=row["repaired"],
                rules=row["rules"],
                reason=row["reason"],
            )
            self.decisions[row["finding"]].repairs.append(progress)


def _add(rows: Rows, disagreement: Disagreement) -> None:
    for cell in disagreement.fields:
        rows[cell].append(disagreement.words)


def _size(rows: Rows) -> int:
    return sum(len(part) for parts in rows.values() for part in parts)


def _joined(rows: Rows) -> dict[str, Ints]:
    return {cell: np.concatenate(parts) for cell, parts in rows.items()}
