"""What all results have in common: rows of plain values, and a DataFrame on request."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


class Tabular:
    def rows(self) -> list[Row]:
        """The result as one flat table; this is what ``--format tsv`` prints."""
        raise NotImplementedError

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows())
