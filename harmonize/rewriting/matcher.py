"""The one matcher: a pattern is a series of joins on the word table."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from harmonize.rewriting.model import NO_HEAD, Condition, Either, Link, Lookup, Pattern, Test
from harmonize.rewriting.plan import Step, plan
from harmonize.rewriting.values import NO_ROW, look_up
from harmonize.rewriting.values import Matches as Matches
from harmonize.treebank.arrays import Bools, Ints, run_starts, spans
from harmonize.treebank.column import Column
from harmonize.treebank.edges import edge_list
from harmonize.treebank.table import ROOT, Table

MAX_CANDIDATES = 20_000_000  # per sentence and rule
BATCH = 1 << 19  # matches held at once, which bounds the memory
_SOURCE = "source match"  # which match of the enclosing pattern a row extends


def select(matches: Matches, keep: Ints | Bools | slice) -> Matches:
    return {name: rows[keep] for name, rows in matches.items()}


def size(matches: Matches) -> int:
    return len(next(iter(matches.values())))


def merge(batches: list[Matches], names: Iterable[str]) -> Matches:
    return {name: np.concatenate([np.zeros(0, np.int64), *(b[name] for b in batches)]) for name in names}


def satisfies(table: Table, condition: Condition, rows: Ints) -> Bools:
    return _accepted(table.field(condition.field, rows), condition)


def _accepted(values: Column, condition: Condition) -> Bools:
    passed = values.test(condition.accepts)
    return ~passed if condition.negated else passed


def satisfying(table: Table, conditions: Iterable[Condition], rows: Ints) -> Ints:
    for condition in conditions:
        if len(rows):
            rows = rows[satisfies(table, condition, rows)]
    return rows


class Matcher:
    """Matches against the table as it is at each call, and refuses a sentence that takes too long."""

    def __init__(self, table: Table, rule: str) -> None:
        self.table, self.rule = table, rule
        self._tried = np.zeros(table.sentences)

    def find(self, pattern: Pattern, anchors: Ints) -> Iterator[Matches]:
        """All matches whose first word is among ``anchors`` (ascending), in non-empty batches."""
        return self._search(pattern, {pattern.names[0]: anchors}, distinct=True)

    def extend(self, pattern: Pattern, matches: Matches, *, distinct: bool = True) -> Iterator[Matches]:
        """The ways to add a pattern's new words to existing matches."""
        return self._search(pattern, matches, distinct)

    def _search(self, pattern: Pattern, start: Matches, distinct: bool) -> Iterator[Matches]:
        first, *steps = plan(pattern)
        for matches in self._bind(steps, self._check(start, (*first.conditions, *first.links)), distinct):
            for clause in pattern.without:
                allowed = np.ones(size(matches), bool)
                for found in self.extend(clause, matches | {_SOURCE: np.arange(len(allowed))}):
                    allowed[found[_SOURCE]] = False
                matches = select(matches, allowed)
            if size(matches):
                yield matches

    def _bind(self, steps: list[Step], matches: Matches, distinct: bool) -> Iterator[Matches]:
        if not size(matches):
            return
        if not steps:
            yield matches
            return
        step = steps[0]
        join = self._neighbour if step.route in ("head", "next", "previous") else self._join
        for extended in join(step, matches):
            if distinct:
                new = extended[step.name]
                clashes = [rows == new for name, rows in extended.items() if name not in (step.name, _SOURCE)]
                extended = select(extended, ~np.logical_or.reduce(clashes))
            yield from self._bind(steps[1:], self._check(extended, step.links), distinct)

    def _neighbour(self, step: Step, matches: Matches) -> Iterator[Matches]:
        table, origin = self.table, matches[step.origin]
        if step.route == "head":
            rows = table.parent[origin]
            exists = rows != ROOT
        else:
            rows, sentence = origin + (1 if step.route == "next" else -1), table.sentence[origin]
            exists = (rows >= table.starts[sentence]) & (rows < table.starts[sentence + 1])
        yield self._check(select(matches | {step.name: rows}, exists), step.conditions)

    def _join(self, step: Step, matches: Matches) -> Iterator[Matches]:
        """Pair each match with every word that is a child, a sibling or in the sentence of its origin."""
        table, origin = self.table, matches[step.origin]
        sentence = table.sentence[origin]
        firsts = run_starts(sentence).nonzero()[0]

        # A candidate fits a match if its key, which is its sentence or its head, is the one wanted.
        candidates = table.rows_of(sentence[firsts])
        if step.route == "sentence":
            wanted, key_of = sentence, table.sentence
        else:
            wanted = origin if step.route == "child" else table.parent[origin]
            key_of = table.parent
            is_wanted = np.zeros(len(table) + 1, bool)
            is_wanted[wanted] = True
            is_wanted[ROOT] = False
            candidates = candidates[is_wanted[key_of[candidates]]]
        candidates = satisfying(table, step.conditions, candidates)

        # Sorted by key, the candidates of each match are one run.
        candidates = candidates[key_of[candidates].argsort(kind="stable")]
        keys = key_of[candidates]
        run_start = keys.searchsorted(wanted)
        run_length = keys.searchsorted(wanted, "right") - run_start
        self._spend(sentence[firsts], np.add.reduceat(run_length, firsts))

        batch_starts = run_starts(run_length.cumsum() // BATCH).nonzero()[0].tolist()
        for start, end in itertools.pairwise([*batch_starts, len(run_length)]):
            lengths = run_length[start:end]
            repeated = {name: rows[start:end].repeat(lengths) for name, rows in matches.items()}
            yield repeated | {step.name: candidates[spans(run_start[start:end], lengths)]}

    def _spend(self, sentences: Ints, candidates: Ints) -> None:
        self._tried[sentences] += candidates
        if (over := self._tried[sentences] > MAX_CANDIDATES).any():
            raise self.table.error(
                int(sentences[over.argmax()]),
                f"has more than {MAX_CANDIDATES:,} candidate matches for '{self.rule}'; "
                "tie the pattern's words together with head or just_after, or add conditions",
            )

    def _check(self, matches: Matches, tests: Iterable[Test]) -> Matches:
        for test in tests:
            if size(matches):
                matches = select(matches, self._passes(test, matches))
        return matches

    def _passes(self, test: Test, matches: Matches) -> Bools:
        match test:
            case Condition():
                return satisfies(self.table, test, matches[test.word])
            case Lookup():
                return look_up(test, self.table, matches) != NO_ROW
            case Either():
                passed = np.zeros(size(matches), bool)
                for option in test.options:
                    passed[self._check(matches | {_SOURCE: np.arange(len(passed))}, option)[_SOURCE]] = True
                return passed
        holds = np.logical_or.reduce([self._holds(test, matches, other) for other in test.others])
        return ~holds if test.negated else holds

    def _has_edge(self, link: Link, words: Ints, heads: Ints) -> Bools:
        """``heads`` are word numbers."""
        edges = edge_list(self.table["deps"].take(words))
        fitting = edges.heads == heads[edges.cells]
        for condition in link.label:
            fitting &= _accepted(edges.labels, condition)
        return np.bincount(edges.cells[fitting], minlength=len(words)) > 0

    def _holds(self, link: Link, matches: Matches, other_name: str) -> Bools:
        table, word = self.table, matches[link.word]
        if link.kind == "edge":
            heads = np.zeros_like(word) if other_name == NO_HEAD else table.ids(matches[other_name])
            return self._has_edge(link, word, heads)
        if other_name == NO_HEAD:
            return (table.parent[word] == ROOT) & table.parsed[table.sentence[word]]
        other = matches[other_name]
        match link.kind:
            case "head":
                return table.parent[word] == other
            case "before":
                return word < other
            case "after":
                return word > other
            case "just_before":
                return word + 1 == other
            case "just_after":
                return word - 1 == other
            case "same_token":
                first_rows = table.token_bounds()[0]
                return first_rows[word] == first_rows[other]
            case "ancestor":
                return dominates(table, other, word)
        # `map` drops the values that these rows do not use, so the comparison stays small.
        return table.field(link.fields[0], word).map(str).equals(table.field(link.fields[1], other).map(str))


def dominates(table: Table, ancestors: Ints, words: Ints) -> Bools:
    found = np.zeros(len(words), bool)
    climbing, above = np.arange(len(words)), table.parent[words]
    for _ in range(int(table.lengths.max(initial=0))):  # bounded, since the input may have a cycle
        found[climbing[above == ancestors[climbing]]] = True
        going = (above != ROOT) & ~found[climbing]
        climbing, above = climbing[going], table.parent[above[going]]
        if not len(climbing):
            break
    return found
