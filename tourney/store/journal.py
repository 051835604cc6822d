"""Every write goes through the journal, which keeps the rows before and after.

Entries are only ever appended. Each names the entries that the next undo and the next redo would
reverse, so the two stacks are linked lists and neither needs a search.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from tourney.domain.errors import EventFileError
from tourney.store.database import EventFile
from tourney.store.schema import KEYS

Row = dict[str, Any]
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Edit(NamedTuple):
    """An insert has no `before` and a delete no `after`. An update holds the changed columns alone."""

    table: str
    key: Any
    before: Row | None
    after: Row | None


class JournalEntry(NamedTuple):
    id: int
    at: datetime
    who: str
    kind: str
    summary: str
    next_undo: int | None
    next_redo: int | None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


@lru_cache(256)
def _insertion(table: str, *columns: str) -> str:
    return f"INSERT INTO {table} ({', '.join(map(_quoted, columns))}) VALUES ({', '.join('?' * len(columns))})"


class Journal:
    def __init__(self, file: EventFile) -> None:
        self._file = file
        self.edits: list[Edit] = []

    def insert(self, table: str, /, **row: Any) -> int:
        row = {column: value for column, value in row.items() if value is not None}
        cursor = self._file.execute(_insertion(table, *row), [*row.values()])
        assert cursor.lastrowid is not None
        self.edits.append(Edit(table, row.setdefault(KEYS[table], cursor.lastrowid), None, row))
        return cursor.lastrowid

    def update(self, table: str, key: Any, /, **values: Any) -> None:
        row = self._row(table, key)
        if row is None:
            raise self._file.damaged(f"row {key} of {table} is missing")
        if missing := values.keys() - row.keys():
            raise self._file.damaged(f"the column {min(missing)} of {table} is missing")
        after = {column: value for column, value in values.items() if row[column] != value}
        if after:
            assignments = ", ".join(f"{_quoted(column)} = ?" for column in after)
            sql = f"UPDATE {table} SET {assignments} WHERE {KEYS[table]} = ?"
            self._file.execute(sql, [*after.values(), key])
            self.edits.append(Edit(table, key, {column: row[column] for column in after}, after))

    def put(self, table: str, key: Any, /, **values: Any) -> None:
        if self._row(table, key) is None:
            self.insert(table, **{KEYS[table]: key}, **values)
        else:
            self.update(table, key, **values)

    def delete(self, table: str, key: Any) -> None:
        if (row := self._row(table, key)) is not None:
            self._file.execute(f"DELETE FROM {table} WHERE {KEYS[table]} = ?", [key])
            self.edits.append(Edit(table, key, row, None))

    def note_seen_draw(self, round_: int, draw: str) -> None:
        """Not among the edits, because no undo can make a draw unseen."""
        self._file.execute("INSERT OR IGNORE INTO seen_draws VALUES (?, ?)", [round_, draw])

    def append(self, kind: str, summary: str, who: str, reverses: JournalEntry | None = None) -> JournalEntry:
        """Close the action that made `edits`."""
        entry_id, at = self.last_id() + 1, now()
        under = None if reverses is None else self.entry(reverses.id - 1)
        next_undo: int | None = None
        next_redo: int | None = None
        if kind == "do":
            next_undo = entry_id
        elif kind == "undo":
            next_undo, next_redo = under and under.next_undo, entry_id
        elif kind == "redo":
            next_undo, next_redo = entry_id, under and under.next_redo
        # The creation cannot be undone, so an imported event need not be stored twice.
        changes = _as_json([] if kind == "create" else self.edits)
        self._file.execute(
            "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [entry_id, at, who, kind, summary, changes, next_undo, next_redo],
        )
        return JournalEntry(entry_id, self._file.moment(at), who, kind, summary, next_undo, next_redo)

    def reverse(self, entry: JournalEntry) -> None:
        try:
            for table, key, before, after in reversed(self._edits_of(entry.id)):
                if before is None:
                    self.delete(table, key)
                elif after is None:
                    self.insert(table, **before)
                else:
                    self.update(table, key, **before)
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise self._unreadable(entry.id) from error

    def in_force(self) -> Iterator[list[Edit]]:
        """The edits of each action that has not been undone, newest first, beginning with the running one."""
        yield self.edits
        under = self.entry(self.last_id())
        while under is not None and under.next_undo is not None:
            yield self._edits_of(under.next_undo)
            under = self.entry(under.next_undo - 1)

    def last_id(self) -> int:
        return self._file.value("SELECT max(id) FROM journal") or 0

    def last(self) -> JournalEntry:
        if (entry := self.entry(self.last_id())) is None:
            raise self._file.damaged("its history is empty")
        return entry

    def entry(self, entry_id: int | None) -> JournalEntry | None:
        return next(iter(self._entries("WHERE id = ?", entry_id)), None)

    def latest(self, limit: int | None) -> list[JournalEntry]:
        """Newest first."""
        return self._entries("ORDER BY id DESC LIMIT ?", -1 if limit is None else limit)

    def unreadable(self) -> list[int]:
        return [id_ for (id_,) in self._file.execute("SELECT id FROM journal WHERE NOT json_valid(changes)")]

    def _edits_of(self, entry_id: int) -> list[Edit]:
        try:
            changes = json.loads(self._file.value("SELECT changes FROM journal WHERE id = ?", [entry_id]))
            edits = [*map(Edit._make, changes)]
            if all(edit.table in KEYS and isinstance(edit.after, dict | None) for edit in edits):
                return edits
        except (ValueError, TypeError) as error:
            raise self._unreadable(entry_id) from error
        raise self._unreadable(entry_id)

    def _unreadable(self, entry_id: int) -> EventFileError:
        return self._file.damaged(f"entry {entry_id} of its history is unreadable")

    def _entries(self, rest: str, parameter: object) -> list[JournalEntry]:
        rows = self._file.execute(f"SELECT {', '.join(JournalEntry._fields)} FROM journal {rest}", [parameter])
        return [JournalEntry(entry_id, self._file.moment(at), *others) for entry_id, at, *others in rows]

    def _row(self, table: str, key: Any) -> Row | None:
        cursor = self._file.execute(f"SELECT * FROM {table} WHERE {KEYS[table]} = ?", [key])
        row = cursor.fetchone()
        return row and {column[0]: value for column, value in zip(cursor.description, row, strict=True)}
