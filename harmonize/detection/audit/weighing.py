"""Learn how much each likeness is worth in this treebank, and weigh every site's outcome against its rivals.

A *candidate* is a site with an outcome: its own, or a rival that some of its like cases have. Its
*signs* are numbers that speak for it: two for each likeness, and the question's hints. Their weights
are those that best predict the treebank's own annotation, by conditional logistic regression. No sign
counts the site itself, so the fit does not learn the slips.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.votes import NO_RIVAL, Votes
from harmonize.treebank.arrays import Bools, Floats, Ints, best_per_group, distinct, run_starts

BLOCK = 50_000  # candidates whose signs are in memory at once
MAX_STEPS = 15  # of Newton's method, which usually needs six
SETTLED = 0.01  # nats over all sites; a step that promises less is not taken
MAX_HALVINGS = 30  # of a step that overshoots


class Contest(NamedTuple):
    """The sites whose best rival beats their own outcome. The arrays run parallel."""

    sites: Ints
    rivals: Ints
    leads: Floats  # the log odds of the rival against the site's own outcome

    def take(self, chosen: Bools) -> "Contest":
        return Contest(*(array[chosen] for array in self))


class Fit(NamedTuple):
    weights: Floats  # one for each sign
    curvature: Floats  # of the loss at those weights: a row and a column for each sign


def weigh(question: Question, votes: Sequence[Votes], settings: AuditSettings) -> Contest:
    sites, outcomes = _candidates(question, votes, question.audited, settings.rival_share)
    if not len(sites):
        return Contest(sites, outcomes, np.zeros(0))
    fitted_sites, fitted_outcomes = _fitting_sample(question, votes, sites, outcomes, settings)
    own = question.sites.outcomes.codes
    fit = _fit(
        _signs(question, votes, fitted_sites, fitted_outcomes),
        fitted_sites,
        is_own=fitted_outcomes == own[fitted_sites],
        even=1 / len(question.likenesses),
        firmness=settings.even_weights,
    )
    strength = np.concatenate(
        [_signs(question, votes, sites[block], outcomes[block]) @ fit.weights for block in _blocks(sites)]
    )

    is_own, is_first = outcomes == own[sites], run_starts(sites)
    best = best_per_group(is_first.cumsum() - 1, np.where(is_own, -np.inf, strength))
    contest = Contest(sites[best], outcomes[best], strength[best] - strength[is_own])
    chances = np.exp(strength[best] - np.logaddexp.reduceat(strength, is_first.nonzero()[0]))
    was_fitted = np.isin(contest.sites, fitted_sites)
    contest.leads[was_fitted] += _own_pull(
        question, votes, fit, contest.take(was_fitted), chances[was_fitted]
    )
    return contest.take(contest.leads > 0)


def _blocks(sites: Ints) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, len(sites), BLOCK))


def _own_pull(
    question: Question, votes: Sequence[Votes], fit: Fit, contest: Contest, chances: Floats
) -> Floats:
    """How much greater each lead would be, with its site left out of the fit. ``chances`` are the rivals'.

    Where few sites are like it, a slip bends the weights until it looks right. This takes one step of
    Newton's method back, as in Pregibon's diagnostics for logistic regression.
    """
    sites, rivals, leads = contest
    if not len(sites):
        return leads
    own = question.sites.outcomes.codes[sites]
    gaps = _signs(question, votes, sites, rivals) - _signs(question, votes, sites, own)
    slack = (gaps @ np.linalg.inv(fit.curvature) * gaps).sum(axis=1)  # the variance of each lead
    leverage = slack * chances * np.exp(-np.logaddexp(0, leads))  # below 1, as the site is in the curvature
    return slack * chances / (1 - leverage)


def _fitting_sample(
    question: Question, votes: Sequence[Votes], sites: Ints, outcomes: Ints, settings: AuditSettings
) -> tuple[Ints, Ints]:
    """Some of these candidates, and those of some sites whose like cases nearly all agree with them.

    In a very regular column only the slips have a rival. Alone, they would teach that like cases mislead.
    """
    contested = distinct(sites)
    in_sample = np.isin(sites, _thinned(contested, settings.fitted_sites))
    plain = _thinned(np.setdiff1d(question.audited, contested, assume_unique=True), settings.plain_sites)
    plain_sites, plain_outcomes = _candidates(question, votes, plain, least_share=0)
    return np.append(sites[in_sample], plain_sites), np.append(outcomes[in_sample], plain_outcomes)


def _thinned(sites: Ints, most: int) -> Ints:
    return sites[:: len(sites) // (most + 1) + 1][:most]


def _candidates(
    question: Question, votes: Sequence[Votes], sites: Ints, least_share: float
) -> tuple[Ints, Ints]:
    """In the order of the sites, of which only those with a rival are kept."""
    own, width = question.sites.outcomes.codes, len(question.sites.outcomes.values)
    keys = []
    for each in votes:
        rivals = each.rivals(sites, least_share)
        keys.append((sites * width + rivals)[rivals != NO_RIVAL])
    rival_keys = distinct(np.concatenate(keys))
    rival_keys = rival_keys[question.is_possible(*np.divmod(rival_keys, width))]
    contested = distinct(rival_keys // width)
    return np.divmod(np.sort(np.concatenate((rival_keys, contested * width + own[contested]))), width)


def _signs(question: Question, votes: Sequence[Votes], sites: Ints, outcomes: Ints) -> Floats:
    """A row for each candidate."""
    columns = []
    for each in votes:
        agreeing, total = each.count(sites, outcomes)
        # The first like case says most, and each further one less. Both signs are about 1 for one case.
        columns += [np.log1p(2 * agreeing), 2 * agreeing / (total + 1)]
    return np.array([*columns, *question.hints(sites, outcomes)], float).T


def _fit(signs: Floats, sites: Ints, is_own: Bools, even: float, firmness: float) -> Fit:
    """The weights that make the sites' own outcomes likeliest, each drawn towards ``even``."""
    is_first = run_starts(sites)
    starts, site_number = is_first.nonzero()[0], is_first.cumsum() - 1

    def log_chances(weights: Floats) -> Floats:
        strength = signs @ weights
        return strength - np.logaddexp.reduceat(strength, starts)[site_number]

    def loss(weights: Floats) -> float:
        return float(firmness / 2 * ((weights - even) ** 2).sum() - log_chances(weights)[is_own].sum())

    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        """The loss's downward slope, and its curvature."""
        chances = np.exp(log_chances(weights))
        weighted = signs * chances[:, None]
        expected = np.add.reduceat(weighted, starts)  # each site's signs, averaged over its candidates
        slope = signs.T @ (is_own - chances) - firmness * (weights - even)
        return slope, weighted.T @ signs - expected.T @ expected + firmness * np.eye(len(weights))

    weights = np.full(signs.shape[1], even)
    slope, curvature = derivatives(weights)
    for _ in range(MAX_STEPS):
        step, before = np.linalg.solve(curvature, slope), loss(weights)
        if slope @ step < SETTLED:
            break
        for _ in range(MAX_HALVINGS):
            if loss(weights + step) <= before:
                break
            step /= 2
        weights = weights + step
        slope, curvature = derivatives(weights)
    return Fit(weights, curvature)
