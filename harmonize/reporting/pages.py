"""Self-contained HTML reports. Jinja escapes every value, so users' text stays text."""

from functools import cache
from typing import TYPE_CHECKING, Any

import jinja2

from harmonize import __version__
from harmonize.reporting.arcs import lay_out
from harmonize.reporting.bidi import isolate_words
from harmonize.reporting.charts import Chart, Point
from harmonize.reporting.marks import changed_cells, disputed_cells, text_pieces
from harmonize.results import Row

if TYPE_CHECKING:
    from harmonize.experiments.result import ExperimentResult
    from harmonize.rewriting.convert import Conversion
    from harmonize.rewriting.search import SearchResult

CHARTED_RELATIONS = 12


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("harmonize.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        version=__version__,
        lay_out=lay_out,
        text_pieces=text_pieces,
        disputed_cells=disputed_cells,
        changed_cells=changed_cells,
    )
    environment.filters.update(count="{:,}".format, isolated=isolate_words)
    return environment


def render(template: str, **values: Any) -> str:
    """Fill a file of ``templates/``. ``parts.html`` has the components that they share."""
    return _environment().get_template(f"{template}.html").render(values)


def search_page(result: "SearchResult", pattern: str, *, top: int = 0) -> str:
    """``top`` is the number of groups to show for each treebank; 0 shows all."""
    from harmonize.reporting.rewriting import search_sections

    return render("search", result=result, pattern=pattern, sections=search_sections(result, top))


def conversion_page(result: "Conversion", source: str) -> str:
    from harmonize.reporting.rewriting import cell_changes, conversion_sections

    return render(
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
    return render("experiment", result=result, studies=studies, notes=notes(result))
