"""The list of commands."""

from typing import Annotated

import typer

from harmonize import __version__
from harmonize.cli import (
    audit,
    cache,
    calibrate,
    convert,
    detect,
    evaluate,
    experiment,
    fetch,
    parser,
    review,
    rules,
    search,
    suggest,
    unify,
)
from harmonize.cli.common import guarded

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
rules_app = typer.Typer(
    no_args_is_help=True, help="List bundled rules, test rule files, print the JSON Schema."
)


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"harmonize {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Detect, repair and measure disagreements between Universal Dependencies treebanks."""


for command in (
    detect.detect,
    audit.audit,
    search.search,
    suggest.suggest,
    unify.unify,
    review.review,
    convert.convert,
    evaluate.evaluate,
    experiment.experiment,
    parser.train,
    parser.parse,
    calibrate.calibrate,
    fetch.fetch,
    cache.cache,
):
    app.command()(guarded(command))
for name, action in (("list", rules.list_rules), ("test", rules.test_rules), ("schema", rules.schema)):
    rules_app.command(name)(guarded(action))
app.add_typer(rules_app, name="rules")
