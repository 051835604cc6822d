"""Table cells as pieces of plain text, each with a tone. Nothing here is ever read as markup."""

import math
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

TONES = ("muted", "faint", "strong", "accent", "primary", "good", "warning", "bad")
Piece = tuple[str, str]
Cell = str | Sequence[Piece]


def shortened(text: str, width: int) -> str:
    """Cut out of the middle: long names often differ only at the end."""
    if cell_len(text) <= width:
        return text
    tail_width = (width - 1) // 3 if width >= 10 else 0
    tail = ""
    for piece in reversed(chop_cells(text[-2 * tail_width :], 2) if tail_width else []):
        if cell_len(piece + tail) > tail_width + 1:
            break
        tail = piece + tail
    return set_cell_size(text, max(0, width - 1 - cell_len(tail))) + "…" + tail


def fitted(cell: Cell, width: int, align: str = "<") -> list[Piece]:
    """Exactly `width` cells wide. The first piece gives way when there is too little room."""
    pieces = [(cell, "")] if isinstance(cell, str) else list(cell)
    excess = sum(cell_len(text) for text, _ in pieces) - width
    if excess > 0:
        text, tone = pieces[0]
        if cell_len(text) <= excess:
            return [(set_cell_size("".join(text for text, _ in pieces), max(width, 0)), tone)]
        room = cell_len(text) - excess
        pieces[0] = (set_cell_size(shortened(text, room), room), tone)
        return pieces
    left = {"<": 0, "^": -excess // 2, ">": -excess}[align]
    return [(" " * left, ""), *pieces, (" " * (-excess - left), "")]


def clipped(text: str, width: int) -> str:
    """Cut a sentence at its end."""
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def widest(texts: Iterable[str], least: int, most: int) -> int:
    return max(min(max(map(cell_len, texts), default=0), most), min(least, most), 1)


def scale_title(label: str, width: int) -> str:
    """Like "0 ──── score ──── 1"."""
    return f"0 {f' {label} '.center(width - 4, '─')} 1" if width >= len(label) + 6 else label


def bounds_bar(low: float | None, score: float | None, high: float | None, width: int, tone: str) -> list[Piece]:
    """The interval on a scale from 0 to 1, rounded outward."""
    if low is None or high is None or width < 3:
        return []
    left, right = math.floor(low * (width - 1)), math.ceil(high * (width - 1))
    marks = ["─"] * (right - left + 1)
    marks[0], marks[-1] = "├", "┤"
    if score is None:
        return [(" " * left, ""), ("".join(marks), "faint")]
    dot = min(max(round(score * (width - 1)), left), right) - left
    before, after = "".join(marks[:dot]), "".join(marks[dot + 1 :])
    return [(" " * left, ""), (before, tone), ("●", "strong" if tone == "primary" else tone), (after, tone)]


def meter(share: float, width: int, tone: str) -> list[Piece]:
    """Full only at 1."""
    filled = math.floor(max(0.0, min(share, 1.0)) * width)
    return [("■" * filled, tone), ("·" * (width - filled), "faint")]
