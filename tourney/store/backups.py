"""Copies of an event, in a folder beside it. They share one copy of its pictures and texts."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tourney.domain.errors import DamagedFileError, EventFileError, why_unwritable
from tourney.domain.values import frozen
from tourney.store import shared_contents
from tourney.store.database import EventFile
from tourney.store.journal import Journal, JournalEntry

KEPT = 10
_DIGITS = 6
# An event of this size is backed up at every round. A longer one waits between backups, so that they
# take about a hundredth of the time.
_EVERY_ROUND_UP_TO = 30
_SMALL_BYTES = 2 * 1024 * 1024
_LEAST_WAIT_SECONDS = 5
_BYTES_PER_WAITING_SECOND = 1024 * 1024


@frozen(slots=True)
class Restored:
    backup: Path
    last: JournalEntry  # the backup's latest action
    lost: list[JournalEntry] | None  # the actions since, newest first; None if the file could not be read
    replaced: Path | None  # where the file that was there is kept
    missing: list[str]  # the entries' files of which no sound copy was found


def folder_for(path: Path) -> Path:
    return path.with_name(path.name + ".backups")


def backups_of(path: Path) -> list[Path]:
    """Oldest first."""
    return _numbered(path, "round-*.tourney")


def back_up(file: EventFile, round_: int, final: bool) -> None:
    path = file.path
    if path is None:
        return
    try:
        if not (final or _due(path, round_, shared_contents.size_of(file))):
            return
        # A copy gets its name only once it is whole.
        whole, partial = _next_name(path, f"round-{round_}.tourney"), _partial(path)
        try:
            _copy(file, partial)
        except EventFileError as error:  # The copy's passing name would mean nothing, and differ every time.
            raise EventFileError(error.cause.replace(str(partial), f"a copy in {folder_for(path)}")) from error
        partial.replace(whole)
        _prune(path)
    except OSError as error:
        raise EventFileError(f"{folder_for(path)} cannot be written{why_unwritable(error, '')}") from error


def keep_contents(file: EventFile) -> None:
    """Copy the pictures and texts now, so that no vote has to wait for them later."""
    if file.path is not None:
        with suppress(OSError, EventFileError):  # The first backup tries again, and can say why it fails.
            shared_contents.keep(file, folder_for(file.path))


def _copy(file: EventFile, target: Path) -> None:
    if shared_contents.size_of(file):
        shared_contents.keep(file, target.parent)
        shared_contents.copy_without(file, target)
    else:
        file.copy_to(target)


def set_aside_earlier(path: Path) -> None:
    """A new event must neither be restored from the backups of an earlier one of its name, nor prune them."""
    with suppress(OSError):  # Then no backup can be written there either, and the first one will say so.
        if earlier := [*_numbered(path, "*.tourney"), *folder_for(path).glob(f"{shared_contents.NAME}*")]:
            folder = _next_name(path, "earlier-event")
            folder.mkdir()
            for backup in earlier:
                backup.rename(folder / backup.name)


def restore(path: Path, backup: Path | None = None) -> Restored:
    """Put a backup in the file's place: the one named, or else the latest that is sound."""
    current = _open_if_sound(path)
    try:
        backup = backup or _latest_sound(path, current)
        with closing(EventFile.open(backup, thorough=True, as_backup=True)) as source:
            if path.exists() and backup.samefile(path):
                raise EventFileError(f"{backup} is the event file itself. Name one of its backups.")
            with source.reading():
                last = Journal(source).last()
            lost = None if current is None else _actions_since(current, last)
            with _made_whole(source, path) as (whole, missing):
                replaced = _replace(path, current, whole)
        _prune(path)
        return Restored(backup, last, lost, replaced, missing)
    except OSError as error:
        why = why_unwritable(error, "Check that its folder can be written to.")
        raise EventFileError(f"{path} cannot be restored{why}") from error
    finally:
        if current is not None:
            current.close()


