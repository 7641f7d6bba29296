"""The page of ``harmonize detect --html``. The template ``detect.html`` lays it out."""

from harmonize.comparison.choices import kind_names
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.reporting import detection_tables
from harmonize.reporting.charts import Chart, Point
from harmonize.reporting.next_commands import SEARCHED_WORDS, NextCommands, is_cut_for_search
from harmonize.reporting.pages import render
from harmonize.treebank.ud_standard import base_relation

OPEN_FINDINGS = 10  # a first sitting's worth
OPEN_LANGUAGES = 2  # with more, the page starts as a list of them
OPEN_CHARTS = 6  # two rows on a desktop
CHART_WIDTH = 120  # pixels for the shares from 0 to 1, so that a chart fits a phone


def detection_page(result: Detection) -> str:
    findings = result.constructions
    relations = {relation for finding in findings for relation in finding.about}
    relations.update(base_relation(row.relation) for row in result.mbd)
    kinds = {finding.kind for finding in findings}
    return render(
        "detect",
        result=result,
        filters={
            "treebank": [treebank["name"] for treebank in result.treebanks],
            "kind": [kind for kind in kind_names() if kind in kinds],
            "relation": sorted(relations),
        },
        tables=detection_tables,
        commands=NextCommands(result, absolute=True),
        is_cut_for_search=is_cut_for_search,
        searched_words=SEARCHED_WORDS,
        branching_chart=_branching_chart,
        base_relation=base_relation,
        theta_of={names: pair for pair in result.theta for names in ((pair.a, pair.b), (pair.b, pair.a))},
        open_findings=OPEN_FINDINGS,
        open_languages=OPEN_LANGUAGES,
        open_charts=OPEN_CHARTS,
    )


def _branching_chart(row: MbdRow) -> Chart:
    points = [
        Point(
            label=detection_tables.short_name(treebank.name, row.language),
            value=treebank.right,
            text=f"{treebank.right:.2f} of {treebank.count:,}",
            interval=(treebank.low, treebank.high),
        )
        for treebank in sorted(row.treebanks, key=lambda treebank: treebank.name)
    ]
    return Chart(points, low=0, high=1, ticks=(0, 0.5, 1), plot=CHART_WIDTH)
