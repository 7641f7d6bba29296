"""Are a dispute's sites the same construction as the target's witnesses, or do they only share a cell?"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.sites import Condition, Property
from harmonize.treebank.arrays import Bools, Floats, Ints

SAMPLE = 300  # sites a side: enough to know a share within a few percent
SMALL_PART = 0.05  # of a dispute: less than this is not worth a condition


def _both_sides(dispute: Dispute) -> list[Ints]:
    """A sample of the dispute's independent members, and one of its witnesses."""
    sides = []
    for cases in (dispute.members, dispute.witnesses):
        independent = dispute.sites.independent[cases]
        cases = cases[independent] if independent.any() else cases
        sides.append(cases[:: len(cases) // SAMPLE + 1])
    return sides


def _shares(dispute: Dispute, property: Property, cases: Ints) -> Floats:
    column = dispute.sites.column(property, cases)
    return np.bincount(column.codes, minlength=len(column.values)) / len(cases)


def unlike_dependents(dispute: Dispute) -> str:
    """A change adds no dependents and removes none, so both sides must have the same kinds.

    Subjects beside a copula are not its predicates: a predicate has a subject of its own.
    """
    corpus, settings = dispute.sites.corpus, dispute.comparison.settings
    relations = corpus["udeprel"].values
    overall = corpus.counts("udeprel")[[dispute.source, dispute.target]]
    overall = overall / overall.sum(axis=1, keepdims=True)
    # A relation that the two groups use very differently tells nothing. The last column is "any".
    telling = overall.min(axis=0) * settings.genre_factor >= overall.max(axis=0)
    telling &= [relation != "punct" for relation in relations]
    telling[-1] = True
    ours, theirs = (_has_dependents(dispute, cases).mean(axis=0) for cases in _both_sides(dispute))
    factor = settings.genre_factor
    unmatched = np.maximum.reduce(
        [ours - factor * theirs, theirs - factor * ours, 1 - ours - factor * (1 - theirs)]
    )
    worst = int((unmatched * telling).argmax())
    if unmatched[worst] <= settings.unmatched or not telling[worst]:
        return ""
    kind = f"{relations[worst]} dependent".strip()
    return f"{theirs[worst]:.0%} of them have a {kind}, against {ours[worst]:.0%}"


def _has_dependents(dispute: Dispute, cases: Ints) -> Bools:
    """A row for each case, a column for each relation: whether the choice's anchors have such a dependent."""
    table, relation = dispute.sites.corpus.table, dispute.sites.corpus["udeprel"]
    anchors = [dispute.sites.rows(role, cases) for role in dispute.comparison.choice.anchors]
    sentences = table.sentence[anchors[0]]
    words = table.rows_of(sentences)
    case = np.arange(len(cases)).repeat(table.lengths[sentences])
    below = np.logical_or.reduce([table.parent[words] == anchor[case] for anchor in anchors])
    below &= np.logical_and.reduce([words != anchor[case] for anchor in anchors])
    has = np.zeros((len(cases), len(relation.values)), bool)
    has[case[below], relation.codes[words[below]]] = True
    has[:, -1] = has[:, [name not in ("punct", "fixed") for name in relation.values]].any(axis=1)
    return has


def unlike_neighbours(dispute: Dispute) -> str:
    """Two uses of one spelling stand among different words."""
    settings, sides = dispute.comparison.settings, _both_sides(dispute)
    for role in ("previous", "next") if dispute.comparison.choice.anchors == ("word",) else ():
        ours, theirs = (_shares(dispute, f"{role}.upos", cases) for cases in sides)
        if np.minimum(ours, settings.genre_factor * theirs).sum() < settings.unmatched + 0.1:
            return f"the {role} word has other tags"
    return ""


def unshown_part(dispute: Dispute) -> Condition | None:
    """A condition that leaves out the largest kind of site which the witnesses all but lack."""
    sites, settings = dispute.sites, dispute.comparison.settings
    choice = dispute.comparison.choice
    ours, theirs = _both_sides(dispute)
    form = f"{choice.anchors[0]}.form"
    same_word_shown = np.isin(sites.column(form, ours).codes, sites.column(form, dispute.witnesses).codes)
    if same_word_shown.all():
        return None
    largest, exclusion = 0.0, None
    for name in choice.properties(sites.corpus):
        if name.endswith((*LEXICAL, "ending", "xpos")):
            continue
        here, there = (_shares(dispute, name, cases) for cases in (ours, theirs))
        expected = here * min(len(ours), len(theirs))
        missing = (here >= SMALL_PART) & (expected >= settings.min_expected) & (there <= here / 10)
        if not missing.any():
            continue
        # Where the very same words are witnesses, the property differs by a convention of its own.
        column = sites.column(name, ours)
        missing &= 2 * np.bincount(column.codes, same_word_shown, len(here)) < here * len(ours)
        missing &= _used_alike(dispute, name, ours, theirs)
        if here[missing].sum() > largest:
            largest = here[missing].sum()
            exclusion = Condition(
                name, tuple(column.values[code] for code in missing.nonzero()[0]), negated=True
            )
    return exclusion


def _used_alike(dispute: Dispute, property: Property, ours: Ints, theirs: Ints) -> Bools | bool:
    """For each value of a feature or dependent: whether the target has it with such words elsewhere."""
    role, _, attribute = property.partition(".")
    if not attribute.startswith(("feats.", "has.", "shape")):
        return True
    corpus, rates = dispute.sites.corpus, []
    for group, cases in ((dispute.source, ours), (dispute.target, theirs)):
        words = slice(*corpus.bounds[group : group + 2])
        usual_tag = np.bincount(dispute.sites.column(f"{role}.upos", cases).codes).argmax()
        values = corpus[attribute].codes[words][corpus["upos"].codes[words] == usual_tag]
        rates.append(np.bincount(values, minlength=len(corpus[attribute].values)) / max(len(values), 1))
    same_scheme = np.minimum(*rates).sum() > 0.6
    return same_scheme & (rates[1] * dispute.comparison.settings.genre_factor >= rates[0])
