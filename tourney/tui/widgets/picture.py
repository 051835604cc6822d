"""A picture in coloured block characters, which every terminal can show."""

import asyncio
import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rich.color import Color, ColorType
from rich.color_triplet import ColorTriplet
from rich.segment import Segment
from rich.style import Style
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

# A cell has four quarters and two colours. These are the ways to split it, and the quarters that each sign covers.
_SIGNS = "▀▌▘▝▖▗▚"
_COVERED = np.array(
    [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 1]], float
)
_PICTURES_KEPT = 32  # as they were drawn, at a megabyte or two each


class Picture(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._webp = b""
        self._lines: list[Strip] = []

    async def prepare(self, webp: bytes) -> None:
        """Draw a picture that is about to be shown, at the present size and off the screen's thread."""
        await asyncio.to_thread(_centred, webp, self.size, self.rich_style)

    def show(self, webp: bytes) -> None:
        if webp != self._webp:
            self._webp = webp
            self.refresh()
        self.display = bool(webp)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = _centred(self._webp, self.size, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._lines[y]

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Its thousands of colours are true colours already."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]


@lru_cache(_PICTURES_KEPT)
def _centred(webp: bytes, size: Size, ground: Style) -> list[Strip]:
    """A line for each row of the widget. They are remembered, since a judge sees each entry again and again."""
    width, height = size
    lines = [Strip.blank(width, ground)] * height
    picture = in_cells(webp, width, height) if webp and width and height else []
    for y, line in enumerate(picture, (height - len(picture)) // 2):
        margin = Strip.blank((width - line.cell_length) // 2, ground)
        lines[y] = (margin + line).adjust_cell_length(width, ground)
    return lines


def in_cells(webp: bytes, width: int, height: int) -> list[Strip]:
    """As large as fits. A cell is taken to be twice as high as it is wide."""
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(webp), formats=["WEBP"]).convert("RGB")
    except (OSError, Image.DecompressionBombError):  # The file may have been edited by hand.
        return [Strip([Segment("(a damaged picture)"[:width])])]
    scale = min(width / picture.width, 2 * height / picture.height)
    columns, rows = max(round(picture.width * scale), 1), max(round(picture.height * scale / 2), 1)
    pixels = np.asarray(picture.resize((2 * columns, 2 * rows), Image.Resampling.BOX), float)
    cells = pixels.reshape(rows, 2, columns, 2, 3).swapaxes(1, 2).reshape(rows * columns, 4, 3)
    parts = np.array([_COVERED, 1 - _COVERED])
    sizes = parts.sum(axis=2)[..., None]
    colours = np.einsum("psq,nqc->npsc", parts, cells) / sizes
    best = (colours**2 * sizes).sum(axis=(1, 3)).round(3).argmax(axis=1)  # which leaves the least squared error
    chosen = colours[np.arange(len(cells)), :, best].round().astype(int).tolist()
    segments = [
        Segment(_SIGNS[sign] if ink != paper else " ", Style.from_color(_colour(*ink), _colour(*paper)))
        for sign, (ink, paper) in zip(best.tolist(), chosen, strict=True)
    ]
    return [Strip(segments[row * columns : (row + 1) * columns], columns).simplify() for row in range(rows)]


def _colour(red: int, green: int, blue: int) -> Color:
    """As `Color.from_rgb`, in half the time."""
    return Color(f"#{red << 16 | green << 8 | blue:06x}", ColorType.TRUECOLOR, None, ColorTriplet(red, green, blue))
