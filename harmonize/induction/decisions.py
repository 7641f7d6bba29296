"""Learn again onto a file that a person has reviewed or edited, and lose nothing of theirs.

The earlier text stays. Rules that nobody touched give way to the new ones, and the others are *kept* as
they are written. A new rule is judged by its edits, so that another name or pattern does not hide it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from harmonize.errors import HarmonizeError
from harmonize.induction.offers import Marks, Offer, marks_of, text_checksum
from harmonize.induction.reading import Text
from harmonize.induction.rule_file import LEFT_ALONE_LINE, left_alone, recounted
from harmonize.induction.suggestion import Suggestion, count_words, summary_row
from harmonize.outputs import is_sealed
from harmonize.results import Row
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.loader import read_rules
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.rewriting.places import Places, addresses
from harmonize.rewriting.rule_writer import rule_lines
from harmonize.treebank.identity import fingerprints
from harmonize.treebank.table import Table, concat
from harmonize.yamledit import Item, YamlEditor
from harmonize.yamltree import parse_yaml

FEWEST_NEW_WORDS = 5  # a rule that adds fewer to those of the kept rules is not worth another review
REJECTED = "you have rejected or removed its rule"


@dataclass
class _Earlier:
    text: str
    rules: RuleSet
    offers: dict[str, Offer]  # by `Rule.checksum`
    labels: list[str]
    kept: set[int]  # the numbers of the rules that are kept

    @classmethod
    def read(cls, text: str, file: Path | None) -> "_Earlier":
        root = parse_yaml(text, str(file or "<rules>"))
        ruleset = read_rules(root, file)
        offers = {key: Offer.read(node) for key, node in root.get("offered").mapping().items()}
        editor, rules = YamlEditor(text), ruleset.rules
        written = editor.root["rules"]

        def is_touched(number: int) -> bool:
            offer = offers.get(rules[number].checksum)
            if not written.is_list or not offer or offer.checksum != text_checksum(rules[number].data):
                return True
            has_anchors = any(span.event.anchor for span in written.children[number].walk())
            return has_anchors or editor.has_comments(written, number)

        kept = set(filter(is_touched, range(len(rules))))
        return cls(text, ruleset, offers, root.get("labels").texts(), kept)

    @property
    def withdrawn(self) -> list[Offer]:
        """The offers of the rules that were deleted, or whose pattern or edits were changed."""
        present = {rule.checksum for rule in self.rules.rules}
        return [offer for checksum, offer in self.offers.items() if checksum not in present]


@dataclass
class _Candidate:
    """A rule of the new suggestion."""

    rule: Rule
    entry: dict[str, Any]  # as it will be written
    offer: Offer
    counterpart: int | None = None  # the earlier rule that does most nearly the same
    is_refused: bool = False  # it does mostly what the person has said no to
    is_wanted: bool = False  # it goes into the file
    is_partial: bool = False  # the decisions take some of its words away


@dataclass
class _Answers:
    """The marks of the earlier rules' edits, and what the person has said to them."""

    rule_of: dict[int, int] = field(default_factory=dict)  # the number of the rule that makes each
    rejected: set[int] = field(default_factory=set)
    covered: set[int] = field(default_factory=set)  # a kept rule makes them


