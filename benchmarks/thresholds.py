"""Does each threshold earn its place? Switch it off, and count the findings and rules that change.

Run as ``python -m benchmarks.thresholds [NAME ...]``.
"""

import sys
from dataclasses import fields

from benchmarks.common import load, show
from harmonize.comparison.corpus import Corpus
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.induction.learner import Learner
from harmonize.induction.reading import Text, samples
from harmonize.induction.settings import RepairSettings
from harmonize.induction.target import Target

PAIRS = [
    ("Chinese-PUD", "Chinese-HK"),
    ("Korean-PUD", "Korean-Kaist"),
    ("Latin-Perseus", "Latin-PROIEL"),
    ("English-PUD", "English-GUM"),
    ("Korean-GSD", "Korean-Kaist"),
    ("French-ParTUT", "French-Spoken"),
    ("Polish-LFG", "Polish-PDB"),  # they share sentences
]
WORDS = 25_000  # a side, so that a run takes minutes
NEVER = 1000  # as a limit
# The value at which each threshold has no effect. Limits on size, the user's options and the passes of
# `unify` are left out.
OFF = {
    "purity": 0.5,
    "avoided": 0.5,
    "fair_part": 0,
    "min_sites": 2,
    "several": 0,
    "as_often": NEVER,
    "genre_factor": NEVER,
    "prior": 1e-6,
    "clear_change": 0,
    "clear_agreement": 0,
    "word_agreement": 0,
    "mixed_power": 1,
    "large_cell_discount": 0,
    "exception": 1,
    "max_conditions": NEVER,
    "max_listed": NEVER,
    "condition_cost": 0,
    "third_outcome": 1,
    "evidence": 10,
    "ending_evidence": 0,
    "picking_cost": 0,
    "mixed_cost": 0,
    "twin_evidence": 1,
    "chance_word": 0,
    "sure_word": 0,
    "unmatched": 1,
    "matched_neighbours": 0,
    "same_scheme": 0,
    "min_expected": 0,
    "most_credited": NEVER,
    "min_shown": 0,
    "same_words": 1,
    "same_values": 0,
    "same_forms": 0,
    "one_sided_evidence": 0,
    "rounds": 1,
    "uniform": 0,
    "divided_evidence": 0,
    "reversal_evidence": 0,
}


def outputs(pairs: list, **changed: float) -> tuple[set, set]:
    """What is found and what is learned, each with its size."""
    reporting, repairing = (
        kind(**{field.name: changed[field.name] for field in fields(kind) if field.name in changed})
        for kind in (ReportSettings, RepairSettings)
    )
    findings, rules = set(), set()
    for number, (source, target) in enumerate(pairs):
        drafts = find_drafts(Corpus([source, target]), reporting)
        findings |= {(number, draft.sides[0].does, len(draft.words)) for draft in drafts}
        learned = Learner(source, repairing).learn([Target("target", target)])
        rules |= {(number, rule.proposal.name, len(rule.rows())) for rule in learned}
    return findings, rules


def main() -> None:
    pairs = [samples([Text.of_table(load(name), name) for name in pair], WORDS) for pair in PAIRS]
    usual = outputs(pairs)
    print(f"{len(usual[0])} findings and {len(usual[1])} rules with every threshold in place")
    rows = []
    for name in sys.argv[1:] or OFF:
        now = outputs(pairs, **{name: OFF[name]})
        counts = (f"-{len(old - new)} +{len(new - old)}" for old, new in zip(usual, now, strict=True))
        rows.append({"threshold": name} | dict(zip(("findings", "rules"), counts, strict=True)))
    show("Without each threshold", rows)


if __name__ == "__main__":
    main()
