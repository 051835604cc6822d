"""A log of any kind and length as its header and blocks of its columns. Only one block is in memory at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tourney.domain.archive import Archive
from tourney.domain.arrays import Ints
from tourney.domain.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_PLAYERS
from tourney.domain.result import Result
from tourney.files.cells import guard
from tourney.files.read.chess import pgn_records
from tourney.files.read.log_columns import LogColumns, header_score
from tourney.files.read.log_groups import refuse_teams
from tourney.files.read.match_log import log_header
from tourney.files.read.records import Record, RecordColumns, as_cell, is_list, json_records, keys_of
from tourney.files.read.source import Source, too_large
from tourney.files.read.tables import FileTable, Row

_ROWS_A_BLOCK = 4096
_REMEMBERED = MAX_PLAYERS + (1 << 14)  # cells, before they are tidied away
_PLAIN = Row(1, ("a", "b", "result"))
_PGN_TAGS = ("white", "black", "whitefideid", "blackfideid", "result")
_PGN_HEADER = Row(1, ("white", "black", "white id", "black id", "result"))
Item = TypeVar("Item")


class Block(NamedTuple):
    numbers: Sequence[int]  # of its rows
    cells: Sequence[Sequence[str]]  # by column, with any space around them


class Stream(NamedTuple):
    columns: LogColumns
    blocks: Callable[[Sequence[int]], Iterator[Block]]  # of the columns in these places; it can be called once
    others: Sequence[str] = ()  # further columns, after the header's, which say nothing of the game
    clusters_at: int | None = None  # the column that holds them, where they have been chosen and reported already


class CellCodes(dict[Item, int]):
    """A number for each cell, worked out on first sight."""

    def __init__(self, work_out: Callable[[Item], int]) -> None:
        self._work_out = work_out

    def __missing__(self, cell: Item) -> int:
        self[cell] = code = self._work_out(cell)
        return code

    def of(self, cells: Iterable[Item]) -> Ints:
        if len(self) > _REMEMBERED:
            self.clear()
        return np.fromiter(map(self.__getitem__, cells), np.int64)


def of_json(source: Source, texts: Iterator[str], cluster: str | None) -> Stream:
    start = next(texts)
    texts = chain([start], texts)
    pieces = [(joined(source, texts), 1)] if is_list(start) else _cut_again(texts, partial(_end_of_lines, source))
    records = chain.from_iterable(json_records(source, text, line) for text, line in pieces)
    return _of_records(source, records, cluster)


def _of_records(source: Source, records: Iterator[tuple[int, Record]], cluster: str | None) -> Stream:
    batches = _batches(records, 1024)  # A record may hold whole conversations.
    first = next(batches, [])
    found = RecordColumns(source, first, cluster)
    if not header_score(found.header.cells):
        log_header(FileTable(source, lambda: iter([found.header] if found.header.cells else [])))  # It says why not.
    columns = LogColumns(source, found.header, totals=True)
    return Stream(columns, partial(_of_batches, chain([first], batches), found.cells))


def of_pgn(source: Source, texts: Iterator[str]) -> Stream:
    games = chain.from_iterable(pgn_records(source, text, line) for text, line in _cut_again(texts, _end_of_games))
    batches = _batches(games)
    first = next(batches, [])
    others = [tag for (tag,) in keys_of(game for _, game in first) if tag not in _PGN_TAGS]
    tags = [*_PGN_TAGS, *others]

    def cells(games: Sequence[Record], place: int) -> list[str]:
        return [game.get(tags[place], "") for game in games]

    columns = LogColumns(source, _PGN_HEADER, totals=True)
    return Stream(columns, partial(_of_batches, chain([first], batches), cells), others)


def _of_batches(
    batches: Iterable[list[tuple[int, Item]]], cells: Callable[[Sequence[Item], int], list[str]], places: Sequence[int]
) -> Iterator[Block]:
    """Each item comes with its number, and `cells` gives one column of a batch."""
    for batch in filter(None, batches):
        numbers, items = zip(*batch, strict=True)
        yield Block(numbers, [cells(items, place) for place in places])


def of_python_rows(source: Source, rows: Iterable[Any], cluster: str | None) -> Stream:
    """Each is `(a, b, result)`, or a mapping such as a line of JSON gives."""
    rows = iter(rows)
    first = [*islice(rows, 1)]
    by_key = bool(first) and isinstance(first[0], Mapping)

    def checked() -> Iterator[tuple[int, Any]]:
        for number, row in enumerate(chain(first, rows), 1):
            whole = not isinstance(row, str | bytes | Mapping | set) and hasattr(row, "__len__") and len(row) == 3
            if not (isinstance(row, Mapping) if by_key else whole):
                raise source.refusal("Give every row as (a, b, result), or every row as a mapping.", number)
            yield number, row

    def blocks(places: Sequence[int]) -> Iterator[Block]:
        for batch in _batches(checked()):
            numbers, found = zip(*batch, strict=True)
            refuse_teams(source, [*found[0]][:2], numbers[0])
            columns = [*zip(*found, strict=True)]
            yield Block(numbers, [[v if type(v) is str else as_cell(v) for v in columns[place]] for place in places])

    if by_key:
        return _of_records(source, checked(), cluster)
    return Stream(LogColumns(source, _PLAIN, totals=True), blocks)


def of_table(table: FileTable, place: int | None, columns: LogColumns, rest: Iterator[str]) -> Stream:
    """The table holds the first of the text, with any header in that `place`."""
    header = columns.header
    table.leave_out_above(place or 0)

    def blocks(places: Sequence[int]) -> Iterator[Block]:
        yield from _of_rows(table if place is None else table.below(place), places)
        last = table.continued(header, table.text or "", 0)[1]
        for text in rest:
            if cells := _even_columns(text, table.delimiter, len(header.cells), places):
                yield Block(range(last + 1, last + 1 + len(cells[0])), cells)
                last += len(cells[0])
            else:
                rows, last = table.continued(header, text, last)
                yield from _of_rows(rows, places)

    return Stream(columns, blocks)


def _even_columns(text: str, delimiter: str | None, width: int, places: Sequence[int]) -> list[list[str]] | None:
    """The quick way, for text in which every row is as wide as the header and none needs a second look."""
    if delimiter is None or not text.endswith("\n"):
        return None
    if '"' not in text:
        # Each line end becomes a cell, and so shows whether the rows are even.
        cells, lines = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter), text.count("\n")
        cells.pop()  # the empty one after the last line end
        even = len(cells) == lines * (width + 1) and cells[width :: width + 1].count("\n") == lines
        return [cells[place :: width + 1] for place in places] if even else None
    with suppress(csv.Error):
        records = [*csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)]
        if {*map(len, records)} == {width}:
            columns = [[record[place] for record in records] for place in places]
            return None if '="' in text and any('="' in "".join(column) for column in columns) else columns
    return None


def _of_rows(rows: Iterable[Row], places: Sequence[int]) -> Iterator[Block]:
    for batch in _batches(rows):
        yield Block([row.number for row in batch], [[row.cell(place) for row in batch] for place in places])


def of_archive(source: Source, archive: Archive) -> Stream:
    names = [guard(player.name) for player in archive.players]
    rows = (
        Row(match.row, (names[match.a], names[match.b], _as_cell(match.result), match.cluster or ""))
        for match in archive.matches
    )
    return Stream(LogColumns(source, _PLAIN, totals=True), partial(_of_rows, rows), clusters_at=len(_PLAIN.cells))


def _as_cell(result: Result | None) -> str:
    """With the dashes of our own export, so that no score is taken for a date."""
    if result is None:
        return ""
    return result.spelled.replace("-", "–") if result.games else result.spelled


def _batches(items: Iterable[Item], size: int = _ROWS_A_BLOCK) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := [*islice(rest, size)]:
        yield batch


def joined(source: Source, texts: Iterable[str]) -> str:
    whole = io.StringIO()
    for text in texts:
        whole.write(text)
        if whole.tell() > MAX_FILE_BYTES:
            raise too_large(source, "Save it as JSON Lines, or as CSV with the columns a, b and result.")
    return whole.getvalue()


def _cut_again(texts: Iterable[str], end_of: Callable[[str], int]) -> Iterator[tuple[str, int]]:
    """`end_of` says how much of a text can be read without what follows. Each piece comes with its first line."""
    waiting, line = "", 1
    for text in texts:
        waiting += text
        if end := end_of(waiting):
            yield waiting[:end], line
            line += waiting.count("\n", 0, end)
            waiting = waiting[end:]
    yield waiting, line


def _end_of_lines(source: Source, text: str) -> int:
    """A record may be longer than a piece."""
    if text.endswith("\n"):
        return len(text)
    if len(text) > MAX_FILE_BYTES:
        raise source.refusal(f"One of its lines is larger than {MAX_FILE_BYTES >> 20} MB. Leave out the long texts.")
    return 0


def _end_of_games(text: str) -> int:
    end = text.rfind('\n[Event "') + 1 or text.rfind("\n\n[") + 1
    return len(text) if not end and len(text) > MAX_LINE_LENGTH else end


def whole_rows(texts: Iterable[str]) -> Iterator[str]:
    """Cut again, at line ends that are not within quotes."""
    waiting = ""
    for text in texts:
        end, is_open = len(waiting), waiting.count('"') % 2
        while is_open and end:
            start = waiting.rfind("\n", 0, waiting.rfind('"', 0, end)) + 1
            end, is_open = start, (is_open + waiting.count('"', start, end)) % 2
        if len(waiting) - end > MAX_LINE_LENGTH:  # a stray quote
            end = len(waiting)
        if end:
            yield waiting[:end]
        waiting = waiting[end:] + text
    yield waiting
