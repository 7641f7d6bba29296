"""What `detect` returns."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from harmonize.detection.findings import Finding
from harmonize.detection.inventories import Gap
from harmonize.detection.mbd import MbdRow
from harmonize.detection.settings import ReportSettings
from harmonize.detection.theta import ThetaPair, ThetaSettings
from harmonize.results import Row, Shown
from harmonize.treebank.arrays import Ints

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("constructions", "mbd", "theta", "inventories")


@dataclass
class Detection(Shown):
    """Each method's results, strongest first."""

    methods: tuple[str, ...]
    constructions: list[Finding] = field(default_factory=list)
    mbd: list[MbdRow] = field(default_factory=list)
    theta: list[ThetaPair] = field(default_factory=list)
    inventories: list[Gap] = field(default_factory=list)
    treebanks: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    paths: dict[str, list[str]] = field(default_factory=dict)  # each treebank's files
    # For baselines: the options that were given, and the hashes of fingerprints.py. These are by treebank,
    # for all its sentences and, by finding, for those of its cases.
    options: Row = field(default_factory=dict)
    sentence_hashes: dict[str, Ints] = field(default_factory=dict, repr=False, compare=False)
    finding_hashes: dict[str, dict[str, Ints]] = field(default_factory=dict, repr=False, compare=False)
    settings: ReportSettings = field(default_factory=ReportSettings)
    theta_settings: ThetaSettings = field(default_factory=ThetaSettings)

    def extend(self, other: "Detection") -> None:
        """Take in the results for another language."""
        for name in (*METHODS, "treebanks", "notes"):
            getattr(self, name).extend(getattr(other, name))
        for name in ("paths", "sentence_hashes", "finding_hashes"):
            getattr(self, name).update(getattr(other, name))

    def rank(self) -> None:
        self.constructions.sort(key=lambda finding: -finding.words)
        self.mbd.sort(key=lambda row: (-row.mbd, row.language, row.relation))
        self.theta.sort(key=lambda pair: -pair.theta)
        self.inventories.sort(key=lambda gap: (-gap.words, gap.item))

    def rows(self, method: str) -> list[Row]:
        return [asdict(item) for item in getattr(self, method)]

    def to_dict(self) -> Row:
        return {method: self.rows(method) for method in self.methods} | {
            "treebanks": self.treebanks,
            "notes": self.notes,
            "settings": asdict(self.settings) | {"theta": asdict(self.theta_settings)},
        }

    def to_pandas(self, method: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(method))