@contextmanager
def _made_whole(backup: EventFile, path: Path) -> Iterator[tuple[EventFile, list[str]]]:
    """With its pictures and texts, and the names of any that are lost."""
    if backup.path is None or not backup.lacks_contents:
        yield backup, []
        return
    # The backup may have been moved, with its store or without.
    holders = [backup.path.with_name(shared_contents.NAME), folder_for(path) / shared_contents.NAME, path]
    with closing(EventFile.in_memory()) as whole:
        backup.overwrite(whole)
        yield whole, shared_contents.fill_in(whole, holders)


def _actions_since(file: EventFile, last: JournalEntry) -> list[JournalEntry] | None:
    with suppress(DamagedFileError), file.reading():
        journal = Journal(file)
        if journal.entry(last.id) == last:
            return journal.latest(journal.last_id() - last.id)
    return None


def _replace(path: Path, current: EventFile | None, source: EventFile) -> Path | None:
    aside, partial = _next_name(path, "replaced.tourney"), _partial(path)
    existed = path.exists()
    try:
        if current is not None:
            _copy(current, aside)
            source.overwrite(current)
            return aside
        source.copy_to(partial)
        if existed:
            shutil.copyfile(path, aside)
        # SQLite would play a journal left by the old file into the new one.
        for suffix in ("-journal", "-wal", "-shm"):
            path.with_name(path.name + suffix).unlink(missing_ok=True)
        partial.replace(path)
    except (OSError, EventFileError):
        aside.unlink(missing_ok=True)
        partial.unlink(missing_ok=True)
        raise
    return aside if existed else None


def _latest_sound(path: Path, current: EventFile | None) -> Path:
    birth = current and _birth(current)
    for candidate in reversed(backups_of(path)):
        if (backup := _open_if_sound(candidate, as_backup=True)) is not None:
            with closing(backup):
                # Another event may have been moved here, among the backups of the one that had this name.
                if birth is None or birth == _birth(backup):
                    return candidate
    raise EventFileError(
        f"There is no usable backup of {path} in {folder_for(path)}. One is made when a round closes; "
        "if you kept a copy elsewhere, name it with --from."
    )


def _open_if_sound(path: Path, as_backup: bool = False) -> EventFile | None:
    try:
        return EventFile.open(path, thorough=True, as_backup=as_backup)
    except DamagedFileError:
        return None


def _birth(file: EventFile) -> object:
    with suppress(DamagedFileError), file.reading():
        return Journal(file).entry(1)
    return None


def _due(path: Path, round_: int, contents_size: int) -> bool:
    size, earlier = path.stat().st_size - contents_size, backups_of(path)
    if not earlier or (round_ <= _EVERY_ROUND_UP_TO and size <= _SMALL_BYTES):
        return True
    return not 0 <= _age(earlier[-1]) < max(_LEAST_WAIT_SECONDS, size / _BYTES_PER_WAITING_SECOND)


def _prune(path: Path) -> None:
    abandoned = [other for other in folder_for(path).glob("*.partial*") if _age(other) > 3600]
    for old in backups_of(path)[:-KEPT] + _numbered(path, "replaced.tourney")[:-KEPT] + abandoned:
        old.unlink(missing_ok=True)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:  # Another program has just renamed or pruned it.
        return 0


def _numbered(path: Path, pattern: str) -> list[Path]:
    return sorted(folder_for(path).glob(f"{'[0-9]' * _DIGITS}-{pattern}"))


def _next_name(path: Path, label: str) -> Path:
    """Numbered and not dated, because a laptop's clock can jump back."""
    folder_for(path).mkdir(exist_ok=True)
    last = max((int(other.name[:_DIGITS]) for other in _numbered(path, "*")), default=0)
    return folder_for(path) / f"{last + 1:0{_DIGITS}}-{label}"


def _partial(path: Path) -> Path:
    return folder_for(path) / f"{secrets.token_hex(4)}.partial"
