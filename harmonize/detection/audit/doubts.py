"""Put one question to the whole treebank, and keep the cells that their like cases contradict."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.detection.audit.polls import Poll, polls_of
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.reasons import like_cases, likeness_texts
from harmonize.detection.audit.scores import scores
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.votes import Votes
from harmonize.detection.audit.weighing import Contest, weigh
from harmonize.treebank.arrays import Floats

WORD_PREFERENCE = 3  # nats. Cases of the same word make the reason that is easiest to check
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


class Inquiry:
    def __init__(self, question: Question, settings: AuditSettings) -> None:
        self.question, self.settings = question, settings
        self.polls = list(polls_of(question))
        self.contest = weigh(question, [poll.votes for poll in self.polls], settings)
        self.is_doubted = np.zeros(len(question.sites), bool)
        self.is_doubted[self.contest.sites] = True

    def doubts(self) -> Iterator[Doubt]:
        """Those that are strong enough, and have a reason which a person can check."""
        if not len(self.contest.sites):
            return
        clarity = np.array([self._clarity(poll) for poll in self.polls])
        reasons = np.where(clarity.max(axis=0) > 0, clarity.argmax(axis=0), NO_POLL)
        site_scores = scores(self.question, self.polls, self.contest, reasons, self.settings)
        for number, poll in enumerate(self.polls):
            if (chosen := (reasons == number) & (site_scores >= self.settings.min_score)).any():
                yield from self._explained(poll, self.contest.take(chosen), site_scores[chosen])

    def _clarity(self, poll: Poll) -> Floats:
        """How well a poll would serve as each site's reason; 0 if not at all."""
        agreeing, total = poll.votes.count(self.contest.sites, self.contest.rivals)
        odds = np.log((agreeing + 1) / (total - agreeing + 1))
        convinces = (agreeing > 0) & (agreeing >= self.settings.min_reason * total)
        return convinces * (odds + WORD_PREFERENCE * poll.is_of_same_word)

    def _explained(self, poll: Poll, contest: Contest, site_scores: Floats) -> Iterator[Doubt]:
        question, votes, (sites, rivals, _) = self.question, poll.votes, contest
        cases = question.audited if votes.is_own else question.of_siblings
        # The reason counts every case, copied or not, so that a search finds as many.
        agreeing, total = Votes(votes.cell, votes.outcome, cases, votes.is_own).count(sites, rivals)
        examples = like_cases(question, votes.cell, cases, sites, rivals, self.is_doubted)
        alike, proposed = likeness_texts(question, poll.likeness, sites), question.values(sites, rivals)
        parser_agrees, rows = question.parser_agrees(sites, rivals), question.sites.words
        forms = question.sites.column("word.form", sites).texts()
        places = question.places(sites)
        where = "" if votes.is_own else " in siblings"
        for n, (site, rival) in enumerate(zip(sites.tolist(), rivals.tolist(), strict=True)):
            does = question.describe(rival, forms[n] if poll.is_of_same_word else "")
            reason = f"{agreeing[n]:,} of {total[n]:,} like cases{where} {does} ({alike[n]})"
            yield Doubt(
                row=int(rows[site]),
                field=question.field,
                proposed=proposed[n],
                score=float(site_scores[n]),
                reason=f"{reason}, and a parser agrees" if parser_agrees[n] else reason,
                like_row=int(rows[examples[n]]),
                mistake=(question.field, places[n], int(votes.outcome[site]), rival),
            )
