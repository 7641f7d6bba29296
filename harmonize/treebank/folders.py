"""Where a treebank lies, which files of its folder belong together, and the split of each."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.machine import cache_folder
from harmonize.treebank.identity import sentence_identities
from harmonize.treebank.reader import STDIN, read_opening

SPLITS = ("train", "dev", "test")
_CONLLU = re.compile(r"([^.].*)\.conll(?:up?)?(?:\.gz|\.xz|\.bz2)?", re.IGNORECASE)
_OFFICIAL = re.compile(r"[a-z]{2,3}_[a-z0-9]+-ud-(train|dev|test)")
_SPLIT_WORD = re.compile(r"(?<![a-z])(train|dev|val|test)(?:ing|el|elopment|id|idation|set|data)?(?![a-z])")
# What follows the original's name in a copy: ".fixed", " (1)", " copy", "_old".
_COPY_MARK = re.compile(r"[. ].*|[-_](?:old|new|fixed|orig|original|bak|backup|copy|converted|v[0-9]+)")
_FEWEST_SHARED = 5  # fewer sentences than this at the top of two files may be boilerplate


def locate(path: Path) -> Path:
    """The path if it exists, else the fetched treebank that it names, as NAME or NAME@RELEASE."""
    if path == STDIN or path.exists():
        return path
    from harmonize.treebank.fetch import DEFAULT_RELEASE, UD_NAME, cached_treebank

    name, _, release = str(path).partition("@")
    if not UD_NAME.fullmatch(name):
        raise HarmonizeError("no such file or folder", path)
    wanted = cached_treebank(name, release or DEFAULT_RELEASE)
    found = sorted(cache_folder().glob(f"ud/{release or '*'}/{wanted.name}"))
    if not found:
        command = f"harmonize fetch {name}" + (f" --release {release}" if release else "")
        raise HarmonizeError(f"no such file or folder. To download that treebank, run '{command}'", path)
    if len(found) > 1:
        choices = " or ".join(f"{name}@{folder.parent.name}" for folder in found)
        raise HarmonizeError(f"was fetched in {len(found)} releases; write {choices}", path)
    return found[0]


def conllu_files(folder: Path) -> list[Path]:
    """The CoNLL-U files of a treebank folder or a release folder."""
    places = [folder, *sorted(path for path in folder.glob("UD_*") if path.is_dir())]
    files = [path for place in places for path in sorted(place.iterdir()) if _CONLLU.fullmatch(path.name)]
    if not files:
        raise HarmonizeError("holds no .conllu file, and no UD_* folder with one", folder)
    return files


def input_files(paths: Iterable[Path]) -> list[Path]:
    """Every file that is read for some paths or names."""
    located = map(locate, paths)
    return [file for path in located for file in (conllu_files(path) if path.is_dir() else [path])]


def stem(path: Path) -> str:
    """The name without the suffixes of format and compression."""
    return known[1] if (known := _CONLLU.fullmatch(path.name)) else path.name


def split_of(file: str | Path) -> str | None:
    """One of `SPLITS`, or None if the file's name gives none, or several."""
    name = stem(Path(file)).lower()
    if official := _OFFICIAL.match(name):
        return official[1]
    named = {"dev" if word == "val" else word for word in _SPLIT_WORD.findall(name)}
    return named.pop() if len(named) == 1 else None


def files_by_split(files: Sequence[Path]) -> dict[str, list[Path]]:
    """A folder's files under their splits; empty if none has a split. No file is left out in silence."""
    by_split = {split: [file for file in files if split_of(file) == split] for split in SPLITS}
    unplaced = [file for file in files if split_of(file) is None]
    if 0 < len(unplaced) < len(files):
        raise HarmonizeError(
            "its name does not say whether it is train, dev or test, as those of the files beside it do; "
            "rename it, move it away, or name the files that you mean",
            unplaced[0],
        )
    return {split: members for split, members in by_split.items() if members}


def named_as_versions(files: Sequence[Path]) -> tuple[Path, Path] | None:
    """Two files whose names say that they are one file twice: in two formats, or as original and copy."""
    by_stem: dict[str, Path] = {}
    for file in sorted(files, key=lambda file: len(stem(file))):
        name = stem(file)
        originals = [name[:end] for end in range(1, len(name)) if _COPY_MARK.fullmatch(name, end)]
        for original in (name, *originals):
            if original in by_stem and split_of(by_stem[original]) == split_of(file):
                return by_stem[original], file
        by_stem[name] = file
    return None


def refuse_versions(files: Sequence[Path]) -> None:
    """Pooling two versions of one file would count each sentence twice, with both annotations."""
    if pair := named_as_versions(files) or _opening_alike(files):
        first, second = pair
        cause = f"holds {first.name} and {second.name}, which look like two versions of one file"
        raise HarmonizeError(f"{cause}; move one away, or name the files that you mean", first.parent)


def _opening_alike(files: Sequence[Path]) -> tuple[Path, Path] | None:
    """Two files that begin with mostly the same sentences. Overlap between splits is the runner's matter."""
    if len(files) < 2 or all(_OFFICIAL.fullmatch(stem(file)) for file in files):
        return None
    first_seen_in: dict[str, Path] = {}
    for file in files:
        opening = set(sentence_identities(read_opening(file)))
        shared = Counter(first_seen_in[sentence] for sentence in opening if sentence in first_seen_in)
        for other, count in shared.items():
            two_splits = len({split_of(file), split_of(other)} - {None}) == 2
            if count >= _FEWEST_SHARED and 2 * count > len(opening) and not two_splits:
                return other, file
        first_seen_in.update(dict.fromkeys(opening - first_seen_in.keys(), file))
    return None
