"""Apply rule files to text, files, folders and other libraries' objects."""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from harmonize.errors import HarmonizeError
from harmonize.outputs import CONLLU, Kind, check_outputs, names_a_folder, open_output, staged
from harmonize.results import Row, Tabular
from harmonize.rewriting.engine import MAX_LISTED, RuleReport, apply_rules, rewrite
from harmonize.rewriting.loader import Rules, load_rules
from harmonize.rewriting.model import RuleSet
from harmonize.treebank.folders import conllu_files, locate
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.reader import STDIN, File, file_name, read_chunks, read_opening
from harmonize.treebank.sources import Source, as_file, like
from harmonize.treebank.writer import splice

if TYPE_CHECKING:
    from harmonize.rewriting.checks import Checks

_COMPANIONS = ("README*", "LICENSE*")
_ITS_OWN_INPUT = Kind("the input", lambda path: True)


@dataclass
class Conversion(Tabular):
    rules: list[RuleReport]
    output: Any = None  # the converted object, or the path that was written
    sentences: int = 0
    words: int = 0
    not_trees: int = 0  # sentences that were copied unchanged for that reason
    faults: list[str] = field(default_factory=list)
    checks: "Checks | None" = None

    def rows(self) -> list[Row]:
        counts = ("matches", "edits", "skips", "words", "deps_to_check")
        return [{"rule": r.rule.name} | {name: getattr(r, name) for name in counts} for r in self.rules]

    def to_dict(self) -> Row:
        places = ("file", "line", "sent_id", "reason")
        skipped = [[{name: getattr(skip, name) for name in places} for skip in r.skipped] for r in self.rules]
        rules = [row | {"skipped": each} for row, each in zip(self.rows(), skipped, strict=True)]
        totals = {name: getattr(self, name) for name in ("sentences", "words", "not_trees", "faults")}
        return totals | {"rules": rules, "checks": self.checks.rows() if self.checks else None}


def convert(
    source: Source,
    rules: Rules,
    *,
    output: str | Path | IO[bytes] | None = None,
    in_place: bool = False,
    dry_run: bool = False,
    check: bool = False,
    samples: int = 0,
    force: bool = False,
) -> Conversion:
    """Apply ``rules`` to a file, a folder, CoNLL-U text, token lists or a Udapi document.

    With ``output`` or ``in_place``, files are streamed there and appear only if all of them convert.
    Otherwise ``.output`` holds a converted object of the kind that was given (text, for a path).
    ``samples`` is how many changed sentences to keep per rule.
    """
    ruleset, file = load_rules(rules), as_file(source)
    if isinstance(file, Path):
        if in_place and not file.exists():
            raise HarmonizeError("no such file or folder; a fetched treebank is converted with -o", file)
        file = locate(file)
    result = Conversion([RuleReport(rule) for rule in ruleset.rules])
    folder = file if isinstance(file, Path) and file != STDIN and file.is_dir() else None
    files: list[File] = [*conllu_files(folder)] if folder else [file]
    if check:
        from harmonize.rewriting.checks import Checks

        result.checks = Checks()
    if in_place:
        if output is not None or not isinstance(file, Path) or file == STDIN:
            raise HarmonizeError("--in-place needs a file or folder as input, and no -o")
        output = file
    if dry_run:
        for each in files:
            _stream(each, None, result, samples)
    elif isinstance(output, str | Path):
        result.output = Path(output)
        targets = _targets(files, folder, output)
        if in_place:
            kinds = [_ITS_OWN_INPUT] * len(files)
        elif targets == [result.output]:
            kinds = [CONLLU]
        else:
            kinds = [_conversion_of(each, ruleset) for each in files]
        outputs = list(zip(targets, kinds, strict=True))
        check_outputs(outputs, ruleset.paths, force=True)
        hint = "pass --in-place to overwrite it"
        check_outputs(outputs, [] if in_place else files, force=force, input_hint=hint)
        with ExitStack() as stack:
            for each, target in zip(files, targets, strict=True):
                with open_output(stack.enter_context(staged(target))) as stream:
                    _stream(each, stream, result, samples)
        if folder:
            _copy_companions(files, targets)
    elif folder:
        raise HarmonizeError("is a folder, so it needs -o FOLDER, --in-place or --dry-run", folder)
    elif output is None:
        _stream(file, buffer := BytesIO(), result, samples)
        result.output = like(source, buffer.getvalue())
    else:
        _stream(file, output, result, samples)
    return result


def _targets(files: list[File], folder: Path | None, typed: str | Path) -> list[Path]:
    output = Path(typed)
    paths = [file for file in files if isinstance(file, Path) and file != STDIN]
    if folder:
        if output.is_file():
            raise HarmonizeError("is a file, but the input is a folder", output)
        return [output / path.relative_to(folder) for path in paths]
    if not names_a_folder(typed):
        return [output]
    if not paths:
        raise HarmonizeError("is a folder, and the input has no name to use in it; give a file name", typed)
    return [output / paths[0].name]


def _conversion_of(file: File, ruleset: RuleSet) -> Kind:
    """In an output folder we make up the names, and one may belong to another treebank's file."""

    def has_the_same_text(path: Path) -> bool:
        old, source = read_opening(path), read_opening(file)
        if occurs_in(old, [source]).any():
            return True
        return bool(occurs_in(old, [apply_rules(source, ruleset.rules)]).any())

    return Kind(f"a conversion of {file_name(file)}", has_the_same_text)


def _copy_companions(files: list[File], targets: list[Path]) -> None:
    """The README names the genres, and the licence has to travel with the data."""
    pairs = zip(files, targets, strict=True)
    for source, target in {
        file.parent: target.parent for file, target in pairs if isinstance(file, Path)
    }.items():
        for path in (path for pattern in _COMPANIONS for path in source.glob(pattern) if path.is_file()):
            if not (target / path.name).exists():
                with staged(target / path.name) as partial:
                    shutil.copyfile(path, partial)


def _stream(file: File, stream: IO[bytes] | None, result: Conversion, samples: int) -> None:
    needs_trees = any(report.rule.uses_tree for report in result.rules)
    for chunk, table in read_chunks(file):
        trees = table.trees()
        broken = (~trees if needs_trees else ~trees & table.parsed).nonzero()[0]
        result.not_trees += len(broken)
        result.faults += [str(table.fault(s)) for s in broken[: MAX_LISTED - len(result.faults)].tolist()]
        result.sentences += table.sentences
        result.words += len(table)
        edited = rewrite(table, result.rules, trees=trees, samples=samples)
        data = splice(chunk, table, edited)
        if result.checks:
            result.checks.add(chunk, table, edited, data)
        if stream:
            stream.write(data)
