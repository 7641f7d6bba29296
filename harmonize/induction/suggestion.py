"""From what a learner has found to the finished rule file, with true counts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from harmonize.induction.accounts import Disagreement, account_for, main_finding
from harmonize.induction.learner import LearnedRule, Learner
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
    settings, language = learner.settings, validator_code([learner.source, *seen.values()])
    rules, too_many = _largest(learner.rules, settings.max_rules)
    rules, invalid = make_valid(learner.source, rules, language, settings)
    head = {"version": FORMAT_VERSION, "description": description, "keep_valid": True}
    head |= {} if language == UNIVERSAL else {"language": language}
    counts, source_words = _count(source, head, rules, jobs)
    rules = [rule for rule in rules if counts[rule]]

    refusals = [*learner.refusals, *too_many, *invalid]
    accounts = [account_for(each, rules, refusals) for each in disagreements]
    data = rule_data(rules, [main_finding(rule, accounts) for rule in rules])
    is_sampled = source_words > settings.sample_words
    for entry, rule in zip(data, rules, strict=True):
        entry["evidence"] = evidence(rule, counts[rule], sampled=is_sampled)
    names = {rule: entry["name"] for rule, entry in zip(rules, data, strict=True)}
    findings = [account.row(names) for account in accounts]
    for row in findings if is_sampled else ():
        row |= {key: f"{row[key]} (counted in a sample)" for key in ("summary", "reason") if row[key]}
    record = [Seen.of(table, name).to_data() for name, table in seen.items()]
    built = build_rules({"rules": data}).rules
    offers = _offers(learner.source, rules, built, counts)
    text = rule_file_text(head | {"rules": data, "offered": offers, "learned_from": record})
    summary = [summary_row(rule, counts[each]) for each, rule in zip(rules, built, strict=True)]
    shared = int(occurs_in(learner.source, seen.values()).sum())
    return Suggestion(seal(text + left_alone(findings)), summary, findings, shared, asdict(settings))


def validator_code(tables: Sequence[Table]) -> str:
    codes = (language_of(table["file"][0], ()) for table in tables)
    return next((code for code in codes if code != UNIVERSAL), UNIVERSAL)


def _largest(rules: Sequence[LearnedRule], most: int | None) -> tuple[list[LearnedRule], list[Refusal]]:
    """So many of the rules, in their order; and a refusal for each of the rest."""
    by_size = sorted(rules, key=lambda rule: -len(rule.rows()))
    dropped = [] if most is None else by_size[most:]
    reason = "its rule is not among the largest that were asked for"
    return [rule for rule in rules if rule not in dropped], [
        Refusal(rule.proposal.choice.column, rule.rows(), reason) for rule in dropped
    ]


def _count(
    source: Text, head: dict[str, Any], rules: Sequence[LearnedRule], jobs: int
) -> tuple[dict[LearnedRule, int], int]:
    """The words that each rule changes in the whole source, just as `convert` will; and the source's size."""
    built = build_rules(
        head | {"rules": [{"name": str(number)} | rule.body for number, rule in enumerate(rules)]}
    ).rules
    words, size = count_words(source, built, jobs)
    return dict(zip(rules, words, strict=True)), size


def count_words(source: Text, rules: Sequence[Rule], jobs: int) -> tuple[list[int], int]:
    words, size = np.zeros(len(rules), int), 0
    with Workers(jobs) as workers:
        for piece in source.pieces() if rules else ():
            words += [report.words for report in run_rules(piece, rules, workers=workers).reports]
            size += len(piece)
    return words.tolist(), size


def _offers(
    source: Table, learned: Sequence[LearnedRule], built: Sequence[Rule], counts: Mapping[LearnedRule, int]
) -> dict[str, str]:
    prints = fingerprints(source)
    return {
        rule.checksum: str(
            Offer.of(rule.data, counts[each], marks_of(each.changes, source, prints, each.origin))
        )
        for each, rule in zip(learned, built, strict=True)
    }


def summary_row(rule: Rule, words: int) -> Row:
    notes = {name: getattr(rule, name) for name in ("description", "evidence", "warning", "finding", "id")}
    return {"rule": rule.name, "words": words} | notes
