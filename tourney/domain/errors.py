"""Refusals. Each message is a sentence that names the cause and the way out."""


class TourneyError(Exception):
    """Something was refused, and nothing changed."""

    title = "Not possible"


class SettingError(TourneyError):
    title = "Check the settings"


class EventFileError(TourneyError):
    title = "Problem with the event file"


class DamagedFileError(EventFileError):
    """Missing, unreadable or not an event: what a backup can mend."""


class InputFileError(TourneyError):
    title = "Cannot read that file"
