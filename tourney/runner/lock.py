"""One run to a file. Two would race for each match, and the shorter game would always be the one that counts."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tourney.domain.errors import EventFileError, TourneyError


@contextmanager
def only_run(event_file: Path | None) -> Iterator[None]:
    """The system drops the lock with its process, so a file left by a kill stops nobody."""
    if event_file is None or sys.platform == "win32":
        yield
        return
    # A file of its own: closing any descriptor of the event file would drop SQLite's locks on it.
    path = Path(f"{event_file.resolve()}-run")
    try:
        while (descriptor := _lock(path)) is None:
            pass
    except BlockingIOError:
        raise TourneyError(
            f"Another run is playing {event_file.name}. Stop that one first; for more matches at once, use more jobs."
        ) from None
    except OSError as error:
        raise EventFileError(
            f"{path} cannot be made and locked ({error.strerror}). Allow writing, or copy the event somewhere else."
        ) from error
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        os.close(descriptor)


def _lock(path: Path) -> int | None:
    """None if the last holder removed the file just as it was opened."""
    import fcntl  # Windows has none.

    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), path.stat()):
                return descriptor
    except OSError:
        os.close(descriptor)
        raise
    os.close(descriptor)
    return None
