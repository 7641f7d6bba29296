"""Tell errors from true exceptions, among the cells that their like cases contradict.

A rival's lead says only how unusual a cell is. A slip leaves all else as it should be, so independent
witnesses speak against it: the same word elsewhere, and other words in the same context. A homograph or a
rare construction has only one of them against it, and differs from its like cases in other ways too.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.detection.audit.polls import Poll
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.votes import Counts, Votes
from harmonize.detection.audit.weighing import Contest
from harmonize.treebank.arrays import Floats, Ints, group


def scores(
    question: Question, polls: Sequence[Poll], contest: Contest, reasons: Ints, settings: AuditSettings
) -> Floats:
    """One for each contested site. ``reasons`` has the number of the poll that is each one's reason."""
    own = question.sites.outcomes.codes[contest.sites]
    everywhere = question.sites.outcomes.codes[question.audited]
    in_word = _share_in_word(polls, contest)
    log_odds = (
        contest.leads
        + _odds_in_context(polls, contest, own)
        + np.log(np.bincount(everywhere)[own])  # a slip falls on a common value; a rare one was looked for
        + _surprise(own, everywhere, settings.prior_sites)
        - _strangeness(question, polls, contest, reasons)
    )
    return (
        settings.odds_weight * log_odds
        + settings.same_word * in_word
        - settings.in_name * question.is_in_name(contest.sites)
        + question.bonus(contest.sites, contest.rivals, in_word, settings)
    )


def _share_in_word(polls: Sequence[Poll], contest: Contest) -> Floats:
    """How far the word has the rival elsewhere, from 0 to 1: the mean over all likenesses that name it.

    A likeness without cases counts as 0, so a word that was never seen in this use gets little.
    """
    counts: dict[Likeness, Ints] = defaultdict(lambda: np.zeros((2, len(contest.sites)), int))
    for poll in polls:
        if poll.is_of_same_word:
            counts[poll.likeness] += poll.votes.count(contest.sites, contest.rivals)
    return np.mean([agreeing / (total + 1) for agreeing, total in counts.values()], axis=0)


def _odds_in_context(polls: Sequence[Poll], contest: Contest, own: Ints) -> Floats:
    """The best log odds of the rival against the site's own outcome, among other words in such a context."""
    best = np.zeros(len(own))
    for poll in polls:
        if poll.is_of_context:
            for_rival, for_own = (poll.votes.count(contest.sites, each)[0] for each in (contest.rivals, own))
            best = np.maximum(best, np.log((for_rival + 0.5) / (for_own + 0.5)))
    return best


def _surprise(own: Ints, everywhere: Ints, prior_sites: float) -> Floats:
    """How seldom the other sites with each contested site's outcome are overruled, in nats.

    Like cases often overrule `parataxis`, and hardly ever `det`, so the latter is the greater surprise.
    An outcome that hardly any other site has, such as a mistyped label, takes the rate of all outcomes.
    """
    overruled, used = (np.bincount(codes)[own] - 1 for codes in (own, everywhere))
    usual_rate = len(own) / len(everywhere)
    return -np.log((overruled + prior_sites * usual_rate) / (used + prior_sites))


def _strangeness(question: Question, polls: Sequence[Poll], contest: Contest, reasons: Ints) -> Floats:
    """How unlike the surroundings of each site are to those of the cases that its reason counts, in nats."""
    surroundings = [question.cells(likeness) for likeness in question.surroundings]
    strangeness = np.zeros(len(reasons))
    for number, poll in enumerate(polls):
        if (chosen := reasons == number).any():
            strangeness[chosen] = _rarity(poll.votes, contest.take(chosen), surroundings)
    return strangeness


def _rarity(votes: Votes, contest: Contest, properties: Sequence[Ints]) -> Floats:
    """Summed over some properties, how much rarer a site's value is than a like case's, among like cases.

    Those are the voters in the site's cell that have the rival.
    """
    cases = votes.voters[np.isin(votes.cell[votes.voters], votes.cell[contest.sites])]
    cells = votes.cell[np.concatenate((cases, contest.sites))]
    outcomes = np.concatenate((votes.outcome[cases], contest.rivals))
    of_case, of_site = np.split(group(cells, outcomes)[0], [len(cases)])  # the number of a set of like cases
    rarity = np.zeros(len(of_site))
    for values in properties:
        counts = Counts(of_case, values[cases])
        sharing = counts.of(of_case, values[cases])  # for each like case, those that have its value
        usual = np.bincount(of_case, sharing)[of_site] / np.bincount(of_case)[of_site]
        rarity += np.log((usual + 1) / (counts.of(of_site, values[contest.sites]) + 1))
    return rarity
