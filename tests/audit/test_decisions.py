import re

import pytest

import harmonize
from harmonize.detection.audit.audit import audit_corpus
from harmonize.detection.audit.decisions import Decisions
from harmonize.detection.audit.settings import AuditSettings
from harmonize.rewriting.loader import build_rules
from harmonize.rewriting.rule_writer import rule_file_text
from tests.audit.common import DEPREL, LEMMA, clauses, put, text, with_slips
from tests.helpers import CASES, cells

TWO_WAYS = (CASES / "tagged-two-ways" / "a.conllu").read_text()


def decided(source, decide):
    result = harmonize.audit(source)
    decisions = Decisions(result)
    return rule_file_text({"rules": [rule for each in result.suspects for rule in decide(decisions, each)]})


def without(comments, conllu):
    return re.sub(rf"# ({comments}) = .*\n", "", conllu)


@pytest.mark.parametrize("missing", ["none", "text", "sent_id", "text|sent_id"])
def test_accepted_suspects_are_repaired_after_sentences_are_inserted(missing):
    rules = decided(without(missing, text(with_slips())), Decisions.accept)
    inserted = put(clauses(5, seed=1, prefix="new"), 0, 9, DEPREL, "iobj")
    converted = harmonize.convert(without(missing, text(inserted + with_slips())), rules)
    assert converted.output == without(missing, text(inserted + clauses()))


def test_rules_outlast_renumbered_sentences():
    rules = decided(text(with_slips()), Decisions.accept)
    converted = harmonize.convert(text(with_slips()).replace("sent_id = s", "sent_id = s1"), rules)
    assert converted.output == text(clauses(prefix="s1"))


def test_a_cell_that_was_edited_since_is_left_alone():
    rules = decided(text(with_slips()), Decisions.accept)
    edited = text(put(put(clauses(), 50, 9, DEPREL, "obl:arg"), 40, 5, 6, "3"))
    assert harmonize.convert(edited, rules).output == edited


def test_copies_of_a_sentence_share_a_rule():
    made = put(clauses(), 5, 7, LEMMA, "neer")
    made.append(["# sent_id = copy", *made[5][1:]])
    rules = decided(text(made), Decisions.accept)
    assert len(harmonize.load_rules(rules).rules) == 1
    assert harmonize.convert(text(made), rules).output == text(made).replace("neer", "near")


def test_rejected_suspects_change_nothing_and_do_not_come_back():
    rules = decided(text(with_slips()), Decisions.reject)
    grown = text(put(clauses(5, seed=1, prefix="new"), 0, 7, LEMMA, "neer") + with_slips())
    assert harmonize.convert(grown, rules).output == grown
    assert [each.sent_id for each in harmonize.audit(grown, rules=rules).suspects] == ["new0"]


def test_accepted_suspects_stay_until_they_are_converted():
    rules = decided(text(with_slips()), Decisions.accept)
    assert len(harmonize.audit(text(with_slips()), rules=rules).suspects) == 5


def test_two_analyses_can_be_settled_either_way_or_left():
    def tags(decide):
        output = harmonize.convert(TWO_WAYS, decided(TWO_WAYS, decide)).output
        return {upos for upos, deprel in cells(output, "upos", "deprel") if deprel == "det"}

    assert tags(Decisions.accept) == {"PRON"}
    assert tags(lambda decisions, item: decisions.accept(decisions.other_way(item))) == {"DET"}
    assert harmonize.audit(TWO_WAYS, rules=decided(TWO_WAYS, Decisions.reject)).suspects == []


def test_a_rejected_word_does_not_come_back_with_another_column():
    treebank = TWO_WAYS.replace("1\tour\tour\tDET", "1\tour\tours\tDET", 1)
    corpus, settings = harmonize.audit(treebank).corpus, AuditSettings(split_score=100)  # above the lemma's
    result = audit_corpus(corpus, settings, [])
    (item,) = result.suspects
    rejected = build_rules({"rules": Decisions(result).reject(item)}).rules
    assert audit_corpus(corpus, settings, list(rejected)).suspects == []
