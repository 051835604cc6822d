"""Brackets, groups and the way from one stage to the next."""

import tourney
from tests.organizer import organizing
from tests.playing import AWKWARD_NAMES, NAMES, play_out, play_round
from tourney.domain.player import Entrant
from tourney.event.office import Office


def seeded(names=NAMES):
    return [Entrant(name, 2400 - place) for place, name in enumerate(names)]


async def test_a_match_appears_with_its_label_as_soon_as_its_players_are_known():
    event = tourney.create(None, "knockout", seeded(), third_place=True)
    async with organizing(event) as organizer:
        await organizer.press("b")
        assert "as it would be drawn now" in organizer.words and "1 Ada" in organizer.words
        await organizer.press("n", "1")
        assert "Semi-final" not in organizer.words
        await organizer.press("=")
        assert "Someone has to go on" in organizer.words
        await organizer.press("2")
        assert "Semi-final Ada · Eli" in organizer.words and "Quarter-final Bram · Gus" in organizer.words
        await organizer.press("n")
        assert "Each match appears by itself" in organizer.words
        await organizer.press(*"11111")
        assert "Final Ada · Bram" in organizer.words and "Third place Eli 1-0 Chen" in organizer.words
        await organizer.press("1")
        await organizer.sees("★ Ada ★")
        await organizer.press("enter", "b")
        assert "1 Ada ✓ ┐★" in organizer.words and "Third place" in organizer.words


async def test_a_correction_names_the_later_matches_that_it_would_undo_and_asks():
    event = tourney.create(None, "knockout", seeded())
    play_round(event)
    play_round(event)
    async with organizing(event) as organizer:
        await organizer.press("left", "left", "2")
        assert "2 later matches: semi-final (Ada beat Dara) and final (Ada against Bram)" in organizer.dialog
        await organizer.press("escape")
        assert event.matches(1)[0].result == "1-0"
        await organizer.press("2", "enter", "right")
        assert "Semi-final Hana · Dara" in organizer.words


async def test_a_large_bracket_scrolls_and_finds_a_player():
    event = tourney.create(None, "knockout", seeded([*AWKWARD_NAMES, *(f"Player {n}" for n in range(9, 71))]), losses=2)
    event.pair()
    async with organizing(event) as organizer:
        await organizer.press("b", "home")
        assert "Winners' bracket, part 1" in organizer.words and "1 [/]" in organizer.words
        await organizer.press("end")
        assert "only if needed" in organizer.words
        await organizer.press("/", *"tsm", "enter")
        assert "2 [TSM] Bob" in organizer.words


async def test_a_stage_is_added_changed_and_removed_in_the_menu():
    event = tourney.create(None, "race", NAMES[:6], rounds=2)
    async with organizing(event) as organizer:
        await organizer.press("m", "g", "a", "enter", "8", "enter")
        assert "A top 8 needs at least 8 players, and there are 6" in organizer.words
        await organizer.press("backspace", "4", "enter", "m", "g")
        assert "Stage 2: top 4, knockout, planned" in organizer.words
        await organizer.press("c", "2", "enter")
        assert [stage.take for stage in event.stages()] == [None, 2]
        await organizer.press("m", "g", "x", "enter")
        assert len(event.stages()) == 1


async def test_the_screen_follows_the_stage_from_free_order_to_rounds_and_back():
    event = tourney.create(None, players=NAMES, schedule="free")
    event.add_stage(4, "round-robin")
    for a, b in zip(NAMES[:4], NAMES[4:], strict=True):
        event.played(a, b, "1-0")
    async with organizing(event) as organizer:
        assert "Latest results" in organizer.words
        await organizer.press("m", "f", "enter")
        await organizer.sees("n start the top 4")
        await organizer.press("n")
        first = event.stages()[1].first_round
        assert f"round {first} of {first + 2}" in organizer.words and "Latest results" not in organizer.words
        await organizer.press("1", "u", "u")
        await organizer.sees("Stage 1 is over")
        await organizer.press("enter")
        assert "Latest results" in organizer.words


async def test_rounds_run_on_and_a_later_stage_takes_one_more():
    event = tourney.create(None, "race", NAMES, rounds=2)
    event.add_stage(4, "race", rounds=1)
    play_round(event)
    play_round(event)
    async with organizing(event) as organizer:
        await organizer.sees("Stage 1 is over")
        await organizer.press("enter", "n")
        assert "round 3 of 3" in organizer.words
        await organizer.press("1", "1")
        await organizer.sees("add a round")
        await organizer.press("a")
        assert "Add round 4?" in organizer.words
        await organizer.press("enter", "n")
        assert "round 4 of 4" in organizer.words and event.settings.rounds == 2


async def test_the_standings_show_all_stages_or_one_and_the_plot_spans_them():
    event = tourney.create(None, "round-robin", seeded(), groups=2)
    event.add_stage(4)
    play_out(event)
    async with organizing(event) as organizer:
        await organizer.sees("★ Ada ★")
        await organizer.press("enter", "s")
        assert "Out after stage 1" in organizer.words and "3= Chen" in organizer.words.replace("◆ ", "")
        await organizer.press("right")
        assert "Stage 1: round-robin" in organizer.words and "Group B" in organizer.words
        await organizer.press("right", "enter")
        assert "Ranked 1 of 8" in organizer.words and "Semi-final" in organizer.words
        assert [(moment.round, moment.contenders) for moment in Office(event).progress().moments][2:] == [
            (3, 8),
            (4, 2),
            (5, 1),
        ]


async def test_the_fixture_list_is_what_the_draws_then_give():
    event = tourney.create(None, "round-robin", seeded(NAMES[:7]), groups=2, cycles=2)
    event.check_out("Gus")
    listed, whole = Office(event).fixtures(100)
    assert whole and event.round == 0 and not Office(event).fixtures(3)[1]
    event.check_in("Gus")
    async with organizing(event) as organizer:
        await organizer.press("n", "l", "b")
        assert "Round 2, not drawn yet" in organizer.words and "Ada" not in organizer.words
        await organizer.press("enter", "1")
        assert [match.group for match in event.matches() if match.result] == ["B"]
        for match in Office(event).unplayed():
            event.record(match.id, "1-0")
        play_out(event)
        assert [(m.round, m.a, m.b) for m in listed] == [(m.round, m.a, m.b) for m in event.matches(all=True)]


async def test_the_forfeit_dialog_puts_both_out_and_the_bracket_shows_the_bye():
    event = tourney.create(None, "knockout", seeded())
    async with organizing(event) as organizer:
        await organizer.press("n", "1", "f")
        assert "Neither came: both are out" in organizer.dialog and "Void" not in organizer.dialog
        await organizer.press("b")
        assert "Semi-final: Ada has a bye" in organizer.words and "2 matches to play" in organizer.words
        await organizer.press("b")
        assert all(words in organizer.words for words in ("4 Dara F", "5 Eli F", "┌─ bye"))
