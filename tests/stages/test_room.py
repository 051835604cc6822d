"""Tables, the queue, rounds drawn ahead, swaps, seats and the clock."""

import sqlite3
from itertools import pairwise

import numpy as np
import pytest

import tourney
from tests.event.invariants import assert_tables_are_in_order
from tests.playing import play_out, play_round
from tests.variants import PUBLISHED, RACES, ROUND_ROBIN, TIGHT, names_in, open_matches, refused, under
from tourney.event.office import Office


def seating(event):
    return [(match.state, match.table) for match in event.matches()]


def test_the_next_match_is_called_to_the_table_that_was_freed(create):
    event = create(8, tables=2)
    matches = event.pair()
    assert seating(event) == [("playing", 1), ("playing", 2), ("queued", None), ("queued", None)]
    assert f"Next on table 2: {matches[2].describe()}" in str(event.record(matches[1].id, "1-0"))
    event.postpone(matches[0].id)
    assert seating(event) == [("postponed", None), ("done", 2), ("playing", 2), ("playing", 1)]


def test_a_queued_match_can_be_recorded_without_being_called(create):
    event = create(4, tables=1)
    event.record(event.pair()[1].id, "1-0")
    assert seating(event) == [("playing", 1), ("done", None)]


def test_changing_the_tables_midway_calls_or_requeues_matches(create):
    event = create(6, tables=1)
    event.pair()
    event.set(tables=None)
    assert seating(event) == [("playing", 1), ("playing", 2), ("playing", 3)]
    assert "Back in the queue" in str(event.set(tables=2))
    assert seating(event) == [("playing", 1), ("playing", 2), ("queued", None)]


def test_a_fixed_table_is_kept_in_every_round(start):
    event = start(6, tables=2, rounds=3)
    event.set_player("Ada", fixed_table=2)
    event.set_player("Bram", fixed_table=2)
    while not event.finished:
        called = [match for match in event.pair() if match.state == "playing"]
        assert_tables_are_in_order(event)
        event.record(called[0].id, "draw")
    assert {match.table for name in ("Ada", "Bram") for match in event.matches_of(name)} == {2}


def test_a_fixed_table_must_exist(create):
    event = create(4, tables=3)
    with refused(event, "from 1 to 3"):
        event.set_player("Ada", fixed_table=4)
    event.set_player("Ada", fixed_table=3)
    with refused(event, "Ada always plays at table 3"):
        event.set(tables=2)


def test_fixing_a_table_does_not_move_a_match_in_play(create):
    event = create(4)
    matches = event.pair()
    assert "next match" in str(event.set_player(matches[0].a, fixed_table=2))
    assert event.matches() == matches


def test_a_swap_takes_a_fixed_table_along(create):
    event = create(4)
    event.set_player("Ada", fixed_table=2)
    other = next(match for match in event.pair() if match.table == 1)
    event.swap("Ada", other.a)
    assert event.matches_of("Ada")[0].table == 2
    assert_tables_are_in_order(event)


@under(TIGHT, PUBLISHED, ROUND_ROBIN)
def test_rounds_drawn_ahead_are_decided_in_order(start):
    event = start(4)
    matches = event.pair(ahead=2)
    assert [(match.round, match.state) for match in matches[::2]] == [(1, "playing"), (2, "queued"), (3, "queued")]
    assert event.pair(ahead=2) == event.pair() == matches
    for match in matches[:0:-1]:
        event.record(match.id, "1-0")
    assert Office(event).current_round() == 1
    event.record(matches[0].id, "1-0")
    assert all(row["decided_by"] for row in Office(event).dump()["rounds"])


@under(RACES)
def test_a_race_cannot_be_drawn_ahead(start):
    event = start(4)
    with refused(event, "one round at a time"):
        event.pair(ahead=1)


