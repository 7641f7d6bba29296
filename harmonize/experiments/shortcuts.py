"""Specs for the common cases, which need no file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harmonize.bundled_files import find_yaml
from harmonize.errors import HarmonizeError
from harmonize.experiments.inputs import Inputs
from harmonize.experiments.spec import Data, Spec, Study
from harmonize.treebank.fetch import Progress


def pair_spec(
    source: str | Path,
    target: str | Path,
    *,
    rules: Sequence[str | Path] = (),
    suggest: bool = False,
    merge: bool = False,
    ablate: bool = False,
    data: Path | None = None,
    release: str = "",
    on_download: Progress | None = None,
) -> Spec:
    """Train on ``source`` as it is and converted, and test on ``target``.

    Learning and merging use the target's train file, else its dev file. With neither, they use
    its odd-numbered sentences, and the even-numbered ones are the test.
    """
    original, test = Data(str(source), "train"), Data(str(target), "test")
    own = test
    if suggest or merge:
        splits = Inputs(release_folder=data, release=release, progress=on_download).splits(test)[1]
        if split := next((split for split in ("train", "dev") if split in splits), None):
            own = replace(test, split=split)
        else:
            own, test = replace(test, sentences="odd"), replace(test, sentences="even")
    converted = replace(original, rules=tuple(find_yaml(name, "rules") for name in rules))
    versions = {"original": original}
    if rules:
        versions["converted"] = converted
    if suggest:
        versions["suggested"] = replace(converted, suggest=own)
    conditions: dict[str, tuple[Data, ...]] = {name: (each,) for name, each in versions.items()}
    if merge:
        merged = {f"merged-{name}".removesuffix("-original"): (each, own) for name, each in versions.items()}
        conditions = {"target-only": (own,), **merged}
    if ablate and len(versions) == 1:
        raise HarmonizeError("--ablate needs --rules or --suggest")
    study = Study(conditions, (test,), ablate=list(conditions)[-1] if ablate else "")
    return Spec("experiment", (study,), release=release)


def matrix_spec(treebanks: Sequence[str | Path], *, data: Path | None = None) -> Spec:
    """Train on each treebank and test on each. With ``data``, a language's name stands for its treebanks."""
    names: list[str] = []
    for name in map(str, treebanks):
        of_language = sorted(data.glob(f"UD_{name}-*")) if data and name.replace("_", "").isalpha() else []
        names += [folder.name for folder in of_language] or [name]
    return Spec("matrix", (Study({}, (), matrix=tuple(Data(name, "train") for name in names)),))
