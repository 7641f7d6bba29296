"""The page of ``experiment --html``: the verdict, then each comparison, matrix and relation."""

import json
from dataclasses import dataclass

from harmonize.experiments.result import ExperimentResult
from harmonize.reporting import experiment as tables
from harmonize.reporting.charts import Scale
from harmonize.reporting.pages import render
from harmonize.reporting.verdicts import MATRICES, PLAINLY, grouped, headline_tags, verdict_lines
from harmonize.results import Row

MOVED_RELATIONS = 8  # shown for each comparison, beside those that the spec names
OPEN_RELATION_TABLES = 4  # a study with more than this starts with them folded


@dataclass(frozen=True)
class MatrixPanel:
    caption: str
    tests: list[str]
    cells: dict[str, dict[str, Row]]  # by the treebank trained on, then by test


@dataclass(frozen=True)
class StudyView:
    """What the page shows for one study and parser."""

    title: str
    comparisons: list[tuple[Row, Row]]  # each row of the summary, and its cells as text
    scale: Scale  # of the changes in LAS
    matrices: list[MatrixPanel]
    relations: dict[str, list[Row]]  # by caption


def experiment_page(result: ExperimentResult) -> str:
    # The verdict's tags come first in each table.
    summary = sorted(result.summary, key=lambda row: row["tags"] != headline_tags(result))
    relations = tables.compared_relations(result)
    sections = [tables.side_by_side(result), tables.recipe_section(result), tables.notes_section(result)]
    provenance = {key: value for key, value in result.provenance.items() if key != "rules"}
    findings, advice = verdict_lines(result)
    return render(
        "experiment",
        result=result,
        title=result.title or _made_up_title(result),
        tags=headline_tags(result),
        findings=findings,
        advice=advice,
        studies=[_study(rows, relations) for rows in grouped(summary, *tables.TABLE_KEYS).values()],
        sections=[section for section in sections if section.rows or section.note],
        provenance=json.dumps(provenance, indent=1, ensure_ascii=False),
        plainly=PLAINLY,
        f1_scale=Scale(0, 100),
        most_open=OPEN_RELATION_TABLES,
    )


def _made_up_title(result: ExperimentResult) -> str:
    if not result.summary:
        return f"No results for {result.name}"
    trains, tests = (
        ", ".join(dict.fromkeys(row[key] for row in result.summary)) for key in ("train", "test")
    )
    return f"Training on {trains}; testing on {tests}"


def _study(rows: list[Row], relations: dict[tuple[str, ...], list[Row]]) -> StudyView:
    compared = [row for row in rows if not row["matrix"]]
    bounds = [row[key] for row in compared if row["difference"] is not None for key in ("low", "high")]
    by_caption = {}
    for row in rows:
        key = tuple(row[name] for name in (*tables.TABLE_KEYS, "condition", "test", "tags"))
        if shown := _shown_relations(relations.get(key, [])):
            by_caption[f"{row['baseline']} → {row['condition']}, on {row['test']}, {row['tags']} tags"] = (
                shown
            )
    return StudyView(
        tables.table_title(rows),
        list(zip(compared, tables.comparison_rows(compared), strict=True)),
        Scale.around_zero(bounds),
        _matrix_panels([row for row in rows if row["matrix"]]),
        by_caption,
    )


def _shown_relations(changes: list[Row]) -> list[Row]:
    """The spec's relations, however little they moved, and then those that moved most."""
    moved = [row for row in changes if not row["focus"] and row["change"]][:MOVED_RELATIONS]
    return [row for row in changes if row["focus"]] + sorted(moved, key=lambda row: -row["change"])


def _matrix_panels(rows: list[Row]) -> list[MatrixPanel]:
    tests = list(dict.fromkeys(row["test"] for row in rows))
    panels = []
    for (tags,), of_tags in grouped(rows, "tags").items():
        for (kind,), cells in grouped(of_tags, "matrix").items():
            by_train = {
                train: {c["test"]: c for c in each} for (train,), each in grouped(cells, "train").items()
            }
            panels.append(MatrixPanel(f"{MATRICES[kind].capitalize()}, {tags} tags", tests, by_train))
    return panels
