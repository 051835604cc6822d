"""The start screen and the new-event dialog."""

from pathlib import Path

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_round
from tourney import formats
from tourney.formats.event_kinds import EVENT_KINDS


async def test_an_evening_is_offered_a_race_with_the_planners_figures():
    async with organizing() as organizer:
        await organizer.press("n", "0", *"Friday Blitz", "tab", "4", "tab", "1", "tab", *"20", "tab", "2", "enter")
        await organizer.sees("Choose race")
        assert "Race ★" in organizer.words
        await organizer.press("enter", "enter")
        assert "Created friday-blitz.tourney" in organizer.words
    with tourney.open("friday-blitz.tourney") as event:
        settings = event.settings
    assert (settings.name, settings.format, settings.rounds, settings.tables) == ("Friday Blitz", "race", 3, 1)


async def test_without_a_limit_the_guarantee_is_offered_and_a_short_one_is_warned_of():
    async with organizing() as organizer:
        await organizer.press("n", "0", "enter")
        assert "▸ Elimination Who is strongest, with a guarantee?" in organizer.words
        await organizer.press("enter", "5", "tab", *"99", "enter")
        assert "unlikely in 5 rounds" in organizer.words
        assert not Path("tournament.tourney").exists()
        await organizer.press("c")
    with tourney.open("tournament.tourney") as event:
        assert (event.settings.format, event.settings.confidence) == ("elimination", 0.99)


async def test_nonsense_is_refused_in_the_dialog():
    async with organizing() as organizer:
        await organizer.press("n", "0", "tab", *"many", "enter")
        assert "“Players expected” needs a number" in organizer.words


async def test_events_in_the_folder_open_and_a_damaged_one_is_restored(path):
    with tourney.create(path, players=NAMES[:2]) as event:
        play_round(event)
    path.write_bytes(path.read_bytes()[:5000])
    async with organizing() as organizer:
        await organizer.press("1")
        assert "Restore the latest backup?" in organizer.words
        await organizer.press("enter")
        assert "1 of 1 results in" in organizer.words
        await organizer.press("m", "z", "o", *"missing.tourney", "enter")
        assert "There is no file missing.tourney" in organizer.words


async def test_importing_past_results():
    Path("spring.csv").write_text("round,a,b,result\n1,Ada,Bram,1-0\n2,Bram,Ada,draw\n")
    async with organizing() as organizer:
        await organizer.press("i", *"spring.csv", "tab", "right", "right", "enter", "s")
        assert "2 imported rounds" in organizer.words


async def test_tier_sizes_are_checked_against_the_players_expected_and_then_planned(monkeypatch):
    monkeypatch.setattr("tourney.simulation.planner._MOST_RUNS", 10)
    async with organizing() as organizer:
        await organizer.press("n", "0", "tab", "6", "enter", "end", "up", "up", "enter", *"3,4", "tab", "3", "enter")
        assert "does not fit the 6 players" in organizer.words
        await organizer.press("d", "end", "backspace", "3", "enter")
        assert "misplaces an estimated" in organizer.words
        await organizer.press("enter")
    with tourney.open("tournament.tourney") as event:
        assert (event.settings.tiers, event.settings.rounds) == ((3, 3), 3)


@pytest.mark.parametrize("place", range(len(formats.presets())))
async def test_every_way_of_playing_can_be_created_with_the_details_that_are_offered(place):
    format_, preset = formats.presets()[place]
    needed = "2,2" if format_.name == "tiers" else "5" * bool(format_.needs)
    async with organizing() as organizer:
        await organizer.press("n", "0", "enter", "home", *["down"] * place, "enter", *needed, "enter")
        assert "Created tournament.tourney" in organizer.words
        settings = organizer.app.event.settings
    assert settings.format == format_.name and preset.settings.items() <= vars(settings).items()


@pytest.mark.parametrize("place", range(len(EVENT_KINDS)))
async def test_every_kind_of_event_is_three_keys_away_with_the_rest_filled_in(place):
    kind = EVENT_KINDS[place]
    async with organizing() as organizer:
        await organizer.press("n", "123456789j"[place])
        assert kind.rules in organizer.dialog and "Save as" not in organizer.dialog
        await organizer.press("enter")
        assert "Now add the" in organizer.words
        first, *later = organizer.app.event.stages()
    assert first.format == kind.format and kind.settings.items() <= vars(first.settings).items()
    assert [stage.take for stage in later] == [kind.cut] * bool(kind.cut)


async def test_more_shows_the_rest_and_a_refused_cut_leaves_no_file():
    async with organizing() as organizer:
        await organizer.press("n")
        assert "ends with rematches among the leaders" in organizer.dialog
        await organizer.press("end", "up", "up", "up")
        assert "not a knockout" in organizer.dialog
        await organizer.press("5", *"Spring", "tab", "4", "tab", "1", "enter")
        assert "The number who go on must be" in organizer.dialog and not [*Path().iterdir()]
        await organizer.press("backspace", "8", "tab", "enter", "tab", "3")
        assert "Points for a win" in organizer.dialog
        await organizer.press("enter")
    with tourney.open("spring.tourney") as event:
        groups, playoff = event.stages()
    assert (groups.settings.groups, groups.settings.tables, playoff.take, playoff.settings.third_place) == (
        4,
        3,
        8,
        True,
    )


async def test_a_design_in_two_stages_is_created_from_the_plan(monkeypatch):
    monkeypatch.setattr("tourney.simulation.planner._MOST_RUNS", 10)
    async with organizing() as organizer:
        await organizer.press("n", "0", "tab", "8", "up", "up", "5", "enter")
        await organizer.sees("Crowns the strongest")
        await organizer.press("end")
        while "▸ Swiss, then a top" not in organizer.dialog:
            assert "▸ Peer" not in organizer.dialog
            await organizer.press("up")
        await organizer.press("enter", "enter")
        first, second = organizer.app.event.stages()
    assert (first.format, first.settings.rounds, second.format, second.take) == ("swiss", 3, "knockout", 4)


async def test_an_import_takes_a_column_of_clusters_and_shows_all_that_it_assumed():
    Path("votes.csv").write_text("round,a,b,result,judge,room\n1,Ada,Bram,1-0,Kim,4\n2,Bram,Ada.,draw,Kim,4\n")
    async with organizing() as organizer:
        await organizer.press("i", *"votes.csv", *["tab"] * 4, *"judge", "enter")
        for remark in ("possibly the same", "Column left out: “room”", "Rows with the same “judge”"):
            assert remark in organizer.dialog
        await organizer.press("escape")
        assert "Ada wins after 2 rounds" in organizer.words
