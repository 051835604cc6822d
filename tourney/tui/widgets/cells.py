"""Fitting columns and their cells to a terminal. Nothing here is ever read as markup."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Generic, NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tourney.views.sheet import AT_A_GLANCE, GAP, IN_FULL, Bar, Basis, Column, Piece, Row, Sheet, Span, fitting, plain
from tourney.views.short_names import told_apart

_MARK_WIDTH = 2
_LEAST_BAR = 13
_AMPLE_BAR = 32  # past which its figures are given in full
_LEAST_TEXT = 8
_MOST_TOLD_APART = 500  # rows, since each has to be read
_TONES = {Basis.ESTIMATE: "guess", Basis.GUARANTEE: "primary"}
_STROKES = {Basis.ESTIMATE: "╌╌○╌", Basis.GUARANTEE: "┣━●┫"}  # the left end, the line, the dot and the right end


class FittedColumn(NamedTuple, Generic[Row]):
    """A column at the width that it has been given."""

    heading: list[Piece]
    cell: Callable[[Row], list[Piece]]
    basis: Basis


def lay_out(sheet: Sheet[Row], width: int, headed: bool) -> list[FittedColumn[Row]]:
    """Columns join in order of priority. Text that can be cut shares what they leave, and the bar gets the rest."""
    columns, rows, drawn = sheet.shown, sheet.rows, sheet.bar
    ample = max(12, width // 3)
    if sheet.crowded:
        first = [c for c in columns if c.priority <= AT_A_GLANCE or c is drawn]
        needs = (max(c.width or min(_measured(c, rows), ample), len(_heading(sheet, c))) + GAP for c in first)
        drawn = drawn if sum(needs) + _LEAST_BAR <= width else None
    room = width - _LEAST_BAR - GAP if drawn else width
    wanted = {
        column: max(column.width or _measured(column, rows), len(_heading(sheet, column)) if headed else 0)
        for column in columns
        if column.priority < IN_FULL
    }
    least = {column: min(taken, ample) if column.cut else taken for column, taken in wanted.items()}
    widths = {column: wanted[column] for column in fitting(least, room, _AMPLE_BAR - _LEAST_BAR)}
    texts = sorted((column for column in widths if column.cut), key=widths.__getitem__)
    room -= GAP * (len(widths) - 1) + sum(taken for column, taken in widths.items() if not column.cut)
    for done, column in enumerate(texts):
        share = room // (len(texts) - done)
        widths[column] = min(widths[column], max(min(share, ample) if drawn else share, _LEAST_TEXT))
        room -= widths[column]
    slots = []
    for column in columns:
        shown, taken = column, widths.get(column, 0)
        if column is drawn and column.bar:
            if taken and column.brief and _LEAST_BAR + room >= _AMPLE_BAR:
                shown, taken = replace(column, brief=None), max([taken, *(len(column.text(row)) for row in rows)])
                room -= taken - widths[column]
            slots.append(_bar_slot(sheet, column, column.bar, max(_LEAST_BAR + room, 0)))
        if taken:
            heading = fitted([(_heading(sheet, column), "muted")], taken, column.align)
            slots.append(
                FittedColumn(heading, partial(_cell, shown, taken, _told_apart(shown, rows, taken)), column.basis)
            )
    return slots


def banner_line(sheet: Sheet[Row], slots: Sequence[FittedColumn[Row]]) -> list[Piece]:
    """Over the headings, it says which columns are estimates and which belong to the guarantee."""
    pieces: list[Piece] = []
    for basis, run in groupby(slots, attrgetter("basis")):
        width = sum(cell_len(plain(slot.heading)) + GAP for slot in run) - GAP
        if words := sheet.banners.get(basis):
            short_enough = (text for text in (words, words.split()[0]) if len(text) <= width)
            banner = f"{next(short_enough, f'{words[:3]}.')} ".ljust(width, _STROKES[basis][1])
            pieces += [(banner[:width], _TONES[basis]), (" " * GAP, "")]
        else:
            pieces.append((" " * (width + GAP), ""))
    return pieces


def _measured(column: Column[Row], rows: Sequence[Row]) -> int:
    """Without the tones, which are most of the work in a large field."""
    texts = map(plain, map(column.brief, rows)) if column.brief else map(column.text, rows)
    return max(map(cell_len, set(texts)), default=1) + _indent(column)


def _indent(column: Column[Row]) -> int:
    return _MARK_WIDTH if column.mark else 0


def _heading(sheet: Sheet[Row], column: Column[Row], heading: str = "") -> str:
    heading = heading or " " * _indent(column) + (column.short or column.heading)
    return heading if column.basis in sheet.banners else column.marked(heading)


def _cell(column: Column[Row], width: int, instead: Mapping[str, str], row: Row) -> list[Piece]:
    pieces = [(instead.get(text, text), tone) for text, tone in column.in_brief(row)]
    return fitted(pieces, width, column.align, column.cut)


def _told_apart(column: Column[Row], rows: Sequence[Row], width: int) -> dict[str, str]:
    """Names that would look the same when cut, as those of models do, are cut to where they differ instead."""
    if column.cut != "middle" or len(rows) > _MOST_TOLD_APART:
        return {}
    return told_apart(map(column.text, rows), width - _indent(column), shortened)


def _bar_slot(sheet: Sheet[Row], column: Column[Row], bar: Bar[Row], width: int) -> FittedColumn[Row]:
    """Its heading is a scale, like "0     score     1"."""
    label, (first, last) = _heading(sheet, column, bar.short or bar.label), bar.ends
    between = width - len(first + last)
    fits = between >= len(label) + 2
    scale = first + (label if fits else "").center(between) + last if fits or sheet.banners else label

    def cell(row: Row) -> list[Piece]:
        tone = "muted" if sheet.faded(row) else _TONES[column.basis]
        return fitted(_drawn_span(bar.span(row), width, _STROKES[column.basis], tone), width)

    return FittedColumn(fitted([(scale, "muted")], width), cell, column.basis)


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


def fitted(cell: Sequence[Piece], width: int, align: str = "<", cut: str = "middle") -> list[Piece]:
    """Exactly `width` cells wide. The longest piece gives way when there is too little room."""
    pieces, lengths = list(cell), [cell_len(text) for text, _ in cell]
    excess = sum(lengths) - width
    if excess > 0:
        longest = lengths.index(max(lengths))
        (text, tone), room = pieces[longest], lengths[longest] - excess
        if room <= 0:
            return [(set_cell_size(plain(pieces), max(width, 0)), tone)]
        pieces[longest] = (set_cell_size((clipped if cut == "end" else shortened)(text, room), room), tone)
        return pieces
    left = {"<": 0, "^": -excess // 2, ">": -excess}[align]
    return [(" " * left, ""), *pieces, (" " * (-excess - left), "")]


def clipped(text: str, width: int) -> str:
    """Cut a sentence at its end."""
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def widest(texts: Iterable[str], least: int, most: int) -> int:
    return max(min(max(map(cell_len, texts), default=0), most), min(least, most), 1)


def _drawn_span(span: Span | None, width: int, strokes: str, tone: str) -> list[Piece]:
    """Rounded outward."""
    if span is None or width < 3:
        return []
    low, score, high = span
    left, right = math.floor(low * (width - 1)), math.ceil(high * (width - 1))
    marks = [strokes[1]] * (right - left + 1)
    marks[0], marks[-1] = strokes[0], strokes[3]
    if score is None:
        return [(" " * left, ""), ("".join(marks), "faint")]
    dot = min(max(round(score * (width - 1)), left), right) - left
    before, after = "".join(marks[:dot]), "".join(marks[dot + 1 :])
    return [(" " * left, ""), (before, tone), (strokes[2], tone if tone == "muted" else "strong"), (after, tone)]
