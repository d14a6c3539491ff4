"""Where the points of precision against coverage fall in the page's SVG."""

import math
from typing import NamedTuple

from labeling.training.curve import Curve, Point

LEFT, RIGHT, TOP, BOTTOM = 48, 342, 14, 214  # within the template's viewBox
ALWAYS_SHOWN = (0.7, 1)  # of precision: on a narrower scale, chance would look like a cliff


class Tick(NamedTuple):
    place: int
    percent: int


class Dot(NamedTuple):
    point: Point
    x: int
    y: int
    y_low: int
    y_high: int


class Plot(NamedTuple):
    dots: list[Dot]  # from the lowest threshold, so from right to left
    across: list[Tick]
    up: list[Tick]


class Axis(NamedTuple):
    """From one whole tenth to another, so that the curve fills the plot."""

    tenths: range
    start: int
    end: int

    @classmethod
    def around(cls, shares: list[float], start: int, end: int) -> Axis:
        low = min(math.floor(min(shares) * 10), 9)
        return cls(range(low, max(math.ceil(max(shares) * 10), low + 1) + 1), start, end)

    def place(self, share: float) -> int:
        along = (share * 10 - self.tenths[0]) / (len(self.tenths) - 1)
        return round(self.start + along * (self.end - self.start))

    def ticks(self) -> list[Tick]:
        step = -2 if len(self.tenths) > 7 else -1
        return [Tick(self.place(tenth / 10), tenth * 10) for tenth in self.tenths[::step]]


def plot_of(curve: Curve) -> Plot | None:
    measured = [(point, point.precision) for point in curve.points if point.precision]
    if not measured:
        return None
    across = Axis.around([point.coverage for point, _ in measured], LEFT, RIGHT)
    up = Axis.around([*ALWAYS_SHOWN, *(precision.low for _, precision in measured)], BOTTOM, TOP)
    dots = [
        Dot(point, across.place(point.coverage), *map(up.place, precision))
        for point, precision in measured
    ]
    return Plot(dots, across.ticks(), up.ticks())
