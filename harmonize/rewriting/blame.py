"""Which faults of an edited sentence are new, and which match brought each of them in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harmonize.rewriting.changes import changed_rows
from harmonize.rewriting.passes import Step
from harmonize.rewriting.punctuation import is_crossed
from harmonize.rewriting.validator import Fault
from harmonize.treebank.arrays import Bools, distinct
from harmonize.treebank.edited import Edited, find_keys
from harmonize.treebank.table import ROOT
from harmonize.treebank.writer import sentence_lines

WHOLE_SENTENCE = -1
Identity = tuple[str, int, str]  # the test, the word's key, and the detail


@dataclass(frozen=True, eq=False)
class Version:
    """Some sentences at one moment."""

    table: Edited

    @cached_property
    def lines(self) -> list[list[str]]:
        return sentence_lines(self.table)

    def identity(self, sentence: int, fault: Fault) -> Identity:
        row = self.table.starts[sentence] + fault.word - 1
        return fault.test, int(self.table.keys[row]) if fault.word else WHOLE_SENTENCE, fault.detail

    def count(self, sentence: int, faults: Iterable[Fault]) -> Counter[Identity]:
        return Counter(self.identity(sentence, fault) for fault in faults)

    def word_and_head(self, sentence: int, key: int) -> list[int]:
        """Their numbers. The check that finds a word's fault starts from one of the two."""
        table = self.table
        start, end = table.starts[sentence : sentence + 2].tolist()
        rows = (table.keys[start:end] == key).nonzero()[0] + start
        return [row - start + 1 for row in (*rows.tolist(), *table.parent[rows].tolist()) if row != ROOT]


@dataclass(frozen=True)
class NewFault:
    source: int  # the sentence, in the input
    identity: Identity
    fault: Fault
    earlier: int  # how many faults with this identity there were before it came


def new_faults(
    before: Version, after: Version, sentence: int, old: list[Fault], new: list[Fault]
) -> Iterator[NewFault]:
    had: Counter[Identity] = before.count(sentence, old)
    seen: Counter[Identity] = Counter()
    for fault in new:
        identity = after.identity(sentence, fault)
        if seen[identity] >= had[identity]:
            yield NewFault(int(after.table.source[sentence]), identity, fault, seen[identity])
        seen[identity] += 1


def affected_words(before: Edited, after: Edited) -> Bools:
    """The words of ``after`` that a checker may judge otherwise: changed words and their close relatives."""
    same_words = np.array_equal(before.keys, after.keys)
    old_rows = None if same_words else find_keys(before, after.keys)
    changed = changed_rows(before, after, old_rows)
    nothing = np.zeros(0, int)
    moved = changed.get("head", nothing)

    # Other words, another range line or another language may bear on any word of the sentence.
    everywhere = after.lengths != before.lengths
    if old_rows is not None:
        everywhere[after.sentence[old_rows < 0]] = True
    for column in ("token", "token_feats"):
        everywhere[after.sentence[changed.get(column, nothing)]] = True
    if len(rows := changed.get("misc", nothing)):
        old_languages = before.field("misc.Lang", rows if old_rows is None else old_rows[rows])
        everywhere[after.sentence[rows[~old_languages.equals(after.field("misc.Lang", rows))]]] = True

    touched, families = np.zeros((2, len(after) + 1), bool)  # with one item more, for ROOT
    touched[np.concatenate([nothing, *changed.values()])] = True
    families[:-1] = touched[:-1]
    families[after.parent[np.append(moved, changed.get("deprel", nothing))]] = True
    if len(moved):
        old_heads = before.parent[moved if old_rows is None else old_rows[moved]]
        families[find_keys(after, before.keys[old_heads[old_heads != ROOT]])] = True
        # A move bears on far words only through crossing arcs, and gaps in a word that was written apart.
        rows = after.rows_of(distinct(after.sentence[moved]))
        far = is_crossed(after.parent, rows) | after.field("udeprel", rows).holds("goeswith")
        touched[rows[far]] = True
    touched[after.parent[touched[:-1]]] = True
    families[ROOT] = False
    return touched[:-1] | families[:-1] | families[after.parent] | everywhere[after.sentence]


@dataclass(frozen=True)
class _Moment:
    step: Step

    @cached_property
    def before(self) -> Version:
        return Version(self.step.before)

    @cached_property
    def affected(self) -> frozenset[int]:
        return frozenset(self.step.after.keys[affected_words(self.step.before, self.step.after)].tolist())


Check = Callable[
    [Version, int, NewFault], list[Fault]
]  # looks for faults like one in a sentence of a version


class History:
    """The steps that led to some edited sentences."""

    def __init__(self, steps: list[Step]) -> None:
        self._moments: dict[int, list[_Moment]] = defaultdict(list)
        for moment in map(_Moment, steps):
            for source in dict.fromkeys(moment.step.sources.tolist()):
                self._moments[source].append(moment)

    def culprit(self, new: NewFault, check: Check) -> tuple[int, list[int]]:
        """The rule of the last step before which the fault was absent, and the first words of its matches."""
        key, moments = new.identity[1], self._moments[new.source]
        if key != WHOLE_SENTENCE:
            moments = [moment for moment in moments if key in moment.affected] or moments
        guilty = moments[0]
        for moment in reversed(moments[1:]):
            sentence = int(moment.step.before.source.searchsorted(new.source))
            if (
                moment.before.count(sentence, check(moment.before, sentence, new))[new.identity]
                <= new.earlier
            ):
                guilty = moment
                break
        anchors = guilty.step.anchors[guilty.step.sources == new.source].tolist()
        return guilty.step.rule_number, [key] if key in anchors else anchors