def keep_decisions(
    earlier: str, suggestion: Suggestion, source: Text, *, file: Path | None = None, jobs: int = 1
) -> Suggestion:
    """The suggestion as an update of the rule file whose text is ``earlier``.

    ``source`` is the treebank that the rules convert. ``file`` is where the earlier text lies, for
    messages and for its word lists.
    """
    if not earlier.strip() or is_sealed(earlier.encode()):
        return suggestion
    old, data = _Earlier.read(earlier, file), yaml.safe_load(suggestion.yaml)
    languages = {rule.language for rule in (*old.rules.rules, *suggestion.rules.rules)} - {""}
    if len(languages) > 1:
        raise HarmonizeError("holds reviewed rules for another language; choose another name", file)
    offers = parse_yaml(suggestion.yaml, "<rules>").get("offered")
    candidates = [
        _Candidate(rule, entry, Offer.read(offers.get(rule.checksum)))
        for rule, entry in zip(suggestion.rules.rules, data["rules"], strict=True)
    ]
    _keep_what_is_needed(old)
    _weigh(candidates, old, concat(list(source.pieces())))
    names = _settle_names(candidates, old)
    findings = [_finding(row, names, candidates) for row in suggestion.findings]

    def merged() -> Suggestion:
        return replace(suggestion, yaml=_merged_text(old, candidates, data, findings), file=file)

    rules = merged().rules.rules
    words = dict(zip((rule.name for rule in rules), count_words(source, rules, jobs)[0], strict=True))
    for each in (each for each in candidates if each.is_wanted and each.is_partial):
        each.entry["evidence"] = recounted(each.entry["evidence"], words[each.entry["name"]])
    summary = [summary_row(rule, words[rule.name]) for rule in rules if rule.enabled]
    return replace(merged(), summary=summary, findings=findings, note=_note(old, candidates))


def kept_rules(text: str, file: Path) -> list[Rule]:
    """The rules of a learned file that learning again would keep."""
    old = _Earlier.read(text, file)
    _keep_what_is_needed(old)
    return [old.rules.rules[number] for number in sorted(old.kept)]


def _keep_what_is_needed(old: _Earlier) -> None:
    """A rule that a person has judged was judged on the work of the rules that it needs."""
    needed: set[str] = set()
    for number, rule in reversed(list(enumerate(old.rules.rules))):
        if rule.name in needed or rule.id in needed:
            old.kept.add(number)
        if number in old.kept and rule.enabled:
            needed.update(rule.needs)


def _marks_by_rule(rules: Sequence[Rule], table: Table, prints: list[bytes]) -> list[Marks]:
    """What each rule would do if no decision held it back."""
    unrestricted = [rule.unrestricted for rule in rules]
    return [marks_of(each, table, prints) for each in run_rules(table, unrestricted, guard=False).changes]


def _answers(old: _Earlier, table: Table, prints: list[bytes]) -> _Answers:
    answers, rules = _Answers(), old.rules.rules
    for number, (rule, marks) in enumerate(zip(rules, _marks_by_rule(rules, table, prints), strict=True)):
        is_rejected = rule.exempt.holds(table) | (not rule.enabled)
        for row, own in marks.items():
            answers.rule_of.update(dict.fromkeys(own, number))
            if number in old.kept:
                (answers.rejected if is_rejected[row] else answers.covered).update(own)
    return answers


def _weigh(candidates: Sequence[_Candidate], old: _Earlier, table: Table) -> None:
    """Decide which of the new rules to offer, and exempt the words at which their edits were rejected."""
    prints = fingerprints(table)
    answers, withdrawn = _answers(old, table, prints), old.withdrawn
    by_id = {key: n for n, rule in enumerate(old.rules.rules) for key in (rule.id, rule.checksum)}
    all_marks = _marks_by_rule([each.rule for each in candidates], table, prints)
    for candidate, marks in zip(candidates, all_marks, strict=True):
        flat: set[int] = set().union(*marks.values())
        rejected = [row for row, own in marks.items() if not own.isdisjoint(answers.rejected)]
        covered = [row for row, own in marks.items() if own <= answers.covered]
        new_words = len(marks.keys() - {*rejected, *covered})
        same = by_id.get(candidate.rule.checksum, by_id.get(candidate.rule.id))
        overlaps = Counter(answers.rule_of[mark] for mark in sorted(flat) if mark in answers.rule_of)
        closest = max(overlaps, key=overlaps.__getitem__, default=None)
        candidate.counterpart = closest if same is None else same

        refused = len(rejected) + sum(offer.words_shared_with(flat) for offer in withdrawn)
        is_there = same in old.kept
        candidate.is_refused = 2 * refused > len(marks)
        adds_enough = new_words >= min(FEWEST_NEW_WORDS, len(marks))
        candidate.is_wanted = adds_enough and not is_there and not candidate.is_refused
        candidate.is_partial = new_words < len(marks)
        if rejected:
            exempt = Places(words=frozenset(addresses(table, np.array(rejected))))
            candidate.entry["except"] = exempt.to_data()


