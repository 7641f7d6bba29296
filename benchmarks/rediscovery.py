"""Does `suggest` undo planted conventions, and stay silent otherwise? python -m benchmarks.rediscovery"""

import sys

import numpy as np

from benchmarks.common import arcs, data_folder, halves, load, show
from benchmarks.plants import PLANTS, TREEBANKS, plant
from harmonize.induction.suggest import suggest_from_tables
from harmonize.rewriting.engine import apply_rules
from harmonize.treebank.naming import find_treebanks

FIELDS = ("head", "udeprel", "upos")
WORDS = 60_000
MIN_PLANTED = 30


def first_words(table):
    return table.take(np.arange(table.starts.searchsorted(WORDS) - 1)) if len(table) > WORDS else table


def undone(table, name):
    """Learn on 80% of the planted half, and count wrong words in the other 20% before and after."""
    source, target = halves(table, alternate=True)
    held_out = np.arange(source.sentences) % 5 == 0
    seen, unseen = (source.take(part.nonzero()[0]) for part in (~held_out, held_out))
    truth, planted = arcs(unseen, FIELDS), plant(unseen, name)
    if (before := int((arcs(planted, FIELDS) != truth).sum())) < MIN_PLANTED:
        return None
    rules = suggest_from_tables(plant(seen, name), target, "planted", "clean").rules.rules
    return before, int((arcs(apply_rules(planted, rules), FIELDS) != truth).sum())


def planted():
    tables = {name: first_words(load(name)) for name in TREEBANKS}
    rows, everything = [], []
    for name, (kind, _, _) in PLANTS.items():
        counts = {bank: pair for bank, table in tables.items() if (pair := undone(table, name))}
        everything += counts.values()
        rows.append({"kind": kind, "plant": name} | _summary(list(counts.values())))
        print(name, counts, file=sys.stderr)
    show("Planted conventions undone", [*rows, {"kind": "all", "plant": ""} | _summary(everything)])


def _summary(counts):
    before, after = np.array(counts).T
    shares = {"undone, net": 1 - after.sum() / before.sum(), "mean per case": (1 - after / before).mean()}
    return {"cases": len(counts), "words": int(before.sum())} | shares


def restraint():
    rows = []
    for label, alternate in (("odd and even sentences", True), ("first and second half", False)):
        found = {
            treebank.name: suggest_from_tables(
                *halves(treebank.read(), alternate=alternate), "a", "b"
            ).summary
            for treebank in find_treebanks(data_folder())
        }
        noisy = {name: rules for name, rules in found.items() if rules}
        print(
            *(f"{name}: {rule}" for name, rules in noisy.items() for rule in rules), sep="\n", file=sys.stderr
        )
        listed = ", ".join(f"{name} ({len(rules)})" for name, rules in noisy.items())
        rows.append({"halves": label, "treebanks": len(found), "with rules": listed or "none"})
    show("Rules between halves of one treebank", rows)


if __name__ == "__main__":
    for measure in (planted, restraint):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
