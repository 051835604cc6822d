"""The tight rules: the property that their proofs rest on, and what an organizer sees of them."""

import copy
import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tourney
from tests import hard_cases as hard
from tests.playing import NAMES, by_ladder, play_out, play_round, play_until
from tourney import formats
from tourney.domain.rounds import Code, Draw, Field, Round
from tourney.simulation.fields import EloPlayers, play_matches

MATCHINGS_OF_FOUR = [((0, 2), (1, 3)), ((0, 1), (2, 3)), ((0, 1), (3, 2))]


def warmed_up(format_, players, seed, **settings):
    """A contest with some past, in which nobody has been put out."""
    size, rng = len(players.merit), np.random.default_rng(seed)
    contest = formats.start(formats.settings_for(format_, settings), Field.of(size))
    everyone = np.ones(size, bool)
    for number in range(1, 1 + seed % 9):
        draw = Draw.by_lot(np.arange(size), rng) if format_ == "borda" else contest.draw(everyone, rng)
        contest.take(Round.as_drawn(number, draw, play_matches(players, draw.a, draw.b, rng), everyone, everyone))
    return contest


def expected_growth(
    contest, players, draws, meddle=lambda round_: round_, capital=lambda contest: contest.test.book.capital
):
    """Player 0's capital after the next round, over every draw and result, against what it is now."""
    everyone, total = np.ones(len(players.merit), bool), 0
    for draw in draws:
        win, _ = players.odds(draw.a, draw.b)
        for lost in itertools.product([0, 1], repeat=len(win)):
            after = copy.deepcopy(contest)
            outcome = np.array(lost) * Code.B_WON
            after.take(meddle(Round.as_drawn(contest.round + 1, draw, outcome, everyone, everyone)))
            total += np.where(lost, 1 - win, win).prod() * np.exp(capital(after).log()[0] - capital(contest).log()[0])
    return total / len(draws)


def draws_of(seats, bye=()):
    seats = np.array(seats)
    return [Draw(seats[list(a)], seats[list(b)], np.array(bye, int)) for a, b in MATCHINGS_OF_FOUR]


DRAWS_OF_FIVE = [draw for bye in range(5) for draw in draws_of([s for s in range(5) if s != bye], [bye])]


def void_easy_matches(round_):
    easy = ((round_.a == 0) & (round_.b != 1)) | ((round_.b == 0) & (round_.a != 1))
    return replace(round_, outcome=np.where(easy, Code.VOID, round_.outcome))


@settings(max_examples=25)
@given(st.lists(st.integers(-500, 0), min_size=3, max_size=3), st.integers(0, 1000), st.booleans())
def test_the_best_players_capital_never_grows_on_average(others, seed, meddling):
    players = EloPlayers(np.array([0.0, *others]))
    meddle = void_easy_matches if meddling else lambda round_: round_
    assert expected_growth(warmed_up("elimination", players, seed), players, draws_of(range(4)), meddle) <= 1 + 1e-12


def test_among_equals_the_bet_is_exactly_fair_and_against_the_weakest_it_pays():
    equals, weakest = hard.equals(4), EloPlayers(np.array([-100.0, 0, 0, 0]))
    assert expected_growth(warmed_up("elimination", equals, 5), equals, draws_of(range(4))) == pytest.approx(1)
    assert expected_growth(warmed_up("elimination", weakest, 5), weakest, draws_of(range(4))) > 1.01


@pytest.mark.parametrize("seed", [0, 3, 8])
def test_borda_is_exactly_fair_on_a_ring_with_byes(seed):
    ring = hard.rock_paper_scissors(5)
    assert expected_growth(warmed_up("borda", ring, seed), ring, DRAWS_OF_FIVE) == pytest.approx(1)


@pytest.mark.parametrize(
    ("format_", "players", "draws"),
    [
        ("elimination", hard.just_over(0.1, 4), draws_of(range(4))),
        ("borda", hard.borda_just_over(0.1, 5), DRAWS_OF_FIVE),
    ],
)
def test_a_nominee_gains_on_the_best_only_when_within_epsilon(format_, players, draws):
    def growth(epsilon):
        contest = warmed_up(format_, players, 0, epsilon=epsilon)
        contest.test.nomination.nominate(1)
        return expected_growth(contest, players, draws, capital=lambda contest: contest.test.nomination.capital)

    assert growth(0.1) < 1 < growth(0.14)
    assert format_ != "borda" or growth(0.102) > 1, "the bye's dilution is allowed for exactly"


def test_the_draw_is_uniform():
    contest, rng = warmed_up("elimination", hard.equals(4), 7), np.random.default_rng(0)
    draws = [contest.draw(np.ones(4, bool), rng) for _ in range(1200)]
    seatings = Counter(next((a, b) for a, b in zip(d.a, d.b, strict=True) if 0 in (a, b)) for d in draws)
    assert len(seatings) == 6
    assert all(160 < times < 240 for times in seatings.values())


def test_the_bye_goes_round_everyone_but_the_leader():
    event = tourney.create(None, players=NAMES[:5], seed=2, confidence=0.999999)
    for _ in range(16):
        play_round(event)
    byes = Counter(match.a for match in event.matches(all=True) if match.b is None and match.round > 4)
    assert byes == dict.fromkeys(NAMES[1:5], 3)


def test_the_eliminated_go_home_in_elimination_and_play_only_contenders_in_borda():
    for format_ in ("elimination", "borda"):
        event = tourney.create(None, format_, NAMES, seed=1, filler=False if format_ == "elimination" else None)
        play_until(event, lambda event: len(event.standings().contenders) <= 3)
        left = {player.name for player in event.standings().contenders}
        for match in event.pair():
            sides = {match.a, match.b} - {None}
            assert sides <= left if format_ == "elimination" else sides & left


def test_epsilon_ends_an_event_of_nothing_but_draws():
    event = tourney.create(None, players=NAMES[:3], epsilon=0.2, seed=1)
    play_out(event, lambda a, b: "draw")
    standings = event.standings()
    assert (standings.ended_by, standings.certified, len(standings.contenders)) == ("epsilon", True, 3)
    assert "within 0.2" in standings.summary


@pytest.mark.parametrize("format_", ["elimination", "borda"])
def test_a_cap_names_the_leader_and_who_could_still_be_best(format_):
    event = tourney.create(None, format_, NAMES[:4], rounds=3, seed=1)
    assert "unlikely in 3 rounds" in event.standings().notes[0]
    play_out(event)
    standings = event.standings()
    assert (standings.ended_by, standings.winner, standings.certified) == ("limit", "Ada", False)
    assert "not certified" in standings.summary
    assert all(name in standings.summary for name in NAMES[:4])


def test_enough_rounds_bring_no_warning():
    assert tourney.create(None, players=NAMES, rounds=5000).standings().notes == []


def test_a_circle_of_results_is_pointed_out_and_a_ladder_is_not():
    beats = {("Ada", "Bram"), ("Bram", "Chen"), ("Chen", "Ada")}
    for play, warned in ((lambda a, b: "1-0" if (a, b) in beats else "0-1", True), (by_ladder(NAMES, 30), False)):
        event = tourney.create(None, players=NAMES[:3], rounds=40, confidence=0.99999, seed=1)
        play_out(event, play)
        notes = " ".join(event.standings().notes)
        assert ("circle" in notes, "ever varied" in notes) == (warned, warned)
