"""What all results have in common: rows of plain values, and a DataFrame on request."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

_FORMULA = re.compile(r"=|[-+@].")
_NEEDS_QUOTES = re.compile(r'["\t\n\r]')


def tsv_cell(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Quoting is that of CSV."""
    text = f"'{text}" if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


class Tabular:
    def rows(self) -> list[Row]:
        """The result as one flat table; this is what ``--format tsv`` prints."""
        raise NotImplementedError

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows())
