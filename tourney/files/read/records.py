"""JSON Lines, or a JSON list of objects, as a table with a column for each key."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from tourney.domain.limits import MAX_TABLE_ROWS
from tourney.files.read.log_clusters import column_of_clusters
from tourney.files.read.log_columns import header_score, name_columns
from tourney.files.read.log_groups import refuse_teams, sign_of_groups
from tourney.files.read.source import RECORDS, Source
from tourney.files.read.tables import MOST_COLUMNS, FileTable, Row

Record = Mapping[Any, Any]
Key = tuple[Any, ...]  # the way down through nested objects
CellReader = Callable[[object], str]
LINES_EXTENSIONS = (".jsonl", ".ndjson")
_SAMPLED = 2000  # records, for their keys
_DEEPEST = 3
_DECODER = json.JSONDecoder(strict=False)


def records_table(source: Source, text: str, cluster: str | None = None) -> FileTable:
    if is_list(text):
        found = partial(iter, [*json_records(source, text)])
    elif text.count("\n") > MAX_TABLE_ROWS:
        raise source.refusal(f"There are more than {MAX_TABLE_ROWS:,} lines. Keep only this event's rows.")
    else:
        found = partial(json_records, source, text)
    keys = keys_of(record for _, record in found())
    refuse_lists_of_names(source, keys, found())
    readers = [*zip(keys, cell_readers(keys, cluster), strict=True)]

    def rows() -> Iterator[Row]:
        yield from [header_of(keys)] * bool(keys)
        for number, record in found():
            yield Row(number, tuple(read(_inner(record, key)).strip() for key, read in readers))

    return FileTable(source, rows)


def starts_a_log(start: bytes) -> bool:
    """Whether JSON begins with an object that names two sides."""
    try:
        first, _ = _DECODER.raw_decode(start.decode(json.detect_encoding(start), "replace").lstrip("[ \t\r\n"))
    except (ValueError, RecursionError):
        return False
    labels = header_of(keys_of([first])).cells if isinstance(first, dict) else ()
    return header_score(labels) > 0 or sign_of_groups(labels) is not None


def refuse_lists_of_names(source: Source, keys: Sequence[Key], records: Iterable[tuple[int, Record]]) -> None:
    """Among the first records. Further on, such a side has no name, and that is reported."""
    sides = [keys[place] for place in name_columns(header_of(keys).cells)]
    for number, record in islice(records, _SAMPLED):
        refuse_teams(source, [_inner(record, key) for key in sides] if sides else [record.get("players")], number)


def is_records(text: str, extension: str) -> bool:
    return extension in LINES_EXTENSIONS or RECORDS.match(text) is not None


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


def header_of(keys: Sequence[Key]) -> Row:
    return Row(1, tuple(".".join(map(str, key)) for key in keys))


def cell_readers(keys: Sequence[Key], cluster: str | None) -> list[CellReader]:
    """A prompt may be a list of messages, and still tells which records share it."""
    place = column_of_clusters(header_of(keys).cells, cluster)
    return [_as_whole_cell if each == place else as_cell for each in range(len(keys))]


def _as_whole_cell(value: object) -> str:
    if isinstance(value, list | dict) and value:
        return json.dumps(value, default=str, skipkeys=True)
    return as_cell(value)


def column_of(records: Sequence[Record], key: Key, read: CellReader) -> list[str]:
    values = [record.get(key[0]) for record in records] if len(key) == 1 else [_inner(r, key) for r in records]
    return [value if type(value) is str else read(value) for value in values]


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
