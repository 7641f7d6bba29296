"""Lexical facts go into tables that a person can read, and not into a hundred rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from harmonize.comparison.choice import FieldChoice, LexicalChoice, Row
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.comparison.sites import Sites
from harmonize.comparison.word_lists import CHANCE_WORD, ListedWord, word_lists
from harmonize.induction.proposals import SOURCE, TARGET, Proposal
from harmonize.treebank.arrays import Bools, Ints, group
from harmonize.treebank.ud_standard import BLANK

WITNESSES = 2
NAMED_WORDS = 4  # in a table's description; the table itself has them all


def table_proposals(
    comparison: Comparison, choice: LexicalChoice[Any], verdicts: Verdicts, covered: Bools, trusted: Bools
) -> Iterator[Proposal]:
    """For the sites that no general rule has ``covered``. ``trusted`` words need no test against chance."""
    sites, like_cases = comparison.sites, comparison.like_cases
    lists = word_lists(comparison, verdicts.take(~covered[verdicts.sites]), SOURCE, TARGET, trusted)
    rows = [
        Row(word.members, word.witness)
        for words in lists.values()
        for word in _beyond_variation(words, comparison, trusted)
        if _is_sure(word, comparison, trusted)
        and not _has_another_use(word, comparison)
        and not _is_another_verb_form(word, comparison)
    ]
    if rows and isinstance(choice, FieldChoice):
        rows = _by_lemma_where_safe(rows, comparison, verdicts)
    for repair, pattern, own in choice.tables(sites, rows) if rows else ():
        members = np.sort(np.concatenate([row.members for row in own]))
        witnesses = np.array([row.witness for row in own])
        target_cases = len(like_cases.entries.members(like_cases.entries.of_site[0, witnesses], TARGET))
        yield Proposal(
            choice,
            repair.name,
            [],
            f"{repair.action}." if sites.own else f"{repair.action}. Chiefly, {_what_changes(sites, own)}.",
            pattern.data() | repair.edit,
            sites.words[members],
            sites.words[witnesses] - sites.corpus.bounds[TARGET],
            {"matches": len(members), "listed": len(own), "target_cases": max(target_cases, len(own))},
            is_table=True,
        )


def _beyond_variation(words: list[ListedWord], comparison: Comparison, trusted: Bools) -> list[ListedWord]:
    """The words of one convention, less those that may only differ as the source's own words do.

    If the source gives many of them a feature in one sentence and not in the next, the sentence decides.
    """
    sites, avoided = comparison.sites, comparison.settings.avoided
    removes = comparison.choice.kind == "feature" and sites.outcome_of(words[0].witness) == BLANK
    if not removes or sum(not word.is_usual for word in words) <= avoided * len(words):
        return words
    return [
        word
        for word in words
        if word.evidence >= comparison.settings.evidence or trusted[sites.words[word.site]]
    ]


def _is_sure(word: ListedWord, comparison: Comparison, trusted: Bools) -> bool:
    """One occurrence can fill a gap. To overrule the source takes a habit, as the target has slips too."""
    sites = comparison.sites
    old, new = sites.outcome_of(word.site), sites.outcome_of(word.witness)
    if old == BLANK or trusted[sites.words[word.site]]:
        return True
    # A form that has one value of a feature here and another there may well be ambiguous.
    may_be_ambiguous = comparison.choice.kind == "feature" and new != BLANK
    return word.witnesses >= WITNESSES and (word.evidence >= CHANCE_WORD or not may_be_ambiguous)


def _has_another_use(word: ListedWord, comparison: Comparison) -> bool:
    """A row changes every use of its form. In some, such as under one label, the target may agree with us."""
    like_cases, settings = comparison.like_cases, comparison.settings
    likenesses = comparison.choice.likenesses()
    narrower = [number for number, each in enumerate(likenesses) if set(each) > set(likenesses[0])]
    entries = like_cases.entries.of_site[:, word.members][narrower]  # a row for each of those likenesses
    agreeing, total = like_cases.entries.counts[entries, TARGET], like_cases.entries.totals[entries, TARGET]
    is_confirmed = ((agreeing >= settings.min_sites) & (agreeing >= settings.purity * total)).any(axis=0)
    return bool(is_confirmed.mean() > 1 - settings.purity)


def _is_another_verb_form(word: ListedWord, comparison: Comparison) -> bool:
    """A past tense can be spelt like a participle. Their features have nothing to do with each other."""
    sites, verb_form = comparison.sites, "word.feats.VerbForm"
    if comparison.choice.kind != "feature" or verb_form in comparison.choice.shown_by:
        return False
    ours, theirs = sites.column(verb_form, word.members), sites.column(verb_form, np.array([word.witness]))[0]
    is_finite = theirs == "Fin"  # treebanks name the non-finite forms in many ways, but agree on this
    differs = ours.test(lambda value: value != BLANK and (value == "Fin") != is_finite)
    return theirs != BLANK and bool(differs.mean() > 1 / 2)


def _what_changes(sites: Sites, rows: list[Row]) -> str:
    """The commonest kinds of row, each with its commonest words."""
    sizes = Counter[tuple[str, str]]()
    forms: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: -len(row.members)):
        old, new = sites.outcome_of(row.members[0]), sites.outcome_of(row.witness)
        sizes[old, new] += len(row.members)
        forms[old, new].append(sites.column(f"word.{row.by}", row.members[:1])[0])
    kinds = []
    for (old, new), _ in sizes.most_common(NAMED_WORDS):
        words = ", ".join(dict.fromkeys(forms[old, new][:NAMED_WORDS]))
        change = " becomes ".join("none" if value == BLANK else value for value in (old, new))
        kinds.append(change if words == old else f"{change} in {words}")
    return "; ".join(kinds)


def _by_lemma_where_safe(rows: list[Row], comparison: Comparison, verdicts: Verdicts) -> list[Row]:
    """A noun's gender belongs to its lemma, so one row can serve for forms that the target never shows."""
    sites, outcomes = comparison.sites, comparison.sites.outcomes.codes
    lemmas, tags = (sites.column(f"word.{name}", verdicts.sites) for name in ("lemma", "upos"))
    # The source's sites come first, so a site's number is its place among the verdicts.
    entry = group(lemmas.codes, tags.codes, outcomes[verdicts.sites])[0]
    judged = np.bincount(entry, verdicts.expected != UNKNOWN)
    of_the_lemma = _values_of_lemmas(sites, comparison.settings.purity)
    by_entry: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        by_entry[entry[row.members[0]]].append(row)
    result = []
    for number, alike in by_entry.items():
        first, members = alike[0], np.concatenate([row.members for row in alike])
        agree = len({outcomes[row.witness] for row in alike}) == 1 and len(members) >= judged[number]
        if comparison.choice.kind == "lemma":
            generalises = len({form.lower() for form in sites.column("word.form", members).counts()}) > 1
        else:
            generalises = (tags.codes[first.members[0]], outcomes[first.witness]) in of_the_lemma
        is_safe = agree and generalises and lemmas[first.members[0]] != BLANK
        result += [Row(members, first.witness, "lemma")] if is_safe else alike
    return result


def _values_of_lemmas(sites: Sites, purity: float) -> set[tuple[int, int]]:
    """The tags and outcomes, as codes, that the target's lemmas have in all their forms or in none."""
    own = sites.in_group(TARGET)
    tags, lemmas, forms = (sites.column(f"word.{name}", own) for name in ("upos", "lemma", "form"))
    outcomes, lemma = sites.outcomes.codes[own], group(tags.codes, lemmas.codes)[0]

    def has_several(codes: Ints) -> Bools:
        return np.bincount(lemma[group(lemma, codes)[1]]) > 1

    inflected, varies = has_several(forms.map(str.lower).codes), has_several(outcomes)
    examples = group(lemma, outcomes)[1]
    examples = examples[inflected[lemma[examples]]]
    kinds, samples = group(tags.codes[examples], outcomes[examples])
    totals, exceptions = np.bincount(kinds), np.bincount(kinds, varies[lemma[examples]])
    steady = examples[samples[(totals > 1) & (exceptions <= (1 - purity) * totals)]]
    return set(zip(tags.codes[steady].tolist(), outcomes[steady].tolist(), strict=True))
