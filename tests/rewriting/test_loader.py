import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from harmonize import HarmonizeError
from harmonize.bundled_files import bundled
from harmonize.rewriting.schema import rule_schema
from tests.helpers import cells, sentence, write

GOOD = """\
rules:
  - name: r
    match:
      word: {deprel: det, head: noun}
      noun: {upos: NOUN}
    set:
      word: {deprel: amod}
"""
TEXT = sentence("a DET 2 det / fox NOUN 0 root")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("match:", "macth:", "3: unknown key 'macth'. Did you mean 'match'"),
        ("{deprel: det", "{deprell: det", "4: unknown key 'deprell'. Did you mean 'deprel'"),
        ("head: noun", "head: nuon", "4: no word is named 'nuon'. Did you mean 'noun'"),
        ("NOUN", "NUON", "5: 'NUON' is not a UD tag. Did you mean 'NOUN'"),
        ("NOUN", "noun", "5: .* Did you mean 'NOUN'"),
        ("amod", "amdo", "7: 'amdo' is not a UD relation. Did you mean 'amod'"),
        ("word: {deprel: amod", "wrod: {deprel: amod", "7: no word is named 'wrod'"),
        ("upos: NOUN", "Case: Nom", "5: .*write 'feats.Case'"),
        ("upos: NOUN", "feats: {Case: Nom}", "5: .*write 'feats.Case: VALUE'"),
        ("upos: NOUN", "upos: NOUN, upos: X", "5: the key 'upos' appears twice"),
        ("upos: NOUN", "form: {regex: '('}", "5: not a valid regular expression"),
        ("upos: NOUN", "form: {file: none.txt}", "5: the word list"),
        ("upos: NOUN", "form: !!python/name:os.getcwd ''", "5: YAML tags are not supported"),
        ("{deprel: amod}", "{id: 1}", "7: 'id' cannot be set"),
        ("{deprel: amod}", '{form: "a\\tb"}', "7: .* cannot stand in form"),
        ("      noun", "\tnoun", "5: not valid YAML.*spaces, not tabs"),
        ("set:", "set:\xa0", "7: .*no-break space"),
        ("rules:", "version: 2\nrules:", "1: format version 2"),
        (GOOD, "", "1: the file is empty"),
    ],
)
def test_a_mistake_names_file_and_line_and_suggests_the_fix(old, new, message):
    with pytest.raises(HarmonizeError, match=f"r.yaml:{message}"):
        harmonize.load_rules(write("r.yaml", GOOD.replace(old, new)))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + GOOD,
        GOOD.replace("\n", "\r\n"),
        GOOD.encode("utf-16"),
        f"---\n{GOOD}...\n",
        GOOD.rstrip(),
        f"{GOOD}---\n",
    ],
    ids=range(6),
)
def test_rule_files_as_editors_save_them(content):
    assert cells(harmonize.convert(TEXT, write("r.yaml", content)).output, "deprel") == ["amod", "root"]


def test_declared_labels_and_chaining():
    first = write("1.yaml", "labels: [dobj]\n" + GOOD.replace("amod", "dobj"))
    second = write("2.yaml", "labels: dobj\n" + GOOD.replace("det", "dobj").replace("amod", "obj"))
    assert cells(harmonize.convert(TEXT, [first, second]).output, "deprel") == ["obj", "root"]


SOURCES = [path.read_text(encoding="utf-8") for path in sorted(bundled("rules").glob("*.yaml"))]
JUNK = st.sampled_from(
    [*"{}[]:,-*&!|>'\"#\n\t 0", ": ", "not", "same", "copy", "{}", "[]", "<<: ", "? ", "\x00"]
)


@given(
    st.sampled_from(SOURCES),
    st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 15), JUNK), min_size=1, max_size=3),
)
def test_a_damaged_rule_file_loads_or_is_refused_with_its_line(source, damage):
    for place, length, junk in damage:
        place %= len(source)
        source = source[:place] + junk + source[place + length :]
    try:
        assert harmonize.convert(TEXT, source + "\n").words == 2
    except HarmonizeError as error:
        assert str(error).split(":")[1].isdigit()


def test_the_schema_accepts_the_bundled_rules_and_refuses_an_unknown_key():
    validator = jsonschema.Draft202012Validator(rule_schema())
    validator.check_schema(rule_schema())
    for source in SOURCES:
        validator.validate(yaml.safe_load(source))
    assert not validator.is_valid(yaml.safe_load(GOOD.replace("upos", "pos")))
