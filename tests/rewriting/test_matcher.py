"""The matcher and the pass order, against a brute-force reading of the documented semantics."""

import json
from itertools import permutations

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from tests.helpers import LABELS, TAGS, cells, sentence, treebanks, write

LINKS = ["head", "ancestor", "before", "after", "just_before", "just_after"]


@st.composite
def clauses(draw, names, scope):
    words = {}
    for name in names:
        options = {
            "upos": st.lists(st.sampled_from(TAGS), min_size=1, max_size=2),
            "deprel": st.sampled_from(LABELS),
        }
        if others := [other for other in scope if other != name]:
            other = st.sampled_from(others)
            options |= dict.fromkeys(LINKS, other) | {"form": st.fixed_dictionaries({"same": other})}
            options["head"] = other | st.just("0") | st.fixed_dictionaries({"same": other})
        keys = draw(st.lists(st.sampled_from(sorted(options)), max_size=2, unique=True))
        words[name] = {
            key: draw(options[key] | options[key] | st.fixed_dictionaries({"not": options[key]}))
            for key in keys
        }
    return words


@st.composite
def patterns(draw):
    names = ["a", "b", "c"][: draw(st.integers(1, 3))]
    extra = st.sampled_from([["x"], ["x", "y"], ["a"], ["a", "x"]])
    without = draw(st.lists(extra.flatmap(lambda own: clauses(own, sorted({*names, *own}))), max_size=2))
    return {"match": draw(clauses(names, names)), "without": without}


def holds(word, key, value, bound, words):
    if isinstance(value, dict):
        if "not" in value:
            return not holds(word, key, value["not"], bound, words)
        return word[key] == bound[value["same"]][key]
    if key not in LINKS:
        return word[key] in (value if isinstance(value, list) else [value])
    own, other = word["id"], 0 if value == "0" else bound[value]["id"]
    if key == "ancestor":
        return bool(word["head"]) and (
            word["head"] == other or holds(words[word["head"] - 1], key, value, bound, words)
        )
    results = word["head"] == other, None, own < other, own > other, own + 1 == other, own - 1 == other
    return results[LINKS.index(key)]


def extensions(clause, bound, words):
    new = [name for name in clause if name not in bound]
    for chosen in permutations([w for w in words if all(w is not b for b in bound.values())], len(new)):
        full = bound | dict(zip(new, chosen, strict=True))
        if all(holds(full[name], *item, full, words) for name, own in clause.items() for item in own.items()):
            yield full


def brute_force(pattern, words):
    matches = extensions(pattern["match"], {}, words)
    return [m for m in matches if not any(any(extensions(clause, m, words)) for clause in pattern["without"])]


@given(treebanks(), patterns())
def test_search_counts_what_brute_force_counts(text, pattern):
    expected = sum(len(brute_force(pattern, words)) for words in conllu.parse(text))
    assert harmonize.search(json.dumps(pattern), text).hits[0].matches == expected


@given(treebanks(), patterns(), st.sampled_from(TAGS))
def test_a_rule_makes_one_pass_and_sees_its_own_edits(text, pattern, tag):
    last, expected = list(pattern["match"])[-1], []
    for words in conllu.parse(text):
        for anchor in words:
            if match := next((m for m in brute_force(pattern, words) if m["a"] is anchor), None):
                match[last]["upos"] = tag
        expected += [word["upos"] for word in words]
    rules = json.dumps({"rules": [{"name": "r", "set": {last: {"upos": tag}}} | pattern]}) + "\n"
    assert cells(harmonize.convert(text, rules).output, "upos") == expected


TEXT = sentence(
    "no DET 3 det lemma=no / 007 NUM 3 nummod feats=Case=Nom|NumType=Card / null NOUN 0 root xpos=NN / "
    "in ADP 5 case misc=SpaceAfter=No / May PROPN 3 nmod:tmod deps=3:nmod:in / . PUNCT 3 punct",
    "# genre = news\n",
)


@pytest.mark.parametrize(
    ("pattern", "forms"),
    [
        ("w: {form: [no, 007, null]}", "007 no null"),
        ("w: {lemma: {same: v.form}}, v: {}", ""),
        ("w: {lemma: {same: w.form}}", "no"),
        ("w: {id: 4}", "in"),
        ("w: {xpos: NN}", "null"),
        ("w: {deps: {regex: '3:.*'}}", "May"),
        ("w: {feats.Case: Nom}", "007"),
        ("w: {feats.Case: _, upos: [NUM, NOUN]}", "null"),
        ("w: {misc.SpaceAfter: No}", "in"),
        ("w: {deprel: nmod}", ""),
        ("w: {udeprel: nmod}", "May"),
        ("w: {comment.genre: news, head: 0}", "null"),
        ("w: {comment.genre: {not: news}}", ""),
        ("w: {form: {regex: 'n.*', not: no}}", "null"),
        ("w: {form: {file: words.txt}}", "May in"),
        ("w: {nearest_before: p, upos: [DET, NUM]}, p: {upos: PUNCT}", "007"),
        ("w: {nearest_after: d, head: h}, d: {upos: DET}, h: {head: 0}", "007"),
        ("w: {ancestor: h, upos: ADP}, h: {head: 0}", "in"),
    ],
)
def test_conditions(pattern, forms):
    write("words.txt", "\ufeffin\r\n\r\nMay \r\n")
    assert (
        " ".join(row["w.form"] for row in harmonize.search(f"{{{pattern}}}", TEXT, by=["w.form"]).rows())
        == forms
    )
