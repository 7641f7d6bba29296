"""The pages of one rule file: all its rules, and one rule's edits."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from flask import Blueprint, abort, request, url_for

from harmonize.review import views
from harmonize.review.app import render, require_version
from harmonize.review.decision import Verdict
from harmonize.review.groups import Grouping
from harmonize.review.session import Review

if TYPE_CHECKING:
    from harmonize.experiments.effects import RuleEffect


def rule_routes(
    chosen: Callable[[], Review],
    effects: Sequence["RuleEffect"] = (),
    commands: Sequence[tuple[str, str]] = (),
) -> Blueprint:
    """``chosen`` gives the review that a request is about. ``commands`` are what to run afterwards."""
    routes = Blueprint("rules", __name__)
    # A rule's id outlasts its name. Results of version 1 have no ids.
    effect_of = {effect.id or effect.rule: effect for effect in effects}

    def refreshed() -> Review:
        review = chosen()
        review.refresh()
        return review

    def page(template: str, review: Review, **values: Any) -> str:
        rules = review.rules
        return render(
            template,
            review=review,
            store=review.file,
            rows=views.rule_rows(review),
            changed_words=views.changed_words(review),
            effects={rule.name: effect_of.get(rule.id) or effect_of.get(rule.name) for rule in rules},
            links={key: url_for(".rule", name=rule.name) for rule in rules for key in (rule.id, rule.name)},
            folder=url_for("folder.home") if "folder" in request.blueprints else "",
            **values,
        )

    @routes.get("/")
    def home() -> str:
        return page("overview", refreshed(), commands=commands)

    @routes.get("/rule")
    def rule() -> str:
        review, query = refreshed(), request.args
        view = views.RuleView(review, review.number_of(query["name"]), query.get("by", type=Grouping))
        groups = views.Paged.of(view.groups, query.get("groups", 0, int), views.GROUPS_A_PAGE)
        opened = next((group for group in groups.items if query.get("open", group.id) == group.id), None)
        edits = views.Paged.of(opened.edits if opened else [], query.get("edits", 0, int), views.EDITS_A_PAGE)
        return page(
            "rule", review, view=view, groups=groups, opened=opened, edits=edits, groupings=list(Grouping)
        )

    @routes.post("/decide")
    def decide() -> dict[str, str]:
        review = refreshed()
        require_version(review.file.version)
        return {"message": _carry_out(review)}

    @routes.post("/check")
    def check() -> dict[str, int]:
        """The page calls this until the validator has seen everything, and puts its decisions in between."""
        review, shown = chosen(), request.form.get("rule", "")
        names = [rule.name for rule in review.rules]
        review.ledger.check(names.index(shown) if shown in names else None)
        return {"unchecked": review.ledger.unchecked}

    return routes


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
