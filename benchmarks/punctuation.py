"""The bundled `punctuation` beside Udapi's ud.FixPunct: python -m benchmarks.punctuation"""

import numpy as np
from udapi.block.ud.fixpunct import FixPunct
from udapi.core.document import Document

import harmonize
from benchmarks.common import data_folder, show
from benchmarks.official import official_errors
from harmonize.treebank.reader import read

TESTS = ("punct-is-nonproj", "punct-causes-nonproj", "leaf-punct", "upos-rel-punct")
TREEBANKS = {
    "ud-treebanks-v2.5": [
        "Chinese-GSD",
        "Galician-CTG",
        "Korean-GSD",
        "Latin-ITTB",
        "Latin-Perseus",
        "Polish-PDB",
    ],
    "ud-recent": ["Arabic-PUD", "English-EWT", "English-GUM", "Indonesian-GSD", "Portuguese-Porttinari"],
}
ALL_ON_THE_ROOT = """rules:
  - name: to-root
    match: {mark: {upos: PUNCT, head: {not: 0}}, top: {head: 0}}
    set: {mark: {head: top}}
"""


def fix_punct(text):
    document = Document()
    document.from_conllu_string(text)
    FixPunct().process_document(document)
    return document.to_conllu_string()


def ours(text):
    return harmonize.convert(text, "punctuation").output


def errors(text):
    return sum(error.testid in TESTS for error in official_errors(text, level=3))


def agreement(original, text):
    """The percentage of marks that have the treebank's own head."""
    a, b = read([original.encode()]), read([text.encode()])
    return f"{100 * np.mean((a.parent == b.parent)[a['upos'].test('PUNCT'.__eq__)]):.0f}"


def main():
    rows = []
    for release, names in TREEBANKS.items():
        for name in names:
            text = next((data_folder(release) / f"UD_{name}").glob("*-test.conllu")).read_text(
                encoding="utf-8"
            )
            spoiled = harmonize.convert(text, ALL_ON_THE_ROOT).output
            row = {"test file": name, "errors": errors(text)}
            for label, fix in (("ours", ours), ("FixPunct", fix_punct)):
                fixed, restored = fix(text), fix(spoiled)
                row[f"{label}: errors left"] = f"{errors(fixed)}, {errors(restored)}"
                row[f"{label}: % as in the treebank"] = (
                    f"{agreement(text, fixed)}, {agreement(text, restored)}"
                )
            rows.append(row)
    show("Punctuation, from the file as it is, and from all marks on the root", rows)


if __name__ == "__main__":
    main()
