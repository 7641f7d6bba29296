"""Splits, merges and range lines."""

import subprocess
import sys
from pathlib import Path

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.rewriting.engine import run_rules
from harmonize.treebank.reader import read, read_chunks
from tests.helpers import CASES, apply, cells, lines, rule, sentence, write

DU = "1-2 du misc=SpaceAfter=No|Gloss=x / 1 de ADP 2 case / 2 le PRON 0 root / 3 ! PUNCT 2 punct"
SPLIT = "match: {w: {}}, split: {word: w, into: [w, n], regex: '(a)(b)'}"
PAIR = "match: {a: {form: a}, b: {form: b}}"
MERGE = f"{PAIR}, merge: {{words: [a, b], into: a}}"
GLUED = "1 a X 0 root misc=SpaceAfter=No / 2 b X 1 dep"


@pytest.mark.parametrize(
    ("body", "before", "after"),
    [
        (  # heads, edges and an empty node follow, and the spacing moves to the last part
            SPLIT,
            "1 ab X 2 obj deps=2:obj|2.1:obj misc=SpacesAfter=\\n / 1.1 e X _ _ deps=2:conj / "
            "2 c X 0 root deps=0:root / 2.1 e X _ _ deps=1.1:conj",
            "1 a X 3 obj deps=3:obj|3.1:obj misc=SpaceAfter=No / "
            "2 b X 1 dep deps=1:dep misc=SpacesAfter=\\n / "
            "2.1 e X _ _ deps=3:conj / 3 c X 0 root deps=0:root / 3.1 e X _ _ deps=2.1:conj",
        ),
        (  # a table of contractions, with the second part keeping the arc
            "match: {w: {}}, split: {word: w, into: [p, w], token: true}, "
            "map: {from: w.form, to: [p.form, w.form], rows: [[du, de, le], [au, à, le]]}",
            "1 du X 0 root / 2 x X 1 dep / 3 au X 2 obj",
            "1-2 du / 1 de X 2 dep / 2 le X 0 root / 3 x X 2 dep / 4-5 au / 4 à X 5 dep / 5 le X 3 obj",
        ),
        (SPLIT, "1-2 z / 1 ab X 0 root / 2 c X 1 dep", "1-3 z / 1 a X 0 root / 2 b X 1 dep / 3 c X 1 dep"),
        (SPLIT, "1 ab X _ _", "1 a X _ _ misc=SpaceAfter=No / 2 b X _ _"),
        (  # a part is not split again
            "match: {w: {}, v: {before: w}}, split: {word: w, into: [w, n], regex: '(.)(.+)'}",
            "1 x X 0 root / 2 abc X 1 dep",
            "1 x X 0 root / 2 a X 1 dep misc=SpaceAfter=No / 3 bc X 2 dep",
        ),
        (  # the survivor takes the arc that leaves the group, and the other's dependents
            MERGE,
            "1 a X 2 det misc=SpaceAfter=No / 2 b NOUN 3 obj / 3 c X 0 root / 4 d X 2 nmod",
            "1 ab X 2 obj / 2 c X 0 root / 3 d X 1 nmod",
        ),
        (MERGE, "1-2 z misc=Ref=1 / 1 a X 0 root / 2 b X 1 dep", "1 z X 0 root misc=Ref=1"),
        (MERGE, "1-3 z / 1 a X 0 root / 2 b X 1 dep / 3 c X 2 dep", "1-2 z / 1 ab X 0 root / 2 c X 1 dep"),
        (f"{PAIR}, add_token: [a, b]", GLUED, "1-2 ab / 1 a X 0 root / 2 b X 1 dep"),
        ("match: {w: {form: a}}, set: {w: {token: _}}", "1-2 ab / 1 a X 0 root / 2 b X 1 dep", GLUED),
    ],
    ids=range(10),
)
def test_words_and_all_that_follows(body, before, after):
    assert apply(body, lines(before)) == lines(after)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("match: {w: {form: de}}, set: {w: {token: Du}}", "Du!"),
        ("match: {w: {form: de}}, set: {w: {form: à}}", "du!"),
        ("match: {w: {form: de}}, set: {w: {token_misc.SpaceAfter: _}}", "du !"),
        ("match: {w: {form: de}}, set: {w: {token: _}}, change_text: true", "de le!"),
        ("match: {w: {upos: PUNCT}}, set: {w: {form: '?'}}", "du?"),
    ],
)
def test_the_text_follows_where_the_rule_says_so(body, text):
    assert apply(body, lines(f"# text = du! / {DU}")).startswith(f"# text = {text}\n")


def test_the_texts_own_spaces_stay_and_a_text_that_disagreed_is_left():
    words, body = "1 a X 0 root / 2 b X 1 dep", "match: {w: {form: b}}, set: {w: {form: c}}"
    assert apply(body, lines(f"# text = a\xa0 b / {words}")).startswith("# text = a\xa0 c\n")
    assert apply(body, lines(f"# text = x c / {words}")).startswith("# text = x c\n")


