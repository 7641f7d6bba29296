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
from harmonize.comparison.statistics import g_statistic
from harmonize.comparison.values import Values
from harmonize.treebank.arrays import Bools, Floats, Ints, sort_rows
from harmonize.treebank.ud_standard import BLANK

# What a condition costs on top of `Settings.condition_cost`. This orders the descriptions that fit
# equally well: a linguist looks first at the word's own tag and label, and last at its neighbours.
_ATTRIBUTE_COSTS = {"upos": 0.0, "udeprel": 0.0, "xpos": 1.5, "ending": 3.5}
_ROLE_COSTS = {"word": 0.0, "left": 0.0, "right": 0.0, "lower": 0.0, "previous": 2.0, "next": 2.0}
_OTHER_ATTRIBUTE, _OTHER_ROLE = 0.5, 1.0
_LONGER_LIST = 2  # values: "A, B or C" reads better than "not D"
_WAYS = 3  # see `Candidates`
_EXCLUSION = _WAYS - 1


@dataclass(frozen=True)
class Split:
    """A condition, and for each of the search's sites whether it holds."""

    condition: Condition
    holds: Bools


class ConditionSearch:
    """Among some chosen sites. It numbers them from 0, and its masks run over them."""

    def __init__(
        self, sites: Sites, chosen: Ints, weights: Floats, properties: Sequence[Property], settings: Settings
    ) -> None:
        """``weights`` is each chosen site's weight as evidence: positive if disputed, negative if agreed."""
        self.sites, self.chosen, self.settings = sites, chosen, settings
        self.weights, self.is_agreed = abs(weights), weights < 0
        self.values = Values(sites, chosen, properties)
        # These three have an item for each property that varies.
        self.extra_cost, self.lexical, self.own_word = _traits(self.values.properties)
        self.nameable = np.ones(len(self.values), bool)  # for each value: a condition may name it
        for property in self.lexical.nonzero()[0].tolist():
            self.nameable[self.values.span(property)] = self._nameable_words(property)

    def _nameable_words(self, property: int) -> Bools:
        """A word that occurs once is no habit. An ending that few words have only stands in for them."""
        span, values = self.values.span(property), self.values.of_site[property]
        role, _, attribute = self.values.properties[property].partition(".")
        if attribute != "ending":
            return np.bincount(values)[span] > 1
        disputed, endings = self.chosen[~self.is_agreed], values[~self.is_agreed]
        lemmas = self.sites.column(f"{role}.lemma", disputed)
        words = lemmas if lemmas.filled().all() else self.sites.column(f"{role}.form", disputed)
        order, bounds = sort_rows(endings, words.codes)
        one_of_each_word = order.take(bounds[:-1])
        different_words = np.bincount(endings.take(one_of_each_word), minlength=span.stop)[span]
        return different_words >= self.settings.min_sites

    def purity(self, inside: Bools) -> float:
        """The disputed share of some sites' weight."""
        agreed = self.weights.compress(inside & self.is_agreed).sum()
        return float(1 - agreed / self.weights.compress(inside).sum()) if agreed else 1.0

    def candidates(self, inside: Bools) -> "Candidates | None":
        """The conditions that could divide some sites. None if there is nothing to divide."""
        disputed = (inside & ~self.is_agreed).nonzero()[0]
        agreed = (inside & self.is_agreed).nonzero()[0]
        if len(self.values) and len(disputed) and len(agreed):
            return Candidates(self, disputed, agreed)
        return None


