"""String edits, tables, alternatives, enhanced edges, and what no rule may write."""

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.errors import HarmonizeWarning
from harmonize.rewriting import regexes
from harmonize.rewriting.enhanced import follow
from tests.helpers import CASES, apply, cells, lines, rule, rule_file, write

WORD = lines("1 Jus NOUN 0 root lemma=Jus feats=Case=Nom|Number=Sing misc=SpaceAfter=No|A=1|B=2")
GRAPH = lines(
    "1 a X 2 nsubj deps=2:nsubj|3:nsubj:xsubj / 2 b X 0 root deps=0:root / 3 c X 2 xcomp deps=2:xcomp"
)


@pytest.mark.parametrize(
    ("fields", "column", "expected"),
    [
        ("lemma: {case: lower, replace: {j: i, i: I}}", 2, "Ius"),
        (r"lemma: {copy: w.form, replace: {'(.)(.+)': '\2\1'}}", 2, "usJ"),
        ("xpos: {replace: {'.': x}}", 4, "_"),
        ("xpos: {text: '{{{w.upos}-{w.feats.Case}'}", 4, "{NOUN-Nom"),
        ("feats: 'Number=Plur|Case=Nom,Acc'", 5, "Case=Acc,Nom|Number=Plur"),
        ("feats.Gender: 'Neut,Masc'", 5, "Case=Nom|Gender=Masc,Neut|Number=Sing"),
        ("feats.Gender: Neut, feats: {keep: Number}", 5, "Gender=Neut|Number=Sing"),
        ("feats: {drop: [Case, Number]}", 5, "_"),
        ("misc: {keep: B}", 9, "SpaceAfter=No|B=2"),
    ],
)
def test_values(fields, column, expected):
    assert (
        apply(f"match: {{w: {{}}}}, set: {{w: {{{fields}}}}}", WORD).strip().split("\t")[column] == expected
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("feats: Plur", "'Plur' is not a feature"),
        ("feats.Case: nom", "Did you mean 'Nom'"),
        ("feats: 'Case=Nom|Case=Acc'", "has Case twice"),
        ("feats.Prontype: Prs", "'Prontype' is not a UD feature. Did you mean 'PronType'"),
        ("feats: Nubmer=Sing", "Did you mean 'Number'"),
        ("deprel: 'nsubj:Pass'", "not a well-formed relation"),
        ("deps: '99:x'", "'x' is not a UD relation"),
        ("upos: _", "cannot be blank"),
        ("lemma: 'a  b'", "stray white space"),
        ("misc.SpaceAfter: Yes", "write SpaceAfter=No"),
        (r"lemma: {replace: {a: '\1'}}", "not a valid replacement"),
        ("lemma: {text: '{v.form}'}", "no word is named 'v'"),
        ("lemma: {keep: Case}", "not on lemma"),
    ],
)
def test_a_malformed_value_is_refused_with_its_line(fields, message):
    with pytest.raises(HarmonizeError, match=f"<rules>:2: .*{message}"):
        harmonize.load_rules(rule(f"match: {{w: {{}}}}, set: {{w: {{{fields}}}}}"))


def test_a_misspelt_feature_is_reported_in_patterns_and_a_languages_own_is_not():
    with pytest.raises(HarmonizeError, match="Did you mean 'PronType'"):
        harmonize.search("{w: {feats.Prontype: Prs}}", WORD)
    with pytest.raises(HarmonizeError, match="Did you mean 'Case'"):
        harmonize.search("{w: {}}", WORD, by="w.feats.case")
    own = "{match: {w: {feats.NameType: _, feats.Mine: _, feats.Prontype: _}}, labels: Prontype}"
    assert harmonize.search(own, WORD).hits[0].matches == 1


