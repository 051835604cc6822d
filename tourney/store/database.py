"""Opening an event file, transactions, and SQLite's errors in plain words."""

import atexit
import os
import re
import sqlite3
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tourney.domain.errors import DamagedFileError, EventFileError, why_unwritable
from tourney.domain.names import printable
from tourney.store import schema

if TYPE_CHECKING:
    from sqlite_utils import Database

_Row = TypeVar("_Row", bound=NamedTuple)
CONTENTS_APART = "contents_apart"  # an empty table, which marks a backup without its pictures and texts
_OLDEST_SQLITE = (3, 37)  # the first with STRICT tables
_BUSY_SECONDS = 15
_RETRY_SECONDS = 0.002
# Checking every row takes about 5 µs a match. Past this size, that is left to `tourney check`.
_VERIFIED_ON_OPEN_BYTES = 4 * 1024 * 1024
_LOCKED = "{file} is locked by another program. Close that program and try again."
_READ_ONLY = "{file} or its folder is read-only. Allow writing, or copy the file somewhere else."
_FULL = "{file} is on a disk that is full or failing. Free some space and try again."
_MOVED = "{file} was moved, replaced or deleted while open. Open it again."


class _ReadOnlyError(EventFileError):
    """The file can be read, but not written."""


class EventFile:
    """A connection to one event. The caller lets one thread use it at a time."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self.path = path and path.absolute()  # The program may change its directory later.
        self.label = "the event" if path is None else str(path)
        self._connection = connection
        self._open_writes = 0
        self._closed = False
        self.pause: Callable[[float], object] = time.sleep  # Others may use the connection while it runs.
        with self._plain_errors():
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA trusted_schema = OFF")
            # A commit survives a power cut, and between commits the one file is the whole event.
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the drive's cache.
            # While another program keeps the file in WAL mode, each commit is still copied into the file itself.
            connection.execute("PRAGMA wal_autocheckpoint = 1")

    @classmethod
    def in_memory(cls) -> "EventFile":
        file = cls(_connect(":memory:"), None)
        _blank_event().overwrite(file)
        return file

    @classmethod
    def open(cls, path: Path, thorough: bool = False, as_backup: bool = False) -> "EventFile":
        try:
            # Not is_file(), which from Python 3.14 hides why a file cannot be reached.
            kind = size = 0
            with suppress(FileNotFoundError, NotADirectoryError, ValueError):
                status = path.stat()
                kind, size = status.st_mode, status.st_size
            if stat.S_ISDIR(kind):
                raise EventFileError(f"{path} is a folder. Name an event file.")
            if not stat.S_ISREG(kind):
                raise DamagedFileError(f"There is no file {path}.", "Check the name, or create it with tourney new.")
            connection = _connect(f"{_uri(path)}?mode=rw")
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise EventFileError(f"{path} cannot be opened ({cause}). Check its name and permissions.") from error
        try:
            file = cls(connection, path)
            file._admit(path, thorough or size <= _VERIFIED_ON_OPEN_BYTES)
            if file.lacks_contents and not as_backup:
                raise DamagedFileError(
                    f"{path} is a backup, whose pictures and texts are kept apart in its backups' folder.",
                    "Make a whole event of it with tourney restore FILE --from BACKUP.",
                )
        except BaseException:
            connection.close()
            raise
        return file

    @classmethod
    def of_any_kind(cls, path: Path) -> "EventFile":
        """A SQLite file that need not be an event. It is created if there is none."""
        try:
            connection = _connect(_uri(path))
        except sqlite3.Error as error:
            raise EventFileError(f"{path} cannot be opened ({error}). Check its permissions.") from error
        try:
            return cls(connection, path)
        except BaseException:
            connection.close()
            raise

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["EventFile"]:
        """An empty file that did not exist yet. It is removed again if filling it fails."""
        try:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        except FileExistsError:
            raise EventFileError(f"{path} already exists. Open it, or choose another name.") from None
        except (OSError, ValueError) as error:
            raise EventFileError(f"{path} cannot be created{why_unwritable(error, 'Choose another place.')}") from error
        try:
            with closing(cls.of_any_kind(path)) as file:
                yield file
        except BaseException:
            path.unlink(missing_ok=True)
            raise

    @property
    def lacks_contents(self) -> bool:
        with self.reading():
            return self.value("SELECT 1 FROM sqlite_schema WHERE name = ?", [CONTENTS_APART]) is not None

    def attach(self, path: Path, name: str) -> None:
        """Another file, to be read under this name."""
        with self._plain_errors():
            self.execute("ATTACH ? AS ?", [f"{_uri(path)}?mode=ro", name])

    @cached_property
    def db(self) -> "Database":
        # Imported late: it takes longer than recording a result, which does not need it.
        from sqlite_utils import Database

        return Database(self._connection, execute_plugins=False)

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return None if row is None else row[0]

    def rows(self, kind: type[_Row], rest: str, *parameters: object) -> list[_Row]:
        """The columns that `kind` names. `rest` is what follows FROM."""
        return [*map(kind._make, self._connection.execute(_selection(kind, rest), parameters))]

    def row(self, kind: type[_Row], rest: str, *parameters: object) -> _Row | None:
        row = self._connection.execute(_selection(kind, rest), parameters).fetchone()
        return None if row is None else kind._make(row)

    def moment(self, stored: str) -> datetime:
        try:
            return datetime.fromisoformat(stored).astimezone(UTC)
        except (ValueError, TypeError, OverflowError) as error:
            raise self.damaged(f"{stored!r} is not a time") from error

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
            nested = self._open_writes > 0
            if nested:
                self._refuse_if_abandoned()
                self.execute("SAVEPOINT action")
            else:
                self._begin_writing()
            self._open_writes += 1
            kept = False
            try:
                yield
                if keep:
                    self._refuse_if_abandoned()
                    self.execute("RELEASE action" if nested else "COMMIT")
                    kept = True
            finally:
                self._open_writes -= 1
                if not kept and nested and self._connection.in_transaction:
                    self.execute("ROLLBACK TO action")
                    self.execute("RELEASE action")
                elif not kept:
                    self._connection.rollback()

    @property
    def is_writing(self) -> bool:
        return self._open_writes > 0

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
        with EventFile.creating(path) as copy:
            self.overwrite(copy)

    def overwrite(self, other: "EventFile") -> None:
        """Replace the other's contents under its lock, so that programs which have it open notice."""

        def give_up_if_locked(status: int, *_: int) -> None:
            # Python would try again for ever.
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise other._not_saved(_LOCKED)

        with other._plain_errors():
            self._connection.backup(other._connection, progress=give_up_if_locked)

    def damaged(self, cause: object) -> EventFileError:
        shown = printable(str(cause))[:200].rstrip(".")
        return DamagedFileError(
            f"{self.label} is damaged ({shown}).", "Bring back a backup with tourney restore.", shown
        )

    def close(self) -> None:
        self._closed = True
        self._connection.close()

    def _admit(self, path: Path, thorough: bool) -> None:
        with self.reading():
            if self.value("PRAGMA application_id") != schema.APPLICATION_ID:
                raise self._foreign()
            version = self.value("PRAGMA user_version")
            if version > schema.VERSION:
                raise EventFileError(
                    f"{self.label} was saved by a newer tourney (file version {version}; this one reads up "
                    f"to {schema.VERSION}). Upgrade tourney to open it."
                )
            # SQLite fills a cut-off last page with zeros, and may find nothing wrong with the result.
            if path.stat().st_size % self.value("PRAGMA page_size"):
                raise self.damaged("its end is cut off")
            if thorough and (faults := self.faults()):
                raise self.damaged(faults[0])
        # WAL mode keeps results in a second file. It cannot be left while another program has the file open.
        with suppress(sqlite3.OperationalError):
            self.execute("PRAGMA journal_mode = DELETE")
        if version < schema.VERSION:
            self._migrate()
        with self.reading():
            tables = {name for (name,) in self.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
            if missing := {*schema.KEYS, "journal"} - tables:
                raise self.damaged(f"its {min(missing)} table is missing")

    def _migrate(self) -> None:
        try:
            self._apply_steps()
        except _ReadOnlyError:
            # An older file that cannot be written can still be read, from a copy that is brought up to date.
            copy = EventFile(_connect(":memory:"), self.path)
            self.overwrite(copy)
            copy._apply_steps()
            copy.execute("PRAGMA query_only = ON")
            self._connection.close()
            self._connection, self.db = copy._connection, copy.db

    def _apply_steps(self) -> None:
        with self.writing():
            schema.migrate(self.db, self.value("PRAGMA user_version"))

    def _begin_writing(self) -> None:
        """Wait for another writer. SQLite's own waiting would keep the connection from those who only read."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            self.execute("PRAGMA busy_timeout = 0")
            try:
                self.execute("BEGIN IMMEDIATE")  # A deferred transaction would fail at its first write.
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            finally:
                self.execute(f"PRAGMA busy_timeout = {round(_BUSY_SECONDS * 1000)}")
            self.pause(_RETRY_SECONDS)

    def _refuse_if_abandoned(self) -> None:
        """A full disk can make SQLite drop a whole batch. The rest of it must not be saved alone."""
        if not self._connection.in_transaction:
            raise self._not_saved(_FULL)

    def _foreign(self) -> EventFileError:
        return DamagedFileError(
            f"{self.label} is not a tourney event file.",
            "Check the name. Results from elsewhere come in "
            "with tourney import; if this was an event, tourney restore brings back its latest backup.",
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from error
        except UnicodeDecodeError as error:  # SQLite's message quoted a damaged part of the file.
            raise self.damaged("some of its text is unreadable") from error

    def _explain(self, error: sqlite3.Error) -> EventFileError:
        if self._closed:
            return EventFileError("This event has been closed. Open it again.")
        extended_code = getattr(error, "sqlite_errorcode", 0)
        code = extended_code & 0xFF
        if extended_code == sqlite3.SQLITE_READONLY_DBMOVED:
            return self._not_saved(_MOVED)
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return self._not_saved(_LOCKED)
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return self._not_saved(_READ_ONLY, _ReadOnlyError)
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return self._not_saved(_FULL)
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        return self.damaged(error)

    def _not_saved(self, cause: str, kind: type[EventFileError] = EventFileError) -> EventFileError:
        sentence = cause.format(file=self.label)
        return kind(f"Nothing was saved: {sentence}", sentence)


@cache
def _blank_event() -> EventFile:
    """Each new event is a copy of it, which is far quicker than going through the schema's steps."""
    file = EventFile(_connect(":memory:"), None)
    file._apply_steps()
    atexit.register(file.close)
    return file


@lru_cache(256)
def _selection(kind: type[NamedTuple], rest: str) -> str:
    return f"SELECT {', '.join(kind._fields)} FROM {rest}"


def _uri(path: Path) -> str:
    # SQLite refuses a host, so the server of a network path goes into the path: file:////server/share.
    return re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())


def _connect(uri: str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise EventFileError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and tourney needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Install tourney with a newer Python."
        )
    return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
