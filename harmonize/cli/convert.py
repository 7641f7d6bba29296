import sys
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.machine import available_cores

DRY_RUN_SENTENCES, HTML_SENTENCES = 1, 5
MOST_RULES_DRAWN = 5  # in a dry run; two trees for each of more rules would scroll off any screen


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A file, a folder, or - for standard input.")
    ],
    rules: Annotated[
        list[str], typer.Option("--rules", "-r", help="A path or a bundled name; repeat to chain.")
    ],
    target: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file or folder. Default: standard output."),
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite the input.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write nothing; show a sample for each rule.")
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="List the changes sentence by sentence, in place of CoNLL-U.")
    ] = False,
    trees: Annotated[int | None, typer.Option(min=0, help="Changed sentences to draw per rule.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Name each new error of the validator and two other checks.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a match is skipped or --check finds a new error.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Run just this rule; repeatable.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Leave this rule out; repeatable.")
    ] = None,
    edits: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=common.output_file, help="List each changed cell, as TSV."),
    ] = None,
    language: Annotated[
        str,
        typer.Option(metavar="CODE", help="For the validator. Default: from the file's name or the rules."),
    ] = "",
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help="Processes for the validator. Default: one per core."),
    ] = None,
    html: common.HtmlOption = None,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Apply rule files to a treebank."""
    from harmonize.outputs import CONLLU, EDIT_LIST, PAGE, names_a_folder
    from harmonize.reporting import rewriting as report
    from harmonize.rewriting.convert import convert as run
    from harmonize.rewriting.loader import load_rules
    from harmonize.treebank.folders import locate

    ruleset = load_rules(rules)
    to_file = in_place or target not in (None, "-")
    single_file = Path(target) if target and to_file and not names_a_folder(target) else None
    common.protect([(html, PAGE)], [source, *ruleset.paths], force=force)
    common.protect([(html, PAGE), (single_file, CONLLU), (edits, EDIT_LIST)], [], force=True)
    only_reports = diff or (locate(source).is_dir() and bool(check or html or edits))
    dry_run = dry_run or (not to_file and only_reports)
    sampled = trees if trees is not None else DRY_RUN_SENTENCES * (dry_run and not diff and not edits)
    drawn = sampled if trees is not None or len(only or ruleset.rules) <= MOST_RULES_DRAWN else 0
    listed = sys.maxsize if diff else sampled
    result = run(
        source,
        ruleset,
        output=target if to_file else sys.stdout.buffer,
        in_place=in_place,
        dry_run=dry_run,
        check=check,
        force=force,
        samples=max(listed, HTML_SENTENCES) if html and trees is None else listed,
        only=_rule_names(only),
        skip=_rule_names(skip),
        edits=edits,
        language=language,
        jobs=jobs or available_cores(),
    )
    sys.stdout.flush()
    if html:
        from harmonize.reporting.pages import conversion_page

        common.write_report(html, conversion_page(result, source.name))

    def text() -> str:
        return "\n".join(
            [
                *report.changes_text(result, listed=listed, drawn=drawn),
                common.sections_text(report.conversion_sections(result)),
            ]
        )

    stream = sys.stdout if to_file or dry_run else sys.stderr
    print(common.render(output, result.rows, text, result.to_dict), end="", file=stream, flush=True)
    for warning in report.conversion_warnings(result):
        common.say(f"warning: {warning}")
    skipped = result.not_trees or any(each.skips for each in result.rules)
    if strict and (skipped or (result.checks and result.checks.worse)):
        raise typer.Exit(common.CHECK_FAILED)


def _rule_names(typed: list[str] | None) -> list[str]:
    """The option can be repeated, or given names with commas between."""
    return [name.strip() for each in typed or () for name in each.split(",")]
