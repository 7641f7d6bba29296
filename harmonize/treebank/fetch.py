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
from pathlib import Path, PurePosixPath

from harmonize.bundled_files import DATA
from harmonize.errors import HarmonizeError
from harmonize.machine import cache_folder
from harmonize.treebank.reader import open_file

DEFAULT_RELEASE = "2.5"
ADDRESS = "https://github.com/UniversalDependencies/{treebank}/archive/refs/tags/r{release}.tar.gz"
MAX_BYTES = 4 << 30
UD_NAME = re.compile(r"(?:UD_)?([A-Za-z_]+-[A-Za-z0-9]+)")
_KEPT = re.compile(r"[\w-]+\.conllu|(README|LICENSE)(\.md|\.txt)?")

Progress = Callable[[str, int, int | None], None]  # treebank, bytes so far, bytes in all


def fetch(
    names: str | Iterable[str], *, release: str = DEFAULT_RELEASE, progress: Progress | None = None
) -> list[Path]:
    """The cached folder of each treebank, downloading those that are not there yet."""
    folders = [cached_treebank(name, release) for name in ([names] if isinstance(names, str) else names)]
    for folder in folders:
        if not folder.is_dir():
            _install(folder, release, progress)
    return folders


def cached_treebank(name: str, release: str) -> Path:
    if not (known := UD_NAME.fullmatch(name)):
        raise HarmonizeError(f"'{name}' is not a treebank name like UD_Chinese-GSD")
    if not re.fullmatch(r"[0-9]+\.[0-9]+", release):
        raise HarmonizeError(f"'{release}' is not a release number like {DEFAULT_RELEASE}")
    return cache_folder() / "ud" / release / f"UD_{known[1]}"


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
            cause = f"the server answered {error.response.status_code}; check the name and the release"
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


def _download(url: str, archive: Path, progress: Callable[[int, int | None], None]) -> None:
    import requests

    with requests.get(url, stream=True, timeout=30) as response, archive.open("wb") as stream:
        response.raise_for_status()
        for block in response.iter_content(1 << 16):
            stream.write(block)
            progress(stream.tell(), int(response.headers.get("Content-Length", 0)) or None)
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
    prefixes = {path.name.partition("-")[0] for path in folder.glob("*.conllu")}
    if not prefixes:
        raise ValueError("the archive holds no .conllu file")
    for name, blob in pins(release).items():
        path = folder / name
        if name.partition("-")[0] in prefixes and (not path.exists() or blob_id(path) != blob):
            raise ValueError(f"{name} is missing or differs from the official UD {release} file")
