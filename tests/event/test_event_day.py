"""Situations that break tournament programs, each under every rule that it applies to."""

import json
from collections import Counter
from dataclasses import asdict

import pytest

from tests.playing import NAMES, in_order, play_out, play_round, play_until
from tests.variants import (
    PUBLISHED,
    RACES,
    ROUND_ROBIN,
    TIGHT,
    names_in,
    open_matches,
    refused,
    standing,
    under,
    win_for,
)
from tourney.event.office import Office


def play_until_someone_is_out(event, play=in_order):
    with event.batch():
        while not play_round(event, play).went_out:
            assert event.round < 1000


def test_a_round_played_and_undone_three_times_leaves_no_trace(start):
    event = start(5)
    at_first, draws = event.standings(), []
    for _ in range(3):
        play_round(event)
        draws.append(names_in(event.matches()))
        for _ in range(3):
            event.undo()
        assert event.standings() == at_first
    assert draws[0] == draws[1] == draws[2]


def test_correcting_an_old_result_brings_back_whoever_went_out_on_it(start, variant):
    event = start(2 if variant in PUBLISHED else 4)
    play_until_someone_is_out(event)
    loser, matches = event.standings()[-1].name, event.matches(all=True)
    for match in event.matches_of(loser):
        change = event.record(match.id, win_for(loser, match), correct=True)
        if loser in change.came_back:
            break
    assert "back in contention" in str(change)
    assert standing(event, loser).contender
    assert [(m.id, m.a, m.b) for m in event.matches(all=True)] == [(m.id, m.a, m.b) for m in matches]
    assert loser in names_in(event.pair())


@under(TIGHT)
def test_a_mistyped_deciding_result_is_corrected_after_the_finish_and_play_resumes(start):
    event = start(2)
    play_out(event)
    deciding = event.matches()[0]
    change = event.record(deciding.id, win_for("Bram", deciding), correct=True)
    assert "open again" in str(change)
    assert (event.finished, event.winner, event.certified) == (False, None, False)
    play_out(event)
    assert (event.winner, event.certified) == ("Ada", True)


def test_a_correction_after_the_last_round_names_the_new_winner(start, variant):
    event = start(2, rounds=2 if variant == "race-cut-to" else 1)
    play_out(event)
    assert event.winner == "Ada"
    changes = [event.record(match.id, win_for("Bram", match), correct=True) for match in event.matches(all=True)]
    assert "Bram finishes first" in " ".join(map(str, changes))
    assert event.winner == "Bram"


def test_a_swap_keeps_the_results_that_are_in_and_marks_its_matches(start):
    event = start(8)
    event.add("Ivo", "Juno", "Kai", "Lena")
    drawn = event.pair()
    for match in drawn[:3]:
        event.record(match.id, "1-0")
    before = event.matches()
    with refused(event, "already"):
        event.swap(drawn[0].a, drawn[3].a)
    event.swap(drawn[3].a, drawn[4].b)
    after = event.matches()
    assert after[:3] + after[5:] == before[:3] + before[5:]
    assert (after[3].a, after[4].b) == (drawn[4].b, drawn[3].a)
    assert [match.by_hand for match in after] == [False, False, False, True, True, False]


def test_a_draw_then_a_withdrawal_then_reopening_pairs_everyone_else_once(start, reopen):
    event = start(6)
    first, *others = event.pair()
    event.record(first.id, "draw")
    event.withdraw(first.a)
    event.close()
    event = reopen()
    assert event.pair() == others
    play_round(event)
    assert sorted(names_in(event.pair())) == sorted(set(NAMES[:6]) - {first.a})


@pytest.mark.parametrize(("choice", "result", "points"), [("forfeit", "a-absent", 1), ("void", "void", 0)])
def test_withdrawing_with_a_match_open_lets_the_round_close(start, choice, result, points):
    event = start(4)
    left, other = event.pair()
    event.record(other.id, "1-0")
    event.withdraw(left.a, open_match=choice)
    assert event.matches(1)[0].result == result
    assert (standing(event, left.b).points, standing(event, left.b).wins) == (points, 0)
    assert event.pair()[0].round == 2


def test_withdrawing_without_a_choice_leaves_the_match_open_and_says_so(start):
    event = start(4)
    match = event.pair()[0]
    assert f"Still open: match {match.id}" in str(event.withdraw(match.a))
    assert open_matches(event)[0] == match


@under(TIGHT, PUBLISHED, {"race": None}, ROUND_ROBIN)
def test_when_the_leader_withdraws_those_out_on_their_account_come_back(start, variant):
    # The others draw among themselves, so nobody but the leader can have put them out.
    event = start(2 if variant in PUBLISHED else 4)
    play_until_someone_is_out(event, lambda a, b: "1-0" if a == "Ada" else "0-1" if b == "Ada" else "draw")
    out = {player.name for player in event.standings() if not player.contender}
    change = event.withdraw("Ada")
    assert set(change.came_back) == out
    assert "back in contention" in str(change)
    assert not event.certified


@under(TIGHT, {"race": None}, ROUND_ROBIN)
def test_a_latecomer_takes_the_seat_opposite_the_bye_and_no_table_moves(start):
    event = start(5)
    play_round(event)
    play_round(event)
    *tables, bye = event.pair()
    event.add("Zoe")
    event.seat("Zoe")
    *still, seated = event.matches()
    assert still == tables
    assert (seated.a, seated.b, seated.state, seated.table, seated.by_hand) == (bye.a, "Zoe", "playing", 3, True)


@under(PUBLISHED)
def test_the_published_bounds_refuse_a_latecomer_and_point_to_tight(start):
    event = start(4)
    event.pair()
    with refused(event, "--bounds tight"):
        event.add("Zoe")


