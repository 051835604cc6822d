"""Every screen, with awkward names and with next to nothing in the event."""

from pathlib import Path

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import AWKWARD_NAMES, NAMES, play_round
from tourney.event.office import Office
from tourney.tui.demo import create_demo

DIALOGS = ["a", "i", "/", "?", "m", "ms", "mx", "mx1", "mf", "f", "t", ["enter"], "pe", "po", "pw", ["p", "enter"]]


async def test_names_stay_text_everywhere(path):
    event = tourney.create(path, players=AWKWARD_NAMES, name="[/] [b]Cup", seed=1)
    play_round(event)
    event.pair()
    async with organizing(event, size=(120, 40)) as organizer:
        for keys in ("r", "s", "p", "g", "h", "/"):
            await organizer.press(keys)
            assert [name for name in AWKWARD_NAMES if name not in organizer.screen] == [], keys
            assert keys == "/" or "[/] [b]Cup" in organizer.screen
        await organizer.press("escape", "p")
        for name in AWKWARD_NAMES[:2]:
            for keys in ("enter", "o", "e", "w"):
                await organizer.press(keys)
                assert name in organizer.screen, keys
                await organizer.press("escape")
            await organizer.press("down")
        await organizer.press("r", "/", *"[/]", "enter", "f")
        assert "[/] wins by forfeit" in organizer.words
        await organizer.press("escape", "m", "f", "enter")
        assert "[/] [b]Cup" in organizer.screen
        assert "Not certified" in organizer.words


@pytest.mark.parametrize(("players", "advice"), [(0, "Add at least two"), (1, "Add at least two"), (2, "ready")])
async def test_an_event_with_no_round_says_what_to_do_next(path, players, advice):
    async with organizing(tourney.create(path, players=NAMES[:players])) as organizer:
        for tab in "rspgh":
            await organizer.press(tab)
            assert advice in organizer.words, tab
        await organizer.press("r", "1", "f", "enter", "left", "u", "/", "enter", "escape", "escape", "n")
        assert ("Round 1 is drawn" if players == 2 else "A round needs two players") in organizer.words


async def test_a_letter_and_escape_store_nothing_in_any_dialog(path):
    event = tourney.create(path, players=NAMES[:4])
    event.pair()
    before = path.read_bytes()
    async with organizing(event) as organizer:
        for keys in DIALOGS:
            organizer.send("r", *keys)
            await organizer.keys_taken()
            assert organizer.app.screen is not organizer.app.event_screen, keys
            organizer.send("j", "escape")
            await organizer.keys_taken()
            assert organizer.app.screen is organizer.app.event_screen, keys
    assert path.read_bytes() == before
    assert list(Path().iterdir()) == [Path(path.name)]


async def test_the_demo_plays_on_to_a_certified_winner():
    async with organizing(create_demo(seed=3), demo=True) as organizer:
        await organizer.press("1", "space")
        assert "5 of 5 results in" in organizer.words
        await organizer.press("z")
        await organizer.sees("Certified at 95%")
        assert "★ Ada Quill ★" in organizer.words
        await organizer.press("enter", "g")
        await organizer.sees("Not ruled out: 1")


async def test_a_race_ends_and_takes_another_round(path):
    event = tourney.create(path, "race", NAMES[:4], rounds=1)
    async with organizing(event) as organizer:
        await organizer.press(*"n11")
        assert f"★ {event.winner} ★" in organizer.words and "certified" not in organizer.words
        await organizer.press("enter", "n")
        assert Office(event).one_more_round()[:30] in organizer.words
        await organizer.press("enter", "n")
        assert "round 2 of 2" in organizer.words


async def test_settings_and_export(path):
    event = tourney.create(path, players=NAMES[:4])
    async with organizing(event) as organizer:
        await organizer.press("m", "s", "tab", "tab", "x", "enter")
        assert "tables must be a whole number" in organizer.words
        await organizer.press("backspace", "1", "enter", "m", "x", "5", "enter")
        assert event.settings.tables == 1
        assert "Dara" in path.with_name("club-standings.csv").read_text()


@pytest.mark.parametrize("size", [(40, 10), (200, 60)])
async def test_odd_sizes_and_the_light_theme_without_colour(path, size, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    event = tourney.create(path, "race", NAMES, rounds=3)
    play_round(event)
    async with organizing(event, size, light=True) as organizer:
        for tab in "rspgh":
            await organizer.press(tab)
            assert "▸" in organizer.screen, tab
