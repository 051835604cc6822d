"""Leagues as people play them: late matches, holidays, odd fields, and those who are out."""

from collections import Counter

import pytest

import tourney
from tests.evidence.test_protections import (
    TIERS,
    case_against,
    each_betting_rule,
    each_whole_field_rule,
    finish_round,
    match_of,
    pairs,
    started,
)
from tests.playing import NAMES, by_ladder, in_order, play_out, play_round, play_until
from tests.variants import names_in, refused, standing
from tourney.event.open_event import session_of


def proof(event):
    return {p.name: (p.score, p.low, p.high, p.evidence_against, p.proved_ranks) for p in event.standings()}


def slow_going(event):
    return next((note for note in event.standings().notes if note.startswith("Slow going")), "")


def put_off(event, name):
    event.pair()
    event.postpone((match := match_of(event, name)).id)
    finish_round(event)
    return match


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, TIERS], ids=str)
def test_a_late_match_counts_in_full_once_it_is_played(rule):
    event, on_time = started(4, 5, **rule), started(4, 6, **rule)
    match = put_off(event, "Dara")
    assert standing(event, "Dara").high > standing(on_time, "Dara").high
    event.record(match.id, in_order(match.a, match.b))
    assert (proof(event), event.check()) == (proof(on_time), [])


@each_betting_rule
def test_a_late_result_does_not_steer_the_bets_of_the_rounds_since(rule):
    def form_after(result):
        event = started(4, 3, format=rule)
        match = put_off(event, "Dara")
        event.record(match.id, result)
        return session_of(event).look(lambda ledger: ledger.stage.contest.test.form().tolist())

    assert form_after("1-0") == form_after("0-1")


@each_whole_field_rule
def test_a_holiday_costs_only_the_games_missed_and_they_are_made_up(rule):
    event = started(6, confidence=0.9999, **rule)
    event.skip("Chen", through=3)
    for _ in range(3):
        assert "Chen" not in names_in(event.pair())
        finish_round(event)
    for _ in range(9):
        play_round(event)
    met = Counter(frozenset((match.a, match.b)) for match in event.matches(all=True) if match.b)
    assert len(met) == 15 and {times for pair, times in met.items() if "Chen" in pair} == {1, 2}
    table = event.standings()
    assert [(player.name, round(player.score, 9)) for player in table] == [(NAMES[i], (5 - i) / 5) for i in range(6)]
    assert table[-1].high < 1 and not any("no evidence" in note for note in table.notes)


@each_whole_field_rule
def test_a_league_that_never_has_everyone_there_is_still_certified(rule, tmp_path):
    event = started(4, **rule)
    while not event.finished:
        assert event.round < 150
        event.skip(NAMES[event.round % 4])
        play_round(event)
    assert event.certified and event.standings()[0].name == "Ada" and event.check() == []
    event.export(tmp_path / "event.json")
    assert tourney.import_event(None, tmp_path / "event.json").standings() == event.standings()


@each_whole_field_rule
@pytest.mark.parametrize("players", [3, 5, 7])
def test_an_odd_field_plays_whole_round_robins_with_even_byes(rule, players):
    event = started(players, 2 * players, lambda a, b: "draw", **rule)
    met = Counter(frozenset((match.a, match.b)) for match in event.matches(all=True))
    assert len(met) == players * (players + 1) // 2 and set(met.values()) == {2}


@each_whole_field_rule
def test_the_lot_that_a_holiday_replaces_counts_at_its_worst(rule):
    event = started(4, 8, **rule)
    before = standing(event, "Dara")
    event.skip("Dara")
    play_round(event)
    assert session_of(event).look(lambda ledger: ledger.stage.contest.test.totals.most[3]) == 1
    assert before.evidence_against is None or case_against(event, "Dara") < before.evidence_against


def test_a_game_played_again_and_again_moves_no_score():
    event = started(4, format="borda", schedule="free")
    for a, b in [("Ada", "Bram"), ("Ada", "Chen"), ("Ada", "Dara"), ("Bram", "Chen"), *[("Bram", "Dara")] * 20]:
        event.played(a, b, "1-0")
    assert [(player.name, round(player.score, 2)) for player in event.standings()[:2]] == [("Ada", 1), ("Bram", 0.67)]
    assert pairs(event.suggest()) == {frozenset(("Chen", "Dara"))}


def test_free_borda_ranks_by_points_if_told_to():
    event = started(3, format="borda", schedule="free", rank_by="points")
    for a, b in [("Ada", "Bram"), *[("Bram", "Chen")] * 3]:
        event.played(a, b, "1-0")
    assert event.standings()[0].name == "Bram"


def test_free_borda_refuses_a_field_too_large_for_everyone_to_meet(path):
    with tourney.create(path, "borda", [f"P{number}" for number in range(64)], schedule="free") as event:
        event.played("P1", "P2", "1-0")
        with refused(event, "at most 64 players"):
            event.add("One more")


@each_whole_field_rule
def test_a_latecomer_may_take_the_field_past_what_cycles_hold(rule):
    event = tourney.create(None, players=[f"P{number:02}" for number in range(63)], seed=1, **rule)
    play_round(event)
    event.add("Q", "R", "S")
    play_round(event)
    assert event.check() == [] and standing(event, "S").score == 0


