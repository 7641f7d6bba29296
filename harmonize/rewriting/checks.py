"""``convert --check``: what the changed sentences gain and lose in three checkers, and which rule did it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from harmonize.results import Row
from harmonize.rewriting.blame import History, NewFault, Version, new_faults
from harmonize.rewriting.engine import Rewriting
from harmonize.rewriting.passes import Step
from harmonize.rewriting.reports import MAX_LISTED
from harmonize.rewriting.validator import UNIVERSAL, Fault, Job, Workers, language_of, validate
from harmonize.treebank.arrays import distinct
from harmonize.treebank.edited import Edited, find_keys
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, FIELDS

CROSSING, GUIDELINES, VALIDATOR = CHECKERS = ("non-projectivity", "guidelines", "validator")
MOST_COPULAS = 2  # lemmas in one file, as Udapi's ud.MarkBugs has it
_TOO_MANY_COPULAS = "cop-many-lemmas"


@dataclass(frozen=True)
class NewError:
    """An error that a sentence did not have before. Its place is that in the input."""

    rule: str
    check: str
    test: str
    file: str
    line: int
    sent_id: str
    message: str


@dataclass
class Checks:
    language: str = ""  # as the user chose it
    before: Counter[tuple[str, str]] = field(default_factory=Counter)  # by checker and test
    after: Counter[tuple[str, str]] = field(default_factory=Counter)
    new: Counter[tuple[str, str]] = field(default_factory=Counter)
    new_errors: list[NewError] = field(default_factory=list)  # the first MAX_LISTED
    sentences: int = 0  # those that changed, which are the ones checked
    without_language: bool = False  # some were validated at level 3 only
    _old_copulas: list[tuple[str, int]] = field(default_factory=list)  # in this file so far: lemma and line
    _new_copulas: list[tuple[str, NewError]] = field(default_factory=list)

    def add(self, result: Rewriting, workers: Workers) -> None:
        """Check one chunk of a file."""
        self._note_copulas(result)
        sources, program = result.changed_sentences(), result.program
        if not len(sources):
            return
        language = language_of(program.table["file"][0], program.rules, self.language)
        self.sentences += len(sources)
        self.without_language |= language == UNIVERSAL
        before, after = (
            Version(Edited.of(program.table).subset(sources)),
            Version(result.table.subset(sources)),
        )
        found = workers.map(all_faults, [Job(lines, language) for lines in before.lines + after.lines])
        errors: list[NewFault] = []
        for sentence, (old, new) in enumerate(zip(found[: len(sources)], found[len(sources) :], strict=True)):
            self.before.update(_tests(old))
            self.after.update(_tests(new))
            errors += new_faults(before, after, sentence, old, new)
        self.new.update((error.fault.check, error.fault.test) for error in errors)
        if errors := errors[: MAX_LISTED - len(self.new_errors)]:
            self._blame(result, errors, language)

    def _blame(self, result: Rewriting, errors: list[NewFault], language: str) -> None:
        table, steps = result.table, list[Step]()
        result.program.run(distinct(np.array([error.source for error in errors])), trace=steps)
        history = History(steps)

        @cache
        def faults_in(version: Version, sentence: int) -> list[Fault]:
            return all_faults(Job(version.lines[sentence], language))

        for error in errors:
            number, _ = history.culprit(error, lambda version, sentence, _: faults_in(version, sentence))
            fault, sentence = error.fault, error.source
            line = int(table.lines[table.starts[sentence] + max(fault.word, 1) - 1])
            place = table["file"][sentence], line, table.sent_id(sentence)
            self.new_errors.append(
                NewError(result.program.rules[number].name, fault.check, fault.test, *place, fault.message)
            )

    def _note_copulas(self, result: Rewriting) -> None:
        table = result.table
        self._old_copulas += [(lemma, int(table.base.lines[row])) for row, lemma in _copulas(table.base)]
        rule_of: dict[int, str] = {}
        for rule, changes in zip(result.program.rules, result.changes, strict=True):
            for column in changes.cells.keys() & {"deprel", "lemma", "form"}:
                rule_of |= dict.fromkeys(find_keys(table, changes.cells[column].keys).tolist(), rule.name)
        for row, lemma in _copulas(table):
            sentence = int(table.sentence[row])
            place = table["file"][sentence], int(table.lines[row]), table.sent_id(sentence)
            message = f"'{lemma}' is not among the file's {MOST_COPULAS} most frequent copulas"
            self._new_copulas.append(
                (lemma, NewError(rule_of.get(row, ""), GUIDELINES, _TOO_MANY_COPULAS, *place, message))
            )

    def finish_file(self) -> None:
        """Run the one test of ud.MarkBugs that looks at a whole document."""
        old = set(_rare_copulas(self._old_copulas))
        now = _rare_copulas(self._new_copulas)
        key = GUIDELINES, _TOO_MANY_COPULAS
        # A copula that no rule touched can become rare because of one that a rule did.
        suspect = next((error.rule for _, error in self._new_copulas if error.rule), "")
        gained = [
            NewError(**vars(error) | {"rule": error.rule or suspect})
            for error in now
            if error.line not in old
        ]
        if gained or len(now) != len(old):
            self.before[key] += len(old)
            self.after[key] += len(now)
            self.new[key] += len(gained)
        self.new_errors += gained[: MAX_LISTED - len(self.new_errors)]
        self._old_copulas, self._new_copulas = [], []

    def rows(self) -> list[Row]:
        """Each checker's total, then its tests whose counts changed or that have a new error."""
        rows = []
        for checker in CHECKERS:
            keys = sorted(key for key in self.before.keys() | self.after.keys() if key[0] == checker)
            counts = {key[1]: (self.before[key], self.after[key], self.new[key]) for key in keys}
            total = tuple(sum(each[place] for each in counts.values()) for place in range(3))
            moved = {test: (a, b, new) for test, (a, b, new) in counts.items() if a != b or new}
            listed = {"trees": total} if checker == CROSSING else {"all": total} | moved
            rows += [
                {"check": checker, "test": test, "before": a, "after": b, "change": b - a, "new": new}
                for test, (a, b, new) in listed.items()
            ]
        return rows

    @property
    def worse(self) -> bool:
        return self.new.total() > 0


