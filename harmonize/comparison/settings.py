"""The engine's thresholds. Each policy extends them with its own, and its results carry them all."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    sample_words: int = 250_000
    """A larger treebank is searched through a sample of this size, which bounds time and memory."""

    # Like cases (likeness.py)
    prior: float = 2
    """A cell's counts are blended with this many imagined sites that behave as such cells usually do."""
    avoided: float = 0.2
    """A group avoids an outcome if it has at most this part of the other's share: annotators do slip."""
    clear_change: float = 0.5
    """How clearly, from 0 to 1, like cases must show another outcome: more likely than not."""
    clear_agreement: float = 0.3
    """How clearly they must show the same outcome. It is less, since leaving a word alone is safe."""
    vanished: float = 2
    """A cell that is over this many times rarer in the target holds other constructions there."""
    word_agreement: float = 0.7
    """A word's lemma or feature is expected only if this share of its like cases have that one value."""
    large_cell_discount: float = 0.03
    """Of clarity, for each e-fold of a cell's size. Of two clear cells, the smaller is more alike."""

    # Contexts (contexts.py)
    min_sites: int = 4
    """The fewest sites that make a convention. Annotators repeat a slip two or three times."""
    purity: float = 0.9
    """The share of a context's evidence that must confirm the change."""
    exception: float = 0.7
    """A part of a pure context gets a condition of its own only if its purity is below this."""
    max_conditions: int = 4
    """More conditions than this are hard to read, and usually fit by chance."""
    max_listed: int = 20
    """The most values in one condition. Longer lists of words belong in a table."""
    condition_cost: float = 2
    """In nats: what a condition on the word's own tag or label must explain. Others cost more."""
    min_words: int = 4
    """It takes this many different words to vouch for a kind of word, or for an ending."""
    third_outcome: float = 0.5
    """What a site weighs against a change if its like cases have neither the old nor the new outcome."""

    # Genre and chance (controls.py)
    evidence: float = 25
    """The least G statistic. It is p = 6e-7, as a pair of treebanks offers some 100,000 contexts."""
    ending_evidence: float = 50
    """The same for a context that names endings. Some ending fits any handful of words."""
    cell_cost: float = 4
    """What each disagreeing cell takes off the evidence, since it was picked from many."""
    mixed_cost: float = 100
    """The same, times the share of the source's like cases that have the new outcome already."""
    twin_evidence: float = 3
    """A site of a shared sentence counts this many times: no difference in text can explain it."""
    min_stretches: int = 3
    """Of 12, on each side. One document's habit is no convention."""
    genre_factor: float = 4
    """Genre can make a kind of site this many times rarer, but not absent."""
    unmatched: float = 0.3
    """The share of the sites that may have dependents or neighbours unlike those of the target's cases."""
    min_expected: float = 8
    """A kind of site is missing from the target only if this many were expected there."""
    min_confirmed: float = 0.25
    """The share of a context's sites that must have like cases in the target, to speak for the rest."""
    min_arrived: float = 0.5
    """The share of the changed words that must turn up in the target with the new outcome."""
