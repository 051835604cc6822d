"""A plot over the event: fine lines in braille dots, on shaded bands. Terminal plotting libraries draw no bands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.views.progress import Curve

_LABEL_WIDTH = 6
_BAND_OPACITY = 0.16
_BRAILLE = 0x2800
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # each dot's bit, as they stand in a character


class Pen(NamedTuple):
    colour: str  # a theme variable
    dotted: bool = False

    def legend(self, label: str) -> Content:
        return Content.styled(f"{'⠂⠂⠂' if self.dotted else '⠒⠒⠒'} {label}", f"${self.colour}")


class Plot(Widget):
    """Time runs from left to right, along an axis on the last line."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.show("", (), (), (0, 1))

    def show(self, unit: str, times: Sequence[int], curves: Sequence[tuple[Curve, Pen]], ends: tuple[int, int]) -> None:
        """The first curve is drawn on top."""
        self._unit, self._times, self._curves, self._ends = unit, times, curves[::-1], ends
        self._drawn: tuple[object, list[Strip]] = (None, [])
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._drawn[0] != (self.size, self.app.theme):
            self._drawn = (self.size, self.app.theme), self._strips()
        strips = self._drawn[1]
        return (strips[y] if y < len(strips) else Strip([])).adjust_cell_length(self.size.width, self.rich_style)

    def _strips(self) -> list[Strip]:
        width, height = self.size.width - _LABEL_WIDTH - 1, self.size.height - 1
        if not self._curves or width < 8 or height < 1:
            return []
        muted = self.rich_style + Style(color=self._colour("muted").rich_color)
        labels, shades = self._labels(height), self._shades(width, height)
        dots, inks = np.zeros((height, width), np.int64), np.zeros((height, width, 3))
        for curve, pen in self._curves:
            own = np.einsum("yaxb,ab->yx", self._line(curve, pen, width, height).reshape(height, 4, width, 2), _DOTS)
            dots |= own
            inks[own > 0] = self._colour(pen.colour).rgb
        rows = (map(_character, dots[y], inks[y], shades[2 * y], shades[2 * y + 1]) for y in range(height))
        labelled = [[Segment(f"{labels.get(y, ''):>{_LABEL_WIDTH - 1}} ", muted), *row] for y, row in enumerate(rows)]
        return [*(Strip(row).simplify() for row in labelled), Strip([Segment(self._axis(width), muted)])]

    def _colour(self, name: str) -> Color:
        return Color.parse(self.app.theme_variables[name])

    def _levels(self, values: Floats, across: int, down: int) -> Floats:
        """How far from the top they are, at each of so many places across."""
        least, most = self._ends
        found = np.interp(np.linspace(0, self._times[-1], across), self._times, values)
        levels: Floats = (most - found) / (most - least) * (down - 1)
        return levels

    def _line(self, curve: Curve, pen: Pen, width: int, height: int) -> Mask:
        line, levels = self._levels(curve.line, 2 * width, 4 * height).round(), np.arange(4 * height)[:, None]
        before = np.r_[line[0], line[:-1]]
        # From beside the last dot to this one, so that a steep line has no gaps.
        dots: Mask = (levels == line) | (levels > np.minimum(line, before)) & (levels < np.maximum(line, before))
        if pen.dotted:
            dots[:, :-1:2] = False
        return dots

    def _shades(self, width: int, height: int) -> Floats:
        """Two pixels to a character."""
        levels = np.arange(2 * height)[:, None]
        pixels = np.tile(np.array(self._colour("background").rgb, float), (2 * height, width, 1))
        for curve, pen in self._curves:
            if curve.band:
                low, high = (self._levels(bound, width, 2 * height) for bound in curve.band)
                inside = (levels <= np.ceil(low)) & (levels >= np.floor(high))
                pixels[inside] += _BAND_OPACITY * (self._colour(pen.colour).rgb - pixels[inside])
        return pixels

    def _labels(self, height: int) -> dict[int, str]:
        least, most = self._ends
        middle = 0.5 if most - least == 1 else (least + most) // 2
        rows = (
            (round((most - value) / (most - least) * (4 * height - 1)) // 4, value) for value in (middle, least, most)
        )
        return {row: f"{value:g}" for row, value in rows}

    def _axis(self, width: int) -> str:
        last, line = self._times[-1], self._unit
        steps = (step * 10**power for power in range(7) for step in (1, 2, 5))
        for tick in range(0, last + 1, next(step for step in steps if last * 6 <= step * width * 0.9)):
            start = _LABEL_WIDTH + min(round(tick / last * (width - 1)), width - len(str(tick)))
            line = line.ljust(start) + str(tick) if start > len(line) else line
        return line


def _character(dots: Ints, ink: Floats, upper: Floats, lower: Floats) -> Segment:
    text, front, back = (chr(_BRAILLE + int(dots)), ink, (upper + lower) / 2) if dots else ("▀", upper, lower)
    colours = ["#{:02x}{:02x}{:02x}".format(*map(int, colour)) for colour in (front, back)]
    return Segment(" " if colours[0] == colours[1] else text, Style.parse(" on ".join(colours)))
