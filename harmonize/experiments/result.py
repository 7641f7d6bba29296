"""An experiment's results as plain rows, which is also how they are stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harmonize.errors import HarmonizeError
from harmonize.results import Row, Tabular

FORMAT_VERSION = 2
# The last columns of the summary. Each is None where it does not apply.
SUMMARY_LABELS = (
    "trained_on",  # the condition's data, in words
    "recipe",  # how a pooled condition was trained
    "matrix",  # which of a matrix's tables the row is in
    "rule",  # in an ablation: the rule left out
    "rule_id",
    "rule_file",
)


@dataclass
class ExperimentResult(Tabular):
    name: str
    description: str = ""
    scores: list[Row] = field(default_factory=list)  # per condition, test, parser, preset, tags and seed
    relations: list[Row] = field(default_factory=list)  # the same, per relation
    summary: list[Row] = field(default_factory=list)  # over seeds, with the test against the baseline
    relation_changes: list[Row] = field(default_factory=list)
    repeats: list[Row] = field(default_factory=list)  # test sentences that training or learning saw
    jobs: list[Row] = field(default_factory=list)
    provenance: Row = field(default_factory=dict)
    title: str = ""
    recipes: list[Row] = field(default_factory=list)  # how each way of pooling did on held-out data
    notes: list[str] = field(default_factory=list)

    def rows(self) -> list[Row]:
        return self.scores

    @property
    def failures(self) -> list[Row]:
        return [job for job in self.jobs if job["error"]]

    def to_dict(self) -> Row:
        return {"version": FORMAT_VERSION} | vars(self)


def load_result(path: str | Path) -> ExperimentResult:
    """Read the JSON of any release."""
    try:
        stored = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise HarmonizeError(f"cannot be read: {error.strerror}", path) from None
    except json.JSONDecodeError as error:
        raise HarmonizeError(f"is not valid JSON: {error.msg}", path, error.lineno) from None
    except (UnicodeError, RecursionError):
        stored = None
    return from_stored(stored, path)


def from_stored(stored: Any, file: object = None) -> ExperimentResult:
    try:
        fields = {key: value for key, value in stored.items() if key not in ("version", "files")}
        if (version := stored["version"]) not in (1, FORMAT_VERSION):
            raise HarmonizeError(f"format version {version!r} is unknown; is harmonize up to date?", file)
        if unknown := fields.keys() - ExperimentResult.__dataclass_fields__:
            raise HarmonizeError(f"is not a result file: it has the unknown key '{min(unknown)}'", file)
        result = ExperimentResult(**fields)
        if version == 1:
            _from_version_1(result)
    except (KeyError, TypeError, AttributeError):
        raise HarmonizeError("is not a result file written by 'harmonize experiment'", file) from None
    return result


def _from_version_1(result: ExperimentResult) -> None:
    """Version 1 knew only UDPipe, and told a matrix or an ablation by its conditions' names."""
    for row in (*result.scores, *result.relations, *result.summary, *result.relation_changes):
        row["parser"] = "udpipe"
    for row in result.scores:
        row["recipe"] = None
    for row in result.jobs:
        row["platform"] = None
    for row in result.summary:
        row |= dict.fromkeys(SUMMARY_LABELS)
        if row["condition"] == row["train"]:
            row["matrix"] = "original"
        if row["condition"].startswith("without ") and row["baseline"]:
            row["rule"] = row["condition"].removeprefix("without ")
