"""Cycles and pairwise bets: the properties that their proofs rest on, averaged exactly over every result."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from tests import hard_cases as hard
from tourney.domain.rounds import Code, Draw, Round
from tourney.evidence.parts.betting import proved_gap
from tourney.evidence.parts.cycles import MOST_OPEN, Cycle, Cycles
from tourney.evidence.parts.orderings import Orderings
from tourney.simulation.fields import EloPlayers

STAKES = np.array([0.1, 0.6])


def every_cycle(players):
    """Each way in which a round robin can end, with its chance."""
    size = len(players.merit)
    a, b = np.triu_indices(size, 1)
    win, _ = players.odds(a, b)
    for won in itertools.product([0.0, 1.0], repeat=len(a)):
        table = np.zeros((size, size))
        table[a, b], table[b, a] = won, 1 - np.array(won)
        yield np.where(won, win, 1 - win).prod(), Cycle(table[None], table[None], np.ones(size, bool), True)


def growth(players, allowance=0.0):
    return sum(chance * np.exp(cycle.gains(STAKES, allowance)) for chance, cycle in every_cycle(players))


def games(size, *results, unordered=False):
    """One step of (a, b, outcome)."""
    a, b, outcome = np.array(results).T
    everyone = np.ones(size, bool)
    step = Round.as_drawn(1, Draw(a, b, a[:0], ~everyone), outcome, everyone, everyone)
    return replace(step, unordered=unordered)


@pytest.mark.parametrize(
    "players", [hard.rock_paper_scissors(5), hard.equals(4), EloPlayers(np.array([0.0, -2, -300, -600]))]
)
def test_a_cycle_never_grows_a_capital_against_the_best_on_average(players):
    assert growth(players)[1:, 0].max() <= 1 + 1e-12


def test_among_equals_a_cycle_is_exactly_fair_and_against_the_weaker_it_pays():
    assert growth(hard.equals(4))[1, 0] == pytest.approx(1)
    assert (growth(EloPlayers(np.array([0.0, -100, -100, -100])))[0, 1] > 1.04).all()


def test_a_near_tie_gains_on_the_best_only_within_epsilon():
    players = hard.borda_just_over(0.1, 4)
    assert (growth(players, 0.1)[1, 0] < 1).all() and (growth(players, 0.102)[1, 0] > 1).all()


def test_a_missing_game_gains_no_more_than_either_result():
    for _, cycle in every_cycle(hard.equals(4)):
        least, most = cycle.least.copy(), cycle.most.copy()
        least[0, [0, 2], [2, 0]], most[0, [0, 2], [2, 0]] = 0, 1
        assert (replace(cycle, least=least, most=most).gains(STAKES) <= cycle.gains(STAKES) + 1e-12).all()


def test_a_log_gains_what_its_games_do_in_an_order_drawn_by_lot():
    everyone, pairs = np.ones(3, bool), [(0, 1), (0, 2), (1, 2)]

    def gains(*steps, seed=0):
        cycles = Cycles(3, seed)
        closed = (cycle for step in steps for cycle in cycles.take(step, "wins", everyone) if cycle.closed)
        return tuple(sum(cycle.gains(STAKES) for cycle in closed).round(9).ravel())

    results = [(Code.A_WON, Code.B_WON), (Code.A_WON, Code.B_WON), (Code.DRAW, Code.A_WON)]
    log = games(3, *[(*pair, each) for pair, both in zip(pairs, results, strict=True) for each in both], unordered=True)
    in_every_order = {
        gains(*[games(3, *[(*pair, both[turn]) for pair, both in zip(pairs, order, strict=True)]) for turn in (0, 1)])
        for order in itertools.product(*map(itertools.permutations, results))
    }
    assert {gains(log, seed=seed) for seed in range(40)} == in_every_order


def test_a_pair_that_plays_on_and_on_opens_only_so_many_cycles():
    cycles = Cycles(3)
    for _ in range(MOST_OPEN + 5):
        assert not cycles.take(games(3, (0, 1, Code.A_WON)), "wins", np.ones(3, bool))
    assert (len(cycles.members), cycles.surplus[0, 1]) == (MOST_OPEN, 5)


def test_an_order_is_declared_at_the_claims_still_open_and_closed_transitively():
    order, capital = Orderings(3), np.ones((3, 3))
    capital[0, 1], capital[1, 2] = 6 / 0.1 + 1, 5.5 / 0.1
    order.declare(np.log(capital), 0.1)
    assert order.ranks(np.ones(3, bool)).tolist() == [[1, 2], [2, 3], [1, 3]]
    order.declare(np.log(capital), 0.1)
    assert order.ranks(np.ones(3, bool)).tolist() == [[1, 1], [2, 2], [3, 3]]


def test_the_gap_that_is_proved_would_still_reach_the_threshold():
    by_stake, staked = np.log([30.0, 400.0]), STAKES * 50
    gap = proved_gap(by_stake, staked, np.log(20))
    assert gap > 0.09 and np.exp(by_stake - gap * staked).sum() >= 20
    assert proved_gap(by_stake, staked, np.log(431)) == 0


def test_a_game_that_is_not_played_yet_may_end_either_way():
    (cycle,) = Cycles(3).take(games(3, (0, 1, Code.A_WON), (0, 2, Code.A_WON)), "wins", np.ones(3, bool))
    assert (cycle.closed, cycle.least[0, 1, 2], cycle.most[0, 1, 2], cycle.most[0, 2, 1]) == (False, 0, 1, 1)


def test_a_sorted_log_cannot_choose_which_of_a_pairs_games_comes_first():
    def first_game(results, seed):
        log = games(3, *[(0, 1, result) for result in results], (0, 2, Code.DRAW), (1, 2, Code.DRAW), unordered=True)
        return Cycles(3, seed).take(log, "wins", np.ones(3, bool))[0].least[0, 0, 1]

    orders = itertools.permutations([Code.A_WON, Code.B_WON])
    one, other = ([first_game(results, seed) for seed in range(100)] for results in orders)
    assert one == other and 35 < sum(one) < 65