@pytest.mark.parametrize(("staying", "rounds"), [(0, 1), (1, 0), (1, 1)])
def test_pairing_with_all_or_all_but_one_withdrawn_says_what_to_do(start, staying, rounds):
    event = start(4)
    play_until(event, lambda event: event.round == rounds)
    event.withdraw(*NAMES[staying:4])
    with refused(event, "needs two players.*bring back"):
        event.pair()
    assert (event.round, event.certified) == (rounds, False)


@under({"race": None}, ROUND_ROBIN)
def test_nobody_gets_a_second_bye_before_everyone_has_had_one(start):
    event = start(7)
    play_until(event, lambda event: event.round == 3)
    event.record(event.matches(1)[0].id, "draw", correct=True)
    play_out(event)
    assert sorted(match.a for match in event.matches(all=True) if match.b is None) == NAMES[:7]


def test_one_table_calls_every_match_one_at_a_time(start):
    event = start(8, tables=1, rounds=5)
    while not event.finished:
        (called,) = [match for match in event.pair() if match.state == "playing"]
        assert called.table == 1
        event.record(called.id, "draw")
    assert event.round == 5
    assert {match.state for match in event.matches(all=True)} <= {"done", "bye"}


@pytest.mark.parametrize("postponed", [False, True])
def test_a_match_that_cannot_be_played_today_does_not_hold_up_the_event(start, postponed):
    event = start(4)
    stuck, other = event.pair()
    event.record(other.id, "1-0")
    event.postpone(stuck.id) if postponed else event.record(stuck.id, "void")
    play_round(event, lambda a, b: "draw")
    assert (event.round, standing(event, stuck.a).points) == (2, 0.5)
    assert any("postponed" in note for note in event.standings().notes) == postponed
    event.record(stuck.id, "1-0", correct=not postponed)
    assert (standing(event, stuck.a).points, event.postponed(), event.check()) == (1.5, [], [])


def test_best_of_three_takes_two_nil_and_refuses_what_cannot_happen(start):
    event = start(2, best_of=3)
    (match,) = event.pair()
    for impossible in ("2-2", "3-0"):
        with refused(event, "best of 3"):
            event.record(match.id, impossible)
    event.record(match.id, "2-0")
    (match,) = event.matches()
    assert (match.state, match.result, match.games) == ("done", "1-0", (2, 0))


@pytest.mark.parametrize("sides_swapped", [False, True])
def test_the_same_named_person_wins_from_either_side(start, sides_swapped):
    event, winner = start(2), "Bram"
    (drawn,) = event.pair()
    if sides_swapped:
        event.swap("Ada", "Bram")
    (match,) = event.matches()
    assert (match.a == drawn.b) == sides_swapped
    change = event.record(match.id, "11-7" if match.a == winner else "7-11")
    for told in (change.summary, event.history(1)[0].summary, event.matches()[0].describe()):
        assert f"{winner} beat" in told and "11-7" in told
    assert (standing(event, winner).wins, event.standings()[0].name) == (1, winner)


@under(TIGHT, PUBLISHED, {"race": None}, ROUND_ROBIN)
@pytest.mark.parametrize("result", ["sweep", "draw"])
def test_three_hundred_equal_results_keep_every_figure_finite(start, variant, result):
    event = start(2, rounds=300, **({"confidence": 1 - 1e-15} if variant in TIGHT | PUBLISHED else {}))
    with event.batch():
        play_out(event, lambda a, b: "draw" if result == "draw" else "1-0" if a == "Ada" else "0-1")
    standings = event.standings()
    json.dumps(asdict(standings), allow_nan=False)
    if result == "sweep":
        assert standings.winner == "Ada"
    else:
        assert (standings.ended_by, standings.certified) == ("limit", False)


@under(TIGHT, PUBLISHED)
def test_an_event_of_nothing_but_draws_says_why_it_cannot_end(start):
    event = start(2)
    play_until(event, lambda event: event.round == 25, lambda a, b: "draw")
    assert any("draws alone" in note for note in event.standings().notes)


@pytest.mark.parametrize(("players", "advice"), [(0, "Add at least two"), (1, "Add at least two"), (2, "round 1")])
def test_an_event_without_a_round_says_what_to_do_next(start, players, advice):
    event = start(players)
    assert advice in event.standings().summary
    assert (event.matches(), Office(event).progress().moments, event.check()) == ([], [], [])
    event.finish()
    assert "no leader" in event.standings().summary


def test_a_roster_imported_twice_is_reported_and_namesakes_are_told_apart(start, tmp_path):
    event, roster = start(0), tmp_path / "roster.txt"
    roster.write_text("Zoë Quill\nBram Oak\n", encoding="utf-8")
    event.import_players(roster)
    roster.write_text("ZOE\u0308   quill\n ｂram oak\n", encoding="utf-8")
    assert "not added again" in str(event.import_players(roster))
    assert "Bram Oak (2)" in str(event.add("Bram Oak"))
    assert [player.name for player in event.players()] == ["Zoë Quill", "Bram Oak", "Bram Oak (2)"]


@under(TIGHT, PUBLISHED, RACES)
def test_a_bye_a_skipped_round_and_a_forfeit_are_three_things(start):
    event = start(4, bye_points=0.75, forfeit_points=0.25)
    event.skip("Dara")
    match, bye = event.pair()
    event.record(match.id, "b-absent")
    points = {player.name: player.points for player in event.standings()}
    assert points == {bye.a: 0.75, match.a: 0.25, match.b: 0, "Dara": 0}
    assert Counter(player.record for player in event.standings()) == {"0-0-0": 4}
    assert Office(event).skipped() == [(1, 4)]
