import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from harmonize import HarmonizeError
from harmonize.errors import HarmonizeWarning
from harmonize.treebank.reader import read, read_chunks
from harmonize.treebank.ud_standard import TEXT_FIELDS
from tests.helpers import apply, cells, rule, sentence, treebanks, write

CLEAN = sentence("a DET 2 det / fox NOUN 0 root", "# sent_id = 1\n") + sentence(
    "b DET 2 det / owl NOUN 0 root"
)
EDIT = "match: {w: {deprel: det}}, set: {w: {deprel: amod}}"
NODE = "\t_" * 9 + "\n"

FORMS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "concatenated with marks": lambda text: "\ufeff" + text.replace("\n\n1", "\n\n\ufeff1"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "extra blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n \n\n"),
    "padded by a spreadsheet": lambda text: text.replace("\n\n", "\n" + "\t" * 9 + "\n").replace(
        "= 1", "= 1\t\t"
    ),
    "trailing white space": lambda text: text.replace("_\n", "_ \t\n"),
    "bare and repeated comments": lambda text: "#\n# sent_id = 1\n#\n" + text + "# the end\n",
    "empty nodes": lambda text: text.replace("1\ta", f"0.1{NODE}1\ta").replace(
        "2\tfox", f"1.1{NODE}1.2{NODE}2\tfox"
    ),
    "multiword token": lambda text: text.replace("1\ta", f"1-2{NODE}1\ta"),
    "space after a tag": lambda text: text.replace("NOUN", "NOUN "),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_saved_form_gives_the_clean_result_and_is_kept(name):
    saved = FORMS[name](CLEAN)
    table, clean = read([saved.encode()]), read([CLEAN.encode()])
    for field in (*TEXT_FIELDS, "head"):
        assert table.field(field).texts() == clean.field(field).texts()
    assert apply(EDIT, saved) == saved.replace("\tdet\t", "\tamod\t")


@pytest.mark.parametrize("word", ["New York", '"', "#", "NA", "a\u2028b", "\x85", "x" * 9, "=1+1", "'"])
def test_odd_words_are_words(word):
    text = CLEAN.replace("fox", word)
    assert read([text.encode()])["form"].texts() == ["a", word, "b", "owl"]
    assert apply(EDIT, text) == text.replace("\tdet\t", "\tamod\t")


def test_decomposed_letters_match_composed_ones_and_keep_their_bytes():
    text = sentence("cafe\u0301 NOUN 0 root")
    assert apply("match: {w: {form: café}}, set: {w: {upos: X}}", text) == text.replace("NOUN", "X")


def test_conllu_plus_columns_in_any_order():
    text = "# global.columns = ID DEPREL FORM HEAD MY:TAG\n1\tdet\ta\t2\tx\n2\troot\tfox\t0\t*\n\n"
    assert apply(EDIT, text) == text.replace("\tdet\t", "\tamod\t")
    with pytest.raises(HarmonizeError, match="no such column"):
        apply("match: {w: {}}, set: {w: {upos: X}}", text)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_compressed_files_stay_compressed(suffix, module):
    path = write(f"a b é.conllu.{suffix}", module.compress(CLEAN.encode()))
    harmonize.convert(path, rule(EDIT), in_place=True)
    assert module.decompress(path.read_bytes()).decode() == apply(EDIT, CLEAN)
    with pytest.raises(HarmonizeError, match="cannot be read"):
        read([write(path, path.read_bytes()[:-12])])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("fox", "é").encode("latin-1"), ":3: not UTF-8"),
        (CLEAN.encode("utf-16"), ":1: not UTF-8"),
        (CLEAN.encode("utf-16-le"), ":1: a control character"),
        (CLEAN.replace("fox\t", "fox "), ":3: expected 10 columns.*space typed for a tab"),
        (CLEAN.replace("fox", "f\tox"), ":3: expected 10 columns.*tab inside a cell"),
        (CLEAN.replace("owl", ""), ":6: the FORM column is empty"),
        (CLEAN.replace("\t2\tdet", "\t3\tdet"), ":2: HEAD '3' points past"),
        (CLEAN.replace("\t2\tdet", "\t-1\tdet"), ":2: HEAD '-1' is not"),
        (CLEAN.replace("2\towl", "x\towl"), ":6: ID 'x' is not"),
        (CLEAN.replace("\n\n", "\n"), ":4: expected word 3, found 1; a blank line"),
        (CLEAN.replace("\n2\tfox", "\n\n2\tfox"), ":4: .*blank line inside"),
        (CLEAN.replace("\n", "\r"), ":1: lines end in CR alone"),
        ("", ":1: the file has no sentences"),
        ("# only this\n", ":1: the file has no sentences"),
        (sentence(" / ".join(["a X 0 root"] * 10_001)), ":10001: the sentence has more than 10,000 words"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith(":") else "",
)
def test_bad_input_names_file_line_and_cause(content, message):
    with pytest.raises(HarmonizeError, match=f"bad.conllu{message}"):
        read([write("bad.conllu", content)])


