"""Whole copies of an event, in a folder beside it."""

import shutil
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tourney.domain.errors import DamagedFileError, EventFileError
from tourney.store.database import EventFile
from tourney.store.journal import Journal
from tourney.store.queries import Queries

KEPT = 10
# An event of this size is backed up at every round. A longer one waits between backups, so that they
# take about a hundredth of the time.
_EVERY_ROUND_UP_TO = 30
_SMALL_BYTES = 2 * 1024 * 1024
_LEAST_WAIT_SECONDS = 5
_BYTES_PER_WAITING_SECOND = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Restored:
    backup: Path
    round: int
    replaced: Path | None  # where the file that was there is kept


def folder_for(path: Path) -> Path:
    return path.with_name(path.name + ".backups")


def backups_of(path: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder_for(path).glob("*-round-*.tourney"))


def back_up(file: EventFile, round_: int, final: bool) -> None:
    path = file.path
    if path is None:
        return
    try:
        if not (final or _due(path, round_)):
            return
        folder_for(path).mkdir(exist_ok=True)
        # A copy gets its name only once it is whole.
        partial = folder_for(path) / f"{_stamp()}-round-{round_}.partial"
        file.copy_to(partial)
        partial.rename(partial.with_suffix(".tourney"))
        abandoned = [other for other in folder_for(path).glob("*.partial*") if _age(other) > 3600]
        for old in backups_of(path)[:-KEPT] + abandoned:
            old.unlink(missing_ok=True)
    except OSError as error:
        raise EventFileError(f"{folder_for(path)} cannot be written ({error.strerror}).") from error


def restore(path: Path, backup: Path | None = None) -> Restored:
    """Put a backup in the file's place: the one named, or else the latest that is sound."""
    current = _open_if_sound(path)
    try:
        with closing(_latest_sound(path, current) if backup is None else EventFile.open(backup)) as source:
            assert source.path is not None
            if path.exists() and source.path.samefile(path):
                raise EventFileError(f"{backup} is the event file itself. Name one of its backups.")
            with source.reading():
                round_ = Queries(source).last_round()
            return Restored(source.path, round_, _replace(path, current, source))
    except OSError as error:
        raise EventFileError(f"{path} cannot be restored ({error.strerror}).") from error
    finally:
        if current is not None:
            current.close()


def _replace(path: Path, current: EventFile | None, source: EventFile) -> Path | None:
    if path.is_dir():
        raise EventFileError(f"{path} is a folder. Name an event file.")
    aside = folder_for(path) / f"{_stamp()}-replaced.tourney" if path.exists() else None
    folder_for(path).mkdir(exist_ok=True)
    if current is not None and aside is not None:
        current.copy_to(aside)
        source.overwrite(current)
        return aside
    partial = folder_for(path) / f"{_stamp()}.partial"
    source.copy_to(partial)
    if aside is not None:
        shutil.copyfile(path, aside)
    # SQLite would play a journal left by the old file into the new one.
    path.with_name(path.name + "-journal").unlink(missing_ok=True)
    partial.replace(path)
    return aside


def _latest_sound(path: Path, current: EventFile | None) -> EventFile:
    for candidate in reversed(backups_of(path)):
        if (backup := _open_if_sound(candidate)) is not None:
            # An earlier event of the same name may have left its backups behind.
            if current is None or _birth(current) == _birth(backup):
                return backup
            backup.close()
    raise EventFileError(
        f"There is no usable backup of {path} in {folder_for(path)}. One is made when a round closes; "
        "if you kept a copy elsewhere, name it with --from."
    )


def _open_if_sound(path: Path) -> EventFile | None:
    try:
        return EventFile.open(path, thorough=True)
    except DamagedFileError:
        return None


def _birth(file: EventFile) -> object:
    with file.reading():
        return Journal(file).entry(1)


def _due(path: Path, round_: int) -> bool:
    size, earlier = path.stat().st_size, backups_of(path)
    if not earlier or (round_ <= _EVERY_ROUND_UP_TO and size <= _SMALL_BYTES):
        return True
    return not 0 <= _age(earlier[-1]) < max(_LEAST_WAIT_SECONDS, size / _BYTES_PER_WAITING_SECOND)


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _stamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")
