import numpy as np
import pytest

from tourney.evidence.parts.betting import blend_of_others
from tourney.evidence.parts.intervals import score_bounds


def bounds(total, matches, alpha=0.05):
    total, matches = np.array(total, float), np.array(matches, float)
    return score_bounds(total, total, matches, alpha)


def test_no_matches_say_nothing():
    low, high = bounds([0], [0])
    assert (low[0], high[0]) == (0, 1)


def test_a_perfect_record_stays_finite_and_short_of_certainty():
    low, high = bounds([300, 0], [300, 300])
    assert 0.97 < low[0] < high[0] == 1
    assert high[1] == pytest.approx(1 - low[0])


def test_unknown_results_widen_both_ends():
    low, high = score_bounds(np.array([50.0, 45]), np.array([50.0, 55]), np.array([100.0, 100]), 0.05)
    assert low[1] < low[0] < 0.5 < high[0] < high[1]


@pytest.mark.parametrize("chances", [np.full(60, 0.5), np.linspace(0.95, 0.3, 60)], ids=["steady", "drifting"])
def test_the_bounds_hold_after_every_match_at_once(chances):
    runs, matches = 200, np.arange(1, 61)
    totals = (np.random.default_rng(1).random((runs, 60)) < chances).cumsum(axis=1)
    low, high = (end.reshape(runs, 60) for end in bounds(totals.ravel(), np.tile(matches, runs), alpha=0.3))
    truth = chances.cumsum() / matches
    assert 0.03 < ((low > truth) | (high < truth)).any(axis=1).mean() <= 0.3


def test_a_blend_leaves_each_player_out_of_their_own():
    assert blend_of_others(np.array([1.0, 0, 0.5]), np.log([2, 1, 1])) == pytest.approx([0.25, 2.5 / 3, 2 / 3])
    assert blend_of_others(np.array([1.0, 0, 0.5]), np.array([900.0, 0, 0])) == pytest.approx([0.25, 1, 1])
