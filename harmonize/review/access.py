"""Who may use the server: only whoever has its address, and only from its own page."""

import re
import secrets

from flask import Flask, Response, abort, redirect, request
from werkzeug import Response as AnyResponse

# With any port, since a tunnel may end on another. Any other name may be a site that resolves to loopback.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Access:
    """The token travels in the address. A cookie would also go to every other server on loopback."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the address that we launch works only once.
        self.ticket: str | None = secrets.token_urlsafe(24)

    def guard(self, app: Flask) -> None:
        app.url_defaults(lambda endpoint, values: values.setdefault("token", self.token))
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> AnyResponse | None:
        host = request.headers.get("Host", "")
        if not _OWN_HOST.fullmatch(host):
            abort(403, "This page answers only as localhost or 127.0.0.1. From elsewhere, use an SSH tunnel.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "Another site may not use this page.")
        if self.ticket and _was_given("ticket", self.ticket):
            self.ticket = None
            return redirect(f"/?token={self.token}")
        if not _was_given("token", self.token):
            abort(403, "Open the whole address that harmonize review printed, with its token.")
        return None


def _was_given(name: str, secret: str) -> bool:
    return secrets.compare_digest(request.args.get(name, "").encode(), secret.encode())


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
