"""The engine's thresholds. Each policy extends them with its own, and its results carry them all.

`python -m benchmarks.thresholds` shows what each one changes. Where a step only asks for a majority, it says
1 / 2 and has no setting.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    sample_words: int = 250_000
    """A larger treebank is searched through a sample of this size, which bounds time and memory."""

    # The measures that all steps share
    purity: float = 0.9
    """Nearly all: the share of some cases that must agree, as in a context. The rest may be slips."""
    avoided: float = 0.2
    """Hardly any: a group avoids an outcome if it has at most this part of the other's share."""
    fair_part: float = 0.25
    """Enough of some cases to speak for the rest, such as those that have like cases in the target."""
    min_sites: int = 4
    """The fewest sites, or different words, that make a convention. Annotators repeat a slip a few times."""
    several: int = 3
    """More than a coincidence: of the 12 stretches of a text, or of the words that differ in one way."""
    as_often: float = 2
    """Two samples of like text have a word's uses at rates within this factor."""
    genre_factor: float = 4
    """Genre can make a kind of site this many times rarer, but not absent."""

    # Like cases (cells.py, likeness.py)
    prior: float = 2
    """A cell's counts are blended with this many imagined sites that behave as such cells usually do."""
    clear_change: float = 0.5
    """How clearly, from 0 to 1, like cases must show another outcome: more likely than not."""
    clear_agreement: float = 0.3
    """How clearly they must show the same outcome. It is less, since leaving a word alone is safe."""
    word_agreement: float = 0.7
    """A word's lemma or feature is expected only if this share of its like cases have that one value."""
    mixed_power: float = 3
    """A share that should be whole counts to this power: half of it counts an eighth."""
    large_cell_discount: float = 0.03
    """Of clarity, for each e-fold of a cell's size. Of two clear cells, the smaller is more alike."""

    # Contexts (contexts.py, conditions.py)
    exception: float = 0.7
    """A part of a pure context gets a condition of its own only if its purity is below this."""
    max_conditions: int = 4
    """More conditions than this are hard to read, and usually fit by chance."""
    max_listed: int = 20
    """The most values in one condition. Longer lists of words belong in a table."""
    condition_cost: float = 2
    """In nats: what a condition on the word's own tag or label must explain. Others cost more."""
    third_outcome: float = 0.5
    """What a site weighs against a change if its like cases have neither the old nor the new outcome."""

    # Chance (significance.py, word_lists.py)
    evidence: float = 25
    """The least G statistic. It is p = 6e-7, as a pair of treebanks offers some 100,000 contexts."""
    ending_evidence: float = 50
    """The same for a context that names endings. Some ending fits any handful of words."""
    picking_cost: float = 4
    """What each disagreeing cell, and each word that a context names, takes off it: it is one of many."""
    mixed_cost: float = 100
    """The same, times the share of the source's like cases that have the new outcome already."""
    twin_evidence: float = 3
    """A site of a shared sentence counts this many times: no difference in text can explain it."""
    chance_word: float = 10
    """The G statistic that some word of a large vocabulary reaches by chance."""
    sure_word: float = 15
    """What a listed word needs by itself where others differ in the opposite way."""

    # Genre (resemblance.py, arrival.py)
    unmatched: float = 0.3
    """The share of the sites that may have dependents unlike those of the target's cases."""
    matched_neighbours: float = 0.4
    """The share whose neighbours' tags must be matched. With 17 tags, any two places have some in common."""
    same_scheme: float = 0.6
    """Two groups annotate a feature alike if its values' shares overlap by more than this."""
    min_expected: float = 8
    """A kind of site is missing from the target only if this many were expected there."""
    most_credited: float = 2
    """Times its expected arrivals in the target, so that one word's surplus cannot make up for the others."""
    min_shown: float = 0.35
    """Of the new outcomes that a change predicts in the target. With fewer, its words went elsewhere."""

    @property
    def slips(self) -> float:
        """The share of exceptions that a pure context may have."""
        return 1 - self.purity

    @property
    def negligible(self) -> float:
        """A share too small to be worth a condition."""
        return self.slips / 2
