from dataclasses import asdict
from typing import Annotated

import typer

from harmonize.cli import common

HTML_SENTENCES = 25


def search(
    pattern: Annotated[str, typer.Argument(help="A rule file, or a match mapping: '{w: {deprel: clf}}'.")],
    paths: common.PathsArgument,
    by: Annotated[
        list[str] | None, typer.Option(metavar="WORD.FIELD", help="Group by this; repeatable.")
    ] = None,
    trees: Annotated[
        int | None, typer.Option(min=0, help=f"Trees per treebank. Default: 1, and {HTML_SENTENCES} in HTML.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="Groups per treebank; 0 shows all.")] = 10,
    html: common.HtmlOption = None,
    force: common.ForceOption = False,
    output: common.FormatOption = common.Format.table,
) -> None:
    """Count and show a pattern's matches in each treebank."""
    from harmonize.outputs import PAGE
    from harmonize.reporting.rewriting import search_text
    from harmonize.rewriting.loader import load_patterns
    from harmonize.rewriting.search import search as run

    rules = load_patterns(pattern)
    common.protect([(html, PAGE)], [*rules.paths, *paths], force=force)
    shown = int(not by) if trees is None else trees
    result = run(rules, paths, by=by or (), examples=HTML_SENTENCES if html and trees is None else shown)
    if html:
        from harmonize.reporting.pages import search_page

        common.write_report(html, search_page(result, pattern, top=top))

    def data() -> object:
        examples = [
            h.totals() | {"examples": [asdict(each) for each in h.examples[:shown]]} for h in result.hits
        ]
        return {"treebanks": examples, "groups": result.rows() if by else []}

    print(common.render(output, result.rows, lambda: search_text(result, top=top, trees=shown), data), end="")
