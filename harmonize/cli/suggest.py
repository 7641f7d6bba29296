import sys
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.machine import available_cores, shell_command


def suggest(
    source: Annotated[Path, typer.Argument(help="The treebank to convert: a file or folder.")],
    targets: Annotated[
        list[Path],
        typer.Argument(metavar="TARGET...", help="The treebank to follow. Several vote, as in 'unify'."),
    ],
    rules: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            parser=common.output_file,
            help="The rule file to write, or to update keeping your decisions. Default: standard output.",
        ),
    ] = None,
    max_rules: Annotated[
        int | None, typer.Option(min=1, help="Keep only so many rules, those that change most words.")
    ] = None,
    only_valid: Annotated[
        bool,
        typer.Option("--only-valid", help="Leave out what the validator refuses, even if TARGET does it."),
    ] = False,
    use_test: Annotated[
        bool,
        typer.Option("--use-test", help="Learn from TARGET's test file too. It cannot test the rules then."),
    ] = False,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Learn rules that move SOURCE to TARGET's conventions."""
    from harmonize.induction.suggest import suggest as run
    from harmonize.outputs import LEARNED_RULES, write_file
    from harmonize.reporting.suggestion import left_text, rules_text
    from harmonize.yamledit import Stored

    common.protect([(rules, LEARNED_RULES)], [source, *targets], force=force)
    earlier = rules if rules and LEARNED_RULES.matches(rules) else None
    stored = Stored.read(earlier) if earlier else None
    options = {"only_valid": only_valid, "use_test": use_test}
    result = run(source, *targets, max_rules=max_rules, earlier=earlier, jobs=available_cores(), **options)
    if stored and result.note:
        stored.update(result.yaml)
    elif rules:
        write_file(rules, result.yaml)
    else:
        print(result.yaml, end="")

    def text() -> str:
        left = left_text(result.findings)
        if not result.summary:
            none = "No rule: the target does not clearly contradict the source anywhere."
            opening = result.note or ("No rule is safe to propose." if left else none)
            return f"{opening}\n\n{left}".rstrip()
        review = ["harmonize", "review", rules or "RULES.yaml", source]
        review += [] if targets[1:] else ["--target", targets[0]]
        hint = f"Review them: {shell_command(review)}"
        shared = (
            f"The treebanks share {result.shared_sentences:,} sentence(s)." if result.shared_sentences else ""
        )
        return "\n\n".join(filter(None, (shared, rules_text(result.summary), left, result.note, hint)))

    print(common.render(output, result.rows, text), end="", file=sys.stdout if rules else sys.stderr)
