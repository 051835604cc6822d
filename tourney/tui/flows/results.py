"""Giving a match its result, or correcting it."""

from collections.abc import Awaitable

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.errors import EventFileError, TourneyError
from tourney.domain.match import Match
from tourney.event.office import Office
from tourney.tui.desk import Action, Desk, StaleError
from tourney.tui.dialogs.dialog import Dialog
from tourney.tui.keystrokes import Stroke


async def key_in(desk: Desk, match: Match, result: str, stroke: Stroke | None = None) -> None:
    """By a key that may yet prove to be the start of a score. By default it is the one that was just pressed."""
    stroke = stroke or desk.keystrokes.current
    if stroke is not None:
        stroke.match, stroke.result = match, result
    if stroke is None or match.result is not None:
        await record(desk, match, result)
        return

    def enter(event: Event) -> Change:
        change, stroke.keyed = Office(event).key_in(match, result)
        return change

    await (desk.act(enter) if match.suggested else as_seen(desk, match, desk.act(enter)))


async def record(desk: Desk, match: Match, result: str) -> None:
    if match.suggested:
        await desk.act(lambda event: event.played(match.a, match.b or "", result))
    elif match.result is None:
        await as_seen(desk, match, desk.act(lambda event: event.record(match.id, result, seen=match)))
    elif match.result == result and not (match.games or match.share or match.reported_as):
        desk.tell(f"Already recorded: {match.describe()}.")
    else:
        correct: Action = lambda event: event.record(match.id, result, True, seen=match)  # noqa: E731
        await as_seen(desk, match, desk.confirm("Correct this result?", "correct it", correct))


async def as_seen(desk: Desk, match: Match, attempt: Awaitable[object]) -> None:
    """If the match has changed under the organizer, stop them and show it as it is now."""
    try:
        await attempt
    except EventFileError:
        raise
    except TourneyError as refusal:
        await desk.reload()
        if match == await desk.read(lambda event: Office(event).match(match.id)):
            raise
        if isinstance(desk.app.screen, Dialog):
            desk.app.screen.action_close()
        raise StaleError(str(refusal)) from refusal


def heading(match: Match) -> str:
    table = f"Table {match.table}: " if match.table else ""
    return f"{table}{match.describe()}."
