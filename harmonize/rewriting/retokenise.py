"""Split a word and merge words. Each has a step before the rule's other edits, and one after them."""

from dataclasses import dataclass
from functools import partial
from operator import itemgetter

import numpy as np

from harmonize.rewriting.attempt import Attempt, Write
from harmonize.rewriting.edits import checked
from harmonize.rewriting.enhanced import have_graphs, is_sound, not_plainly_sound, reconnect
from harmonize.rewriting.matcher import dominates
from harmonize.rewriting.model import Merge, Rule, Split
from harmonize.rewriting.tokens import (
    SPACE_IN_TOKEN,
    WOULD_CHANGE_TEXT,
    Run,
    clear_tokens,
    put_spacing,
    range_misc,
    with_range_misc,
)
from harmonize.treebank.arrays import MIXER, Ints, factorize, offsets
from harmonize.treebank.chunk import MAX_WORDS
from harmonize.treebank.column import Column, combine
from harmonize.treebank.edited import NEW_WORD
from harmonize.treebank.renumber import renumber
from harmonize.treebank.surface import NO_SPACE, of_token, spacing_of, with_spacing
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK

_GLUED, _SPACED = "-", " "  # between two parts of a split word


@dataclass(frozen=True)
class Unsplit:
    """What each match's word was."""

    form: Column
    spacing: Column


def begin_split(attempt: Attempt, rule: Rule, split: Split, rule_number: int) -> Unsplit:
    """Make the parts, and bind their names. A new part is X, and depends on the old one as dep."""
    table, everyone = attempt.table, attempt.everyone
    words = attempt.matches[split.word]
    unsplit = Unsplit(table["form"].take(words), table["misc"].take(words).map(spacing_of))
    if split.token:
        _mark_as_tokens(attempt, words)
    enhanced = have_graphs(table, attempt.sentences)
    new_parts = _make_room(attempt, rule, split, rule_number)
    table = attempt.table
    attempt.matches |= new_parts
    attempt.refuse(
        table.lengths[attempt.sentences] > MAX_WORDS, f"the sentence would pass {MAX_WORDS:,} words"
    )
    words, parsed = attempt.matches[split.word], table.parsed[attempt.sentences]
    for rows in new_parts.values():
        table.parent[rows] = np.where(parsed, words, ROOT)
        table["upos"].codes[rows] = table["upos"].code("X")
        table["deprel"].codes[rows[parsed]] = table["deprel"].code("dep")
        table["deps"].put(rows[enhanced], table.field("id", words[enhanced]).map("{}:dep".format))
    for name in split.parts:
        attempt.touch(attempt.matches[name], everyone)
    if split.cut:
        codes, samples = factorize(unsplit.form.codes)
        cuts = [split.cut(form) for form in unsplit.form.texts(samples)]
        for place, name in enumerate(split.parts):
            forms = Column.of(map(itemgetter(place), cuts)).take(codes)
            write = checked(attempt, rule, Write("form", attempt.matches[name], everyone, forms))
            attempt.put("form", write.rows, everyone, write.values)
    return unsplit


def _make_room(attempt: Attempt, rule: Rule, split: Split, rule_number: int) -> dict[str, Ints]:
    """Go on with a table that has a blank row for each new part, and return those rows by name."""
    table, words = attempt.table, attempt.matches[split.word]
    copies = np.ones(len(table), np.int64)
    copies[words] = len(split.parts)
    sources = np.arange(len(table)).repeat(copies)
    new_rows = offsets(copies)[:-1]
    parts = {name: new_rows[words] + place for place, name in enumerate(split.parts)}
    new_rows[words] = parts.pop(split.word)

    keys, old_rows = table.keys[sources], sources.copy()
    anchors = table.keys[attempt.matches[rule.pattern.names[0]]]
    for place, rows in enumerate(parts.values()):
        keys[rows] = _new_keys(table.keys[words], anchors, rule_number, place)
        old_rows[rows] = -1
    attempt.go_on_with(renumber(table, sources, keys, new_rows), old_rows, new_rows)
    return parts


def _new_keys(words: Ints, anchors: Ints, rule_number: int, place: int) -> Ints:
    """A hash, so that a part has the same key whichever other sentences and matches are being edited."""
    keys = np.zeros(len(words), np.uint64)
    for ingredient in (
        words.astype(np.uint64),
        anchors.astype(np.uint64),
        np.uint64(rule_number),
        np.uint64(place),
    ):
        keys = (keys ^ (keys >> np.uint64(32)) ^ ingredient) * MIXER + np.uint64(1)
    return (keys >> np.uint64(2)).astype(np.int64) | NEW_WORD


def _mark_as_tokens(attempt: Attempt, words: Ints) -> None:
    """Each word that is in no token becomes a token of one word, which its parts then share."""
    table = attempt.table
    owners = table["token_part"].take(words).holds(BLANK).nonzero()[0]
    rows = words[owners]
    forms = table["form"].take(rows)
    attempt.refuse(owners[forms.test(lambda form: form.split() != [form])], SPACE_IN_TOKEN)
    attempt.put("token", rows, owners, forms)
    attempt.put("token_part", rows, owners, Column.constant("1/1", len(rows)))
    attempt.put("token_misc", rows, owners, table["misc"].take(rows).map(range_misc))
    put_spacing(attempt, rows, owners, Column.constant(BLANK, len(rows)))


