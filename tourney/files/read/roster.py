"""The players in a file or in pasted text: a table, or a list with one player a line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from tourney.domain.attributes import FEDERATION_ID, LINK, TITLE, Attribute, joined
from tourney.domain.contacts import is_contact, without_contacts
from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_ROSTER_ROWS
from tourney.domain.look_alikes import look_alikes
from tourney.domain.names import name_key, printable
from tourney.domain.player import Entrant
from tourney.domain.values import frozen
from tourney.domain.wording import listing
from tourney.files.cells import unguard
from tourney.files.read.chess import read_chess
from tourney.files.read.file_types import file_type
from tourney.files.read.roster_columns import Columns, WhichColumn, has_unknown_header, header_score, without_point
from tourney.files.read.source import PathLike, Source, content, quoted
from tourney.files.read.tables import (
    HEADER_WINDOW,
    FileTable,
    Row,
    as_table,
    columns_left_out,
    header_key,
    parse_table,
    without_footer,
)
from tourney.files.read.values import (
    RATED,
    check_room,
    rating_value,
    read_name,
    read_rating,
    told_apart,
)

__all__ = ["RosterFile", "WhichColumn", "parse_roster", "read_roster"]
_NUMBERED = re.compile(r"[#(]?(\d{1,5})(?:[.):]\s*(?=\D)|[.):]\s+|\s+[-–—]\s+|[.)]$)")
_COUNTED = re.compile(r"#?(\d{1,5})\s+")
_BULLET = re.compile(r"[-*–—+]\s+(?:\[[ xX]\]\s+)?|[•·◦▪●‣]\s*")


@frozen(slots=True)
class RosterFile:
    entrants: tuple[Entrant, ...]
    duplicates: tuple[str, ...]  # repeats within the file, left out
    columns: tuple[str, ...]  # what `column` could be; empty for a plain list
    column: str | None
    remarks: tuple[str, ...]  # what was left out or assumed, to tell the organizer
    unused: Sequence[str] = ()  # the columns that the event does not keep
    private: Sequence[str] = ()  # the columns of contact details
    contacts: bool = False  # whether those were read
    guessed_encoding: str | None = None  # Every name with a letter beyond ASCII then rests on it.

    def report(self) -> list[str]:
        """All that the organizer should be told."""
        report = []
        if self.duplicates:
            report.append(f"Listed more than once, and entered once: {listing(self.duplicates)}.")
        if self.unused:
            report.append(columns_left_out(self.unused))
        if self.private:
            fate = "kept, and shown on no page or printout" if self.contacts else "left out unless you ask for them"
            report.append(f"Contact details are {fate}: {listing([*map(quoted, self.private)], 12)}.")
        return [*report, *self.remarks]


def read_roster(
    path: PathLike,
    column: str | None = None,
    encoding: str | None = None,
    attributes: Sequence[Attribute] = (),
    contacts: bool = False,
) -> RosterFile:
    """`column` is a header or a number from 1; two with a + between are joined.

    Other columns fill the format's own `attributes`, or others. Contact details are read only with `contacts`.
    """
    source, found = content(path, encoding)
    of_encoding = source.remarks
    if event := read_chess(source, found, file_type(found), contacts=True):
        remarks = (*of_encoding, "Only the players were read, and not their results.")
        private = sorted({key for player in event.players for key in player.attributes if is_contact(key)})
        entrants = (
            event.players
            if contacts
            else tuple(replace(p, attributes=without_contacts(p.attributes)) for p in event.players)
        )
        roster = RosterFile(entrants, (), (), None, remarks, (), [key.replace("_", " ") for key in private], contacts)
    else:
        table = as_table(source, found, header_score, MAX_ROSTER_ROWS)
        roster = _roster(table, column, attributes, contacts, typed=Path(path).suffix.lower() != ".csv")
    return replace(roster, guessed_encoding=source.guessed_encoding)


def parse_roster(
    text: str, column: str | None = None, attributes: Sequence[Attribute] = (), contacts: bool = False
) -> RosterFile:
    return _roster(parse_table(text, header_score, MAX_ROSTER_ROWS), column, attributes, contacts, typed=True)


def _roster(
    table: FileTable, column: str | None, attributes: Sequence[Attribute], contacts: bool, typed: bool
) -> RosterFile:
    source = table.source
    header, body = _header_and_body(table, column, typed)
    if not without_footer(source, body, _ends_in_footer):
        raise source.refusal("There are no players in it. List one player a line, under any header.")
    columns = Columns(source, header, body, column, attributes, contacts)
    entrants, duplicates = _entrants(source, body, columns, contacts)
    names = [entrant.name for entrant in entrants]
    if pairs := [f"{quoted(names[a])} / {quoted(names[b])}" for a, b in look_alikes(names, one_letter=False)]:
        source.remark(f"Entered apart, but possibly the same: {listing(pairs)}. If so, remove one.")
    if header is None and len(columns.choices) == 1:
        return RosterFile(entrants, duplicates, (), None, source.remarks)
    return RosterFile(
        entrants,
        duplicates,
        columns.choices,
        columns.chosen,
        source.remarks,
        columns.unused,
        columns.private_labels,
        contacts,
    )


def _header_and_body(table: FileTable, column: str | None, typed: bool) -> tuple[Row | None, list[Row]]:
    if column is None and (names := _names_on_one_line(table)):
        return None, names
    listed = _is_list(table, typed)
    if listed:
        table = table.as_lines()
    source = table.source
    place = _list_header(source, table.rows) if listed else table.header(header_score)
    if place is None and table.rows:
        place = _unknown_header(table, column)
    table.leave_out_above(place or 0)
    if place is not None:
        body = list(table.below(place))
        return table.rows[place], _plain_names(source, body) if listed else body
    if listed:
        return None, _with_ratings_apart(_plain_names(source, table.rows))
    source.remark("No header was recognized, so the first row is a player.")
    return None, _plain_names(source, _without_title(source, table.rows))


def _without_title(source: Source, rows: Sequence[Row]) -> Sequence[Row]:
    """Lone cells that an empty row parts from the table."""
    place = next((place for place, row in enumerate(rows) if len(row.filled) > 1), 0)
    if not 0 < place <= 3 or rows[place].number == rows[place - 1].number + 1:
        return rows
    for row in rows[:place]:
        source.remark("Left out as a heading.", row.number)
    return rows[place:]


def _unknown_header(table: FileTable, column: str | None) -> int | None:
    """Headers in other words: the row that holds the chosen one, or words on top of numbers."""
    top = table.top[:HEADER_WINDOW]
    if column is not None and not column.strip().isdecimal():
        wanted = {name_key(column), name_key(column.split("+")[0])}
        for holding, row in enumerate(top):
            if any(name_key(cell) in wanted for cell in row.filled):
                return holding
    place = next((place for place, row in enumerate(top) if len(row.filled) > 1), None)
    if place is None or not has_unknown_header(table.rows[place:]):
        return None
    table.source.remark("Taken for the header.", table.rows[place].number)
    return place


def _ends_in_footer(rows: list[Row]) -> bool:
    """Alone on the next line of a list, Sum or Count is somebody's name."""
    is_one_word = len(rows[-1].cells) == 1 and rows[-1].cells[0].isalpha()
    return len(rows) > 1 and not (is_one_word and rows[-1].number == rows[-2].number + 1)