def test_malformed_data_can_be_found_and_mended():
    bad = lines("1 a X 0 root feats=Case=nom")
    assert "Case=Nom" in apply(
        "match: {w: {feats.Case: nom}}, set: {w: {feats.Case: {case: capitalize}}}", bad
    )


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("set: {w: {feats.Case: {copy: w.form}}}", "cannot be a value of Case"),
        ("set: {w: {deps: '99:obj'}}", "enhanced graph"),
        ("set: {w: {deps: _}}", "enhanced graph"),
        ("edges: {from: h, to: w, deprel: _}", "enhanced graph"),
    ],
)
def test_a_match_that_would_write_a_malformed_value_is_skipped(edit, reason):
    result = harmonize.convert(GRAPH, rule(f"match: {{w: {{form: c, head: h}}, h: {{}}}}, {edit}"))
    assert result.output == GRAPH
    assert reason in result.rules[0].skipped[0].reason


def test_a_table_is_keyed_by_several_words_and_a_word_without_a_row_is_no_match():
    table = {
        "from": ["w.form", "h.form"],
        "to": ["w.lemma", "h.xpos"],
        "rows": [["a", "b", "x", ""], ["c", "a", "y", "z"]],
    }
    result = harmonize.convert(GRAPH, rule_file({"match": {"w": {"head": "h"}, "h": {}}, "map": table}))
    assert cells(result.output, "lemma", "xpos") == [("x", None), ("_", None), ("_", None)]
    assert result.rules[0].matches == 1


@pytest.mark.parametrize(
    ("use", "content", "outcome"),
    [
        ("map: {from: w.form, to: w.lemma, file: t.tsv}, match: {w: {}}", "\ufeffJus\tius \t\r\n\r\n", None),
        (
            "map: {from: w.form, to: w.lemma, file: t.tsv}, match: {w: {}}",
            "a\tb\nJus,ius\n",
            "t.tsv:2: .* 1 value",
        ),
        (
            "map: {from: w.form, to: w.lemma, file: t.tsv}, match: {w: {}}",
            "a\tb\na\tc\n",
            "t.tsv:2: line 1 gives other",
        ),
        (
            "map: {from: w.form, to: w.upos, file: t.tsv}, match: {w: {}}",
            "a\tX\nb\tNUON\n",
            "t.tsv:2: .*'NOUN'",
        ),
        ("match: {w: {form: {file: t.tsv}}}", "Jus\t12\n", "t.tsv:1: this line has 2 value.*use 'map'"),
        ("match: {w: {form: {file: t.tsv}}}, set: {w: {lemma: ius}}", "\tJus\t\t\n", None),
        ("match: {w: {form: {file: t.tsv}}}", '"Jus"\n"lex"\n', "t.tsv:1: every value is in quotation marks"),
        ("match: {w: {form: {file: t.tsv}}}", "\n", "is empty, so nothing can match"),
    ],
)
def test_files_of_words(use, content, outcome):
    write("t.tsv", content)
    if outcome is None:
        assert cells(apply(use, WORD), "lemma") == ["ius"]
    else:
        with pytest.raises(HarmonizeError, match=outcome):
            apply(use, WORD)


@pytest.mark.parametrize(
    ("pattern", "forms"),
    [
        ("{w: {any: [{form: a}, {deprel: xcomp, after: v}]}, v: {form: b}}", "ac"),
        ("{w: {any: [{form: a, deprel: obj}, {head: 0}]}}", "b"),
        ("{w: {edge: v}, v: {form: c}}", "a"),
        ("{w: {edge: {from: v, deprel: {regex: 'nsubj.*'}}}, v: {form: b}}", "a"),
        ("{w: {edge: {not: v}}, v: {form: c}}", "b"),
        ("{w: {edge: 0}}", "b"),
        ("{w: {edeprel: {same: w.deprel, not: root}}}", "ac"),
    ],
)
def test_alternatives_and_edges_in_patterns(pattern, forms):
    assert [row["w.form"] for row in harmonize.search(pattern, GRAPH, by="w.form").rows()] == list(forms)


def test_search_groups_by_the_named_head():
    rows = harmonize.search("{w: {}, v: {form: b}}", GRAPH, by="w.parent").rows()
    assert [(row["w.parent"], row["matches"]) for row in rows] == [("v", 2)]


