"""The Hall tab: what anonymity hides, and a report against someone who has left."""

import tourney
from tests.judging import a_fair
from tests.organizer import organizing
from tests.playing import NAMES
from tests.web.hall import Phone
from tourney import web


async def test_the_app_shows_what_will_be_hidden():
    event = a_fair(entries=[tourney.Entrant("Ivy", title="Ivy's moth"), "Jon"])
    async with organizing(event) as organizer:
        await organizer.press("l", "v")
        assert "[name]'s moth" in organizer.words and "will be hidden" in organizer.words
        await organizer.press("a")
        assert event.settings.anonymous


async def test_reports_are_dismissed_and_accepted_after_the_opponent_has_withdrawn():
    event = tourney.create(None, players=NAMES, schedule="free", seed=1)
    with web.start(event, 0) as server:
        for link in event.links("Chen", "Dara").values():
            Phone(server.port, link).send({"game": 0, "opponent": 1, "said": "won"})
    event.withdraw("Ada")
    async with organizing(event) as organizer:
        await organizer.press("l")
        await organizer.sees("Ada (withdrawn)")
        await organizer.press("x", "y")
        assert event.reports() == [] and [match.describe() for match in event.matches(all=True)] == ["Dara beat Ada"]
