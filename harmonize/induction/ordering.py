"""Put one round's proposals in an order in which each still finds the words that it was judged on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from harmonize.induction.proposals import Proposal


def in_order(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The largest first and tables last, but a rule that tests a feature before those that change it."""
    waiting = sorted(proposals, key=lambda each: (each.is_table, -len(each.words) * len(each.choice.anchors)))
    waiting = _with_twins_joined(waiting)
    disturbs = {each: [other for other in waiting if _disturbs(each, other)] for each in waiting}
    ordered = []
    while waiting:
        first = next((each for each in waiting if not set(disturbs[each]) & set(waiting)), waiting[0])
        waiting.remove(first)
        ordered.append(first)
    return ordered


def _features_set(proposal: Proposal) -> set[str]:
    body = proposal.body
    fields = (
        [name.partition(".")[2] for name in body["map"]["to"]]
        if "map" in body
        else body.get("set", {}).get("word", ())
    )
    return set(fields) if proposal.choice.kind == "feature" else set()


def _disturbs(writer: Proposal, reader: Proposal) -> bool:
    """Whether one proposal changes a feature that another tests in the same words."""
    clauses = [reader.body["match"], *reader.body.get("without", ())]
    tested = {field for clause in clauses for field in clause.get("word", ())} - _features_set(reader)
    return bool(_features_set(writer) & tested) and bool(np.isin(reader.words, writer.words).any())


def _with_twins_joined(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Features that change in the very same words, as Person and Number often do, make one rule."""
    joined: list[Proposal] = []
    for proposal in proposals:
        for place, other in enumerate(joined):
            if _are_twins(proposal, other):
                joined[place] = _joined(other, proposal)
                break
        else:
            joined.append(proposal)
    return joined


def _are_twins(a: Proposal, b: Proposal) -> bool:
    if a.is_table or b.is_table or not a.choice.kind == b.choice.kind == "feature":
        return False
    return np.array_equal(a.words, b.words) and not _features_set(a) & _features_set(b)


def _joined(first: Proposal, second: Proposal) -> Proposal:
    """The first one's pattern, which now asks for the second one's old values too."""
    tests: dict[str, Any] = {field: second.body["match"]["word"][field] for field in _features_set(second)}
    match = first.body["match"] | {"word": first.body["match"]["word"] | tests}
    values = first.body["set"]["word"] | second.body["set"]["word"]
    (action, _, where), more = first.description.partition(": "), second.description.partition(": ")[0]
    return replace(
        first,
        name=f"{first.name} {second.name.partition(' ')[2]}" if len(first.name.split()) < 4 else first.name,
        description=f"{action}, {more[:1].lower()}{more[1:]}: {where}",
        body=first.body | {"match": match, "set": {"word": values}},
    )
