"""Decisions reach the rule file and `convert`, and the page's counts are those of `convert`."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmonize
from harmonize.experiments.effects import RuleEffect
from harmonize.review.decision import Verdict
from harmonize.review.groups import Grouping
from harmonize.review.opening import of_rules, open_review
from harmonize.review.rule_routes import rule_routes
from tests.helpers import rule, write
from tests.review.common import POSSESSIVES, RULES, Visitor, converted, files, treebank

FILE = Path("rules.yaml")


def group_of(word):
    (group,) = (
        each
        for each in open_review(FILE, Path("source.conllu")).groups(0, Grouping.word)
        if each.word == word
    )
    return {"rule": "tag", "by": "word", "group": group.id}


def test_a_rejected_rule_is_one_new_line_and_all_comments_stay():
    visitor = Visitor()
    message = visitor.decide(rule="tag", verdict="rejected")
    assert message == "Rejected tag. That changes the edits of other rules: label -7."
    assert FILE.read_text() == RULES.replace("on the list\n", "on the list\n    enabled: false\n")
    assert set(converted()) == {"DET"}
    assert "0 words change" in visitor.text()
    assert sorted(path.name for path in Path().iterdir()) == ["rules.yaml", "source.conllu"]


def test_convert_obeys_a_group_and_an_edit():
    visitor = Visitor()
    visitor.decide(**group_of("her"), verdict="rejected")
    visitor.decide(rule="tag", edit=2, verdict="rejected")
    assert converted() == ["PRON", "DET", "PRON", "PRON", "PRON", "DET", "DET"]
    assert harmonize.load_rules(FILE).rules[0].exempt.to_data() == {"forms": ["her"], "words": ["s2#1"]}
    visitor.decide(rule="tag", edit=12, verdict="accepted")  # one of the rejected group
    assert converted()[-2:] == ["DET", "PRON"]


@pytest.mark.parametrize(
    "content",
    [RULES.encode(), RULES.replace("\n", "\r\n").encode("utf-8-sig"), RULES.rstrip().encode("utf-16")],
    ids=["plain", "windows", "utf-16"],
)
def test_undo_restores_each_state_byte_for_byte(content):
    visitor, states = Visitor(of_rules(*files(content))), []
    for form in ({"rule": "tag", "edit": 0}, {"rule": "label"}, {"rest": "all"}):
        states.append(FILE.read_bytes())
        visitor.decide(**form, verdict="rejected")
    assert len({*states, FILE.read_bytes()}) == 4
    for state in reversed(states):
        assert visitor.decide(undo="last").startswith("Undone")
        assert FILE.read_bytes() == state
    assert visitor.decide(undo="last") == "There is nothing to undo."


def test_a_file_changed_elsewhere_is_not_overwritten():
    visitor = Visitor()
    visitor.decide(rule="label", verdict="accepted")
    visitor.get()
    edited = FILE.read_text().replace("[my, her]", "[my]")
    write(FILE, edited)
    assert "nothing was saved" in visitor.post(rule="tag", verdict="rejected", code=409)
    assert visitor.decide(undo="last") == "There is nothing to undo."
    assert FILE.read_text() == edited
    assert "5 words change" in visitor.text()
    visitor.decide(rule="tag", verdict="rejected")
    assert "[my]" in FILE.read_text()


def test_a_change_during_the_decision_is_not_overwritten():
    review = open_review(*files())
    write(FILE, RULES + "# Mine.\n")
    with pytest.raises(harmonize.HarmonizeError, match="changed by another program"):
        review.decide_rules(["tag"], Verdict.rejected)
    assert FILE.read_text() == RULES + "# Mine.\n"


def test_a_changed_treebank_does_not_move_a_decision_to_another_word():
    visitor = Visitor()
    visitor.get()
    write("source.conllu", treebank(["her", *POSSESSIVES]))
    visitor.post(rule="tag", edit=0, verdict="rejected", code=409)
    assert FILE.read_text() == RULES


def test_a_file_broken_elsewhere_is_named_until_it_is_mended():
    visitor = Visitor()
    visitor.get()
    write(FILE, RULES.replace("match:", "mtach:", 1))
    assert "rules.yaml:7" in visitor.post(rule="tag", verdict="rejected", code=409)
    write(FILE, RULES)
    assert visitor.decide(rule="tag", verdict="accepted") == "Accepted tag."


DECISIONS = st.tuples(st.sampled_from(["tag", "label"]), st.integers(-2, 6), st.sampled_from(list(Verdict)))


@settings(max_examples=25)
@given(st.lists(DECISIONS, max_size=6))
def test_counts_are_those_of_convert_after_any_decisions(decisions):
    review = open_review(*files())
    for name, place, verdict in decisions:
        number = review.number_of(name)
        edits = review.edits(number).all
        if place < 0:
            review.decide_rules([name], verdict)
        elif edits and review.rules[number].enabled:
            review.decide_edit(name, edits[place % len(edits)].anchor, verdict)
    made = {each.rule.name: each.edits for each in harmonize.convert(*review.sources, FILE).rules}
    assert [each.edits for each in review.ledger.accounts] == [made.get("tag", 0), made.get("label", 0)]


def test_before_is_the_users_tree_and_dependencies_are_named():
    visitor = Visitor()
    assert "Depends on tag (for 7 edits)" in visitor.text("/rule", name="label")
    before, after = re.findall("<figure>.*?</figure>", visitor.get("/rule", name="label"), re.DOTALL)[:2]
    assert ">DET<" in before and ">PRON<" not in before
    assert ">PRON<" in after and "and the earlier" in after


def test_every_edit_is_on_some_page():
    visitor = Visitor(of_rules(*files(text=treebank(["my"] * 12))))
    pages = "".join(visitor.get("/rule", name="tag", edits=start) for start in (0, 5, 10))
    assert sorted(map(int, re.findall(r'data-edit="(\d+)"', pages))) == list(range(0, 24, 2))


def test_edits_that_the_target_contradicts_come_first():
    target = write("target.conllu", treebank(["my"] * 4).replace("DET", "PRON") + treebank(["her"] * 4))
    review = open_review(*files(), [target])
    groups = review.groups(0, Grouping.both)
    assert [(each.words, each.confirmed, each.contradicted) for each in groups] == [
        (["her"], 0, 2),
        (["my"], 5, 0),
    ]


def test_new_validator_errors_are_counted_and_go_with_their_edit():
    visitor = Visitor(of_rules(*files(rule("match: {w: {form: her}}, set: {w: {upos: PUNCT}}"))))
    visitor.get()
    assert visitor.post("/check") == {"unchecked": 0}
    errors = harmonize.convert(Path("source.conllu"), FILE, check=True).checks.new
    expected = sum(count for (checker, _), count in errors.items() if checker == "validator")
    assert expected and f"{expected} new validator errors" in visitor.text()
    visitor.decide(rule="r", edit=10, verdict="rejected")
    assert f"{expected // 2} new validator errors" in visitor.text()


def test_an_ablation_shows_each_rules_effect():
    review = open_review(*files())
    setting = "South", "fast", "gold", 1
    by_id = RuleEffect("old-name", review.rules[0].id, None, 0.5, 0.1, 0.9, "helps", *setting)
    by_name = RuleEffect("label", None, None, -0.4, -0.6, -0.2, "hurts", *setting)
    visitor = Visitor(rule_routes(lambda: review, [by_id, by_name]))
    assert str(by_id) in visitor.text() and str(by_name) in visitor.text()
    assert str(by_id) not in visitor.text("/rule", name="label")


def test_users_text_stays_text():
    markup = "<img/src=x/onerror=alert(1)>"
    rules = rule(f"description: '{markup}', match: {{w: {{upos: DET}}}}, set: {{w: {{lemma: '{markup}'}}}}")
    visitor = Visitor(of_rules(*files(rules, treebank([markup]))))
    assert "<img" not in visitor.get() + visitor.get("/rule", name="r")
    assert markup in visitor.text("/rule", name="r")
