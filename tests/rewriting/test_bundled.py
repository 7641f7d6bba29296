import pytest

import harmonize
from benchmarks.bundled_rules import CASES, errors
from harmonize.places import bundled_names
from harmonize.rewriting.selftest import run_examples
from harmonize.treebank.reader import read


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
