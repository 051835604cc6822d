"""A table with its verdict and warnings. Whatever shows one shows them all, so no warning is dropped on the way."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, field
from enum import Enum, StrEnum, auto
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from tourney.domain.values import frozen

Row = TypeVar("Row")
TONES = ("muted", "faint", "strong", "accent", "guess", "primary", "good", "warning", "bad")
Piece = tuple[str, str]  # plain text, never markup, and its tone
Cell = str | Sequence[Piece]

# Priorities. Where room is short, the highest number gives way first.
ALWAYS, AT_A_GLANCE, ASIDE, IN_FULL = 0, 1, 6, 9
GAP = 2  # between columns, in a terminal


class Basis(StrEnum):
    FACT = ""
    ESTIMATE = "estimated"
    GUARANTEE = "guaranteed"


class Role(Enum):
    """What a column of the standings shows, for a view that treats it apart from the rest."""

    RECORD = auto()
    CUT = auto()
    ELO = auto()
    CHANCE = auto()
    STATUS = auto()


class Lead(NamedTuple):
    """What the estimates say, or what the guarantee does. It is never shown without its label."""

    basis: Basis
    text: str
    brief: str = ""

    @property
    def label(self) -> str:
        return self.basis.name.capitalize()

    @property
    def in_brief(self) -> str:
        return self.brief or self.text

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"


class Span(NamedTuple):
    """On a scale from 0 to 1."""

    low: float
    dot: float | None  # None while nothing is known
    high: float


@frozen
class Bar(Generic[Row]):
    label: str
    span: Callable[[Row], Span | None]
    ends: tuple[str, str] = ("0", "1")
    short: str = ""  # the label, in a terminal


@frozen(eq=False)
class Column(Generic[Row]):
    heading: str  # a column without one is for data alone
    cell: Callable[[Row], Cell] | None = None  # for people; by default, the value
    align: str = "<"
    _: KW_ONLY
    name: str = ""  # for programs; a column without one is for people alone
    value: Callable[[Row], object] | None = None  # by default, the row's attribute of that name
    tone: str | Callable[[Row], str] = ""
    basis: Basis = Basis.FACT
    role: Role | None = None
    long: str = ""  # the heading, where it stands by itself
    meaning: str = ""
    priority: int = ALWAYS
    cramped: int | None = None  # the priority in a terminal, if that is another
    width: int | None = None  # in a terminal, if it is known without reading every row
    cut: str = ""  # where text gives way: the "middle" of a name, or the "end" of a sentence
    short: str = ""  # the heading, and
    brief: Callable[[Row], Cell] | None = None  # the cell, where room is short
    bar: Bar[Row] | None = None
    link: Callable[[Row], str | None] | None = None
    mark: Callable[[Row], str] | None = None  # a sign before the text: one character, or a space

    @property
    def datum(self) -> Callable[[Row], Any]:
        return self.value or attrgetter(self.name)

    def text(self, row: Row) -> str:
        if self.cell is None:
            value = self.datum(row)
            return "" if value is None else str(value)
        return plain(self.cell(row))

    def tone_of(self, row: Row) -> str:
        return self.tone if isinstance(self.tone, str) else self.tone(row)

    @property
    def brief_cell(self) -> Callable[[Row], Cell]:
        return self.brief or self.cell or self.text

    def in_brief(self, row: Row) -> Sequence[Piece]:
        cell = self.brief_cell(row)
        pieces = [(cell, self.tone_of(row))] if isinstance(cell, str) else cell
        return [(f"{self.mark(row)} ", "guess"), *pieces] if self.mark else pieces

    def marked(self, heading: str) -> str:
        """An estimate is called one, wherever it is shown."""
        return f"{heading} (est.)" if self.basis is Basis.ESTIMATE else heading


@frozen
class Sheet(Generic[Row]):
    columns: Sequence[Column[Row]]
    rows: Sequence[Row]
    _: KW_ONLY
    verdict: str = ""
    warnings: Sequence[str] = ()
    leads: Sequence[Lead] = ()  # they come before the rows
    banners: Mapping[Basis, str] = field(default_factory=dict)  # over the columns that share a basis
    exported: Sequence[Column[Row]] = ()  # the columns for programs, if not those of `columns` that have a name
    group: Callable[[Row], str] | None = None  # the heading of a run of rows, if it has one
    group_column: Column[Row] | None = None  # says the same in plain text, which has no such headings
    faded: Callable[[Row], bool] = lambda row: False
    drawn: Basis = Basis.ESTIMATE  # whose bars are drawn, if there is a choice
    crowded: bool = False  # Where room is short, its bar gives way to the figures that decide the places.

    @property
    def shown(self) -> list[Column[Row]]:
        return [column for column in self.columns if column.heading]

    @property
    def bar(self) -> Column[Row] | None:
        """One at a time, so that nobody takes an estimate's bar for a guarantee's."""
        return min((c for c in self.columns if c.bar), key=lambda column: column.basis != self.drawn, default=None)

    @property
    def sentences(self) -> list[str]:
        return [*filter(None, [self.verdict]), *self.warnings]

    def groups(self) -> list[tuple[str, Sequence[Row]]]:
        if self.group is None:
            return [("", self.rows)]
        return [(heading, list(rows)) for heading, rows in groupby(self.rows, self.group)]

    def data(self) -> Iterator[list[object]]:
        """The names, and then each row's values."""
        getters = {column.name: column.datum for column in self.exported or self.columns if column.name}
        yield [*getters]
        yield from ([get(row) for get in getters.values()] for row in self.rows)


def fitting(widths: Mapping[Column[Row], int], room: int, spare: int = 0) -> list[Column[Row]]:
    """The columns that fit in a terminal, as they join by priority. An aside joins only if it leaves `spare` room."""
    kept = []
    for column in sorted(widths, key=lambda column: column.cramped or column.priority):
        needed = widths[column] + spare if column.priority >= ASIDE else widths[column]
        if column.priority == ALWAYS or needed <= room:
            kept.append(column)
            room -= widths[column] + GAP
    return kept


def plain(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "".join(text for text, _ in cell)


def meter(share: float, width: int, tone: str) -> list[Piece]:
    """Full only at 1."""
    filled = math.floor(max(0.0, min(share, 1.0)) * width)
    return [("■" * filled, tone), ("·" * (width - filled), "faint")]


def data_sheet(names: Sequence[str], rows: Sequence[Sequence[object]], warnings: Sequence[str] = ()) -> Sheet[Any]:
    """For values that only a spreadsheet shows."""
    columns = [Column[Any]("", name=name, value=itemgetter(place)) for place, name in enumerate(names)]
    return Sheet(columns, rows, warnings=warnings)
