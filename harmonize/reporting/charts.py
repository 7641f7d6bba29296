"""Where to draw values: in a chart with a row for each, or along one cell of a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from harmonize.reporting.tables import width

# In pixels.
ROW = 18
TOP = 6  # above the first row
CHARACTER = 6.8  # the mean width of one, in the charts' font
GAP = 14  # between the plot and the text on either side

MARGIN = 4  # per cent of a cell's width, left free at each end so that a dot there is whole


@dataclass(frozen=True)
class Point:
    label: str
    value: float
    text: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    """Each point is a row: its label, a dot with its interval, and its text."""

    points: list[Point]
    low: float
    high: float
    ticks: tuple[float, ...]
    plot: int = 150  # width of the plotting area

    @property
    def left(self) -> int:
        return round(CHARACTER * max(width(point.label) for point in self.points)) + GAP

    @property
    def width(self) -> int:
        return (
            self.left + self.plot + round(CHARACTER * max(width(point.text) for point in self.points)) + GAP
        )

    @property
    def bottom(self) -> int:
        return TOP + ROW * len(self.points)

    def x(self, value: float) -> float:
        return round(self.left + self.plot * (value - self.low) / (self.high - self.low), 1)

    def y(self, row: int) -> int:
        return TOP + ROW * row + ROW // 2


@dataclass(frozen=True)
class Scale:
    """An axis that stretches with the cell that it is drawn in."""

    low: float
    high: float

    @classmethod
    def around_zero(cls, values: Sequence[float]) -> "Scale":
        low, high = min([0, *values]), max([0, *values])
        return cls(low, high) if low < high else cls(-1, 1)

    def at(self, value: float) -> str:
        """The value's place, as a percentage for SVG."""
        share = (value - self.low) / (self.high - self.low)
        return f"{MARGIN + (100 - 2 * MARGIN) * share:.1f}%"
