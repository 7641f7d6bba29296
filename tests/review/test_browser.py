"""A whole review in headless Chromium, against the real command."""

from pathlib import Path

from playwright.sync_api import expect

from tests.reporting.test_pages import browser  # noqa: F401
from tests.review.common import RULES, converted, files, press, reviewing


def test_a_review_by_keyboard_and_mouse(browser):  # noqa: F811
    with reviewing(browser, *files()) as page:
        expect(page.locator("#words")).to_have_text("7")
        press(page, "r")
        expect(page.locator("#words")).to_have_text("0")
        expect(page.locator(".current")).to_have_id("rule-2")
        press(page, "u")
        assert Path("rules.yaml").read_text() == RULES

        press(page, "k", "Enter", "j", "r")  # into the first rule, and reject its first group
        expect(page.locator("#message")).to_contain_text("Rejected 5 edit(s) of tag.")
        page.locator(".edit").first.get_by_text("Reject").click()
        expect(page.locator("#words")).to_have_text("1")
        assert page.locator(".edit svg.tree").count() == 4
        press(page, "n", "a")
        expect(page.locator("h1")).to_have_text("rules.yaml on source.conllu")
        expect(page.locator("#totals")).to_contain_text("1 accepted")
    assert converted("deprel") == ["det"] * 6 + ["nmod:poss"]
    page.keyboard.press("r")
    expect(page.locator("#message")).to_contain_text("this was not saved")