@given(treebanks(), st.integers(1, 200))
def test_chunks_hold_whole_sentences_and_every_byte(text, size):
    chunks = list(read_chunks(text.encode(), chunk_bytes=size))
    assert b"".join(chunk.padded[: chunk.size] for chunk, _ in chunks) == text.encode()
    assert [head for _, table in chunks for head in table.heads().tolist()] == cells(text, "head")
    lines = text.split("\n")
    assert [lines[n - 1].split("\t")[1] for _, table in chunks for n in table.lines] == cells(text, "form")


@given(st.lists(st.text(st.sampled_from("ab的"), min_size=1, max_size=30), min_size=1, max_size=30))
def test_cells_of_any_length_stay_distinct(forms):
    text = "".join(sentence(f"{form} X 0 root") for form in forms)
    assert read([text.encode()])["form"].texts() == forms


JUNK = st.sampled_from(
    [b"", b"\t", b"\n", b"\n\n", b"\r", b" ", b"#", b"0", b"9", b"-", b".", b"_", b"\xef\xbb\xbf"]
)


@given(
    treebanks(),
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 12), JUNK | st.binary(max_size=3)), max_size=4),
)
def test_damaged_input_is_refused_or_copied_whole(text, damage):
    data = text.encode()
    for place, length, junk in damage:
        place %= len(data) + 1
        data = data[:place] + junk + data[place + length :]
    try:
        there = harmonize.convert(data, rule("match: {w: {upos: NOUN}}, set: {w: {upos: PROPN}}")).output
    except HarmonizeError as error:
        assert str(error).startswith("<text>:")
    else:
        assert there.replace(b"PROPN", b"NOUN").replace(b" ", b"") == data.replace(b" ", b"")
        assert harmonize.detect([data, data]).treebanks[0]["words"] == len(read([data]))


def test_every_real_file_comes_out_byte_for_byte(ud):
    for path in ud.glob("*/*.conllu"):
        content = path.read_bytes()
        assert harmonize.convert(content, "rules: []\n").output == content


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("f\ufeffox", "invisible character U.FEFF"),
        ("fox\u200b", "invisible character U.200B"),
        ("f\xadox", "soft hyphen"),
        ("fox ", "ends with a space"),
        ("\xa0fox", "ends with a space"),
        ('""""', "quoted by a spreadsheet"),
        ('","', "quoted by a spreadsheet"),
        ("#NAME?", "taken for a formula"),
        ("f\ufffdx", "U.FFFD"),
        ("cafÃ©", "read as Latin-1"),
    ],
)
def test_a_cell_that_only_looks_right_is_kept_and_reported_once(cell, cause):
    text = CLEAN.replace("fox", cell) * 3
    with pytest.warns(HarmonizeWarning, match=f"<text>:3: FORM .* .*{cause}.*2 more like it") as caught:
        assert apply(EDIT, text) == text.replace("\tdet\t", "\tamod\t")
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cell", ['"', '""', '"a"', '",', "#tag", "NÃO", "می\u200cروم", "10 000", "—"])
def test_a_cell_that_is_right_is_not_reported(cell):
    assert read([("\ufeff# a \t comment\n" + CLEAN.replace("fox", cell)).encode()])["form"][1] == cell
