"""The roster, from the app."""

from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_round, play_until


def names(event):
    return [player.name for player in event.players()]


async def test_typing_names_and_a_namesake(path):
    event = tourney.create(path)
    async with organizing(event) as organizer:
        await organizer.press("a", *"Ada", "enter", "enter", *"quinn", "enter", *"ADA", "enter")
        assert "already entered" in organizer.words
        await organizer.press(*"Ada", "enter", "escape")
        assert names(event) == ["Ada", "quinn", "Ada (2)"]


async def test_a_pasted_list_is_previewed(path):
    event = tourney.create(path, players=["Ada"])
    async with organizing(event) as organizer:
        await organizer.paste("1. ada\r2. Bram\r\r3. Halvorsen, Ingrid\r")
        await organizer.sees("2 new players")
        assert names(event) == ["Ada"]
        await organizer.press("enter")
        assert names(event) == ["Ada", "Bram", "Halvorsen, Ingrid"]


async def test_importing_a_file_and_choosing_its_column(path):
    Path("roster.csv").write_text("Name,Team\nAda,Reds\nBram,Blues\n")
    event = tourney.create(path)
    async with organizing(event) as organizer:
        await organizer.press("i", *"nothing.csv", "enter")
        assert "nothing.csv" in organizer.words
        await organizer.press("ctrl+u", *"roster.csv", "enter")
        assert "from the column “Name”" in organizer.words
        await organizer.press("right", "enter")
        assert names(event) == ["Reds", "Blues"]


async def test_editing_checking_out_and_skipping(path):
    event = tourney.create(path, players=NAMES[:4])
    async with organizing(event) as organizer:
        await organizer.press("e", *"Bram", "enter")
        assert "Another player is called Bram" in organizer.words
        await organizer.press(
            "ctrl+u", *"Adele", "tab", *"1850", "tab", "2", "enter", "down", "c", "down", "k", "n", "enter"
        )
        ada = event.players()[0]
        assert (ada.name, ada.rating, ada.fixed_table) == ("Adele", 1850, 2)
        assert [({match.a, match.b}, match.table) for match in event.matches()] == [({"Adele", "Dara"}, 2)]


async def test_a_latecomer_is_offered_the_seat_opposite_the_bye(path):
    event = tourney.create(path, players=NAMES[:3])
    bye = event.pair()[-1]
    async with organizing(event) as organizer:
        await organizer.press("a", *"Zed", "enter")
        assert f"opposite {bye.a}" in organizer.words
        await organizer.press("enter")
        assert event.matches()[-1].b == "Zed"


async def test_withdrawing_the_leader_says_who_comes_back(path):
    event = tourney.create(path, players=NAMES[:4], seed=1)
    play = lambda a, b: "1-0" if a == "Ada" else "0-1" if b == "Ada" else "draw"  # noqa: E731
    play_until(event, lambda event: len(event.standings().contenders) < 4, play)
    async with organizing(event) as organizer:
        await organizer.press("escape", "s", "w")
        assert "back in contention" in organizer.words
        await organizer.press("enter")
        assert len(event.standings().contenders) == 3


async def test_withdrawing_with_an_open_match_asks_forfeit_or_void(path):
    event = tourney.create(path, players=NAMES[:4])
    event.pair()
    async with organizing(event) as organizer:
        await organizer.press("p", "w", "v", "enter")
        assert [match.result for match in event.matches_of("Ada")] == ["void"]


async def test_borda_warns_before_its_field_changes(path):
    event = tourney.create(path, "borda", NAMES[:4])
    play_round(event)
    async with organizing(event) as organizer:
        await organizer.press("a", *"Mike Smith", "enter")
        assert "Start the evidence again" in organizer.words
        assert names(event) == NAMES[:4]
        await organizer.press("k", "escape", "s")
        assert names(event)[-1] == "Mike Smith"
        assert "no winner can be certified" in organizer.words


async def test_a_players_keys_work_from_the_round_and_from_their_card(path):
    event = tourney.create(path, players=NAMES[:4])
    match = event.pair()[0]
    async with organizing(event) as organizer:
        await organizer.press("w", "2", "f", "enter", "s", "/", *match.a, "enter", "enter", "c")
        status = {player.name: player.status for player in event.players()}
        assert (status[match.a], status[match.b]) == ("absent", "withdrawn")


async def test_round_1_asks_before_leaving_out_those_not_checked_in(path):
    event = tourney.create(path, players=NAMES[:4])
    async with organizing(event) as organizer:
        await organizer.press("m", "i", "c", "down", "c", "n")
        assert "2 players will not be paired until checked in: Chen and Dara" in organizer.words
        await organizer.press("enter")
        assert len(event.matches()) == 1


async def test_a_players_detail_says_why_they_are_out(path):
    event = tourney.create(path, players=NAMES[:4], seed=1)
    play_until(event, lambda event: len(event.standings().contenders) < 4)
    async with organizing(event) as organizer:
        await organizer.press("s", "end", "enter")
        assert f"Out in round {event.round}" in organizer.words
        await organizer.press("o", "i", "enter")
        assert len(event.standings().contenders) == 4
