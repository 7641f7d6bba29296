"""The review of a folder that `unify` wrote."""

from pathlib import Path

import pytest

import harmonize
from harmonize.induction.unified import Unification
from harmonize.review.opening import of_folder
from tests.helpers import NORTH, SOUTH, cli, write
from tests.reporting.test_pages import browser  # noqa: F401
from tests.review.common import Visitor, files, press, reviewing

FOLDER, RECORD = Path("unified"), Path("unified/decisions/Synthetic.json")
IN_NORTH = {"language": "Synthetic", "treebank": "Synthetic-North"}


def unified(**options):
    harmonize.unify([NORTH, SOUTH], FOLDER, **options)
    return Visitor(of_folder(FOLDER))


def record():
    return Unification.load(FOLDER).languages[0]


def is_changed(treebank):
    return any(
        (FOLDER / treebank.name / file.name).read_bytes() != file.read_bytes()
        for file in treebank.glob("*.conllu")
    )


def choice(decision, treebank):
    (number,) = (n for n, each in enumerate(decision.finding.variants) if treebank in each.treebanks)
    return {"finding": decision.finding.id, "verdict": number}


def test_a_choice_is_saved_at_once_and_the_next_unify_obeys_it():
    visitor, before = unified(to="Synthetic-South"), RECORD.read_bytes()
    assert "up to date" in visitor.text() and not is_changed(SOUTH)
    other_way = choice(record().decisions[0], "Synthetic-North")
    visitor.decide(**other_way)
    assert "lack your latest decisions" in visitor.text()
    visitor.decide(undo="last")
    assert RECORD.read_bytes() == before
    visitor.decide(**other_way)
    harmonize.unify([NORTH, SOUTH], FOLDER, to="Synthetic-South")
    assert is_changed(SOUTH) and "up to date" in visitor.text()


def test_an_update_converts_with_the_reviewed_rules():
    visitor = unified(to="Synthetic-South")
    assert is_changed(NORTH) and "Like cases are from Synthetic-South" in visitor.text("/rules/", **IN_NORTH)
    visitor.post(rest="all", verdict="rejected")
    assert "lack your latest decisions" in visitor.text()
    visitor.decide(update="folder")
    assert not is_changed(NORTH) and "up to date" in visitor.text()


def test_an_accepted_rule_does_not_quietly_outlive_the_opposite_choice():
    visitor = unified(to="Synthetic-South")
    decision = record().decisions[0]
    name = decision.repairs[0]["rules"][0]
    visitor.get("/rules/", **IN_NORTH)
    visitor.post(rule=name, verdict="accepted")
    visitor.decide(**choice(decision, "Synthetic-North"))
    visitor.get()
    assert f"{name} of Synthetic-North" in visitor.post(update="folder", code=409)
    visitor.get("/rules/", **IN_NORTH)
    visitor.post(rule=name, verdict="undecided")
    visitor.decide(update="folder")
    assert name not in [
        rule.name for rule in harmonize.load_rules(FOLDER / "rules/Synthetic-North.yaml").rules
    ]


def test_files_changed_elsewhere_are_not_overwritten():
    visitor = unified()
    first, second = record().decisions[:2]
    visitor.get()
    harmonize.unify([NORTH, SOUTH], FOLDER, choose={first.finding.id: "none"})
    visitor.post(**choice(second, "Synthetic-North"), code=409)
    assert record().choices == {first.finding.id: "none"}
    report = write(FOLDER / "report.html", "My own notes.")
    visitor.get()
    visitor.post(update="folder", code=409)
    assert report.read_text() == "My own notes."


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rules.yaml"], "its treebank"),
        (["."], "not a folder that"),
        ([".", "--language", "en"], "does not go"),
    ],
)
def test_bad_usage_is_named(arguments, cause):
    files()
    assert cause in cli("review", *arguments, code=2).err


def test_a_tie_is_settled_by_keyboard(browser):  # noqa: F811
    unified()
    with reviewing(browser, FOLDER) as page:
        ties = int(page.inner_text("#ties"))
        press(page, "j", "j", "2")
        assert int(page.inner_text("#ties")) == ties - 1
        press(page, "w")
        assert page.inner_text("#message").startswith("Updated")
        assert (is_changed(NORTH), is_changed(SOUTH)) == (True, False)
        page.locator(".decision a").first.click()
        page.wait_for_selector(".edit svg.tree")
        press(page, "r", "h", "h")
        assert "lack" in page.inner_text("#freshness")
