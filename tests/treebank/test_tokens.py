import numpy as np
import pytest

import harmonize
from harmonize.treebank.reader import read
from harmonize.treebank.table import concat
from tests.helpers import sentence

PLAIN = sentence("de ADP 3 case / le DET 3 det / a NOUN 0 root / de ADP 3 case / le DET 3 det")


def with_ranges(*ranges):
    lines = PLAIN.split("\n")
    for span, form, before in reversed(ranges):
        lines.insert(before - 1, f"{span}\t{form}" + "\t_" * 7 + "\tSpaceAfter=No")
    return "\n".join(lines)


TEXT = PLAIN + with_ranges(("1-2", "du", 1), ("3-5", "_", 3))


def test_range_lines_are_columns_of_their_words_in_any_table():
    table = read([TEXT.encode()], columns=["token", "token_misc"])
    table = concat([table.take(np.array([1])), table]).take(np.array([1, 0]))
    assert table["token"].texts() == ["_"] * 5 + ["du", "du", "_", "_", "_"]
    assert table["token_part"].texts()[4:] == ["_", "1/2", "2/2", "1/3", "2/3", "3/3"]
    assert table["token_misc"].texts()[4:6] == ["_", "SpaceAfter=No"]
    first_rows, sizes = table.token_bounds()
    assert (first_rows.tolist()[4:], sizes.tolist()[4:]) == ([4, 5, 5, 7, 7, 7], [1, 2, 2, 3, 3, 3])


@pytest.mark.parametrize("misfit", [("4-6", "x", 4), ("5-4", "x", 5), ("2-3", "x", 2), ("4-5", "x", 3)])
def test_a_range_that_does_not_fit_its_words_is_no_token(misfit):
    table = read([(with_ranges(("1-2", "du", 1), misfit) + PLAIN).encode()])
    assert table["token"].texts() == ["du", "du"] + ["_"] * 8


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("{w: {token: du}}", 2),
        ("{w: {token_part: {not: _}}}", 5),
        ("{w: {form: de}, v: {just_after: w, same_token: w}}", 2),
        ("{w: {}, v: {just_after: w, same_token: {not: w}}}", 5),
    ],
)
def test_patterns_match_on_tokens(pattern, matches):
    assert harmonize.search(pattern, TEXT).hits[0].matches == matches
