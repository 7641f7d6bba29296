import gc
import os
import subprocess
import sys
from pathlib import Path

import conllu
import pytest
from udapi.core.document import Document

import harmonize
from harmonize import HarmonizeError
from tests.helpers import cells, rule, sentence, write

TEXT = sentence(
    "七 NUM 2 nummod deps=2:nummod / 把 NOUN 3 clf deps=3:clf / 傘 NOUN 0 root",
    "# sent_id = 1\n# text = 七 把 傘\n",
)
DONE = sentence(
    "七 NUM 3 nummod deps=3:nummod / 把 NOUN 1 clf deps=1:clf / 傘 NOUN 0 root",
    "# sent_id = 1\n# text = 七 把 傘\n",
)


def document(text):
    loaded = Document()
    loaded.from_conllu_string(text)
    return loaded


def test_each_kind_of_object_comes_back_as_that_kind():
    def converted(source):
        return harmonize.convert(source, "zh_clf").output

    assert converted(TEXT) == converted(write("a.conllu", TEXT)) == DONE
    assert converted(conllu.parse(TEXT)[0]).serialize() == DONE
    assert [each.serialize() for each in converted(iter(conllu.parse(TEXT * 2)))] == [DONE, DONE]
    assert converted(document(TEXT)).to_conllu_string() == DONE


def test_a_udapi_document_comes_back_without_a_collection_of_the_whole_heap(monkeypatch):
    source, collections = document(TEXT), []
    monkeypatch.setattr(gc, "collect", lambda: collections.append(1))
    harmonize.convert(source, "zh_clf")
    assert not collections
    assert gc.isenabled()


def test_the_udapi_block_in_a_pipeline():
    command = [Path(sys.executable).with_name("udapy"), "-s", ".harmonize.ApplyRules", "rules=zh_clf,ko_aux"]
    assert (
        subprocess.run(command, input=TEXT.encode(), capture_output=True, check=True).stdout.decode() == DONE
    )


def test_an_input_is_overwritten_only_on_request():
    path = write("t/a.conllu", TEXT)
    Path("link.conllu").symlink_to(path)
    for source, output in ((path, path), (path, "link.conllu"), (path, "t"), ("t", "t")):
        with pytest.raises(HarmonizeError, match="--in-place"):
            harmonize.convert(source, "zh_clf", output=output)
    assert path.read_text() == TEXT
    path.chmod(0o640)
    harmonize.convert("link.conllu", "zh_clf", in_place=True)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (DONE, 0o640)


def test_a_folder_is_converted_whole_or_not_at_all():
    write("t/a.conllu", TEXT)
    write("t/README.md", "Genre: news")
    bad = write("t/b.conllu", "1 x")
    with pytest.raises(HarmonizeError, match=r"b\.conllu:1"):
        harmonize.convert("t", "zh_clf", in_place=True)
    assert sorted(path.name for path in Path("t").iterdir()) == ["README.md", "a.conllu", "b.conllu"]
    assert Path("t/a.conllu").read_text() == TEXT
    bad.unlink()
    harmonize.convert("t", "zh_clf", output="out")
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {
        "a.conllu": DONE,
        "README.md": "Genre: news",
    }


def test_checks_report_what_gets_worse():
    text = sentence("a DET 2 det / b NOUN 3 nsubj / c VERB 0 root / d NOUN 3 obj")
    result = harmonize.convert(
        text, rule("match: {a: {form: a}, d: {form: d}}, set: {a: {head: d, upos: NOUN}}"), check=True
    )
    changes = {(row["check"], row["test"]): row["change"] for row in result.checks.rows()}
    assert changes["non-projectivity", "trees"] == changes["guidelines", "det-upos"] == 1
    assert changes["validator", "rel-upos-det"] == 1
    assert cells(result.output, "head") == [4, 3, 0, 3]


@pytest.mark.parametrize("content", ["", "\n", "# only this\n"])
def test_a_file_without_sentences_converts_to_itself(content):
    write("t/a.conllu", content)
    for _ in range(2):
        harmonize.convert(
            "t", ["zh_clf", "punctuation", "ko_aux_valid"], output="out", check=True, edits="e.tsv"
        )
    assert Path("out/a.conllu").read_text() == content


def test_converting_a_folder_onto_an_existing_one_is_linear_in_its_files(monkeypatch):
    def looks_at_files(count):
        for number in range(count):
            write(f"t{count}/{number}.conllu", TEXT)
        harmonize.convert(f"t{count}", "zh_clf", output=f"out{count}")
        calls, stat = [], os.stat
        with monkeypatch.context() as patch:
            patch.setattr(
                os, "stat", lambda *arguments, **options: calls.append(1) or stat(*arguments, **options)
            )
            harmonize.convert(f"t{count}", "zh_clf", output=f"out{count}")
        return len(calls)

    assert 0 < looks_at_files(40) <= 4 * looks_at_files(10)
