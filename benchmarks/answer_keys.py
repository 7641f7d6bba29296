"""Learned rules against four answer keys: python -m benchmarks.answer_keys [twins|later|sample|udante]

A *decision* is a word's lemma, its UPOS, one of its features, or its arc (head and base relation).
Only sentences whose words are the same in the key are scored.
"""

import sys
from collections import Counter

import numpy as np

from benchmarks.common import halves, load, show
from harmonize.induction.suggest import suggest_from_tables
from harmonize.rewriting.engine import apply_rules
from harmonize.treebank.identity import occurs_in, sentence_keys
from harmonize.treebank.table import concat

RECENT, BEFORE, AFTER = "ud-recent", "latin/before", "latin/after"
LATIN = ("ITTB", "LLCT", "PROIEL")
MORPHOLOGY = ("features", "lemmas")
COLUMNS = ("arcs", "tags", *MORPHOLOGY)


def learn(source, target):
    return suggest_from_tables(source, target, "source", "target").rules.rules


def without(table, other):
    return table.take((~occurs_in(table, [other])).nonzero()[0])


def decisions(table):
    """For each word, its decisions by column and name."""
    names = ("head", "udeprel", "upos", "lemma", "feats")
    for head, relation, tag, lemma, feats in zip(*(table.field(name).texts() for name in names), strict=True):
        features = (item.partition("=") for item in feats.split("|") if "=" in item)
        own = {("arcs", ""): (head, relation), ("tags", ""): tag, ("lemmas", ""): lemma}
        yield own | {("features", name): value for name, _, value in features}


def score(before, rules, key, mistakes=None):
    """Counts by column and kind: `differ` from the key, `changed` by us, `right`, and `spoilt`."""
    places = {words: number for number, words in enumerate(sentence_keys(key))}
    pairs = np.array([(n, places[words]) for n, words in enumerate(sentence_keys(before)) if words in places])
    before, key = before.take(pairs[:, 0]), key.take(pairs[:, 1])
    ours = apply_rules(before, rules)
    # A sentence that our rules cut into other words cannot be compared word by word: it earns nothing.
    recut = np.array(sentence_keys(ours)) != np.array(sentence_keys(before))
    numbers = np.arange(before.sentences)
    ours = concat([ours, before]).take(np.where(recut, numbers + before.sentences, numbers))
    counts = Counter({("sentences", "recut"): int(recut.sum())})
    for old, new, wanted in zip(*map(decisions, (before, ours, key)), strict=True):
        for name in old.keys() | new.keys() | wanted.keys():
            differs, changed = old.get(name) != wanted.get(name), old.get(name) != new.get(name)
            right = changed and new.get(name) == wanted.get(name)
            if differs or changed:
                kinds = {"differ": differs, "changed": changed, "right": right, "spoilt": not differs}
                counts.update((name[0], kind) for kind, holds in kinds.items() if holds)
                if mistakes is not None and not right:
                    mistakes[name, old["tags", ""], old.get(name), new.get(name), wanted.get(name)] += 1
    return counts


def share(counts, columns, part, whole):
    part, whole = (sum(counts[column, kind] for column in columns) for kind in (part, whole))
    return part / whole if whole else float("nan")


def removed(counts, columns):
    """The share of the disagreement that is gone, net of the agreements that were spoilt."""
    return share(counts, columns, "right", "differ") - share(counts, columns, "spoilt", "differ")


def precision_and_recall(counts, columns=MORPHOLOGY):
    return {
        "precision": share(counts, columns, "right", "changed"),
        "recall": share(counts, columns, "right", "differ"),
        "differences": sum(counts[column, "differ"] for column in columns),
    }


def twins():
    tables = {name: load(f"Polish-{name}") for name in ("LFG", "PDB")}
    counts = {}
    for source, target in (("LFG", "PDB"), ("PDB", "LFG")):
        a, b = tables[source], tables[target]
        counts[f"{source} to {target}"] = score(a, learn(without(a, b), without(b, a)), b)
    counts["both"] = sum(counts.values(), Counter())
    rows = [
        {"direction": name, "all columns": removed(each, COLUMNS)}
        | {column: removed(each, [column]) for column in ("arcs", "features")}
        | {"changes that spoil": f"{share(each, COLUMNS, 'spoilt', 'changed'):.1%}"}
        for name, each in counts.items()
    ]
    show("Polish twins: disagreement removed", rows)


def later():
    rows = []
    for name in ("English-EWT", "English-LinES", "German-GSD", "Spanish-GSD"):
        split = "train" if name == "English-LinES" else "dev"  # the only one with both training files
        source = halves(load(name, split), alternate=False)[0]
        target = halves(load(name, split, RECENT), alternate=False)[1]
        counts = score(load(name, "test"), learn(without(source, target), target), load(name, "test", RECENT))
        rows.append({"treebank": name} | precision_and_recall(counts))
    show("Features and lemmas against a later release", rows)


def sample():
    counts = {}
    for name in (f"Latin-{name}" for name in LATIN):
        rules = learn(load(name, "dev", BEFORE), load(name, "dev", AFTER))
        counts[name] = score(load(name, "test", BEFORE), rules, load(name, "test", AFTER))
    counts["all"] = sum(counts.values(), Counter())
    rows = [{"treebank": name} | precision_and_recall(each) for name, each in counts.items()]
    show("Features and lemmas from a corrected sample", rows)


def udante():
    target, counts = load("Latin-UDante", release=BEFORE), {}
    for name in (f"Latin-{name}" for name in LATIN):
        rules = learn(load(name, "dev", BEFORE), target)
        counts[name] = score(load(name, "test", BEFORE), rules, load(name, "test", AFTER))
    counts["all"] = sum(counts.values(), Counter())
    rows = [
        {"treebank": name} | {column: share(each, [column], "right", "differ") for column in COLUMNS[:3]}
        for name, each in counts.items()
    ]
    show("Toward UDante: recall of the published changes", rows)


if __name__ == "__main__":
    for measure in (twins, later, sample, udante):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