def test_drawing_ahead_stops_at_the_last_round_or_the_first_that_cannot_be_drawn(create):
    event = create(2, rounds=4)
    event.skip("Ada", 3)
    assert [match.round for match in event.pair(ahead=9)] == [1, 2]
    event.skip("Ada", 3, cancel=True)
    assert [match.round for match in event.pair(ahead=np.int64(9))] == [1, 2, 3, 4]


def test_drawing_ahead_calls_those_who_are_already_free(create):
    event = create(8)
    for match in event.pair()[1:]:
        event.record(match.id, "draw")
    assert any(match.round == 2 and match.state == "playing" for match in event.pair(ahead=1))
    assert_tables_are_in_order(event)


def test_each_round_has_a_clock_from_when_its_turn_comes(create):
    event = create(2, round_minutes=5)
    first, _ = event.pair(ahead=1)
    before = event.clock()
    event.record(first.id, "1-0")
    assert (before.round, event.clock().round) == (1, 2) and event.clock().since >= before.since


def test_a_player_can_swap_with_the_bye(start):
    event = start(3)
    match, bye = event.pair()
    event.swap(match.a, bye.a)
    assert names_in(event.matches()) == [bye.a, match.b, match.a]


@pytest.mark.parametrize(
    ("names", "saying"), [(("Ada", "ada"), "twice"), (("Ada", "Zoe"), "not playing"), (("Ada", "Who"), "no player")]
)
def test_a_swap_needs_two_players_of_the_round(create, names, saying):
    event = create(4)
    with refused(event, "Pair the next round"):
        event.swap("Ada", "Bram")
    event.pair()
    event.add("Zoe")
    with refused(event, saying):
        event.swap(*names)


def test_a_seat_needs_a_bye_and_a_player_who_is_here(create):
    event = create(3)
    event.pair()
    event.add("Yan", "Zoe", absent=True)
    with refused(event, "already in this round"):
        event.seat("Ada")
    with refused(event, "Check them in"):
        event.seat("Zoe")
    event.check_in("Yan", "Zoe")
    event.seat("Zoe")
    with refused(event, "no free seat"):
        event.seat("Yan")


def test_finishing_midway_stops_the_round_and_reopening_resumes_it(start):
    event = start(4, tables=1)
    first, second = event.pair()
    event.record(first.id, "1-0")
    event.finish()
    assert (event.winner, event.certified, event.standings().ended_by) == (first.a, False, "organizer")
    for action in (lambda: event.record(second.id, "1-0"), event.pair, lambda: event.add("Zoe")):
        with refused(event, "finished.*reopen"):
            action()
    event.reopen()
    assert [match.id for match in open_matches(event)] == [second.id]


@under(TIGHT, PUBLISHED, RACES)
def test_more_rounds_carry_on_an_event_that_reached_its_limit(start):
    event = start(4, rounds=3)
    play_out(event)
    with refused(event, "more rounds"):
        event.pair()
    with refused(event, "already has 3 rounds"):
        event.set(rounds=2)
    assert "open again" in str(event.set(rounds=4))
    play_round(event)
    assert (event.round, event.finished) == (4, True)


def test_a_complete_round_robin_does_not_suggest_more_rounds(create):
    event = create(2, format="round-robin")
    play_out(event)
    with refused(event, "undo or correct"):
        event.reopen()


def test_a_winner_is_not_final_while_a_postponed_match_could_overturn_them():
    event = tourney.create(None, "round-robin", ["Ada", "Bram", "Chen"], bye_points=0)
    while not event.finished:
        match = event.pair()[0]
        if {match.a, match.b} == {"Bram", "Chen"}:
            event.postpone(match.id)
        else:
            event.record(match.id, "draw")
    assert "not final: Bram and Chen can still catch up" in event.standings().summary.replace(
        "Chen and Bram", "Bram and Chen"
    )
    event.record(event.postponed()[0].id, "void")
    assert event.standings().summary.startswith("Ada wins")


def test_finishing_in_mid_round_says_what_was_not_played():
    event = tourney.create(None, "race", ["Ada", "Bram", "Chen", "Dara"], rounds=3)
    event.record(event.pair()[0].id, "1-0")
    event.finish()
    assert "in round 1, with 1 match not played" in event.standings().summary


