"""Rules and table rows that the evidence allows, and that would still be wrong for many of their words."""

import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import harmonize
from harmonize.comparison.choices.direction import Arc, DirectionChoice
from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.comparison.controls import Rejected
from harmonize.comparison.sites import Condition
from harmonize.detection.merging import _follows
from harmonize.detection.settings import ReportSettings
from harmonize.induction import proposer
from harmonize.induction.purity import pure_enough
from tests.comparison.planted import VOCABULARY, and_then, dispute, findings, pair, repaired
from tests.helpers import cells


def test_a_retagged_word_keeps_a_rare_feature_that_the_target_allows():
    plain, with_clitic = "{prep} PART 2 advmod", "{prep} PART 2 advmod feats=Clitic=Yes"
    source = {and_then(plain): 100, and_then(with_clitic): 5}
    target = {and_then("{prep} ADV 2 advmod"): 100, and_then("{other} ADV 2 obl feats=Clitic=Yes"): 5}
    source_text, target_text = pair(source, target)
    retagging = harmonize.suggest(source_text, target_text).summary[0]
    assert retagging["description"].startswith("Retag PART as ADV:")


def test_a_table_does_not_take_a_past_tense_for_the_participle_that_it_is_spelt_like():
    def verbs(feats):
        return {and_then(f"{form} VERB 2 conj feats={feats}"): 12 for form in VOCABULARY["adv"][:3]}

    finite = {and_then("{stem} VERB 2 conj feats=Mood=Ind|VerbForm=Fin"): 300}
    source, target = pair(verbs("Mood=Ind|VerbForm=Fin") | finite, verbs("VerbForm=Part") | finite)
    rules = harmonize.suggest(source, target).summary
    assert not [rule for rule in rules if rule["rule"].startswith("Mood-by")]


def test_two_values_for_one_make_one_finding():
    def determiners(first, second):
        return {
            and_then(f"{form} DET 3 det feats=PronType={value}"): 30
            for forms, value in ((VOCABULARY["adv"][:3], first), (VOCABULARY["adv"][3:6], second))
            for form in forms
        }

    (finding,) = findings(*pair(determiners("Art", "Art"), determiners("Ind", "Dem"), ordinary={}))
    assert finding.words == 360


def test_a_finding_lists_only_the_values_that_the_other_treebank_lacks():
    def verbs(indicative):
        plain, command = (and_then(f"{{{kind}}} VERB 2 conj feats=%s") for kind in ("stem", "adv"))
        return {plain % indicative: 300, command % "Mood=Imp": 12}

    (finding,) = findings(*pair(verbs("Mood=Ind"), verbs("_")))
    assert "Imp" not in finding.summary


def test_verbs_without_a_subject_are_not_alike_in_person():
    def verbs(kind, person):
        return {
            f"{{{kind}}} VERB 0 root feats=Mood=Ind|Person={person}|VerbForm=Fin / {{noun}} NOUN 1 obj": 200
        }

    assert findings(*pair(verbs("stem", 1), verbs("other", 3))) == []


def test_an_ambiguous_form_does_not_get_its_commoner_value():
    def articles(singular, plural):
        sizes = {("{det}", singular): 500, ("die", singular): 78, ("die", plural): 22}
        templates = Counter()
        for (form, feats), size in sizes.items():
            templates[and_then(f"{form} DET 3 det feats={feats}")] += size
        return templates

    words = cells(
        repaired(*pair(articles("_", "_"), articles("Number=Sing", "Number=Plur"))), "form", "feats"
    )
    assert {form for form, feats in words if feats} == set(VOCABULARY["det"])


def test_a_suffix_is_not_taken_for_the_free_word_that_is_spelt_alike():
    source, target = pair(*({and_then(f"ki {tag} 3 dep"): 60} for tag in ("ADP", "SCONJ")))
    assert "SCONJ" in repaired(source, target)
    token = r"3-4\t\2ki" + r"\t_" * 8
    as_suffix = re.sub(r"(?m)^(3\t(\w+)\t.*\n4\tki\t)", token + r"\n\1", source)
    assert "SCONJ" not in repaired(as_suffix, target)


