"""A result in a notebook: its page, in a frame that keeps the two sets of styles and ids apart."""

from markupsafe import Markup

from harmonize.detection.audit.result import Audit
from harmonize.detection.result import Detection
from harmonize.experiments.result import ExperimentResult
from harmonize.induction.suggestion import Suggestion
from harmonize.induction.unified import Unification
from harmonize.reporting import evaluation, pages
from harmonize.reporting.audit_page import audit_page
from harmonize.reporting.detection_page import detection_page
from harmonize.reporting.experiment_page import experiment_page
from harmonize.reporting.tables import Section
from harmonize.reporting.unification import unification_page
from harmonize.results import Shown, Tabular
from harmonize.rewriting.convert import Conversion
from harmonize.rewriting.search import SearchResult
from harmonize.scoring.evaluate import Scores
from harmonize.scoring.significance import Comparison

SEARCH_GROUPS = 25  # for each treebank; `to_pandas` has them all
# The height holds until page.js has measured the page.
_FRAME = Markup(
    '<iframe title="harmonize" style="width: 100%; height: 480px; border: 0" srcdoc="{}"></iframe>'
)


def as_html(result: Shown) -> str:
    return str(_FRAME.format(_page(result)))


def _page(result: Shown) -> str:
    match result:
        case Detection():
            return detection_page(result)
        case Audit():
            return audit_page(result)
        case Suggestion():
            return pages.suggestion_page(result)
        case Unification():
            return unification_page(result)
        case Conversion():
            return pages.conversion_page(result, "")
        case SearchResult():
            return pages.search_page(result, "", top=SEARCH_GROUPS)
        case ExperimentResult() if result.summary:
            return experiment_page(result)
        case ExperimentResult():
            return _tables(f"The jobs of {result.name}", [Section("", result.jobs)])
        case Scores():
            return _tables("Evaluation", evaluation.score_sections(result))
        case Comparison():
            return _tables("Two systems compared", evaluation.comparison_sections(result))
    assert isinstance(result, Tabular)
    return _tables(type(result).__name__, [Section("", result.rows())])


def _tables(title: str, sections: list[Section]) -> str:
    return pages.render("tables", title=title, sections=sections)
