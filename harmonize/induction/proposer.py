"""Turn the comparisons of one stage into proposals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.comparison.choice import Cases, Choice, LexicalChoice, Replace
from harmonize.comparison.controls import Rejected, controlled, could_be_significant, evidence, mostly_paired
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.disputes import Comparison, Dispute
from harmonize.comparison.likeness import Verdicts
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Sites
from harmonize.comparison.twins import with_twins
from harmonize.induction.completion import complete
from harmonize.induction.exceptions import without_exceptions
from harmonize.induction.independence import standing_alone
from harmonize.induction.proposals import SOURCE, TARGET, Proposal, Refusal
from harmonize.induction.purity import pure_enough
from harmonize.induction.simplifying import simplified
from harmonize.induction.tables import table_proposals
from harmonize.treebank.arrays import Bools, Ints
from harmonize.treebank.ud_standard import BLANK

IN_SCOPE = 0.25  # of a rule's words; it may reach further than the finding that was voted on


@dataclass
class Proposer:
    comparisons: Sequence[Comparison]
    twins: Ints
    retagged: Bools  # for each word: an earlier rule changed its tag
    original: Mapping[type, Sites]  # by class of choice: its sites before this stage's first rules, if any
    say: Callable[[Choice[Any]], tuple[Bools, Bools]]  # `Target.say` for each of the source's words
    refusals: list[Refusal] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.verdicts = {
            each: with_twins(
                each.like_cases.verdicts(SOURCE, TARGET), each.sites, each.choice.anchors, self.twins, TARGET
            )
            for each in self.comparisons
        }

    def proposals(self) -> Iterator[Proposal]:
        for comparison, verdicts in self.verdicts.items():
            sites = comparison.sites
            covered, trusted = np.zeros(len(sites), bool), self.retagged.copy()
            # The source's sites come first, so their numbers index these two.
            in_scope, barred = (each[sites.words[verdicts.sites]] for each in self.say(comparison.choice))
            for dispute in self._disputes(comparison, verdicts, covered, in_scope):
                if min(in_scope[dispute.members].mean(), 1 / 2 - barred[dispute.members].mean()) < IN_SCOPE:
                    continue
                if _is_a_word_list(dispute):
                    trusted[sites.words[dispute.members]] = True
                elif proposal := self._from_context(dispute):
                    covered[dispute.members] = True
                    yield proposal
            if isinstance(comparison.choice, LexicalChoice):
                covered[verdicts.sites[~in_scope]] = True
                yield from table_proposals(comparison, comparison.choice, verdicts, covered, trusted)

    def _disputes(
        self, comparison: Comparison, verdicts: Verdicts, covered: Bools, in_scope: Bools
    ) -> Iterator[Dispute]:
        """Those that pass the controls. Sites that are ``covered`` by one are left out of the next."""
        choice, corpus, sites = comparison.choice, comparison.corpus, comparison.sites
        properties = [*choice.properties(corpus), *choice.source_properties(corpus)]
        for change, size in comparison.changes(verdicts.take(in_scope)).most_common():
            if size < comparison.settings.min_sites:
                break
            whole = comparison.dispute(change, verdicts, SOURCE, TARGET)
            whole = whole.take(~(covered[whole.members] & whole.confirmed))
            if not could_be_significant(whole):
                continue
            for part in whole.pure_parts(properties):
                if choice.needs_twins and not mostly_paired(part):
                    continue
                try:
                    yield pure_enough(without_exceptions(simplified(controlled(part), whole)))
                except Rejected as rejection:
                    self.refusals.append(Refusal(choice.column, sites.words[part.members], str(rejection)))

    def _from_context(self, dispute: Dispute) -> Proposal | None:
        sites, choice = dispute.sites, dispute.comparison.choice
        shielded = np.zeros(0, int)
        if original := self.original.get(type(choice)):
            dispute, shielded = standing_alone(dispute, original)
        pattern, words = PatternDraft(), sites.words[dispute.members]
        repair = choice.repair(pattern, dispute.change, Cases(sites, dispute.members, dispute.witnesses))
        if repair is None:
            self.refusals.append(
                Refusal(choice.column, words, "no single edit gives the target's annotation")
            )
            return None
        for condition in dispute.context:
            pattern.require(condition)
        repair = complete(repair, dispute, self.verdicts)
        where = choice.describe_context(dispute.context, sites.outcome_of(dispute.members[0]))
        positive = (each for each in dispute.context if not each.negated)
        return Proposal(
            choice,
            repair.name,
            [each.values[0] for each in positive if each.values[0] not in (BLANK, ABSENT, "yes", "no")],
            f"{repair.action}: {where if dispute.context or where != 'words' else 'everywhere'}.",
            pattern.data() | repair.edit,
            words,
            sites.words[dispute.witnesses] - sites.corpus.bounds[TARGET],
            {
                "matches": len(words),
                "confirmed": int(dispute.confirmed.sum()),
                "contradicted": int(dispute.denied.sum()),
                "target_cases": len(dispute.witnesses),
                "g": round(evidence(dispute)),
            },
            shielded=shielded,
        )


def _is_a_word_list(dispute: Dispute) -> bool:
    """Whether a lexical dispute says nothing more general than which words it concerns."""
    choice = dispute.comparison.choice
    if choice.kind == "lemma" and isinstance(dispute.change, Replace):
        return True  # it names the lemma itself
    conditions = [each for each in dispute.context if each.property != "word.upos"]
    lists = [each for each in conditions if each.property in ("word.form", "word.lemma")]
    others = [each for each in conditions if each not in lists and each.property not in choice.shown_by]
    names_words = any(not each.negated for each in lists)
    return choice.lexical and names_words and (choice.kind == "lemma" or not others)
