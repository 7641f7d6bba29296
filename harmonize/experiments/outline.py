"""What makes a run a rerun of an experiment, so that it may replace that experiment's files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from harmonize.experiments.result import ExperimentResult
from harmonize.results import Row

# Seeds and tags are left out, and so are an ablation's conditions, which follow the rules as they are edited.
CELL_KEYS = ("study", "condition", "test", "parser", "preset")
LONGEST_NAME = 150  # bytes; with a suffix, still a file name on any system


@dataclass(frozen=True)
class Outline:
    """An experiment without its figures."""

    cells: list[list[str]]  # the values of CELL_KEYS
    files: list[Row]  # the treebank and rule files, each with its content's id and, since version 2, place

    @classmethod
    def of(cls, cells: Iterable[Row], provenance: Row) -> "Outline":
        keys = {tuple(row[key] for key in CELL_KEYS) for row in cells if not row["rule"]}
        return cls(
            sorted(map(list, keys)), [*provenance.get("inputs", ()), *provenance.get("rule_files", ())]
        )

    @classmethod
    def of_result(cls, result: ExperimentResult) -> "Outline":
        return cls.of(result.summary, result.provenance)

    def covers(self, earlier: "Outline") -> bool:
        """It has all the earlier one's cells, from files that were at most edited or moved."""
        known = {file[key] for file in self.files for key in ("git_blob_id", "place") if key in file}
        same_files = all(file["git_blob_id"] in known or file.get("place") in known for file in earlier.files)
        return same_files and all(cell in self.cells for cell in earlier.cells)


def file_name(text: str) -> str:
    """A name that we make up from users' words. It cannot point to another folder."""
    plain = re.sub(r"[^\w.+-]+", "-", text).lstrip(".")
    return plain.encode()[:LONGEST_NAME].decode(errors="ignore") or "experiment"
