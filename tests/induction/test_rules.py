"""A learned rule is a whole repair, stands alone or says what it needs, and states true counts."""

from itertools import pairwise

import yaml

import harmonize
from harmonize.induction.learner import Learner
from harmonize.induction.settings import RepairSettings
from harmonize.induction.target import Target
from tests.comparison.planted import (
    VOCABULARY,
    and_then,
    blanked,
    changed_words,
    corpus,
    pair,
    repaired,
    treebank,
)
from tests.helpers import cells, write


def phrase(label, marker="in", noun="{noun}"):
    return and_then(f"{marker} ADP 5 case", f"{noun} NOUN 2 {label}")


def rules(source, target, **options):
    return yaml.safe_load(harmonize.suggest(source, target, **options).yaml)["rules"]


def assert_one_rule_turns(old, new):
    source, target = pair({old: 60}, {new: 60})
    assert len(rules(source, target)) == 1
    assert repaired(source, target) == treebank({new: 60})


def test_the_evidence_counts_each_side():
    unjudged = and_then("{other} NUM 2 nmod")
    (rule,) = rules(*pair({phrase("nmod"): 70, unjudged: 5}, {phrase("obl"): 45}))
    counts = {"words": 75, "matches": 75, "confirmed": 70, "contradicted": 0, "target_cases": 45}
    assert rule["evidence"].items() >= counts.items()
    summary = rule["evidence"]["summary"]
    assert "Of 75 matches, 70 have" in summary and "(45 in all), and 0 have" in summary
    assert rule["description"].startswith("Relabel nmod as obl")
    assert " nmod" in rule["examples"][0]["before"] and " obl" in rule["examples"][0]["after"]
    assert all("2 obl" in example["tree"] for example in rule["target_examples"])


def test_a_retagged_word_gets_and_loses_features_with_its_tag():
    assert_one_rule_turns(
        and_then("{adv} NUM 2 iobj feats=NumType=Card"), and_then("{adv} NOUN 2 iobj feats=Number=Sing")
    )


def test_a_label_and_a_tag_change_in_one_rule():
    assert_one_rule_turns(
        *(and_then(word, "{verb} VERB 2 advcl") for word in ("as ADP 5 case", "as SCONJ 5 mark"))
    )


def test_a_new_label_comes_with_the_targets_subtype():
    assert_one_rule_turns(phrase("nmod"), phrase("obl:arg"))


def test_but_not_with_one_that_the_target_has_only_most_of_the_time():
    learned = rules(*pair({phrase("nmod"): 100}, {phrase("obl:arg"): 65, phrase("obl"): 35}))
    assert learned[0]["set"] == {"word": {"deprel": "obl"}}


def test_a_retagged_word_keeps_its_inflection():
    def words(tag, **sentences_by_number):
        return {
            and_then(f"{{adv}}{n} {tag} 2 iobj feats=Number={n}"): size
            for n, size in sentences_by_number.items()
        }

    source, target = pair(words("NUM", Sing=60, Plur=6), words("NOUN", Sing=60))
    assert repaired(source, target) == treebank(words("NOUN", Sing=60, Plur=6))


def test_a_new_head_takes_the_old_heads_dependents():
    old = "{noun} NOUN 3 nsubj / not PART 3 advmod / is AUX 0 root / very ADV 5 advmod / {adj} ADJ 3 xcomp"
    new = "{noun} NOUN 5 nsubj / not PART 5 advmod / is AUX 5 cop / very ADV 5 advmod / {adj} ADJ 0 root"
    assert_one_rule_turns(old, new)


def test_two_labels_that_trade_places_do_not_undo_each_other():
    def labelled(nouns, pronouns):
        return {and_then(f"{{adj}} NOUN 2 {nouns}"): 70, and_then(f"{{adv}} PRON 2 {pronouns}"): 60}

    source, target = pair(labelled("iobj", "obl"), labelled("obl", "iobj"))
    assert repaired(source, target) == treebank(labelled("obl", "iobj"))


def test_a_dependent_that_the_target_leaves_on_the_old_head_stays_there():
    old = and_then("because ADP 2 obl", "of ADP 4 fixed", "{noun} NOUN 4 nmod", "{adv} ADV 4 advmod")
    new = and_then("because ADP 6 case", "of ADP 4 fixed", "{noun} NOUN 2 obl", "{adv} ADV 6 advmod")
    assert_one_rule_turns(old, new)


def test_a_rule_does_not_take_the_words_that_the_rule_before_it_hands_on():
    def labelled(with_in, with_by):
        return {phrase(with_in): 70, phrase(with_by, "by", "{adv}"): 60}

    words = cells(repaired(*pair(labelled("iobj", "obl"), labelled("obl", "iobj"))), "form", "deprel")
    assert {label for (marker, _), (_, label) in pairwise(words) if marker == "in"} == {"obl"}


def test_no_rule_undoes_an_earlier_one():
    labels = ("nmod", "obl", "nmod")
    source, *targets = corpus(*(treebank({phrase(label): 60}, n) for n, label in enumerate(labels))).tables
    learned = Learner(source, RepairSettings()).learn([Target("t", table) for table in targets])
    assert [rule.proposal.name for rule in learned] == ["relabel nmod as obl"]