def test_someone_who_cannot_win_a_race_is_not_called_out_and_can_be_seated():
    event = tourney.create(None, "race", ["Ada", "Bram", "Chen", "Dara"], rounds=3, seed=1)
    for _ in range(2):
        for match in event.pair():
            event.record(match.id, "1-0" if match.a < match.b else "0-1")
    last = event.standings()[-1]
    assert (last.contender, last.sent_home, last.fate) == (False, False, "cannot win")
    event.check_out(last.name)
    event.pair()
    event.check_in(last.name)
    event.seat(last.name)
    assert [match.b for match in event.matches()][-1] == last.name


def test_tier_sizes_can_change_until_the_first_draw():
    event = tourney.create(None, "tiers", ["Ada", "Bram", "Chen", "Dara"], tiers=[2, 2])
    event.add("Eli")
    with pytest.raises(tourney.TourneyError, match="add up"):
        event.pair()
    event.set(tiers="2,3")
    event.pair()
    with pytest.raises(tourney.TourneyError, match="fixed"):
        event.set(tiers="1,4")


def play_as_called(event):
    """Each match in the order of its call, with the first called ending first."""
    order, playing = [], []
    while not event.finished:
        playing += [match for match in event.pair() if match.state == "playing" and match not in playing]
        order.append(playing.pop(0))
        event.record(order[-1].id, "draw")
    return order


@pytest.mark.parametrize("ahead", [0, 9])
@pytest.mark.parametrize("players", [6, 7, 8])
def test_on_one_table_nobody_plays_twice_running(create, players, ahead):
    event = create(players, format="round-robin", tables=1)
    event.pair(ahead)
    order = play_as_called(event)
    assert len(order) == players * (players - 1) // 2
    assert [pair for pair in pairwise(order) if len(set(names_in(pair))) < 4] == []
    assert order == sorted(order, key=lambda match: match.round)


def test_the_rest_is_given_in_any_format_and_survives_reopening_and_undo(start, reopen):
    event = start(8, tables=1)
    for _ in range(3):
        for _ in range(4):
            (last,) = [match for match in event.pair() if match.state == "playing"]
            event.record(last.id, "draw")
        event.undo(), event.redo(), event.rename(last.a, f"{last.a}!"), event.undo()
        (called,) = [match for match in reopen().pair() if match.state == "playing"]
        assert not {called.a, called.b} & {last.a, last.b}


def test_a_results_work_does_not_grow_with_the_queue(monkeypatch):
    steps, connect = [], sqlite3.connect

    def counting(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(lambda: steps.append(1), 1)  # called at each step of SQLite's machine
        return connection

    def work(ahead, tables):
        with tourney.create(None, "round-robin", [f"P{n}" for n in range(24)], seed=1, tables=tables) as event:
            event.check_out("P0", "P1")  # They are free all along, so no search can stop at "everyone is busy".
            matches = [match for match in event.pair(ahead) if match.is_open]
            steps.clear()
            for match in matches[:14]:
                event.record(match.id, "draw")
            return len(steps)

    monkeypatch.setattr(sqlite3, "connect", counting)
    for tables in (None, 2):
        assert 0 < work(20, tables) < 1.1 * work(3, tables)


def test_a_draw_ahead_that_called_a_table_can_be_undone_and_so_can_all_before_it(create):
    event = create(6, format="round-robin")
    dumps = [Office(event).dump()]
    for action in (event.pair, lambda: event.record(1, "1-0"), lambda: event.record(2, "1-0"), lambda: event.pair(1)):
        action()
        dumps.append(Office(event).dump())
    assert any(match.round == 2 and match.state == "playing" for match in event.matches())
    for step, expected in ((event.undo, dumps[-2::-1]), (event.redo, dumps[1:])):
        assert [(step(), Office(event).dump())[1] for _ in expected] == expected
