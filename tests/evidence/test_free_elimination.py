"""The guarantee in free order. benchmarks/free.py plays the same cases at length."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tests import free_order
from tests.free_order import Bookings, Chosen, JustBeyondEpsilon, Office, Schedule, Table
from tourney.domain.rounds import Draw, Field, Round
from tourney.evidence.parts.duels import Duels
from tourney.evidence.parts.sides import Edge
from tourney.formats.elimination.free_order import FreeElimination
from tourney.simulation.fields import EloPlayers, TablePlayers

LAX = {"confidence": 0.8}  # so that a few runs can tell


def mean_of(trial, runs):
    return np.mean([trial(run) for run in range(runs)], axis=0)


@pytest.mark.parametrize(
    "trial",
    [
        Schedule(free_order.dodges_the_strong, 36, LAX),
        Schedule(free_order.copies_wins, 36, LAX),
        Schedule(free_order.stops_while_ahead, 36, LAX),
        Schedule(free_order.sorts_the_log, 40, LAX),
        Schedule(free_order.types_in_the_sorted_log, 20, LAX),
        Bookings(False, 25, LAX),
        Bookings(True, 25, LAX),
        JustBeyondEpsilon(60, 0.2, LAX),
    ],
)
def test_no_schedule_wrongs_the_best_more_often_than_allowed(trial):
    assert mean_of(trial, 50)[0] <= 0.2


def test_the_same_check_fails_when_the_day_of_entry_follows_the_results():
    assert mean_of(Schedule(free_order.types_a_sorted_game_each_day, 40, LAX), 10)[0] > 0.8


def test_the_field_narrows():
    assert mean_of(Office((300,)), 7)[0] <= 6
    assert mean_of(Office((300,), as_log=True), 7)[0] <= 7
    assert np.median([Chosen("star16")(run)[0] for run in range(9)]) <= 180


@pytest.mark.parametrize("mark", [0.5, 0.3])
@pytest.mark.parametrize("scores", [(0, 1), (0.1, 0.9), (0.25, 0.6)])
def test_a_logs_capital_has_a_mean_of_at_most_one_at_a_tie(mark, scores):
    high = (mark - scores[0]) / (scores[1] - scores[0])
    mean = 0.0
    for pattern in np.ndindex(*[2] * 6):
        duels = Duels(3, 3)
        duels.add(np.zeros(6, np.int64), np.array([1, 1, 1, 1, 2, 2]), np.take(scores, pattern).astype(float))
        chance = high ** sum(pattern) * (1 - high) ** (6 - sum(pattern))
        mean += chance * np.exp(duels.against_all(np.arange(2), np.array([mark]), Edge())[1][0, 0, 0])
    assert mean == pytest.approx(1) if scores == (0, 1) else mean <= 1


@pytest.mark.parametrize("as_log", [False, True])
def test_the_distance_behind_and_the_ranks_are_true_and_say_something(as_log):
    players = EloPlayers(np.array([0.0, -200, -400]))
    table = Table(players, 1)
    a, b = table.by_keenness(900)
    for part in np.array_split(np.arange(900), 1 if as_log else 900):
        table.enter(a[part], b[part], table.outcomes(a[part], b[part]), as_log)
    true_gap = players.odds(np.zeros(3, np.int64), np.arange(3))[0] - 0.5
    behind = table.contest.test.behind()[1:]
    assert (0.2 * true_gap[1:] < behind).all() and (behind <= true_gap[1:]).all()
    assert table.contest.test.ranks(table.everyone).tolist() == [[1, 1], [2, 2], [3, 3]]


def test_a_run_of_losses_ends_on_the_threshold():
    table, seats = Table(EloPlayers(np.zeros(2)), 0), np.arange(2)
    while table.contest.ending() is None:
        table.enter(seats[:1], seats[1:], seats[:1])
    assert table.contest.test.evidence()[1] == pytest.approx(1, abs=0.002)
    assert table.contest.test.proved_gap()[1] > 0


def test_no_stake_depends_on_who_withdraws_later():
    table = Table(free_order.FIELDS["ladder8"], 2)
    gone, whole = np.arange(8) == 0, table.contest
    without = FreeElimination(whole.settings, replace(whole.field, withdrawn=gone, left_as_contender=gone))
    a, b = table.by_keenness(200)
    outcome = table.outcomes(a, b)
    for table.contest in (whole, without):
        for game in np.array([a, b, outcome]).T:
            table.enter(*game[:, None])
    assert (whole.test.from_games[:, :, 0] == without.test.from_games[:, :, 0]).all()
    assert (whole.test.from_games[:, :, 1] != without.test.from_games[:, :, 1]).any()


def test_epsilon_ends_a_tie():
    table = Table(EloPlayers(np.array([0.0, 0, -300])), 3, epsilon=0.15)
    ending = free_order.as_suggested(table, 2000)
    assert (ending.by, ending.certified, ending.winner in (0, 1)) == ("epsilon", True, True)


def test_a_circle_in_a_log_certifies_nobody():
    win = np.array([[0.5, 0.9, 0.1], [0.1, 0.5, 0.9], [0.9, 0.1, 0.5]])
    table = Table(TablePlayers(win, 0 * win), 0)
    a, b = table.by_keenness(600)
    table.enter(a, b, table.outcomes(a, b), as_log=True)
    assert not table.contest.ending().certified


def test_scores_speak_sooner_than_wins():
    games = dict.fromkeys(("wins", "scores"), 0)
    for evidence, run in product(games, range(10)):
        table = Table(EloPlayers(np.zeros(2)), run)
        contest = FreeElimination(table.contest.settings.but(evidence=evidence), Field.of(2))
        while contest.ending() is None:
            won, seats = table.rng.binomial(21, 0.54), np.arange(2)
            draw, outcome = Draw(seats[:1], seats[1:], seats[:0]), np.array([0 if won > 10 else 2])
            step = Round.as_drawn(contest.round + 1, draw, outcome, table.everyone, table.everyone)
            contest.take(replace(step, games=np.array([[won], [21.0 - won]])))
            contest.decide()
        games[evidence] += contest.round
    assert games["scores"] < games["wins"]