def test_a_feature_that_comes_and_goes_with_the_sentence_is_not_removed_by_a_table():
    def adjectives(with_case, without):
        sizes = {"Case=Nom": with_case, "_": without}
        words = VOCABULARY["stem"]
        return {
            and_then(f"{form} ADJ 3 amod feats={feats}"): n for form in words for feats, n in sizes.items()
        }

    others = {and_then("{other} ADJ 3 amod feats=Case=Nom"): 60}
    source, target = pair(adjectives(2, 1) | others, adjectives(0, 6) | others)
    assert not [rule for rule in harmonize.suggest(source, target).summary if "-by-" in rule["rule"]]


def test_a_target_that_is_divided_needs_more_evidence():
    def labelled(**sizes):
        return {and_then(f"{{prep}} NOUN 2 {label}"): size for label, size in sizes.items()}

    assert pure_enough(dispute(pair(labelled(nmod=40), labelled(obl=40))))
    with pytest.raises(Rejected, match="in several ways"):
        pure_enough(dispute(pair(labelled(nmod=40), labelled(obl=32, iobj=8))))


def test_a_reversal_needs_more_evidence():
    def reversal(size):
        orders = (("2 obl", "4 nmod"), ("5 case", "2 obl"))
        texts = pair(
            *({and_then(f"in ADP {first}", f"{{noun}} NOUN {second}"): size} for first, second in orders)
        )
        return dispute(texts, choice=DirectionChoice(), old=Arc("nmod", "right"), new=Arc("case", "left"))

    assert pure_enough(reversal(40))
    with pytest.raises(Rejected, match="turning a tree round"):
        pure_enough(reversal(12))


def test_words_that_the_target_lacks_get_its_commonest_value_only_if_nearly_all_have_it():
    def adding_singular(plurals):
        word = "{%s} PROPN 2 obl feats=%s"
        source = {and_then(word % (kind, "_")): 60 for kind in ("stem", "rare")}
        target = {
            and_then(word % ("stem", "Number=Sing")): 100,
            and_then(word % ("other", "Number=Plur")): plurals,
        }
        return dispute(pair(source, target), choice=FeatureChoice("Number"), old="_", new="Sing")

    assert pure_enough(adding_singular(5))
    with pytest.raises(Rejected, match="a guess"):
        pure_enough(adding_singular(50))


def test_every_rules_context_is_simplified(monkeypatch):
    def only_in(dispute, whole):
        part = dispute.within(Condition("word.form", ("in",)))
        return part if len(part.members) else dispute

    monkeypatch.setattr(proposer, "simplified", only_in)
    source, target = pair(*({and_then(f"{{prep}} {tag} 3 dep"): 100} for tag in ("ADP", "SCONJ")))
    assert '"in"' in harmonize.suggest(source, target).summary[0]["description"]


def test_an_attachment_that_follows_from_a_relations_direction_is_no_finding_of_its_own():
    def drafts(kind, relation, words):
        """Stand-ins for drafts of one pair, about different words."""
        choice = SimpleNamespace(kind=kind, anchors=("word",), names=lambda _: {"relations": relation})
        sites = SimpleNamespace(roles={}, rows=lambda _, cases: cases)
        sides = [SimpleNamespace(outcomes=[None])]
        rows = np.array(words)
        return SimpleNamespace(
            choice=choice, sites=sites, sides=sides, words=rows, pair=(0, 1), own_cases=lambda *_: rows
        )

    cause = drafts("direction", "compound", [1, 2])
    follows = [
        _follows(drafts("attachment", name, [8]), [cause], ReportSettings()) for name in ("compound", "cc")
    ]
    assert follows == [True, False]
