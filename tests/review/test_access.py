"""Who may use the server, and what it refuses to start on."""

import socket
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from tests.helpers import cli, write
from tests.review.common import RULES, Visitor, files, served


def attempts(visitor, token, **headers):
    """The status of a look and of a decision, and whether the file has changed."""
    visitor.get()
    options = {"query_string": {"token": token} if token is not None else {}, "headers": headers}
    form = {"rule": "tag", "verdict": "rejected", "version": visitor.version}
    look, decision = visitor.client.get("/", **options), visitor.client.post("/decide", data=form, **options)
    return look.status_code, decision.status_code, Path("rules.yaml").read_text() != RULES


@pytest.mark.parametrize("token", [None, "", "wrong", "é"])
def test_it_needs_the_token(token):
    assert attempts(Visitor(), token) == (403, 403, False)


@pytest.mark.parametrize("host", ["site.example", "localhost.site.example:80", "127.0.0.1.site.example"])
def test_another_host_is_refused(host):
    visitor = Visitor()
    assert attempts(visitor, visitor.access.token, Host=host) == (403, 403, False)


@pytest.mark.parametrize("origin", ["http://site.example", "null", "http://localhost:81"])
def test_another_origin_is_refused(origin):
    visitor = Visitor()
    assert attempts(visitor, visitor.access.token, Origin=origin) == (403, 403, False)


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1:9000", "[::1]:9000"])
def test_a_tunnel_may_end_on_another_port(host):
    visitor = Visitor()
    assert attempts(visitor, visitor.access.token, Host=host, Origin=f"http://{host}") == (200, 200, True)


def test_the_address_given_to_the_browser_works_once():
    visitor = Visitor()
    address = f"/?ticket={visitor.access.ticket}"
    assert visitor.access.token in visitor.client.get(address).location
    assert visitor.client.get(address).status_code == 403


def test_it_listens_on_loopback_only():
    with served(*files()) as address:
        (server,) = (child for child in psutil.Process().children() if "review" in child.cmdline())
        listening = [each.laddr for each in server.net_connections() if each.status == psutil.CONN_LISTEN]
        assert listening == [("127.0.0.1", urlsplit(address).port)]
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            assert session.get(address).headers["Content-Security-Policy"] == "frame-ancestors 'none'"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "choose another --port" in cli("review", *files(), "--port", taken.getsockname()[1], code=2).err
        )


def test_what_cannot_be_reviewed_is_refused_at_the_start():
    rules, source = files()
    assert "copy a bundled one" in cli("review", "zh_clf", source, code=2).err
    assert "bad.yaml:2" in cli("review", write("bad.yaml", "rules:\n  - {nmae: a}\n"), source, code=2).err
    rules.chmod(0o444)
    assert "read-only" in cli("review", rules, source, code=2).err
