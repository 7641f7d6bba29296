"""Do learned rules add errors of the official validator? python -m benchmarks.validity

For every ordered pair of recent treebanks, rules are learned from the source's smallest file and applied
to its test file too, which the learner never saw unless it is that file.
"""

from collections import Counter
from itertools import permutations

import harmonize
from benchmarks.common import data_folder, show
from harmonize.rewriting.checks import VALIDATOR
from harmonize.treebank.folders import split_of
from harmonize.treebank.naming import find_treebanks


def check(source, target) -> dict:
    tests = [file for file in source.files if split_of(file) == "test"]
    others = [file for file in source.files if file not in tests]
    learned_from = min(others or tests, key=lambda file: file.stat().st_size)
    rules = harmonize.suggest(learned_from, target).rules
    words, new = 0, Counter()
    for file in dict.fromkeys([learned_from, *tests]):
        done = harmonize.convert(file, rules, dry_run=True, check=True)
        words += sum(report.words for report in done.rules)
        new.update(
            {test: count for (checker, test), count in done.checks.new.items() if checker == VALIDATOR}
        )
    allowed = {test for rule in rules.rules for test in rule.data.get("allow", ())}
    declared = sum(count for test, count in new.items() if test in allowed)
    row = {"source": source.name, "target": target.name, "rules": len(rules.rules), "edits": words}
    return row | {"new errors": new.total() - declared, "the target's own convention": declared}


def main() -> None:
    pairs = permutations(find_treebanks(data_folder("ud-recent")), 2)
    rows = [check(source, target) for source, target in pairs if source.language == target.language]
    totals = {key: sum(row[key] for row in rows) for key in list(rows[0])[2:]}
    show("New errors of the validator", [*rows, {"source": "all", "target": ""} | totals])


if __name__ == "__main__":
    main()
