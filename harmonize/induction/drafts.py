"""Write a weighed candidate as a rule in the ordinary rule language."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harmonize.induction.endings import ending_regex
from harmonize.induction.sites import Sites
from harmonize.induction.views import ArcView, WordView
from harmonize.induction.weigh import Weighed
from harmonize.treebank.arrays import Ints


@dataclass
class Draft:
    name: str = ""
    action: str = ""
    match: dict[str, dict[str, Any]] = field(default_factory=dict)
    without: list[dict[str, Any]] = field(default_factory=list)
    edits: dict[str, Any] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)  # in words
    old: str = ""
    new: str = ""

    def body(self) -> dict[str, Any]:
        return {"match": self.match} | ({"without": self.without} if self.without else {}) | self.edits


def draft(weighed: Weighed) -> Draft | None:
    """None if the context cannot be written as a rule that a reader would trust."""
    candidate, sites = weighed.candidate, weighed.candidate.sites
    context = {name: [sites[name].values[code] for code in codes] for name, codes in candidate.context}
    context.pop("was", None)
    geometry = {name: values[0] for name, values in context.items() if "." not in name and len(values) == 1}
    old, new = (sites.outcome.values[code].split("\t") for code in (candidate.old, weighed.candidate.new))
    rule = Draft()
    if isinstance(view := candidate.view, WordView):
        names = _relabel(rule, weighed, view, old, new, geometry, context)
    elif isinstance(view, ArcView):
        names = _swap(rule, weighed, view, old, new, geometry)
    elif "lower.udeprel" in context or "yes" in geometry.values():
        names = _reattach(rule, old[0], geometry, context)
    else:
        return None
    for name, values in context.items():
        role, _, attribute = name.partition(".")
        if attribute:
            _restrict(rule, names[role], attribute, values)
    if not isinstance(view, WordView | ArcView):
        _choose_sibling(rule, old[0], geometry)
    return rule


def _restrict(rule: Draft, word: str, attribute: str, values: list[str]) -> None:
    shown = ", ".join(values[:5]) + (" and others" if len(values) > 5 else "")
    if attribute == "suffix":
        rule.match[word]["form"] = ending_regex(values)
        rule.conditions.append(f"the {word} ends with {shown}")
    elif not attribute.startswith("has."):
        rule.match[word][attribute] = values[0] if len(values) == 1 else values
        rule.conditions.append(f"the {word}'s {attribute.removeprefix('feats.')} is {shown}")
    elif len(values) == 1:
        kind = attribute.removeprefix("has.")
        child = {"head": word} | ({} if kind == "any" else {"udeprel": kind})
        if values == ["yes"]:
            rule.match["child"] = child
        else:
            rule.without.append({"child": child})
        article = "a" if values == ["yes"] else "no"
        rule.conditions.append(f"the {word} has {article} {'' if kind == 'any' else kind + ' '}dependent")


def _place(rule: Draft, word: str, other: str, side: str | None, adjacent: str | None) -> None:
    """Say where ``word`` stands relative to ``other``."""
    touching = [f"just_{each}" for each in ([side] if side else ["before", "after"])]
    conditions = rule.match[word]
    if adjacent == "yes" and side:
        conditions[touching[0]] = other
    elif side:
        conditions[side] = [conditions[side], other] if side in conditions else other
    apart = {key: {"not": other} for key in touching}
    if adjacent == "no":
        conditions.update(apart)
    elif adjacent and not side:
        rule.without.append({word: apart})
    if side or adjacent:
        where = {"yes": f"just {side}" if side else "next to", "no": f"well {side}" if side else "apart from"}
        rule.conditions.append(f"the {word} is {where.get(adjacent or '', side)} the {other}")


def _full_label(weighed: Weighed, role: str, base: str) -> str:
    """The target's usual subtype for the new relation in this context, if it has a clear one."""
    sites, inside = weighed.candidate.sites, weighed.inside
    words = sites.roles[role][
        inside[(sites.side[inside] == 1) & (sites.outcome.codes[inside] == weighed.candidate.new)]
    ]
    counts = sites.corpus["deprel"].take(sites.corpus.twin[words] if sites.paired else words).counts()
    return next((label for label, count in counts.items() if count >= 0.7 * len(words)), base)


def _relabel(
    rule: Draft,
    weighed: Weighed,
    view: WordView,
    old: list[str],
    new: list[str],
    geometry: dict[str, str],
    context: dict[str, list[str]],
) -> dict[str, str]:
    rule.match["word"] = dict(zip(view.fields, old, strict=True))
    if geometry or any(name.startswith(("head.", "next.")) for name in context):
        rule.match["word"]["head"] = "head"
        rule.match["head"] = {}
        _place(rule, "word", "head", geometry.get("side"), geometry.get("adjacent"))
    if "next.upos" in context:
        rule.match["follower"] = {"just_after": "word"}
    if view.fixed:
        context.pop(view.fixed[0])
    values = dict(zip(view.fields, new, strict=True))
    if "udeprel" in values:
        values["deprel"] = _full_label(weighed, "word", values.pop("udeprel"))
    rule.edits = {"set": {"word": values}}
    rule.old, rule.new = " ".join(old), " ".join(values.values())
    rule.name = f"{rule.old} to {rule.new}"
    rule.action = f"{'Retag' if view.fields == ('upos',) else 'Relabel'} {rule.old} as {rule.new}"
    return {"word": "word", "head": "head", "next": "follower"}


