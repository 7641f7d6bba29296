"""Say what each treebank does in a phenomenon: in a line, in examples, and as a pattern to search for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonize.detection.constructions import Phenomenon
from harmonize.detection.contexts import NO_ARC
from harmonize.detection.disputes import Dispute
from harmonize.detection.endings import ending_regex
from harmonize.detection.language import Language
from harmonize.treebank.table import EXAMPLE_LENGTH, Example
from harmonize.yamltree import dump_yaml

TYPICAL_WORDS = 5


@dataclass(frozen=True)
class Evidence:
    """What one treebank does in the finding's main context."""

    treebank: str
    does: str
    count: int
    total: int
    pattern: str
    sentence: Example


@dataclass(frozen=True)
class Finding:
    language: str
    a: str
    b: str
    kind: str
    relations: list[str]
    tags: list[str]
    words: int
    summary: str
    context: str
    typical_words: list[str]
    examples: list[Evidence]
    pattern: str
    like_a: list[str]  # other treebanks that do the same as a
    like_b: list[str]
    odd_one_out: str | None
    keys: list[str]  # what each of its contexts disputes, the main one first; baselines store these


def describe(language: Language, phenomenon: Phenomenon) -> Finding:
    lead, issue = phenomenon.members[0]
    sides = (0, 1) if lead.banks[0] < lead.banks[1] else (1, 0)
    a, b = (_evidence(language, lead, side) for side in sides)
    like_a, like_b = (_allies(language, lead, side) for side in sides)
    odd = a.treebank if like_b and not like_a else b.treebank if like_a and not like_b else None
    forms = lead.words.columns["form"].take(phenomenon.rows[~lead.words.blank[phenomenon.rows]])
    counts = np.bincount(forms.codes)
    typical = [
        forms.values[code] for code in (-counts).argsort(kind="stable")[:TYPICAL_WORDS] if counts[code]
    ]
    context = _context(lead)
    summary = f"{context}: " + "; ".join(
        f"{e.treebank} {e.does} ({e.count:,} of {e.total:,})" for e in (a, b)
    )
    return Finding(
        language=language.name,
        a=a.treebank,
        b=b.treebank,
        kind=issue.kind,
        relations=phenomenon.named("relations"),
        tags=phenomenon.named("tags"),
        words=len(phenomenon.rows),
        summary=summary,
        context=context,
        typical_words=typical,
        examples=[a, b],
        pattern=_pattern(lead, None),
        like_a=like_a,
        like_b=like_b,
        odd_one_out=odd,
        keys=list(dict.fromkeys(f"{i.kind} {'/'.join(sorted(i.key[1:]))}" for _, i in phenomenon.members)),
    )


def _features(dispute: Dispute) -> dict[str, str]:
    pairs = zip(dispute.view.features, dispute.context, strict=True)
    return {name: dispute.words.values(name)[code] for name, code in pairs}


def _context(dispute: Dispute) -> str:
    features = _features(dispute)

    def word(place: str) -> str:
        form, suffix = features.get(f"{place}form"), features.get(f"{place}suffix")
        parts = [features.get(f"{place}upos"), form and f'"{form}"', suffix and f'"…{suffix}"']
        return " ".join(part for part in parts if part)

    if dispute.view.outcome == "arc":
        return f"{word('')} followed by {word('next.')}"
    if "relation" in features:
        return f"words labelled {features['relation']}"
    head = f"its {features['head.upos']} head" if "head.upos" in features else "its head"
    return word("") + (f" {features['side']} {head}" if "side" in features else "")


def _does(dispute: Dispute, side: int) -> str:
    outcome = dispute.outcomes[side]
    if dispute.view.outcome != "arc":
        verb = "tags" if dispute.view.outcome == "upos" else "labels"
        return f"{verb} it {dispute.words.values(dispute.view.outcome)[outcome]}"
    if outcome == NO_ARC:
        offset = dispute.offsets[0]
        earlier = dispute.words.language.follows_head[dispute.sites[side] + offset].mean()
        place = "to an earlier word" if earlier > 0.8 else "to a later word" if earlier < 0.2 else "elsewhere"
        return f"attaches the {'second' if offset else 'first'} {place}"
    relation, rightward = divmod(outcome - 1, 2)
    dependent, head = ("second", "first") if rightward else ("first", "second")
    return f"makes the {dependent} {dispute.words.values('relation')[relation]} of the {head}"


def _evidence(language: Language, dispute: Dispute, side: int) -> Evidence:
    table, sites, outcome = language.table, dispute.sites[side], dispute.outcomes[side]
    forms = [dispute.words.at("form", sites + offset) for offset in dispute.offsets]
    usual = sum(np.bincount(codes)[codes] / len(codes) for codes in forms)
    site = int(sites[(abs(table.lengths[table.sentence[sites]] - EXAMPLE_LENGTH) - 12 * usual).argmin()])
    marks = {site + offset: "" for offset in dispute.offsets}
    name, total = language.names[dispute.banks[side]], len(dispute.parts[side][0])
    return Evidence(
        name, _does(dispute, side), len(sites), total, _pattern(dispute, outcome), table.example(marks)
    )


def _allies(language: Language, dispute: Dispute, side: int) -> list[str]:
    """The other treebanks whose use of the two outcomes is much nearer to this side's."""

    def leaning(bank: int) -> tuple[float, int]:
        own, rival = (
            int((dispute.outcome[dispute.in_bank(bank)] == code).sum()) for code in dispute.outcomes
        )
        return own / max(own + rival, 1), own + rival

    here, there = (leaning(dispute.banks[each])[0] for each in (side, 1 - side))
    others = {name: leaning(bank) for bank, name in enumerate(language.names) if bank not in dispute.banks}
    return [
        name for name, (share, n) in others.items() if n >= 5 and 2 * abs(share - here) < abs(share - there)
    ]


def _pattern(dispute: Dispute, outcome: int | None) -> str:
    """The context as a pattern for ``harmonize search``; with an outcome, only the words that have it."""
    words = dispute.words
    match: dict[str, dict[str, Any]] = {"w": {}}
    names = {"": "w", "head": "h", "next": "n"}
    for name, value in _features(dispute).items():
        place, _, attribute = name.rpartition(".")
        node = match.setdefault(names[place], {})
        if attribute == "suffix":
            node["form"] = ending_regex([value])
        elif attribute == "side":
            node |= {"head": "h", value: "h"}
            match.setdefault("h", {})
        else:
            node["udeprel" if attribute == "relation" else attribute] = value
    if dispute.view.outcome != "arc":
        if outcome is not None:
            field = "upos" if dispute.view.outcome == "upos" else "udeprel"
            match["w"][field] = words.values(dispute.view.outcome)[outcome]
        return dump_yaml(match, inline=True)
    match["n"]["just_after"] = "w"
    if outcome == NO_ARC:
        match["w"]["head"], match["n"]["head"] = {"not": "n"}, {"not": "w"}
    elif outcome is not None:
        relation, rightward = divmod(outcome - 1, 2)
        dependent, head = ("n", "w") if rightward else ("w", "n")
        match[dependent] |= {"head": head, "udeprel": words.values("relation")[relation]}
    return dump_yaml(match, inline=True)
