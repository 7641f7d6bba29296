"""Put one round's proposals in an order in which each still finds the words that it was judged on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harmonize.induction.proposals import Proposal

_LONGEST_NAME = 4  # words; the name of a joined rule grows no further


def in_order(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The largest first and tables last, but a rule that tests a feature before those that change it."""
    waiting = _with_same_words_joined(sorted(proposals, key=_rank))
    disturbed_by = {writer: {each for each in waiting if _disturbs(writer, each)} for writer in waiting}
    ordered = []
    while waiting:
        harmless = (each for each in waiting if disturbed_by[each].isdisjoint(waiting))
        first = next(harmless, waiting[0])  # they may disturb each other in a circle
        waiting.remove(first)
        ordered.append(first)
    return ordered


def _rank(proposal: Proposal) -> tuple[bool, int]:
    words_at_stake = len(proposal.words) * len(proposal.choice.anchors)
    return proposal.is_table, -words_at_stake


def _features_written(proposal: Proposal) -> set[str]:
    """As fields, such as "feats.Number"."""
    if proposal.choice.kind != "feature":
        return set()
    if "map" in proposal.body:
        return {name.removeprefix("word.") for name in proposal.body["map"]["to"]}
    return set(proposal.body["set"]["word"])


def _fields_tested(proposal: Proposal) -> set[str]:
    """Those of the word itself."""
    clauses = [proposal.body["match"], *proposal.body.get("without", ())]
    return {field for clause in clauses for field in clause.get("word", ())}


def _disturbs(writer: Proposal, reader: Proposal) -> bool:
    """Whether one proposal changes a feature that another tests in the same words."""
    relied_on = _fields_tested(reader) - _features_written(reader)
    if relied_on.isdisjoint(_features_written(writer)):
        return False
    return bool(np.isin(reader.words, writer.words).any())


def _with_same_words_joined(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Features that change in the very same words, as Person and Number often do, make one rule."""
    joined: list[Proposal] = []
    for proposal in proposals:
        for place, earlier in enumerate(joined):
            if _can_join(earlier, proposal):
                joined[place] = _joined(earlier, proposal)
                break
        else:
            joined.append(proposal)
    return joined


def _can_join(first: Proposal, second: Proposal) -> bool:
    if any(each.is_table or each.choice.kind != "feature" for each in (first, second)):
        return False
    are_other_features = _features_written(first).isdisjoint(_features_written(second))
    return are_other_features and np.array_equal(first.words, second.words)


def _joined(first: Proposal, second: Proposal) -> Proposal:
    """The first one's pattern, which now asks for the second one's old values too."""
    second_tests = second.body["match"]["word"]
    old_values = {field: second_tests[field] for field in _features_written(second)}
    match = first.body["match"]
    match = match | {"word": match["word"] | old_values}
    new_values = first.body["set"]["word"] | second.body["set"]["word"]
    body = first.body | {"match": match, "set": {"word": new_values}}

    # A name reads "VERB WHAT", and a description "Action: context".
    name = first.name
    if len(name.split()) < _LONGEST_NAME:
        _, _, what = second.name.partition(" ")
        name = f"{name} {what}"
    action, _, context = first.description.partition(": ")
    second_action, _, _ = second.description.partition(": ")
    second_action = second_action[:1].lower() + second_action[1:]
    return replace(first, name=name, description=f"{action}, {second_action}: {context}", body=body)
