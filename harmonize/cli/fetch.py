from typing import Annotated

import typer


def fetch(
    names: Annotated[list[str], typer.Argument(metavar="TREEBANK...", help="Names such as Chinese-GSD.")],
    release: Annotated[str, typer.Option(help="The UD release.")] = "2.5",
) -> None:
    """Download treebanks to the cache and print their folders."""
    from harmonize.cli.progress import live
    from harmonize.treebank.fetch import fetch as run

    with live() as display:
        folders = run(names, release=release, progress=display.download)
    print(*folders, sep="\n")
