from enum import StrEnum
from typing import Annotated

import typer

from harmonize.cli import common
from harmonize.reporting.tables import Section, as_text


class Action(StrEnum):
    show = "show"
    clear = "clear"


def cache(
    action: Annotated[Action, typer.Argument(help="clear removes models and parses.")] = Action.show,
    treebanks: Annotated[bool, typer.Option("--treebanks", help="With clear: remove downloads too.")] = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Show or clear the cache of models, parses and downloads."""
    from harmonize.experiments.cache import Cache

    store = Cache()
    if action == Action.clear:
        store.clear(treebanks=treebanks)
    print(
        common.render(output, store.contents, lambda: as_text(Section(str(store.root), store.contents()))),
        end="",
    )
