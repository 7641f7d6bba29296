"""The experiment's page, in headless Chromium."""

import json
from pathlib import Path

import harmonize
from harmonize.experiments.shortcuts import matrix_spec
from tests.experiments.common import OBL, fast
from tests.helpers import NORTH, write
from tests.reporting.test_pages import MARKUP, browser, opened  # noqa: F401 (browser is a fixture)

RESULT = Path(__file__).parents[1] / "stored" / "result-1.json"
PHONE = {"width": 360, "height": 640}


def test_a_phone_shows_the_title_and_the_verdict_first(browser):  # noqa: F811
    with opened(browser, "experiment", RESULT) as page:
        page.set_viewport_size(PHONE)
        assert page.inner_text("h1") == "Training on Synthetic-North; testing on Synthetic-South"
        assert "'suggested' helped on Synthetic-South: 91.71 → 98.95 LAS (+7.25)" in page.inner_text(
            ".verdict"
        )
        for selector in (".verdict", "td.helped"):
            box = page.locator(selector).first.bounding_box()
            assert box["x"] + box["width"] <= PHONE["width"]
            assert box["y"] + box["height"] <= PHONE["height"]


def test_f1_before_and_after_keeps_the_specs_relations_and_users_text_stays_text(browser):  # noqa: F811
    stored = json.loads(RESULT.read_text().replace("suggested", MARKUP))
    for row in stored["relation_changes"]:
        row["focus"] = False
        if row["relation"] == "advmod":  # the spec names it, and it does not move at all
            row |= {"focus": True, "a": 100.0, "b": 100.0, "change": 0.0}
    with opened(browser, "experiment", write("r.json", json.dumps(stored))) as page:
        rows = page.locator("details figure").first.locator("tr").all_inner_texts()
        assert rows[1].split()[:4] == ["advmod", "100.0", "100.0", "+0.0"]
        obl = next(
            row
            for row in stored["relation_changes"]
            if (row["relation"], row["tags"]) == ("obl", "predicted")
        )
        assert ["obl", f"{obl['a']:.1f}", f"{obl['b']:.1f}"] in [row.split()[:3] for row in rows]
        assert MARKUP in page.inner_text(".verdict")


def test_a_matrix_is_drawn_before_and_after(browser):  # noqa: F811
    result = harmonize.run_experiment(fast(matrix_spec([NORTH.parent], rules=[write("r.yaml", OBL)])))
    with opened(browser, "experiment", write("r.json", json.dumps(result.to_dict()))) as page:
        before, after, _ = (table.locator("td").all_inner_texts() for table in page.locator(".heat").all())
        row = next(r for r in result.summary if (r["matrix"], r["test"]) == ("converted", "Synthetic-South"))
        assert before[1] == f"{row['las'] - row['difference']:.1f}"
        assert after[1].split() == [f"{row['las']:.1f}", f"{row['difference']:+.1f}*"]
