"""Find the simplest context that holds the disputed sites and leaves out the agreed ones.

Conditions are added one at a time. Each has to explain more than it costs to state, so a tag beats a
list of words that covers the same sites, and an ending that fits by chance is not chosen.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.comparison.statistics import g_statistic
from harmonize.treebank.arrays import Bools, Floats, Ints, factorize, group, offsets
from harmonize.treebank.ud_standard import BLANK

DEAD_ENDS = 3  # the search stops when this many attempts have ended in an impure context

# What a condition costs on top of `Settings.condition_cost`, in nats. This orders the descriptions that
# fit equally well: a linguist looks first at the word's own tag and label, and last at its neighbours.
_ATTRIBUTE_COSTS = {"upos": 0.0, "udeprel": 0.0, "xpos": 1.5, "ending": 3.5}
_ROLE_COSTS = {"word": 0.0, "left": 0.0, "right": 0.0, "lower": 0.0, "previous": 2.0, "next": 2.0}
_OTHER_ATTRIBUTE, _OTHER_ROLE = 0.5, 1.0


def find_contexts(
    sites: Sites, chosen: Ints, weights: Floats, properties: Sequence[Property], settings: Settings
) -> Iterator[Context]:
    """One pure context after another, each for disputed sites that the earlier ones left.

    ``weights`` is each chosen site's weight as evidence: positive if it is disputed, negative if agreed.
    """
    disputed, agreed = weights[weights > 0], -weights[weights < 0]
    if len(disputed) and agreed.sum() <= min(
        (1 - settings.purity) * abs(weights).sum(), settings.condition_cost / 2
    ):
        yield ()  # too few exceptions to pay for any condition
    if len(disputed) < settings.min_sites or agreed.sum() <= min(
        (1 - settings.purity) * abs(weights).sum(), settings.condition_cost / 2
    ):
        return
    search = _Search(sites, chosen, weights, properties, settings)
    left, dead_ends = np.ones(len(chosen), bool), 0
    while (left & (weights > 0)).sum() >= settings.min_sites and dead_ends < DEAD_ENDS:
        splits = search.grow(left)
        inside = _all_hold(left, splits)
        if search.purity(inside) >= settings.purity:
            splits = search.prune(left, splits)
            yield narrowed((), map(search.condition, splits))
            left &= ~_all_hold(left, splits)
            continue
        dead_ends += 1
        # No kind of word is pure here, but a few words may be.
        words = search.best(left, among=search.own_word)
        if words and search.purity(left & words.holds) >= settings.purity:
            yield (search.condition(words),)
            left &= ~words.holds
        left &= ~(inside & (weights > 0))


def separating_context(
    sites: Sites, inside: Ints, outside: Ints, role: str, properties: Sequence[Property], settings: Settings
) -> Context:
    """A context for some sites that leaves out others, or none. Each form in a role has an equal say."""
    chosen = np.concatenate((inside, outside))
    peers = factorize(sites.column(f"{role}.form", chosen).codes)[0]
    weights = 1 / np.sqrt(np.bincount(peers)[peers])
    weights[len(inside) :] *= -1
    return next(find_contexts(sites, chosen, weights, properties, settings), ())


def narrowed(context: Context, conditions: Iterable[Condition]) -> Context:
    """A context with further conditions, and still only one for each property."""
    by_property = {condition.property: condition for condition in context}
    for new in conditions:
        if old := by_property.get(new.property):
            kept, other = (new, old) if old.negated else (old, new)
            if kept.negated:
                values = tuple(dict.fromkeys(old.values + new.values))
            else:
                values = tuple(value for value in kept.values if (value in other.values) != other.negated)
            new = Condition(new.property, values or kept.values, kept.negated)
        by_property[new.property] = new
    return tuple(by_property.values())


@dataclass(frozen=True)
class _Split:
    """One condition, as the search sees it."""

    property: int
    values: Ints
    negated: bool
    holds: Bools  # for each site


def _all_hold(sites: Bools, splits: Sequence[_Split]) -> Bools:
    return np.logical_and.reduce([sites, *(split.holds for split in splits)])


class _Search:
    """Every value of every property gets one number, so that all properties are counted at once."""

    def __init__(
        self, sites: Sites, chosen: Ints, weights: Floats, properties: Sequence[Property], settings: Settings
    ) -> None:
        self.properties, self.settings = properties, settings
        self.disputed, self.agreed = weights.clip(0), (-weights).clip(0)
        self.columns = [sites.column(name, chosen) for name in properties]
        starts = offsets(np.array([len(column.values) for column in self.columns]))
        keys = (np.array([column.codes for column in self.columns]) + starts[:-1, None]).ravel()
        numbers, samples = factorize(keys)
        self.value = numbers.reshape(len(properties), len(chosen))  # of each property at each site
        # For each value: its property, its code in that property's column, and whether it may be named.
        self.property = samples // len(chosen)
        self.code = keys[samples] - starts[self.property]
        # For each property: its cost, whether its values are words or endings, and whether the word's own.
        self.cost = np.array([settings.condition_cost + _extra_cost(name) for name in properties])
        self.lexical = np.array([name.endswith((*LEXICAL, "ending")) for name in properties])
        self.own_word = np.array([name in ("word.form", "word.lemma") for name in properties])
        self.nameable = ~self.lexical[self.property] | (np.bincount(numbers) > 1)  # once is no habit
        for number, name in enumerate(properties):
            if name.endswith("ending"):
                self._bar_rare_endings(number, sites, chosen)

    def _bar_rare_endings(self, property: int, sites: Sites, chosen: Ints) -> None:
        """An ending that few different words have only stands in for those words."""
        role, disputed = self.properties[property].partition(".")[0], self.disputed > 0
        lemmas, forms = (sites.column(f"{role}.{name}", chosen[disputed]) for name in ("lemma", "form"))
        words = forms if lemmas[0] == BLANK else lemmas
        endings = self.value[property, disputed]
        different_words = np.bincount(endings[group(endings, words.codes)[1]], minlength=len(self.code))
        self.nameable &= (self.property != property) | (different_words >= self.settings.min_words)

    def purity(self, inside: Bools) -> float:
        disputed, agreed = self.disputed[inside].sum(), self.agreed[inside].sum()
        return disputed / (disputed + agreed) if agreed else 1.0

    def grow(self, left: Bools) -> list[_Split]:
        splits: list[_Split] = []
        while len(splits) < self.settings.max_conditions and (split := self.best(_all_hold(left, splits))):
            splits.append(split)
        return splits

    def prune(self, left: Bools, splits: list[_Split]) -> list[_Split]:
        """Drop the conditions that later ones made idle, and those that only shave off slips."""
        for split in list(splits):
            others = [other for other in splits if other is not split]
            wider = _all_hold(left, others)
            is_exception = self.purity(wider & ~split.holds) < self.settings.exception
            if not is_exception and self.purity(wider) >= self.settings.purity:
                splits = others
        return splits

    def condition(self, split: _Split) -> Condition:
        texts = self.columns[split.property].values
        values = tuple(texts[code] for code in self.code[split.values].tolist())
        return Condition(self.properties[split.property], values, split.negated)

    def best(self, inside: Bools, among: Bools | bool = True) -> _Split | None:
        """The condition that gains most, if any gains more than it costs."""
        base = self.purity(inside)
        if base in (0, 1):
            return None
        sites, count = inside.nonzero()[0], len(self.properties)
        values = self.value[:, sites].ravel()
        # For each value: the weight of its disputed and of its agreed sites, and the cost of naming it.
        disputed, agreed = (
            np.bincount(values, np.tile(weights[sites], count), minlength=len(self.code))
            for weights in (self.disputed, self.agreed)
        )
        alternatives = np.bincount(self.property[disputed + agreed > 0], minlength=count)
        value_cost = (np.log(alternatives) + self.lexical)[self.property]
        all_disputed, all_agreed = self.disputed[sites].sum(), self.agreed[sites].sum()

        # Each row is one way to choose values: those whose sites fit some other rate of dispute so much
        # better than the base rate that it pays to name them. The last row names values to leave out.
        halfway = (1 + base) / 2
        rates = np.array([[1 - (1 - base) / 10], [halfway], [min(3 * base, halfway)], [base / 10]])
        fit = disputed * np.log(rates / base) + agreed * np.log((1 - rates) / (1 - base))
        ways, named = ((fit > value_cost) & self.nameable).nonzero()
        hits, misses, cost = (
            np.bincount(ways * count + self.property[named], each[named], len(rates) * count).reshape(
                -1, count
            )
            for each in (disputed, agreed, value_cost)
        )
        explained = abs(g_statistic(hits, misses, all_disputed - hits, all_agreed - misses)) / 2
        gains = (explained - cost - self.cost) * among
        # Unseen words would be exceptions too, so a list of exceptions only polishes a pure context.
        gains[-1, self.lexical & ~(self.own_word & (base >= self.settings.purity))] = 0
        way, best = divmod(int(gains.argmax()), count)
        if gains[way, best] <= 0:
            return None
        chosen = np.zeros(len(self.code), bool)
        chosen[named[(ways == way) & (self.property[named] == best)]] = True
        return self._complete(best, chosen, way == len(rates) - 1, disputed, agreed)

    def _complete(self, property: int, named: Bools, negated: bool, disputed: Ints, agreed: Ints) -> _Split:
        """Add the rarer values that behave like the named ones, and prefer saying what holds."""
        weight = disputed + agreed
        occurring = (self.property == property) & (weight > 0) & self.nameable
        if negated:
            named = named | (occurring & (agreed > disputed) & (disputed.sum() > agreed.sum()))
            rest = occurring & ~named
            if not self.lexical[property] and rest.sum() <= named.sum() + 2:
                named, negated = rest, False
        else:
            rate = disputed[named].sum() / weight[named].sum()
            recurring = disputed > 1 if self.lexical[property] else disputed > 0
            recurring &= [
                self.columns[property].values[code] != ABSENT if own else False
                for code, own in zip(self.code.tolist(), occurring.tolist(), strict=True)
            ]
            recurring &= not self.properties[property].endswith("ending")
            named = named | (occurring & recurring & (disputed >= rate * weight))
            rest = occurring & ~named
            blank = [
                self.columns[property].values[code] in (BLANK, ABSENT) for code in self.code[named].tolist()
            ]
            if not self.lexical[property] and any(blank) and 0 < rest.sum() <= named.sum() > 1:
                named, negated = rest, True  # "not Tense=Pres" reads better than "Tense=Past or none"
        values = named.nonzero()[0]
        values = values[(-weight[values]).argsort(kind="stable")][: self.settings.max_listed]
        return _Split(property, values, negated, np.isin(self.value[property], values) != negated)


def _extra_cost(property: Property) -> float:
    role, _, attribute = property.partition(".")
    return _ROLE_COSTS.get(role, _OTHER_ROLE) + _ATTRIBUTE_COSTS.get(attribute, _OTHER_ATTRIBUTE)
