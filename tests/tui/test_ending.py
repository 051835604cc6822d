"""The dialog for an event's end, when the standings and the screen arrive in either order."""

import tourney
from tests.organizer import organizing
from tests.playing import NAMES
from tourney.tui.desk import Desk


async def test_the_result_shows_once_when_the_standings_are_read_ahead_of_the_screen(monkeypatch):
    show = Desk._show

    async def show_after_the_standings(desk, floor):
        desk.standings_revision = None  # as if the reading that the key before asked for began only now
        await desk.fresh_standings()
        await show(desk, floor)
        await desk.fresh_standings()

    async with organizing(tourney.create(None, "race", NAMES[:4], rounds=1)) as organizer:
        await organizer.press("n", "1")
        monkeypatch.setattr(Desk, "_show", show_after_the_standings)
        await organizer.press("1")
        assert "★" in organizer.words
        await organizer.press("enter")
        assert organizer.app.screen is organizer.app.event_screen
