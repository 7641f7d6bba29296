import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import harmonize
from harmonize import HarmonizeError
from harmonize.detection.audit.baseline import new_suspects, save_baseline
from harmonize.reporting.audit import audit_text, editor_lines, github_annotations
from harmonize.reporting.audit_page import audit_page
from tests.audit.common import LEMMA, UPOS, clauses, put, text, with_slips
from tests.helpers import CASES, NORTH, cli, write
from tests.reporting.test_pages import MARKUP, browser, shown  # noqa: F401 (browser is a fixture)

ROOT = Path(__file__).parents[2]


def new_since(before, after, edit=lambda saved: saved):
    save_baseline(harmonize.audit(text(before)), "b.yaml")
    write("b.yaml", edit(Path("b.yaml").read_text()))
    return new_suspects(harmonize.audit(text(after)), "b.yaml")


def test_json():
    result = json.loads(cli("audit", write("t.conllu", text(with_slips())), "--format", "json").out)
    names = {"file", "line", "sent_id", "id", "form", "column", "value", "proposed", "reason", "others"}
    assert [names <= suspect.keys() for suspect in result["suspects"]] == [True] * 5
    scores = [suspect["score"] for suspect in result["suspects"]]
    assert scores == sorted(scores, reverse=True)


def test_text():
    printed = audit_text(harmonize.audit(write("t.conllu", text(with_slips()))), top=0, details=False)
    assert "too small to judge" in printed
    assert ": deprel iobj → obl\n     5 of 5 like cases have obl" in printed
    assert ": feats no Number → Number=Sing" in printed
    assert re.search(r'"the": head 9 "\w+" → 6 "\w+"', printed)


def test_lines_for_editors_and_for_github():
    made = put(put(clauses(), 5, 7, LEMMA, "100%\x1b"), 9, 7, LEMMA, "100%\x1b")
    result = harmonize.audit(write("a,b.conllu", text(made)))
    lines = sorted(editor_lines(result).splitlines())
    assert [line.split(" ")[0] for line in lines] == ["a,b.conllu:117:", "a,b.conllu:69:"]
    assert "\x1b" not in lines[0]
    annotations = github_annotations(result, level="error")
    assert '::error file=a%2Cb.conllu,line=69::"near": lemma "100%25\\x1b" → "near"' in annotations


def test_the_hook_fails_on_a_new_slip_only():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    arguments = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    write("t.conllu", text(with_slips()))
    cli("audit", ".", "--save-baseline", "audit-baseline.yaml")
    assert cli(*arguments).out == ""
    write("t.conllu", text(put(clauses(2, seed=1, prefix="new"), 0, 7, LEMMA, "neer") + with_slips()))
    (line,) = cli(*arguments, code=1).out.splitlines()
    assert line.startswith("t.conllu:9: ")


def test_a_new_repeat_of_an_accepted_slip_is_new():
    before = put(clauses(), 5, 7, LEMMA, "neer")
    (suspect,) = new_since(before, put(put(clauses(), 5, 7, LEMMA, "neer"), 9, 7, LEMMA, "neer")).suspects
    assert [cell.sent_id for cell in suspect.cells] == ["s9"]


def test_an_accepted_slip_passes_when_its_sentence_is_edited():
    after = put(with_slips(), 50, 1, 4, "DT")
    assert new_since(with_slips(), put(after, 50, 1, 8, "3:det")).suspects == []


def test_an_old_slip_that_new_sentences_bring_to_light_passes_unless_the_list_was_edited():
    few = put(clauses(1), 0, 7, LEMMA, "neer")
    more = few + clauses(seed=1, prefix="new")
    assert new_since(few, more).suspects == []
    edited = new_since(few, more, lambda saved: saved.replace("audited: {}", "audited: {a: b}"))
    assert len(edited.suspects) == 1


def test_new_drift_is_new_and_accepted_drift_is_not():
    drifted = clauses(300)
    for number in range(100, 160):
        put(drifted, number, 2, UPOS, "VERB")
    assert len(new_since(clauses(300), drifted).drift) == 1
    assert new_since(drifted, clauses(5, seed=1, prefix="new") + drifted).drift == []


def test_the_two_kinds_of_baseline_are_not_mixed_up():
    result = harmonize.audit(text(clauses(3)))
    theirs = write("b.yaml", (ROOT / "tests/stored/baseline-2.yaml").read_bytes())
    with pytest.raises(HarmonizeError, match="is a baseline of detect"):
        new_suspects(result, theirs)
    with pytest.raises(HarmonizeError, match="is not a baseline of audit"):
        save_baseline(result, theirs)


def test_damaged_hashes_are_named():
    with pytest.raises(HarmonizeError, match=r"b\.yaml:\d+: the hashes of the sentences are damaged"):
        new_since(clauses(3), clauses(3), lambda saved: saved + "  ?\n")


def test_an_input_is_never_replaced():
    path = write("t.conllu", text(clauses(3)))
    assert "is also an input" in cli("audit", path, "--html", path, "--force", code=2).err


def test_detect_on_one_treebank_points_here():
    with pytest.raises(HarmonizeError, match="harmonize audit"):
        harmonize.detect(NORTH)


def test_page(browser):  # noqa: F811
    made = with_slips() + clauses(250, seed=1, prefix="t")
    for number in range(200, 260):
        put(made, number, 7, UPOS, "SCONJ")
    result = harmonize.audit(text(put(put(made, 5, 1, LEMMA, MARKUP), 6, 1, LEMMA, MARKUP)))
    assert result.drift
    with shown(browser, write("page.html", audit_page(result)), width=400) as page:
        assert MARKUP in page.inner_text("main")
        page.select_option("[data-filter=column]", "head")
        assert page.locator(".item:visible").count() == 1
        assert page.locator(".item:visible svg.tree").count() == 2


def test_html_option():
    cli("audit", CASES / "tagged-two-ways", "--html", "page.html")
    assert "two analyses, upos PRON (57) and DET (23)" in Path("page.html").read_text()


def test_stored_keys_and_hashes_still_mean_what_they_did():
    stored, treebank = ROOT / "tests" / "stored", text(with_slips())
    assert harmonize.audit(treebank, rules=stored / "audit-rejections-1.yaml").suspects == []
    result = harmonize.audit(treebank)
    result.suspects = [replace(each, key="unlisted") for each in result.suspects]
    assert result.suspects
    assert new_suspects(result, stored / "audit-baseline-1.yaml").suspects == []
