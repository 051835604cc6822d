"""Refusals. Each message is a sentence that names the cause and the way out."""

import errno

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class TourneyError(Exception):
    """Something was refused, and nothing changed."""

    title = "Not possible"


class SettingError(TourneyError):
    title = "Check the settings"


class EventFileError(TourneyError):
    title = "Problem with the event file"

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause or message  # for a sentence of the caller's own


class DamagedFileError(EventFileError):
    """Missing, unreadable or not an event: what a backup can mend."""

    def __init__(self, finding: str, way_out: str, cause: str = "") -> None:
        super().__init__(f"{finding} {way_out}", cause)
        self.finding = finding


class InputFileError(TourneyError):
    title = "Cannot read that file"


def why_unwritable(error: Exception, way_out: str) -> str:
    """The rest of a sentence such as "It cannot be written". The `way_out` is for any cause but a full disk."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return ", because the disk is full. Free some space, or use another disk."
    return f" ({getattr(error, 'strerror', None) or error}). {way_out}".rstrip()
