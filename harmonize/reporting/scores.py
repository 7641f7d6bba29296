"""The tables of ``evaluate`` and ``experiment``."""

from collections.abc import Iterator

from harmonize.experiments.result import ExperimentResult
from harmonize.reporting.tables import Section
from harmonize.results import Row
from harmonize.scoring.evaluate import METRICS, Scores
from harmonize.scoring.significance import Comparison

TOP_CONFUSIONS = 8
TOP_MOVED = 4
_PLAINLY = {"better": "helped", "worse": "hurt"}


def score_sections(scores: Scores) -> list[Section]:
    totals = {name.upper() if name in METRICS else name: value for name, value in scores.totals().items()}
    relations = Section("By relation", sorted(scores.rows(), key=lambda row: -row["gold"]))
    return [Section("Scores", [totals]), relations, _confusions({"words": scores})]


def comparison_sections(comparison: Comparison) -> list[Section]:
    rows = [
        {"metric": row["metric"].upper(), "A": row["a"], "B": row["b"]}
        | difference_cells(row)
        | {"B is": row["verdict"]}
        for row in comparison.rows()
    ]
    moved = [
        {"relation": row["relation"], "gold": row["gold"], "F1 of A": row["a"], "F1 of B": row["b"]}
        | {"change": f"{row['change']:+.2f}"}
        for row in comparison.moved()[: 2 * TOP_MOVED]
        if row["change"]
    ]
    return [
        Section("B against A, by a paired bootstrap over sentences", rows),
        Section("Relations that moved most", moved, "" if moved else "None."),
        _confusions({"in A": comparison.a, "in B": comparison.b}),
    ]


def _confusions(systems: dict[str, Scores]) -> Section:
    counts = {name: scores.confusions for name, scores in systems.items()}
    pairs = sorted({pair for each in counts.values() for pair in each})
    pairs.sort(key=lambda pair: -max(each.get(pair, 0) for each in counts.values()))
    rows = [
        {"gold": pair[0], "system": pair[1]} | {name: each.get(pair, 0) for name, each in counts.items()}
        for pair in pairs[:TOP_CONFUSIONS]
    ]
    return Section("Label confusions where the head is right", rows, "" if rows else "None.")


def difference_cells(row: Row) -> Row:
    if row["difference"] is None:
        return dict.fromkeys(("change", "95% interval", "p"))
    interval = f"{row['low']:+.2f} to {row['high']:+.2f}"
    p = "<0.001" if row["p"] < 0.001 else f"{row['p']:.3f}"
    return {"change": f"{row['difference']:+.2f}", "95% interval": interval, "p": p}


def grouped(rows: list[Row], *keys: str) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def las_sections(result: ExperimentResult) -> Iterator[Section]:
    for (study, preset), rows in grouped(result.summary, "study", "preset").items():
        seeds = max(row["seeds"] for row in rows)
        title = f"LAS: {study}, {preset} preset" + (f", mean ± sd of {seeds} seeds" if seeds > 1 else "")
        if len({row["train"] for row in rows}) > 1:
            by_train = grouped(rows, "tags", "train").items()
            table = [
                {"tags": t, "train": name} | {row["test"]: _las(row) for row in each}
                for (t, name), each in by_train
            ]
            yield Section(title, table)
            continue
        lines: list[Row] = [
            {key: row[key] for key in ("test", "tags", "condition")}
            | {"LAS": _las(row), "paper": row["published"] if row["tags"] == "gold" else None}
            | difference_cells(row)
            | {"verdict": _PLAINLY.get(row["verdict"], row["verdict"]), "against": row["baseline"]}
            for row in rows
        ]
        baselines = {row["baseline"] for row in rows} - {None}
        if len(baselines) == 1:
            lines = [row | {"against": None} for row in lines]
        yield Section(title, lines)


def _las(row: Row) -> str:
    return f"{row['las']:.2f}" + ("" if row["sd"] is None else f" ± {row['sd']:.2f}")


def notes(result: ExperimentResult) -> list[Section]:
    lines = [f"{row['train']} on {row['test']}: {row['note']}." for row in result.scores if row["note"]]
    treated = {"drop-test": "dropped from the test", "drop-train": "dropped from training", "keep": "kept"}
    for row in result.repeats:
        if row["short"]:
            lines.append(
                f"{row['study']}: {row['short']} short sentence(s) of {row['test']} also occur in training."
            )
        if row["long"]:
            lines.append(
                f"{row['study']}: {row['long']} long repeat(s) in {row['test']}, {treated[row['overlap']]}."
            )
    if any(row["seeds"] == 1 and row["baseline"] for row in result.summary):
        lines.append(
            "With one seed, an interval covers the choice of test sentences only. Add --seeds 1,2,3."
        )
    lines += [f"Failed: {job['kind']} for {job['job']}: {job['error']}" for job in result.failures]
    return [Section("Notes", [], "\n".join(dict.fromkeys(lines)))] if lines else []