def _settle_names(candidates: Sequence[_Candidate], old: _Earlier) -> dict[str, str]:
    """Give each wanted rule a free name. Returns, by a new rule's name, that of the rule in its place."""
    taken, names = {old.rules.rules[number].name for number in old.kept}, {}
    for each in candidates:
        name = each.rule.name
        if each.is_wanted:
            options = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 3)))
            names[name] = each.entry["name"] = next(option for option in options if option not in taken)
            taken.add(names[name])
            if needs := [names[needed] for needed in each.entry.pop("needs", ()) if needed in names]:
                each.entry["needs"] = needs
        elif each.counterpart is not None and each.counterpart in old.kept:
            names[name] = old.rules.rules[each.counterpart].name
    return names


def _finding(row: Row, names: dict[str, str], candidates: Sequence[_Candidate]) -> Row:
    refused = {each.rule.name for each in candidates if each.is_refused}
    left = [names[name] for name in row["rules"] if name in names and name not in refused]
    if row["rules"] and not left:
        return row | {"rules": [], "repaired": 0, "reason": REJECTED}
    return row | {"rules": left}


def _merged_text(old: _Earlier, candidates: Sequence[_Candidate], data: Row, findings: list[Row]) -> str:
    editor, rules = YamlEditor(old.text), old.rules.rules
    root, written = editor.root, editor.root["rules"]
    wanted = [each for each in candidates if each.is_wanted]
    if written.is_list and written.children:
        editor.edit_list(written, set(range(len(rules))) - old.kept, _new_items(candidates, old))
    else:
        editor.put(root, "rules", [*(dict(rule.data) for rule in rules), *(each.entry for each in wanted)])

    replaced = {rule.checksum for number, rule in enumerate(rules) if number not in old.kept}
    offers = {checksum: offer for checksum, offer in old.offers.items() if checksum not in replaced}
    offers |= {each.rule.checksum: replace(each.offer, checksum=text_checksum(each.entry)) for each in wanted}
    editor.put(root, "offered", {checksum: str(offer) for checksum, offer in offers.items()} or None)
    if labels := [label for label in data.get("labels", ()) if label not in old.labels]:
        editor.put(root, "labels", [*old.labels, *labels], after="version")
    # The kept rules were learned from the earlier sentences, so an experiment must still not test on those.
    records = [seen.to_data() for seen in old.rules.learned_from]
    editor.put(root, "learned_from", records + [each for each in data["learned_from"] if each not in records])
    editor.replace_comments(LEFT_ALONE_LINE, left_alone(findings))
    return editor.result()


def _new_items(candidates: Sequence[_Candidate], old: _Earlier) -> dict[int, list[Item]]:
    """By the number of the earlier rule that they follow.

    A rule that was there before keeps its place, which a person may have chosen. Any other goes after its
    counterpart, and after the rules that it followed when it was learned.
    """
    added: dict[int, list[Item]] = {}
    last = -1
    for each in candidates:
        place = last = max(last, -1 if each.counterpart is None else each.counterpart)
        if each.counterpart is not None and old.rules.rules[each.counterpart].checksum == each.rule.checksum:
            place = each.counterpart
        if each.is_wanted:
            added.setdefault(place, []).append(Item(rule_lines(each.entry), Item.of(each.entry).inline))
    return added


def _note(old: _Earlier, candidates: Sequence[_Candidate]) -> str:
    known = {rule.checksum for rule in old.rules.rules}
    new = sum(each.is_wanted and each.rule.checksum not in known for each in candidates)
    refused = sum(each.is_refused for each in candidates)
    return (
        f"Kept {len(old.kept)} rule(s) for your decisions and edits, left out {refused} that you had "
        f"rejected or removed, and added {new} new one(s)."
    )
