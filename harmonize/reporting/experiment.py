"""The tables of ``experiment``, for the terminal, Markdown and LaTeX."""

from collections.abc import Iterator

from harmonize.experiments.result import ExperimentResult
from harmonize.reporting.evaluation import difference_cells
from harmonize.reporting.tables import Section
from harmonize.reporting.verdicts import (
    MATRICES,
    PLAINLY,
    grouped,
    headline_tags,
    parser_in_words,
    verdict_lines,
)
from harmonize.results import Row

TOP_MOVED = 4  # relations shown for each comparison
TABLE_KEYS = ("study", "parser", "preset")  # one table of LAS for each
_TREATED = {"drop-test": "dropped from the test", "drop-train": "dropped from training", "keep": "kept"}


def experiment_sections(result: ExperimentResult) -> list[Section]:
    """The verdict comes last, where a terminal leaves it in view."""
    findings, advice = verdict_lines(result)
    verdict = Section(f"Verdict, with {headline_tags(result)} tags", [], "\n".join(findings + advice))
    sections = [
        *_las_sections(result),
        side_by_side(result),
        *_relation_sections(result),
        recipe_section(result),
        notes_section(result),
        verdict,
    ]
    return [section for section in sections if section.rows or section.note]


def table_title(rows: list[Row]) -> str:
    seeds = max(row["seeds"] for row in rows)
    return f"{rows[0]['study']}, {parser_in_words(rows[0])}" + (
        f", mean ± sd of {seeds} seeds" if seeds > 1 else ""
    )


def las_text(row: Row) -> str:
    return f"{row['las']:.2f}" + ("" if row["sd"] is None else f" ± {row['sd']:.2f}")


def comparison_rows(rows: list[Row]) -> list[Row]:
    """Rows of the summary, as a reader wants them. A baseline that all of them share goes unsaid."""
    several_baselines = len({row["baseline"] for row in rows} - {None}) > 1
    return [
        {key: row[key] for key in ("test", "tags", "condition", "recipe")}
        | {"LAS": las_text(row), "paper": row["published"] if row["tags"] == "gold" else None}
        | difference_cells(row)
        | {"verdict": PLAINLY.get(row["verdict"], row["verdict"])}
        | {"against": row["baseline"] if several_baselines else None}
        for row in rows
    ]


def _las_sections(result: ExperimentResult) -> Iterator[Section]:
    for rows in grouped(result.summary, *TABLE_KEYS).values():
        title = f"LAS: {table_title(rows)}"
        yield Section(title, comparison_rows([row for row in rows if not row["matrix"]]))
        matrices = grouped([row for row in rows if row["matrix"]], "matrix")
        for (kind,), cells in matrices.items():
            tests = dict.fromkeys(row["test"] for row in rows)  # the same columns in each matrix
            table = [
                {"tags": tags, "train": train} | tests | {row["test"]: _with_change(row) for row in of_train}
                for (tags, train), of_train in grouped(cells, "tags", "train").items()
            ]
            note = (
                "" if kind == "original" else "In brackets, the change; * if its 95% interval excludes zero."
            )
            yield Section(f"{title}: {MATRICES[kind]}" if len(matrices) > 1 else title, table, note)


def _with_change(row: Row) -> str:
    if row["difference"] is None or row["matrix"] == "original":
        return las_text(row)
    return f"{row['las']:.2f} ({row['difference']:+.2f}{'*' if row['verdict'] in PLAINLY else ''})"


def side_by_side(result: ExperimentResult) -> Section:
    """Empty unless the experiment compares parsers."""
    title = "LAS by parser, with each condition's change; * if its 95% interval excludes zero"
    if len({row["parser"] for row in result.summary}) < 2:
        return Section(title, [])
    keys = ("study", "test", "tags", "condition")
    rows = [
        dict(zip(keys, values, strict=True)) | {parser_in_words(row): _with_change(row) for row in cells}
        for values, cells in grouped(result.summary, *keys).items()
    ]
    return Section(title, _without_constants(rows, ("study",))[0])


