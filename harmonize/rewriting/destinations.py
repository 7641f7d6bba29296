"""Where ``convert`` writes each file, and what it may replace there."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.outputs import CONLLU, Kind, names_a_folder, staged
from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.reader import STDIN, File, file_name, read_opening

_COMPANIONS = ("README*", "LICENSE*")
_ITS_OWN_INPUT = Kind("the input", lambda path: True)


def in_place_outputs(files: Sequence[File]) -> list[tuple[Path, Kind]]:
    return [(file, _ITS_OWN_INPUT) for file in files if isinstance(file, Path)]


def outputs_at(
    typed: str | Path, files: Sequence[File], folder: Path | None, rules: Sequence[Rule]
) -> list[tuple[Path, Kind]]:
    """An output for each file. ``folder`` is the one that the files came from, if the input was a folder."""
    output = Path(typed)
    if not folder and not names_a_folder(typed):
        return [(output, CONLLU)]
    if output.is_file():
        raise HarmonizeError("is a file, but a folder is needed here", output)
    paths = [file for file in files if isinstance(file, Path) and file != STDIN]
    if not paths:
        raise HarmonizeError("is a folder, and the input has no name to use in it; give a file name", typed)
    return [(output / path.relative_to(folder or path.parent), _conversion_of(path, rules)) for path in paths]


def _conversion_of(file: Path, rules: Sequence[Rule]) -> Kind:
    """In an output folder we make up the names, and one may belong to another treebank's file."""

    def has_the_same_text(path: Path) -> bool:
        old, source = read_opening(path), read_opening(file)
        if not len(old) or occurs_in(old, [source]).any():
            return True
        return bool(occurs_in(old, [apply_rules(source, rules, guard=False)]).any())

    return Kind(f"a conversion of {file_name(file)}", has_the_same_text)


def copy_companions(files: Sequence[File], targets: Sequence[Path]) -> None:
    """The README names the genres, and the licence has to travel with the data."""
    pairs = zip(files, targets, strict=True)
    folders = {file.parent: target.parent for file, target in pairs if isinstance(file, Path)}
    for source, target in folders.items():
        for path in (path for pattern in _COMPANIONS for path in source.glob(pattern) if path.is_file()):
            if not (target / path.name).exists():
                with staged(target / path.name) as partial:
                    shutil.copyfile(path, partial)
