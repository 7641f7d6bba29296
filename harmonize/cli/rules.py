import json
from dataclasses import asdict
from typing import Annotated

import typer

from harmonize.bundled_files import bundled, bundled_names
from harmonize.cli import common
from harmonize.reporting.tables import Section, as_text, printable


def list_rules(output: common.FormatOption = common.Format.table) -> None:
    """List the bundled rule files."""
    from harmonize.rewriting.loader import load_rules

    files = {name: load_rules(bundled("rules") / f"{name}.yaml") for name in bundled_names("rules")}
    rows = [
        {"name": name, "rules": len(each.rules), "description": each.description}
        for name, each in files.items()
    ]
    brief = [row | {"description": str(row["description"]).partition(". ")[0]} for row in rows]
    print(common.render(output, lambda: rows, lambda: as_text(Section(str(bundled("rules")), brief))), end="")


def test_rules(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[RULES]...", help="Default: all bundled.")
    ] = None,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Run the examples in rule files; exit 1 if one fails."""
    from harmonize.rewriting.selftest import run_examples

    chosen = files or sorted(map(str, bundled("rules").glob("*.yaml")))
    outcomes = [each for file in chosen for each in run_examples(file)]
    failures = [printable(f"{o.file}:{o.line}: {o.rule}: {o.failure}") for o in outcomes if o.failure]
    total = f"{len(outcomes) - len(failures)} example(s) passed, {len(failures)} failed"
    print(
        common.render(output, lambda: [asdict(o) for o in outcomes], lambda: "\n".join([*failures, total])),
        end="",
    )
    if failures:
        raise typer.Exit(common.CHECK_FAILED)


def schema() -> None:
    """Print the JSON Schema of rule files."""
    from harmonize.rewriting.schema import rule_schema

    print(json.dumps(rule_schema(), indent=2))
