"""Late byes, pairing again, stages that come and go, and what the app says of them."""

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_round


def pairs(event):
    return [(match.a, match.b) for match in event.matches()]


async def test_a_correction_offers_to_pair_the_next_round_again():
    event = tourney.create(None, "swiss", NAMES, rounds=3, seed=1)
    play_round(event, lambda a, b: "1-0")
    event.pair()
    before = pairs(event)
    async with organizing(event) as organizer:
        await organizer.press("left", "2")
        assert "pair it again" in organizer.dialog and "Nobody goes out" not in organizer.dialog
        await organizer.press("enter")
        assert "Pair round 2 again?" in organizer.words
        await organizer.press("escape")
        assert pairs(event) == before
        await organizer.press("down", "2", "enter", "enter")
        assert pairs(event) != before and "Drew round 2 again" in organizer.words and "(past)" not in organizer.words


async def test_a_latecomer_is_offered_a_bye_in_the_round_being_played():
    event = tourney.create(None, "swiss", NAMES[:4], rounds=3, seed=1)
    event.pair()
    event.add("Eli")
    async with organizing(event) as organizer:
        await organizer.press("p", "end", "o", "y", "enter")
        assert [(match.round, match.bye_points) for match in event.matches_of("Eli")] == [(1, 0.5)]


async def test_a_playoff_started_from_the_players_tab_is_counted_and_can_be_removed_and_redone():
    event = tourney.create(None, "race", NAMES[:6], rounds=1, seed=1)
    event.add_stage(4)
    play_round(event)
    async with organizing(event) as organizer:
        await organizer.press("enter", "p", "m", "g", "n")
        assert "2 matches to play" in organizer.screen.splitlines()[0]
        await organizer.press("m", "g", "x", "enter", "u")
        assert "2 matches to play" in organizer.screen.splitlines()[0]
        await organizer.press("U")
        assert len(event.stages()) == 1 and event.check() == []


async def test_a_win_by_key_does_not_look_like_one_to_nil():
    event = tourney.create(None, "round-robin", NAMES[:4], tiebreaks="difference", seed=1)
    first, second = event.pair()
    async with organizing(event) as organizer:
        await organizer.press("1", *"t1-0", "enter")
        assert f"{first.a} W-L {first.b}" in organizer.words and f"{second.a} 1-0 {second.b}" in organizer.words
        assert "W-L: no score was entered" in organizer.words
        await organizer.press("l")
        assert f"{first.a} W-L, no score {first.b}" in organizer.dialog
        await organizer.press("escape", "v", *first.b, "enter")
        assert "lost, no score" in organizer.dialog


async def test_a_ladder_with_a_verdict_says_so_once_and_plays_on():
    event = tourney.create(None, players=NAMES[:2], schedule="free", seed=1)
    while not event.finished:
        event.played("Ada", "Bram", "1-0")
    games = len(event.matches(all=True))
    async with organizing(event) as organizer:
        await organizer.sees("★ Ada ★")
        await organizer.press("enter", "n", *"ada", "enter", *"bram", "enter", "1")
        assert len(event.matches(all=True)) == games + 1 and event.certified
        assert "★" not in organizer.words and "finished" not in organizer.screen.splitlines()[0]
        await organizer.press("m", "f", "enter")
        await organizer.sees("★ Ada ★")
        await organizer.press("enter")
        assert "finished" in organizer.screen.splitlines()[0] and event.certified
