"""The thresholds of auditing. Those of `ReportSettings` apply to drift."""

from dataclasses import dataclass

from harmonize.detection.settings import ReportSettings


@dataclass(frozen=True)
class AuditSettings(ReportSettings):
    enough_words: int = 5_000
    """In a smaller treebank most words have no like case, so finding nothing says little."""

    # Weighing the like cases (votes.py, weighing.py, parsing.py)
    rival_share: float = 0.1
    """An outcome is weighed against the annotated one only if this share of some like cases has it."""
    fitted_sites: int = 20_000
    """The weights are fitted on at most this many sites: hundreds for each weight."""
    plain_sites: int = 5_000
    """And on at most this many without a rival, which are much alike."""
    even_weights: float = 5
    """How firmly the weights start out equal. It takes some dozens of sites to move them."""
    folds: int = 3
    """Parsers to train, each without a part of the sentences; 0 for none. More cost time and gain little."""

    # Ranking (doubts.py, scores.py). The weights are rounded from one fit; see docs/methods.md.
    min_score: float = 8
    """Below this, most suspects are rare constructions and no errors."""
    min_reason: float = 2 / 3
    """The share of the like cases in a reason that must have the proposal, or it would not convince."""
    prior_sites: float = 20
    """An outcome's own record of being overruled counts more than its column's from this many sites on."""
    odds_weight: float = 0.4
    """The score of one nat, for the terms that are log odds."""
    same_word: float = 4
    """Added as far as the word itself has the proposal elsewhere, and again if that is a missing feature."""
    known_lemma: float = 4
    """Added if other forms have the proposed lemma, and taken off if they have the present one."""
    meant_feature: float = 2
    """Taken off where a feature would change or go. It is often there for a meaning that no cell shows."""
    in_name: float = 1.5
    """Taken off for names, their dependents, foreign words and symbols."""

    # Words with two analyses (two_analyses.py)
    min_each_way: int = 3
    """Cases of each analysis. Fewer are slips, or chance."""
    rare_side: float = 0.2
    """An analysis with less than this share of a word's cases is rare, and its cases are slips."""
    unexplained: float = 0.7
    """For each case of the smaller side, this many must be ones that their context gets wrong."""
    split_score: float = 10
    """It ranks such a word among the clear slips: it has errors for sure, if not always on the rarer side."""

    # Drift (drift.py)
    drift_window: int = 7
    """A run of cases goes on while most of this many agree, so that a slip does not end it."""
    drift_purity: float = 0.9
    """The share of the cases that must follow their own side's convention, inside a part and outside."""
    drift_parts: int = 8
    """The most parts that are compared with the rest. Each costs a run of `detect`'s finder."""
