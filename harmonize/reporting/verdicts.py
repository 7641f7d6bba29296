"""An experiment's answer, in plain sentences."""

from collections import Counter
from collections.abc import Iterator
from statistics import mean

from harmonize.experiments.effects import RuleEffect
from harmonize.experiments.result import ExperimentResult
from harmonize.parsers.pooling import RECIPES
from harmonize.results import Row

PLAINLY = {"better": "helped", "worse": "hurt"}
MATRICES = {
    "original": "as they are",
    "converted": "training data converted",
    "both converted": "training data and tests converted",
    "suggested": "rules learned for each pair",
}
NAMED_RULES = 5  # more than this are only counted


def grouped(rows: list[Row], *keys: str) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def parser_in_words(row: Row) -> str:
    name = {"udpipe": "UDPipe", "fast": "fast parser"}.get(row["parser"]) or row["parser"]
    return f"{name}, {row['preset']} preset" if row["preset"] else name


def headline_tags(result: ExperimentResult) -> str:
    """Predicted tags are what a user's pipeline gets, so they decide if they were scored."""
    return "predicted" if any(row["tags"] == "predicted" for row in result.summary) else "gold"


def verdict_lines(result: ExperimentResult) -> tuple[list[str], list[str]]:
    """What each comparison showed, and, if the experiment pools, what to train on."""
    tags = headline_tags(result)
    tables = grouped([row for row in result.summary if row["tags"] == tags], "study", "parser", "preset")
    studies, parsers = {key[0] for key in tables}, {key[1:] for key in tables}
    findings, advice = [], []
    for (study, *_), rows in tables.items():
        context = [study] if len(studies) > 1 else []
        context += [parser_in_words(rows[0])] if len(parsers) > 1 else []
        opening = f"{', '.join(context)}: " if context else ""
        lines = [*_comparisons(rows), *_ablation(rows), *_matrices(rows)]
        findings += [opening + line for line in lines]
        advice += [opening + line for line in _what_to_train_on(rows)]
    return findings, advice


def _comparisons(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        if row["difference"] is None or row["rule"] or row["matrix"]:
            continue
        effects = PLAINLY | {"no clear change": "made no clear change"}
        effect = effects.get(row["verdict"], "has too few sentences for a verdict")
        figures = f"{row['las'] - row['difference']:.2f} → {row['las']:.2f} LAS ({row['difference']:+.2f})"
        yield f"'{row['condition']}' {effect} on {row['test']}: {figures}."


def _ablation(rows: list[Row]) -> Iterator[str]:
    ablated = [row for row in rows if row["rule"] and row["difference"] is not None]
    for (test,), of_test in grouped(ablated, "test").items():
        effects = [(row["condition"].removeprefix("without "), RuleEffect.of(row)) for row in of_test]
        effects.sort(key=lambda pair: -abs(pair[1].change))
        counts = Counter(effect.verdict for _, effect in effects)
        unclear = len(effects) - counts["helps"] - counts["hurts"]
        yield (
            f"Rules that help on {test}: {counts['helps']}. That hurt: {counts['hurts']}. "
            f"With no clear effect of their own: {unclear}."
        )
        for verdict in ("helps", "hurts"):
            named = [
                f"{name} ({effect.change:+.2f})" for name, effect in effects if effect.verdict == verdict
            ]
            if named:
                yield f"{verdict.capitalize()} most: {', '.join(named[:NAMED_RULES])}."


def _matrices(rows: list[Row]) -> Iterator[str]:
    crossing = [row for row in rows if row["matrix"] and row["train"] != row["test"]]
    for (kind,), cells in grouped(crossing, "matrix").items():
        line = f"Mean LAS across treebanks, {MATRICES[kind]}: {mean(row['las'] for row in cells):.2f}"
        if kind != "original" and (compared := [row for row in cells if row["difference"] is not None]):
            counts = Counter(row["verdict"] for row in compared)
            change = mean(row["difference"] for row in compared)
            moved = f"{counts['better']} clearly rose and {counts['worse']} fell"
            line += f" ({change:+.2f}; of {len(compared)} pairs, {moved})"
        yield line + "."


def _what_to_train_on(rows: list[Row]) -> Iterator[str]:
    """The best of the conditions that clearly beat the first one on the first test, or else the first."""
    if not any(row["recipe"] for row in rows):
        return
    rows = [row for row in rows if row["test"] == rows[0]["test"] and not row["rule"]]
    first = rows[0]
    if first["baseline"]:  # its own job failed, so there is nothing to compare with
        return
    if winners := [row for row in rows if row["verdict"] == "better"]:
        best = max(winners, key=lambda row: row["las"])
        gain = f"{best['difference']:+.2f} over {_training(first)}"
        yield f"Train on {_training(best)} ('{best['condition']}'): {best['las']:.2f} LAS, {gain}."
    else:
        yield f"Train on {_training(first)}: at {first['las']:.2f} LAS, nothing else was clearly better."


def _training(row: Row) -> str:
    if row["recipe"]:
        return f"{row['trained_on']}, pooled {RECIPES[row['recipe']].in_words}"
    return f"{row['trained_on']} alone" if " and " not in row["trained_on"] else row["trained_on"]
