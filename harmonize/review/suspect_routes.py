"""The page of an audit's suspects."""

from collections import Counter
from collections.abc import Sequence

from flask import Blueprint, abort, request

from harmonize.reporting import audit as wording
from harmonize.reporting.detection_tables import word_list_section
from harmonize.review.app import render, require_version
from harmonize.review.decision import Verdict
from harmonize.review.suspects import SuspectReview
from harmonize.review.views import EDITS_A_PAGE, Paged

SUSPECTS_A_PAGE = 20  # each has two trees
OTHER_WAY = "other"  # in place of a verdict


def suspect_routes(review: SuspectReview, commands: Sequence[tuple[str, str]]) -> Blueprint:
    routes = Blueprint("suspects", __name__)

    @routes.get("/")
    def home() -> str:
        review.refresh()
        query, only = request.args, request.args.get("only")
        numbers = [n for n, each in enumerate(review.suspects) if only in (None, each.column, each.kind)]
        opened = query.get("open", -1, int)
        cells = review.suspects[opened].cells if opened in numbers else []
        return render(
            "audit_review",
            review=review,
            store=review.file,
            result=review.result,
            items=Paged.of(numbers, query.get("start", 0, int), SUSPECTS_A_PAGE),
            only=only,
            kinds=Counter(name for each in review.suspects for name in (each.column, each.kind)),
            opened=opened,
            cells=Paged.of(cells, query.get("cells", 0, int), EDITS_A_PAGE),
            enabled=sum(rule.enabled for rule in review.file.ruleset.rules),
            commands=commands,
            wording=wording,
            word_list_section=word_list_section,
        )

    @routes.post("/decide")
    def decide() -> dict[str, str]:
        review.refresh()
        require_version(review.file.version)
        return {"message": _carry_out(review)}

    return routes


def _carry_out(review: SuspectReview) -> str:
    form = request.form
    if "undo" in form:
        return review.file.undo()
    number = form.get("item", -1, int)
    if number not in range(len(review.suspects)):
        abort(400, "Give an item.")
    if form.get("verdict") == OTHER_WAY:
        return review.decide_other_way(number)
    verdict = form.get("verdict", type=Verdict) or abort(400, "Give a verdict.")
    if "cell" in form:
        return review.decide_cell(number, form["cell"], verdict)
    return review.decide_item(number, verdict)
