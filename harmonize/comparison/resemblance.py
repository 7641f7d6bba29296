"""Are a dispute's sites the same construction as the target's witnesses, or do they only share a cell?"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sampling import thinned
from harmonize.comparison.sites import Condition, Property
from harmonize.comparison.values import Values
from harmonize.treebank.arrays import Bools, Floats, Ints, present

SAMPLE = 300  # sites a side: enough to know a share within a few percent
_ANY = -1  # the last value of a column is that of no word, so its place can stand for "any relation"


def _both_sides(dispute: Dispute) -> list[Ints]:
    """A sample of the dispute's independent members, and one of its witnesses."""
    sides = []
    for cases in (dispute.members, dispute.witnesses):
        independent = dispute.sites.independent[cases]
        cases = cases[independent] if independent.any() else cases
        sides.append(thinned(cases, SAMPLE))
    return sides


def unlike_dependents(dispute: Dispute) -> str:
    """A change adds no dependents and removes none, so both sides must have the same kinds.

    Subjects beside a copula are not its predicates: a predicate has a subject of its own.
    Returns the largest difference in words, if it is too large.
    """
    factor = dispute.settings.genre_factor
    # For each relation, the share of each side's cases with such a dependent.
    ours, theirs = (_has_dependents(dispute, cases).mean(axis=0) for cases in _both_sides(dispute))
    only_we_have = ours - factor * theirs
    only_they_have = theirs - factor * ours
    only_we_lack = 1 - ours - factor * (1 - theirs)
    unmatched = np.maximum.reduce([only_we_have, only_they_have, only_we_lack]) * _telling_relations(dispute)
    worst = int(unmatched.argmax())
    if unmatched[worst] <= dispute.settings.unmatched:
        return ""
    kind = f"{dispute.sites.corpus['udeprel'].values[worst]} dependent".strip()
    return f"{theirs[worst]:.0%} of them have a {kind}, against {ours[worst]:.0%}"


def _telling_relations(dispute: Dispute) -> Bools:
    """For each relation: whether both groups use it about as often. One that they do not tells nothing."""
    corpus = dispute.sites.corpus
    counts = corpus.counts("udeprel")[[dispute.source, dispute.target]]
    shares = counts / counts.sum(axis=1, keepdims=True)
    telling = shares.min(axis=0) * dispute.settings.genre_factor >= shares.max(axis=0)
    telling &= [relation != "punct" for relation in corpus["udeprel"].values]
    telling[_ANY] = True
    return telling


def _has_dependents(dispute: Dispute, cases: Ints) -> Bools:
    """A row for each case, a column for each relation: whether the choice's anchors have such a dependent."""
    table, relation = dispute.sites.corpus.table, dispute.sites.corpus["udeprel"]
    anchors = [dispute.sites.rows(role, cases) for role in dispute.choice.anchors]
    sentences = table.sentence[anchors[0]]
    words = table.rows_of(sentences)
    case = np.arange(len(cases)).repeat(table.lengths[sentences])  # for each of those words
    below = np.logical_or.reduce([table.parent[words] == anchor[case] for anchor in anchors])
    below &= np.logical_and.reduce([words != anchor[case] for anchor in anchors])
    has = np.zeros((len(cases), len(relation.values)), bool)
    has[case[below], relation.codes[words[below]]] = True
    # The further words of a fixed expression are part of the word, and do not make it a phrase.
    has[:, _ANY] = has[:, [name not in ("punct", "fixed") for name in relation.values]].any(axis=1)
    return has


def unlike_neighbours(dispute: Dispute) -> str:
    """Two uses of one spelling stand among different words. Returns the difference in words, if any."""
    if dispute.choice.anchors != ("word",):
        return ""
    settings, sides = dispute.settings, _both_sides(dispute)
    for role in ("previous", "next"):
        ours, theirs = (dispute.sites.count(f"{role}.upos", cases) / len(cases) for cases in sides)
        matched = np.minimum(ours, settings.genre_factor * theirs).sum()
        if matched < settings.matched_neighbours:
            return f"the {role} word has other tags"
    return ""


def unshown_part(dispute: Dispute) -> Condition | None:
    """A condition that leaves out the largest kind of site which the witnesses all but lack."""
    sites, choice, settings = dispute.sites, dispute.choice, dispute.settings
    ours, theirs = _both_sides(dispute)
    form = f"{choice.anchors[0]}.form"
    same_word_shown = np.isin(sites.column(form, ours).codes, sites.column(form, dispute.witnesses).codes)
    if same_word_shown.all():
        return None
    kinds = [
        name for name in choice.properties(sites.corpus) if not name.endswith((*LEXICAL, "ending", "xpos"))
    ]
    values = Values(sites, np.concatenate((ours, theirs)), kinds)

    # These arrays run over the values of all those properties.
    our_count = values.count(np.arange(len(ours)))
    our_share = our_count / len(ours)
    their_share = values.count(len(ours) + np.arange(len(theirs))) / len(theirs)
    expected = our_share * min(len(ours), len(theirs))
    is_common = (our_share >= settings.negligible) & (expected >= settings.min_expected)
    is_missing = is_common & (their_share <= settings.slips * our_share)
    # Where the very same words are witnesses, the property differs by a convention of its own.
    is_missing &= values.count(same_word_shown.nonzero()[0]) < our_count / 2

    largest, exclusion = 0.0, None
    for number in present(values.property[is_missing]).tolist():
        span, property = values.span(number), values.properties[number]
        is_used_alike = _used_alike(dispute, property, ours, theirs).take(values.codes[span])
        missing = (is_missing[span] & is_used_alike).nonzero()[0]
        if (size := our_share[span][missing].sum()) > largest:
            largest, exclusion = size, Condition(property, values.texts(number, missing), negated=True)
    return exclusion


def _used_alike(dispute: Dispute, property: Property, ours: Ints, theirs: Ints) -> Bools:
    """For each value of a property: whether the target has it with such words elsewhere.

    Only features, dependents and shapes can fail this, since a scheme may lack them.
    """
    sites, corpus = dispute.sites, dispute.sites.corpus
    role, _, attribute = property.partition(".")
    if not attribute.startswith(("feats.", "has.", "shape")):
        return np.ones(len(sites.column(property, ours).values), bool)

    def shares_with_the_usual_tag(group: int, cases: Ints) -> Floats:
        usual_tag = sites.count(f"{role}.upos", cases).argmax()
        counts = corpus.counts_by_tag(attribute)[group, usual_tag]
        return counts / max(counts.sum(), 1)

    our_share = shares_with_the_usual_tag(dispute.source, ours)
    their_share = shares_with_the_usual_tag(dispute.target, theirs)
    overlap = np.minimum(our_share, their_share).sum()
    is_same_scheme = overlap > dispute.settings.same_scheme
    return is_same_scheme & (their_share * dispute.settings.genre_factor >= our_share)
