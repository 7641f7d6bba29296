"""Merge all views of one phenomenon into one finding."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from harmonize.detection.contexts import NO_ARC, Words
from harmonize.detection.controls import survives
from harmonize.detection.disputes import Dispute, find_disputes
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints, distinct

MIN_OVERLAP = 0.4
MIN_NEW = 0.1  # a context whose words are all in findings already adds nothing
MAX_LACKING = 0.2
MAX_NAMED = 4


@dataclass(frozen=True)
class Issue:
    """What is in dispute: for the first and the second treebank, in the language's order."""

    kind: str  # label, tag, direction or attachment
    relations: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return (self.kind, *(self.tags if self.kind == "tag" else self.relations))


@dataclass(eq=False)
class Phenomenon:
    pair: tuple[int, int]
    members: list[tuple[Dispute, Issue]]
    rows: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # the disputed words in both treebanks

    def named(self, attribute: str) -> list[str]:
        """The relations or tags of the lead view, then those of other views that are nearly as large."""
        sizes: dict[tuple[str, ...], int] = {}
        for dispute, issue in self.members:
            names = getattr(issue, attribute)
            sizes[names] = sizes.get(names, 0) + dispute.size
        large = [
            name for names, size in sizes.items() if size >= self.members[0][0].size / 3 for name in names
        ]
        return list(dict.fromkeys(large))[:MAX_NAMED]


def find_phenomena(language: Language) -> list[Phenomenon]:
    words = Words(language)
    owner = np.zeros(len(language.table), np.int32)
    return [each for pair, disputes in find_disputes(words).items() for each in _merge(pair, disputes, owner)]


def _merge(pair: tuple[int, int], disputes: list[Dispute], owner: Ints) -> list[Phenomenon]:
    """Largest first. A context joins the finding that holds its words, or one with the same issue."""
    found: list[Phenomenon] = []
    by_key: dict[object, int] = {}
    for dispute in sorted(disputes, key=lambda d: -d.size * (1 if d.two_sided else 0.7)):
        sides = dispute.disputed if dispute.two_sided else dispute.disputed[:1]
        shares = np.array(
            [np.bincount(owner.take(rows), minlength=len(found) + 1) / len(rows) for rows in sides]
        )
        overlap = shares.min(axis=0)
        overlap[0] = 0
        if shares[:, 0].max() < MIN_NEW or not survives(dispute):
            continue
        issue = _issue(dispute)
        keys = [issue.key, *_lacking(dispute, issue)]
        known = (
            [int(overlap.argmax())]
            if overlap.max() >= MIN_OVERLAP
            else [by_key[k] for k in keys if k in by_key]
        )
        if not known:
            found.append(Phenomenon(pair, []))
            by_key |= dict.fromkeys(keys, len(found))
        number = known[0] if known else len(found)
        found[number - 1].members.append((dispute, issue))
        rows = np.concatenate(dispute.disputed)
        owner[rows[owner[rows] == 0]] = number
    for each in found:
        each.rows = distinct(
            np.concatenate([rows for dispute, _ in each.members for rows in dispute.disputed])
        )
        owner[each.rows] = 0
    return found


def _lacking(dispute: Dispute, issue: Issue) -> Iterator[tuple[int, int, int]]:
    """A tag and label that the other treebank all but lacks: its several stand-ins are one phenomenon."""
    words = dispute.words
    for side, offset in enumerate(
        (dispute.offsets[0], dispute.offsets[-1]) if issue.kind in ("label", "direction") else ()
    ):
        tag, relation = (
            int(np.bincount(words.at(n, dispute.sites[side] + offset)).argmax()) for n in ("upos", "relation")
        )
        own, other = (words.rates[dispute.banks[each], tag, relation] for each in (side, 1 - side))
        if other <= MAX_LACKING * own:
            yield dispute.banks[side], tag, relation


def _usual(words: Words, name: str, rows: Ints) -> str | None:
    counts = np.bincount(words.at(name, rows))
    return words.values(name)[counts.argmax()] if counts.max() > len(rows) / 2 else None


def _issue(dispute: Dispute) -> Issue:
    words, step = dispute.words, 1 if dispute.banks[0] < dispute.banks[1] else -1
    outcomes, sites = dispute.outcomes[::step], dispute.sites[::step]

    def differing(name: str) -> tuple[str, ...]:
        a, b = (_usual(words, name, rows + dispute.offsets[0]) for rows in sites)
        return (a, b) if a and b and a != b and dispute.two_sided else ()

    if dispute.view.outcome == "upos":
        return Issue("tag", differing("relation"), tuple(words.values("upos")[code] for code in outcomes))
    relations = words.values("relation")
    if dispute.view.outcome == "relation":
        return Issue("label", tuple(relations[code] for code in outcomes), differing("upos"))
    labels = tuple(relations[(code - 1) // 2] for code in outcomes if code != NO_ARC)
    if len(labels) == 1:
        return Issue("attachment", tuple(dict.fromkeys((*differing("relation"), *labels))), differing("upos"))
    kind = "label" if len(dispute.offsets) == 1 else "direction"
    return Issue(kind, tuple(dict.fromkeys(labels)), differing("upos"))
