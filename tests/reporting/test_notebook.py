"""Results as a notebook shows them."""

import html
import sys

import pytest
from playwright.sync_api import expect

import harmonize
from tests.helpers import CASES, NORTH, SOUTH, SOUTH_TEST, rule, sentence, write
from tests.reporting.test_pages import MARKUP, browser, shown  # noqa: F401

RETAG = rule("match: {w: {upos: NOUN}}, set: {w: {upos: PROPN}}")
TREE, TABLE = '<svg class="tree"', "<table>"


@pytest.fixture
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)


@pytest.mark.parametrize(
    ("run", "parts"),
    [
        (lambda: harmonize.detect([NORTH, SOUTH]), [TREE, TABLE]),
        (lambda: harmonize.suggest(NORTH, SOUTH), [TREE, TABLE]),
        (lambda: harmonize.convert(SOUTH_TEST, RETAG), [TREE, TABLE]),
        (lambda: harmonize.search("{w: {deprel: cc}}", SOUTH_TEST), [TREE, TABLE]),
        (lambda: harmonize.evaluate(SOUTH_TEST, SOUTH_TEST), [TABLE, "100.00"]),
        (lambda: harmonize.unify([NORTH, SOUTH], "unified"), [TREE, TABLE]),
        (lambda: harmonize.audit(CASES / "tagged-two-ways" / "a.conllu"), [TREE]),
    ],
    ids=["detect", "suggest", "convert", "search", "evaluate", "unify", "audit"],
)
def test_a_result_has_the_trees_and_tables_of_its_page(notebook, run, parts):
    page = html.unescape(run()._repr_html_())
    assert [part for part in parts if part not in page] == []


def test_a_script_keeps_no_sentences_unless_it_asks():
    assert TREE not in html.unescape(harmonize.convert(SOUTH_TEST, RETAG)._repr_html_())
    assert TREE in html.unescape(harmonize.convert(SOUTH_TEST, RETAG, samples=1)._repr_html_())


def test_the_frame_fits_its_page_and_keeps_text_and_links_inside(notebook, browser):  # noqa: F811
    result = harmonize.convert(sentence(f"{MARKUP} NOUN 0 root"), RETAG)
    with shown(browser, write("notebook.html", f"<meta charset=utf-8>{result._repr_html_()}")) as page:
        frame = page.frame_locator("iframe")
        frame.locator("table a").click()
        expect(frame.locator(".sentence")).to_have_text(MARKUP)
        expect(page.locator("iframe")).not_to_have_css("height", "480px")
        assert frame.locator("img").count() == page.locator("table").count() == 0
