import pytest

import harmonize
from tests.helpers import apply, cells, lines, sentence


@pytest.mark.parametrize(
    ("words", "heads"),
    [
        # Between two units, a mark goes to the dependent of the arc over it, unless it is on the other.
        ("so ADV 4 advmod / , PUNCT 4 punct / we PRON 4 nsubj / go VERB 0 root", [1]),
        ("so ADV 4 advmod / , PUNCT 3 punct / we PRON 4 nsubj / go VERB 0 root", [3]),
        ("and CCONJ 4 cc / , PUNCT 4 punct / we PRON 4 nsubj / go VERB 0 root", [3]),
        ("see VERB 0 root / ch NOUN 1 obj / . PUNCT 2 punct / . PUNCT 2 punct", [2, 1]),
        # Two marks in one gap do not cross.
        ("so ADV 5 advmod / , PUNCT 4 punct / - PUNCT 1 punct / we PRON 5 nsubj / go VERB 0 root", [1, 1]),
        ("go VERB 0 root / - PUNCT 1 dep / we PRON 2 nsubj", [3]),
    ],
    ids=range(6),
)
def test_where_marks_go(words, heads):
    arcs = cells(harmonize.convert(sentence(words), "punctuation").output, "deprel", "head")
    assert [head for deprel, head in arcs if deprel == "punct"] == heads


def test_only_the_marks_around_a_move_are_reattached():
    words = (
        "1 ( PUNCT 4 punct / 2 oh INTJ 4 discourse / 3 ) PUNCT 4 punct / "
        "4 will AUX 0 root / 5 go VERB 4 xcomp / 6 . PUNCT 4 punct"
    )
    body = "match: {v: {form: go, head: a}, a: {}}, swap: [v, a], set: {a: {deprel: aux}}"
    assert cells(apply(body, lines(words)), "head") == [4, 4, 4, 5, 0, 4]
    assert cells(apply(f"{body}, fix_punctuation: nearby", lines(words)), "head") == [4, 4, 4, 5, 0, 5]


def test_a_mark_that_a_move_leaves_across_an_arc_is_reattached():
    words = (
        "1 a X 0 root / 2 b X 1 dep / 3 c X 1 dep / 4 ( PUNCT 1 punct / 5 d X 1 dep / "
        "6 ) PUNCT 1 punct / 7 e X 1 dep"
    )
    body = "match: {w: {form: e}, h: {form: c}}, set: {w: {head: h}}, fix_punctuation: nearby"
    assert cells(apply(body, lines(words)), "head") == [0, 1, 1, 5, 1, 5, 3]


def test_a_mark_that_moves_with_another_gives_up_its_dependents_too():
    words = "a X 0 root / , PUNCT 1 punct / ; PUNCT 2 punct / b X 3 dep"
    output = apply('match: {w: {form: ","}}, fix_punctuation: matched', sentence(words))
    assert cells(output, "head") == [0, 4, 4, 1]
