"""The kinds of choice that the learner compares: label, tag, direction of an arc, height of attachment.

A view lists its sites in both treebanks, and the combinations of features that may form a context.
Every feature is one that the view's own edit leaves unchanged, so a context means the same on both sides.
"""

import numpy as np

from harmonize.induction.corpus import YES_NO, Corpus
from harmonize.induction.sites import OTHER, Sites, Template, joined, or_other
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.column import Column
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK

MAX_SIBLING_STEPS = 5
SIDES = ["before", "after"]
ORDERS = [  # indexed by: word after upper, word after lower, upper after lower
    "word upper lower",
    "word lower upper",
    "",
    "lower word upper",
    "upper word lower",
    "",
    "upper lower word",
    "lower upper word",
]


class View:
    core: Template  # the features that best tell constructions apart
    fixed: Template = ()  # features that every context has
    followed: Template = ("word",)  # roles whose words must turn up in the target with the new outcome
    must_arrive = 0.35  # the least share of them that must
    weight = 1.0  # how much a changed site counts when rules are ranked
    keeps_tree = False
    renames = False  # the outcome is one label, which the target may simply call by another name
    subtypes = False

    def sites(self, corpus: Corpus) -> Sites:
        raise NotImplementedError

    def outcome_in_twin(self, sites: Sites) -> Column:
        raise NotImplementedError

    def templates(self, corpus: Corpus) -> list[Template]:
        raise NotImplementedError

    def allows(self, old: str, new: str) -> bool:
        return new not in (old, OTHER)

    def dependent(self, outcome: str) -> str:
        """The role whose annotation the outcome is."""
        return "word"


def _combine(fixed: Template, bases: list[Template], lasts: list[str]) -> list[Template]:
    longer = [(*base, last) for base in bases for last in lasts if last not in (*fixed, *base)]
    return [(*fixed, *template) for template in [(), *longer]]


def _sites(corpus: Corpus, roles: dict[str, Ints], geometry: dict[str, Column], outcome: Column) -> Sites:
    rows = next(iter(roles.values()))
    return Sites(corpus, roles, geometry, outcome, corpus.side[rows], corpus.fold[rows])


def _flag(values: Ints, names: list[str] = YES_NO) -> Column:
    return Column(values.astype(np.int8), names)


class WordView(View):
    """A word's label, its tag, or both."""

    keeps_tree = True

    def __init__(self, *fields: str, weight: float = 1.0, must_arrive: float = View.must_arrive) -> None:
        self.fields, self.weight, self.must_arrive = fields, weight, must_arrive
        self.core = ("side", "head.upos", *(["word.upos"] if "upos" not in fields else []))
        self.renames, self.subtypes = len(fields) == 1, fields == ("deprel",)
        self.fixed = ("word.udeprel",) if self.subtypes else ()

    def sites(self, corpus: Corpus) -> Sites:
        parent = corpus.table.parent
        words = np.arange(len(parent)) if self.fields == ("upos",) else (parent != ROOT).nonzero()[0]
        heads = np.where(parent[words] == ROOT, words, parent[words])
        geometry = {"side": _flag(words > heads, SIDES), "adjacent": _flag(abs(words - heads) == 1)}
        tags, has_next = corpus["upos"], (corpus.next_tag[words] > 0) & (words + 1 != heads)
        following = np.where(has_next, tags.codes.take(words + 1, mode="clip"), len(tags.values))
        geometry["next.upos"] = Column(following, [*tags.values, BLANK])
        return _sites(corpus, {"word": words, "head": heads}, geometry, self._outcome(corpus, words))

    def _outcome(self, corpus: Corpus, words: Ints) -> Column:
        columns = [corpus[name].take(words) for name in self.fields]
        return columns[0] if len(columns) == 1 else joined(*columns)

    def outcome_in_twin(self, sites: Sites) -> Column:
        corpus = sites.corpus
        word, head = (corpus.twin[sites.roles[role]] for role in ("word", "head"))
        there = self._outcome(corpus, word)
        same = sites.outcome.equals(there)
        return or_other(there, same | (corpus.table.parent[word] == head) | (self.fields == ("upos",)))

    def templates(self, corpus: Corpus) -> list[Template]:
        own = [f"word.{name}" for name in corpus.lexical]
        if self.fields == ("upos",):
            return _combine((), [(), ("word.udeprel",)], [*own, "word.udeprel"])
        if "upos" in self.fields:
            bases: list[Template] = [(), ("side",), ("side", "adjacent")]
            lasts = [*own, "side", "adjacent", "head.upos", "head.suffix"]
            return [*_combine((), bases, lasts), ("word.form", "next.upos")]
        around = ["word.upos", "side", "adjacent", "head.upos", "head.udeprel", "head.suffix", "head.form"]
        around += [f"word.has.{kind}" for kind in corpus.dependent_kinds]
        bases = [(), ("word.upos",), ("word.upos", "side"), ("word.upos", "side", "head.upos")]
        if self.fixed:
            return _combine(self.fixed, bases[:2], own + around)
        return [*_combine((), bases, own + around), ("word.form", "next.upos")]

    def allows(self, old: str, new: str) -> bool:
        return new != OTHER and all(map(str.__ne__, old.split("\t"), new.split("\t")))


