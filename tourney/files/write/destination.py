"""Where an export goes: never over an event, and whole or not at all."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from tourney.domain.errors import TourneyError, why_unwritable
from tourney.domain.names import printable

_DATABASE_HEADER = b"SQLite format 3\x00"


class ExportError(TourneyError):
    title = "Cannot export"


def check_place(out: Path, event_file: Path | None) -> bool:
    """Refuse a place that must not be written. Returns whether a file is there already."""
    shown = printable(str(out))
    try:
        try:
            status = out.stat()
        except (FileNotFoundError, NotADirectoryError):
            if out.parent.is_dir():
                return False
            raise ExportError(
                f"There is no folder {printable(str(out.parent))}. Create it, or choose another place."
            ) from None
        if stat.S_ISDIR(status.st_mode):
            raise ExportError(f"{shown} is a folder. Name a file inside it, such as standings.csv.")
        if not stat.S_ISREG(status.st_mode):
            raise ExportError(f"{shown} is not an ordinary file. Choose another name.")
        # Asked first: closing a second handle on the open event would drop SQLite's locks on it.
        if event_file is not None and event_file.exists() and out.samefile(event_file):
            raise ExportError(f"{shown} is the event file itself, which an export never replaces. Choose another name.")
        with out.open("rb") as file:
            if file.read(len(_DATABASE_HEADER)) == _DATABASE_HEADER:
                raise ExportError(
                    f"{shown} is an event file or another database, which an export never replaces. "
                    "Choose another name."
                )
        if not status.st_mode & 0o222 or not os.access(out, os.W_OK):
            raise ExportError(f"{shown} is read-only. Allow writing to it, or choose another name.")
    except (OSError, ValueError) as error:
        raise _unwritable(out, error) from error
    return True


def check_not_filled_in(out: Path, blank: bytes, what: str = "places") -> None:
    """A blank form must not replace one that someone may have written in."""
    try:
        if out.stat().st_size == len(blank) and out.read_bytes() == blank:
            return
    except OSError as error:
        raise _unwritable(out, error) from error
    raise ExportError(f"{printable(str(out))} may hold {what} that were filled in. Choose another name, or delete it.")


def write_whole(out: Path, content: bytes) -> None:
    """Whoever reads `out` meanwhile sees the old file or the new one. A link is followed and kept."""
    target = Path(os.path.realpath(out))
    partial = target.with_name(f".tourney-{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # A memory stick has no permissions to keep.
                    partial.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise _unwritable(out, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _unwritable(out: Path, error: Exception) -> ExportError:
    why = why_unwritable(error, "Close any program that has it open, or choose another place.")
    return ExportError(f"{printable(str(out))} cannot be written{why}")
