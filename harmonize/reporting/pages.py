"""Self-contained HTML reports. Jinja escapes every value, so users' text stays text."""

from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import jinja2

from harmonize import __version__
from harmonize.reporting import changes
from harmonize.reporting.arcs import lay_out
from harmonize.reporting.bidi import is_right_to_left, isolate_words
from harmonize.reporting.marks import changed_cells, disputed_cells, excerpt, text_pieces
from harmonize.reporting.tables import Section

if TYPE_CHECKING:
    from harmonize.induction.suggestion import Suggestion
    from harmonize.rewriting.convert import Conversion
    from harmonize.rewriting.search import SearchResult


@cache
def environment() -> jinja2.Environment:
    shared = jinja2.Environment(
        loader=jinja2.PackageLoader("harmonize.reporting"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    shared.globals.update(
        version=__version__,
        lay_out=lay_out,
        text_pieces=text_pieces,
        disputed_cells=disputed_cells,
        changed_cells=changed_cells,
        excerpt=excerpt,
        is_right_to_left=is_right_to_left,
        changes=changes,
    )
    shared.filters.update(count="{:,}".format, isolated=isolate_words)
    return shared


def render(template: str, **values: Any) -> str:
    """Fill a file of ``templates/``. ``parts.html`` has the components that they share."""
    return environment().get_template(f"{template}.html").render(values)


def search_page(result: "SearchResult", pattern: str, *, top: int = 0) -> str:
    """``top`` is the number of groups to show for each treebank; 0 shows all."""
    from harmonize.reporting.rewriting import search_sections

    return render("search", result=result, pattern=pattern, sections=search_sections(result, top))


def suggestion_page(result: "Suggestion") -> str:
    ruleset = result.rules
    links = {rule.name: f"#{quote(rule.name)}" for rule in ruleset.rules}
    counts = [{key: row[key] for key in ("rule", "words", "description")} for row in result.summary]
    left = [
        {"words left": row["words"] - row["repaired"], "finding": row["summary"], "why": row["reason"]}
        for row in result.findings
        if row["reason"]
    ]
    sections = Section("", counts, result.note), Section("Findings that the rules leave", left)
    return render("suggest", ruleset=ruleset, summary=sections[0], left=sections[1], links=links)


def conversion_page(result: "Conversion", source: str) -> str:
    from harmonize.reporting.rewriting import conversion_sections

    summary, *checks = conversion_sections(result)
    # In a chain two rules can have one name. A link leads to the first, and the others are numbered.
    names = [report.rule.name for report in result.rules]
    ids = [
        name if names.index(name) == number else f"{name}-{number + 1}" for number, name in enumerate(names)
    ]
    links = {
        key: f"#{quote(id)}"
        for id, each in zip(ids[::-1], result.rules[::-1], strict=True)
        for key in (each.rule.name, each.rule.id)
    }
    return render(
        "convert", result=result, source=source, summary=summary, checks=checks, ids=ids, links=links
    )