class ArcView(View):
    """Which of two linked words is the head. With ``keep_labels``, each word keeps its own label."""

    core = ("left.upos", "right.upos", "adjacent")
    followed = ("left", "right")
    weight = 2.0

    def __init__(self, *, keep_labels: bool) -> None:
        self.keep_labels = keep_labels
        self.fixed = ("left.udeprel", "right.udeprel") if keep_labels else ()

    def sites(self, corpus: Corpus) -> Sites:
        words = (corpus.table.parent != ROOT).nonzero()[0]
        heads = corpus.table.parent[words]
        left, right = np.minimum(words, heads), np.maximum(words, heads)
        geometry = {"adjacent": _flag(right - left == 1)}
        return _sites(corpus, {"left": left, "right": right}, geometry, self._outcome(corpus, left, right))

    def _outcome(self, corpus: Corpus, left: Ints, right: Ints) -> Column:
        rightward = corpus.table.parent[right] == left
        dependent = _flag(rightward, ["left", "right"])
        labels = corpus["udeprel"].take(np.where(rightward, right, left))
        return dependent if self.keep_labels else joined(dependent, labels)

    def outcome_in_twin(self, sites: Sites) -> Column:
        corpus, parent = sites.corpus, sites.corpus.table.parent
        left, right = (corpus.twin[sites.roles[role]] for role in ("left", "right"))
        return or_other(self._outcome(corpus, left, right), (parent[left] == right) | (parent[right] == left))

    def templates(self, corpus: Corpus) -> list[Template]:
        shown = [name for name in corpus.lexical if name in ("form", "lemma", "suffix", "xpos")]
        lasts = [f"{role}.{name}" for role in ("left", "right") for name in ("upos", *shown)] + ["adjacent"]
        bases: list[Template] = [(), ("left.upos",), ("right.upos",), ("left.upos", "right.upos")]
        return _combine(self.fixed, bases[:1] if self.keep_labels else bases, lasts)

    def allows(self, old: str, new: str) -> bool:
        return new != OTHER and self.dependent(old) != self.dependent(new)

    def dependent(self, outcome: str) -> str:
        return outcome.partition("\t")[0]


class AttachmentView(View):
    """Whether a word attaches to ``upper`` or to ``lower``, which is a dependent of ``upper``."""

    core = ("lower.udeprel", "closest", "adjacent")
    fixed = ("word.udeprel", "order")

    def sites(self, corpus: Corpus) -> Sites:
        parent = corpus.table.parent
        words = (parent != ROOT).nonzero()[0]
        words = words[parent[words].argsort(kind="stable")]
        low = words[parent[parent[words]] != ROOT]
        high, sibling = self._siblings(corpus, words)
        word, lower = np.concatenate((high, low)), np.concatenate((sibling, parent[low]))
        upper = parent[lower]
        places = parent[words] * len(parent) + words
        first, last = (upper * len(parent) + pick(word, lower) for pick in (np.minimum, np.maximum))
        geometry = {
            "order": _flag((word > upper) * 4 + (word > lower) * 2 + (upper > lower), ORDERS),
            "adjacent": _flag(abs(word - lower) == 1),
            "closest": _flag(
                np.append(places, len(parent) ** 2)[places.searchsorted(first, "right")] >= last
            ),
        }
        outcome = _flag(parent[word] == lower, ["upper", "lower"])
        return _sites(corpus, {"word": word, "upper": upper, "lower": lower}, geometry, outcome)

    def _siblings(self, corpus: Corpus, words: Ints) -> tuple[Ints, Ints]:
        """Each word with its nearest sibling of each relation, on either side."""
        parent, pairs = corpus.table.parent, []
        for step in range(1, MAX_SIBLING_STEPS + 1):
            same = parent[words[:-step]] == parent[words[step:]]
            pairs += [(words[:-step][same], words[step:][same]), (words[step:][same], words[:-step][same])]
        word, sibling = np.concatenate(pairs, axis=1)
        kinds, samples = group(word, word > sibling, corpus["udeprel"].codes[sibling])
        nearest = np.full(len(samples), len(word))
        np.minimum.at(nearest, kinds, np.arange(len(word)))
        return word[nearest], sibling[nearest]

    def outcome_in_twin(self, sites: Sites) -> Column:
        word, upper, lower = (sites.corpus.twin[sites.roles[role]] for role in ("word", "upper", "lower"))
        head = sites.corpus.table.parent[word]
        return or_other(_flag(head == lower, ["upper", "lower"]), (head == upper) | (head == lower))

    def templates(self, corpus: Corpus) -> list[Template]:
        extras = ["closest", "adjacent", "word.upos", "word.form", "lower.upos", "upper.upos"]
        templates = [("lower.udeprel",), ("closest",), ("adjacent",), ("word.form", "closest")]
        templates += [(extra, "lower.udeprel") for extra in extras] + [("closest", "lower.upos")]
        return [(*self.fixed, *template) for template in templates]


VIEWS: tuple[View, ...] = (
    WordView("udeprel"),
    WordView("upos", weight=0.3, must_arrive=0.6),
    WordView("upos", "udeprel", weight=1.3, must_arrive=0.55),
    WordView("deprel", weight=0.2),
    ArcView(keep_labels=False),
    ArcView(keep_labels=True),
    AttachmentView(),
)
