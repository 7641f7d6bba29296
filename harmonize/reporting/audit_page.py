"""The page of ``harmonize audit --html``. The template ``audit.html`` lays it out."""

from harmonize.detection.audit.result import COLUMNS, Audit
from harmonize.reporting import audit as wording
from harmonize.reporting.detection_tables import word_list_section
from harmonize.reporting.pages import render

OPEN_SUSPECTS = 10  # a first sitting's worth
DRAWN_SUSPECTS = 50  # of each list. Two trees take about 15 kB, so the rest get their sentences only


def audit_page(result: Audit) -> str:
    suspects = [*result.suspects, *result.known_to_validator]
    columns = {suspect.column for suspect in suspects}
    return render(
        "audit",
        result=result,
        filters={
            "column": [column for column in COLUMNS if column in columns],
            "kind": sorted({suspect.kind for suspect in suspects}),
        },
        wording=wording,
        word_list_section=word_list_section,
        open_suspects=OPEN_SUSPECTS,
        drawn_suspects=DRAWN_SUSPECTS,
    )
