"""The routes. Pages are rendered here, and review.js only swaps them in and sends decisions."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import jinja2
from flask import Flask, Response, abort, request, url_for
from werkzeug.exceptions import HTTPException

from harmonize.errors import HarmonizeError
from harmonize.reporting.pages import environment
from harmonize.review import views
from harmonize.review.access import Access
from harmonize.review.commands import next_commands
from harmonize.review.decision import Verdict
from harmonize.review.groups import Grouping
from harmonize.review.session import Review

if TYPE_CHECKING:
    from harmonize.experiments.effects import RuleEffect

STALE = "The files have changed since this page was shown, so nothing was saved. This is their present state."
CONFLICT = 409


def create_app(review: Review, access: Access, effects: Sequence["RuleEffect"] = ()) -> Flask:
    app = Flask(__name__, static_folder=None)
    access.guard(app)
    loaders = [jinja2.PackageLoader("harmonize.review"), jinja2.PackageLoader("harmonize.reporting")]
    templates = environment().overlay(loader=jinja2.ChoiceLoader(loaders))

    def page(template: str, **values: Any) -> str:
        links = {
            key: url_for("rule", name=rule.name) for rule in review.rules for key in (rule.id, rule.name)
        }
        # A rule's id outlasts its name. Results of version 1 have no ids.
        by_key = {effect.id or effect.rule: effect for effect in effects}
        return templates.get_template(f"{template}.html").render(
            review=review,
            rows=views.rule_rows(review),
            changed_words=views.changed_words(review),
            effects={rule.name: by_key.get(rule.id) or by_key.get(rule.name) for rule in review.rules},
            links=links,
            url_for=url_for,
            **values,
        )

    @app.get("/")
    def home() -> str:
        review.refresh()
        return page("overview", commands=next_commands(review.path, review.source, review.language))

    @app.get("/rule")
    def rule() -> str:
        review.refresh()
        query = request.args
        view = views.RuleView(review, review.number_of(query["name"]), query.get("by", type=Grouping))
        groups = views.Paged.of(view.groups, query.get("groups", 0, int), views.GROUPS_A_PAGE)
        opened = next((group for group in groups.items if query.get("open", group.id) == group.id), None)
        edits = views.Paged.of(opened.edits if opened else [], query.get("edits", 0, int), views.EDITS_A_PAGE)
        return page("rule", view=view, groups=groups, opened=opened, edits=edits, groupings=list(Grouping))

    @app.post("/decide")
    def decide() -> dict[str, str]:
        review.refresh()
        if request.form.get("version", type=int) != review.version:
            abort(CONFLICT, STALE)
        return {"message": _carry_out(review)}

    @app.post("/check")
    def check() -> dict[str, int]:
        """The page calls this until the validator has seen everything, and puts its decisions in between."""
        names = [rule.name for rule in review.rules]
        shown = request.form.get("rule", "")
        review.ledger.check(names.index(shown) if shown in names else None)
        return {"unchecked": review.ledger.unchecked}

    def explain(error: Exception) -> Response:
        """As plain text, so that nothing in it is markup."""
        if isinstance(error, HTTPException):
            return Response(error.description, error.code, mimetype="text/plain")
        return Response(str(error), CONFLICT, mimetype="text/plain")

    for kind in (HTTPException, HarmonizeError, OSError):
        app.register_error_handler(kind, explain)
    _one_request_at_a_time(app)
    return app


def _carry_out(review: Review) -> str:
    form = request.form
    if "undo" in form:
        return review.undo()
    verdict = form.get("verdict", type=Verdict) or abort(400, "Give a verdict.")
    if "group" in form:
        by = form.get("by", type=Grouping) or abort(400, "Say how the edits are grouped.")
        return review.decide_group(form["rule"], by, form["group"], verdict)
    if "edit" in form:
        return review.decide_edit(form["rule"], form.get("edit", -1, int), verdict)
    if "rest" in form:
        rest = [row.rule.name for row in views.rule_rows(review) if row.verdict == Verdict.undecided]
        return review.decide_rules(rest, verdict)
    return review.decide_rules([form["rule"]], verdict)


def _one_request_at_a_time(app: Flask) -> None:
    """The server has threads only because browsers open connections that they do not use."""
    lock, dispatch = threading.Lock(), app.dispatch_request

    def in_turn() -> Any:
        with lock:
            return dispatch()

    app.dispatch_request = in_turn  # type: ignore[method-assign]
