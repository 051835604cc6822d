"""A bracket in the characters of a terminal."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tourney.domain.bracket import Tie
from tourney.tui.widgets.cells import fitted, shortened
from tourney.views.bracket import ACROSS, CHAMPION, BracketBox, Line, Part, lay_out
from tourney.views.sheet import Piece
from tourney.views.short_names import told_apart

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─┘┐┤─└┌├─┴┬┼"  # by the sum of their arms
_JOINT_WIDTH = 4
_LEAST_CARD, _AMPLE_NAME = 14, 16
_TONES = {"won": "strong", "lost": "muted", "in": "", "unknown": "muted"}


class Drawing(NamedTuple):
    lines: list[list[Piece]]
    places: list[tuple[int, int, BracketBox]]  # each card's line, after that of its part's beginning


def draw(ties: Sequence[Tie], width: int) -> Drawing:
    """Fewer columns side by side, if that spares the names."""
    longest = max((len(side.name or "") for tie in ties for side in (tie.a, tie.b)), default=0)
    needed = max(min(longest, _AMPLE_NAME) + 4, _LEAST_CARD) + _JOINT_WIDTH
    drawing = Drawing([], [])
    for part in lay_out(ties, min((width + 1) // needed, ACROSS)):
        start = len(drawing.lines)
        if part.title:
            drawing.lines.append([(f"{part.title} ", "primary"), ("─" * (width - len(part.title) - 1), "faint")])
        drawing.places.extend((start, len(drawing.lines) + 1 + card.top, card) for card in part.cards)
        drawing.lines.extend([*map(_trimmed, _part(part, width)), []])
    return Drawing(drawing.lines[:-1], drawing.places)


def _part(part: Part, width: int) -> list[list[Piece]]:
    columns, seeds, scores = len(part.headings), part.widest("seed"), max(part.widest("score"), 1)
    wanted = max(seeds + part.widest("text") + scores + 2, *(len(card.caption) for card in part.cards))
    room = min(max(wanted, _LEAST_CARD, *map(len, part.headings)), (width + 1) // columns - _JOINT_WIDTH)
    cells: dict[tuple[int, int], list[Piece]] = {}
    arms: dict[tuple[int, int], int] = defaultdict(int)
    crowned, names = None, room - seeds - scores - 2
    instead = told_apart((line.text for card in part.cards for line in card.lines if line.seed), names, shortened)
    for card in part.cards:
        column, top = card.column, card.top
        cells[column, top - 1] = fitted([(card.caption, "guess" if card.is_open else "muted")], room, cut="end")
        for y, line in enumerate(card.lines, top):
            cells[column, y] = _side(line._replace(text=instead.get(line.text, line.text)), seeds, names, scores)
            arms[column, y] |= _LEFT
            crowned = (column, y) if card.crowns and line.state == "won" else crowned
        to_column, to_line = card.leads_to or (column, top)
        for y in range(min(top, to_line), max(top + 1, to_line)):
            arms[column, y] |= _DOWN
            arms[column, y + 1] |= _UP
        for passed in range(column, to_column):
            arms[passed, to_line] |= _RIGHT
            if passed > column:
                arms[passed, to_line] |= _LEFT
                cells[passed, to_line] = [("─" * room, "muted")]

    def joint(place: tuple[int, int]) -> list[Piece]:
        arm = arms.get(place, 0)
        drawn = (f" {_JOINTS[arm]}{'─' if arm & _RIGHT else ' '} ", "muted")
        return [(drawn[0][:2], "muted"), (CHAMPION, "accent")] if place == crowned else [drawn]

    headings = [fitted([(heading, "strong")], room + _JOINT_WIDTH - 1, cut="end") for heading in part.headings]
    lines = [[piece for heading in headings for piece in (*heading, (" ", ""))]]
    for y in range(part.height):
        places = [(column, y) for column in range(columns)]
        lines.append([piece for at in places for piece in (*cells.get(at, [(" " * room, "")]), *joint(at))])
    return lines


def _trimmed(line: list[Piece]) -> list[Piece]:
    while line and not line[-1][0].strip():
        line.pop()
    return [*line[:-1], *((text.rstrip(), tone) for text, tone in line[-1:])]


def _side(line: Line, seeds: int, names: int, scores: int) -> list[Piece]:
    if not line.text:
        return [("·" * (seeds + names + scores + 2), "faint")]
    if line.state == "unknown":
        return fitted([(line.text, "muted")], seeds + names + scores + 2, cut="end")
    return [
        (f"{line.seed:>{seeds}} ", "muted"),
        *fitted([(line.text, _TONES[line.state])], names),
        (f" {line.score:>{scores}}", "good" if line.state == "won" else "muted"),
    ]
