"""Find the simplest contexts that hold the disputed sites and leave out the agreed ones.

A context grows by one condition at a time (conditions.py), and then loses those that it does not need.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from harmonize.comparison.conditions import Candidates, ConditionSearch, Split
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.treebank.arrays import Bools, Floats, Ints, factorize


def find_contexts(
    sites: Sites, chosen: Ints, weights: Floats, properties: Sequence[Property], settings: Settings
) -> Iterator[Context]:
    """One pure context after another, each for disputed sites that the earlier ones left.

    ``weights`` is each chosen site's weight as evidence: positive if it is disputed, negative if agreed.
    """
    is_disputed = weights > 0
    exceptions, total = -weights[~is_disputed].sum(), abs(weights).sum()
    is_pure = exceptions <= settings.slips * total
    if is_pure and exceptions <= settings.condition_cost / 2:  # too few to pay for any condition
        if is_disputed.any():
            yield ()
        return
    if is_disputed.sum() < settings.min_sites:
        return
    search = ConditionSearch(sites, chosen, weights, properties, settings)
    left = np.ones(len(chosen), bool)  # for each chosen site: no context has it yet
    while (left & is_disputed).sum() >= settings.min_sites:
        splits = _next_context(search, left)
        if splits is None:
            return
        yield narrowed((), (split.condition for split in splits))
        left &= ~_all_hold(left, splits)


def _next_context(search: ConditionSearch, sites: Bools) -> list[Split] | None:
    first_steps = search.candidates(sites)
    splits = _grow(search, sites, first_steps)
    if search.purity(_all_hold(sites, splits)) >= search.settings.purity:
        return _prune(search, sites, splits)
    # No kind of word is pure, but a few words may be.
    words = first_steps.best(words_only=True) if first_steps else None
    return [words] if words and search.purity(sites & words.holds) >= search.settings.purity else None


def _grow(search: ConditionSearch, sites: Bools, candidates: Candidates | None) -> list[Split]:
    splits: list[Split] = []
    while candidates and (split := candidates.best()):
        splits.append(split)
        if len(splits) == search.settings.max_conditions:
            break
        candidates = search.candidates(_all_hold(sites, splits))
    return splits


def _prune(search: ConditionSearch, sites: Bools, splits: list[Split]) -> list[Split]:
    """Drop the conditions that later ones made idle, and those that only shave off slips."""
    for split in list(splits):
        others = [other for other in splits if other is not split]
        wider = _all_hold(sites, others)
        is_exception = search.purity(wider & ~split.holds) < search.settings.exception
        if not is_exception and search.purity(wider) >= search.settings.purity:
            splits = others
    return splits


def _all_hold(sites: Bools, splits: Sequence[Split]) -> Bools:
    for split in splits:
        sites = sites & split.holds
    return sites


def separating_context(
    sites: Sites, inside: Ints, outside: Ints, role: str, properties: Sequence[Property], settings: Settings
) -> Context:
    """A context for some sites that leaves out others. If there is none, the empty context.

    The sites with one form in the role weigh the root of their number, so no frequent word decides alone.
    """
    chosen = np.concatenate((inside, outside))
    peers = factorize(sites.column(f"{role}.form", chosen).codes)[0]
    weights = 1 / np.sqrt(np.bincount(peers)[peers])
    weights[len(inside) :] *= -1
    return next(find_contexts(sites, chosen, weights, properties, settings), ())


def narrowed(context: Context, conditions: Iterable[Condition]) -> Context:
    """A context with further conditions, and still only one for each property."""
    by_property = {condition.property: condition for condition in context}
    for new in conditions:
        old = by_property.get(new.property)
        by_property[new.property] = _both(old, new) if old else new
    return tuple(by_property.values())


def _both(old: Condition, new: Condition) -> Condition:
    """Two conditions on one property as one. If no value meets both, the first positive one stands."""
    if old.negated and new.negated:
        return Condition(new.property, tuple(dict.fromkeys(old.values + new.values)), negated=True)
    positive, other = (new, old) if old.negated else (old, new)
    values = tuple(value for value in positive.values if (value in other.values) != other.negated)
    return Condition(new.property, values or positive.values)
