"""Restate a dispute for a reader: in terms that hold in both treebanks, and as a linguist would."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.contexts import separating_context
from harmonize.comparison.controls import Rejected, controlled
from harmonize.comparison.disputes import Dispute
from harmonize.comparison.parts import pure_parts
from harmonize.comparison.sites import Condition, Context, Property, Sites
from harmonize.detection.settings import ReportSettings
from harmonize.treebank.arrays import Ints

MOST_TAGS = 2  # in a title; more say nothing about the kind of word
MOST_LABELS = 2  # that can decide a word's case. A longer list only stands in for a kind of word


def restated_parts(whole: Dispute, settings: ReportSettings) -> Iterator[Dispute]:
    """The parts of a change without a context that pass the controls, each in its plainest terms."""
    properties = _shared_properties(whole, settings)
    for part in _comparable_parts(whole, properties):
        part = _plainly(_without_the_undisputed(part, properties, settings))
        if part.confirmed.any():
            yield part


def final_context(dispute: Dispute) -> Context:
    """Without the conditions, but for the word's tag, that leave out next to nothing."""
    sites, context = dispute.sites, dispute.context_but_the_outcome
    if len(context) < 2:
        return context
    outcomes = dispute.old_outcomes + dispute.new_outcomes
    cases = np.concatenate([sites.cases(outcomes, group=each) for each in (dispute.source, dispute.target)])
    met = {condition: sites.meet([condition], cases) for condition in context}

    def size(conditions: Iterable[Condition]) -> int:
        return int(np.logical_and.reduce([met[each] for each in conditions]).sum())

    kept, whole_size = list(context), size(context)
    for condition in sorted(context, key=Condition.lists_words):  # a list of words is the last to go
        others = [each for each in kept if each != condition]
        is_tag = condition.property == "word.upos" and not condition.negated
        if others and not is_tag and whole_size >= (1 - dispute.settings.negligible) * size(others):
            kept = others
    return tuple(kept)


def _shared_properties(dispute: Dispute, settings: ReportSettings) -> list[Property]:
    """Those whose columns both treebanks fill alike."""
    choice, corpus = dispute.choice, dispute.sites.corpus

    def is_shared(attribute: str) -> bool:
        may_differ = attribute in (*LEXICAL, "xpos", "ending") or attribute.startswith("feats.")
        least = settings.same_forms if attribute == "form" else settings.same_values
        return not may_differ or corpus.overlap(attribute, dispute.source, dispute.target) >= least

    properties = choice.properties(corpus)
    return [name for name in properties if name in choice.shown_by or is_shared(name.partition(".")[2])]


def _comparable_parts(whole: Dispute, properties: list[Property]) -> list[Dispute]:
    """The parts that pass the controls, in terms that hold for the target's own cases too.

    A feature that the treebanks dispute as well would name other words on each side, so the search is
    repeated without it. A part that can be described in no other way keeps its first context.
    """
    parts = []
    for part in pure_parts(whole, properties):
        try:
            parts.append(controlled(part))
        except Rejected:
            continue
    unshared = {name for part in parts for name in _unshared_properties(part) if name in properties}
    if not unshared:
        return parts
    better = _comparable_parts(whole, [name for name in properties if name not in unshared])
    is_described = np.zeros(len(whole.sites), bool)
    for part in better:
        is_described[part.members] = True
    return better + [part for part in parts if is_described[part.members].mean() < 1 / 2]


def _unshared_properties(dispute: Dispute) -> Iterator[Property]:
    """Those in its context that are annotation, and that many of the target's own cases have otherwise."""
    choice = dispute.choice
    for condition in dispute.context:
        is_stand_in = choice.lexical and condition.on("udeprel") and len(condition.values) > MOST_LABELS
        is_annotation = condition.on("upos", "lemma", "xpos") or ".feats." in condition.property
        is_outcome = condition.property in choice.shown_by
        if is_stand_in or (is_annotation and not is_outcome and not dispute.holds_in_target(condition)):
            yield condition.property


def _without_the_undisputed(
    dispute: Dispute, properties: list[Property], settings: ReportSettings
) -> Dispute:
    """Narrow a context in which the source has the new outcome too, or the target the old one.

    A few determiners tagged PRON are a matter of those words, and not of all that are labelled det.
    """
    sites, context, confirmed = dispute.sites, dispute.context_but_the_outcome, dispute.confirmed_members
    already_new = sites.cases(dispute.new_outcomes, context, dispute.source)
    still_old = sites.cases(dispute.old_outcomes, context, dispute.target)
    undisputed = np.concatenate((already_new, still_old))
    disputed = sites.meet(context, np.concatenate((confirmed, dispute.witnesses))).sum()
    if len(undisputed) <= settings.slips * min(disputed, len(confirmed)):
        return dispute
    usable = [name for name in properties if name not in dispute.choice.shown_by]
    conditions = separating_context(sites, confirmed, undisputed, dispute.choice.anchors[0], usable, settings)
    part = dispute.within(*conditions)
    return part if part.confirmed.sum() >= settings.same_words * len(confirmed) else dispute


def _plainly(dispute: Dispute) -> Dispute:
    """Prefer what a linguist would say: a closed list of words to an ending or XPOS, and always the tag."""
    confirmed, role = dispute.confirmed_members, dispute.choice.anchors[0]
    if not len(confirmed):
        return dispute
    covering = partial(_covering, dispute.sites, confirmed, 1 - dispute.settings.negligible)

    for condition in _own_conditions(
        dispute
    ):  # "labelled mark" says more than "labelled mark, fixed or ccomp"
        if condition.on("udeprel", "xpos") and not condition.negated:
            usual = covering(condition.property, len(condition.values))
            dispute = dispute.within(usual) if usual else dispute
    if any(each.lists_words() for each in _own_conditions(dispute)):
        return dispute

    obscure = [each for each in _own_conditions(dispute) if each.on("ending", "xpos") or each.negated]
    most_words = dispute.settings.max_listed // 2 if obscure else dispute.settings.min_sites
    if words := covering(f"{role}.form", most_words):
        stand_ins = [each for each in obscure if each.on("ending", "xpos", *LEXICAL)]
        context = tuple(each for each in dispute.context if each not in stand_ins)
        dispute = replace(dispute, context=context).within(words)

    tag = f"{role}.upos"
    if tag not in dispute.choice.shown_by and (tags := covering(tag, MOST_TAGS)):
        tagged = dispute.within(tags)
        if tag not in _unshared_properties(tagged):
            return tagged
    return dispute


def _own_conditions(dispute: Dispute) -> list[Condition]:
    """Those on the word whose annotation is at stake."""
    role = dispute.choice.anchors[0]
    return [each for each in dispute.context if each.property.startswith(f"{role}.")]


def _covering(sites: Sites, cases: Ints, share: float, property: Property, most: int) -> Condition | None:
    """The fewest values of a property that cover a share of some cases, if they are few enough."""
    column = sites.column(property, cases)
    if not column.filled().all():
        return None
    values, covered = [], 0
    for value, count in column.counts(most).items():
        values.append(value)
        covered += count
        if covered >= share * len(cases):
            return Condition(property, tuple(values))
    return None