def _swap(
    rule: Draft, weighed: Weighed, view: ArcView, old: list[str], new: list[str], geometry: dict[str, str]
) -> dict[str, str]:
    rising, falling = old[0], new[0]
    rule.match = {"word": {"head": "head"}, "head": {}}
    _place(rule, "word", "head", "before" if rising == "left" else "after", geometry.get("adjacent"))
    rule.edits = {"swap": ["word", "head"]} | _moves(weighed, rising, falling)
    rule.old, rule.new = f"the {falling} word as head", f"the {rising} word as head"
    if view.keep_labels:
        rule.edits["set"] = {name: {"deprel": {"copy": name}} for name in ("word", "head")}
        sites, site = weighed.candidate.sites, weighed.changed[0]
        upper, lower = (sites[f"{role}.udeprel"][site] for role in (falling, rising))
        rule.name, rule.action = (
            f"{upper} under {lower}",
            "Make the word the head of its head, keeping both labels,",
        )
    else:
        label = _full_label(weighed, falling, new[1])
        rule.match["word"] = {"udeprel": old[1]} | rule.match["word"]
        rule.edits["set"] = {"head": {"deprel": label}}
        rule.name = f"reverse {old[1]}" + (f" as {label}" if label != old[1] else "")
        rule.action = f"Reverse {old[1]}, attaching the old head as {label},"
        rule.old, rule.new = f"{rule.old} ({old[1]})", f"{rule.new} ({new[1]})"
    return {rising: "word", falling: "head"}


def _moves(weighed: Weighed, rising: str, falling: str) -> dict[str, Any]:
    """The old head's dependents move, except for the relations that the target leaves on that word."""
    sites, inside = weighed.candidate.sites, weighed.inside
    corpus = sites.corpus
    images = inside[(sites.side[inside] == 1) & (sites.outcome.codes[inside] == weighed.candidate.new)]
    before = _dependents(sites, images if sites.paired else weighed.changed, falling, rising)
    if sites.paired:
        stayed = before[corpus.table.parent[corpus.twin[before]] == corpus.twin[corpus.table.parent[before]]]
        scale = 1.0
    else:
        stayed, scale = _dependents(sites, images, falling, rising), len(weighed.changed) / len(images)
    had, kept = (corpus["udeprel"].take(rows).counts() for rows in (before, stayed))
    stay = sorted(label for label, count in had.items() if kept.get(label, 0) * scale >= count / 2)
    move = sorted(had.keys() - stay)
    if not move:
        return {}
    mostly_stay = sum(had[label] for label in stay) > len(before) / 2
    where = {"where": {"udeprel": move if mostly_stay else {"not": stay}}} if stay else {}
    return {"move": {"from": "head", "to": "word"} | where}


def _dependents(sites: Sites, rows: Ints, role: str, apart_from: str) -> Ints:
    parent = sites.corpus.table.parent
    found = np.isin(parent, sites.roles[role][rows])
    found[sites.roles[apart_from][rows]] = False
    return found.nonzero()[0]


def _reattach(
    rule: Draft, old: str, geometry: dict[str, str], context: dict[str, list[str]]
) -> dict[str, str]:
    lowering = old == "upper"
    names = {"word": "word"} | (
        {"upper": "head", "lower": "sibling"} if lowering else {"lower": "head", "upper": "grandparent"}
    )
    upper, lower = names["upper"], names["lower"]
    label = context.pop("word.udeprel")[0]
    rule.match = {"word": {"udeprel": label, "head": "head"}, upper: {}, lower: {"head": upper}}
    order = geometry["order"].split()
    _place(rule, "word", upper, "before" if order.index("word") < order.index("upper") else "after", None)
    side = "before" if order.index("lower") < order.index("word") else "after"
    _place(rule, lower, "word", side, geometry.get("adjacent"))
    if order[1] != "word":
        _place(rule, upper, lower, "before" if order.index("upper") < order.index("lower") else "after", None)
    goal = lower if lowering else upper
    rule.edits = {"set": {"word": {"head": goal}}}
    kinds = " or ".join(context.get("lower.udeprel", [])[:2])
    rule.name = f"{label} to {kinds or 'sibling'}" if lowering else f"{label} up from {kinds or 'head'}"
    rule.action = f"Attach {label} to its {goal}"
    rule.old, rule.new = ("the higher attachment", "the lower attachment")[:: 1 if lowering else -1]
    return names


def _choose_sibling(rule: Draft, old: str, geometry: dict[str, str]) -> None:
    upper, lower = ("head", "sibling") if old == "upper" else ("grandparent", "head")
    conditions = rule.match[lower]
    side = "before" if "word" in (conditions.get("before"), conditions.get("just_before")) else "after"
    between = {"head": upper, side: "word", "after" if side == "before" else "before": lower}
    plain = old == "upper" and conditions.keys() == {"head", side}
    if old == "upper" and side in conditions:
        conditions[f"nearest_{side}"] = conditions.pop(side)
    if geometry.get("closest") == "yes" and not plain:
        rule.without.append({"between": between})
    elif geometry.get("closest") == "no":
        rule.match["between"] = between
    if "closest" in geometry:
        rule.conditions.append(
            f"{'no' if geometry['closest'] == 'yes' else 'a'} dependent of the {upper} lies between"
        )
