"""A picture in coloured block characters, which every terminal can show."""

import io

import numpy as np
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

# A cell has four quarters and two colours. These are the ways to split it, and the quarters that each sign covers.
_SIGNS = "▀▌▘▝▖▗▚"
_COVERED = np.array(
    [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 1]], float
)


class Picture(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._webp = b""
        self._drawn: tuple[Size, list[Strip]] | None = None

    def show(self, webp: bytes) -> None:
        self._webp, self._drawn, self.display = webp, None, bool(webp)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._drawn is None or self._drawn[0] != self.size:
            self._drawn = self.size, in_cells(self._webp, width, height) if self._webp and width and height else []
        lines = self._drawn[1]
        if not 0 <= (row := y - (height - len(lines)) // 2) < len(lines):
            return Strip.blank(width, self.rich_style)
        margin = Strip.blank((width - lines[row].cell_length) // 2, self.rich_style)
        return (margin + lines[row]).adjust_cell_length(width, self.rich_style)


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
    chosen = colours[np.arange(len(cells)), :, best].round().tolist()
    segments = [
        Segment(_SIGNS[sign] if ink != paper else " ", Style.from_color(Color.from_rgb(*ink), Color.from_rgb(*paper)))
        for sign, (ink, paper) in zip(best.tolist(), chosen, strict=True)
    ]
    return [Strip(segments[row * columns : (row + 1) * columns], columns).simplify() for row in range(rows)]
