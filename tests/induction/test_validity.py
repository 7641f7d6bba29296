"""Learned rules add no error of the official validator, unless it is the target's own convention."""

import harmonize
from tests.comparison.planted import and_then, pair, treebank
from tests.helpers import cells, cli, write


def modifier(tag, label):
    return and_then(f"{{adv}} {tag} 5 {label}", "{name} PROPN 2 iobj")


def new_errors(text, rules):
    return {error.test for error in harmonize.convert(text, rules, check=True).checks.new_errors}


def test_a_rule_skips_the_words_of_an_unseen_file_that_it_would_make_invalid():
    result = harmonize.suggest(*pair({modifier("DET", "nmod"): 60}, {modifier("DET", "det"): 60}))
    unseen = treebank({modifier("DET", "nmod"): 5, modifier("NOUN", "nmod"): 3}, 2, ordinary={})
    (report,) = harmonize.convert(unseen, result.yaml).rules
    assert (report.words, report.skips) == (5, 3)
    assert new_errors(unseen, result.yaml) == set()


def test_the_stated_count_leaves_out_what_the_validator_stops():
    source, target = pair(
        {modifier("DET", "nmod"): 60, and_then("{other} NUM 3 nmod"): 5}, {modifier("DET", "det"): 60}
    )
    result = harmonize.suggest(source, target)
    (rule,), (report,) = result.summary, harmonize.convert(source, result.yaml).rules
    assert (rule["words"], report.words, report.skips, rule["warning"]) == (60, 60, 5, "")


def test_an_error_that_is_the_targets_convention_is_followed_with_a_warning():
    source, target = pair({modifier("ADJ", "nmod"): 60}, {modifier("ADJ", "det"): 60})
    result = harmonize.suggest(source, target)
    (rule,) = result.summary
    assert rule["words"] == 60 and "rel-upos-det" in rule["warning"]
    assert "rel-upos-det" in new_errors(source, result.yaml)


def test_only_valid_leaves_such_a_rule_out_and_says_why():
    source = {modifier("ADJ", "nmod"): 60, and_then("will VERB 2 aux"): 60}
    texts = pair(source, {modifier("ADJ", "det"): 60, and_then("will AUX 2 aux"): 60})
    rules = cli("suggest", write("a.conllu", texts[0]), write("b.conllu", texts[1]), "--only-valid").out
    assert [report.words for report in harmonize.convert(texts[0], rules).rules] == [60]
    assert new_errors(texts[0], rules) == set()
    assert "the rule would add the validator's error rel-upos-det" in rules


def test_punctuation_stays_projective_when_a_head_moves():
    old = and_then("and CCONJ 2 cc", ", PUNCT 2 punct", "{verb} VERB 2 conj")
    new = and_then("and CCONJ 5 cc", "{verb} VERB 2 conj")
    source, target = pair({old: 30, new.replace("CCONJ 5", "CCONJ 2"): 60}, {new: 60})
    result = harmonize.suggest(source, target)
    output = harmonize.convert(source, result.yaml).output
    assert {head for form, head in cells(output, "form", "head") if form == "and"} == {5, 6}
    assert new_errors(source, result.yaml) == set()


def test_a_malformed_value_of_the_target_is_not_copied():
    source, target = ({and_then(f"{{name}} PROPN 2 iobj feats=Case={case}"): 60} for case in ("Nom", "nom"))
    result = harmonize.suggest(*pair(source, target))
    assert result.summary == []
    assert "not well-formed" in result.findings[0]["reason"]
