"""Entering results."""

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_round, play_until
from tourney.event.open_event import session_of


def paired(path, players=NAMES[:6], **settings):
    event = tourney.create(path, players=players, seed=1, **settings)
    event.pair()
    return event


def results(path):
    with tourney.open(path) as event:
        return [match.result for match in event.matches(all=True) if match.b]


async def test_one_key_records_a_result_and_moves_on(path):
    async with organizing(paired(path)) as organizer:
        await organizer.press("1", "2")
        assert results(path) == ["1-0", "0-1", None]
        assert "2 of 3 results in" in organizer.words
        await organizer.press("=")
        assert "n draws round 2" in organizer.words


async def test_keys_typed_faster_than_the_screen_land_on_the_right_matches(path):
    async with organizing(paired(path)) as organizer:
        await organizer.press(*"12=n", *"2u1", *"f2", *"t11-7", "enter", "n", "down", "=", "1", "2")
        assert results(path) == ["1-0", "0-1", "draw", "1-0", "a-absent", "1-0", "0-1", "draw", "1-0"]


async def test_the_next_round_waits_for_this_one(path):
    async with organizing(paired(path)) as organizer:
        await organizer.press("1", "n")
        assert "still needs 2 results" in organizer.words


async def test_a_correction_shows_who_comes_back_before_it_is_applied(path):
    event = paired(path, NAMES[:2])
    play_until(event, lambda event: event.finished)
    flip = "2" if event.matches()[0].result == "1-0" else "1"
    async with organizing(event) as organizer:
        assert "Certified at 95%" in organizer.words
        await organizer.press("enter", flip)
        assert "Bram is back in contention" in organizer.words
        await organizer.press("escape")
        assert event.finished
        await organizer.press(flip, "enter", "n")
        assert not event.finished
        assert "0 of 1 results in" in organizer.words


async def test_past_rounds_can_be_looked_at_and_corrected(path):
    event = paired(path)
    play_round(event, lambda a, b: "draw")
    event.pair()
    async with organizing(event) as organizer:
        await organizer.press("left")
        assert "Round 1 (past)" in organizer.words
        await organizer.press("1", "enter", "right", "2")
        assert results(path) == ["1-0", "draw", "draw", "0-1", None, None]


async def test_a_result_from_the_command_line_shows_and_is_not_undone_by_mistake(path):
    async with organizing(paired(path)) as organizer:
        with tourney.open(path, via="command line") as other:
            other.record(2, "0-1")
        await organizer.sees("1 of 3 results in")
        await organizer.press("u")
        assert "History tab" in organizer.words
        assert results(path) == [None, "0-1", None]
        await organizer.press("h", "x", "enter")
        assert results(path) == [None, None, None]


async def test_a_stale_screen_cannot_overwrite_a_newer_result(path, monkeypatch):
    monkeypatch.setattr("tourney.tui.event_screen._LOOK_EVERY_SECONDS", 1000)
    async with organizing(paired(path)) as organizer:
        with tourney.open(path) as other:
            other.record(1, "0-1")
        await organizer.press("1", "1")
        assert "Someone else has just changed this match" in organizer.words
        assert results(path) == ["0-1", None, None]


async def test_a_menu_on_a_match_that_has_changed_gives_way(path):
    async with organizing(paired(path)) as organizer:
        await organizer.press("enter")
        with tourney.open(path) as other:
            other.record(1, "1-0")
        await organizer.press("2", "escape", "2")
        assert "Correct this result?" in organizer.words


async def test_a_result_that_cannot_be_saved_is_refused_out_loud(path):
    event = paired(path)
    async with organizing(event) as organizer:
        session_of(event).file.execute("PRAGMA query_only = ON")
        await organizer.press("1", "2")
        assert "Nothing was saved" in organizer.words
        await organizer.press("escape")
        assert "NOT SAVED" in organizer.words
        assert "0 of 3 results in" in organizer.words
        session_of(event).file.execute("PRAGMA query_only = OFF")
        await organizer.press("1")
        assert "NOT SAVED" not in organizer.words
        assert results(path) == ["1-0", None, None]


async def test_a_bad_score_keeps_the_dialog_open(path):
    async with organizing(paired(path, best_of=3)) as organizer:
        await organizer.press(*"t3-0", "enter")
        assert "cannot happen in a best of 3" in organizer.words
        await organizer.press(*["backspace"] * 3, *"0 2", "enter")
        assert results(path) == ["0-1", None, None]


async def test_one_table_calls_the_matches_in_turn(path):
    async with organizing(paired(path, tables=1, round_minutes=30)) as organizer:
        assert organizer.words.count("queued") == 2
        assert "29:" in organizer.words or "30:00" in organizer.words
        await organizer.press("1")
        assert "Next on table 1" in organizer.words


async def test_a_postponed_match_stays_in_view_until_it_is_played(path):
    async with organizing(paired(path)) as organizer:
        await organizer.press(*"fp11n")
        assert "Postponed from earlier rounds" in organizer.words
        await organizer.press("end", "2")
        assert results(path)[0] == "0-1"
        assert "Postponed" not in organizer.words


async def test_swapping_two_players(path):
    event = paired(path)
    first, second, _ = event.matches()
    async with organizing(event) as organizer:
        await organizer.press("enter", "l", *second.b, "enter")
        assert [(match.a, match.b) for match in event.matches()[:2]] == [(second.b, first.b), (second.a, first.a)]
        assert "made by hand" in organizer.words


async def test_seventy_long_names_can_each_find_their_table(path):
    names = [f"Maximiliana Wolfeschlegelsteinhausen-Müller the {number:02}th" for number in range(70)]
    event = paired(path, names)
    theirs = next(match for match in event.matches() if names[41] in (match.a, match.b))
    async with organizing(event) as organizer:
        await organizer.press("/", *"muller 41")
        assert f"41th {theirs.table} Max" in organizer.words
        await organizer.press("enter", "=")
        assert [match.id for match in event.matches() if match.result] == [theirs.id]
        await organizer.press("/", "3", "0", "enter")
        assert "▸ 30 Max" in organizer.words


async def test_the_mouse_alone_enters_a_result(path):
    event = paired(path)
    last = event.matches()[-1]
    async with organizing(event) as organizer:
        await organizer.click(last.a)
        await organizer.click(last.a)
        await organizer.click(f"{last.b} won")
        await organizer.click("left")
        assert results(path) == ["1-0", None, "0-1"]
        await organizer.click("History")
        assert "Drew round 1" in organizer.words
