"""What each bundled rule file does to the detectors and the validator: python -m benchmarks.bundled_rules"""

import tempfile
from pathlib import Path

import harmonize
from benchmarks.common import data_folder, show
from benchmarks.official import official_errors
from harmonize.treebank.naming import language_code

# rule file: the relation, the treebanks to convert, and those that already follow the convention
CASES = {
    "zh_clf": ("clf", ["Chinese-GSD", "Chinese-GSDSimp", "Chinese-PUD"], ["Chinese-HK"]),
    "zh_compound": (
        "compound",
        ["Chinese-GSD", "Chinese-GSDSimp", "Chinese-PUD"],
        ["Chinese-HK", "Chinese-CFL"],
    ),
    "ko_aux": ("aux", ["Korean-GSD", "Korean-PUD"], ["Korean-Kaist"]),
    "ko_aux_valid": ("aux", ["Korean-GSD", "Korean-PUD"], ["Korean-Kaist"]),
    "gl_cc": ("cc", ["Galician-CTG"], ["Galician-TreeGal"]),
    "gl_nummod": ("nummod", ["Galician-CTG"], ["Galician-TreeGal"]),
    "la_cc": ("cc", ["Latin-Perseus", "Latin-PROIEL"], ["Latin-ITTB"]),
    "es_compound": ("compound", ["Spanish-AnCora", "Spanish-PUD"], ["Spanish-GSD"]),
    "pt_compound": ("compound", ["Portuguese-Bosque", "Portuguese-PUD"], ["Portuguese-GSD"]),
    "fr_compound": (
        "compound",
        ["French-ParTUT", "French-Spoken", "French-PUD"],
        ["French-GSD", "French-Sequoia"],
    ),
    "en_names": ("compound", ["English-ParTUT"], ["English-EWT", "English-GUM"]),
}


def figures(folders, relation):
    result = harmonize.detect(folders, methods=["mbd", "constructions"], relations=[relation])
    mbd = f"{result.mbd[0].mbd:.2f} {result.mbd[0].verdict}" if result.mbd else "in one treebank only"
    return mbd, f"{sum(finding.words for finding in result.constructions):,}"


def errors(folder, converted):
    """Before and after, in the sentences that changed; the validator judges each sentence alone."""
    counts = [0, 0]
    for path in folder.glob("*.conllu"):
        versions = (each.read_text(encoding="utf-8").split("\n\n") for each in (path, converted / path.name))
        changed = [pair for pair in zip(*versions, strict=True) if pair[0] != pair[1]]
        for side, sentences in enumerate(zip(*changed, strict=True)):
            counts[side] += len(official_errors("\n\n".join(sentences) + "\n\n", language_code(path)))
    return counts


def main():
    rows = []
    for rules, (relation, sources, models) in CASES.items():
        originals, clean = ([data_folder() / f"UD_{name}" for name in names] for names in (sources, models))
        with tempfile.TemporaryDirectory() as scratch:
            results = [harmonize.convert(each, rules, output=Path(scratch, each.name)) for each in originals]
            before, after = (
                figures(each + clean, relation) for each in (originals, [r.output for r in results])
            )
            counts = [errors(each, result.output) for each, result in zip(originals, results, strict=True)]
        rows.append(
            {
                "rules": f"`{rules}`",
                "words changed": f"{sum(rule.words for result in results for rule in result.rules):,}",
                "MBD": f"{relation}: {before[0]} → {after[0]}",
                "words in findings": f"{before[1]} → {after[1]}",
                "change in validator errors": ", ".join(
                    f"{name.partition('-')[2]} {new - old:+,}"
                    for name, (old, new) in zip(sources, counts, strict=True)
                ),
            }
        )
    show("Bundled rules", rows)


if __name__ == "__main__":
    main()
