"""A log of any kind and length as its header and blocks of its columns. Only one block is in memory at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tourney.domain.archive import Archive
from tourney.domain.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH
from tourney.domain.result import Result
from tourney.files.cells import guard
from tourney.files.read.chess import is_pgn, is_trf, pgn_records
from tourney.files.read.log_columns import LogColumns
from tourney.files.read.log_groups import refuse_teams
from tourney.files.read.match_log import log_header
from tourney.files.read.records import (
    Key,
    Record,
    as_cell,
    cell_readers,
    column_of,
    header_of,
    is_list,
    is_records,
    json_records,
    keys_of,
    refuse_lists_of_names,
)
from tourney.files.read.results import as_archive, chart_header, results_table
from tourney.files.read.source import PathLike, Source, in_pieces, too_large
from tourney.files.read.tables import FileTable, Row

_ROWS_A_BLOCK = 4096
_PLAIN = Row(1, ("a", "b", "result"))
_PGN_TAGS = {"white": "white", "black": "black", "whitefideid": "white id", "blackfideid": "black id"}
Item = TypeVar("Item")


class Block(NamedTuple):
    numbers: Sequence[int]  # of its rows
    columns: Sequence[Sequence[str]]  # with any space around the cells


class Stream(NamedTuple):
    header: Row
    blocks: Callable[[Sequence[int]], Iterator[Block]]  # of the columns in these places; it can be called once
    others: Sequence[str] = ()  # further columns, after the header's, which say nothing of the game
    clusters_at: int | None = None  # the column that holds them, where they have been chosen and reported already


def stream_file(source: Source, path: PathLike, encoding: str | None, cluster: str | None) -> Stream:
    pieces, extension = in_pieces(source, path, encoding), Path(path).suffix.lower()
    start = next(pieces)
    rest: Iterator[str] = map(str, pieces)
    if isinstance(start, bytes):
        return _of_table(results_table(source, start), start, iter(()), cluster)
    texts: Iterator[str] = chain([start], rest)
    if is_records(start, extension):
        texts = iter([_joined(source, texts)]) if is_list(start) else _whole_lines(source, texts)
        return _of_records(
            source, chain.from_iterable(json_records(source, *each) for each in _with_lines(texts)), cluster
        )
    if is_trf(start, extension):
        return _of_archive(as_archive(source, _joined(source, texts), extension, cluster=cluster))
    if is_pgn(start, extension):
        games = _with_lines(_whole_games(texts))
        return _of_games(chain.from_iterable(pgn_records(source, *each) for each in games))
    texts = _whole_rows(texts)
    start = next(texts, "")
    return _of_table(results_table(source, start), start, texts, cluster)


def stream_rows(source: Source, rows: Iterable[Any], cluster: str | None) -> Stream:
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

    return _of_records(source, checked(), cluster) if by_key else Stream(_PLAIN, blocks)


def _of_table(table: FileTable, start: str | bytes, rest: Iterator[str], cluster: str | None) -> Stream:
    source = table.source

    def as_a_whole() -> Stream:
        found = start if isinstance(start, bytes) else _joined(source, chain([start], rest))
        return _of_archive(as_archive(source, found, "", cluster=cluster))

    if chart_header(table) is not None:
        return as_a_whole()
    place, header = log_header(table)
    if LogColumns(source, header, totals=True).sides[1] == "opponent":  # Each row may have its other half further on.
        return as_a_whole()
    table.leave_out_above(place or 0)

    def blocks(places: Sequence[int]) -> Iterator[Block]:
        yield from _of_rows(table if place is None else table.below(place), places)
        last = table.continued(header, table.text or "", 0)[1]
        for text in rest:
            if columns := _even_columns(text, table.delimiter, len(header.cells), places):
                yield Block(range(last + 1, last + 1 + len(columns[0])), columns)
                last += len(columns[0])
            else:
                rows, last = table.continued(header, text, last)
                yield from _of_rows(rows, places)

    return Stream(header, blocks)


def _even_columns(text: str, delimiter: str | None, width: int, places: Sequence[int]) -> list[list[str]] | None:
    """The quick way, for text in which every row is as wide as the header and none needs a second look."""
    if delimiter is None or not text.endswith("\n"):
        return None
    if '"' not in text:
        # Each line end becomes a cell, and so shows whether the rows are even.
        cells, lines = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)[:-1], text.count("\n")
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


def _of_records(source: Source, records: Iterator[tuple[int, Record]], cluster: str | None) -> Stream:
    batches = _batches(records, 1024)  # A record may hold whole conversations.
    first = next(batches, [])
    keys = keys_of(record for _, record in first)
    refuse_lists_of_names(source, keys, first)
    return Stream(header_of(keys), partial(_by_key, chain([first], batches), keys, cluster))


def _of_games(games: Iterator[tuple[int, Record]]) -> Stream:
    batches = _batches(games)
    first = next(batches, [])
    labels = _PGN_TAGS | {"result": "result"}
    others = [tag for (tag,) in keys_of(tags for _, tags in first) if tag not in labels]
    keys = [(tag,) for tag in (*labels, *others)]
    return Stream(Row(1, (*labels.values(),)), partial(_by_key, chain([first], batches), keys, None), others)


def _by_key(
    batches: Iterable[list[tuple[int, Record]]], keys: Sequence[Key], cluster: str | None, places: Sequence[int]
) -> Iterator[Block]:
    readers = cell_readers(keys, cluster)
    for batch in filter(None, batches):
        numbers, records = zip(*batch, strict=True)
        yield Block(numbers, [column_of(records, keys[place], readers[place]) for place in places])


def _of_archive(archive: Archive) -> Stream:
    names = [guard(player.name) for player in archive.players]
    rows = (
        Row(
            match.row,
            (names[match.a], names[match.b], _as_cell(match.result), match.cluster or ""),
        )
        for match in archive.matches
    )
    return Stream(_PLAIN, partial(_of_rows, rows), clusters_at=len(_PLAIN.cells))


def _as_cell(result: Result | None) -> str:
    """With the dashes of our own export, so that no score is taken for a date."""
    if result is None:
        return ""
    return result.spelled.replace("-", "–") if result.games else result.spelled


def _batches(items: Iterable[Item], size: int = _ROWS_A_BLOCK) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := [*islice(rest, size)]:
        yield batch


def _joined(source: Source, texts: Iterable[str]) -> str:
    whole = io.StringIO()
    for text in texts:
        whole.write(text)
        if whole.tell() > MAX_FILE_BYTES:
            raise too_large(source, "Save it as JSON Lines, or as CSV with the columns a, b and result.")
    return whole.getvalue()


def _with_lines(texts: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each with the line that it starts on."""
    line = 1
    for text in texts:
        yield text, line
        line += text.count("\n")


def _whole_lines(source: Source, texts: Iterable[str]) -> Iterator[str]:
    """A record may be longer than a piece."""
    waiting = ""
    for text in texts:
        waiting += text
        if waiting.endswith("\n"):
            yield waiting
            waiting = ""
        elif len(waiting) > MAX_FILE_BYTES:
            raise source.refusal(
                f"One of its lines is larger than {MAX_FILE_BYTES >> 20} MB. Leave out the long texts."
            )
    yield waiting


def _whole_rows(texts: Iterable[str]) -> Iterator[str]:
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


def _whole_games(texts: Iterable[str]) -> Iterator[str]:
    waiting = ""
    for text in texts:
        waiting += text
        end = waiting.rfind('\n[Event "') + 1 or waiting.rfind("\n\n[") + 1
        if end := len(waiting) if not end and len(waiting) > MAX_LINE_LENGTH else end:
            yield waiting[:end]
            waiting = waiting[end:]
    yield waiting