def compared_relations(result: ExperimentResult) -> dict[tuple[str, ...], list[Row]]:
    """The relations of each comparison of two conditions, largest change first.

    Two treebanks of a matrix are not before and after, so their comparison is left out.
    """
    keys = (*TABLE_KEYS, "condition", "test", "tags")
    plain_matrix = grouped([row for row in result.summary if row["matrix"] == "original"], *keys)
    groups = grouped(result.relation_changes, *keys)
    return {key: rows for key, rows in groups.items() if key not in plain_matrix}


def _relation_sections(result: ExperimentResult) -> list[Section]:
    """The spec's relations, and the others that moved most in a plain comparison."""
    labelled = {(row["study"], row["condition"]) for row in result.summary if row["rule"] or row["matrix"]}
    tags, focus, others = headline_tags(result), [], []
    for rows in compared_relations(result).values():
        focus += [row for row in rows if row["focus"]]
        if rows[0]["tags"] == tags and (rows[0]["study"], rows[0]["condition"]) not in labelled:
            others += [row for row in rows if not row["focus"] and row["change"]][:TOP_MOVED]
    return [
        _relations("F1 of the converted relations", focus),
        _relations("Other relations that moved most" if focus else "Relations that moved most", others),
    ]


def _relations(title: str, changes: list[Row]) -> Section:
    rows = []
    for change in changes:
        row = {
            key: change[key] for key in ("study", "test", "parser", "preset", "tags", "condition", "relation")
        }
        row |= {"gold words": change["gold"], "before": change["a"], "after": change["b"]}
        row["change"] = f"{change['change']:+.2f}"
        if change["tags"] == "gold":
            row |= {"paper before": change["published_a"], "paper after": change["published_b"]}
        rows.append(row)
    if len({(row["study"], row["test"]) for row in rows}) == len({row["test"] for row in rows}):
        rows = [row | {"study": None} for row in rows]  # the test tells the studies apart
    rows, constants = _without_constants(rows, ("parser", "preset", "tags", "condition"))
    return Section(title + constants, rows)


def recipe_section(result: ExperimentResult) -> Section:
    keys = ("study", "parser", "preset", "tags", "condition")
    rows = [
        dict(zip(keys, values, strict=True))
        | {"held-out words": trials[0]["held_out_words"]}
        | {trial["recipe"]: trial["las"] for trial in trials}
        | {"chosen": next(trial["recipe"] for trial in trials if trial["chosen"])}
        for values, trials in grouped(result.recipes, *keys).items()
    ]
    rows, _ = _without_constants(rows, ("study", "parser", "preset"))
    return Section("LAS of each pooling recipe, on a held-out part of the target's training data", rows)


def _without_constants(rows: list[Row], keys: tuple[str, ...]) -> tuple[list[Row], str]:
    """The rows without those of the columns that never vary, and their values for a title."""
    constant = {key: rows[0][key] for key in keys if len({row[key] for row in rows}) == 1}
    said = ", ".join(f"{key}: {value}" for key, value in constant.items() if value)
    shortened = [{key: value for key, value in row.items() if key not in constant} for row in rows]
    return shortened, f" ({said})" if said else ""


def notes_section(result: ExperimentResult) -> Section:
    lines = [f"{note}." for note in result.notes]
    lines += [f"{row['train']} on {row['test']}: {row['note']}." for row in result.scores if row["note"]]
    for row in result.repeats:
        study, test = row["study"], row["test"]
        if row["short"]:
            lines.append(f"{study}: {row['short']} short sentence(s) of {test} also occur in training.")
        if row["long"]:
            seen = f"{row['long']} sentence(s) of {test} were in the training or rule-learning data"
            lines.append(f"{study}: {seen}; {_TREATED[row['overlap']]}.")
    if any(row["seeds"] == 1 and row["baseline"] for row in result.summary):
        lines.append(
            "With one seed, an interval covers the choice of test sentences only. Add --seeds 1,2,3."
        )
    lines += [f"Failed: {job['kind']} for {job['job']}: {job['error']}" for job in result.failures]
    return Section("Notes", [], "\n".join(dict.fromkeys(lines)))
