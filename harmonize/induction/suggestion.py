"""From what a learner has found to the finished rule file, with true counts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from harmonize.induction.accounts import Disagreement, account_for, main_finding
from harmonize.induction.learned import LearnedRule, built
from harmonize.induction.learner import Learner
from harmonize.induction.offers import Offer, marks_of
from harmonize.induction.proposals import Refusal
from harmonize.induction.reading import Text
from harmonize.induction.rule_file import evidence, left_alone, rule_data
from harmonize.induction.validity import make_valid
from harmonize.outputs import seal
from harmonize.results import Row, Tabular
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.grammar import FORMAT_VERSION
from harmonize.rewriting.loader import build_rules, read_rules
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.rewriting.rule_writer import rule_file_text
from harmonize.rewriting.validator import UNIVERSAL, Workers, language_of
from harmonize.treebank.identity import Seen, fingerprints, occurs_in
from harmonize.treebank.table import Table
from harmonize.yamltree import parse_yaml


@dataclass(frozen=True)
class Suggestion(Tabular):
    yaml: str  # the rule file
    summary: list[Row]  # a row for each rule
    findings: list[Row]  # a row for each finding: how much of it the rules repair, and why not more
    shared_sentences: int
    settings: Row
    note: str = ""  # what became of an earlier file's decisions
    file: Path | None = None  # that file, beside which its word lists lie

    @property
    def rules(self) -> RuleSet:
        return read_rules(parse_yaml(self.yaml, str(self.file or "<rules>")), self.file)

    def rows(self) -> list[Row]:
        return self.summary


def finish(
    source: Text,
    learner: Learner,
    description: str,
    seen: Mapping[str, Table],
    disagreements: Sequence[Disagreement],
    *,
    jobs: int = 1,
) -> Suggestion:
    """``seen`` has, by treebank, the sentences that the rules were learned from."""
    settings = learner.settings
    language = validator_code([learner.source, *seen.values()])
    head = {"version": FORMAT_VERSION, "description": description, "keep_valid": True}
    if language != UNIVERSAL:
        head["language"] = language

    # Choose the rules, and count the words that each changes in the whole source, just as `convert` will.
    rules, too_many = _largest(learner.rules, settings.max_rules)
    rules, invalid = make_valid(learner.source, rules, language, settings)
    counts, source_size = count_words(source, built(rules, head), jobs)
    words_changed = {rule: count for rule, count in zip(rules, counts, strict=True) if count}
    rules = list(words_changed)
    is_sampled = source_size > settings.sample_words

    # Tie them to the findings.
    refusals = [*learner.refusals, *too_many, *invalid]
    accounts = [account_for(each, rules, refusals) for each in disagreements]
    data = rule_data(rules, [main_finding(rule, accounts) for rule in rules])
    names = {}
    for rule, entry in zip(rules, data, strict=True):
        entry["evidence"] = evidence(rule, words_changed[rule], sampled=is_sampled)
        names[rule] = entry["name"]
    findings = [account.row(names, sampled=is_sampled) for account in accounts]

    # Write the file.
    written = dict(zip(rules, build_rules({"rules": data}).rules, strict=True))
    body = {
        "rules": data,
        "offered": _offers(learner.source, written, words_changed),
        "learned_from": [Seen.of(table, name).to_data() for name, table in seen.items()],
    }
    return Suggestion(
        yaml=seal(rule_file_text(head | body) + left_alone(findings)),
        summary=[summary_row(written[rule], words_changed[rule]) for rule in rules],
        findings=findings,
        shared_sentences=int(occurs_in(learner.source, seen.values()).sum()),
        settings=asdict(settings),
    )


def validator_code(tables: Sequence[Table]) -> str:
    codes = (language_of(table["file"][0], ()) for table in tables)
    return next((code for code in codes if code != UNIVERSAL), UNIVERSAL)


def _largest(rules: Sequence[LearnedRule], most: int | None) -> tuple[list[LearnedRule], list[Refusal]]:
    """So many of the rules, in their order; and a refusal for each of the rest."""
    by_size = sorted(rules, key=lambda rule: -len(rule.rows()))
    dropped = [] if most is None else by_size[most:]
    reason = "its rule is not among the largest that were asked for"
    kept = [rule for rule in rules if rule not in dropped]
    return kept, [rule.refusal(reason) for rule in dropped]


def count_words(source: Text, rules: Sequence[Rule], jobs: int) -> tuple[list[int], int]:
    """How many words of the whole source each rule changes; and how many it has."""
    words, size = np.zeros(len(rules), int), 0
    with Workers(jobs) as workers:
        for piece in source.pieces() if rules else ():
            words += [report.words for report in run_rules(piece, rules, workers=workers).reports]
            size += len(piece)
    return words.tolist(), size


def _offers(
    source: Table, written: Mapping[LearnedRule, Rule], words_changed: Mapping[LearnedRule, int]
) -> dict[str, str]:
    """The record of each rule, by its checksum."""
    prints = fingerprints(source)
    offers = {}
    for learned, rule in written.items():
        marks = marks_of(learned.changes, source, prints, learned.origin)
        offers[rule.checksum] = str(Offer.of(rule.data, words_changed[learned], marks))
    return offers


def summary_row(rule: Rule, words: int) -> Row:
    notes = {name: getattr(rule, name) for name in ("description", "evidence", "warning", "finding", "id")}
    return {"rule": rule.name, "words": words} | notes
