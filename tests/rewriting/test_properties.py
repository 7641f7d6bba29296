"""What holds for any rules on any valid treebank, with the official validator as the judge."""

import random
from collections import Counter
from functools import cache

import conllu
from hypothesis import assume, example, given
from hypothesis import strategies as st

import harmonize
from benchmarks.official import official_errors
from harmonize import HarmonizeError
from harmonize.rewriting.engine import Program, apply_rules
from harmonize.rewriting.enhanced import is_sound
from harmonize.rewriting.rule_writer import rule_file_text
from harmonize.treebank.reader import read
from harmonize.treebank.writer import sentence_lines
from tests.helpers import LABELS, TAGS, rule_file, valid_treebanks

choice = lambda *options: st.sampled_from(options)  # noqa: E731
PLAIN_VALUES = {
    "upos": [*TAGS, "AUX", "PUNCT"],
    "lemma": ["x", "x y", {"replace": {"a": " ", "b": ""}}, {"copy": "a.feats"}],
    "feats": ["_", "Number=Sing|Case=Nom,Acc", {"drop": "Case"}, {"copy": "a.form"}],
    "feats.Case": ["_", "Gen,Dat", {"case": "lower"}, {"copy": "a.upos"}],
    "deprel": [*LABELS, "root", "aux", "obj", "punct", {"text": "obl:{a.form}"}, {"copy": "a.edeprel"}],
    "udeprel": ["nsubj", {"copy": "a"}],
    "edeprel": ["obj", {"text": "{a.deprel}:{a.lemma}"}, {"copy": "a.deprel"}],
    "deps": ["_", "2:obj|1:nmod", "99:obj", "1.1:obj", {"copy": "a"}],
    "misc.Note": ["1", {"copy": "a.feats"}],
    "misc": [{"keep": "A"}],
}
SURFACE_VALUES = {
    "form": ["x", "x y", {"case": "upper"}, {"replace": {"a": ""}}],
    "misc": ["_", {"copy": "a"}, {"drop": "SpaceAfter"}, {"copy": "a.token_misc"}],
    "misc.SpaceAfter": ["No", "_", {"copy": "a.form"}],
    "token": ["_", "zu", {"copy": "a.lemma"}],
    "token_misc.SpaceAfter": ["No", "_"],
}


@st.composite
def rules(draw, change_text):
    """`a` is always named. `b` is its head or its neighbour, and `n` a new part."""
    a = draw(choice({}, {}, {"upos": "NOUN"}, {"form": {"regex": "ab+"}}, {"token_part": {"not": "_"}}))
    link = draw(choice(None, "head", "just_before", "just_before"))
    rule = {"match": {"a": a | {link: "b"}, "b": {}} if link else {"a": a}}
    names = list(rule["match"])
    words = draw(choice(None, None, "split", *(["merge", "add_token"] if link else [])))
    if words == "split":
        word, regex = draw(choice(*names)), draw(choice("(.)(.+)", "(.).*(.)"))
        parts = draw(choice([word, "n"], ["n", word]))
        rule["split"] = {"word": word, "into": parts, "regex": regex, "token": draw(st.booleans())}
        names.append("n")
    elif words:
        rule[words] = {"words": names[:], "into": draw(choice(*names))} if words == "merge" else names[:]
    name = choice(*names)
    values = PLAIN_VALUES | (SURFACE_VALUES if change_text else {})
    for _ in range(draw(st.integers(0, 2))):
        word, field = draw(name), draw(choice("head", *values))
        heads = [other for other in (*names, 0) if other != word] + [{"copy": "a"}]
        rule.setdefault("set", {}).setdefault(word, {})[field] = draw(choice(*values.get(field, heads)))
    extras = {"move": {"from": draw(name), "to": draw(name)}, "fix_punctuation": "nearby"}
    extras["rehead"] = {"word": "a", "udeprel": "flat", "head": "last", "dependents": "move"}
    extras["map"] = {
        "from": "a.form",
        "to": ["a.lemma", "a.deprel"],
        "rows": [["a", "x", ""], ["ab", "y", "cc"]],
    }
    extras |= {"swap": ["a", "b"]} if link == "head" else {}
    extras |= {"edges": {"from": "b", "to": "a", "deprel": draw(choice("_", "obl"))}} if link else {}
    extras |= {"change_text": True} if change_text else {}
    return rule | {key: extras[key] for key in draw(st.sets(choice(*extras), max_size=2))}


def chains(change_text=True):
    punctuation = st.just({"match": {"a": {}}, "fix_punctuation": "matched"})
    return st.lists(st.one_of(*[rules(change_text)] * 5, punctuation), min_size=1, max_size=3)


def tests_failed(text, level):
    return [error.testid for error in official_errors(text, "en", level)]


tests_failed.__test__ = False


@given(valid_treebanks(), chains())
def test_level_2_holds_and_the_table_equals_the_file(text, chain):
    assert tests_failed(text, 2) == []
    rules = harmonize.load_rules(rule_file(*chain))
    output = harmonize.convert(text, rules).output
    assert tests_failed(output, 2) == []
    in_memory = sentence_lines(apply_rules(read([text.encode()]), rules.rules))
    assert "".join("\n".join(lines) + "\n\n" for lines in in_memory) == output
    windows = harmonize.convert(text.replace("\n", "\r\n").rstrip(), rules).output
    assert windows == output.replace("\n", "\r\n").rstrip()


