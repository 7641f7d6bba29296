import csv
import io

from harmonize.reporting.tables import Section, as_latex, as_markdown, as_text, as_tsv


def test_words_are_not_formulas_in_tsv():
    words = ["=1+1", "@SUM(A1)", "-", '"', "a\tb"]
    rows = list(csv.reader(io.StringIO(as_tsv([{"w": word, "n": -1.5} for word in words])), delimiter="\t"))
    assert rows[1:] == [[word, "-1.5000"] for word in ("'=1+1", "'@SUM(A1)", "-", '"', "a\tb")]


def test_markup_stays_text():
    section = Section("t", [{"w": "a|<b>_\\input{x}%\x1b[2J"}])
    assert r"a\|\<b\>\_\\input{x}%" in as_markdown(section)
    assert r"\textbackslash{}input\{x\}\%" in as_latex(section)
    assert "\x1b" not in as_text(section)


def test_wide_characters_line_up():
    assert (
        as_text(Section("", [{"w": "雨傘", "n": 1}, {"w": "a", "n": 1000}]))
        == "  w         n\n  雨傘      1\n  a     1,000"
    )
