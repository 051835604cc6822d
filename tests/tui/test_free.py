"""A league in free order, in the app."""

from pathlib import Path

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import AWKWARD_NAMES
from tourney.event.office import Office
from tourney.event.open_event import session_of

NAMES = ["Ada", "Adam", "Bram", "Chloé"]


def league(names=NAMES, format="elimination", **settings):
    return tourney.create(None, format, names, schedule="free", seed=1, **settings)


def game(a, b):
    return ["n", *a, "enter", *b, "enter"]


def results(event):
    return [match.describe() for match in event.matches(all=True) if match.result]


def under_cursor(organizer):
    return next(line for line in organizer.screen.splitlines() if "▸" in line).strip("│▸ ").split()


async def test_a_league_is_created_and_its_first_games_typed_without_a_pause():
    async with organizing() as organizer:
        await organizer.press("n", "0", "tab", "tab", "tab", *"10", "enter", "down", "enter")
        assert "free-order league" in organizer.words and "Round" not in organizer.words
        await organizer.press("enter", "a", *"Ada", "enter", *"Chloé", "enter", "escape")
        await organizer.press(*game("chloe", "a"), "1", *game("a", "c"), "=", *game("a", "c"), "t", *"7 11", "enter")
        assert "3 games" in organizer.words
    with tourney.open("tournament.tourney") as event:
        assert results(event) == ["Chloé beat Ada", "Ada and Chloé drew", "Chloé beat Ada 11-7"]
        assert (event.settings.schedule, event.settings.rank_by) == ("free", "strength")


async def test_a_stranger_a_leaver_and_a_player_against_themselves_are_refused():
    event = league()
    event.withdraw("Bram")
    before = session_of(event).revision
    async with organizing(event) as organizer:
        for keys, refusal in [
            (["n", *"zed", "enter"], "Nobody here is called “zed”"),
            (game("ada", "zed"), "Nobody here is called “zed”"),
            (game("ada", "ada"), "That is Ada twice"),
            (game("ada", "bram"), "Bram has withdrawn"),
        ]:
            await organizer.press(*keys)
            assert refusal in organizer.words
            await organizer.press("escape")
        assert session_of(event).revision == before


async def test_a_suggestion_takes_one_key_and_a_second_press_enters_no_other_game():
    event = league(AWKWARD_NAMES)
    (first,) = event.suggest()
    async with organizing(event) as organizer:
        await organizer.press("r", "2", "2")
        assert results(event) == [f"{first.b} beat {first.a}"] and "Already recorded" in organizer.words
        await organizer.press("u")
        assert results(event) == []


async def test_a_suggestion_stays_under_the_cursor_while_others_enter_games(path):
    with tourney.create(path, players=[*NAMES, "Dara", "Eli"], schedule="free", seed=1) as other:
        other.played("Ada", "Bram", "1-0")
        wanted = Office(other).suggested_matches(3)[2]
        a, b = [player.name for player in other.players() if player.name not in (wanted.a, wanted.b)][-2:]
        async with organizing(tourney.open(path)) as organizer:
            await organizer.press("down", "down")
            for _ in range(3):
                other.played(a, b, "1-0")
            assert {wanted.a, wanted.b} not in [{each.a, each.b} for each in Office(other).suggested_matches(3)]
            await organizer.sees("4 games")
            await organizer.press("1")
            assert results(other)[-1] == f"{wanted.a} beat {wanted.b}"

            # If that very game comes in from elsewhere, the key must not enter it again.
            await organizer.press("home")
            a, _, b = under_cursor(organizer)[:3]
            other.played(a, b, "1-0")
            await organizer.sees("6 games")
            await organizer.press("1")
            assert len(results(other)) == 6