def _entrants(
    source: Source, body: Sequence[Row], columns: Columns, contacts: bool
) -> tuple[tuple[Entrant, ...], tuple[str, ...]]:
    kept: list[Entrant] = []
    duplicates: list[str] = []
    people: dict[str, dict[int | None, set[object]]] = {}  # by name, the IDs of each column and (None) the ratings
    for row in body:
        text = " ".join(unguard(row.cell(place)) for place in columns.name).strip()
        if not printable(text):
            source.remark("Left out, as there is no name.", row.number)
            continue
        name = read_name(source, text, row.number, guarded=row.cell(columns.name[0]).startswith("'"))
        rating = read_rating(source, row.cell(columns.rating), row.number)
        # An ID tells namesakes apart where there is one to compare, and otherwise the rating does.
        marks = [*((place, row.cell(place).lstrip("0-").casefold()) for place in columns.ids), (None, rating)]
        is_repeat = (key := name_key(name)) in people
        seen = people.setdefault(key, {})
        same = {place: mark in seen[place] for place, mark in marks if mark and place in seen}
        same_rating = same.pop(None, True)
        if is_repeat and (any(same.values()) if same else same_rating):
            duplicates.append(name)
        else:
            check_room(source, len(kept), row.number)
            if is_repeat:
                source.remark("A namesake with another rating or ID, kept with a number after the name.", row.number)
            values = _attributes(source, row, columns, contacts)
            title, link = values.pop(TITLE, None), values.pop(LINK, None)
            kept.append(Entrant(name, rating, title, link, {each.name: value for each, value in values.items()}))
        for place, mark in marks:
            if mark:
                seen.setdefault(place, set()).add(mark)
    if not kept:
        raise source.refusal("There are no names in it. List one player a line, or choose another column.")
    return told_apart(kept, people), tuple(duplicates)


