"""The guard behind ``keep_valid``: find the matches that add an error of the official validator.

Each changed sentence is validated once, after all rules, and only around its changed words. A sentence
that gained an error is run again match by match to find the cause, and then once more without it.
"""

from collections.abc import Iterator

import numpy as np

from harmonize.rewriting.blame import History, NewFault, Version, affected_words, new_faults
from harmonize.rewriting.engine import Rewriting
from harmonize.rewriting.passes import Refusal, Step
from harmonize.rewriting.steps import rewrites_every_graph
from harmonize.rewriting.validator import Fault, Job, Workers, language_of, validate
from harmonize.treebank.arrays import distinct
from harmonize.treebank.edited import Edited


def veto_invalid_matches(result: Rewriting, language: str, workers: Workers | None) -> bool:
    """Add the guilty matches to the program's vetoes, and say whether there were any."""
    program, table = result.program, result.table
    rules = program.rules
    guarded = [rule.keep_valid and not rewrites_every_graph(rule) for rule in rules]
    languages = program.table.optional("file").map(lambda file: language_of(file, rules, language))

    def look_again(version: Version, sentence: int, new: NewFault) -> list[Fault]:
        words = version.word_and_head(sentence, new.identity[1])
        return validate(
            Job(version.lines[sentence], languages[new.source], words, frozenset([new.fault.check]))
        )

    table = table.subset(result.changed_sentences(guarded))
    while errors := list(_new_errors(table, languages.texts(table.source), workers or Workers())):
        steps: list[Step] = []
        program.run(distinct(np.array([error.source for error in errors])), trace=steps)
        history, to_redo = History(steps), []
        for error in errors:
            number, anchors = history.culprit(error, look_again)
            if guarded[number] and error.fault.test not in rules[number].allow:
                reason = f"it would add the validator's error {error.fault.test}: {error.fault.message}"
                vetoes = program.vetoes.setdefault(number, {})
                for anchor in anchors:
                    vetoes.setdefault(anchor, Refusal(reason, error.fault.test))
                to_redo.append(error.source)
        if not to_redo:
            break
        table = program.run(distinct(np.array(to_redo))).table
    return bool(program.vetoes)


def _new_errors(table: Edited, languages: list[str], workers: Workers) -> Iterator[NewFault]:
    original = Edited.of(table.base).subset(table.source)
    affected = affected_words(original, table)
    numbers = np.split(table.ids()[affected], affected.cumsum()[table.starts[1:-1] - 1])
    suspects = np.array([sentence for sentence, words in enumerate(numbers) if len(words)], int)
    before, after = Version(original.subset(suspects)), Version(table.subset(suspects))
    jobs = [
        Job(after.lines[place], languages[s], numbers[s].tolist())
        for place, s in enumerate(suspects.tolist())
    ]
    found = {place: faults for place, faults in enumerate(workers.map(validate, jobs)) if faults}

    # Whether an error is old takes only the check that found it, on the words that it concerns.
    def same_checks_before(place: int) -> Job:
        keys = {after.identity(place, fault)[1] for fault in found[place]}
        words = {word for key in keys for word in before.word_and_head(place, key)}
        return Job(
            before.lines[place], jobs[place].language, sorted(words), frozenset(f.check for f in found[place])
        )

    for place, old in zip(found, workers.map(validate, list(map(same_checks_before, found))), strict=True):
        yield from new_faults(before, after, place, old, found[place])
