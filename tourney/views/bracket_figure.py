"""A bracket's geometry on a page, in pixels at its natural size. Long names take more lines, and are never cut."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tourney.domain.bracket import Half, Tie
from tourney.domain.values import frozen
from tourney.views.bracket import ACROSS, BracketBox, Line, Part, lay_out
from tourney.views.lettering import ems, longest_word, wrapped

PAD = 5
FURTHER_LINE = 16  # of a name that takes several
_LINE, _CAPTION_LINE, _BASELINE = 22, 18, 16
_TYPE, _SMALL_TYPE, _HEADING_TYPE = 14, 11, 12  # as in bracket.css
_JOINT, _CROWN = 14, 24
_BETWEEN_PARTS = 9
_LEAST_NAME, _NAME_STEP = 96, 4
_AMPLE, _LARGEST = 0.9, 1.2  # scales. At the first, a name prints at 9.5 points.


class Page(NamedTuple):
    """The room for one figure."""

    width: int
    height: int
    most_lines: int  # of parts that share it
    readable: float  # the least scale

    def figures(self, ties: Sequence[Tie]) -> list["Figure"]:
        """With fewer rounds and matches to a figure, if the names need that to be read."""
        for across in range(ACROSS, 1, -1):
            parts = lay_out(ties, across, down=2 ** (across - 1))
            figures = [Figure(stack, self) for stack in _stacks(parts, self.most_lines >> (ACROSS - across))]
            if all(figure.is_readable for figure in figures):
                break
        return figures


PAPER = Page(688, 890, 28, 0.77)  # It fits A4 and Letter, under a heading. The least is 8 points.
PROJECTOR = Page(1200, 520, 16, 0.75)


class Name(NamedTuple):
    """One side of a card. Its heights are from the card's top."""

    side: Line
    lines: tuple[str, ...]
    top: int

    @property
    def height(self) -> int:
        return _LINE + FURTHER_LINE * (len(self.lines) - 1)

    @property
    def first_baseline(self) -> int:
        return self.top + _BASELINE

    @property
    def middle_baseline(self) -> float:
        return self.first_baseline + (self.height - _LINE) / 2


class Box(NamedTuple):
    """A card, as high as its names need."""

    card: BracketBox
    top: float
    names: tuple[Name, Name]

    @property
    def height(self) -> int:
        return self.names[0].height + self.names[1].height

    @property
    def rule(self) -> float:
        """Between the two names, where the link to the next card starts."""
        return self.top + self.names[1].top


@frozen
class Placed:
    """A part with its names at one width."""

    part: Part
    name_width: int

    @property
    def headings_y(self) -> int:
        """Their baseline. A title is a line above."""
        return _BASELINE + (_LINE if self.part.title else 0)

    @cached_property
    def boxes(self) -> dict[tuple[int, int], Box]:
        """By column and line on the grid. The first cards are stacked, and the rest stand between their feeders."""
        boxes = {}
        lowest: float = self.headings_y + _LINE - _BASELINE  # of the cards that nothing feeds
        bottoms = [lowest] * len(self.part.headings)
        feeders: dict[tuple[int, int], list[float]] = defaultdict(list)  # by the column and line that they lead to
        for card in self.part.cards:
            box = Box(card, 0, self._names(card))
            if fed := feeders[card.column, card.top] + feeders[card.column, card.top + 1]:
                top = sum(fed) / len(fed) - box.rule
            elif card.tie.half is Half.AFTER and card.column:  # The match for third place, at the foot of the final's.
                top = lowest - box.height
            else:
                top = lowest + _CAPTION_LINE
                lowest = top + box.height
            box = boxes[card.column, card.top] = box._replace(top=max(top, bottoms[card.column] + _CAPTION_LINE))
            bottoms[card.column] = box.top + box.height
            if card.leads_to:
                feeders[card.leads_to].append(box.rule)
        return boxes

    @property
    def height(self) -> float:
        return max(box.top + box.height for box in self.boxes.values()) + _BETWEEN_PARTS

    def middle(self, column: int, line: int) -> float:
        """Of the side that stands there on the grid."""
        is_second = (column, line) not in self.boxes
        box = self.boxes[column, line - is_second]
        return box.top + box.names[is_second].top + box.names[is_second].height / 2

    def _names(self, card: BracketBox) -> tuple[Name, Name]:
        a, b = (Name(side, wrapped(side.text, self.name_width / _TYPE), 0) for side in card.lines)
        return a, b._replace(top=a.height)


