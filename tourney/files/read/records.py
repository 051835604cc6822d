"""JSON Lines, or a JSON list of objects, as a table with a column for each key."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, starmap
from typing import Any

from tourney.domain.limits import MAX_TABLE_ROWS
from tourney.files.read.log_clusters import column_of_clusters
from tourney.files.read.log_columns import header_score, name_columns
from tourney.files.read.log_groups import refuse_teams, sign_of_groups
from tourney.files.read.source import Source
from tourney.files.read.tables import MOST_COLUMNS, FileTable, Row

Record = Mapping[Any, Any]
Key = tuple[Any, ...]  # the way down through nested objects
_SAMPLED = 2000  # records, for their keys
_DEEPEST = 3
_DECODER = json.JSONDecoder(strict=False)


class RecordColumns:
    """The keys that a log's first records have. Each record comes with its number."""

    def __init__(self, source: Source, records: Iterable[tuple[int, Record]], cluster: str | None) -> None:
        first = [*islice(records, _SAMPLED)]
        self._keys = keys_of(record for _, record in first)
        self.header = _header_of(self._keys)
        self._clusters_at = column_of_clusters(self.header.cells, cluster)
        # Further on, a side that is a list of names has no name, and that is reported.
        sides = [self._keys[place] for place in name_columns(self.header.cells)]
        for number, record in first:
            refuse_teams(source, [_inner(record, key) for key in sides] if sides else [record.get("players")], number)

    def cells(self, records: Sequence[Record], place: int) -> list[str]:
        """Of one column."""
        key = self._keys[place]
        values = [record.get(key[0]) for record in records] if len(key) == 1 else [_inner(r, key) for r in records]
        return [value if type(value) is str else self._cell(value, place) for value in values]

    def row(self, number: int, record: Record) -> Row:
        return Row(number, tuple(self._cell(_inner(record, key), at).strip() for at, key in enumerate(self._keys)))

    def _cell(self, value: object, place: int) -> str:
        """A prompt may be a list of messages, and still tells which records share it."""
        if place == self._clusters_at and isinstance(value, list | dict) and value:
            return json.dumps(value, default=str, skipkeys=True)
        return as_cell(value)


def records_table(source: Source, text: str, cluster: str | None = None) -> FileTable:
    if is_list(text):
        found = partial(iter, [*json_records(source, text)])
    elif text.count("\n") > MAX_TABLE_ROWS:
        raise source.refusal(f"There are more than {MAX_TABLE_ROWS:,} lines. Keep only this event's rows.")
    else:
        found = partial(json_records, source, text)
    columns = RecordColumns(source, found(), cluster)

    def rows() -> Iterator[Row]:
        if columns.header.cells:
            yield columns.header
        yield from starmap(columns.row, found())

    return FileTable(source, rows)


def starts_a_log(start: bytes) -> bool:
    """Whether JSON begins with an object that names two sides."""
    try:
        first, _ = _DECODER.raw_decode(start.decode(json.detect_encoding(start), "replace").lstrip("[ \t\r\n"))
    except (ValueError, RecursionError):
        return False
    labels = _header_of(keys_of([first])).cells if isinstance(first, dict) else ()
    return header_score(labels) > 0 or sign_of_groups(labels) is not None


def is_list(text: str) -> bool:
    return text[:1000].lstrip().startswith("[")


def json_records(source: Source, text: str, first_line: int = 1) -> Iterator[tuple[int, Record]]:
    """Each with its line, or with its place in a list."""
    listed = first_line == 1 and is_list(text)
    source.unit = "record" if listed else "line"
    lines = ((number, line) for number, line in enumerate(io.StringIO(text), first_line) if line.strip())
    parsed = ((number, _parsed(source, line, number)) for number, line in lines)
    for number, record in enumerate(_parsed(source, text, None), 1) if listed else parsed:
        if not isinstance(record, dict):
            raise source.refusal('It is not an object such as {"a": "Ada", "b": "Bram", "result": "1-0"}.', number)
        yield number, record


def _parsed(source: Source, text: str, line: int | None) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        place = f" on line {error.lineno}" if line is None and isinstance(error, json.JSONDecodeError) else ""
        raise source.refusal(
            f"This is not valid JSON{place}. A log has one whole object a line, or is one list of objects.", line
        ) from None


def keys_of(records: Iterable[Record]) -> list[Key]:
    found: dict[Key, None] = {}
    for record in islice(records, _SAMPLED):
        found |= dict.fromkeys(islice(_keys(record, ()), MOST_COLUMNS))
    return [*found][:MOST_COLUMNS]


def _keys(record: Record, above: Key) -> Iterator[Key]:
    for key, value in record.items():
        if isinstance(value, dict) and len(above) < _DEEPEST:
            yield from _keys(value, (*above, key))
        else:
            yield (*above, key)


def _header_of(keys: Sequence[Key]) -> Row:
    return Row(1, tuple(".".join(map(str, key)) for key in keys))


def _inner(value: Any, key: Key) -> object:
    for part in key:
        value = value.get(part) if isinstance(value, Mapping) else None
    return value


def as_cell(value: object) -> str:
    """What is missing is empty, and so is whatever no cell could hold."""
    if isinstance(value, list) and [*map(type, value[:3])] == [int, int]:
        return "{}–{}".format(*value)  # a score
    if value is None or isinstance(value, list | dict) or (isinstance(value, float) and value != value):
        return ""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
