"""Serve a review on loopback."""

import os
import socket
import sys
import threading
import webbrowser
from typing import Any

from flask import Flask
from werkzeug.serving import WSGIRequestHandler, make_server

from harmonize.errors import HarmonizeError
from harmonize.review.access import Access

LOOPBACK = "127.0.0.1"


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments: Any) -> None:
        """A line for each request would bury the address, and repeat the token."""


class Server:
    """It listens from the moment that it is made. ``port`` 0 takes a free one."""

    def __init__(self, app: Flask, access: Access, port: int = 0) -> None:
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise HarmonizeError(f"cannot listen on port {port}: {cause}; choose another --port") from None
        with listener:
            self.port: int = listener.getsockname()[1]
            self._server = make_server(
                LOOPBACK, self.port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
            )
        self._access = access

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self._access.token}"

    def open_browser(self) -> None:
        """Not without a screen, where a text browser would take over the terminal."""
        has_screen = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if has_screen or "BROWSER" in os.environ:
            address = f"http://{LOOPBACK}:{self.port}/?ticket={self._access.ticket}"
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def run(self) -> None:
        """Until Ctrl-C, or until another thread calls `stop`."""
        self._server.serve_forever()

    def stop(self) -> None:
        self._server.shutdown()