@frozen
class Figure:
    """Parts, one under another, that make one page of the projector or one block on paper."""

    parts: list[Part]
    page: Page

    @cached_property
    def name_x(self) -> int:
        return 2 * PAD + math.ceil(_SMALL_TYPE * max(ems(side.seed) for side in self._sides))

    @cached_property
    def name_width(self) -> int:
        """The widest that leaves the type ample, or else the one for the largest type. Words stay whole if they can."""
        words = [_TYPE * longest_word(side.text) for side in self._sides]

        def merit(width: int) -> tuple[float, int, float, int]:
            scale, unbroken = self._scale_at(width), sum(word <= width for word in words)
            return min(scale, self.page.readable), unbroken, min(scale, _AMPLE), width

        least, most = self._widest_name_at(_AMPLE), self._widest_name_at(self.page.readable)
        return max([*range(least, most, _NAME_STEP), most], key=merit)

    @property
    def is_readable(self) -> bool:
        """Narrower names would only make it higher, so one width tells."""
        return self._scale_at(self._widest_name_at(self.page.readable)) >= self.page.readable

    @property
    def card_width(self) -> int:
        return self.name_width + self._beside_the_name

    @property
    def width(self) -> int:
        return self._width_at(self.name_width)

    @property
    def height(self) -> int:
        return self._height_at(self.name_width)

    @property
    def scale(self) -> float:
        """At which it fits its page."""
        return self._scale_at(self.name_width)

    @property
    def is_open(self) -> bool:
        return any(part.is_open for part in self.parts)

    def placed(self) -> list[tuple[Placed, float]]:
        """Each with its top."""
        placed = [Placed(part, self.name_width) for part in self.parts]
        return [*zip(placed, accumulate((each.height for each in placed), initial=0), strict=False)]

    def x(self, column: int) -> int:
        return column * (self.card_width + _JOINT)

    def link(self, placed: Placed, box: Box, column: int, line: int) -> str:
        start = self.x(box.card.column) + self.card_width
        return f"M{start} {box.rule:g}h{_JOINT / 2:g}V{placed.middle(column, line):g}H{self.x(column)}"

    @cached_property
    def _sides(self) -> list[Line]:
        return [side for part in self.parts for card in part.cards for side in card.lines]

    @cached_property
    def _beside_the_name(self) -> int:
        return self.name_x + 2 * PAD + math.ceil(_TYPE * max(ems("✓"), *(ems(side.score) for side in self._sides)))

    @cached_property
    def _least_name_width(self) -> int:
        """A card is at least as wide as what stands over it."""
        headings = (_HEADING_TYPE * ems(heading) for part in self.parts for heading in part.headings)
        captions = (_SMALL_TYPE * ems(card.caption) for part in self.parts for card in part.cards)
        return max(_LEAST_NAME, math.ceil(max(*headings, *captions)) - self._beside_the_name)

    @property
    def _columns(self) -> int:
        return max(len(part.headings) for part in self.parts)

    def _widest_name_at(self, scale: float) -> int:
        """What the page's width then leaves for a name, but no more than the longest needs."""
        room = math.floor((self.page.width / scale - self._width_at(0)) / self._columns)
        needed = math.ceil(_TYPE * max(ems(side.text) for side in self._sides))
        return max(min(room, needed), self._least_name_width)

    def _width_at(self, name_width: int) -> int:
        return self._columns * (name_width + self._beside_the_name + _JOINT) - _JOINT + _CROWN

    def _height_at(self, name_width: int) -> int:
        return math.ceil(sum(Placed(part, name_width).height for part in self.parts))

    def _scale_at(self, name_width: int) -> float:
        width, height = self._width_at(name_width), self._height_at(name_width)
        return min(self.page.width / width, self.page.height / height, _LARGEST)


def _stacks(parts: Sequence[Part], most_lines: int) -> list[list[Part]]:
    stacks: list[list[Part]] = []
    for part in parts:
        if not stacks or sum(map(_lines, [*stacks[-1], part])) > most_lines:
            stacks.append([])
        stacks[-1].append(part)
    return stacks


def _lines(part: Part) -> float:
    return bool(part.title) + 1 + part.height + _BETWEEN_PARTS / _LINE
