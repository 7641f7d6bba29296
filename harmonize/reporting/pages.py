"""Self-contained HTML reports. Jinja escapes every value, so users' text stays text."""

from functools import cache
from typing import TYPE_CHECKING, Any

import jinja2

from harmonize import __version__
from harmonize.reporting.arcs import lay_out
from harmonize.reporting.bidi import isolate_words
from harmonize.reporting.marks import changed_cells, disputed_cells, text_pieces

if TYPE_CHECKING:
    from harmonize.rewriting.convert import Conversion
    from harmonize.rewriting.search import SearchResult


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