def _attributes(source: Source, row: Row, columns: Columns, contacts: bool) -> dict[Attribute, Any]:
    cells: dict[Attribute, list[str]] = {}
    for place, attribute in columns.attributes.items():
        cell = unguard(row.cell(place))
        cell = without_point(cell) if place in columns.ids or attribute is FEDERATION_ID else cell
        if cell and not (contacts or attribute.own_column or place in columns.ids) and is_contact(attribute.name, cell):
            source.remark(f"The {attribute.words} was left out, as it looks like a contact detail.", row.number)
        elif cell and (attribute is not FEDERATION_ID or re.search("[1-9]", cell)):  # not 0, none or n/a
            cells.setdefault(attribute, []).append(cell)
    values = {}
    for attribute, parts in cells.items():
        try:
            values[attribute] = attribute.checked(attribute.kind.parse(joined(parts)))
        except TourneyError as error:
            source.remark(f"The {attribute.words} was left out. {error}", row.number)
    return values


def _is_list(table: FileTable, typed: bool) -> bool:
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


def _names_on_one_line(table: FileTable) -> list[Row]:
    """ "Ada, Bram, Chen" is three players, where "Halvorsen, Ingrid" is one."""
    if len(table.rows) != 1 or header_score(table.rows[0].cells) > 1:
        return []
    row = table.rows[0]
    if len(row.filled) < (2 if table.delimiter == ";" else 3) or table.delimiter not in (",", ";"):
        return []
    if any(rating_value(cell) or "@" in cell[1:] for cell in row.cells[:200]):
        return []
    check_room(table.source, len(row.filled) - 1, row.number)
    table.source.remark(f"The one line was read as {len(row.filled)} players.")
    return [Row(row.number, (cell,)) for cell in row.filled]


def _list_header(source: Source, rows: Sequence[Row]) -> int | None:
    """Further down, only "Name" or "Players" under a title is a header: Bot and Tag could be players."""
    for place, row in enumerate(rows[:4]):
        plain = header_key(row.cells[0]) in ("name", "names", "players", "player name", "participants")
        if place == 0 and header_score(row.cells):
            if not plain:
                source.remark(f"{quoted(row.cells[0])} was taken for the header.", row.number)
            return place
        if plain and (place == 1 or row.number > rows[place - 1].number + 1):
            return place
    return None


def _plain_names(source: Source, rows: Sequence[Row]) -> list[Row]:
    """The rows without list numbers, bullets and headings."""
    marker = _marker([row.cells[0] for row in rows])
    names: list[Row] = []
    started = marker is None
    for row in rows:
        line = row.cells[0]
        if marker and (mark := marker.match(line)):
            line, started = line[mark.end() :], True
        elif len(row.filled) == 1 and (not started or line.endswith(":") or line.startswith("# ")):
            source.remark("Left out as a heading.", row.number)
            continue
        if line or any(row.cells[1:]):
            names.append(Row(row.number, (line, *row.cells[1:])))
    gaps = [below.number - row.number > 1 for row, below in pairwise(names[:3])]
    if not marker and gaps == [True, False]:
        source.remark("It stands apart like a title, but was read as a player.", names[0].number)
    return names


def _with_ratings_apart(rows: Sequence[Row]) -> list[Row]:
    """ "Ada (1850)" as two cells."""
    rated = (RATED.fullmatch(row.cells[0]) for row in rows)
    return [Row(row.number, match.groups()) if match else row for row, match in zip(rows, rated, strict=True)]


def _marker(lines: list[str]) -> re.Pattern[str] | None:
    """A marker counts only if half the list has it, so that 1. FC Köln keeps its name."""
    numbers = [match[1] for line in lines if (match := _NUMBERED.match(line))]
    if numbers and 2 * len(numbers) > len(lines) - 1 and (len(set(numbers)) > 1 or len(numbers) == len(lines)):
        return _NUMBERED
    bullets = sum(_BULLET.match(line) is not None for line in lines)
    if bullets and 2 * bullets > len(lines):
        return _BULLET
    counted = [int(match[1]) for line in lines if (match := _COUNTED.match(line))]
    return _COUNTED if len(lines) > 1 and counted == list(range(1, len(lines) + 1)) else None