@pytest.mark.parametrize("format", ["elimination", "borda"])
async def test_booking_for_one_player_for_a_pair_and_for_everyone(format):
    event = league([*NAMES, "Dara", "Eli"], format)
    (hers,) = event.suggest(1, "Chloé")
    async with organizing(event) as organizer:
        await organizer.press("r", "v", *"chl", "enter", "enter")
        assert hers.reason in organizer.words
        await organizer.press("+", *game(hers.b.lower(), hers.a.lower()), "+")
        assert "are booked already" in organizer.words
        await organizer.press("escape", "m", "b")
        assert "3 booked" in organizer.words
        await organizer.press(*game(hers.b.lower(), hers.a.lower()), "1", "home", "1", "2")
        assert results(event)[0] == f"{hers.b} beat {hers.a}" and len(results(event)) == 3
        await organizer.press("home", "+")
        assert "1 booked" in organizer.words and event.check() == []


async def test_an_old_result_is_found_and_its_correction_previewed():
    event = league()
    while "Bram" not in event.played("Ada", "Bram", "1-0").went_out:
        pass
    for _ in range(40):
        event.played("Adam", "Chloé", "draw")
    async with organizing(event) as organizer:
        await organizer.press("/", *"bram", "enter", *"ada", "down")
        assert under_cursor(organizer)[:2] == ["lost", "Ada"]
        await organizer.press("enter", "2")
        assert "Nothing has changed yet" in organizer.words and "Bram beat Ada" not in results(event)
        await organizer.press("enter")
        assert "Bram beat Ada" in results(event)
        assert next(player for player in event.standings() if player.name == "Bram").contender


async def test_nothing_speaks_of_rounds():
    event = league()
    while "Bram" not in event.played("Ada", "Bram", "1-0").went_out:
        pass
    event.pair()
    shut = "escape"
    walk = ["r", "enter", shut, "f", shut, "m", "s", shut, "m", "x", shut, "m", "f", shut, "s", "end", "enter", shut]
    async with organizing(event, (100, 70)) as organizer:
        for key in [*walk, "o", shut, "v", shut, "p", "g", "h", "l", "r", "?"]:
            await organizer.press(key)
            assert "round" not in organizer.words.casefold(), organizer.screen


async def test_with_scores_as_evidence_a_score_is_just_typed():
    event = league(evidence="scores")
    async with organizing(event) as organizer:
        await organizer.press(*game("ada", "bram"), *"11 7", "enter", *game("ada", "bram"), "b", "home", "9", "enter")
        assert "A score is two numbers" in organizer.words
        await organizer.press(*"-11", "enter")
        assert [match.shown_result for match in event.matches(all=True)] == ["11-7", "0-1", "9-11"]


@pytest.mark.parametrize(("key", "schedule", "out"), [("e", "free", 1), ("f", "free", 0), ("r", "rounds", 0)])
async def test_a_log_without_rounds_is_offered_free_order(key, schedule, out):
    Path("pong.csv").write_text("winner,loser\n" + "Ada,Bram\n" * 30 + "Ada,Chen\nChen,Ada\n")
    async with organizing() as organizer:
        await organizer.press("i", *"pong.csv", "tab", "right", "right", "enter")
        assert "This log has no rounds" in organizer.words and not Path("pong.tourney").exists()
        await organizer.press(key)
    with tourney.open("pong.tourney") as event:
        assert event.settings.schedule == schedule
        assert sum(player.name == "Bram" and not player.contender for player in event.standings()) == out


async def test_a_grown_log_is_loaded_again():
    log = Path("pong.csv")
    log.write_text("winner,loser\nAda,Bram\nBram,Ada\n")
    event = tourney.import_event(None, log, schedule="free")
    log.write_text(log.read_text() + "Ada,Zed\n")
    async with organizing(event) as organizer:
        await organizer.press("i", "g", "enter")
        assert "row 4: There is no player called “Zed”" in organizer.words
        await organizer.press("tab", "right", "tab", "right", "enter")
        assert "Loaded 1 game from pong.csv, as evidence" in organizer.words and len(results(event)) == 2
        await organizer.press("enter")
        assert results(event) == ["Ada beat Bram", "Bram beat Ada", "Ada beat Zed"]
