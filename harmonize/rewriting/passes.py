"""One rule's left-to-right pass over a table. All sentences advance together, in rounds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from harmonize.rewriting.attempt import Attempt
from harmonize.rewriting.matcher import Matcher, Matches, merge, select, size
from harmonize.rewriting.model import Assignment, Attach, FieldOf, Lookup, Rule, column_of
from harmonize.rewriting.punctuation import displaced_marks
from harmonize.rewriting.retokenise import finish_merge
from harmonize.rewriting.steps import Stages, edit_stages, punctuation_stages
from harmonize.treebank.arrays import Bools, Ints, distinct, present, run_starts, spans
from harmonize.treebank.edited import Edited
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import TOKEN_FIELDS


@dataclass(frozen=True)
class Refusal:
    """Why a match is skipped."""

    reason: str
    test: str = ""  # the validator's, if it is the one that objects


@dataclass(frozen=True)
class Step:
    """The sentences that one round worked on, for finding out later which match did what."""

    rule_number: int
    before: Edited
    after: Edited
    anchors: Ints  # the key of the first word of each match that changed something
    sources: Ints  # and its sentence in the input


@dataclass(frozen=True)
class Edits:
    """Which match changed which word. A match has an item for each of its words, or several."""

    anchors: Ints  # the key of the match's first word
    rows: Ints  # the changed word, in the input

    @classmethod
    def joined(cls, parts: Sequence["Edits"]) -> "Edits":
        nothing = np.zeros((2, 0), np.int64)
        return cls(*np.concatenate([nothing, *((part.anchors, part.rows) for part in parts)], 1))

    def take(self, chosen: Bools) -> "Edits":
        return Edits(self.anchors[chosen], self.rows[chosen])


@dataclass
class Pass:
    rule: Rule
    rule_number: int
    table: Edited  # edited in place, and replaced when its words change
    on_skip: Callable[[Edited, Matches, list[Refusal]], None]
    vetoes: Mapping[int, Refusal]  # matches to skip, by the key of their first word
    trace: list[Step] | None = None  # if given, it gains a step for every single match in a sentence

    before: Edited | None = None  # the table as the pass found it, once there is a match
    old_rows: Ints | None = None  # once the words have changed: each row's row in ``before``, or -1
    matches: int = 0
    edits: int = 0
    doubtful: list[Ints] = field(default_factory=list)
    made: list[Edits] = field(default_factory=list)  # without the marks that only follow an edit
    refused: list[tuple[int, Refusal]] = field(default_factory=list)  # with the first word's row in the input
    _exempt: Bools | None = None

    def run(self, anchors: Ints) -> None:
        """``anchors`` are the rows that the rule's first name may bind."""
        rule = self.rule
        all_at_once = rule.fix_punctuation == "matched" or (
            self.trace is None and matches_are_independent(rule)
        )
        matcher = Matcher(self.table, rule.name)
        while (matches := _leftmost_matches(matcher, rule, anchors, per_word=all_at_once)) is not None:
            # After the first round, a rule that keeps the words may meet its own edits.
            start = None if rule.split or rule.merge else self.before
            if self.before is None:
                self.before = self.table.snapshot()
                self._exempt = rule.exempt.holds(self.table.base) if rule.exempt else None
            done = matches[rule.pattern.names[0]]
            attempt, dropped = self._apply(matches, rule.fix_punctuation == "matched", start)
            self.matches += len(done) - dropped
            if attempt:
                self.edits += len(present(attempt.changed_rows()[1]))
                done = done if attempt.new_rows is None else attempt.new_rows[done]
            if all_at_once:
                break
            matcher.table = table = self.table
            anchors = spans(done + 1, table.starts[table.sentence[done] + 1] - done - 1)
            anchors = anchors if self.old_rows is None else anchors[self.old_rows[anchors] >= 0]
        if rule.fix_punctuation == "nearby" and self.before is not None:
            self._fix_nearby_marks(self.before)

    def _apply(self, matches: Matches, punctuation: bool, start: Edited | None) -> tuple[Attempt | None, int]:
        """Apply the matches that can be. Returns their attempt, and how many others were no matches."""
        matches, dropped = self._without_vetoed(matches), 0
        while size(matches):
            attempt = Attempt(self.table, matches, start)
            before = self.table.subset(distinct(attempt.sentences)) if self.trace is not None else None
            anchors = self.table.keys[next(iter(matches.values()))]
            for _ in self._stages(attempt, punctuation):
                if attempt.failed.any():
                    break
            else:
                self._accept(attempt, before, anchors)
                return attempt, dropped
            attempt.undo()
            skipped = np.array(sorted(attempt.reasons), int)
            self._skip(select(matches, skipped), [Refusal(attempt.reasons[n]) for n in skipped])
            dropped += int(attempt.failed.sum()) - len(skipped)
            matches = select(matches, ~attempt.failed)
        return None, dropped

    def _stages(self, attempt: Attempt, punctuation: bool) -> Stages:
        yield from (
            punctuation_stages(attempt) if punctuation else edit_stages(attempt, self.rule, self.rule_number)
        )
        if self._exempt is not None:
            rows, owners = attempt.changed_rows()
            attempt.drop(owners[self._exempt[attempt.table.origin[rows]]])
        if attempt.start is not None:
            attempt.drop(_reversals(attempt, attempt.start))
        yield
        if not punctuation or self.rule.fix_punctuation == "matched":
            rows, owners = attempt.changed_rows()
            firsts = next(iter(attempt.matches.values()))[owners]
            self.made.append(Edits(attempt.table.keys[firsts], attempt.table.origin[rows]))
        if self.rule.merge and not punctuation:
            finish_merge(attempt, self.rule.merge)

    def _skip(self, matches: Matches, refusals: list[Refusal]) -> None:
        self.refused += zip(self.table.origin[next(iter(matches.values()))].tolist(), refusals, strict=True)
        self.on_skip(self.table, matches, refusals)

    def _accept(self, attempt: Attempt, before: Edited | None, anchors: Ints) -> None:
        self.table = attempt.table
        self.doubtful.append(attempt.doubtful)
        if attempt.old_rows is not None:
            earlier = attempt.old_rows if self.old_rows is None else self.old_rows[attempt.old_rows]
            self.old_rows = np.where(attempt.old_rows < 0, -1, earlier)
        if self.trace is not None and before is not None:
            changed = distinct(attempt.changed_rows()[1])
            after = self.table.subset(distinct(attempt.sentences))
            sources = self.table.source[attempt.sentences[changed]]
            self.trace.append(Step(self.rule_number, before, after, anchors[changed], sources))

    def _without_vetoed(self, matches: Matches) -> Matches:
        if not self.vetoes:
            return matches
        keys = self.table.keys[next(iter(matches.values()))]
        vetoed = np.isin(keys, list(self.vetoes))
        self._skip(select(matches, vetoed), [self.vetoes[key] for key in keys[vetoed].tolist()])
        return select(matches, ~vetoed)

    def _fix_nearby_marks(self, before: Edited) -> None:
        table = self.table
        if self.old_rows is None:
            moved = table.parent != before.parent
            sentences = distinct(table.sentence[moved | (table["deprel"].codes != before["deprel"].codes)])
        else:
            sentences = (table.lengths != before.lengths).nonzero()[0]
        if len(sentences):
            marks = displaced_marks(before.subset(sentences), table.subset(sentences))
            self._apply({"mark": table.rows_of(sentences)[marks]}, True, None)


