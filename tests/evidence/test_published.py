"""The paper's rules against rounds worked by hand."""

import math

import numpy as np
import pytest

import tourney
from tests.playing import NAMES, in_order, play_out, play_round
from tourney import formats
from tourney.domain.rounds import Code, Draw, Field, Round
from tourney.evidence.published import gamma


def published(format_, players, **settings):
    return formats.start(formats.settings_for(format_, {"bounds": "published", **settings}), Field.of(players))


def play(contest, a, b, outcomes, byes=()):
    draw = Draw(np.array(a), np.array(b), np.array(byes, int))
    present = np.ones(len(contest.field), bool)
    contest.take(Round.as_drawn(contest.round + 1, draw, np.array(outcomes), present, contest.contenders))
    contest.decide()


@pytest.mark.parametrize(("survivors", "expected"), [(2, 1), (3, 2), (4, 1.5), (5, 2), (16, 1.875)])
def test_gamma(survivors, expected):
    assert gamma(survivors) == expected


def test_radius():
    # ln(2 × 4 × 100² / 0.05) = ln 1,600,000 = 14.28551
    assert published("elimination", 4).test.radius(100) == pytest.approx(math.sqrt(0.18 * 14.28551))
    assert published("borda", 4).test.radius(100) == pytest.approx(math.sqrt(0.01 * 14.28551))


def test_scaled_averages_in_an_even_field():
    contest = published("elimination", 4)
    play(contest, [0, 2], [1, 3], [Code.A_WON, Code.DRAW])
    play(contest, [0, 1], [2, 3], [Code.A_WON, Code.B_WON])
    assert contest.test.form().tolist() == [1.5, 0, 0.375, 1.125]


def test_a_bye_scores_nothing_and_an_odd_field_is_scaled():
    elimination, borda = published("elimination", 3), published("borda", 3)
    for contest in (elimination, borda):
        play(contest, [0], [1], [Code.A_WON], byes=[2])
        play(contest, [2], [1], [Code.DRAW], byes=[0])
    assert elimination.test.form().tolist() == [1, 0.5, 0.5]
    assert borda.test.form().tolist() == [0.75, 0.375, 0.375]


def test_who_goes_out_and_when():
    # Player 0 beats 1, and 2 draws with 3: averages 1.5, 0, 0.75, 0.75.
    # C_117 = 1.4987 is the first radius under 1.5 (C_116 = 1.5043).
    contest = published("elimination", 4)
    for _ in range(117):
        assert not contest.out_in.any()
        play(contest, [0, 2], [1, 3], [Code.A_WON, Code.DRAW])
    assert contest.out_in.tolist() == [0, 117, 0, 0]
    play(contest, [0], [2], [Code.A_WON], byes=[3])
    assert contest.test.least[0] == 117 * 1.5 + 2, "three survivors: γ is 2"


@pytest.mark.parametrize(
    ("format_", "epsilon", "result", "rounds", "ended_by"),
    [
        ("elimination", None, None, 282, "verdict"),  # a gap of 1: C_281 = 1.0015, C_282 = 0.99997
        ("borda", None, None, 49, "verdict"),  # 1 − C_t > C_t: C_48 = 0.5026, C_49 = 0.4983
        ("elimination", 0.9, "draw", 359, "epsilon"),  # C_t ≤ ε: C_358 = 0.9009, C_359 = 0.8998
        ("borda", 0.6, "draw", 162, "epsilon"),  # C_t ≤ ε/2: C_161 = 0.3006, C_162 = 0.2998
    ],
)
def test_when_two_players_stop(format_, epsilon, result, rounds, ended_by):
    event = tourney.create(None, format_, NAMES[:2], bounds="published", epsilon=epsilon)
    play_out(event, lambda a, b: result or in_order(a, b))
    assert (event.round, event.standings().ended_by, event.winner, event.certified) == (rounds, ended_by, "Ada", True)


def test_borda_bounds_are_the_average_give_or_take_the_radius():
    event = tourney.create(None, "borda", NAMES[:2], bounds="published")
    for _ in range(48):
        play_round(event)
    ada, bram = event.standings()
    assert (ada.low, ada.high, bram.low, bram.high) == pytest.approx((1 - 0.502586, 1, 0, 0.502586), abs=1e-6)


def test_borda_stops_only_when_the_leader_clears_everyone_at_once():
    event = tourney.create(None, "borda", NAMES[:4], bounds="published", seed=1)
    play_out(event)
    winner, *others = event.standings()
    assert all(other.high < winner.low for other in others)
    assert len(event.matches()) == 2, "everyone plays to the end"


@pytest.mark.parametrize("format_", ["elimination", "borda"])
def test_a_late_entry_is_pointed_to_tight(format_):
    event = tourney.create(None, format_, NAMES[:2], bounds="published")
    event.pair()
    with pytest.raises(tourney.TourneyError, match="tight"):
        event.add("Chen")


def test_a_void_match_counts_as_a_loss_for_the_leader_and_a_win_for_the_accused():
    contest = published("elimination", 2)
    play(contest, [0], [1], [Code.A_WON])
    play(contest, [0], [1], [Code.VOID])
    assert (contest.test.least.tolist(), contest.test.most.tolist()) == ([1, 0], [2, 1])
    assert contest.test.evidence()[1] <= 0
