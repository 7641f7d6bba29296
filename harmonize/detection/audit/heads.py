"""Which word is a word's head. The outcome is a way to it that other words can share: "the next NOUN"."""

from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choices.label import LabelChoice
from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.sites import Outcomes, Sites
from harmonize.detection.audit.parsing import Opinion
from harmonize.detection.audit.questions import NEIGHBOURS, Question, SameLabel
from harmonize.detection.audit.votes import Counts
from harmonize.treebank.arrays import Bools, Floats, Ints, group

HEAD_ATTRIBUTES = ("upos", "xpos", "deprel", "lemma")  # by which some heads suit a label better than others
_ORDINALS = {1: "nearest", 2: "second", 3: "third"}


class Way(NamedTuple):
    tag: int  # the code of the head's UPOS
    steps: int  # which word with that tag: 1 is the nearest after the word, and -1 the nearest before it


class HeadQuestion(Question):
    """The word keeps its label, so a new head is one that the label suits."""

    column = field = "head"
    same_mistake = ("word.lowercase", "word.deprel", "head.lowercase")
    surroundings = NEIGHBOURS
    drifts_in = (("word.udeprel", "word.upos"),)

    def __init__(self, corpus: Corpus, parser: Opinion | None) -> None:
        self.corpus, self._parser = corpus, parser
        self._tags = corpus["upos"].codes[:NO_WORD].astype(np.int64)
        self._by_tag = np.sort(self._tags * len(corpus) + np.arange(len(corpus)))  # the rows, tag by tag
        words = LabelChoice().sites(corpus).words
        heads = corpus.table.parent[words]
        tags, is_ahead = self._tags[heads], heads > words
        steps = self._by_tag.searchsorted(tags * len(corpus) + heads) - self._start(words, tags, is_ahead)
        codes, samples = group(tags, abs(steps), is_ahead)
        self._ways = np.array([tags[samples], steps[samples]])
        word, same_word = ("word.deprel", "word.upos"), ("word.deprel", "word.lowercase")
        likenesses = [
            word,
            (*word, "word.dependents"),
            (*word, "previous.upos", "next.upos"),
            (*word, "word.ahead"),
            (*word, "word.behind"),
            (*word, "next.upos", "next.ahead"),
            (*word, "next.upos", "next.deprel"),
            (*word, "previous.upos", "previous.deprel"),
            same_word,
            (*same_word, "next.lowercase"),
            (*same_word, "previous.lowercase"),
        ]
        outcomes = Outcomes(codes, [Way(*way) for way in self._ways.T.tolist()])
        super().__init__(Sites(corpus, words, outcomes), likenesses)
        own = words[self.audited]
        self._same_label = SameLabel(corpus)
        self._governed = {
            name: Counts(self._arcs(own, heads[self.audited]), corpus[name].codes[heads[self.audited]])
            for name in HEAD_ATTRIBUTES
        }

    def _start(self, words: Ints, tags: Ints, is_ahead: Bools) -> Ints:
        """The place in `_by_tag` from which the steps are counted."""
        return self._by_tag.searchsorted(tags * len(self.corpus) + words + is_ahead) - is_ahead

    def _arcs(self, words: Ints, heads: Ints) -> Ints:
        """A number for each label and side."""
        return 2 * self.corpus["deprel"].codes[words].astype(int) + (heads > words)

    def heads(self, sites: Ints, outcomes: Ints) -> Ints:
        """The row that each way leads to, or `NO_WORD` if it leaves the sentence."""
        words, (tags, steps) = self.sites.words[sites], self._ways[:, outcomes]
        places = self._start(words, tags, steps > 0) + steps
        found_tags, rows = np.divmod(self._by_tag.take(places, mode="clip"), len(self.corpus))
        sentence = self.corpus.table.sentence
        exists = (places >= 0) & (places < len(self._by_tag)) & (found_tags == tags)
        return np.where(exists & (sentence[rows] == sentence[words]), rows, NO_WORD)

    def is_possible(self, sites: Ints, outcomes: Ints) -> Bools:
        """Not if the new head is below the word."""
        words, above = self.sites.words[sites], self.heads(sites, outcomes)
        possible = above != NO_WORD
        climbing = possible.nonzero()[0]
        while len(climbing):
            above[climbing] = self.corpus.table.parent[above[climbing]]
            possible[climbing] = above[climbing] != words[climbing]
            climbing = climbing[possible[climbing] & (above[climbing] != NO_WORD)]
        return possible

    def hints(self, sites: Ints, outcomes: Ints) -> list[Any]:
        words, heads = self.sites.words[sites], self.heads(sites, outcomes)
        return [
            -np.log(abs(heads - words)),
            self._same_label.hint(words, heads, self.corpus["deprel"].codes[words]),
            *(self._suitability(name, words, heads) for name in HEAD_ATTRIBUTES),
            *(self._parser.hints(words, heads) if self._parser else ()),
        ]

    def _suitability(self, attribute: str, words: Ints, heads: Ints) -> Floats:
        """The log of how often a word with the head's attribute has another such dependent."""
        values = self.corpus[attribute].codes[heads]
        is_own = heads == self.corpus.table.parent[words]
        others = self._governed[attribute].of(self._arcs(words, heads), values) - is_own
        like_heads = self.corpus.counts(attribute)[0, values]
        return np.log((others + 0.1) / (like_heads + 5))  # an unseen head has one in fifty

    def values(self, sites: Ints, outcomes: Ints) -> list[str]:
        return list(map(str, self.corpus.table.ids(self.heads(sites, outcomes)).tolist()))

    def describe(self, outcome: int, form: str = "") -> str:
        tag, steps = self.sites.outcomes.values[outcome]
        which = _ORDINALS.get(abs(steps), f"{abs(steps)}th")
        side = "after" if steps > 0 else "before"
        return f"attach to the {which} {self.corpus['upos'].values[tag]} {side} them"

    def parser_agrees(self, sites: Ints, outcomes: Ints) -> Bools:
        if not self._parser:
            return super().parser_agrees(sites, outcomes)
        return self._parser.chosen[self.sites.words[sites]] == self.heads(sites, outcomes)
