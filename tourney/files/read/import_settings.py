"""The settings of an event that is made from a file: those that were asked for, and then those that the file states."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from tourney import formats
from tourney.domain.archive import Archive, PastFormat
from tourney.domain.kinds import shown
from tourney.domain.particulars import ROUND_DATES
from tourney.domain.settings import Settings, spelled
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import count, listing
from tourney.event.creation import new_settings
from tourney.formats import borda, elimination, race, round_robin, swiss
from tourney.formats.format import Format

_FORMATS = {PastFormat.SWISS: swiss.FORMAT, PastFormat.ALL_PLAY_ALL: round_robin.FORMAT}
AIMS = {  # what the app offers to do with results from elsewhere
    "see who won, or play on as the file says": None,
    "play on as a Swiss": swiss.FORMAT.name,
    "play on to a guarantee, by elimination": elimination.FORMAT.name,
    "play on to a guarantee, by Borda": borda.FORMAT.name,
    "play on as a race, whatever the file says": race.FORMAT.name,
}


class Chosen(NamedTuple):
    settings: Settings
    remarks: list[str]


def stated_format(archive: Archive) -> Format | None:
    return None if archive.system is None else _FORMATS[archive.system.plan]


def format_to_see(archive: Archive) -> str:
    """For whoever wants to see who won, and has no format in mind."""
    return (stated_format(archive) or race.FORMAT).name


def choose_settings(archive: Archive, format_name: str | None, asked: Mapping[str, object], name: str) -> Chosen:
    """Without a format, it is the file's own, unless that lacks a setting that was asked for."""
    given = {setting: value for setting, value in asked.items() if value is not None}
    own = stated_format(archive)
    if format_name is None and own is not None and given.keys() <= own.settings.keys():
        format_: Format = own
    else:
        format_ = formats.format_named(format_name or formats.DEFAULT_FORMAT)
    quietly = {setting: value for setting, value in archive.particulars.items() if setting in format_.settings}
    stated: dict[str, object] = {**archive.scoring}
    if Settings.rounds in format_.needs:
        quietly["rounds"] = max(_planned_rounds(archive) or 1, archive.rounds)
    if format_ is own and own is round_robin.FORMAT:
        quietly |= _as_a_round_robin(archive)
    remarks = []
    if archive.tiebreaks is not None:
        kept = None
        # A format with a ranking of its own keeps it, unless it is the file's or was asked for tie-breaks.
        if format_ is own or formats.settings_for(format_.name, quietly | given).tiebreaks:
            all_meet = format_ is round_robin.FORMAT
            kept = tuple(
                each for each in archive.tiebreaks if not (all_meet and TIE_BREAKS[each].for_unequal_opponents)
            )
            stated["tiebreaks"] = kept
        left_out = tuple(each for each in archive.tiebreaks if each not in (kept or ()))
        if left_out and "tiebreaks" not in given:
            why = "" if kept is None else ", as FIDE's rules forbid Buchholz in a round robin"
            remarks.append(f"The file's tie-breaks ({shown(left_out)}) were left out{why}.")
    stated = {setting: value for setting, value in stated.items() if setting not in given}
    settings = new_settings(format_.name, archive.name or name, quietly | stated | given)
    if format_ is own and format_name is None:
        stated = {"format": format_.name} | stated
    if stated:
        taken = listing([f"{spelled(setting)} {shown(value) or 'none'}" for setting, value in stated.items()], 8)
        remarks.insert(0, f"Taken from the file: {taken}.")
    if "rounds" not in given and settings.schedule != "free":
        remarks += _on_rounds(archive, settings, format_ is own)
    return Chosen(settings, remarks)


def _planned_rounds(archive: Archive) -> int | None:
    dates = archive.particulars.get(ROUND_DATES.name)
    if archive.planned_rounds is None and isinstance(dates, tuple) and len(dates) > archive.rounds:
        return len(dates)
    return archive.planned_rounds


def _as_a_round_robin(archive: Archive) -> dict[str, object]:
    assert archive.system is not None
    players, planned = len(archive.players), _planned_rounds(archive)
    a_cycle = max(round_robin.rounds_for(players), 1)
    meetings = Counter(frozenset((match.a, match.b)) for match in archive.games)
    cycles = max(archive.system.cycles, (planned or 0) // a_cycle, *meetings.values())
    settings: dict[str, object] = {"cycles": cycles, "sides": ("White", "Black")}
    is_short = meetings.total() < cycles * players * (players - 1) // 2
    if is_short and archive.rounds >= (planned or cycles * a_cycle):
        settings["rounds"] = archive.rounds  # It is over, and the games of those who left will not be played.
    return settings


def _on_rounds(archive: Archive, settings: Settings, as_stated: bool) -> list[str]:
    planned = _planned_rounds(archive)
    if as_stated and planned is None and settings.rounds is not None:
        return [
            f"The file does not say how many rounds were planned, so the event ends with round {settings.rounds}. "
            "To play on, set rounds."
        ]
    if not as_stated and settings.rounds is None and planned is not None and planned > archive.under_way:
        return [f"The file plans {count(planned, 'round')}. To stop there, set rounds to {planned}."]
    return []