@pytest.mark.parametrize(
    ("edit", "deps"),
    [
        ("edges: {from: c, to: a, deprel: _}", "2:nsubj"),
        ("edges: {from: c, to: a, deprel: obj}", "2:nsubj|3:obj"),
        ("edges: {from: c, to: a, deprel: obj, was: iobj}", "2:nsubj|3:nsubj:xsubj|3:obj"),
        ("set: {a: {deprel: obl, edeprel: {text: 'obl:{c.form}'}}}", "2:obl:c|3:nsubj:xsubj"),
    ],
)
def test_one_edge_is_edited(edit, deps):
    assert apply(f"match: {{a: {{form: a}}, c: {{form: c}}}}, {edit}", GRAPH).split("\t")[8] == deps


def test_a_subtype_that_the_edge_already_has_is_not_doubled():
    assert follow("2:nsubj:pass", "2", "nsubj", "2", "nsubj:pass")[0] == "2:nsubj:pass"
    assert follow("2:obl:in", "2", "obl", "2", "obl:arg")[0] == "2:obl:arg:in"


def test_only_a_rule_for_every_word_adds_or_removes_graphs():
    plain = apply("match: {w: {}}, set: {w: {deps: _}}", GRAPH[:-1] + lines("3.1 e X _ _ deps=2:conj"))
    assert plain == lines("1 a X 2 nsubj / 2 b X 0 root / 3 c X 2 xcomp")
    assert apply("match: {w: {form: a}}, set: {w: {edeprel: {copy: w.deprel}}}", plain) == plain
    assert apply("match: {w: {}}, set: {w: {edeprel: {copy: w.deprel}}}", plain) == GRAPH.replace(
        "|3:nsubj:xsubj", ""
    )


def test_one_rule_restores_a_lost_enhanced_subtype():
    body = "match: {w: {edeprel: {not: {same: w.deprel}}}}, set: {w: {edeprel: {copy: w.deprel}}}"
    words = cells(
        harmonize.convert(CASES / "enhanced-subtype-lost/a.conllu", rule(body)).output, "deprel", "deps"
    )
    assert {deps[0][0] for deprel, deps in words if deprel == "nsubj:pass"} == {"nsubj:pass"}


def test_a_word_that_a_move_cuts_off_from_the_graph_gets_its_basic_arc():
    text = lines("1 a X 2 obj deps=2:nsubj / 2 b X 0 root deps=0:root")
    result = harmonize.convert(text, rule("match: {w: {head: h}, h: {}}, swap: [w, h]"))
    assert result.output == lines("1 a X 0 root deps=0:root|2:nsubj / 2 b X 1 obj deps=1:obj")
    assert result.rules[0].deps_to_check == 1


@pytest.mark.parametrize(
    "use",
    [
        "match: {w: {form: {regex: %s}}}",
        "match: {w: {}}, set: {w: {lemma: {copy: w.form, replace: {%s: x}}}}",
    ],
)
def test_a_runaway_expression_is_stopped_and_named(use, monkeypatch):
    monkeypatch.setattr(regexes, "MAX_SECONDS", 0.05)
    with pytest.raises(
        HarmonizeError, match=r"<rules>:2: the regular expression '\(a\|aa\)\+\$' was stopped"
    ):
        apply(use % "'(a|aa)+$'", lines(f"1 {'a' * 80}! X 0 root"))


@pytest.mark.parametrize(
    ("content", "cause"), [("Jus,3\nlex,2\n", "1: every line has a comma"), ("a\nJus\u200b\n", "2: .*U.200B")]
)
def test_a_word_list_that_is_not_what_it_seems_is_reported(content, cause):
    write("t.txt", content)
    with pytest.warns(HarmonizeWarning, match=f"t.txt:{cause}"):
        harmonize.load_rules(rule("match: {w: {form: {file: t.txt}}}"))


def test_an_edge_is_not_lost_to_a_mirror_that_passes_through_it():
    text = lines(
        "1 a X 0 root deps=0:root / 2 p X 1 dep deps=1:dep / 3 p X 1 dep deps=1:dep / "
        "4 w X 1 obj deps=1:obj|2:obj"
    )
    assert (
        apply("match: {p: {form: p}, w: {form: w}}, set: {w: {head: p}}", text).count("\t2:obj|3:obj\t") == 1
    )
