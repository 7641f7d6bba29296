from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.detection.audit.settings import AuditSettings
from harmonize.machine import shell_command


class Format(StrEnum):
    table = "table"
    json = "json"
    tsv = "tsv"
    lines = "lines"
    github = "github"


def audit(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="One treebank: its folder, its files, or a fetched name."),
    ],
    sibling: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Another treebank of the language, or a release, to add evidence."),
    ] = None,
    rules: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Leave out the suspects that were rejected in this rule file."),
    ] = None,
    min_score: Annotated[
        float, typer.Option(help="Lower gives more suspects, of which fewer are errors.")
    ] = AuditSettings.min_score,
    top: Annotated[int, typer.Option(min=0, help="Items per list; 0 shows all.")] = 15,
    details: Annotated[
        bool, typer.Option("--details", help="Show whole sentences and every repeat.")
    ] = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Show only what this file does not accept, and exit 1 on any."),
    ] = None,
    save_baseline: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=common.output_file, help="Accept the present suspects in this file."
        ),
    ] = None,
    html: common.HtmlOption = None,
    force: common.ForceOption = False,
    output: Annotated[
        Format,
        typer.Option("--format", help="lines is 'file:line: message'; github annotates a pull request."),
    ] = Format.table,
) -> None:
    """Rank the cells that disagree with the rest of their own treebank."""
    from harmonize.detection.audit import baseline as baselines
    from harmonize.detection.audit.audit import audit as run
    from harmonize.outputs import PAGE
    from harmonize.reporting import audit as report

    inputs = [*paths, *(sibling or ()), *(rules or ())]
    common.protect([(html, PAGE)], [*inputs, baseline], force=force)
    common.protect([(html, PAGE), (save_baseline, baselines.AUDIT_BASELINE)], inputs, force=force)
    if baseline:
        baselines.read_baseline(baseline)  # a fault in it should not wait for the work

    result = run(paths, siblings=sibling or (), rules=rules or (), min_score=min_score)
    for note in result.notes:
        common.say(note)
    shown = baselines.new_suspects(result, baseline) if baseline else result
    if save_baseline:
        accepted = baselines.save_baseline(result, save_baseline, force=force)
        common.say(f"Accepted {accepted:,} item(s) in {save_baseline}.")
    if html:
        from harmonize.reporting.audit_page import audit_page

        common.write_report(html, audit_page(shown))

    if output == Format.lines:
        text = report.editor_lines(shown)
    elif output == Format.github:
        text = report.github_annotations(shown, level="error" if baseline else "warning")
    else:
        review = _review_command(paths, sibling or [], rules or [])
        text = common.render(
            common.Format(output),
            shown.rows,
            lambda: report.audit_text(
                shown, top=top, details=details, only_new=bool(baseline), review=review
            ),
            shown.to_dict,
        )
    print(text, end="", flush=True)
    if baseline and (new := len(shown.suspects) + len(shown.known_to_validator) + len(shown.drift)):
        common.say(f"{new:,} item(s) are not in {baseline}. Fix them, or accept them with --save-baseline.")
        raise typer.Exit(common.CHECK_FAILED)


def _review_command(paths: list[Path], siblings: list[Path], rules: list[Path]) -> str:
    """Nothing for several paths, since `review` takes one."""
    if len(paths) > 1:
        return ""
    options = [word for path in siblings for word in ("--sibling", str(path))]
    decisions = str(rules[0]) if rules else "fixes.yaml"
    return shell_command(["harmonize", "review", decisions, str(paths[0]), "--audit", *options])
