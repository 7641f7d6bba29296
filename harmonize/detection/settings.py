"""The thresholds of reporting."""

from dataclasses import dataclass

from harmonize.comparison.settings import Settings


@dataclass(frozen=True)
class ReportSettings(Settings):
    exception: float = 0
    """A finding counts its exceptions, and does not spell them out."""
    max_conditions: int = 3
    same_words: float = 0.7
    """Two descriptions are of one disagreement if they share this part of their words."""
    same_values: float = 0.3
    """Two treebanks fill a column alike if its values overlap this much."""
    same_forms: float = 0.1
    """The same for forms. It is less, since forms vary with the topic too."""
    one_sided_evidence: float = 75
    """The least G statistic where only one side is in dispute, which is a sign that genre can give too."""
