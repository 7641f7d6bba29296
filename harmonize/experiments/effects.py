"""What each rule is worth to a parser, from the results of an ablation."""

from dataclasses import dataclass
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.experiments.result import ExperimentResult, load_result
from harmonize.results import Row

# An ablation's verdict is on leaving the rule out, and an effect's is on having it.
_REVERSED = {"worse": "helps", "better": "hurts"}


@dataclass(frozen=True)
class RuleEffect:
    """LAS with all the rules, less LAS without this one, and the 95% interval of that."""

    rule: str
    id: str | None  # `Rule.id`; this and the next are None in results of version 1
    file: str | None  # as NAME@HASH, a key of the result's ``provenance["rules"]``
    change: float
    low: float
    high: float
    verdict: str  # helps, hurts, no clear change, or too few sentences
    test: str
    parser: str
    tags: str
    seeds: int

    @classmethod
    def of(cls, row: Row) -> "RuleEffect":
        """From a row of the summary that leaves a rule out."""
        # 0 - x, since -x would make a change of nothing print as "-0.00".
        figures = 0 - row["difference"], 0 - row["high"], 0 - row["low"]
        verdict = _REVERSED.get(row["verdict"]) or row["verdict"]
        setting = row["test"], row["parser"], row["tags"], row["seeds"]
        return cls(row["rule"], row["rule_id"], row["rule_file"], *figures, verdict, *setting)

    def __str__(self) -> str:
        return f"{self.change:+.2f} LAS ({self.low:+.2f} to {self.high:+.2f}) on {self.test}: {self.verdict}"


def rule_effects(result: ExperimentResult | str | Path, *, tags: str | None = None) -> list[RuleEffect]:
    """One effect per rule, in the rules' order, from an ablation or its stored JSON.

    It is that of the first parser on the first test, by default with predicted tags if they were scored.
    """
    file = None if isinstance(result, ExperimentResult) else result
    summary = (result if isinstance(result, ExperimentResult) else load_result(result)).summary
    rows = [row for row in summary if row["rule"] and row["difference"] is not None]
    tags = tags or ("predicted" if any(row["tags"] == "predicted" for row in rows) else "gold")
    if not (rows := [row for row in rows if row["tags"] == tags]):
        raise HarmonizeError("holds no rule's effect; run the experiment with --ablate", file)
    setting = ("study", "parser", "preset", "test")
    return [RuleEffect.of(row) for row in rows if all(row[key] == rows[0][key] for key in setting)]
