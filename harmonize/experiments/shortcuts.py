"""The specs that the options of ``harmonize experiment`` stand for, when it is given no spec file.

`pair_spec` is ``--source`` with ``--target``, and `matrix_spec` is ``--matrix``. Each builds the same
`Spec` that a file would give, so the runner does not know the difference.
"""

from collections.abc import Sequence
from pathlib import Path

from harmonize.bundled_files import find_yaml
from harmonize.errors import HarmonizeError
from harmonize.experiments.inputs import Inputs, release_folder
from harmonize.experiments.spec import Data, Pooled, Spec, Study
from harmonize.treebank.fetch import Progress


def pair_spec(
    source: str | Path,
    target: str | Path,
    *,
    rules: Sequence[str | Path] = (),
    suggest: bool = False,
    merge: bool = False,
    ablate: bool = False,
    data: str | Path | None = None,
    release: str = "",
    on_download: Progress | None = None,
) -> Spec:
    """Train on ``source`` as it is and converted, and test on ``target``.

    Learning and merging use the target's train file, else its dev file. With neither, they use
    its odd-numbered sentences, and the even-numbered ones are the test.
    """
    if ablate and not (rules or suggest):
        raise HarmonizeError("--ablate needs --rules or --suggest")
    inputs = Inputs(release_folder=release_folder(data), release=release, progress=on_download)
    original, test = Data(data=str(source), split="train"), Data(data=str(target), split="test")
    own, test = inputs.divide(test) if suggest or merge else (test, test)

    versions = {"original": original}
    converted = original.changed(rules=_rule_files(rules))
    if rules:
        versions["converted"] = converted
    if suggest:
        versions["suggested"] = converted.changed(suggest=own)

    conditions: dict[str, tuple[Data, ...] | Pooled] = {name: (each,) for name, each in versions.items()}
    if merge:
        conditions = {"target-only": (own,)}
        conditions |= {f"merged-{name}".removesuffix("-original"): (v, own) for name, v in versions.items()}
    ablated = list(conditions)[-1] if ablate else ""
    if merge:
        # With no rules given, pooling learns its own, since converting is half of the question.
        best_version = converted if rules and not suggest else converted.changed(suggest=own)
        conditions["pooled"] = Pooled(pool=(original,), target=own)
        conditions["pooled-converted"] = Pooled(pool=(best_version,), target=own)

    a, b = inputs.name_of(original), inputs.name_of(test)
    name, title = f"{a}-to-{b}", f"A parser trained on {a}, tested on {b}"
    if merge:
        name, title = f"{a}-with-{b}", f"Does adding {a} help a parser for {b}?"
    elif ablate:
        name, title = f"{name}-ablation", f"Which rules help {a} to parse {b}?"
    elif rules or suggest:
        title = f"Does converting {a} help to parse {b}?"
    study = Study(conditions=conditions, tests=(test,), ablate=ablated, train=a)
    return Spec(name=name, title=title, studies=(study,), release=release)


def matrix_spec(
    treebanks: Sequence[str | Path],
    *,
    rules: Sequence[str | Path] = (),
    suggest: bool = False,
    data: str | Path | None = None,
) -> Spec:
    """Train on each treebank and test on each, also after ``rules``, or after rules learned for each pair.

    A folder of treebanks stands for them all, and so does a language's name if ``data`` is given.
    """
    members = [member for name in treebanks for member in _members(str(name), data)]
    matrix = tuple(Data(data=member, split="train") for member in members)
    names = [Path(name).name.removeprefix("UD_") for name in treebanks]
    return Spec(
        name="-".join(["matrix", *names]),
        title=f"Cross-treebank parsing: {', '.join(names)}",
        studies=(Study(matrix=matrix, rules=_rule_files(rules), suggest=suggest),),
    )


def _members(name: str, data: str | Path | None) -> list[str]:
    if inside := [str(folder) for folder in sorted(Path(name).glob("UD_*")) if folder.is_dir()]:
        return inside
    is_language = name.replace("_", "").isalpha()
    of_language = sorted(Path(data).glob(f"UD_{name}-*")) if data and is_language else []
    return [folder.name for folder in of_language] or [name]


def _rule_files(names: Sequence[str | Path]) -> tuple[Path, ...]:
    return tuple(find_yaml(name, "rules") for name in names)
