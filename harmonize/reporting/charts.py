"""One chart for every figure: a row per value, as a dot with its interval or as a bar from zero."""

from dataclasses import dataclass

from harmonize.reporting.tables import width

ROW, TOP, CELL = 18, 6, 6.8


@dataclass(frozen=True)
class Point:
    label: str
    value: float
    text: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    points: list[Point]
    low: float
    high: float
    ticks: tuple[float, ...]
    plot: int = 150  # width of the plotting area

    @classmethod
    def around_zero(cls, points: list[Point]) -> "Chart":
        values = [value for point in points for value in point.interval or (point.value,)]
        low, high = min(0, *values), max(0, *values)
        margin = (high - low) * 0.04 or 1
        return cls(points, low - margin, high + margin, (0,), 240)

    @property
    def left(self) -> int:
        return round(CELL * max(width(point.label) for point in self.points)) + 14

    @property
    def width(self) -> int:
        return self.left + self.plot + round(CELL * max(width(point.text) for point in self.points)) + 14

    @property
    def bottom(self) -> int:
        return TOP + ROW * len(self.points)

    def x(self, value: float) -> float:
        return round(self.left + self.plot * (value - self.low) / (self.high - self.low), 1)

    def y(self, row: int) -> int:
        return TOP + ROW * row + ROW // 2