def test_a_rule_for_all_that_an_earlier_rule_leaves_says_so():
    def tagged(few, many):
        return {and_then(f"{{prep}} {few} 2 dep"): 300, and_then(f"{{stem}} {many} 2 dep"): 200}

    first, second = rules(*pair(tagged("X", "X"), tagged("PART", "INTJ")))
    assert second["needs"] == [first["name"]]


def test_a_new_label_brings_the_tag_that_the_guidelines_require():
    def will(annotation):
        return f"{{noun}} NOUN 3 nsubj / will {annotation} / {{verb}} VERB 0 root"

    elsewhere = {and_then("will VERB 2 xcomp", "{verb} VERB 2 conj"): 60}
    source, target = ({will(annotation): 60} | elsewhere for annotation in ("VERB 3 dep", "AUX 3 aux"))
    assert rules(*pair(source, target))[0]["set"] == {"word": {"deprel": "aux", "upos": "AUX"}}


def test_a_rule_does_the_same_without_the_rule_before_it():
    def labelled(nouns, pronouns):
        return {and_then(f"{{adj}} NOUN 2 {nouns}"): 70, and_then(f"{{adv}} PRON 2 {pronouns}"): 60}

    source, target = pair(labelled("nmod", "nmod"), labelled("obl", "iobj"))
    result = harmonize.suggest(source, target)
    assert [row["words"] for row in result.summary] == [70, 60]
    for row in result.summary:
        alone = harmonize.convert(source, result.yaml, only=[row["rule"]]).output
        assert changed_words(source, alone) == row["words"]


def test_a_rule_that_builds_on_another_says_so():
    source = {phrase("nmod", "by"): 50, phrase("nmod"): 50}
    first, second = rules(*pair(source, {phrase("obl:agent", "by"): 50, phrase("obl"): 50}))
    assert (first.get("needs"), second["needs"]) == (None, [first["name"]])


def test_a_rule_that_tests_a_feature_runs_before_the_one_that_removes_it():
    source = {and_then("{adj} PROPN 2 iobj feats=SubGender=Inan"): 60, and_then("{adv} PROPN 2 iobj"): 60}
    source[and_then("{prep} PROPN 2 iobj feats=SubGender=Hum")] = 70
    target = {key.replace("SubGender", "Animacy"): size for key, size in source.items()}
    unseen = {and_then("{other} PROPN 2 iobj feats=SubGender=Inan"): 10}
    expected = {key.replace("SubGender", "Animacy"): size for key, size in (source | unseen).items()}
    assert repaired(*pair(source | unseen, target)) == treebank(expected)


def test_lexical_facts_go_into_a_table_that_reaches_other_forms_of_a_lemma():
    gender = {stem: ("Fem", "Masc")[number % 2] for number, stem in enumerate(VOCABULARY["stem"])}

    def forms(endings, feats):
        return {
            and_then(f"{stem}{ending} PROPN 2 iobj lemma={stem} feats={feats % gender[stem]}"): 2
            for stem in gender
            for ending in endings
        }

    source, target = pair(forms(["x", "y", "z"], "_%.0s"), forms(["x", "y"], "Gender=%s"))
    result = harmonize.suggest(source, target)
    assert len(result.summary) <= 2
    output = harmonize.convert(source, result.yaml).output
    assert all(
        feats == {"Gender": gender[lemma]}
        for lemma, feats in cells(output, "lemma", "feats")
        if lemma in gender
    )


def test_an_inflection_is_not_taken_for_a_fact_about_the_lemma():
    stems = VOCABULARY["stem"]

    def forms(*cases):
        """Each form has an ending of its own, so nothing but a table can tell its case."""
        return {
            and_then(f"{case}{stem} PROPN 2 iobj lemma={stem} feats=Case={case}"): 2
            for number, stem in enumerate(stems)
            for case in cases[number % 2]
        }

    source = blanked(treebank(forms(["Acc", "Ins"], ["Dat", "Ins"])), "feats")
    target = treebank(forms(["Acc", "Gen"], ["Dat", "Gen"]), 1)
    cases = {
        (form[:3], (feats or {}).get("Case"))
        for form, tag, feats in cells(repaired(source, target), "form", "upos", "feats")
        if tag == "PROPN"
    }
    assert cases == {("Acc", "Acc"), ("Dat", "Dat"), ("Ins", None)}


def test_a_limit_keeps_the_largest_rules_and_says_what_it_leaves():
    source = {phrase("nmod"): 40, and_then("will VERB 2 aux"): 70}
    result = harmonize.suggest(
        *pair(source, {phrase("obl"): 40, and_then("will AUX 2 aux"): 70}), max_rules=1
    )
    assert [row["words"] for row in result.summary] == [70]
    assert [(row["repaired"], "largest" in row["reason"]) for row in result.findings] == [
        (70, False),
        (0, True),
    ]
    assert "(0 of 40 words repaired)" in result.yaml


def test_the_targets_test_file_is_not_learned_from():
    write("UD_X-Old/x_old-ud-train.conllu", treebank({phrase("nmod"): 60}))
    write("UD_X-New/x_new-ud-train.conllu", treebank({}, 1))
    write("UD_X-New/x_new-ud-test.conllu", treebank({phrase("obl"): 60}, 2))
    assert rules("UD_X-Old", "UD_X-New") == []
    assert len(rules("UD_X-Old", "UD_X-New", use_test=True)) == 1
