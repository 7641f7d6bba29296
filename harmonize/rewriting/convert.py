"""Apply rule files to text, files, folders and other libraries' objects."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from harmonize.errors import HarmonizeError
from harmonize.outputs import EDIT_LIST, Kind, check_outputs, open_output, staged
from harmonize.results import Row, Tabular, sentences_to_keep
from harmonize.rewriting.destinations import copy_companions, in_place_outputs, outputs_at
from harmonize.rewriting.edit_list import HEADING, edit_lines
from harmonize.rewriting.engine import run_rules
from harmonize.rewriting.guidelines import new_breaks
from harmonize.rewriting.loader import Rules, load_rules
from harmonize.rewriting.reports import MAX_LISTED, RuleReport
from harmonize.rewriting.switches import Losses, switched
from harmonize.rewriting.validator import Workers, require_known_language
from harmonize.treebank.folders import conllu_files, locate
from harmonize.treebank.reader import STDIN, File, read_chunks
from harmonize.treebank.sources import Source, as_file, like
from harmonize.treebank.writer import splice

if TYPE_CHECKING:
    from harmonize.rewriting.checks import Checks


@dataclass
class Conversion(Tabular):
    rules: list[RuleReport]
    output: Any = None  # the converted object, or the path that was written
    sentences: int = 0
    words: int = 0
    not_trees: int = 0  # sentences that were copied unchanged for that reason
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # breaks of the guidelines, and rules that lost edits
    checks: "Checks | None" = None

    def rows(self) -> list[Row]:
        counts = ("matches", "edits", "skips", "words", "deps_to_check")
        return [{"rule": r.rule.name} | {name: getattr(r, name) for name in counts} for r in self.rules]

    def to_dict(self) -> Row:
        rules = []
        for row, report in zip(self.rows(), self.rules, strict=True):
            places = ("file", "line", "sent_id", "reason", "test")
            skipped = [{name: getattr(skip, name) for name in places} for skip in report.skipped]
            rules.append(row | {"id": report.rule.id, "enabled": report.rule.enabled, "skipped": skipped})
        totals = {
            name: getattr(self, name) for name in ("sentences", "words", "not_trees", "faults", "warnings")
        }
        checks = self.checks.rows() if self.checks else None
        new_errors = list(map(asdict, self.checks.new_errors)) if self.checks else None
        return totals | {"rules": rules, "checks": checks, "new_errors": new_errors}


def convert(
    source: Source,
    rules: Rules,
    *,
    output: str | Path | IO[bytes] | None = None,
    in_place: bool = False,
    dry_run: bool = False,
    check: bool = False,
    samples: int | None = None,
    only: Sequence[str] = (),
    skip: Sequence[str] = (),
    edits: str | Path | None = None,
    language: str = "",
    jobs: int = 1,
    force: bool = False,
) -> Conversion:
    """Apply ``rules`` to a file, a folder, CoNLL-U text, token lists or a Udapi document.

    With ``output`` or ``in_place``, files are streamed there and appear only if all of them convert.
    Otherwise ``.output`` holds a converted object of the kind that was given (text, for a path).
    ``samples`` is how many changed sentences to keep per rule, and ``edits`` a file to list every changed
    cell in. ``jobs`` processes run the validator, for ``check`` and for rules that keep validity.
    """
    ruleset, file = load_rules(rules), as_file(source)
    chosen = switched(ruleset.rules, _names(only), _names(skip))
    if in_place and (output is not None or not isinstance(file, Path) or file == STDIN):
        raise HarmonizeError("--in-place needs a file or folder as input, and no -o")
    if in_place and not Path(source).exists():
        raise HarmonizeError("no such file or folder; a fetched treebank is converted with -o", source)
    file = locate(file) if isinstance(file, Path) else file
    folder = file if isinstance(file, Path) and file != STDIN and file.is_dir() else None
    files: Sequence[File] = conllu_files(folder) if folder else [file]
    if language:
        require_known_language(language)

    outputs: list[tuple[Path, Kind]] = []
    if dry_run:
        output = None
    elif in_place:
        outputs, output = in_place_outputs(files), Path(source)
    elif isinstance(output, str | Path):
        outputs = outputs_at(output, files, folder, chosen)
    elif folder:
        raise HarmonizeError("is a folder, so it needs -o FOLDER, --in-place or --dry-run", folder)
    edit_list = [(Path(edits), EDIT_LIST)] if edits else []
    if outputs or edit_list:
        check_outputs(outputs + edit_list, ruleset.paths, force=True)
        check_outputs(edit_list, files, force=force)
        check_outputs(
            outputs, () if in_place else files, force=force, input_hint="pass --in-place to overwrite it"
        )

    result = Conversion([RuleReport(rule) for rule in chosen])
    if check:
        from harmonize.rewriting.checks import Checks

        result.checks = Checks(language)
    with ExitStack() as stack:
        run = _Run(
            result, Losses(chosen), sentences_to_keep(samples), language, stack.enter_context(Workers(jobs))
        )
        # All are staged before any is put in place, which happens as the stack unwinds.
        partials = [stack.enter_context(staged(path)) for path, _ in outputs + edit_list]
        if edit_list:
            run.edit_list = stack.enter_context(open_output(partials.pop()))
            run.edit_list.write(HEADING)
        if isinstance(output, str | Path):
            for each, partial in zip(files, partials, strict=True):
                with open_output(partial) as stream:
                    run.convert_file(each, stream)
            result.output = Path(output)
        elif dry_run or output is not None:
            for each in files:
                run.convert_file(each, output)
        else:
            run.convert_file(file, buffer := BytesIO())
            result.output = like(source, buffer.getvalue())
    if folder and outputs:
        copy_companions(files, [path for path, _ in outputs])
    result.warnings = run.warnings()
    return result


def _names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


@dataclass
class _Run:
    """One conversion, as it goes from chunk to chunk."""

    result: Conversion
    losses: Losses
    samples: int
    language: str
    workers: Workers
    edit_list: IO[bytes] | None = None
    breaks: Counter[tuple[int, str]] = field(default_factory=Counter)

    def convert_file(self, file: File, stream: IO[bytes] | None) -> None:
        result = self.result
        rules = [report.rule for report in result.rules]
        needs_trees = any(rule.uses_tree and rule.enabled for rule in rules)
        for chunk, table in read_chunks(file, allow_empty=True):
            trees = table.trees()
            broken = (~trees if needs_trees else ~trees & table.parsed).nonzero()[0]
            result.not_trees += len(broken)
            result.faults += [str(table.fault(s)) for s in broken[: MAX_LISTED - len(result.faults)].tolist()]
            result.sentences += table.sentences
            result.words += len(table)

            samples = [self.samples - len(report.changes) for report in result.rules]
            done = run_rules(
                table, rules, trees=trees, samples=samples, language=self.language, workers=self.workers
            )
            data = splice(chunk, done.table)
            for total, report in zip(result.rules, done.reports, strict=True):
                total.add(report)
            self.losses.add(done)
            self.breaks += new_breaks(done)
            if result.checks:
                result.checks.add(done, self.workers)
            if self.edit_list:
                self.edit_list.write(edit_lines(done))
            if stream:
                stream.write(data)
        if result.checks:
            result.checks.finish_file()

    def warnings(self) -> list[str]:
        breaks = [
            f"{self.result.rules[number].rule.name}: {count:,} {what}, against the UD guidelines"
            for (number, what), count in sorted(self.breaks.items())
        ]
        return [*breaks, *self.losses.warnings()]
