"""What all results have in common: rows of plain values, a DataFrame on request, and a page in a notebook."""

import re
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

NOTEBOOK_SENTENCES = 3
_FORMULA = re.compile(r"=|[-+@].")
_NEEDS_QUOTES = re.compile(r'["\t\n\r]')


def tsv_cell(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Quoting is that of CSV."""
    text = f"'{text}" if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def sentences_to_keep(asked: int | None) -> int:
    """By default a few in a notebook, which will draw them, and none in a script, which they would slow."""
    if asked is not None:
        return asked
    return NOTEBOOK_SENTENCES if "ipykernel" in sys.modules else 0


class Shown:
    """A result that a notebook shows as its report. The code for that is loaded only when one asks."""

    def _repr_html_(self) -> str:
        return import_module("harmonize.reporting.notebook").as_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython stores this beside the page, where all the fields would be megabytes."""
        names = ", ".join(name for name in vars(self) if not name.startswith("_"))
        printer.text(f"<{type(self).__name__} with {names}>")


class Tabular(Shown):
    def rows(self) -> list[Row]:
        """The result as one flat table; this is what ``--format tsv`` prints."""
        raise NotImplementedError

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows())
