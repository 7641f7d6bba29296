"""The bundled Latin rules beside Gamba and Zeman's published files: python -m benchmarks.latin

The rules were written from the dev files. A feature change is one feature of one word that gets another
value, or none. A change in tokenisation is a run of words and range lines that gives way to another.
"""

from difflib import SequenceMatcher

import conllu

import harmonize
from benchmarks.common import data_folder, show
from harmonize.scoring.evaluate import Counts

TREEBANKS = ("ITTB", "LLCT", "PROIEL")


def rules_for(treebank):
    return ["la_udante"] if treebank == "LLCT" else ["la_udante", f"la_udante_{treebank.lower()}"]


def compared(old, new):
    """Between two versions of a sentence: the changed runs, and the features of each word that stays."""
    spelled = [
        [word["form"] if isinstance(word["id"], int) else f"[{word['form']}]" for word in each]
        for each in (old, new)
    ]
    runs, features = set(), {}
    for kind, start, end, new_start, new_end in SequenceMatcher(None, *spelled, autojunk=False).get_opcodes():
        if kind == "equal":
            features |= {start + step: new[new_start + step]["feats"] or {} for step in range(end - start)}
        else:
            runs.add((start, end, *spelled[1][new_start:new_end]))
    return runs, features


def changes(before, versions):
    """For each version, its changes in tokenisation, and in the features of words that all versions keep."""
    found = [{"tokenisation": set(), "features": set()} for _ in versions]
    by_id = [{each.metadata["sent_id"]: each for each in conllu.parse(text)} for text in versions]
    for old in conllu.parse(before):
        name = old.metadata["sent_id"]
        results = [compared(old, sentences[name]) for sentences in by_id]
        kept = set.intersection(*(set(features) for _, features in results))
        for own, (runs, features) in zip(found, results, strict=True):
            own["tokenisation"] |= {(name, *run) for run in runs}
            for place in kept:
                had, has = old[place]["feats"] or {}, features[place]
                own["features"] |= {
                    (name, place, key, has.get(key)) for key in had | has if had.get(key) != has.get(key)
                }
    return found


def figures(treebank, split):
    file = f"UD_Latin-{treebank}/la_{treebank.lower()}-ud-{split}.conllu"
    before, after = (
        (data_folder("latin") / side / file).read_text(encoding="utf-8") for side in ("before", "after")
    )
    theirs, ours = changes(before, [after, harmonize.convert(before, rules_for(treebank)).output])
    return {
        kind: Counts(len(theirs[kind]), len(ours[kind]), len(theirs[kind] & ours[kind])) for kind in theirs
    }


def lines_without_examples(name):
    """Lines that are neither blank nor part of an example."""
    count, example_indent = 0, None
    for line in harmonize.load_rules(name).paths[0].read_text(encoding="utf-8").splitlines():
        indent = len(line) - len(line.lstrip())
        if line.strip() and (example_indent is None or indent <= example_indent):
            example_indent = indent if line.strip() == "examples:" else None
            count += example_indent is None
    return count


def main():
    rows = []
    for treebank in TREEBANKS:
        for split in ("dev", "test"):
            row = {"treebank": treebank, "file": split}
            for kind, counts in figures(treebank, split).items():
                row[f"{kind}: published, ours, both"] = (
                    f"{counts.gold:,}, {counts.system:,}, {counts.correct:,}"
                )
                row[f"{kind}: recall, precision"] = (
                    f"{counts.recall:.1f}, {counts.precision:.1f}" if counts.gold else ""
                )
            path = next((data_folder("latin") / "before" / f"UD_Latin-{treebank}").glob(f"*-{split}.conllu"))
            checks = harmonize.convert(path, rules_for(treebank), dry_run=True, check=True).checks
            rows.append(
                row | {"new validator errors": sum(e.check == "validator" for e in checks.new_errors)}
            )
    names = {name for treebank in TREEBANKS for name in rules_for(treebank)}
    show(f"Latin, with {sum(map(lines_without_examples, names))} lines of rules", rows)


if __name__ == "__main__":
    main()