def _leftmost_matches(matcher: Matcher, rule: Rule, anchors: Ints, *, per_word: bool) -> Matches | None:
    """The leftmost match per sentence or first word, comparing words in the order of their names."""
    names, sentence = rule.pattern.names, matcher.table.sentence

    def leftmost(matches: Matches) -> Matches:
        if len(names) > 1:
            matches = select(matches, np.lexsort([matches[name] for name in reversed(names)]))
        firsts = matches[names[0]]
        return select(matches, run_starts(firsts if per_word else sentence[firsts]))

    batches = [leftmost(batch) for batch in matcher.find(rule.pattern, anchors)]
    if len(batches) > 1:
        return leftmost(merge(batches, names))
    return batches[0] if batches else None


@lru_cache(maxsize=4096)
def matches_are_independent(rule: Rule) -> bool:
    """Whether no match can affect another, so that one round can take them all.

    Each then changes only its own first word, in fields that the rule does not read from any other.
    """
    word = rule.pattern.names[0]
    own = rule.split.parts if rule.split else (word,)
    if rule.merge or rule.add_token or any(target.word not in own for target in rule.sets):
        return False
    if any(target.field == "deps" or column_of(target.field) in TOKEN_FIELDS for target in rule.sets):
        return False
    for edit in rule.edits:
        within_split = (
            isinstance(edit, Attach) and edit.word != word and edit.other in own and not edit.sibling
        )
        if not isinstance(edit, Assignment | Lookup) and not within_split:
            return False
    if rule.split:  # it changes the neighbours and the numbers of all words
        alone = len(rule.pattern.names) == 1 and not rule.pattern.without
        return alone and all(
            column_of(read.field) not in ("id", "head", "deps", "token_part") for read in rule.reads
        )
    return not any(overlap(read, target) for read in rule.reads if read.word != word for target in rule.sets)


def overlap(read: FieldOf, written: FieldOf) -> bool:
    columns = column_of(read.field), column_of(written.field)
    if columns == ("deps", "deprel"):  # the one follows the other
        return True
    both_keys = "." in read.field and "." in written.field
    return read.field == written.field if both_keys else columns[0] == columns[1]


def _reversals(attempt: Attempt, start: Edited) -> Bools:
    """The matches that turn back an arc which the rule has turned, or only take back its move or exchange.

    Setting one word's cell to what it once was is no reversal: the last of several dependents may decide it.
    """
    count = len(attempt.everyone)
    does_more, moves_back, turns_back = np.zeros((3, count), bool)
    owner_of = np.full(len(start), count)  # for each restored word, its match
    for column, rows, owners in attempt.changes():
        new = attempt.store(column)[rows]
        restored = new == (start.parent if column == "head" else start[column].codes)[rows]
        owner_of[rows[restored]] = owners[restored]
        does_more[owners[~restored]] = True
        if column == "head":
            moves_back[owners[restored]] = True
            turns_back[owners[restored & (new != ROOT) & (attempt.old("head")[new] == rows)]] = True
    several_words = np.bincount(owner_of, minlength=count + 1)[:count] > 1
    return turns_back | (~does_more & (moves_back | several_words))
