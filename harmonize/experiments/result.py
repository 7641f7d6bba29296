"""An experiment's results as plain rows, which is also how they are stored."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.results import Row, Tabular

FORMAT_VERSION = 1


@dataclass
class ExperimentResult(Tabular):
    name: str
    description: str = ""
    scores: list[Row] = field(default_factory=list)  # per condition, test, preset, tags and seed
    relations: list[Row] = field(default_factory=list)  # the same, per relation
    summary: list[Row] = field(default_factory=list)  # over seeds, with the test against the baseline
    relation_changes: list[Row] = field(default_factory=list)
    repeats: list[Row] = field(default_factory=list)  # test sentences that training or learning saw
    jobs: list[Row] = field(default_factory=list)
    provenance: Row = field(default_factory=dict)

    def rows(self) -> list[Row]:
        return self.scores

    @property
    def failures(self) -> list[Row]:
        return [job for job in self.jobs if job["error"]]

    def to_dict(self) -> Row:
        return {"version": FORMAT_VERSION} | asdict(self)


def load_result(path: Path) -> ExperimentResult:
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("version")) != FORMAT_VERSION:
            raise HarmonizeError(f"format version {version} is unknown; is harmonize up to date?", path)
        return ExperimentResult(**stored)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise HarmonizeError("is not a result file written by 'harmonize experiment'", path) from None
