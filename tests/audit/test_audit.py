import re

import pytest
from hypothesis import given, settings
from threadpoolctl import threadpool_info, threadpool_limits

import harmonize
from harmonize import HarmonizeError
from harmonize.detection.audit import weighing
from tests.audit.common import DEPREL, FEATS, FORM, LEMMA, UPOS, clauses, put, text, with_slips
from tests.helpers import CASES, NORTH, valid_treebanks, write


def found(result):
    return sorted((each.sent_id, each.id, each.column, each.proposed) for each in result.suspects)


def test_a_regular_treebank_has_no_suspects():
    result = harmonize.audit(text(clauses()))
    assert (result.suspects, result.known_to_validator, result.drift) == ([], [], [])


def test_it_fits_on_one_thread_and_gives_the_caller_its_threads_back(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during, fit = set(), weighing._fit
    monkeypatch.setattr(
        weighing, "_fit", lambda *args, **keys: during.update(threads()) or fit(*args, **keys)
    )
    with threadpool_limits(2, "blas"):
        before = threads()
        harmonize.audit(text(with_slips()))
        assert during <= {1} and threads() == before


def test_a_slip_in_each_column_is_found_with_its_repair():
    assert found(harmonize.audit(text(with_slips()))) == [
        ("s10", 3, "lemma", clauses()[10][4].split("\t")[LEMMA]),
        ("s20", 2, "upos", "ADJ"),
        ("s30", 6, "feats", "Number=Sing"),
        ("s40", 5, "head", "6"),
        ("s50", 9, "deprel", "obl"),
    ]


def test_a_suspect_and_its_like_case_are_on_the_lines_that_it_names():
    path = write("t.conllu", text(put(clauses(), 50, 9, DEPREL, "iobj")))
    (suspect,) = harmonize.audit(path).suspects
    lines = path.read_text().split("\n")
    assert suspect.file == "t.conllu"
    assert lines[suspect.line - 1].split("\t")[DEPREL] == suspect.value == "iobj"
    assert lines[suspect.like.line - 1].split("\t")[DEPREL] == "obl"
    same_word = sum(lines[10].split("\t")[1] == suspect.form for lines in clauses()) - 1
    assert suspect.reason.startswith(f'{same_word} of {same_word} like cases have obl ("{suspect.form}"')


def test_repeats_are_one_item():
    made = clauses()
    for number in (5, 45, 75):
        put(made, number, 7, LEMMA, "neer")
    (suspect,) = harmonize.audit(text(made)).suspects
    assert sorted(cell.sent_id for cell in suspect.cells) == ["s45", "s5", "s75"]


def test_a_feature_that_several_words_lack_is_one_item():
    made = clauses()
    for number in (5, 45, 75):
        put(made, number, 6, FEATS, "_")
    (suspect,) = harmonize.audit(text(made)).suspects
    assert len({cell.form for cell in suspect.cells}) > 1
    assert sorted(cell.sent_id for cell in suspect.cells) == ["s45", "s5", "s75"]


def score_of(made, sent_id, word):
    suspects = harmonize.audit(text(made), min_score=0).suspects
    (suspect,) = (each for each in suspects if (each.sent_id, each.id) == (sent_id, word))
    return suspect.score


def test_a_suspect_is_weaker_if_only_its_context_speaks_against_it():
    known, unknown = (put(clauses(), 50, 9, DEPREL, "iobj") for _ in range(2))
    put(put(unknown, 50, 9, FORM, "yak"), 50, 9, LEMMA, "yak")
    assert score_of(unknown, "s50", 9) < score_of(known, "s50", 9) - 2


def test_a_suspect_is_weaker_if_it_stands_where_its_like_cases_do_not():
    usual, strange = (put(clauses(), 5, 7, LEMMA, "neer") for _ in range(2))
    put(strange, 5, 8, UPOS, "NUM")
    assert score_of(strange, "s5", 7) < score_of(usual, "s5", 7) - 1


def test_a_suspect_is_weaker_in_a_name():
    common, name = (put(clauses(), 5, 2, LEMMA, "odd") for _ in range(2))
    for number in range(len(name)):
        put(name, number, 3, UPOS, "PROPN")
    assert score_of(name, "s5", 2) < score_of(common, "s5", 2) - 1


def test_a_word_marked_as_a_typo_is_left_alone():
    made = put(put(clauses(), 5, 7, LEMMA, "neer"), 5, 7, FEATS, "Typo=Yes")
    assert harmonize.audit(text(made)).suspects == []


def test_words_tagged_two_ways_are_one_item_of_their_own_kind():
    (item,) = harmonize.audit(CASES / "tagged-two-ways").suspects
    assert (item.kind, item.column, sorted(item.words)) == ("two-analyses", "upos", ["my", "our", "your"])
    assert item.counts == {"PRON": 57, "DET": 23}
    assert len(item.cells) == 23


def test_blanked_forms_are_not_one_word_with_two_analyses():
    treebank = (CASES / "tagged-two-ways" / "a.conllu").read_text()
    result = harmonize.audit(re.sub(r"(?m)^(\d+)\t\w+\t\w+", r"\1\t_\t_", treebank))
    assert [each for each in result.suspects if each.item] == []
    assert "has no word forms" in result.notes[-1]


def test_what_the_validator_reports_is_listed_apart():
    result = harmonize.audit(text(put(clauses(), 20, 1, UPOS, "NOUN")))
    assert result.suspects == []
    assert [(each.proposed, each.validator) for each in result.known_to_validator] == [
        ("DET", "rel-upos-det")
    ]


def test_a_proposal_that_the_validator_would_refuse_is_not_made():
    made = clauses()
    for number in range(1, len(made)):
        put(made, number, 7, UPOS, "PROPN")  # which cannot be `case`
    result = harmonize.audit(text(made))
    assert result.suspects == result.known_to_validator == []


def test_a_small_treebank_says_so():
    result = harmonize.audit(text(clauses(3)))
    assert result.too_small
    assert "too small to judge" in result.notes[0]
    assert not harmonize.audit(text(clauses(600))).too_small


def test_siblings_add_evidence():
    ours, theirs = clauses(), clauses(seed=1)
    for number in range(30):  # irregular plurals, from which to learn what a sibling's word is worth
        form, lemma = [("oxen", "ox"), ("geese", "goose"), ("mice", "mouse")][number % 3]
        for made in (theirs,) if form == "oxen" else (ours, theirs):
            put(put(made, number, 3, FORM, form), number, 3, LEMMA, lemma)
    put(put(ours, 0, 3, FORM, "oxen"), 0, 3, LEMMA, "oxen")
    own, sibling = write("xx_a-ud-test.conllu", text(ours)), write("xx_b-ud-test.conllu", text(theirs))
    assert "oxen" not in [each.form for each in harmonize.audit(own).suspects]
    result = harmonize.audit(own, siblings=[own, sibling])
    (suspect,) = (each for each in result.suspects if each.form == "oxen")
    assert (suspect.proposed, suspect.like.file) == ("ox", str(sibling))
    assert "like cases in siblings" in suspect.reason
    with pytest.raises(HarmonizeError, match="no sibling is another treebank of the language"):
        harmonize.audit(own, siblings=write("yy_b-ud-test.conllu", text(clauses())))


def test_another_release_of_the_treebank_is_no_sibling():
    own = write("old/xx_a-ud-test.conllu", text(with_slips()))
    later = write("new/xx_a-ud-test.conllu", text(clauses() + clauses(200, seed=2)))
    with pytest.raises(HarmonizeError, match="no sibling is another treebank"):
        harmonize.audit(own, siblings=later)
    other = write("new/xx_b-ud-test.conllu", text(clauses(seed=1)))
    assert len(harmonize.audit(own, siblings=[later, other]).siblings) == 1


def test_the_words_of_a_drift_are_no_suspects():
    made = clauses(600)
    for number in range(100, 130):
        put(made, number, 2, UPOS, "VERB")
    put(made, 110, 7, LEMMA, "neer")
    result = harmonize.audit(text(made), min_score=0)
    assert len(result.drift) == 1
    assert found(result) == [("s110", 7, "lemma", "near")]
    assert result.known_to_validator == []


def test_a_split_with_another_convention_is_drift():
    test = clauses(60, seed=1, prefix="t")
    for number in range(len(test)):
        put(test, number, 9, DEPREL, "nmod")
    write("UD_X-Y/x_y-ud-train.conllu", text(clauses(200)))
    write("UD_X-Y/x_y-ud-test.conllu", text(test))
    (drift,) = harmonize.audit("UD_X-Y").drift
    assert drift.where == "all of x_y-ud-test.conllu"
    assert sorted(drift.finding.relations) == ["nmod", "obl"]


def test_a_stretch_with_another_convention_is_drift():
    made = clauses(300)
    for number in range(100, 160):
        put(made, number, 2, UPOS, "VERB")
    (drift,) = harmonize.audit(write("t.conllu", text(made))).drift
    assert drift.where == "lines 1,203 to 1,919 of t.conllu"


def test_the_parser_gives_its_opinion_on_a_larger_treebank():
    (suspect,) = harmonize.audit(text(put(clauses(150), 50, 9, DEPREL, "iobj"))).suspects
    assert suspect.reason.endswith("and a parser agrees")


def test_sentences_that_are_no_trees_are_counted():
    made = put(with_slips(), 0, 4, 6, "3")
    result = harmonize.audit(text(made))
    assert len(result.suspects) == 5
    assert "of 1 sentence(s) are not judged" in result.notes[-1]


def test_tagged_text_without_heads_is_audited():
    made = put(clauses(), 5, 7, LEMMA, "neer")
    for number in range(len(made)):
        for word in range(1, 10):
            put(put(made, number, word, 6, "_"), number, word, DEPREL, "_")
    assert found(harmonize.audit(text(made))) == [("s5", 7, "lemma", "near")]


def test_a_least_score_that_is_no_number_is_refused():
    with pytest.raises(HarmonizeError, match="must be a number"):
        harmonize.audit(text(clauses(3)), min_score=float("nan"))


def test_two_treebanks_are_refused():
    with pytest.raises(HarmonizeError, match="expected one treebank"):
        harmonize.audit(NORTH.parent)


@settings(max_examples=25)
@given(valid_treebanks())
def test_any_treebank_gets_proposals_that_differ_from_its_cells(treebank):
    result = harmonize.audit(treebank, min_score=0)
    assert all(row["value"] != row["proposed"] for row in result.rows())
    assert result.too_small


def test_partut_lemmatises_died_in_two_ways(data):
    result = harmonize.audit(data / "ud-recent" / "UD_English-ParTUT")
    cells = {(cell.form, cell.value, cell.proposed) for each in result.suspects for cell in each.cells}
    assert ("died", "died", "die") in cells
