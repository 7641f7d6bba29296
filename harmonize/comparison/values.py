"""Many properties of some sites, in a form that lets one call count them all."""

from collections.abc import Sequence

import numpy as np

from harmonize.comparison.sites import Property, Sites
from harmonize.treebank.arrays import Bools, Floats, Ints, offsets


class Values:
    """Each value that occurs gets a number, and the values of one property have adjacent numbers.

    A property that has the same value at all the sites tells nothing, and is left out.
    ``of_site`` has a row for each property, with each site's value.
    ``property`` and ``codes`` have an item for each value: its row, and its code in that property's column.
    """

    def __init__(self, sites: Sites, chosen: Ints, properties: Sequence[Property]) -> None:
        columns = sites.columns(properties, chosen)
        codes = np.array([column.codes for column in columns], np.int32).reshape(-1, len(chosen))
        varying = (codes.min(axis=1) < codes.max(axis=1)).nonzero()[0].tolist()
        self.properties = tuple(properties[row] for row in varying)
        self._texts = [columns[row].values for row in varying]

        # Number all the values that the columns know, and then only those that occur.
        first_known = offsets(np.array([len(texts) for texts in self._texts], np.intp))
        known = codes.take(varying, axis=0) + first_known[:-1, None]
        occurs = np.zeros(first_known[-1], bool)
        occurs[known.ravel()] = True
        occurring = occurs.nonzero()[0]
        number = np.empty(len(occurs), np.intp)
        number[occurring] = np.arange(len(occurring))

        self.of_site = number.take(known)
        self._starts = occurring.searchsorted(first_known)
        self.property = np.arange(len(varying)).repeat(self._starts[1:] - self._starts[:-1])
        self.codes = occurring - first_known.take(self.property)

    def __len__(self) -> int:
        return len(self.property)

    def span(self, property: int) -> slice:
        """The numbers of a property's values."""
        return slice(self._starts[property], self._starts[property + 1])

    def texts(self, property: int, places: Ints) -> tuple[str, ...]:
        """The texts of some of a property's values, which are given by their places in its span."""
        codes = self.codes[self.span(property)].take(places)
        return tuple(self._texts[property][code] for code in codes.tolist())

    def per_property(self, marked: Bools) -> Ints:
        """How many of each property's values are marked."""
        return np.add.reduceat(marked, self._starts[:-1], dtype=np.intp)

    def count(self, sites: Ints) -> Ints:
        """For each value, how many of some sites have it."""
        return np.bincount(self.of_site.take(sites, axis=1).ravel(), minlength=len(self))

    def weigh(self, sites: Ints, weights: Floats) -> Floats:
        """For each value, the summed weight of those of some sites that have it."""
        repeated = np.empty((len(self.properties), len(sites)))
        repeated[:] = weights
        values = self.of_site.take(sites, axis=1)
        return np.bincount(values.ravel(), repeated.ravel(), len(self)).astype(float, copy=False)
