"""A fit says when it has run out of steps, and only then."""

import numpy as np
import pytest

from tourney.formats.peer.ranking import by_model
from tourney.stats import posterior
from tourney.stats.logistic import logistic
from tourney.stats.meetings import Meetings
from tourney.stats.strength import fit_strengths


def by_lot(players, games, upsets=True):
    rng = np.random.default_rng(0)
    strength, a = rng.normal(size=players), rng.integers(players, size=games)
    b = (a + rng.integers(1, players, games)) % players
    luck = rng.random(games) if upsets else 0.5
    return Meetings.of(players, a, b, 1.0 * (logistic(strength[a] - strength[b]) > luck))


@pytest.mark.parametrize(("players", "games"), [(2, 0), (2, 1), (8, 80_000), (30, 100), (300, 900)])
def test_ordinary_results_converge(players, games):
    assert fit_strengths(by_lot(players, games)).converged


def test_a_long_log_without_one_upset_does_not_and_its_parts_say_so_too():
    fit = fit_strengths(by_lot(8, 80_000, upsets=False))
    assert [each.converged for each in (fit, fit.only(np.arange(3)), fit.anchored(0, 1500))] == [False] * 3


def test_a_large_field_says_when_it_was_cut_short(monkeypatch):
    monkeypatch.setattr(posterior, "_MOST_STEPS", 1)
    assert not fit_strengths(by_lot(300, 900)).converged


@pytest.mark.parametrize(("backwards", "converged"), [(0, True), (20, False)])
def test_rankings_do_not_converge_where_half_the_graders_rank_backwards(backwards, converged):
    rng = np.random.default_rng(0)
    quality, bundles = rng.normal(size=40), np.array([rng.choice(40, 12, replace=False) for _ in range(40)])
    seen = quality[bundles] + 0.2 * rng.normal(size=bundles.shape)
    seen[:backwards] *= -1
    rankings = np.take_along_axis(bundles, np.argsort(-seen), axis=1).tolist()
    assert by_model(40, rankings, rng).estimates.strengths.converged is converged
