"""Put one question to the whole treebank, and keep the cells that their like cases contradict."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.reasons import like_cases, likeness_texts
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.votes import Votes
from harmonize.detection.audit.weighing import Contest, weigh
from harmonize.treebank.arrays import Floats, Ints, group

SAME_WORD = {"word.form", "word.lowercase"}  # a likeness with one of these compares a word with itself
NO_POLL = -1


@dataclass(frozen=True)
class Doubt:
    """Another value for one field of one word."""

    row: int
    field: str  # a column, or one feature as in `feats.Case`
    proposed: str
    score: float
    reason: str
    like_row: int  # one of the like cases that the reason counts
    mistake: tuple[object, ...]  # equal for the repeats of one mistake

    @property
    def column(self) -> str:
        return self.field.partition(".")[0]


class Poll(NamedTuple):
    likeness: Likeness
    votes: Votes

    @property
    def is_of_same_word(self) -> bool:
        return not SAME_WORD.isdisjoint(self.likeness)


class Inquiry:
    def __init__(self, question: Question, settings: AuditSettings) -> None:
        self.question, self.settings = question, settings
        self.polls = list(_polls(question))
        self.contest = weigh(question, [poll.votes for poll in self.polls], settings)
        self.is_doubted = np.zeros(len(question.sites), bool)
        self.is_doubted[self.contest.sites] = True

    def doubts(self, least_score: float) -> Iterator[Doubt]:
        """Those that have a reason which a person can check."""
        if not len(self.contest.sites):
            return
        scores = self._scores()
        contest, scores = self.contest.take(scores >= least_score), scores[scores >= least_score]
        clarity = np.array([self._clarity(poll, contest) for poll in self.polls])
        clearest = np.where(clarity.max(axis=0) > 0, clarity.argmax(axis=0), NO_POLL)
        for number, poll in enumerate(self.polls):
            chosen = clearest == number
            scores[chosen] -= self._weakness(poll, contest.take(chosen))
            chosen &= scores >= least_score
            if chosen.any():
                yield from self._explained(poll, contest.take(chosen), scores[chosen])

    def _scores(self) -> Floats:
        """A lead says how unusual a cell is. The other terms tell errors from true exceptions."""
        question, settings, (sites, rivals, leads) = self.question, self.settings, self.contest
        own = question.sites.outcomes.codes[sites]
        elsewhere = settings.same_word * self._share_in_word(rivals)
        habit = settings.own_habit * self._share_in_word(own)
        return leads + self._surprise(own) + elsewhere - habit + question.bonus(sites, rivals, settings)

    def _surprise(self, own: Ints) -> Floats:
        """For each contested site, how seldom the other sites with its outcome are overruled.

        Like cases often overrule `parataxis`, and hardly ever `det`, so the latter is the greater surprise.
        An outcome that hardly any other site has, such as a mistyped label, takes the rate of all outcomes.
        """
        everywhere = self.question.sites.outcomes.codes[self.question.audited]
        overruled, used = (np.bincount(codes)[own] - 1 for codes in (own, everywhere))
        usual_rate, prior = len(own) / len(everywhere), self.settings.prior_sites
        return -np.log((overruled + prior * usual_rate) / (used + prior))

    def _share_in_word(self, outcomes: Ints) -> Floats:
        """For each contested site, the largest share of an outcome among like cases of the same word."""
        needed = set(self.question.tells_homographs)
        polls = (poll for poll in self.polls if poll.is_of_same_word and needed <= set(poll.likeness))
        counts = (poll.votes.count(self.contest.sites, outcomes) for poll in polls)
        return np.max([agreeing / (total + 1) for agreeing, total in counts], axis=0)

    def _clarity(self, poll: Poll, contest: Contest) -> Floats:
        """How well a poll would serve as each site's reason; 0 if not at all."""
        agreeing, total = poll.votes.count(contest.sites, contest.rivals)
        odds = np.log((agreeing + 1) / (total - agreeing + 1))
        convinces = (agreeing > 0) & (agreeing >= self.settings.min_reason * total)
        return convinces * (odds + self.settings.same_word * poll.is_of_same_word)

    def _weakness(self, poll: Poll, contest: Contest) -> Floats:
        """What to take off each score for the reason that this poll gives, which is the best there is."""
        settings = self.settings
        agreeing, total = poll.votes.count(contest.sites, contest.rivals)
        # One case of the same word says much about its lemma or label, but little about where it attaches.
        one_is_enough = poll.is_of_same_word and self.question.column != "head"
        is_thin = (agreeing < settings.few_cases) & (not one_is_enough)
        return settings.dissent * (1 - agreeing / total) + settings.thin_reason * is_thin

    def _explained(self, poll: Poll, contest: Contest, scores: Floats) -> Iterator[Doubt]:
        question, votes, (sites, rivals, _) = self.question, poll.votes, contest
        cases = question.audited if votes.is_own else question.of_siblings
        # The reason counts every case, copied or not, so that a search finds as many.
        agreeing, total = Votes(votes.cell, votes.outcome, cases, votes.is_own).count(sites, rivals)
        examples = like_cases(question, votes.cell, cases, sites, rivals, self.is_doubted)
        alike, proposed = likeness_texts(question, poll.likeness, sites), question.values(sites, rivals)
        parser_agrees, rows = question.parser_agrees(sites, rivals), question.sites.words
        forms = question.sites.column("word.form", sites).texts()
        places = list(
            zip(*(question.sites.column(name, sites).texts() for name in question.same_mistake), strict=True)
        )
        where = "" if votes.is_own else " in siblings"
        for n, (site, rival) in enumerate(zip(sites.tolist(), rivals.tolist(), strict=True)):
            does = question.describe(rival, forms[n] if poll.is_of_same_word else "")
            reason = f"{agreeing[n]:,} of {total[n]:,} like cases{where} {does} ({alike[n]})"
            yield Doubt(
                row=int(rows[site]),
                field=question.field,
                proposed=proposed[n],
                score=float(scores[n]),
                reason=f"{reason}, and a parser agrees" if parser_agrees[n] else reason,
                like_row=int(rows[examples[n]]),
                mistake=(question.field, places[n], int(votes.outcome[site]), rival),
            )


def _polls(question: Question) -> Iterator[Poll]:
    sites = question.sites
    around = (sites.column(f"{role}.form").codes for role in ("word", "previous", "next", "head"))
    is_blanked = sites.corpus.blanked[sites.group]  # then the forms show no copies
    phrase = group(*around, is_blanked * np.arange(len(sites)))[0]
    for likeness in question.likenesses:
        cell = question.cells(likeness)
        for voters, is_own in ((question.audited, True), (question.of_siblings, False)):
            if len(voters):
                yield Poll(
                    likeness, Votes.once_per_phrase(cell, sites.outcomes.codes, voters, phrase, is_own)
                )