@pytest.mark.parametrize(
    ("body", "before", "reason"),
    [
        ("match: {w: {}}, split: {word: w, into: [w, n], regex: '(a).(b)'}", "1 axb X 0 root", "text would"),
        (f"{PAIR}, add_token: [a, b]", "1 a X 0 root / 2 b X 1 dep", "text would"),
        ("match: {w: {form: de}}, set: {w: {token: _}}", DU, "text would"),
        (
            "match: {w: {}}, split: {word: w, into: [w, n], regex: '(a) (b)', token: true}",
            "1\ta b\t_\tX\t_\t_\t0\troot\t_\t_",
            "cannot have a space",
        ),
        (MERGE, "1 b X 0 root / 2 a X 1 dep", "not neighbours"),
        (MERGE, "1 a X 0 root / 2-3 z / 2 b X 1 dep / 3 c X 1 dep", "part of a multiword token"),
        ("match: {w: {form: de}}, set: {w: {misc.SpaceAfter: No}}", DU, "belongs to the range line"),
        ("match: {w: {}}, set: {w: {token: z}}", "1 a X 0 root", "not in a multiword token"),
    ],
)
def test_a_match_that_would_spoil_the_surface_is_skipped(body, before, reason):
    result = harmonize.convert(lines(before), rule(body))
    assert result.output == lines(before)
    assert reason in result.rules[0].skipped[0].reason


def test_a_paragraph_does_not_end_without_a_space_wherever_a_chunk_ends():
    text = lines("1 a X 0 root") + lines("# newpar / 1 b X 0 root") + lines("1 c X 0 root")
    assert cells(apply("match: {w: {}}, set: {w: {misc.SpaceAfter: No}}", text), "misc")[:2] == [
        None,
        {"SpaceAfter": "No"},
    ]
    chunks = read_chunks(text.encode(), chunk_bytes=15)
    assert [each for _, table in chunks for each in table["ends_paragraph"].texts()] == ["yes", "_", "_"]


def test_one_rule_adds_the_missing_range_lines():
    body = "match: {a: {misc.SpaceAfter: No}, b: {form: n't, just_after: a}}, add_token: [a, b]"
    result = harmonize.convert(CASES / "range-lines-missing/a.conllu", rule(body))
    assert result.output.count("\tdon't\t") == result.rules[0].edits == 80
    assert "SpaceAfter" not in result.output


def test_other_bytes_and_columns_stay():
    odd = (
        "\ufeff# global.columns = ID FORM UPOS HEAD DEPREL MISC MY:TAG\r\n"
        "1\tcafe\u0301\tX\t0\troot\t_\tk \r\n\r\n\r\n"
    )
    before, after = (
        "1\tab\tX\t0\troot\t_\tk\r\n",
        "1\ta\tX\t0\troot\tSpaceAfter=No\tk\r\n2\tb\tX\t1\tdep\t_\t_\r\n",
    )
    assert apply(SPLIT, odd + before) == odd + after


def test_new_rows_map_to_old_ones():
    table = read([lines("1 x X 0 root / 2 ab X 1 obj / 3 y X 2 dep").encode()])
    result = run_rules(table, harmonize.load_rules(rule(SPLIT)).rules)
    assert (result.table.origin.tolist(), result.table.added.tolist()) == (
        [0, 1, 1, 2],
        [False, False, True, False],
    )
    (changes,) = result.changes
    assert changes.rows.tolist() == [1]
    assert (changes.cells["form"].old.texts(), changes.cells["form"].new.texts()) == (["ab", ""], ["a", "b"])


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ("into: [a, b], regex: '(a)(b)'", "with 'w' for the one that keeps"),
        ("into: [w, n], regex: 'a(b)'", "a group for each of the 2 parts"),
        ("into: [w, n]", "'w' has no form"),
    ],
)
def test_a_mistake_in_a_split(split, message):
    with pytest.raises(HarmonizeError, match=message):
        harmonize.load_rules(rule(f"match: {{w: {{}}}}, split: {{word: w, {split}}}"))


def test_the_udapi_block_changes_words_and_text():
    text = lines("# sent_id = 1 / # text = ab / 1 ab X 0 root") + lines(
        "# sent_id = 2 / # text = c / 1 c X 0 root"
    )
    write("r.yaml", rule(SPLIT) + "  - {name: s, match: {w: {form: c}}, set: {w: {form: d}}}\n")
    command = [Path(sys.executable).with_name("udapy"), "-s", ".harmonize.ApplyRules", "rules=r.yaml"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    assert done.stdout.decode() == harmonize.convert(text, "r.yaml").output


def test_a_merge_across_an_odd_space_keeps_the_text_in_step():
    assert apply(MERGE, lines("# text = a\xa0b / 1 a X 0 root / 2 b X 1 dep")).startswith(
        "# text = a b\n1\ta b\t"
    )


def test_a_merged_word_that_hung_on_its_other_half_gets_its_basic_arc():
    text = lines(
        "1 c X 0 root deps=0:root / 2 a X 1 obj deps=3:obj misc=SpaceAfter=No / 3 b X 2 dep deps=1:dep"
    )
    assert apply(MERGE, text) == lines("1 c X 0 root deps=0:root / 2 ab X 1 obj deps=1:obj")


def test_a_split_does_not_make_a_sentence_that_cannot_be_read():
    text = sentence(" / ".join(["ab X 0 root", *["c X 1 dep"] * 9_999]))
    assert "would pass 10,000 words" in harmonize.convert(text, rule(SPLIT)).rules[0].skipped[0].reason
