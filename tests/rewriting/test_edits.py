import json

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from harmonize.rewriting.enhanced import follow
from tests.helpers import LABELS, TAGS, apply, cells, rule, sentence, treebanks

NAME = "w ADJ 2 amod / x PROPN 0 root / y PROPN 2 flat / z PROPN 2 flat:name / . PUNCT 2 punct"
REHEAD = "match: {w: {udeprel: flat}}, rehead: {word: w, udeprel: flat, "


@pytest.mark.parametrize(
    ("body", "arcs"),
    [
        (
            "match: {w: {form: w}, y: {form: y}}, set: {w: {head: y}}",
            "3 amod, 0 root, 2 flat, 2 flat:name, 2 punct",
        ),
        (
            "match: {w: {form: y, head: h}, h: {}}, swap: [h, w]",
            "2 amod, 3 flat, 0 root, 2 flat:name, 2 punct",
        ),
        (
            "match: {w: {form: y, head: h}, h: {}}, swap: [w, h], move: {from: h, to: w, where: {after: w}}",
            "2 amod, 3 flat, 0 root, 3 flat:name, 3 punct",
        ),
        (
            "match: {w: {form: z}}, set: {w: {udeprel: appos}}",
            "2 amod, 0 root, 2 flat, 2 appos:name, 2 punct",
        ),
        (REHEAD + "head: last, dependents: move}", "4 amod, 4 flat:name, 4 flat, 0 root, 4 punct"),
        (
            REHEAD + "head: last, shape: chain, dependents: stay}",
            "2 amod, 3 flat:name, 4 flat, 0 root, 2 punct",
        ),
        (
            REHEAD + "head: first, shape: chain, dependents: stay}",
            "2 amod, 0 root, 2 flat, 3 flat:name, 2 punct",
        ),
    ],
)
def test_structural_edits(body, arcs):
    assert ", ".join(f"{h} {d}" for h, d in cells(apply(body, sentence(NAME)), "head", "deprel")) == arcs


def test_edits_read_the_old_tree_and_keep_the_order_of_keys():
    text = sentence("a X 2 dep feats=Case=Nom|Person=3 misc=Z=1|A=2 / b NOUN 0 root feats=Number=Sing")
    edits = "a: {upos: {copy: b}, feats.Number: {copy: b}, feats.Case: _, misc.Old: {copy: a.upos}}"
    edits += ", b: {upos: {copy: a}}"
    expected = sentence(
        "a NOUN 2 dep feats=Number=Sing|Person=3 misc=Z=1|A=2|Old=X / b X 0 root feats=Number=Sing"
    )
    assert apply(f"match: {{a: {{head: b}}, b: {{}}}}, set: {{{edits}}}", text) == expected


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("h: {head: w, upos: X}", "cycle"),
        ("w: {head: 0, deprel: root}", "one root"),
        ("w: {deprel: root}", "'root'"),
        ("h: {deprel: dep}", "'root'"),
        ("w: {upos: X, xpos: {copy: h.form}}", "does not fit"),
    ],
)
def test_a_harmful_edit_is_skipped_whole_and_reported(edit, reason):
    text = sentence("a DET 2 det / b NOUN 0 root", "# sent_id = s9\n").replace("\tb\t", "\tb c\t")
    result = harmonize.convert(text, rule(f"match: {{w: {{head: h}}, h: {{}}}}, set: {{{edit}}}"))
    (skip,) = result.rules[0].skipped
    assert (result.output, skip.sent_id, result.rules[0].edits) == (text, "s9", 0)
    assert reason in skip.reason


def test_sentences_that_are_not_trees_are_reported_and_copied():
    broken = sentence("a X 2 dep / b X 1 dep / c X 0 root") + sentence("a X 0 root / b X 0 root")
    result = harmonize.convert(broken + sentence("a X 0 root"), rule("match: {w: {}}, set: {w: {upos: SYM}}"))
    assert result.output == broken + sentence("a SYM 0 root")
    assert result.faults == ["<text>:1: this sentence has a cycle", "<text>:5: this sentence has 2 roots"]


