"""The four pages, in headless Chromium."""

import itertools
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import NORTH, SOUTH, cli, rule, sentence, write

MARKUP = "<img/src=x/onerror=alert(1)></svg>[red]&amp;"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def opened(browser, *arguments):
    cli(*arguments, "--html", "page.html")
    page, trouble, address = browser.new_page(), [], Path("page.html").absolute().as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url == address or trouble.append(request.url))
    page.goto(address)
    yield page
    assert trouble == []
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(e => e.getBBox()).map(b => [b.x, b.x + b.width])"
    )


def test_detect_and_its_filters(browser):
    third = write(
        "third.conllu", (SOUTH / "qsy_south-ud-train.conllu").read_text().replace("\tbarn\t", f"\t{MARKUP}\t")
    )
    with opened(browser, "detect", NORTH, SOUTH, third) as page:
        assert page.locator(".heat td").count() == 3
        assert page.locator(".item:visible").count() == 3
        assert page.locator(".item").first.locator("svg.tree").count() == 2
        page.select_option("[data-filter=relation]", "cc")
        assert (page.locator(".item:visible").count(), page.locator("svg.chart:visible").count()) == (1, 1)
        page.select_option("[data-filter=relation]", "")
        assert page.inner_text("#shown") == "3 shown"


@pytest.mark.parametrize(
    ("form", "backwards"), [("word", False), ("圖書館員", False), ("도서관에서", False), ("مكتبة", True)]
)
def test_a_long_sentence_is_legible_in_any_script(browser, form, backwards):
    words = [
        f"{form} NOUN {number // 2} {'compound:prt' if number > 1 else 'root'}" for number in range(1, 101)
    ]
    with opened(
        browser, "search", "{noun: {id: 90}}", write("a.conllu", sentence(" / ".join(words)))
    ) as page:
        spans = boxes(page, ".tree .f")[:: -1 if backwards else 1]
        assert len(spans) == 100
        assert all(left[1] < right[0] for left, right in itertools.pairwise(spans))
        assert "noun" in page.locator(".tree .on text").all_text_contents()
        page.locator(".wide").scroll_into_view_if_needed()
        page.wait_for_timeout(300)
        assert 0 < page.locator(".tree rect").bounding_box()["x"] < 1280


def test_convert_shows_changes_and_skips_with_markup_as_text(browser):
    text = sentence(f"{MARKUP} X 2 dep / b X 0 root / c X 1 dep", f"# sent_id = {MARKUP}\n")
    write(
        "r.yaml",
        rule(
            f"description: '{MARKUP}', "
            "match: {w: {head: h}, h: {}}, set: {w: {deprel: {copy: h}, upos: SYM}}"
        ),
    )
    with opened(browser, "convert", "--rules", "r.yaml", write("a.conllu", text), "--dry-run") as page:
        assert page.locator("svg.tree").count() == 3
        assert "Skipped because 'root'" in page.inner_text("main")
        assert page.locator(".tree .f").first.text_content() == MARKUP