def _tests(faults: list[Fault]) -> list[tuple[str, str]]:
    """What a sentence adds to the totals. Non-projectivity is counted in trees."""
    crossing = {(fault.check, fault.test) for fault in faults if fault.check == CROSSING}
    return [*crossing, *((fault.check, fault.test) for fault in faults if fault.check != CROSSING)]


def _copulas(table: Table) -> list[tuple[int, str]]:
    rows = table.field("udeprel").holds("cop").nonzero()[0]
    words = zip(rows.tolist(), table["lemma"].texts(rows), table["form"].texts(rows), strict=True)
    return [(row, form if lemma == BLANK else lemma) for row, lemma, form in words]


def _rare_copulas(copulas: list[tuple[str, Any]]) -> list[Any]:
    frequent = dict(Counter(lemma for lemma, _ in copulas).most_common(MOST_COPULAS))
    return [place for lemma, place in copulas if lemma not in frequent]


def all_faults(job: Job) -> list[Fault]:
    """What the three checkers say about one sentence, with the checker's name as ``check``."""
    faults = [fault._replace(check=VALIDATOR) for fault in validate(job)]
    cells = (line.split("\t") for line in job.lines if not line.startswith("#"))
    words = [each for each in cells if each[0].isdecimal()]
    if any(word[FIELDS.index("head")] == BLANK for word in words):
        return faults
    nodes = _udapi_nodes(["\t".join(word) for word in words])
    # The same crossing can pass from one word to another, so it is a fault of the sentence.
    crossing = [node for node in nodes if node.is_nonprojective()]
    faults += [
        Fault("arcs", 0, f"The arc to word {node.ord} is non-projective.", check=CROSSING)
        for node in crossing
    ]
    return faults + _mark_bugs(nodes)


def _udapi_nodes(lines: list[str]) -> list[Any]:
    from udapi.block.read.conllu import Conllu

    tree = Conllu().read_tree_from_lines(lines)  # a Document would run a full garbage collection
    tree.zone = ""
    for node in tree.descendants:
        node.deprel = node.deprel or BLANK
    return tree.descendants


def _mark_bugs(nodes: list[Any]) -> list[Fault]:
    from udapi.block.ud.markbugs import MarkBugs

    checker, faults = MarkBugs(), []
    checker.log = lambda node, test, message: faults.append(Fault(test, node.ord, message, check=GUIDELINES))
    for node in nodes:
        checker.process_node(node)
    return faults
