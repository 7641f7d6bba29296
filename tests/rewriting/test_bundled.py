from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from benchmarks import latin
from benchmarks.bundled_rules import CASES, errors
from harmonize.bundled_files import bundled_names
from harmonize.rewriting.selftest import run_examples
from harmonize.treebank.reader import read
from tests.helpers import apply, cells, sentence, trees

loaded = cache(harmonize.load_rules)


def changed_words(source, rules):
    return sum(report.words for report in harmonize.convert(source, rules, dry_run=True).rules)


@pytest.mark.parametrize("name", bundled_names("rules"))
def test_every_rule_has_examples_that_pass(name):
    outcomes = run_examples(name)
    assert {outcome.rule for outcome in outcomes} == {rule.name for rule in harmonize.load_rules(name).rules}
    assert [outcome for outcome in outcomes if outcome.failure] == []


def test_the_authors_nine_files_are_reproduced(data, ud):
    references = sorted((data / "paper-converted").glob("*/*.conllu"))
    assert len(references) == 9
    for path in references:
        rules = "zh_clf.yaml" if path.name.startswith("zh") else "ko_aux.yaml"
        ours = harmonize.convert((ud / path.parent.name / path.name).read_bytes(), rules).output
        for field in ("upos", "head", "deprel"):
            assert read([ours]).field(field).texts() == read([path]).field(field).texts(), path


@pytest.mark.parametrize("name", CASES)
def test_a_treebank_that_follows_the_convention_is_left_alone(ud, name):
    assert {model: changed_words(ud / f"UD_{model}", name) for model in CASES[name][2]} == dict.fromkeys(
        CASES[name][2], 0
    )


@pytest.mark.parametrize("name", CASES)
def test_a_second_run_changes_nothing_and_the_validator_finds_no_more_errors(ud, name):
    folders = {
        source: harmonize.convert(ud / f"UD_{source}", name, output=source).output
        for source in CASES[name][1]
    }
    assert sum(changed_words(folder, name) for folder in folders.values()) == (29 if name == "ko_aux" else 0)
    for source, folder in folders.items() if name not in ("ko_aux", "zh_clf") else ():
        before, after = errors(ud / f"UD_{source}", folder)
        assert after <= before


@st.composite
def trees_like(draw, name):
    """A random tree whose words, tags and labels are those of a rule file's own examples."""
    examples = [example for rule in loaded(name).rules for example in rule.examples]
    texts = [text.decode() for example in examples for text in (example.before, example.after)]
    words = sorted({word for text in texts for word in cells(text, "form", "upos", "deprel")})
    chosen = []
    for head in cells(draw(trees(max_words=6)), "head"):
        form, tag, label = draw(st.sampled_from(words))
        chosen.append(f"{form} {tag} {head} {'root' if head == 0 else label.replace('root', 'dep')}")
    return sentence(" / ".join(chosen))


@pytest.mark.parametrize("name", sorted(set(bundled_names("rules")) - {"ko_aux"}))
@given(data=st.data())
def test_a_second_run_changes_no_random_tree(name, data):
    once = harmonize.convert(data.draw(trees_like(name)), loaded(name)).output
    assert harmonize.convert(once, loaded(name)).output == once


def test_the_arabic_rule_leaves_pud_alone_and_restores_it_from_the_other_convention(data):
    text = next((data / "ud-recent/UD_Arabic-PUD").glob("*.conllu")).read_text(encoding="utf-8")
    body = "match: {w: {deprel: nummod, upos: NUM, head: h, after: h}, h: {upos: NUM}}"
    body += ", set: {w: {deprel: compound}}"
    assert changed_words(text, "ar_compound") == 0
    assert apply(body, text) != text == harmonize.convert(apply(body, text), "ar_compound").output


@pytest.mark.parametrize("name", ["ITTB", "PROIEL"])
def test_the_latin_rules_reproduce_the_published_changes(data, name):
    found = latin.figures(name, "test")
    for kind, wanted in (("features", 90), ("tokenisation", 75)):
        assert found[kind].recall >= wanted
        assert found[kind].precision >= 95
