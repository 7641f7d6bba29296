"""What all kinds of review share. Pages are rendered here; review.js swaps them in and sends decisions."""

import threading
from functools import cache
from typing import Any

import jinja2
from flask import Blueprint, Flask, Response, abort, request, url_for
from werkzeug.exceptions import HTTPException

from harmonize.errors import HarmonizeError
from harmonize.reporting.pages import environment
from harmonize.review.access import Access

STALE = "The files have changed since this page was shown, so nothing was saved. This is their present state."
CONFLICT = 409


def create_app(routes: Blueprint, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    access.guard(app)
    app.register_blueprint(routes)
    for kind in (HTTPException, HarmonizeError, OSError):
        app.register_error_handler(kind, _explain)
    _one_request_at_a_time(app)
    return app


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(url_for=url_for, **values)


def require_version(version: int) -> None:
    """Refuse a decision that was made on a page which showed another state."""
    if request.form.get("version", type=int) != version:
        abort(CONFLICT, STALE)


@cache
def _templates() -> jinja2.Environment:
    loaders = [jinja2.PackageLoader("harmonize.review"), jinja2.PackageLoader("harmonize.reporting")]
    return environment().overlay(loader=jinja2.ChoiceLoader(loaders))


def _explain(error: Exception) -> Response:
    """As plain text, so that nothing in it is markup."""
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    return Response(str(error), CONFLICT, mimetype="text/plain")


def _one_request_at_a_time(app: Flask) -> None:
    """The server has threads only because browsers open connections that they do not use."""
    lock, dispatch = threading.Lock(), app.dispatch_request

    def in_turn() -> Any:
        with lock:
            return dispatch()

    app.dispatch_request = in_turn  # type: ignore[method-assign]