class Candidates:
    """For each property, three *ways* to choose its values.

    The *base rate* is the disputed share of the sites' weight. Each way supposes another rate, and names the
    values whose sites fit that so much better that it pays to name them:

    0. Nearly all are disputed. Such a condition may finish the context.
    1. Halfway to that. It is a first step where no single condition is enough.
    2. Nearly none are disputed. These values are named to leave them out.
    """

    def __init__(self, search: ConditionSearch, disputed_sites: Ints, agreed_sites: Ints) -> None:
        self.search, values = search, search.values
        disputed_weights, agreed_weights = (
            search.weights.take(each) for each in (disputed_sites, agreed_sites)
        )
        all_disputed, all_agreed = float(disputed_weights.sum()), float(agreed_weights.sum())
        base = 1 - all_agreed / (all_disputed + all_agreed)

        # These have an item for each value.
        self.disputed = values.weigh(disputed_sites, disputed_weights)
        self.agreed = values.weigh(agreed_sites, agreed_weights)
        value_cost = self._value_costs()
        # These two run parallel: a value, and a way that names it.
        self.ways, self.named = self._named_values(base, value_cost)

        # These have a row for each way and a column for each property.
        shape = _WAYS, len(values.properties)
        candidate = np.ravel_multi_index((self.ways, values.property.take(self.named)), shape)
        hits, misses, cost = (
            np.bincount(candidate, amounts.take(self.named), _WAYS * shape[1]).reshape(shape)
            for amounts in (self.disputed, self.agreed, value_cost)
        )
        explained = abs(g_statistic(hits, misses, all_disputed - hits, all_agreed - misses)) / 2
        self.gains = explained - cost - search.extra_cost - search.settings.condition_cost
        # Unseen words would be exceptions too, so a list of exceptions only polishes a pure context.
        may_list_exceptions = search.own_word & (base >= search.settings.purity)
        self.gains[_EXCLUSION, search.lexical & ~may_list_exceptions] = 0

    def _value_costs(self) -> Floats:
        """To name a value is to pick it among the property's others. A word costs one nat more."""
        values = self.search.values
        alternatives = values.per_property(self.disputed + self.agreed > 0)
        return (np.log(alternatives) + self.search.lexical).take(values.property)

    def _named_values(self, base: float, value_cost: Floats) -> tuple[Ints, Ints]:
        slips = self.search.settings.slips
        nearly_all = 1 - (1 - base) * slips
        halfway = (1 + base) / 2
        nearly_none = base * slips
        rates = np.array([[nearly_all], [halfway], [nearly_none]])
        # A row for each way: how much better its rate explains each value's sites than the base rate does.
        nameable = self.search.nameable.nonzero()[0]
        fit = self.disputed.take(nameable) * np.log(rates / base)
        fit += self.agreed.take(nameable) * np.log((1 - rates) / (1 - base))
        ways, places = divmod((fit > value_cost.take(nameable)).ravel().nonzero()[0], len(nameable))
        return ways, nameable.take(places)

    def best(self, *, words_only: bool = False) -> Split | None:
        """The condition that gains most, if any gains more than it costs."""
        search = self.search
        gains = self.gains * search.own_word if words_only else self.gains
        way, property = divmod(int(gains.argmax()), gains.shape[1])
        if gains[way, property] <= 0:
            return None
        span = search.values.span(property)
        is_named = np.zeros(len(search.values), bool)
        is_named[self.named[self.ways == way]] = True
        is_named, negated = self._plainest(property, is_named[span], negated=way == _EXCLUSION)

        places = is_named.nonzero()[0]
        weights = self.disputed[span].take(places) + self.agreed[span].take(places)
        places = places.take((-weights).argsort(kind="stable")[: search.settings.max_listed])
        accepted = np.full(len(search.values), negated)
        accepted[span][places] = not negated
        condition = Condition(
            search.values.properties[property], search.values.texts(property, places), negated
        )
        return Split(condition, accepted.take(search.values.of_site[property]))

    def _plainest(self, property: int, named: Bools, *, negated: bool) -> tuple[Bools, bool]:
        """Add the rarer values that behave like the named ones, and choose the wording that reads best.

        The arrays run over the property's values.
        """
        values, is_lexical = self.search.values, self.search.lexical[property]
        span = values.span(property)
        disputed, agreed = self.disputed[span], self.agreed[span]
        weight = disputed + agreed
        occurring = (weight > 0) & self.search.nameable[span]
        if negated and disputed.sum() > agreed.sum():
            named = named | (occurring & (agreed > disputed))
        if not negated and not values.properties[property].endswith("ending"):
            rate = disputed[named].sum() / weight[named].sum()
            least = 1 if is_lexical else 0  # a word that is disputed once is no habit
            alike = occurring & (disputed > least) & (disputed >= rate * weight)
            if values.texts(property, np.array([-1])) == (ABSENT,):  # it is always a column's last value
                alike[-1] = False
            named = named | alike
        if is_lexical:
            return named, negated

        listed, others = int(named.sum()), int((occurring & ~named).sum())
        if negated:
            turn_round = others <= listed + _LONGER_LIST  # better to say what holds
        else:  # "not Tense=Pres" reads better than "Tense=Past or none"
            names_a_gap = not {BLANK, ABSENT}.isdisjoint(values.texts(property, named.nonzero()[0]))
            turn_round = names_a_gap and listed > 1 and 0 < others <= listed
        return (occurring & ~named, not negated) if turn_round else (named, negated)


@cache
def _traits(properties: tuple[Property, ...]) -> tuple[Floats, Bools, Bools]:
    """For each property: its extra cost; whether its values are words or endings; whether the word's own."""
    costs = []
    for name in properties:
        role, _, attribute = name.partition(".")
        costs.append(_ROLE_COSTS.get(role, _OTHER_ROLE) + _ATTRIBUTE_COSTS.get(attribute, _OTHER_ATTRIBUTE))
    lexical = np.array([name.endswith((*LEXICAL, "ending")) for name in properties], bool)
    return np.array(costs), lexical, np.array([name in ("word.form", "word.lemma") for name in properties])
