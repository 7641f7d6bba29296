"""The tables of ``evaluate``."""

from harmonize.reporting.tables import Section
from harmonize.results import Row
from harmonize.scoring.evaluate import Scores
from harmonize.scoring.significance import Comparison

TOP_CONFUSIONS = 8
TOP_MOVED = 8
_SPELLINGS = {"ufeats": "UFeats", "alltags": "AllTags"} | {
    name: name.capitalize() for name in ("tokens", "sentences", "words", "lemmas")
}


def score_sections(scores: Scores) -> list[Section]:
    """Measures that have nothing to count, such as ELAS without enhanced graphs, are left out."""
    rows = [
        {"measure": _SPELLINGS.get(name, name.upper())} | counts.row()
        for name, counts in scores.measures.items()
        if counts.gold or counts.system
    ]
    relations = Section("By relation", sorted(scores.rows(), key=lambda row: -row["gold"]))
    return [Section("Scores", rows), relations, _confusions({"words": scores})]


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
        for row in comparison.moved()[:TOP_MOVED]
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
