import sys
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.machine import shell_command
from harmonize.reporting.tables import Section, as_text


def suggest(
    source: Annotated[Path, typer.Argument(help="The treebank to convert: a file or folder.")],
    target: Annotated[Path, typer.Argument(help="The treebank whose conventions to follow.")],
    rules: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            parser=common.output_file,
            help="The rule file to write. Default: standard output.",
        ),
    ] = None,
    max_rules: Annotated[int, typer.Option(min=1, help="The most rules to propose.")] = 40,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Learn rules that move SOURCE to TARGET's conventions."""
    from harmonize.induction.suggest import suggest as run
    from harmonize.outputs import UNEDITED_RULES, write_file

    common.protect([(rules, UNEDITED_RULES)], [source, target], force=force)
    result = run(source, target, max_rules=max_rules)
    if rules:
        write_file(rules, result.yaml)
    else:
        print(result.yaml, end="")

    def text() -> str:
        if not result.summary:
            return "No rule: the target does not clearly contradict the source anywhere."
        rows = [
            {"words": r["words"], "rule": r["rule"], "guidelines": r["warning"] and "worse"}
            for r in result.summary
        ]
        title = f"{len(rows)} rule(s), strongest first; {result.shared_sentences:,} shared sentence(s)"
        review = ["harmonize", "convert", "--rules", str(rules or "RULES.yaml"), str(source), "--dry-run"]
        return as_text(
            Section(title, rows, f"Review them: {shell_command([*review, '--html', 'review.html'])}")
        )

    print(common.render(output, result.rows, text), end="", file=sys.stdout if rules else sys.stderr)