def test_a_rule_on_tags_alone_works_on_unparsed_text():
    assert apply("match: {w: {upos: X}}, set: {w: {upos: SYM}}", sentence("a X _ _")) == sentence("a SYM _ _")


@pytest.mark.parametrize(
    ("cell", "new", "expected", "certain"),
    [
        ("2:nmod", ("3", "obl"), "3:obl", True),
        ("2:nmod:in", ("3", "nmod"), "3:nmod:in", True),
        ("2:nmod:in", ("2", "compound"), "2:compound", False),
        ("2:nmod|4.1:obj|9:obj", ("10", "nmod"), "4.1:obj|9:obj|10:nmod", False),
        ("2:nmod|3:nmod", ("3", "nmod"), "3:nmod", False),
        ("5:ref", ("3", "nmod"), "5:ref", False),
    ],
)
def test_deps_edges(cell, new, expected, certain):
    assert follow(cell, "2", "nmod", *new) == (expected, certain)


def test_deps_that_need_a_person_are_counted():
    text = sentence("a X 2 dep deps=2:dep|3:obj / b X 0 root deps=0:root / c X 2 dep deps=2:dep")
    assert (
        harmonize.convert(text, rule("match: {w: {deprel: dep}}, set: {w: {deprel: obl}}"))
        .rules[0]
        .deps_to_check
        == 1
    )


@st.composite
def rules(draw):
    name, label = st.sampled_from("abc"), st.sampled_from([*LABELS, "root"])
    match = {
        "a": {"head": "b"},
        "b": {},
        "c": draw(st.sampled_from([{}, {"head": "a"}, {"just_after": "a"}])),
    }
    words = {}
    for word in draw(st.sets(name, max_size=2)):
        copy = st.fixed_dictionaries({"copy": name})
        head = st.sampled_from([other for other in "abc0" if other != word]) | copy
        words[word] = draw(
            st.fixed_dictionaries(
                {}, optional={"head": head, "deprel": label | copy, "upos": st.sampled_from(TAGS)}
            )
        )
    choices = {"head": ["first", "last"], "shape": ["bouquet", "chain"], "dependents": ["stay", "move"]}
    edits = {
        "swap": st.just(["a", "b"]),
        "move": st.fixed_dictionaries({"from": name, "to": name}),
        "rehead": st.fixed_dictionaries(
            {"word": name, "deprel": label} | {k: st.sampled_from(v) for k, v in choices.items()}
        ),
    }
    return {"match": match, "set": words} | draw(st.fixed_dictionaries({}, optional=edits))


@given(treebanks(), st.lists(rules(), min_size=1, max_size=3))
def test_guarantees_hold_for_random_trees_and_rules(text, chain):
    file = json.dumps({"rules": [{"name": f"r{number}"} | each for number, each in enumerate(chain)]}) + "\n"
    result = harmonize.convert(text, file)
    for words in conllu.parse(result.output):
        assert [word["head"] for word in words].count(0) == 1
        for word in words:
            assert (word["deprel"] == "root") == (word["head"] == 0)
            assert word["deps"] == [(word["deprel"], word["head"])] or word["deps"][0][0].startswith(
                word["deprel"]
            )
            assert word["deps"][0][1] == word["head"]
            above = word["id"]
            for _ in words:
                above = above and words[above - 1]["head"]
            assert above == 0
    for old, new in zip(text.split("\n"), result.output.split("\n"), strict=True):
        kept = [
            [cell for place, cell in enumerate(line.split("\t")) if place not in (3, 6, 7, 8)]
            for line in (old, new)
        ]
        assert kept[0] == kept[1]
    for report in result.rules:
        assert report.edits + report.skips <= report.matches <= result.words
        assert [skip.sent_id for skip in report.skipped] == ["s"] * report.skips
    if not any(report.edits for report in result.rules):
        assert result.output == text
