import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.experiments.shortcuts import pair_spec
from harmonize.treebank.fetch import blob_id, pins
from tests.helpers import NORTH, SOUTH, TINY, cli, sentence, write

TEXT = sentence("a X 0 root").encode()


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            usual = 200 if self.path in site.pages else 404
            self.send_response(site.faults.pop(0) if site.faults else usual)
            self.send_header("Retry-After", "3600")
            self.end_headers()
            self.wfile.write(site.pages.get(self.path, b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        site.pages, site.asked, site.faults = {}, [], []
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv(
            "HARMONIZE_UD_URL", f"http://127.0.0.1:{site.server_port}/{{treebank}}/{{release}}"
        )
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


def cached_files():
    return [path.name for path in Path("cache").rglob("*") if path.is_file()]


def test_a_treebank_is_downloaded_once(server):
    server.pages["/UD_X-A/2.7"] = archive({"top/xx_a-ud-test.conllu": TEXT, "top/tools/run.sh": b""})
    for _ in range(2):
        folder = Path(cli("fetch", "X-A", "--release", "2.7").out.strip())
    assert (folder / "xx_a-ud-test.conllu").read_bytes() == TEXT
    assert cached_files() == ["xx_a-ud-test.conllu"]
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"<html>Sign in</html>", "error page"),
        (archive({"top/a.conllu": bytes(range(256)) * 999})[:-300], "broken download"),
        (archive({"top/zh_hk-ud-test.conllu": TEXT}), "differs from the official"),
        (archive({"top/README.md": b""}), "no .conllu file"),
        (None, "404"),
    ],
    ids=range(5),
)
def test_a_bad_download_says_how_to_supply_the_data_and_leaves_nothing(server, answer, cause):
    server.pages |= {"/UD_Chinese-HK/2.5": answer} if answer else {}
    with pytest.raises(HarmonizeError, match=f"(?s){cause}.*UD=DIR"):
        harmonize.fetch("UD_Chinese-HK")
    assert cached_files() == []


def test_no_network(server):
    server.shutdown()
    server.server_close()
    assert "connection failed" in cli("fetch", "UD_X-A", code=2).err


def test_an_archive_cannot_write_outside_its_folder(server, tmp_path):
    outside = {"../up.conllu": TEXT, f"{tmp_path}/absolute.conllu": TEXT, "top/../../../up.conllu": TEXT}
    server.pages["/UD_X-A/2.5"] = archive(outside | {"top/link.conllu": "../../x", "top/a.conllu": TEXT})
    (folder,) = harmonize.fetch("UD_X-A")
    assert {path.parent for path in tmp_path.rglob("*.conllu")} == {folder}
    assert not (folder / "link.conllu").is_symlink()


def test_an_experiment_downloads_only_what_it_needs(server):
    for folder in (NORTH, SOUTH):
        server.pages[f"/{folder.name}/2.5"] = archive(
            {f"top/{f.name}": f.read_bytes() for f in folder.iterdir()}
        )
    write("e.yaml", TINY + "studies: [{conditions: {a: Synthetic-North}, tests: Synthetic-South}]")
    assert len(harmonize.run_experiment("e.yaml", dry_run=True).jobs) == 4
    assert sorted(server.asked) == sorted(server.pages)


def test_the_real_files_pass_their_pins(server, ud):
    path = ud / "UD_Chinese-HK" / "zh_hk-ud-test.conllu"
    server.pages["/UD_Chinese-HK/2.5"] = archive({f"top/{path.name}": path.read_bytes()})
    assert blob_id(harmonize.fetch("Chinese-HK")[0] / path.name) == pins("2.5")[path.name]


def test_a_busy_server_is_asked_again(server, monkeypatch):
    pauses = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", pauses.append)
    server.pages["/UD_X-A/2.5"] = archive({"top/xx_a-ud-test.conllu": TEXT})
    server.faults = [429, 503, 500]
    assert harmonize.fetch("X-A")[0].is_dir()
    assert (len(server.asked), max(pauses)) == (4, 30)  # and not the hour that it asks for

    server.faults = [502] * 9
    with pytest.raises(HarmonizeError, match="answered 502 5 times; try again later"):
        harmonize.fetch("X-B")


def test_a_404_names_the_release_and_is_not_retried(server):
    with pytest.raises(HarmonizeError, match=r"UD 2\.5 has no such treebank.*--release"):
        harmonize.fetch("X-A")
    assert len(server.asked) == 1


def test_an_experiment_finds_a_treebank_in_the_release_it_was_fetched_in(server):
    for release in ("2.16", "2.17"):
        server.pages[f"/UD_X-A/{release}"] = archive(
            {f"top/{f.name}": f.read_bytes() for f in NORTH.iterdir()}
        )

    def release_of(name, **settings):
        return harmonize.run_experiment(pair_spec(name, SOUTH, **settings), dry_run=True).provenance[
            "release"
        ]

    harmonize.fetch("X-A@2.17")
    assert release_of("X-A") == "2.17"
    assert release_of("UD_X-A", release="2.16") == release_of("X-A@2.16") == "2.16"
    with pytest.raises(HarmonizeError, match=r"X-A@2\.16 or X-A@2\.17"):
        release_of("X-A")
    assert len(server.asked) == 2
