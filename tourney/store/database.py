"""Opening an event file, transactions, and SQLite's errors in plain words."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from tourney.domain.errors import DamagedFileError, EventFileError
from tourney.store import schema

_BUSY_SECONDS = 15
# Reading every page takes about 5 ms a megabyte. Past this size, that is left to `tourney check`.
_VERIFIED_ON_OPEN_BYTES = 32 * 1024 * 1024


class EventFile:
    """A connection to one event. The caller lets one thread use it at a time."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self.path = path
        self.label = "the event" if path is None else str(path)
        self._connection = connection
        with self._plain_errors():
            self.db = Database(connection, execute_plugins=False)
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA trusted_schema = OFF")
            # A commit survives a power cut, and between commits the one file is the whole event.
            connection.execute("PRAGMA synchronous = EXTRA")

    @classmethod
    def in_memory(cls) -> "EventFile":
        file = cls(_connect(":memory:"), None)
        with file.writing():
            schema.migrate(file.db, 0)
        return file

    @classmethod
    def open(cls, path: Path, thorough: bool = False) -> "EventFile":
        try:
            if path.is_dir():
                raise EventFileError(f"{path} is a folder. Name an event file.")
            if not path.is_file():
                raise DamagedFileError(f"There is no file {path}. Check the name, or create it with tourney new.")
            connection = _connect(f"{path.absolute().as_uri()}?mode=rw")
        except (OSError, sqlite3.Error) as error:
            raise EventFileError(f"{path} cannot be opened ({error}). Check its permissions.") from error
        try:
            file = cls(connection, path)
            file._admit(thorough or path.stat().st_size <= _VERIFIED_ON_OPEN_BYTES)
        except BaseException:
            connection.close()
            raise
        return file

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return None if row is None else row[0]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent view of the file."""
        with self._plain_errors():
            if self._connection.in_transaction:
                yield
                return
            self.execute("BEGIN")
            try:
                yield
            finally:
                self._connection.rollback()

    @contextmanager
    def writing(self, keep: bool = True) -> Iterator[None]:
        """All or nothing, and on disk when the outermost one ends. With `keep` false, always nothing."""
        with self._plain_errors():
            nested = self._connection.in_transaction
            # IMMEDIATE waits for another writer; a deferred transaction would fail at its first write.
            self.execute("SAVEPOINT action" if nested else "BEGIN IMMEDIATE")
            kept = False
            try:
                yield
                if keep:
                    self.execute("RELEASE action" if nested else "COMMIT")
                    kept = True
            finally:
                if not kept and nested and self._connection.in_transaction:
                    self.execute("ROLLBACK TO action")
                    self.execute("RELEASE action")
                elif not kept:
                    self._connection.rollback()

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def outside_version(self) -> int:
        """Changes whenever another connection has committed."""
        return int(self.value("PRAGMA data_version"))

    def faults(self, thorough: bool = False) -> list[str]:
        """What SQLite finds wrong with the file's structure."""
        pragma = "integrity_check" if thorough else "quick_check"
        found = [" ".join(text.split()) for (text,) in self.execute(f"PRAGMA {pragma}(5)") if text != "ok"]
        orphans = [] if found else self.execute("PRAGMA foreign_key_check").fetchmany(5)
        return found or [f"row {row} of {table} refers to missing {parent}" for table, row, parent, _ in orphans]

    def copy_to(self, path: Path) -> None:
        """Write the whole event to a file that does not exist yet."""
        try:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        except FileExistsError:
            raise EventFileError(f"{path} already exists. Open it, or choose another name.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise EventFileError(f"{path} cannot be created ({cause}). Choose another place.") from error
        try:
            with self._plain_errors(), closing(_connect(path.absolute().as_uri())) as copy:
                copy.execute("PRAGMA synchronous = EXTRA")
                self._connection.backup(copy)
        except BaseException:
            path.unlink(missing_ok=True)
            raise

    def overwrite(self, other: "EventFile") -> None:
        """Replace the other's contents under its lock, so that programs which have it open notice."""
        with other.writing(keep=False):
            pass  # Fails in plain words if the file is locked; a backup would wait for ever.
        with other._plain_errors():
            self._connection.backup(other._connection)

    def damaged(self, cause: object) -> EventFileError:
        return DamagedFileError(
            f"{self.label} is damaged ({cause}). Bring back its latest backup with tourney restore."
        )

    def close(self) -> None:
        self._connection.close()

    def _admit(self, thorough: bool) -> None:
        with self.reading():
            if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
                raise self._foreign()
            version = self.value("PRAGMA user_version")
            if version > schema.VERSION:
                raise EventFileError(
                    f"{self.label} was saved by a newer tourney (file version {version}; this one reads up "
                    f"to {schema.VERSION}). Upgrade tourney to open it."
                )
            if thorough and (faults := self.faults()):
                raise self.damaged(faults[0])
        if version < schema.VERSION:
            with self.writing():
                schema.migrate(self.db, self.value("PRAGMA user_version"))
        with self.reading():
            if missing := {*schema.KEYS, "journal"} - set(self.db.table_names()):
                raise self.damaged(f"its {min(missing)} table is missing")

    def _foreign(self) -> EventFileError:
        return DamagedFileError(
            f"{self.label} is not a tourney event file. Check the name. Results from elsewhere come in "
            "with tourney import; if this was an event, tourney restore brings back its latest backup."
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def _explain(self, error: sqlite3.Error) -> EventFileError:
        code = getattr(error, "sqlite_errorcode", 0)
        if "closed database" in str(error):
            return EventFileError("This event has been closed. Open it again.")
        if code == sqlite3.SQLITE_READONLY_DBMOVED:
            cause = "was moved, replaced or deleted while open. Open it again"
        elif code & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            cause = "is locked by another program. Close that program and try again"
        elif code & 0xFF in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            cause = "or its folder is read-only. Allow writing, or copy the file somewhere else"
        elif code & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            cause = "is on a disk that is full or failing. Free some space and try again"
        elif code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        else:
            return self.damaged(error)
        return EventFileError(f"Nothing was saved: {self.label} {cause}.")


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
