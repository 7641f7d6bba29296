"""Accepted suspects become rules, and rejected ones do not come back."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import harmonize
from harmonize.detection.audit.decisions import Decisions
from harmonize.review.opening import of_audit
from harmonize.rewriting.rule_writer import rule_file_text
from tests.audit.common import UPOS, clauses, put
from tests.audit.common import text as conllu
from tests.helpers import CASES, SOUTH, cli, sentence, write
from tests.reporting.test_pages import browser  # noqa: F401
from tests.review.common import Visitor, press, reviewing

FILE, SOURCE = Path("fixes.yaml"), Path("source.conllu")
TWO_WAYS = CASES / "tagged-two-ways" / "a.conllu"
CLEAN = (SOUTH / "qsy_south-ud-train.conllu").read_text()


def audited(text=None):
    """By default two sentences have the same slip in a tag."""
    write(SOURCE, text or CLEAN.replace("the\tDET", "the\tADJ", 2))
    return Visitor(of_audit(FILE, SOURCE))


def slips_left(text=None):
    return harmonize.convert(text or SOURCE, FILE).output.count("the\tADJ")


def test_only_what_is_accepted_changes_and_it_survives_an_inserted_sentence():
    visitor = audited()
    assert '"the": upos ADJ → DET' in visitor.text() and slips_left() == 2
    assert "ADJ → DET" in visitor.text(only="upos") and "ADJ → DET" not in visitor.text(only="lemma")
    visitor.decide(item=0, verdict="accepted")
    assert slips_left() == slips_left(sentence("yes INTJ 0 root") + SOURCE.read_text()) == 0
    visitor.decide(item=0, verdict="undecided")
    assert slips_left() == 2
    visitor.decide(item=0, verdict="accepted")  # into a list that has become empty
    assert slips_left() == 0


def test_a_changed_treebank_is_audited_again_and_a_decision_on_the_old_one_is_refused():
    visitor = audited()
    visitor.get()
    write(SOURCE, CLEAN.replace("the\tDET", "the\tNOUN", 2))
    visitor.post(item=0, verdict="accepted", code=409)
    assert '"the": upos NOUN → DET' in visitor.text()
    visitor.decide(item=0, verdict="accepted")
    assert harmonize.convert(SOURCE, FILE).output == CLEAN


def test_drift_is_shown():
    made = clauses(300)
    for number in range(100, 160):
        put(made, number, 2, UPOS, "VERB")
    assert "In lines 1,203 to 1,919 of source.conllu" in audited(conllu(made)).text()


def test_a_rejected_cell_is_spared_and_does_not_come_back():
    visitor = audited()
    first, second = re.findall(r'data-cell="(.*?)"', visitor.get(open=0))
    visitor.decide(item=0, cell=second, verdict="rejected")
    visitor.decide(item=0, verdict="accepted")
    assert slips_left() == 1
    again = audited().get(open=0)
    assert first in again and second not in again
    visitor.decide(item=0, verdict="rejected")
    assert "There are none" in audited().text()


def test_the_users_comments_and_edits_stay_and_undo_restores_the_file():
    own = "# Mine.\nrules:\n- {name: mine, match: {w: {form: x}}, set: {w: {lemma: x}}}  # too\n"
    write(FILE, own)
    visitor = audited()
    visitor.decide(item=0, verdict="accepted")
    assert FILE.read_text().startswith(own)
    visitor.decide(undo="last")
    assert FILE.read_text() == own

    visitor.decide(item=0, verdict="accepted")
    visitor.get()
    edited = write(FILE, FILE.read_text().replace("{upos: DET}", "{upos: PRON}")).read_text()
    visitor.post(item=0, verdict="rejected", code=409)
    visitor.decide(item=0, verdict="rejected")
    visitor.decide(item=0, verdict="accepted")
    assert FILE.read_text() == edited
    assert "differs from this proposal" in visitor.text()


def test_a_misspelt_label_can_be_corrected():
    audited(CLEAN.replace("\tdet\t", "\tdte\t", 1)).decide(item=0, verdict="accepted")
    assert harmonize.convert(SOURCE, FILE).output == CLEAN


def test_two_analyses_can_go_either_way_or_be_left_for_good():
    visitor, results = Visitor(of_audit(FILE, TWO_WAYS)), []
    number = next(n for n, each in enumerate(harmonize.audit(TWO_WAYS).suspects) if each.item)
    for verdict in ("accepted", "other", "rejected"):
        visitor.decide(item=number, verdict=verdict)
        results.append(harmonize.convert(TWO_WAYS, FILE).output)
        assert not any(each.item for each in harmonize.audit(results[-1], rules=FILE).suspects)
    assert len(set(results)) == 3 and results[-1] == TWO_WAYS.read_text()


def test_a_verdict_on_two_analyses_leaves_another_correction_of_their_words():
    result = harmonize.audit(TWO_WAYS)
    number, item = next((n, each) for n, each in enumerate(result.suspects) if each.item)
    decisions = Decisions(result)
    another = decisions.rule(replace(decisions.other_way(item), proposed="X"), accepted=True)
    write(FILE, rule_file_text({"rules": [another]}))
    visitor = Visitor(of_audit(FILE, TWO_WAYS))
    for verdict in ("other", "rejected"):
        visitor.decide(item=number, verdict=verdict)
        assert harmonize.convert(TWO_WAYS, FILE).output.count("\tX\t") == 1


@pytest.mark.parametrize("content", ["My notes.\n", sentence("yes INTJ 0 root")])
def test_a_file_that_holds_no_rules_is_not_replaced(content):
    write(FILE, content)
    cli("review", FILE, TWO_WAYS, "--audit", code=2)
    assert FILE.read_text() == content


def test_suspects_are_decided_by_keyboard(browser):  # noqa: F811
    audited()
    with reviewing(browser, FILE, SOURCE, "--audit") as page:
        press(page, "Enter", "j", "r", "a")
        assert page.inner_text("#accepted") == "1"
    assert slips_left() == 1
