import os
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common


def review(
    rules: Annotated[Path, typer.Argument(help="The rule file. Decisions are saved into it.")],
    source: Annotated[Path, typer.Argument(help="The treebank to convert: a file or folder.")],
    target: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="The treebank to follow, for its examples. Default: found if near."
        ),
    ] = None,
    effects: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The JSON of an experiment with --ablate, for each rule's effect."),
    ] = None,
    language: Annotated[
        str,
        typer.Option(metavar="CODE", help="For the validator. Default: from the file's name or the rules."),
    ] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. Default: a free one.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Accept or reject rules and their edits in a local page."""
    from harmonize.review.access import Access
    from harmonize.review.app import create_app
    from harmonize.review.commands import next_commands
    from harmonize.review.opening import open_review
    from harmonize.review.server import Server

    measured = []
    if effects:
        from harmonize.experiments.effects import rule_effects

        measured = rule_effects(effects)
    session, access = open_review(rules, source, target or (), language), Access()
    server = Server(create_app(session, access, measured), access, port)
    print(server.address, flush=True)
    if "SSH_CONNECTION" in os.environ:
        common.say(
            f"On your own machine, first run: ssh -N -L {server.port}:127.0.0.1:{server.port} THIS_HOST"
        )
    common.say(f"Each decision is saved into {rules} at once. Ctrl-C stops the server. Afterwards:")
    for purpose, command in next_commands(rules, source, language):
        common.say(f"{purpose}:\n  {command}")
    if not no_browser:
        server.open_browser()
    server.run()
