import re

import pytest

import harmonize
from harmonize import HarmonizeError
from tests.helpers import NORTH, SOUTH, apply, sentence, write

SOUTH_TEXT = "".join(path.read_text() for path in sorted(SOUTH.glob("*.conllu")))


def test_inventories():
    a = sentence(
        "dogs NOUN 0 root lemma=dog xpos=N feats=Case=Nom|Number=Plur / x X 1 nmod:poss / . PUNCT 1 punct"
    )
    b = sentence("dogs NOUN 0 root lemma=dogs feats=Number=Ptan / x X 1 nmod")
    gaps = {(gap.kind, gap.item): gap for gap in harmonize.detect([a * 90, b * 90]).inventories}
    assert gaps.keys() >= {
        ("empty column", "XPOS"),
        ("punctuation", "PUNCT"),
        ("relation", "punct"),
        ("subtype", "nmod:poss"),
        ("feature value", "Number=Ptan"),
    }
    assert gaps["feature", "Case"].summary == "feature Case: only in text-1; never in text-2"
    assert gaps["lemmas", "text-1 / text-2"].examples == ["dogs: dog / dogs"]
    assert harmonize.detect([a * 5, b * 5]).inventories == []


def test_an_item_is_missing_only_where_enough_were_expected():
    def lacking(sentences):
        texts = (
            sentence("a SYM 0 root") * 30 + sentence("a X 0 root") * 30,
            sentence("a X 0 root") * sentences,
        )
        return [gap.item for gap in harmonize.detect(texts, methods=["inventories"]).inventories]

    assert (lacking(59), lacking(60)) == ([], ["SYM"])


def test_filters_and_data_frames():
    result = harmonize.detect([NORTH, SOUTH], relations=["cc"], languages=["qsy"])
    assert list(result.to_pandas("mbd")["relation"]) == ["cc"]
    assert [finding.relations for finding in result.constructions] == [["cc"]]
    assert [f.kind for f in harmonize.detect([NORTH, SOUTH], kinds=["tag"]).constructions] == ["tag"]
    for name, typed, hint in (
        ("languages", "Syntetic", "Synthetic"),
        ("relations", "objj", "obj"),
        ("kinds", "tokenization", "tokenisation"),
    ):
        with pytest.raises(HarmonizeError, match=f"Did you mean '{hint}'"):
            harmonize.detect([NORTH, SOUTH], **{name: [typed]})


def test_a_relation_keeps_the_findings_about_words_that_have_it():
    retagged = apply("match: {w: {deprel: det}}, set: {w: {upos: PRON}}", SOUTH_TEXT)
    (finding,) = harmonize.detect([retagged, SOUTH_TEXT], relations=["det"]).constructions
    assert (finding.kind, finding.relations) == ("tag", [])


def test_the_share_in_dispute_is_that_of_the_planted_words_in_their_column():
    retagged = apply("match: {w: {upos: ADJ}}, set: {w: {upos: NUM}}", SOUTH_TEXT)
    planted, _ = harmonize.detect([retagged, SOUTH_TEXT]).treebanks
    share = SOUTH_TEXT.count("\tADJ\t") / planted["words"]
    assert {column: each for column, each in planted["in_dispute"].items() if each} == {
        "any": share,
        "upos": share,
    }


def test_head_and_dependent_are_not_swapped_in_a_findings_text():
    """An adjective stands before its noun, and is made its head in the first treebank."""
    words = "match: {w: {deprel: amod, head: h}, h: {}}"
    swapped = apply(f"{words}, swap: [w, h], set: {{h: {{deprel: nmod}}}}", SOUTH_TEXT)
    (finding,) = [f for f in harmonize.detect([swapped, SOUTH_TEXT]).constructions if f.kind == "direction"]
    assert [(variant.treebanks, variant.does) for variant in finding.variants] == [
        (["text-1"], "makes the second nmod of the first"),
        (["text-2"], "makes the first amod of the second"),
    ]
    left, right = finding.context.split(" linked to ")
    assert "NOUN" not in left
    assert "ADJ" not in right
    planted, original = ([e.sentence.word(id) for id in sorted(e.sentence.marks)] for e in finding.examples)
    assert (planted[1].head, original[0].head) == (planted[0].id, original[1].id)


def blanked(column, values):
    """South, with a blank for some values of a column."""
    return re.sub(rf"(?m)^((?:[^\t\n]+\t){{{column}}})(?:{values})\t", r"\1_\t", SOUTH_TEXT)


@pytest.mark.parametrize(
    ("column", "values", "note", "gaps"),
    [
        (7, r"\S+", "with a HEAD and no DEPREL", ["the DEPREL column is empty in text-1"]),
        (7, "amod", "with a HEAD and no DEPREL", []),
        (3, r"\S+", "without UPOS", ["the UPOS column is empty in text-1"]),
        (3, "ADJ", "without UPOS", []),
    ],
)
def test_a_blank_contradicts_nothing(column, values, note, gaps):
    result = harmonize.detect([blanked(column, values), SOUTH_TEXT], all_relations=True)
    assert result.constructions == []
    assert [gap.summary for gap in result.inventories] == gaps
    assert [row.relation for row in result.mbd if row.mbd or row.relation == "_"] == []
    assert "inconsistent" not in [pair.verdict for pair in result.theta]
    assert [note in each for each in result.notes] == [True]


def test_related_languages_are_compared_on_request():
    for name, folder in (("Alpha-A", NORTH), ("Beta-B", SOUTH), ("Gamma-C", SOUTH)):
        write(f"UD_{name}/{name}.conllu", next(folder.glob("*train*")).read_text() * 2)
    with pytest.raises(HarmonizeError, match="--across-languages"):
        harmonize.detect(".")
    result = harmonize.detect(".", languages=["Alpha", "Beta"], across_languages=True)
    assert {(f.language, f.a, f.b) for f in result.constructions} == {("Alpha+Beta", "Alpha-A", "Beta-B")}
    assert [pair.reason for pair in result.theta] == ["the limits hold only within one language"]


def test_a_whole_release_is_too_much_to_compare_across_languages():
    for number in range(25):
        write(f"UD_L{number}-T/a.conllu", sentence("a X 0 root"))
    with pytest.raises(HarmonizeError, match="at most 24 treebanks"):
        harmonize.detect(".", across_languages=True)


def test_stray_punctuation_counts_as_none_and_a_subtype_needs_its_relation():
    full = sentence("a X 0 root / b X 1 nmod:poss / . PUNCT 1 punct") * 200
    bare = sentence("a X 0 root / b X 1 dep") * 200 + sentence("a X 0 root / . PUNCT 1 punct")
    gaps = harmonize.detect([full, bare], methods=["inventories"]).inventories
    assert [gap.kind for gap in gaps if gap.kind != "relation"] == ["punctuation"]


def test_a_finding_in_two_columns_counts_in_both():
    changed = apply("match: {w: {upos: ADJ}}, set: {w: {upos: NUM, deprel: nummod}}", SOUTH_TEXT)
    result = harmonize.detect([changed, SOUTH_TEXT])
    shares = result.treebanks[0]["in_dispute"]
    assert len(result.constructions) == 1
    assert shares["upos"] == shares["deprel"] == shares["any"] > 0
