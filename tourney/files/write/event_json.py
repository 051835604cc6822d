"""The whole event as JSON: its tables, a row to a line."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_LINE_LENGTH
from tourney.event.creation import Tables
from tourney.files.read.file_types import LINES_EXTENSIONS
from tourney.files.read.records import starts_a_log
from tourney.files.read.source import PathLike, Source, decode, load, quoted
from tourney.store import schema

_KIND = "tourney event"
_PARTS = (*schema.KEYS, schema.CONTENTS)
_START_OF_JSON = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(\[\s*)?\{\s*"')
_AGAIN = "Export the event again, or undo what was changed in the file."


def event_text(tables: Tables) -> str:
    settings = {row["name"]: json.loads(row["value"]) for row in tables["settings"]}
    return indented({"kind": _KIND, "version": schema.VERSION, **tables, "settings": settings})


def indented(data: object) -> str:
    """JSON with each row of a list on a line of its own, which stays readable at a third of the size."""
    return _indented(data, "") + "\n"


def _indented(data: object, margin: str) -> str:
    inner = margin + "  "
    if data and isinstance(data, dict):
        members = (f"{inner}{_line(key)}: {_indented(value, inner)}" for key, value in data.items())
        return "{\n" + ",\n".join(members) + f"\n{margin}}}"
    if data and isinstance(data, list):
        return "[\n" + ",\n".join(inner + _line(row) for row in data) + f"\n{margin}]"
    return _line(data)


_line = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def is_json(path: PathLike) -> bool:
    """And no log of games, so that it is meant for a whole event."""
    try:
        extension = Path(path).suffix.lower()
        if extension in LINES_EXTENSIONS or not Path(path).is_file():  # A pipe can be read only once.
            return extension == ".json"
        with Path(path).open("rb") as file:
            start = file.read(MAX_LINE_LENGTH)
        looks_so = extension == ".json" or _START_OF_JSON.match(start[:256].replace(b"\x00", b"")) is not None
        return looks_so and not starts_a_log(start)
    except (OSError, ValueError):
        return False  # Whoever reads it next says why that fails.


def read_event(path: PathLike, encoding: str | None = None) -> tuple[Source, Tables]:
    """The tables in their stored shape. Whether they make an event is for `creation.from_tables` to say."""
    source, data = load(path)
    source.unit = "line"
    document = _parsed(source, data if encoding is None else decode(source, data, encoding))
    if not isinstance(document, dict) or document.pop("kind", None) != _KIND:
        raise source.refusal(
            "This JSON is not a whole event as tourney exports it. Export the event to .json without --what, "
            "or bring the results as CSV, XLSX, TRF or PGN."
        )
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise altered(source, "Its version is missing, or is not a whole number from 1 up.")
    if version > schema.VERSION:
        raise source.refusal(
            f"It was exported by a newer tourney (version {version}; this one reads up to {schema.VERSION}). "
            "Upgrade tourney to import it."
        )
    if unknown := [name for name in document if name not in _PARTS]:
        raise altered(source, f"An event has no part called {quoted(unknown[0])}.")
    settings = document.get("settings")
    if not isinstance(settings, dict) or any(isinstance(value, dict) for value in settings.values()):
        raise altered(source, "Its settings are missing, or are not names with plain values.")
    document["settings"] = [
        {"name": name, "value": json.dumps(value, ensure_ascii=False)} for name, value in settings.items()
    ]
    tables = {table: document.get(table, []) for table in _PARTS}
    for table, rows in tables.items():
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise altered(source, f"The part called {table} is not a list of rows.")
    return source, tables


def altered(source: Source, cause: str, line: int | None = None) -> InputFileError:
    return source.refusal(f"{cause} {_AGAIN}", line)


def _number(text: str) -> float:
    """JSON has one kind of number, and some programs write 3 as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _parsed(source: Source, data: bytes | str) -> Any:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            twice = Counter(name for name, _ in pairs).most_common(1)[0][0]
            raise altered(source, f"{quoted(twice)} is given twice in one place.")
        return found

    cut_short = source.refusal("It stops short, as after a copy that did not finish. Copy or export it again.")
    try:
        return json.loads(data, object_pairs_hook=members, parse_float=_number)
    except json.JSONDecodeError as error:
        text = error.doc.strip()
        if not text:
            raise source.refusal("It is empty. Export the event again.") from None
        if text.startswith("{") and text.count("{") > text.count("}") and "\n" not in error.doc[error.pos :].strip():
            raise cut_short from None
        cause = f"This is not valid JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})."
        raise altered(source, cause, error.lineno) from None
    except UnicodeDecodeError as error:
        if error.end >= len(error.object):
            raise cut_short from None
        raise source.refusal("It is not UTF-8 text. Save it as UTF-8, or export the event again.") from None
    except RecursionError:
        raise altered(source, "It is nested far deeper than an event is.") from None
    except ValueError:
        raise altered(source, "It holds a number with thousands of digits.") from None
