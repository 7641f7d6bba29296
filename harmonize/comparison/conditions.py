"""Find the one condition that best separates disputed from agreed sites.

A condition has to explain more than it costs to state, both in nats. So a tag beats a list of words that
covers the same sites, and an ending that fits by chance is not chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.settings import Settings
from harmonize.comparison.sites import Condition, Property, Sites
from harmonize.comparison.statistics import crosstab, g_statistic
from harmonize.treebank.arrays import Bools, Floats, Ints, factorize, group, offsets
from harmonize.treebank.ud_standard import BLANK

# What a condition costs on top of `Settings.condition_cost`. This orders the descriptions that fit
# equally well: a linguist looks first at the word's own tag and label, and last at its neighbours.
_ATTRIBUTE_COSTS = {"upos": 0.0, "udeprel": 0.0, "xpos": 1.5, "ending": 3.5}
_ROLE_COSTS = {"word": 0.0, "left": 0.0, "right": 0.0, "lower": 0.0, "previous": 2.0, "next": 2.0}
_OTHER_ATTRIBUTE, _OTHER_ROLE = 0.5, 1.0
_FEW_VALUES = 64  # a property with more is renumbered to those that occur; this only affects speed
_SMALL_NUMBERS = np.arange(_FEW_VALUES)
_ALL_BUT_NONE = 10  # a value stands out if agreed sites, or disputed ones, are this many times rarer with it
_ENRICHED = 3  # where disputes are rare, a first condition need only make them this many times commoner
_LONGER_LIST = 2  # values: "A, B or C" reads better than "not D"
_EXCLUSION = -1  # the last of the ways in `_gains`


@dataclass(frozen=True)
class Split:
    """A condition, and for each of the search's sites whether it holds."""

    condition: Condition
    holds: Bools


