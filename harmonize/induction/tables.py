"""Lexical facts go into tables that a person can read, and not into a hundred rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from harmonize.comparison.choice import FieldChoice, LexicalChoice, Row, TableRepair
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import Verdicts
from harmonize.comparison.sites import Sites
from harmonize.comparison.word_lists import ListedWord, word_lists
from harmonize.induction.lemma_rows import by_lemma_where_safe
from harmonize.induction.proposals import SOURCE, TARGET, Proposal, rows_in_target
from harmonize.treebank.arrays import Bools
from harmonize.treebank.ud_standard import BLANK

NAMED_WORDS = 4  # in a table's description; the table itself has them all
_VERB_FORM = "word.feats.VerbForm"


def table_proposals(
    comparison: Comparison, choice: LexicalChoice[Any], verdicts: Verdicts, is_open: Bools, trusted: Bools
) -> Iterator[Proposal]:
    """``is_open`` marks the verdicts that still need a rule, and ``trusted`` the words that need no test."""
    lists = word_lists(comparison, verdicts.take(is_open), SOURCE, TARGET, trusted)
    rows = []
    for words in lists.values():
        rows += [Row(word.members, word.witness) for word in _safe_words(words, comparison, trusted)]
    if not rows:
        return
    if isinstance(choice, FieldChoice):
        rows = by_lemma_where_safe(rows, comparison, verdicts)
    for table in choice.tables(comparison.sites, rows):
        yield _proposal(table, comparison)


def _proposal(table: TableRepair, comparison: Comparison) -> Proposal:
    sites, entries = comparison.sites, comparison.like_cases.entries
    repair, pattern, rows = table
    members = np.sort(np.concatenate([row.members for row in rows]))
    witnesses = np.array([row.witness for row in rows])
    same_words = entries.members(entries.of_site[0, witnesses], TARGET)
    target_cases = max(len(same_words), len(rows))  # a twin may be in no entry

    description = f"{repair.action}."
    if not sites.own:  # the outcomes are values of one word
        description += f" Chiefly, {_what_changes(sites, rows)}."
    return Proposal(
        comparison.choice,
        name=repair.name,
        details=[],
        description=description,
        body=pattern.data() | repair.edit,
        words=sites.words[members],
        witnesses=rows_in_target(sites, witnesses),
        evidence={"matches": len(members), "listed": len(rows), "target_cases": target_cases},
        is_table=True,
    )


def _safe_words(words: list[ListedWord], comparison: Comparison, trusted: Bools) -> Iterator[ListedWord]:
    """Those of one convention's words that a row may change wherever they occur."""
    may_be_variation = _may_be_variation(words, comparison)
    for word in words:
        is_trusted = trusted[comparison.sites.words[word.site]]
        if not is_trusted and not _is_sure(word, comparison):
            continue
        if not is_trusted and may_be_variation and word.evidence < comparison.settings.evidence:
            continue
        if not _has_another_use(word, comparison) and not _is_another_verb_form(word, comparison):
            yield word


def _may_be_variation(words: list[ListedWord], comparison: Comparison) -> bool:
    """Whether a convention's words may lack a feature in the target just as they often do in the source.

    If the source gives many of them the feature in one sentence and not in the next, the sentence decides.
    """
    new = comparison.sites.outcome_of(words[0].witness)
    removes_a_feature = comparison.choice.kind == "feature" and new == BLANK
    wavering = sum(not word.is_usual for word in words)
    return removes_a_feature and wavering > comparison.settings.avoided * len(words)


def _is_sure(word: ListedWord, comparison: Comparison) -> bool:
    """One occurrence can fill a gap. To overrule the source takes a habit, as the target has slips too."""
    sites = comparison.sites
    old, new = sites.outcome_of(word.site), sites.outcome_of(word.witness)
    if old == BLANK:
        return True
    is_a_habit = word.witnesses > 1
    # A form that has one value of a feature here and another there may well be ambiguous.
    may_be_ambiguous = comparison.choice.kind == "feature" and new != BLANK
    is_beyond_chance = word.evidence >= comparison.settings.chance_word
    return is_a_habit and (is_beyond_chance or not may_be_ambiguous)


def _has_another_use(word: ListedWord, comparison: Comparison) -> bool:
    """A row changes every use of its form. In some, such as under one label, the target may agree with us."""
    entries, settings = comparison.like_cases.entries, comparison.settings
    likenesses = comparison.choice.likenesses()
    same_word = set(likenesses[0])
    narrower = [number for number, likeness in enumerate(likenesses) if set(likeness) > same_word]

    # These have a row for each of those likenesses, and a column for each of the word's sites.
    own = entries.of_site[:, word.members][narrower]
    agreeing = entries.counts[own, TARGET]
    agrees = (agreeing >= settings.min_sites) & (agreeing >= settings.purity * entries.totals[own, TARGET])

    agreed_share = agrees.any(axis=0).mean()
    return bool(agreed_share > settings.slips)


def _is_another_verb_form(word: ListedWord, comparison: Comparison) -> bool:
    """A past tense can be spelt like a participle. Their features have nothing to do with each other."""
    sites, choice = comparison.sites, comparison.choice
    if choice.kind != "feature" or _VERB_FORM in choice.shown_by:
        return False
    (theirs,) = sites.column(_VERB_FORM, np.array([word.witness])).texts()
    if theirs == BLANK:
        return False
    # Treebanks name the non-finite forms in many ways, but agree on what is finite.
    ours = sites.column(_VERB_FORM, word.members)
    differs = ours.filled() & (ours.holds("Fin") != (theirs == "Fin"))
    return bool(differs.mean() > 1 / 2)


def _what_changes(sites: Sites, rows: list[Row]) -> str:
    """The commonest kinds of row, each with its commonest words."""
    # Both go by the old and the new value.
    sizes = Counter[tuple[str, str]]()
    words: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: -len(row.members)):
        values = sites.outcome_of(row.members[0]), sites.outcome_of(row.witness)
        sizes[values] += len(row.members)
        words[values] += sites.column(f"word.{row.by}", row.members[:1]).texts()

    kinds = []
    for (old, new), _ in sizes.most_common(NAMED_WORDS):
        change = f"{_or_none(old)} becomes {_or_none(new)}"
        named = ", ".join(dict.fromkeys(words[old, new][:NAMED_WORDS]))
        kinds.append(change if named == old else f"{change} in {named}")
    return "; ".join(kinds)


def _or_none(value: str) -> str:
    return "none" if value == BLANK else value
