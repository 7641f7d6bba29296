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
