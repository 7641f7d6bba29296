"""Time a decision in the review, with the page that follows it, against converting the treebank again.

python -m benchmarks.review RULES SOURCE TARGET

All times are CPU seconds of the server. The decisions go into a copy of RULES.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import harmonize
from harmonize.review.access import Access
from harmonize.review.app import create_app
from harmonize.review.groups import Grouping
from harmonize.review.opening import open_review
from harmonize.review.rule_routes import rule_routes
from harmonize.review.session import Review


def decision_times(review: Review) -> dict[str, list[float]]:
    """For each rule: reject its largest group, one edit and the whole rule, and undo each."""
    access = Access()
    client = create_app(rule_routes(lambda: review), access).test_client()
    times: dict[str, list[float]] = defaultdict(list)

    def decide(kind: str, rule: str, form: dict[str, object]) -> None:
        start, query = time.process_time(), {"token": access.token, "name": rule}
        form = form | {"rule": rule, "verdict": "rejected", "version": review.file.version}
        assert client.post("/decide", query_string=query, data=form).status_code == 200
        assert client.get("/rule", query_string=query).status_code == 200
        times[kind].append(time.process_time() - start)

    for number, rule in enumerate(review.rules):
        if not rule.enabled or not (groups := review.groups(number, Grouping.both)):
            continue
        largest = max(groups, key=lambda group: len(group.edits))
        forms: dict[str, dict[str, object]] = {
            "edit": {"edit": largest.edits[0].anchor},
            "group": {"group": largest.id, "by": Grouping.both.value},
            "rule": {},
        }
        for kind, form in forms.items():
            decide(kind, rule.name, form)
            decide("undo", rule.name, {"undo": "last"})
    return times


def main(rules: Path, source: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        review = open_review(Path(shutil.copy(rules, folder)), source, [target])
        times = decision_times(review)
    start = time.process_time()
    harmonize.convert(source, rules, dry_run=True, jobs=1)
    converting = time.process_time() - start
    print(f"{len(review.ledger.table):,} words, {len(review.rules)} rules; convert takes {converting:.1f} s")
    for kind, own in times.items():
        print(
            f"{kind:6} median {statistics.median(own):.2f} s, slowest {max(own):.2f} s "
            f"({max(own) / converting:.1%} of convert)"
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
