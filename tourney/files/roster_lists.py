"""A roster typed as a list, one player a line, and how to tell it from a table."""

import re
from collections.abc import Sequence

from tourney.files.roster_columns import header_score
from tourney.files.source import Source
from tourney.files.tables import HEADER_WINDOW, Row, Table
from tourney.files.values import rating_value

_NUMBERED = re.compile(r"[#(]?(\d{1,5})(?:[.):]\s*(?=\D)|[.):]\s+|\s+[-–—]\s+|[.)]$)")
_COUNTED = re.compile(r"#?(\d{1,5})\s+")
_BULLET = re.compile(r"[-*–—+]\s+(?:\[[ xX]\]\s+)?|[•·◦▪●‣]\s*")
_RATED = re.compile(r"(.+) \((\d{3,4})\)")


def is_list(table: Table, typed: bool) -> bool:
    """True when each line is one name, commas and all. `typed` says that it was not saved as CSV."""
    if table.text is None or table.delimiter is None:
        return all(len(row.filled) == 1 and row.cells[0] for row in table.rows)
    if table.delimiter not in (",", ";"):
        return False
    header = table.header(header_score)
    if header is not None and len(table.rows[header].cells) > 1:
        return False
    split = [row for row in table.rows if len(row.cells) > 1]
    if any(rating_value(cell) or "@" in cell[1:] for row in split for cell in row.cells):
        return False
    if all(len(row.filled) == 1 for row in split):
        return False  # only trailing delimiters, which the table drops
    if header is not None or 2 * len(split) <= len(table.rows):
        return True
    spaced = re.search(r",[^ \n]", table.text) is None and '"' not in table.text
    return table.delimiter == "," and (typed or spaced) and all(len(row.cells) <= 3 for row in split)


def names_on_one_line(table: Table) -> list[Row]:
    """ "Ada, Bram, Chen" is three players, where "Halvorsen, Ingrid" is one."""
    if len(table.rows) != 1 or header_score(table.rows[0].cells) > 1:
        return []
    row = table.rows[0]
    if len(row.filled) < (2 if table.delimiter == ";" else 3) or table.delimiter not in (",", ";"):
        return []
    if any(rating_value(cell) or "@" in cell[1:] for cell in row.cells):
        return []
    table.source.remark(f"The one line was read as {len(row.filled)} players.")
    return [Row(row.number, (cell,)) for cell in row.filled]


def list_header(rows: Sequence[Row]) -> int | None:
    """A word such as "Name" further down is a player, unless only a title stands above it."""
    for place, row in enumerate(rows[:HEADER_WINDOW]):
        after_title = place > 0 and row.number > rows[place - 1].number + 1 and place <= 3
        if (place <= 1 or after_title) and header_score(row.cells):
            return place
    return None


def plain_names(source: Source, rows: Sequence[Row]) -> list[Row]:
    """The rows without list numbers, bullets and headings. "Ada (1850)" becomes two cells."""
    lines = [row.cells[0] for row in rows]
    marker = _marker(lines)
    marked = [bool(marker and marker.match(line)) for line in lines]
    first_marked = marked.index(True) if marker else 0
    names = []
    for place, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if not marked[place] and (place < first_marked or line.endswith(":") or line.startswith("# ")):
            source.remark("Left out as a heading.", row.number)
            continue
        if marker and marked[place]:
            line = marker.sub("", line, count=1)
        rated = _RATED.fullmatch(line) if line.endswith(")") else None
        if line:
            names.append(Row(row.number, rated.groups() if rated else (line,)))
    if (
        len(names) > 2
        and not marker
        and names[1].number > names[0].number + 1
        and names[2].number == names[1].number + 1
    ):
        source.remark("It stands apart like a title, but was read as a player.", names[0].number)
    return names


def _marker(lines: list[str]) -> re.Pattern[str] | None:
    """A marker counts only if half the list has it, so that 1. FC Köln keeps its name."""
    numbers = [match[1] for line in lines if (match := _NUMBERED.match(line))]
    if (
        numbers
        and 2 * len(numbers) > len(lines) - 1
        and (len(set(numbers)) > 1 or len(numbers) == len(lines))
    ):
        return _NUMBERED
    bullets = sum(_BULLET.match(line) is not None for line in lines)
    if bullets and 2 * bullets > len(lines):
        return _BULLET
    counted = [int(match[1]) for line in lines if (match := _COUNTED.match(line))]
    return _COUNTED if len(lines) > 1 and counted == list(range(1, len(lines) + 1)) else None
