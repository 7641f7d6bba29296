"""The thresholds of repairing."""

from dataclasses import dataclass

from harmonize.comparison.disputes import Dispute
from harmonize.comparison.settings import Settings


@dataclass(frozen=True)
class RepairSettings(Settings):
    rounds: int = 4
    """Of one stage. A rule often uncovers another; after this many rounds only crumbs are left."""
    passes: int = 3
    """Over all the stages, where treebanks vote. A later stage's repair can uncover an earlier one's."""
    uniform: float = 0.85
    """The target treats some words alike if it gives this share of their like cases one outcome."""
    divided_evidence: float = 150
    """The least G statistic where it does not. Its mix of constructions may then be another than ours."""
    reversal_evidence: float = 38
    """The same for reversing an arc, which moves dependents too. Wrong reversals had up to 37."""
    max_rules: int | None = None
    """The user's limit on the number of rules."""
    only_valid: bool = False
    """The user's wish to leave out what the validator refuses, even where the target does it."""


def settings_of(dispute: Dispute) -> RepairSettings:
    """For the steps that only see a learner's disputes."""
    assert isinstance(dispute.settings, RepairSettings)
    return dispute.settings
