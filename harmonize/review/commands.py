"""The commands that lead from a reviewed rule file to converted files and a diff."""

from pathlib import Path

from harmonize.machine import shell_command
from harmonize.treebank.folders import locate


def next_commands(rules: Path, source: Path, language: str = "") -> list[tuple[str, str]]:
    """What each does, and the command. Paths are absolute, since the review occupies its own terminal."""
    is_own, source = source.exists(), locate(source).resolve()
    convert = [
        "harmonize",
        "convert",
        "--rules",
        rules.resolve(),
        source,
        *["--language", language] * bool(language),
    ]
    output = Path("converted", source.name).resolve()
    if source in output.parents:  # the user is inside the treebank's folder
        output = source.parent / "converted" / source.name
    # Only the files that both have: a treebank's folder holds others, which are not copied.
    diff = ["git", "diff", "--no-index", "--diff-filter=M", source, output]
    commands = [
        ("Convert, and check the result", [*convert, "-o", output, "--check"]),
        ("See the diff", diff),
    ]
    if is_own:
        commands.append(("Or change the treebank's own files", [*convert, "--in-place", "--check"]))
    return [(purpose, shell_command(arguments)) for purpose, arguments in commands]
