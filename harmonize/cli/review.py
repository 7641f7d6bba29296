import os
from pathlib import Path
from typing import Annotated

import typer

from harmonize.cli import common


def review(
    rules: Annotated[
        Path,
        typer.Argument(help="The rule file, into which decisions are saved; or the folder that unify wrote."),
    ],
    source: Annotated[
        Path | None, typer.Argument(help="The treebank that the rule file converts: a file or folder.")
    ] = None,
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
    audit: Annotated[
        bool,
        typer.Option("--audit", help="Review SOURCE's suspects. The rule file is made if there is none."),
    ] = False,
    sibling: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="With --audit: a treebank that adds evidence.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. Default: a free one.")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Accept or reject rules, their edits, or an audit's suspects in a local page."""
    from harmonize.review import opening
    from harmonize.review.access import Access
    from harmonize.review.app import create_app
    from harmonize.review.commands import next_commands
    from harmonize.review.server import Server

    if source is None:
        if not rules.is_dir():
            raise typer.BadParameter("give a rule file and its treebank, or the folder that unify wrote")
        _refuse(
            "a folder of unify",
            target=target,
            effects=effects,
            language=language,
            audit=audit,
            sibling=sibling,
        )
        routes, commands = opening.of_folder(rules), []
    elif audit:
        _refuse("--audit", target=target, effects=effects, language=language)
        common.say(f"Auditing {source.resolve().name}...")
        routes = opening.of_audit(rules, source, sibling or ())
        commands = next_commands(rules, source)
    else:
        _refuse("a review of rules; add --audit", sibling=sibling)
        routes = opening.of_rules(rules, source, target or (), language, effects)
        commands = next_commands(rules, source, language)
    access = Access()
    server = Server(create_app(routes, access), access, port)
    print(server.address, flush=True)
    if "SSH_CONNECTION" in os.environ:
        common.say(
            f"On your own machine, first run: ssh -N -L {server.port}:127.0.0.1:{server.port} THIS_HOST"
        )
    common.say(f"Each decision is saved into {rules} at once. Ctrl-C stops the server.")
    for purpose, command in commands:
        common.say(f"{purpose}:\n  {command}")
    if not no_browser:
        server.open_browser()
    server.run()


def _refuse(use: str, **options: object) -> None:
    if given := [name for name, value in options.items() if value]:
        raise typer.BadParameter(f"--{given[0]} does not go with {use}")
