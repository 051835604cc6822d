"""What a path that the organizer gave stands for: a log, an event, or several events."""

import os
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path


def is_log(path: Path) -> bool:
    """Where either may be named. Anything in doubt is taken for an event, which says what is wrong with it."""
    if path.suffix.lower() == ".tourney" or not os.path.exists(path) or os.path.isdir(path):  # noqa: PTH110, PTH112
        return False
    with suppress(OSError):
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                return not b"SQLite format 3".startswith(file.read(15))
        return True
    return False


def events_at(place: Path) -> list[Path]:
    """The file, a folder's events, or those that fit a * in the name, which the shells of Windows leave as it is."""
    if os.path.isfile(place):  # noqa: PTH113 - never raises
        return [place]
    folder, pattern = (place, "*.tourney") if os.path.isdir(place) else (place.parent, place.name)  # noqa: PTH112
    try:
        return sorted(path for path in folder.iterdir() if fnmatch(path.name, pattern) and path.is_file())
    except (OSError, ValueError):
        return []