@cache
def tangled_trees():
    """Far more sentences than Hypothesis draws: marks have dependents, and some words no mirror edge."""
    draw, lines = random.Random(1), []
    for _ in range(200):
        order = draw.sample(range(1, (length := draw.randint(2, 9)) + 1), length)
        for word in range(1, length + 1):
            above = order[: order.index(word)] or [0]
            head, form = draw.choice(above), draw.choice(["a", "ab", "abb", ",", ";", "(", ")"])
            tag, label = ("NOUN", draw.choice(["nmod", "flat"])) if form.isalpha() else ("PUNCT", "punct")
            label = label if head else "root"
            edge = f"{head if draw.random() < 0.7 else draw.choice(above)}:{label}"
            lines.append(f"{word}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{label}\t{edge}\t_\n")
        lines.append("\n")
    return "".join(lines)


@given(chains())
@example([{"match": {"a": {"form": ","}}, "fix_punctuation": "matched"}])
def test_tangled_trees_stay_trees_with_sound_graphs(chain):
    table = read([harmonize.convert(tangled_trees(), rule_file(*chain)).output.encode()])
    assert table.trees().all()
    if table["deps"].filled().any():
        assert all(is_sound(table, sentence, table["deps"]) for sentence in range(table.sentences))


@given(valid_treebanks(), chains(change_text=False))
def test_the_text_changes_only_if_a_rule_says_so(text, chain):
    output = harmonize.convert(text, rule_file(*chain)).output
    assert [each.metadata for each in conllu.parse(output)] == [each.metadata for each in conllu.parse(text)]
    assert tests_failed(output, 2) == []


@given(valid_treebanks(), chains())
def test_taking_matches_together_equals_taking_them_one_by_one_and_alone(text, chain):
    table, rules = read([text.encode()]), harmonize.load_rules(rule_file(*chain)).rules
    program = Program(table, rules, table.trees())
    together, one_by_one = program.run(), program.run(trace=[])
    assert sentence_lines(together.table) == sentence_lines(one_by_one.table)
    assert [(r.matches, r.edits, r.skips, r.words) for r in together.reports] == [
        (r.matches, r.edits, r.skips, r.words) for r in one_by_one.reports
    ]
    alone = program.run(table.sentence[-1:]).table
    assert sentence_lines(alone) == sentence_lines(together.table)[-1:]
    assert alone.keys.tolist() == together.table.keys[-len(alone) :].tolist()


@given(valid_treebanks(), st.booleans(), choice(["w", "n"], ["n", "w"]))
def test_a_split_and_its_merge_restore_the_bytes(text, token, parts):
    split = {"word": "w", "into": parts, "regex": "(.)(.+)", "token": token}
    there = harmonize.convert(text, rule_file({"match": {"w": {}}, "split": split})).output
    assume(there != text)
    match = {"n": {"upos": "X", "head": "w"}, "w": {}}
    back = harmonize.convert(there, rule_file({"match": match, "merge": {"words": parts, "into": "w"}}))
    assert back.output == text


@given(valid_treebanks(), chains())
def test_the_guard_lets_no_new_error_through_and_check_misses_none(text, chain):
    def gained(output):
        old, new = (
            Counter((e.sentid, e.testid) for e in official_errors(each, "en")) for each in (text, output)
        )
        return new - old

    assume(all(rule.get("set", {}).get("a") != {"edeprel": {"copy": "a.deprel"}} for rule in chain))
    guarded = harmonize.convert(text, rule_file(*chain, keep_valid=True, language="en"), check=True)
    assert not gained(guarded.output)
    assert [error for error in guarded.checks.new_errors if error.check == "validator"] == []
    free = harmonize.convert(text, rule_file(*chain), check=True, language="en")
    assert gained(free.output) <= Counter((error.sent_id, error.test) for error in free.checks.new_errors)
    if not any(error.check == "validator" for error in free.checks.new_errors):
        assert guarded.output == free.output


@given(valid_treebanks())
def test_reattached_punctuation_has_no_errors_and_stays(text):
    output = harmonize.convert(text, "punctuation").output
    assert not {"punct-is-nonproj", "punct-causes-nonproj", "leaf-punct"} & set(tests_failed(output, 3))
    assert harmonize.convert(output, "punctuation").output == output


@given(chains())
def test_rules_written_back_load_as_the_same_rules(chain):
    try:
        rules = harmonize.load_rules(rule_file(*chain)).rules
    except HarmonizeError:
        assume(False)
    again = harmonize.load_rules(rule_file_text({"rules": [rule.data for rule in rules]})).rules
    assert [(rule.id, rule.data) for rule in again] == [(rule.id, rule.data) for rule in rules]


DAMAGE = st.tuples(
    st.integers(0, 2000), st.integers(0, 4), st.sampled_from([*"_09-.:|\t\n #", "", "1-2", "9.1"])
)


@given(valid_treebanks(), st.lists(DAMAGE, min_size=1, max_size=3), chains())
def test_damaged_input_is_refused_with_its_place_or_converted_to_what_can_be_read(text, damage, chain):
    for place, length, junk in damage:
        place %= len(text)
        text = text[:place] + junk + text[place + length :]
    try:
        read([text.encode()])
    except HarmonizeError as error:
        assert str(error).startswith("<text>:")
    else:
        rules = rule_file(*chain, keep_valid=True)
        read([harmonize.convert(text, rules, check=True, samples=1, edits="e.tsv").output.encode()])
