"""The pages of detect, search and convert, in headless Chromium."""

import itertools
import re
import shlex
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import harmonize
from harmonize.reporting.bidi import isolate_words
from harmonize.reporting.detection_page import detection_page
from harmonize.reporting.marks import changed_cells, disputed_cells, text_pieces
from harmonize.reporting.pages import conversion_page
from harmonize.treebank.reader import read
from tests.helpers import NORTH, SOUTH, cli, rule, sentence, write

CASES = Path(__file__).parents[1] / "cases"
MARKUP = "<img/src=x/onerror=alert(1)></svg>[red]&amp;"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def shown(browser, path, ending="", width=1280):
    """The page must log nothing, fetch nothing, and fit the window."""
    page = browser.new_page(
        viewport={"width": width, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    trouble, address = [], Path(path).absolute().as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
    page.goto(address + ending)
    yield page
    assert trouble == []
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()


def opened(browser, *arguments, **options):
    cli(*arguments, "--html", "page.html")
    return shown(browser, "page.html", **options)


def detected(browser, *sources, **options):
    return shown(browser, write("page.html", detection_page(harmonize.detect(list(sources)))), **options)


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(e => e.getBBox()).map(b => [b.x, b.x + b.width])"
    )


def visible_kinds(page):
    return page.locator(".item:visible").evaluate_all("all => all.map(item => item.dataset.kind)")


def test_detect_and_its_filters(browser):
    third = write("third.conllu", (SOUTH / "qsy_south-ud-train.conllu").read_text().replace("barn", MARKUP))
    with opened(browser, "detect", NORTH, SOUTH, third) as page:
        assert "12.4" in page.inner_text("table")
        assert page.locator(".heat .warm").count() == 3
        assert visible_kinds(page) == ["label", "tag", "attachment"]
        assert page.locator(".item").first.locator("svg.tree").count() == 2
        page.select_option("[data-filter=relation]", "cc")
        assert (visible_kinds(page), page.locator("svg.chart:visible").count()) == (["attachment"], 1)
        assert page.inner_text("#shown") == "1 of 3 shown"
        page.select_option("[data-filter=relation]", "aux")  # the disputed tag is on words with this label
        assert visible_kinds(page) == ["tag"]
        page.select_option("[data-filter=relation]", "")
        page.select_option("[data-filter=treebank]", "third")  # it takes a side, but gives no example
        assert len(visible_kinds(page)) == 3


def test_filters_live_in_the_address(browser):
    with detected(browser, NORTH, SOUTH, ending="?token=kept") as page:
        page.select_option("[data-filter=kind]", "tag")
        page.select_option("[data-filter=kind]", "label")
        assert page.url.endswith("?token=kept&kind=label")
        page.reload()
        assert visible_kinds(page) == ["label"]
        page.go_back()
        expect(page.locator("[data-filter=kind]")).to_have_value("tag")
        assert visible_kinds(page) == ["tag"]
        page.go_back()
        expect(page.locator(".item:visible")).to_have_count(3)


def test_a_link_opens_its_finding_even_past_a_filter(browser):
    with detected(browser, NORTH, SOUTH) as page:
        card = page.locator(".item").last
        link = card.locator(".anchor").get_attribute("href")
        for _ in range(2):  # the second time, the address does not change
            card.locator("summary b").first.click()
            expect(card.locator("svg.tree").first).to_be_hidden()
            card.locator(".anchor").click()
            expect(card.locator("svg.tree").first).to_be_in_viewport()
    with shown(browser, "page.html", f"?kind=tag{link}") as page:
        expect(page.locator(".item").last.locator("svg.tree").first).to_be_in_viewport()


def test_a_copied_command_runs_from_any_folder(browser):
    folders = [shutil.copytree(folder, f"it's/{folder.name}") for folder in (NORTH, SOUTH)]
    with detected(browser, *folders) as page:
        page.locator("[data-copy]").first.click()
        expect(page.locator("[data-copy]").first).to_have_text("Copied")
        command = page.evaluate("navigator.clipboard.readText()")
    Path("elsewhere").mkdir()
    assert "obl" in cli(*shlex.split(command)[1:], cwd="elsewhere").out


def marked(page):
    """For each tree, its marked texts and how many lines are marked."""
    return page.locator("svg.tree").evaluate_all(
        "all => all.map(tree => [[...tree.querySelectorAll('text.on')].map(text => text.textContent),"
        " tree.querySelectorAll('path.on').length])"
    )


def test_only_the_disputed_cell_is_marked(browser):
    with detected(browser, NORTH, SOUTH) as page:
        assert marked(page) == [[[text], 0] for text in ("nmod", "obl", "VERB", "AUX")] + [[["cc"], 1]] * 2
        assert page.locator(".sentence mark").first.text_content() == "barn"
    with detected(browser, *sorted((CASES / "range-lines-missing").iterdir())) as page:
        assert marked(page) == [[["no range line"], 0], [["2-3 don't"], 1]]
        assert page.locator(".tree").first.locator(".number").all_text_contents() == list("12345")
    with detected(browser, *sorted((CASES / "lemmas-differ").iterdir())) as page:
        assert all(texts[0].startswith("lemma ") and not lines for texts, lines in marked(page))
        assert page.locator(".item tbody tr").count() == 18


def test_of_two_linked_words_only_the_arc_between_them_is_marked():
    example = read([sentence("a ADJ 2 amod / b NOUN 3 obj / c VERB 0 root").encode()]).example({0: "", 1: ""})
    assert disputed_cells(example, ["left.parent", "right.parent"]) == {1: ["head"]}


def test_a_change_marks_the_cells_that_differ():
    before, after = (
        read([sentence(words).encode()]).example({0: "", 1: ""})
        for words in ("a X 2 dep feats=A=1|B=1 / b X 0 root", "a SYM 2 dep feats=A=1|C=1 / b X 0 root")
    )
    assert changed_cells(before, after) == {1: ["upos", "feats.B", "feats.C"], 2: []}


def test_a_text_that_does_not_spell_the_words_is_shown_unmarked():
    def pieces(text):
        table = read([sentence("an X 2 dep / a X 0 root", f"# text = {text}\n").encode()])
        return [piece for piece in text_pieces(table.example({1: ""})) if piece[0]]

    assert pieces("an a") == [("an", False), (" ", False), ("a", True)]
    assert pieces("an old a") == [("an old a", False)]


def test_right_to_left_words_keep_their_order_in_a_heading(browser):
    words = {"had": "كان", "has": "يكون"}
    texts = [next(folder.glob("*train*")).read_text() for folder in (NORTH, SOUTH)]
    texts = [re.sub("had|has", lambda found: words[found[0]], text) for text in texts]
    with detected(browser, *texts) as page:
        isolated = page.locator("[data-kind=tag] summary b bdi")
        assert set(isolated.all_text_contents()) == set(words.values())
    phrase = isolate_words('"كان" linked to "ب ه", "<b>" or -ات')
    with shown(browser, write("page.html", f"<meta charset=utf-8><p>{phrase}")) as page:
        assert page.locator("bdi").all_text_contents() == ["كان", "ب ه", "-ات"]
        places = [each.bounding_box()["x"] for each in page.locator("bdi").all()]
        assert places == sorted(places)
        assert page.locator("b").count() == 0


def test_brackets_are_mirrored_in_a_right_to_left_sentence(browser):
    text = sentence("( PUNCT 2 punct / مكتبة NOUN 0 root") + sentence(") PUNCT 2 punct / word NOUN 0 root")
    with opened(browser, "search", "{w: {upos: NOUN}}", write("a.conllu", text)) as page:
        brackets = page.locator(".tree .form", has_text=re.compile("[()]"))
        directions = brackets.evaluate_all("all => all.map(each => getComputedStyle(each).direction)")
        assert directions == ["rtl", "ltr"]
        assert brackets.first.evaluate("each => getComputedStyle(each).unicodeBidi") == "isolate"


@pytest.mark.parametrize(
    ("form", "backwards"), [("word", False), ("圖書館員", False), ("도서관에서", False), ("مكتبة", True)]
)
def test_a_long_sentence_is_legible_in_any_script_and_a_phone_starts_at_the_mark(browser, form, backwards):
    words = [
        f"{form} NOUN {number // 2} {'compound:prt' if number > 1 else 'root'}" for number in range(1, 101)
    ]
    path = write("a.conllu", sentence(" / ".join(words)))
    with opened(browser, "search", "{noun: {id: 90}}", path, width=360) as page:
        spans = boxes(page, ".tree .form")[:: -1 if backwards else 1]
        assert len(spans) == 100
        assert all(left[1] < right[0] for left, right in itertools.pairwise(spans))
        assert "noun" in page.locator(".tree .on").all_text_contents()
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        expect(page.locator(".tree rect")).to_be_in_viewport(ratio=1)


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
        assert "1 skipped because 'root'" in page.inner_text("main")
        assert page.locator(".tree .form").first.text_content() == MARKUP


def test_the_page_of_convert_links_to_rules_and_stays_short_with_thousands_of_skips():
    rules, text = rule("match: {w: {form: a}}, set: {w: {deprel: root}}"), sentence("a X 2 dep / b X 0 root")
    results = [harmonize.convert(text * copies, rules, samples=3) for copies in (50, 3000)]
    few, many = (conversion_page(result, "a.conllu") for result in results)
    assert "<b>3,000</b> skipped" in many and '<a href="#r">' in many
    assert len(many) < len(few) + 500
