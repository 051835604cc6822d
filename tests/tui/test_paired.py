"""Paired games, shares, notes and costs in the app."""

import asyncio

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import NAMES


def test_the_organizer_sees_what_a_run_stored_and_enters_the_rest():
    event = tourney.create(None, players=NAMES[:8], seed=1, paired=True)
    answers = [{"result": result, "note": "[b]mate[/]", "cost": 0.5} for result in ("1-0", "draw", "0-1")]

    def play(a, b):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop(0)

    with pytest.raises(KeyboardInterrupt):
        event.run(play)

    async def look():
        async with organizing(event, size=(100, 30)) as organizer:
            assert all(text in organizer.screen for text in ("0.75-0.25", "1 of 2", "[b]mate[/] | [b]mate[/]"))
            await organizer.press("enter")
            second = event.matches()[1]
            assert f"First game: {second.b} beat {second.a} Cost: 0.5 Note: [b]mate[/]" in organizer.dialog
            await organizer.press("4", "t", *"0.6", "enter")
            return [match.share for match in event.matches()]

    assert asyncio.run(look()) == [0.75, 0.25, 0.6, None]


def test_pairing_is_among_the_settings_until_the_draw():
    event = tourney.create(None, players=NAMES[:2], seed=1)

    async def settings():
        async with organizing(event, size=(100, 50)) as organizer:
            await organizer.press("m", "s")
            before = organizer.dialog
            await organizer.press("escape", "n", "m", "s")
            return before, organizer.dialog

    assert ["Paired games" in dialog for dialog in asyncio.run(settings())] == [True, False]
