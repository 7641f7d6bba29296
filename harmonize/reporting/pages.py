"""Self-contained HTML reports. Jinja escapes every value, so users' text stays text."""

from functools import cache, partial
from typing import TYPE_CHECKING, Any

import jinja2

from harmonize import __version__
from harmonize.reporting.arcs import lay_out
from harmonize.reporting.charts import Chart, Point
from harmonize.results import Row

if TYPE_CHECKING:
    from harmonize.detection.result import Detection
    from harmonize.experiments.result import ExperimentResult
    from harmonize.rewriting.convert import Conversion
    from harmonize.rewriting.search import SearchResult

CHARTED_RELATIONS = 12
OPEN_FINDINGS = 10


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("harmonize.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(lay_out=lay_out, version=__version__)
    environment.filters["count"] = "{:,}".format
    return environment


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


def detection_page(result: "Detection") -> str:
    from harmonize.reporting import detection

    def branching(row: Any) -> Chart:
        points = [
            Point(
                detection.short_name(t.name, row.language),
                t.right,
                f"{t.right:.2f} of {t.count:,}",
                (t.low, t.high),
            )
            for t in sorted(row.treebanks, key=lambda treebank: treebank.name)
        ]
        return Chart(points, 0, 1, (0, 0.5, 1), 120)

    firsts: dict[object, int] = {}  # one finding of each kind starts open; its repeats in other pairs do not
    for number, finding in enumerate(result.constructions):
        firsts.setdefault(finding.id, number)
    relations = {name for finding in result.constructions for name in finding.relations}
    return _render(
        "detect",
        result=result,
        text=detection,
        branching=branching,
        opened=list(firsts.values())[:OPEN_FINDINGS],
        theta={names: pair for pair in result.theta for names in ((pair.a, pair.b), (pair.b, pair.a))},
        relations=sorted(relations | {row.relation for row in result.mbd}),
        search_command=partial(detection.search_command, result),
    )


def search_page(result: "SearchResult", pattern: str) -> str:
    from harmonize.reporting.rewriting import search_sections

    return _render("search", result=result, pattern=pattern, sections=search_sections(result, 30))


def conversion_page(result: "Conversion", source: str) -> str:
    from harmonize.reporting.rewriting import cell_changes, conversion_sections

    return _render(
        "convert", result=result, source=source, sections=conversion_sections(result), cells=cell_changes
    )


def experiment_page(result: "ExperimentResult") -> str:
    from harmonize.reporting.scores import grouped, las_sections, notes

    def difference(row: Row) -> Point:
        label = f"{row['condition']} on {row['test']}, {row['tags']} tags"
        return Point(
            label, row["difference"], f"{row['difference']:+.2f}, {row['verdict']}", (row["low"], row["high"])
        )

    def relations(rows: list[Row]) -> Chart:
        shown = sorted(rows[:CHARTED_RELATIONS], key=lambda row: -row["change"])
        return Chart.around_zero(
            [Point(f"{r['relation']} ({r['gold']:,})", r["change"], f"{r['change']:+.1f}") for r in shown]
        )

    studies = []
    for section, (key, rows) in zip(
        las_sections(result), grouped(result.summary, "study", "preset").items(), strict=True
    ):
        points = [difference(row) for row in rows if row["difference"] is not None]
        changes = grouped(result.relation_changes, "study", "preset").get(key, [])
        charts = {
            f"{condition} against {baseline} on {test}, {tags} tags": relations(each)
            for (condition, baseline, test, tags), each in grouped(
                changes, "condition", "baseline", "test", "tags"
            ).items()
        }
        studies.append((section, Chart.around_zero(points) if points else None, charts))
    return _render("experiment", result=result, studies=studies, notes=notes(result))