def test_a_holiday_is_one_action_and_must_end_after_it_begins(create):
    event = create(4)
    play_round(event)
    with refused(event, "already drawn"):
        event.skip("Ada", through=1)
    event.skip("Ada", 3, through=5)
    assert event.players()[0].skips == (3, 4, 5)
    event.skip("Ada", 4, through=5, cancel=True)
    assert event.players()[0].skips == (3,)
    event.undo()
    event.undo()
    assert event.players()[0].skips == ()


def down_to(survivors, players=4, **settings):
    event = started(players, **settings)
    play_until(event, lambda event: len(event.standings().contenders) <= survivors)
    return event


def test_the_best_of_those_who_are_out_fills_an_odd_field_unless_they_have_gone_home():
    event = down_to(3)
    with event.rehearsal():
        assert sorted(names_in(event.pair())) == NAMES[:4] and match_of(event, "Dara").b
        assert "no survivor needs a bye" in match_of(event, "Dara").reason
    for without in (lambda: event.check_out("Dara"), lambda: event.set(filler=False)):
        with event.rehearsal():
            without()
            assert sorted(names_in(event.pair())) == NAMES[:3]


def test_a_filler_who_wins_stays_out_and_keeps_their_score():
    event = down_to(3)
    before = standing(event, "Dara")
    for _ in range(3):
        play_round(event, lambda a, b: in_order(b, a))
    after = standing(event, "Dara")
    assert (after.wins, after.contender, after.score) == (before.wins + 3, False, before.score)


def test_sending_the_filler_home_after_seeing_the_draw_gains_nothing():
    event = down_to(3)
    event.pair()
    lucky = next(name for name in names_in([match_of(event, "Dara")]) if name != "Dara")
    before = standing(event, lucky)
    event.undo()
    event.check_out("Dara")
    play_round(event)
    assert any("drawn differently" in note for note in event.standings().notes) and event.check() == []
    assert standing(event, lucky).high >= before.high


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, {**TIERS, "top": 2}], ids=str)
def test_those_who_are_out_keep_playing_if_wanted(rule):
    event = down_to(4, 8, confidence=0.8, **rule)
    event.set(keep_playing=True)
    assert sorted(names_in(event.pair())) == NAMES and all(match.b for match in event.matches())
    play_out(event)
    assert event.certified and event.check() == []


def test_games_among_those_who_are_out_leave_the_survivors_proof_alone():
    first, second = (down_to(4, 8, keep_playing=keep) for keep in (False, True))
    assert len(second.matches(all=True)) > len(first.matches(all=True))
    assert [proof(first)[name][:4] for name in NAMES] == [proof(second)[name][:4] for name in NAMES]


@each_betting_rule
def test_behind_is_above_zero_only_for_those_who_are_out_and_below_the_true_gap(rule):
    event = started(6, format=rule)
    play_out(event, by_ladder(NAMES, 200))
    table = event.standings()
    assert [player.behind > 0 for player in table] == [not player.contender for player in table]
    assert all(player.behind < 0.26 for player in table)


@pytest.mark.parametrize("rule", [{"keep_playing": True}, {"format": "borda"}, {**TIERS, "top": 2}], ids=str)
def test_proved_ranks_start_wide_narrow_and_hold_the_truth(rule):
    event = started(4, 1, **rule)
    assert {tuple(player.proved_ranks) for player in event.standings()} == {(1, 4)}
    play_out(event)
    ranks = [standing(event, name).proved_ranks for name in NAMES[:4]]
    assert all(best <= rank <= worst for rank, (best, worst) in enumerate(ranks, 1))
    assert ranks[0][1] <= 2 <= ranks[3][0]


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, TIERS], ids=str)
def test_with_scores_the_guarantee_is_about_margins_and_says_so(rule):
    def ada_wins_narrowly_and_loses_badly(a, b):
        ours, theirs = next(scores)
        return f"{ours}-{theirs}" if a == "Ada" else f"{theirs}-{ours}"

    for evidence, winner in (("wins", "Ada"), ("scores", "Bram")):
        scores = iter([(11, 10), (11, 10), (11, 10), (2, 11)] * 200)
        event = started(2, evidence=evidence, confidence=0.8, **rule)
        play_out(event, ada_wins_narrowly_and_loses_badly)
        table = event.standings()
        assert (table[0].name, table.certified) == (winner, True)
        assert ("by margins of score" in table.summary) == (evidence == "scores")


def test_one_line_says_why_progress_is_slow_until_it_is_mended():
    event = started(4, 5, confidence=0.9999)
    assert not slow_going(event)
    late = [put_off(event, "Dara") for _ in range(3)]
    assert "3 postponed matches" in slow_going(event)
    for match in late:
        event.record(match.id, in_order(match.a, match.b))
    assert not slow_going(event)
    assert "tie-break game" in slow_going(started(4, 6, lambda a, b: "draw"))
    assert "void or swapped" in slow_going(started(4, 6, lambda a, b: "void" if "Ada" in (a, b) else "1-0"))


def test_it_names_whoever_holds_up_the_cycles_and_a_near_tie():
    event = started(4, format="borda")
    event.skip("Chen", through=20)
    for _ in range(12):
        play_round(event)
    assert "Chen is" in slow_going(event) and "short of the others" in slow_going(event)
    turns = iter(["Ada", "Bram"] * 25)
    level = started(2, 44, lambda a, b: "1-0" if a == next(turns) else "0-1")
    assert "nearly level" in slow_going(level)
