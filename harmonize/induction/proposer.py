"""Turn the comparisons of one stage into proposals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.comparison.choice import Choice, LexicalChoice, Replace
from harmonize.comparison.controls import Rejected, controlled
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import Verdicts
from harmonize.comparison.parts import pure_parts
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.significance import could_be_significant, evidence
from harmonize.comparison.sites import Context, Sites
from harmonize.comparison.twins import with_twins
from harmonize.induction.completion import complete
from harmonize.induction.exceptions import without_exceptions
from harmonize.induction.independence import standing_alone
from harmonize.induction.proposals import SOURCE, TARGET, Proposal, Refusal, rows_in_target
from harmonize.induction.purity import pure_enough
from harmonize.induction.simplifying import simplified
from harmonize.induction.tables import table_proposals
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.ud_standard import BLANK

_SAY_NOTHING = (BLANK, ABSENT, "yes", "no")  # as values in a rule's name


@dataclass
class Proposer:
    comparisons: Sequence[Comparison]
    twins: Ints  # for each word, the row of its twin
    retagged: Bools  # for each word: an earlier rule changed its tag
    original: Mapping[type, Sites]  # by class of choice: its sites before this stage's first rules, if any
    say: Callable[[Choice[Any]], tuple[Bools, Bools]]  # `Target.say` for each of the source's words
    refusals: list[Refusal] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.verdicts: dict[Comparison, Verdicts] = {}
        for comparison in self.comparisons:
            by_like_cases = comparison.like_cases.verdicts(SOURCE, TARGET)
            sites, anchors = comparison.sites, comparison.choice.anchors
            self.verdicts[comparison] = with_twins(by_like_cases, sites, anchors, self.twins, TARGET)

    def proposals(self) -> Iterator[Proposal]:
        for comparison in self.comparisons:
            yield from self._proposals_of(comparison)

    def _proposals_of(self, comparison: Comparison) -> Iterator[Proposal]:
        """General rules first, and then tables for the words that those leave."""
        choice, sites = comparison.choice, comparison.sites
        verdicts = self.verdicts[comparison]
        covered = np.zeros(len(sites), bool)  # for each site: a general rule changes it
        trusted = self.retagged.copy()  # for each word: a table may list it without a test against chance

        # These two run over the source's sites. Those come first, so a site's number is its place.
        words = sites.words[verdicts.sites]
        in_scope, barred = (each[words] for each in self.say(choice))

        for dispute in self._disputes(comparison, covered, in_scope):
            # A rule may reach further than the finding that was voted on.
            is_asked_for = in_scope[dispute.members].mean() >= comparison.settings.fair_part
            is_allowed = barred[dispute.members].mean() <= comparison.settings.fair_part
            if not (is_asked_for and is_allowed):
                continue
            if _is_a_word_list(dispute):
                trusted[dispute.words] = True
            elif proposal := self._from_context(dispute):
                covered[dispute.members] = True
                yield proposal

        if isinstance(choice, LexicalChoice):
            is_open = in_scope & ~covered[verdicts.sites]
            yield from table_proposals(comparison, choice, verdicts, is_open, trusted)

    def _disputes(self, comparison: Comparison, covered: Bools, in_scope: Bools) -> Iterator[Dispute]:
        """Those that pass the controls. Sites that are ``covered`` by one are left out of the next."""
        verdicts = self.verdicts[comparison]
        changes = comparison.changes(verdicts.take(in_scope))
        for change, size in changes.most_common():
            if size < comparison.settings.min_sites:
                break
            whole = comparison.dispute(change, verdicts, SOURCE, TARGET)
            is_done = covered[whole.members] & whole.confirmed
            whole = whole.take(~is_done)
            if could_be_significant(whole):
                yield from self._parts_fit_for_rules(whole)

    def _parts_fit_for_rules(self, whole: Dispute) -> Iterator[Dispute]:
        choice, corpus = whole.choice, whole.sites.corpus
        properties = [*choice.properties(corpus), *choice.source_properties(corpus)]
        for part in pure_parts(whole, properties):
            if choice.needs_twins and not part.is_mostly_paired:
                continue
            try:
                dispute = controlled(part)
                dispute = simplified(dispute, whole)
                dispute = without_exceptions(dispute)
                yield pure_enough(dispute)
            except Rejected as rejection:
                self._refuse(part, str(rejection))

    def _from_context(self, dispute: Dispute) -> Proposal | None:
        choice = dispute.choice
        shielded = np.zeros(0, int)
        if original := self.original.get(type(choice)):
            dispute, shielded = standing_alone(dispute, original)

        pattern = PatternDraft()
        repair = choice.repair(pattern, dispute.change, dispute.cases)
        if repair is None:
            self._refuse(dispute, "no single edit gives the target's annotation")
            return None
        for condition in dispute.context:
            pattern.require(condition)
        repair = complete(repair, dispute, self.verdicts)

        sites = dispute.sites
        return Proposal(
            choice,
            name=repair.name,
            details=_details(dispute.context),
            description=f"{repair.action}: {_where(dispute)}.",
            body=pattern.data() | repair.edit,
            words=dispute.words,
            witnesses=rows_in_target(sites, dispute.witnesses),
            evidence=_counts(dispute),
            shielded=shielded,
        )

    def _refuse(self, dispute: Dispute, reason: str) -> None:
        self.refusals.append(Refusal(dispute.choice.column, dispute.words, reason))


def _details(context: Context) -> list[str]:
    """The first value of each condition that asks for something."""
    first_values = (each.values[0] for each in context if not each.negated)
    return [value for value in first_values if value not in _SAY_NOTHING]


def _where(dispute: Dispute) -> str:
    outcome = dispute.sites.outcome_of(dispute.members[0])
    where = dispute.choice.describe_context(dispute.context, outcome)
    return "everywhere" if where == "words" and not dispute.context else where


def _counts(dispute: Dispute) -> dict[str, int]:
    return {
        "matches": len(dispute.members),
        "confirmed": len(dispute.confirmed_members),
        "contradicted": int(dispute.denied.sum()),
        "target_cases": len(dispute.witnesses),
        "g": round(evidence(dispute)),
    }


def _is_a_word_list(dispute: Dispute) -> bool:
    """Whether a lexical dispute says nothing more general than which words it concerns."""
    choice = dispute.choice
    if not choice.lexical:
        return False
    own_word = ("word.form", "word.lemma")
    names_words = any(each.property in own_word and not each.negated for each in dispute.context)
    if choice.kind == "lemma":
        return names_words or isinstance(dispute.change, Replace)  # that change names the lemma itself
    about_the_word = {*own_word, "word.upos", *choice.shown_by}
    return names_words and all(each.property in about_the_word for each in dispute.context)
