"""The guard behind ``keep_valid``: find the matches that add an error of the official validator.

Each changed sentence is validated once, after all rules, and only around its changed words. A sentence
that gained an error is run again match by match to find the cause, and then once more without it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harmonize.rewriting.blame import History, NewFault, Version, affected_words, new_faults
from harmonize.rewriting.engine import Rewriting
from harmonize.rewriting.model import Rule
from harmonize.rewriting.passes import Refusal, Step
from harmonize.rewriting.steps import rewrites_every_graph
from harmonize.rewriting.validator import Fault, Job, Workers, language_of, validate
from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.edited import Edited


@dataclass(frozen=True)
class Charge:
    """A new error, and the matches that brought it in."""

    rule_number: int
    anchors: list[int]  # the keys of their first words
    sentence: int  # in the input
    fault: Fault
    is_vetoed: bool  # the matches are skipped for it; otherwise the error is in the output

    def enter(self, vetoes: dict[int, dict[int, Refusal]]) -> None:
        reason = f"it would add the validator's error {self.fault.test}: {self.fault.message}"
        for anchor in self.anchors:
            vetoes.setdefault(self.rule_number, {}).setdefault(anchor, Refusal(reason, self.fault.test))


def veto_invalid_matches(result: Rewriting, language: str, workers: Workers | None) -> bool:
    """Add the guilty matches to the program's vetoes, and say whether there were any."""
    guarded = [_is_guarded(rule) for rule in result.program.rules]
    judge(result, result.changed_sentences(guarded), language, workers)
    return bool(result.program.vetoes)


def judge(result: Rewriting, sentences: Ints, language: str, workers: Workers | None = None) -> list[Charge]:
    """The new errors of some of the input's sentences. The program gains the vetoes that they call for."""
    program, rules = result.program, result.program.rules
    languages = program.table.optional("file").map(lambda file: language_of(file, rules, language))

    def look_again(version: Version, sentence: int, new: NewFault) -> list[Fault]:
        words = version.word_and_head(sentence, new.identity[1])
        return validate(
            Job(version.lines[sentence], languages[new.source], words, frozenset([new.fault.check]))
        )

    def charge(error: NewFault, history: History) -> Charge:
        number, anchors = history.culprit(error, look_again)
        is_vetoed = _is_guarded(rules[number]) and error.fault.test not in rules[number].allow
        return Charge(number, anchors, error.source, error.fault, is_vetoed)

    table = result.table.subset(result.table.source.searchsorted(sentences))
    charges: list[Charge] = []
    while errors := list(_new_errors(table, languages.texts(table.source), workers or Workers())):
        steps: list[Step] = []
        program.run(distinct(np.array([error.source for error in errors])), trace=steps)
        history = History(steps)
        found = [charge(error, history) for error in errors]
        to_redo = {each.sentence for each in found if each.is_vetoed}
        # The other errors of a sentence that is run again will be found again if they stay.
        charges += [each for each in found if each.is_vetoed or each.sentence not in to_redo]
        if not to_redo:
            break
        for each in (each for each in found if each.is_vetoed):
            each.enter(program.vetoes)
        table = program.run(np.array(sorted(to_redo))).table
    return charges


def _is_guarded(rule: Rule) -> bool:
    return rule.keep_valid and not rewrites_every_graph(rule)


def _new_errors(table: Edited, languages: list[str], workers: Workers) -> Iterator[NewFault]:
    """``languages`` has an item for each sentence of the table."""
    original = Edited.of(table.base).subset(table.source)
    to_check = _words_by_sentence(table, affected_words(original, table))
    suspects = np.array(list(to_check), int)
    # From here on, a sentence goes by its place among the suspects.
    before, after = Version(original.subset(suspects)), Version(table.subset(suspects))
    jobs = [
        Job(after.lines[place], languages[sentence], words)
        for place, (sentence, words) in enumerate(to_check.items())
    ]
    found = {place: faults for place, faults in enumerate(workers.map(validate, jobs)) if faults}

    def same_checks_before(place: int) -> Job:
        """Whether an error is old takes only the check that found it, on the words that it concerns."""
        keys = {after.identity(place, fault)[1] for fault in found[place]}
        words = {word for key in keys for word in before.word_and_head(place, key)}
        checks = frozenset(fault.check for fault in found[place])
        return Job(before.lines[place], jobs[place].language, sorted(words), checks)

    found_before = workers.map(validate, list(map(same_checks_before, found)))
    for place, old_faults in zip(found, found_before, strict=True):
        yield from new_faults(before, after, place, old_faults, found[place])


def _words_by_sentence(table: Edited, chosen: Bools) -> dict[int, list[int]]:
    """The numbers of the chosen words, for each sentence that has any."""
    rows = chosen.nonzero()[0]
    words: dict[int, list[int]] = {}
    for sentence, word in zip(table.sentence[rows].tolist(), table.ids(rows).tolist(), strict=True):
        words.setdefault(sentence, []).append(word)
    return words
