"""The engine's arithmetic, against values worked out another way."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harmonize.comparison.statistics import crosstab, g_statistic, wilson

COUNTS = st.integers(0, 500)


@given(COUNTS, COUNTS, COUNTS, COUNTS)
def test_g_is_twice_the_sum_of_observed_times_log_observed_over_expected(a, b, c, d):
    total = a + b + c + d
    cells = [(a, a + b, a + c), (b, a + b, b + d), (c, c + d, a + c), (d, c + d, b + d)]
    g = 2 * sum(seen * math.log(seen * total / (row * column)) for seen, row, column in cells if seen)
    assert g_statistic(a, b, c, d) == pytest.approx(g if a * d > b * c else -g, abs=1e-6)


@pytest.mark.parametrize(("hits", "total"), [(1, 3), (15, 148), (81, 263)])
def test_wilsons_bounds_are_the_shares_from_which_the_count_lies_196_deviations_away(hits, total):
    scores = [(hits - total * p) / math.sqrt(total * p * (1 - p)) for p in wilson(hits, total)]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-3)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 3), st.integers(0, 2)), min_size=1))
def test_crosstab_counts_each_combination(rows):
    table = crosstab(*np.array(rows).T, shape=(2, 4, 3))
    assert {place: count for place, count in np.ndenumerate(table) if count} == Counter(rows)
