"""The group-by primitives, against plain Python."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from harmonize.treebank.arrays import group, is_among, sort_rows
from harmonize.treebank.column import Column

# The large keys do not fit into one number together.
KEY = st.sampled_from([0, 1, 2, 300, 2**20, 2**31 - 1])
ROWS = st.lists(st.tuples(KEY, KEY, KEY), max_size=40)


def columns(rows):
    return np.array(rows, np.int32).reshape(-1, 3).T


@given(ROWS)
def test_group_numbers_equal_rows_alike_and_gives_the_last_of_each(rows):
    codes, samples = group(*columns(rows))
    last = {row: number for number, row in enumerate(rows)}
    assert samples.tolist() == sorted(last.values())
    assert samples[codes].tolist() == [last[row] for row in rows]


@given(ROWS)
def test_sort_rows_is_a_stable_sort_with_a_run_for_each_distinct_row(rows):
    order, bounds = sort_rows(*columns(rows))
    assert order.tolist() == sorted(range(len(rows)), key=rows.__getitem__)
    assert np.diff(bounds).tolist() == [size for _, size in sorted(Counter(rows).items())]


@given(st.lists(st.integers(0, 9)), st.sets(st.integers(0, 9)))
def test_is_among(values, others):
    found = is_among(np.array(values, int), np.array(sorted(others), int))
    assert found.tolist() == [value in others for value in values]


@given(st.lists(st.sampled_from("abcdef")), st.integers(1, 7))
def test_the_commonest_values_are_the_start_of_all_the_counts(texts, most):
    column = Column.of(texts)
    assert list(column.counts(most).items()) == list(column.counts().items())[:most]
