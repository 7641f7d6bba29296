"""The pages of a folder that `unify` wrote: a language's decisions, and each treebank's rules."""

from typing import Any

from flask import Blueprint, abort, request, url_for

from harmonize.induction.unified import Unification
from harmonize.induction.voting import NOBODY
from harmonize.reporting.detection_tables import word_list_section
from harmonize.reporting.unification import state, treebank_section
from harmonize.review.app import render, require_version
from harmonize.review.decision import Verdict
from harmonize.review.folder import FolderReview, LanguageReview
from harmonize.review.rule_routes import rule_routes
from harmonize.review.views import Paged

DECISIONS_A_PAGE = 20  # each has a tree for every variant


def folder_routes(folder: FolderReview) -> Blueprint:
    routes = Blueprint("folder", __name__)
    rules = rule_routes(lambda: folder.rules_of(request.args["language"], request.args["treebank"]))
    routes.register_blueprint(rules, url_prefix="/rules")

    @routes.url_defaults
    def stay_in_language(endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("language", request.args.get("language"))

    @rules.url_defaults
    def stay_in_treebank(endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("treebank", request.args.get("treebank"))

    @routes.get("/")
    def home() -> str:
        review = folder.language(request.args.get("language", ""))
        record, rows = review.record, review.rows()
        names = [each.name for each in record.treebanks]
        return render(
            "folder",
            store=review,
            record=record,
            languages=list(folder.languages),
            treebanks=treebank_section(Unification(folder.folder, [record])),
            links={name: url_for(".rules.home", language=record.language, treebank=name) for name in names},
            rule_address=lambda treebank, name: url_for(
                ".rules.rule", language=record.language, treebank=treebank, name=name
            ),
            rows=rows,
            shown=Paged.of(rows, request.args.get("start", 0, int), DECISIONS_A_PAGE),
            state=state,
            word_list_section=word_list_section,
        )

    @routes.post("/decide")
    def decide() -> dict[str, str]:
        review = folder.language(request.args.get("language", ""))
        require_version(review.version)
        return {"message": _carry_out(review)}

    return routes


def _carry_out(review: LanguageReview) -> str:
    """A verdict on a decision is the number of a variant, or one that leaves it or forgets the choice."""
    form = request.form
    if "undo" in form:
        return review.undo()
    if "update" in form:
        return review.update()
    findings = {row.applied.finding.id: row.applied.finding for row in review.rows() if row.can_be_chosen}
    finding = findings.get(form["finding"]) or abort(400, "That decision cannot be changed.")
    choices: dict[str, str | None] = {Verdict.rejected: NOBODY, Verdict.undecided: None}
    choices |= {str(number): variant.treebanks[0] for number, variant in enumerate(finding.variants)}
    if form["verdict"] not in choices:
        abort(400, "Choose one of the variants.")
    return review.choose(finding.id, choices[form["verdict"]])
