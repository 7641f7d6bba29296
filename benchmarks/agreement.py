"""How far `suggest` agrees with the maintainers' own repairs: python -m benchmarks.agreement"""

import time

import numpy as np

from benchmarks.common import arcs, halves, load, show
from harmonize.induction.suggest import suggest_from_tables
from harmonize.rewriting.engine import apply_rules
from harmonize.treebank.identity import occurs_in, sentence_keys

LATER = "ud-later"


def settings():
    for name in ("Chinese-GSD", "Korean-GSD"):
        old, new = load(name, "train"), load(name, "dev", LATER)
        yield name, "old train, new dev", old.take((~occurs_in(old, [new])).nonzero()[0]), new
    old, new = (halves(load("Latin-PROIEL", "dev", *release), alternate=False) for release in ([], [LATER]))
    for label, a, b in (("first to second", old[0], new[1]), ("second to first", old[1], new[0])):
        yield "Latin-PROIEL", f"halves of dev, {label}", a.take((~occurs_in(a, [b])).nonzero()[0]), b
    old, new = (halves(load("Latin-PROIEL", "dev", *release), alternate=True) for release in ([], [LATER]))
    yield (
        "Latin-PROIEL",
        "halves of dev, odd to even",
        old[0].take((~occurs_in(old[0], [new[1]])).nonzero()[0]),
        new[1],
    )
    for name in ("Chinese-GSD", "Korean-GSD", "Latin-PROIEL"):
        yield name, "old dev, new dev (same sentences)", load(name, "dev"), load(name, "dev", LATER)


def agreement(name, rules):
    """Over the non-punctuation words of test sentences whose tokens the maintainers kept."""
    old, new = load(name, "test"), load(name, "test", LATER)
    places = {key: number for number, key in enumerate(sentence_keys(new))}
    pairs = np.array(
        [(number, places[key]) for number, key in enumerate(sentence_keys(old)) if key in places]
    )
    old, new = old.take(pairs[:, 0]), new.take(pairs[:, 1])
    counted = old["upos"].test("PUNCT".__ne__)
    before, ours, theirs = (arcs(table)[counted] for table in (old, apply_rules(old, rules), new))
    agreed = ((ours != before) & (ours == theirs)).sum()
    return {"precision": agreed / max((ours != before).sum(), 1), "recall": agreed / (theirs != before).sum()}


def main():
    rows = []
    for name, setting, source, target in settings():
        start = time.process_time()
        rules = suggest_from_tables(source, target, "old", "new").rules.rules
        seconds = time.process_time() - start
        rows.append({"treebank": name, "learned from": setting, "rules": len(rules)})
        rows[-1] |= agreement(name, rules) | {"CPU seconds": seconds}
    show("Agreement with maintainers", rows)


if __name__ == "__main__":
    main()
