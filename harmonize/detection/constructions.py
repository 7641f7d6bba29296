"""Merge all views of one phenomenon into one finding."""

from dataclasses import dataclass, field

import numpy as np

from harmonize.detection.contexts import NO_ARC, Words
from harmonize.detection.disputes import Dispute, find_disputes, survives
from harmonize.detection.language import Language
from harmonize.treebank.arrays import Ints

MIN_OVERLAP = 0.4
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
        large = [name for names, size in sizes.items() if size >= self.members[0][0].size / 3 for name in names]
        return list(dict.fromkeys(large))[:MAX_NAMED]


def find_phenomena(language: Language) -> list[Phenomenon]:
    words = Words(language)
    owner = np.zeros(len(language.table), np.int32)
    return [each for pair, disputes in find_disputes(words).items() for each in _merge(pair, disputes, owner)]


def _merge(pair: tuple[int, int], disputes: list[Dispute], owner: Ints) -> list[Phenomenon]:
    """Largest first. A context joins the finding that holds its words, or one with the same issue."""
    found: list[Phenomenon] = []
    by_issue: dict[tuple[str, ...], int] = {}
    for dispute in sorted(disputes, key=lambda d: -d.size * (1 if d.two_sided else 0.7)):
        sides = dispute.disputed if dispute.two_sided else dispute.disputed[:1]
        shares = np.array([np.bincount(owner[rows], minlength=len(found) + 1) / len(rows) for rows in sides])
        overlap = shares.min(axis=0)
        overlap[0] = 0
        if (shares[:, 0].max() < 0.2 and overlap.max() < MIN_OVERLAP) or not survives(dispute):
            continue
        issue = _issue(dispute)
        number = int(overlap.argmax()) if overlap.max() >= MIN_OVERLAP else by_issue.get(issue.key, 0)
        if not number:
            found.append(Phenomenon(pair, []))
            number = by_issue[issue.key] = len(found)
        found[number - 1].members.append((dispute, issue))
        rows = np.concatenate(sides)
        owner[rows[owner[rows] == 0]] = number
    for each in found:
        parts = [rows for d, _ in each.members for rows in (d.disputed if d.two_sided else d.disputed[:1])]
        each.rows = np.unique(np.concatenate(parts))
        owner[each.rows] = 0
    return found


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