def finish_split(attempt: Attempt, rule: Rule, split: Split, unsplit: Unsplit) -> None:
    """Parts that are under no range line get the spacing that makes them spell the old word."""
    table = attempt.table
    for name in split.parts:
        missing = table["form"].take(attempt.matches[name]).holds(BLANK) & unsplit.form.test(BLANK.__ne__)
        attempt.refuse(missing & (split.cut is None), f"the part '{name}' has no form")
    owners = table["token_part"].take(attempt.matches[split.word]).holds(BLANK).nonzero()[0]
    parts = [attempt.matches[name][owners] for name in split.parts]
    gaps = combine(_gaps, unsplit.form.take(owners), *(table["form"].take(rows) for rows in parts))
    if not rule.change_text:
        attempt.refuse(owners[gaps.holds("")], f"{WOULD_CHANGE_TEXT}; 'token: true' would keep it")
    for place, rows in enumerate(parts[:-1]):
        put_spacing(attempt, rows, owners, gaps.map(partial(_spacing_at, place)))
    put_spacing(attempt, parts[-1], owners, unsplit.spacing.take(owners))


def _spacing_at(place: int, gaps: str) -> str:
    return NO_SPACE if gaps[place : place + 1] == _GLUED else BLANK


def _gaps(word: str, *parts: str) -> str:
    """A sign for what lies between each two parts in the word, or nothing if they do not spell it."""
    gaps = ""
    for part in parts:
        if not word.startswith(part):
            return ""
        word = word[len(part) :]
        gaps += _SPACED if word[:1].isspace() else _GLUED
        word = word.lstrip()
    return "" if word else gaps[:-1]


def merge_writes(attempt: Attempt, rule: Rule, merge: Merge, run: Run) -> list[Write]:
    """The surviving word gets the text of all, and the arc that leaves the group."""
    table, everyone = attempt.table, attempt.everyone
    survivors = attempt.matches[merge.into]
    tops = survivors.copy()  # for each match, a word that is below none of the others
    for candidates in (*reversed(run.words), survivors):  # the last that fits wins
        is_below_another = np.logical_or.reduce([dominates(table, other, candidates) for other in run.words])
        tops = np.where(is_below_another, tops, candidates)
    writes = [checked(attempt, rule, Write("form", survivors, everyone, run.text))]

    owners = (tops != survivors).nonzero()[0]  # the matches whose survivor takes over the top word's arc
    rising, tops = survivors[owners], tops[owners]
    writes.append(Write("head", rising, owners, table.parent[tops]))
    for name in ("deprel", "deps"):
        writes.append(Write(name, rising, owners, table[name].take(tops)))
    return writes


def gather_under_survivor(attempt: Attempt, merge: Merge, run: Run) -> None:
    """The other words hand over their dependents and spacing, and hang on the survivor until they go."""
    table, everyone = attempt.table, attempt.everyone
    survivors = attempt.matches[merge.into]
    rows = table.rows_of(attempt.sentences)
    owners = attempt.owners_of(rows)
    for name in merge.lost:
        lost = attempt.matches[name]
        attempt.touch(lost, everyone)
        orphans = table.parent[rows] == lost[owners]
        attempt.put("head", rows[orphans], owners[orphans], survivors[owners[orphans]])
        table.parent[lost] = np.where(table.parsed[attempt.sentences], survivors, ROOT)

    owners = run.whole_tokens.nonzero()[0]
    misc, last_misc = table["misc"].take(survivors[owners]), of_token(table, "misc", run.words[-1][owners])
    one_token = Column.of_numbers(run.one_token[owners].astype(int))
    attempt.put("misc", survivors[owners], owners, combine(_merged_misc, misc, last_misc, one_token))
    for rows in run.words:
        clear_tokens(attempt, rows[owners], owners)


def _merged_misc(misc: str, last_misc: str, was_one_token: str) -> str:
    """``was_one_token`` is 0 or 1, as the text of a column."""
    if int(was_one_token):
        return with_range_misc(misc, last_misc)
    return with_spacing(misc, spacing_of(last_misc))


def finish_merge(attempt: Attempt, merge: Merge) -> None:
    """Remove the other words."""
    old = attempt.table
    stays = np.ones(len(old), bool)
    lost = [attempt.matches[name] for name in merge.lost]
    stays[np.concatenate(lost)] = False
    new_rows = stays.cumsum() - 1
    for rows in lost:
        new_rows[rows] = new_rows[attempt.matches[merge.into]]
    sources = stays.nonzero()[0]
    old_deps = old["deps"].with_codes(attempt.old("deps"))
    table = renumber(old, sources, old.keys[sources], new_rows)
    attempt.go_on_with(table, sources, new_rows)
    attempt.touch(attempt.matches[merge.into], attempt.everyone)
    with_graphs = attempt.sentences[have_graphs(old, attempt.sentences)]
    for sentence in not_plainly_sound(table, with_graphs).tolist():
        if is_sound(old, sentence, old_deps):
            reconnect(table, sentence)