class ConditionSearch:
    """Every value of every property gets one number, so that all properties are counted at once."""

    def __init__(
        self, sites: Sites, chosen: Ints, weights: Floats, properties: Sequence[Property], settings: Settings
    ) -> None:
        """``weights`` is each chosen site's weight as evidence: positive if disputed, negative if agreed."""
        self.sites, self.chosen, self.settings = sites, chosen, settings
        self.weights, self.is_agreed = abs(weights), weights < 0
        codes, texts = sites.codes(properties, chosen)
        varies = (codes != codes[:, :1]).any(axis=1).nonzero()[0].tolist()
        codes, self.texts = codes[varies], [texts[number] for number in varies]
        self.properties = tuple(properties[number] for number in varies)
        # These three have an item for each property.
        self.extra_cost, self.lexical, self.own_word = _traits(self.properties)

        # For each property, the code in its column of each of its values.
        self.codes: list[Ints] = []
        for row, values in zip(codes, self.texts, strict=True):
            if len(values) > _FEW_VALUES:
                numbers, samples = factorize(row)
                self.codes.append(row[samples])
                row[:] = numbers
            else:
                self.codes.append(_SMALL_NUMBERS[: len(values)])
        sizes = np.array([len(each) for each in self.codes], int)
        self.starts = offsets(sizes)
        self.property = np.arange(len(sizes)).repeat(sizes)  # of each value
        self.value = codes + self.starts[:-1, None]  # a row for each property, with each site's value
        self.nameable = np.ones(len(self.property), bool)  # for each value: a condition may name it
        for number in self.lexical.nonzero()[0].tolist():
            self.nameable[self._span(number)] = self._nameable_words(number, codes[number])

    def _span(self, property: int) -> slice:
        """The numbers of a property's values."""
        return slice(self.starts[property], self.starts[property + 1])

    def _nameable_words(self, property: int, values: Ints) -> Bools:
        """A word that occurs once is no habit. An ending that few words have only stands in for them."""
        size = len(self.codes[property])
        role, _, attribute = self.properties[property].partition(".")
        if attribute != "ending":
            return np.bincount(values, minlength=size) > 1
        disputed, endings = self.chosen[~self.is_agreed], values[~self.is_agreed]
        lemmas = self.sites.column(f"{role}.lemma", disputed)
        words = self.sites.column(f"{role}.form", disputed) if lemmas[0] == BLANK else lemmas
        different_words = np.bincount(endings[group(endings, words.codes)[1]], minlength=size)
        return different_words >= self.settings.min_words

    def purity(self, inside: Bools) -> float:
        """The disputed share of some sites' weight."""
        agreed = self.weights[inside & self.is_agreed].sum()
        return float(1 - agreed / self.weights[inside].sum()) if agreed else 1.0

    def best(self, inside: Bools, *, words_only: bool = False) -> Split | None:
        """The condition that gains most among some sites, if any gains more than it costs."""
        base = self.purity(inside)
        if not self.properties or base == 1 or not (inside & ~self.is_agreed).any():
            return None
        disputed, agreed = (self._weigh_values(inside & side) for side in (~self.is_agreed, self.is_agreed))
        ways, named, gains = self._gains(base, disputed, agreed)
        # Unseen words would be exceptions too, so a list of exceptions only polishes a pure context.
        may_list_exceptions = self.own_word & (base >= self.settings.purity)
        gains[_EXCLUSION, self.lexical & ~may_list_exceptions] = 0
        if words_only:
            gains *= self.own_word
        way, property = divmod(int(gains.argmax()), len(self.properties))
        if gains[way, property] <= 0:
            return None
        is_named, span = np.zeros(len(self.property), bool), self._span(property)
        is_named[named[ways == way]] = True
        is_exclusion = way == len(gains) - 1
        return self._split(property, is_named[span], is_exclusion, disputed[span], agreed[span])

    def _weigh_values(self, chosen: Bools) -> Floats:
        """For each value, the weight of the chosen sites that have it."""
        sites = chosen.nonzero()[0]
        weights = np.empty((len(self.properties), len(sites)))
        weights[:] = self.weights[sites]
        values = self.value.take(sites, axis=1)
        return np.asarray(np.bincount(values.ravel(), weights.ravel(), len(self.property)), float)

    def _gains(self, base: float, disputed: Floats, agreed: Floats) -> tuple[Ints, Ints, Floats]:
        """Try four *ways* to choose a property's values. The last way names values to leave out.

        A way names the values whose sites fit its rate of dispute so much better than the base rate that it
        pays to name them. Returns parallel arrays of ways and named values, and a gain per way and property.
        """
        halfway = (1 + base) / 2
        nearly_all = 1 - (1 - base) / _ALL_BUT_NONE
        enriched = min(_ENRICHED * base, halfway)
        nearly_none = base / _ALL_BUT_NONE
        rates = np.array([[nearly_all], [halfway], [enriched], [nearly_none]])
        # A row for each way: how much better its rate explains each value's sites than the base rate does.
        fit = disputed * np.log(rates / base) + agreed * np.log((1 - rates) / (1 - base))
        # To name a value is to pick it among the property's others. A word costs one nat more.
        alternatives = np.bincount(self.property, disputed + agreed > 0)
        value_cost = (np.log(alternatives) + self.lexical)[self.property]
        ways, named = ((fit > value_cost) & self.nameable).nonzero()

        def of_named_values(amounts: Floats) -> Floats:
            shape = len(rates), len(self.properties)
            return np.asarray(
                crosstab(ways, self.property[named], shape=shape, weights=amounts[named]), float
            )

        hits, misses, cost = of_named_values(disputed), of_named_values(agreed), of_named_values(value_cost)
        all_disputed, all_agreed = disputed[self._span(0)].sum(), agreed[self._span(0)].sum()
        explained = abs(g_statistic(hits, misses, all_disputed - hits, all_agreed - misses)) / 2
        return ways, named, explained - cost - self.extra_cost - self.settings.condition_cost

    def _split(self, property: int, named: Bools, negated: bool, disputed: Floats, agreed: Floats) -> Split:
        """Add the rarer values that behave like the named ones, and choose the wording that reads best.

        The arrays run over the property's values.
        """
        weight, is_lexical = disputed + agreed, self.lexical[property]
        occurring = (weight > 0) & self.nameable[self._span(property)]
        texts, codes = self.texts[property], self.codes[property]
        if negated:
            if disputed.sum() > agreed.sum():
                named = named | (occurring & (agreed > disputed))
            turn_round = (occurring & ~named).sum() <= named.sum() + _LONGER_LIST  # better to say what holds
        else:
            if not self.properties[property].endswith("ending"):
                rate = disputed[named].sum() / weight[named].sum()
                least = 1 if is_lexical else 0  # a word that is disputed once is no habit
                alike = occurring & (disputed > least) & (disputed >= rate * weight)
                if texts[-1] == ABSENT:
                    alike &= codes != len(texts) - 1
                named = named | alike
            # "not Tense=Pres" reads better than "Tense=Past or none".
            names_a_gap = any(texts[code] in (BLANK, ABSENT) for code in codes[named].tolist())
            others = (occurring & ~named).sum()
            turn_round = names_a_gap and named.sum() > 1 and 0 < others <= named.sum()
        if turn_round and not is_lexical:
            named, negated = occurring & ~named, not negated

        values = named.nonzero()[0]
        values = values[(-weight[values]).argsort(kind="stable")][: self.settings.max_listed]
        accepted = np.full(len(self.property), negated)
        accepted[values + self.starts[property]] = not negated
        names = tuple(texts[code] for code in codes[values].tolist())
        condition = Condition(self.properties[property], names, negated)
        return Split(condition, accepted.take(self.value[property]))


@cache
def _traits(properties: tuple[Property, ...]) -> tuple[Floats, Bools, Bools]:
    """For each property: its extra cost; whether its values are words or endings; whether the word's own."""
    costs = []
    for name in properties:
        role, _, attribute = name.partition(".")
        costs.append(_ROLE_COSTS.get(role, _OTHER_ROLE) + _ATTRIBUTE_COSTS.get(attribute, _OTHER_ATTRIBUTE))
    lexical = np.array([name.endswith((*LEXICAL, "ending")) for name in properties], bool)
    return np.array(costs), lexical, np.array([name in ("word.form", "word.lemma") for name in properties])
