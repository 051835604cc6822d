"""The entries' pictures and texts, kept once for all of an event's backups.

A backup holds each of them as an empty row under its digest, and a restore fills those in again.
"""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from tourney.domain.errors import DamagedFileError
from tourney.store.database import CONTENTS_APART, EventFile
from tourney.store.judging import JudgingRows, digest_of
from tourney.store.schema import CONTENTS

NAME = "contents.sqlite"
_TABLE = "CREATE TABLE IF NOT EXISTS contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT"


def size_of(file: EventFile) -> int:
    with file.reading():
        return JudgingRows(file).kept_bytes()


def keep(file: EventFile, folder: Path) -> None:
    """Add whatever the folder's store lacks."""
    with file.reading():
        wanted = {digest for (digest,) in file.execute("SELECT digest FROM contents WHERE length(content) > 0")}
    if not wanted:
        return
    folder.mkdir(exist_ok=True)
    if missing := wanted - _digests_in(folder / NAME):
        with closing(EventFile.of_any_kind(folder / NAME)) as store, store.writing():
            store.execute(_TABLE)
            for digest in sorted(missing):
                store.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", [digest, _content(file, digest)])


def copy_without(file: EventFile, path: Path) -> None:
    """As `copy_to`, but the contents are not even read. Their store must have them already."""
    assert file.path is not None
    with EventFile.creating(path) as copy:
        copy.execute("PRAGMA foreign_keys = OFF")  # The tables come in any order.
        copy.attach(file.path, "event")
        with copy.writing():
            parts = copy.execute(
                "SELECT type, name, sql FROM event.sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY rowid"
            ).fetchall()
            for kind, name, sql in parts:
                if kind == "table":
                    copy.execute(sql)
                    _copy_rows(copy, name)
            copy.execute("DELETE FROM main.sqlite_sequence")
            _copy_rows(copy, "sqlite_sequence")
            for kind, _, sql in parts:
                if kind != "table":  # Last, so that copying sets off no trigger.
                    copy.execute(sql)
            copy.execute(f"CREATE TABLE {CONTENTS_APART} (unused ANY) STRICT")
            for pragma in ("application_id", "user_version"):
                copy.execute(f"PRAGMA main.{pragma} = {copy.value(f'PRAGMA event.{pragma}')}")


def fill_in(backup: EventFile, holders: Iterable[Path]) -> list[str]:
    """From these stores or events. Returns the names of the entries' files of which none has a sound copy."""
    with backup.writing():
        backup.execute(f"DROP TABLE {CONTENTS_APART}")
        missing = {digest for (digest,) in backup.execute("SELECT digest FROM contents")} - {digest_of(b"")}
        for path in holders:
            if missing and path.is_file():
                missing -= _fill_from(path, backup, missing)
        shown = backup.execute("SELECT file_name, digest FROM exhibits ORDER BY id")
        return [file_name for file_name, digest in shown if digest in missing]


def _fill_from(path: Path, backup: EventFile, digests: set[str]) -> set[str]:
    """Returns those that it found. A damaged file may still hold most of them."""
    found = set()
    with suppress(DamagedFileError), closing(EventFile.of_any_kind(path)) as holder:
        for digest in digests:
            with suppress(DamagedFileError):
                content = _content(holder, digest)
                if digest_of(content) == digest:
                    backup.execute("UPDATE contents SET content = ? WHERE digest = ?", [content, digest])
                    found.add(digest)
    return found


def _digests_in(path: Path) -> set[str]:
    """A store that cannot be read is deleted, to be made again from the event."""
    if not path.exists():
        return set()
    try:
        with closing(EventFile.of_any_kind(path)) as store, store.reading():
            if store.value("SELECT 1 FROM sqlite_schema") is None:  # Another program is just making it.
                return set()
            return {digest for (digest,) in store.execute("SELECT digest FROM contents")}
    except DamagedFileError:
        path.unlink()
        return set()


def _content(file: EventFile, digest: str) -> bytes:
    with file.reading():
        return file.value("SELECT CAST(content AS BLOB) FROM contents WHERE digest = ?", [digest]) or b""


def _copy_rows(copy: EventFile, table: str) -> None:
    name = '"' + table.replace('"', '""') + '"'
    columns = "digest, x''" if table == CONTENTS else "*"
    copy.execute(f"INSERT INTO main.{name} SELECT {columns} FROM event.{name}")
