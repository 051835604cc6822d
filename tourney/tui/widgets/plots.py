"""Plots over the rounds. Terminal plotting libraries draw lines; bounds read far better as shaded bands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip
from textual.widget import Widget

from tourney.stats.arrays import Floats

_LABEL_WIDTH = 6
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BAND_OPACITY = 0.2


@dataclass(frozen=True)
class Band:
    colour: str  # a theme variable
    score: Floats
    low: Floats
    high: Floats


class _Plot(Widget):
    """The rounds run from left to right, along an axis on the last line."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.rounds: Sequence[int] = ()
        self._drawn: tuple[object, list[Strip]] = (None, [])

    def redraw(self) -> None:
        self._drawn = (None, [])
        self.refresh()

    def draw(self, rounds_at: Floats, height: int) -> tuple[list[list[Segment]], dict[int, str]]:
        """The rows of the picture, given the round at each column, and labels for some of the rows."""
        raise NotImplementedError

    def colour(self, name: str) -> Color:
        return Color.parse(self.app.theme_variables[name])

    def render_line(self, y: int) -> Strip:
        if self._drawn[0] != (self.size, self.app.theme):
            self._drawn = (self.size, self.app.theme), self._strips()
        strips = self._drawn[1]
        return (strips[y] if y < len(strips) else Strip([])).adjust_cell_length(self.size.width, self.rich_style)

    def _strips(self) -> list[Strip]:
        width, height = self.size.width - _LABEL_WIDTH - 1, self.size.height - 1
        if not self.rounds or width < 8 or height < 1:
            return []
        muted = self.rich_style + Style(color=self.colour("muted").rich_color)
        rows, labels = self.draw(np.linspace(0, self.rounds[-1], width), height)
        labelled = [[Segment(f"{labels.get(y, ''):>{_LABEL_WIDTH - 1}} ", muted), *row] for y, row in enumerate(rows)]
        return [*(Strip(row).simplify() for row in labelled), Strip([Segment(self._axis(width), muted)])]

    def _axis(self, width: int) -> str:
        last, line = self.rounds[-1], "round "
        steps = (step * 10**power for power in range(7) for step in (1, 2, 5))
        for tick in range(0, last + 1, next(step for step in steps if last * 9 <= step * width)):
            start = _LABEL_WIDTH + min(round(tick / last * (width - 1)), width - len(str(tick)))
            line = line.ljust(start) + str(tick)
        return line


class BandPlot(_Plot):
    """Each player's bounds as a band with their score as a line in it, two pixels to a character."""

    bands: Sequence[Band] = ()

    def draw(self, rounds_at: Floats, height: int) -> tuple[list[list[Segment]], dict[int, str]]:
        top = 2 * height - 1
        levels = np.arange(top, -1, -1)[:, None]
        pixels = np.tile(np.array(self.colour("background").rgb, float), (top + 1, len(rounds_at), 1))
        for band in self.bands:
            low, high = (np.interp(rounds_at, self.rounds, bound) * top for bound in (band.low, band.high))
            inside = (levels >= np.floor(low)) & (levels <= np.ceil(high))
            pixels[inside] += _BAND_OPACITY * (self.colour(band.colour).rgb - pixels[inside])
        for band in self.bands:
            line = np.round(np.interp(rounds_at, self.rounds, band.score) * top)
            before = np.r_[line[0], line[:-1]]
            # From beside the last column's pixel to this one's, so that a steep line has no gaps.
            joined = (levels > np.minimum(line, before)) & (levels < np.maximum(line, before))
            pixels[joined | (levels == line)] = self.colour(band.colour).rgb
        shades = [["#{:02x}{:02x}{:02x}".format(*pixel) for pixel in row] for row in pixels.astype(int).tolist()]
        rows = [
            [Segment(" " if a == b else "▀", Style.parse(f"{a} on {b}")) for a, b in zip(upper, lower, strict=True)]
            for upper, lower in zip(shades[::2], shades[1::2], strict=True)
        ]
        return rows, {height // 2: "0.5", 0: "1", height - 1: "0"}


class CountPlot(_Plot):
    """A count that changes in steps."""

    counts: Sequence[int] = ()

    def draw(self, rounds_at: Floats, height: int) -> tuple[list[list[Segment]], dict[int, str]]:
        most = max(*self.counts, 1)
        counts = np.array(self.counts)[np.searchsorted(self.rounds, rounds_at, side="right") - 1]
        eighths = np.ceil(counts / most * height * 8).astype(int)
        style = self.rich_style + Style(color=self.colour("background").blend(self.colour("success"), 0.7).rich_color)
        rows = [
            [Segment("".join(_EIGHTHS[filled] for filled in (eighths - 8 * row).clip(0, 8)), style)]
            for row in reversed(range(height))
        ]
        return rows, {height - 1: "0", 0: str(most)}
