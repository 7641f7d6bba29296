"""Download UD treebanks into the user's cache, and check files against pinned releases."""

import hashlib
import os
import re
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from harmonize.bundled_files import DATA
from harmonize.errors import HarmonizeError
from harmonize.machine import cache_folder
from harmonize.treebank.reader import open_file

if TYPE_CHECKING:
    import requests

DEFAULT_RELEASE = "2.5"
ADDRESS = "https://github.com/UniversalDependencies/{treebank}/archive/refs/tags/r{release}.tar.gz"
MAX_BYTES = 4 << 30
UD_NAME = re.compile(r"(?:UD_)?([A-Za-z_]+-[A-Za-z0-9]+)")
RETRIES = 4  # after a busy or failing server; the pauses grow from none to four seconds
BACKOFF_SECONDS = 0.5
LONGEST_PAUSE = 30  # seconds, whatever a server's Retry-After asks for
TIMEOUT_SECONDS = 30
_PASSING_FAULTS = frozenset({HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)})
_RELEASE = re.compile(r"[0-9]+\.[0-9]+")
_KEPT = re.compile(r"[\w-]+\.conllu|(README|LICENSE)(\.md|\.txt)?")

Progress = Callable[[str, int, int | None], None]  # treebank, bytes so far, bytes in all


def fetch(
    names: str | Iterable[str], *, release: str = DEFAULT_RELEASE, progress: Progress | None = None
) -> list[Path]:
    """The cached folder of each treebank, downloading those that are not there yet.

    A name can carry a release of its own, as in ``Chinese-GSD@2.17``.
    """
    wanted = [name.partition("@") for name in ([names] if isinstance(names, str) else names)]
    folders = [cached_treebank(name, own_release or release) for name, _, own_release in wanted]
    for folder in folders:
        if not folder.is_dir():
            _install(folder, folder.parent.name, progress)
    return folders


def cached_treebank(name: str, release: str) -> Path:
    if not (known := UD_NAME.fullmatch(name)):
        raise HarmonizeError(f"'{name}' is not a treebank name like UD_Chinese-GSD")
    if not _RELEASE.fullmatch(release):
        raise HarmonizeError(f"'{release}' is not a release number like {DEFAULT_RELEASE}")
    return cache_folder() / "ud" / release / f"UD_{known[1]}"


def fetched_releases(name: str) -> list[str]:
    """The releases in which a treebank is in the cache."""
    folder = cached_treebank(name, DEFAULT_RELEASE).name
    return sorted(path.parent.name for path in cache_folder().glob(f"ud/*/{folder}"))


def downloaded_folders(cache_root: Path) -> list[Path]:
    """The treebanks that we put in a cache. A clone or an unpacked release holds other files as well."""
    return [
        folder
        for folder in sorted(cache_root.glob("ud/*/UD_*"))
        if _RELEASE.fullmatch(folder.parent.name)
        and folder.is_dir()
        and not folder.is_symlink()
        and all(_KEPT.fullmatch(path.name) for path in folder.iterdir())
    ]


def blob_id(path: Path) -> str:
    """What ``git hash-object`` prints for the uncompressed file."""
    with open_file(path) as stream:
        data = stream.read()
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()


@cache
def pins(release: str) -> dict[str, str]:
    """The official blob id of each file that we know in a release."""
    rows = (line.split("\t") for line in (DATA / "pins.tsv").read_text(encoding="utf-8").splitlines())
    return {file: blob for pinned, file, blob in rows if pinned == release}


def _install(folder: Path, release: str, progress: Progress | None) -> None:
    """The folder appears whole and checked, or not at all."""
    import requests

    template = os.environ.get("HARMONIZE_UD_URL", ADDRESS)
    url = template.replace("{treebank}", folder.name).replace("{release}", release)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
        archive, unpacked = Path(scratch, "archive"), Path(scratch, "files")
        try:
            _download(url, archive, lambda *sizes: progress(folder.name, *sizes) if progress else None)
            _unpack(archive, unpacked)
            _verify(unpacked, release)
        except requests.HTTPError as error:
            cause = _explain_status(error.response.status_code, release)
        except requests.RequestException as error:
            cause = f"the connection failed ({type(error).__name__})"
        except (tarfile.TarError, EOFError, zlib.error):
            cause = "the answer is not a whole archive; it may be an error page or a broken download"
        except (ValueError, OSError) as error:
            cause = str(error)
        else:
            if not folder.is_dir():  # another run may have finished first
                unpacked.rename(folder)
            return
    raise HarmonizeError(
        f"cannot download {folder.name} from {url}: {cause}.\n"
        f"To supply the data yourself, unpack UD {release} from https://universaldependencies.org/#download "
        "(2.5 is at http://hdl.handle.net/11234/1-3105) and pass its folder: "
        "'harmonize experiment --data DIR' or 'make experiments UD=DIR'."
    )


def _explain_status(status: int, release: str) -> str:
    if status == HTTPStatus.NOT_FOUND:
        return (
            f"the server answered 404, so UD {release} has no such treebank. Check the name; "
            "if the treebank is newer than that release, name a later one with --release"
        )
    retried = f" {RETRIES + 1} times; try again later" if status in _PASSING_FAULTS else ""
    return f"the server answered {status}{retried}"


def _session() -> "requests.Session":
    import requests
    from urllib3.util import Retry

    class BoundedRetry(Retry):
        def parse_retry_after(self, retry_after: str) -> float:
            return min(super().parse_retry_after(retry_after), LONGEST_PAUSE)

    # With no network, or a wrong address, trying again would only keep the user waiting.
    retry = BoundedRetry(
        RETRIES,
        connect=0,
        other=0,
        status_forcelist=_PASSING_FAULTS,
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def _download(url: str, archive: Path, progress: Callable[[int, int | None], None]) -> None:
    with _session() as session, session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        with archive.open("wb") as stream:
            for block in response.iter_content(1 << 16):
                stream.write(block)
                progress(stream.tell(), size)
                if stream.tell() > MAX_BYTES:
                    raise ValueError(f"it is larger than {MAX_BYTES >> 30} GB")


def _unpack(archive: Path, folder: Path) -> None:
    """Only regular files are taken, by their last name alone, so nothing lands outside the folder."""
    folder.mkdir()
    total = 0
    with tarfile.open(archive) as tar:
        for member in tar:
            path = PurePosixPath(member.name)
            if (total := total + member.size) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
            wanted = member.isfile() and len(path.parts) == 2 and _KEPT.fullmatch(path.name)
            if wanted and (content := tar.extractfile(member)):
                with (folder / path.name).open("wb") as stream:
                    shutil.copyfileobj(content, stream)


def _verify(folder: Path, release: str) -> None:
    """A treebank's files share a prefix, such as ``zh_gsd``, by which we find its pins."""
    prefixes = {path.name.partition("-")[0] for path in folder.glob("*.conllu")}
    if not prefixes:
        raise ValueError("the archive holds no .conllu file")
    for name, blob in pins(release).items():
        path = folder / name
        if name.partition("-")[0] in prefixes and (not path.exists() or blob_id(path) != blob):
            raise ValueError(f"{name} is missing or differs from the official UD {release} file")
