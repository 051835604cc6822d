"""The tight rules' guarantee, and what holds under every rule for tiers."""

from itertools import permutations

import numpy as np
import pytest

from benchmarks.paper_arms import fifths, play_rule, unif, uniform
from benchmarks.tiers import THREE_BANDS, TIE, InBlocks, settings_of, with_scores
from tourney.domain.rounds import Field, Round
from tourney.evidence.parts.narrowing import MIXTURE, NarrowingBounds, possible_tiers
from tourney.formats import tiers
from tourney.simulation.fields import EloPlayers, RecordedField, TablePlayers, play_matches
from tourney.simulation.play import ByFormat, play_event
from tourney.simulation.study import Study, misplaced


def in_blocks(field, runs, seed, **given):
    found = Study(InBlocks(settings_of(**given)), field, seed).run(runs, workers=1)
    return found.misplaced, found.certified, found.rounds


@pytest.mark.parametrize("mean", [0.1, 0.5, 0.85])
def test_the_exact_chance_that_a_bound_ever_fails(mean):
    alpha, alive, failed = 0.1, np.ones(1), 0.0
    for matches in range(1, 301):
        alive = np.convolve(alive, [1 - mean, mean])
        wrong = MIXTURE.lower_bound(np.arange(matches + 1.0), np.full(matches + 1, matches), alpha) > mean
        failed += alive[wrong].sum()
        alive[wrong] = 0
    assert alpha / 4 < failed <= alpha


def test_bounds_never_widen_or_cross():
    bounds = NarrowingBounds(1, 0.05)
    bounds.narrow(*np.array([[100.0], [100], [100]]))
    proved = bounds.low[0]
    bounds.narrow(*np.array([[100.0], [100], [1000]]))
    assert 0.9 < proved == bounds.low[0] == bounds.high[0]


def test_possible_tiers_are_those_of_the_rankings_within_the_bounds():
    rng, sizes = np.random.default_rng(0), np.array([1, 2, 0, 2])
    for _ in range(20):
        low = rng.integers(0, 8, 5)
        high = low + rng.integers(0, 3, 5)
        allowed = [
            np.repeat([1, 2, 3, 4], sizes)[np.argsort(order)]
            for order in permutations(range(5))
            if all(high[order[i]] >= low[order[j]] for j in range(5) for i in range(j))
        ]
        assert np.array_equal(possible_tiers(low, high, sizes), [np.min(allowed, 0), np.max(allowed, 0)])


def test_tight_is_right_and_ten_times_faster_than_brank():
    wrong, certified, rounds = in_blocks(THREE_BANDS, 8, 2, tiers=[4, 4, 8])
    brank_wrong, _, brank_rounds = in_blocks(THREE_BANDS, 3, 2, tiers=[4, 4, 8], bounds="published")
    assert certified.all() and not wrong.any() and not brank_wrong.any()
    assert np.median(brank_rounds) == 29_332 > 10 * np.median(rounds)


def test_a_cyclic_field_is_sorted_by_score_against_everyone():
    # 0 beats 1 beats 2 beats 0, and the weakest beats the strongest.
    upper = np.array([[0, 0.9, 0.45, 0.9], [0, 0, 0.95, 0.95], [0, 0, 0, 0.4], [0, 0, 0, 0]])
    win = upper + np.tril(1 - upper.T, -1)
    field = RecordedField(tuple("abcd"), TablePlayers(win, np.zeros_like(win)))
    runs = Study(ByFormat(settings_of(top=2)), field).run(5, workers=1)
    assert runs.certified.all() and not runs.misplaced.any()


@pytest.mark.parametrize(("field", "top"), [(TIE, 2), (with_scores(np.array([0.5, 0.5])), 1)])
def test_a_tie_at_a_line_is_rarely_certified(field, top):
    _, certified, _ = in_blocks(field, 40, 3, top=top, rounds=50, confidence=0.8)
    assert certified.mean() <= 0.2


@pytest.mark.parametrize("bounds", ["tight", "published"])
def test_budgets_are_kept_and_sizes_exact(bounds):
    rng = np.random.default_rng(3)
    for _ in range(25):
        sizes, batches = rng.integers(1, 4, rng.integers(2, 5)), int(rng.integers(1, 5))
        size = int(sizes.sum())
        budget = int(size * batches + rng.integers(0, 150))
        settings = settings_of(tiers=sizes.tolist(), budget=budget, batches=batches, bounds=bounds)
        contest, present = tiers.start(settings, Field.of(size)), np.ones(size, bool)
        players, pulls = EloPlayers(rng.normal(0, 250, size), 0.2), 0
        while (ending := contest.ending()) is None:
            draw = contest.draw(present, rng)
            pulls += np.count_nonzero(contest.in_question[np.r_[draw.a, draw.b]])
            outcome = play_matches(players, draw.a, draw.b, rng)
            contest.take(Round.as_drawn(contest.round + 1, draw, outcome, present, contest.in_question))
            contest.decide()
            assert (contest.room >= 0).all()
        assert pulls == contest.test.spent <= budget
        assert bounds == "published" or ending.certified or pulls >= budget - 1
        assert np.bincount(contest.likeliest_tiers(contest.lot))[1:].tolist() == sizes.tolist()


@pytest.mark.parametrize("sizes", [np.array([10, 190]), fifths(200)], ids=["top", "five"])
def test_a_tight_budget_misplaces_fewer_than_srank_and_unif(sizes):
    means, rng, budget = uniform(200), np.random.default_rng(4), 40_000

    def errors(method):
        return sum(misplaced(method(), means) for _ in range(20))

    tight = errors(lambda: play_rule(means, sizes, rng, budget=budget)[0])
    assert tight < errors(lambda: unif(means, sizes, budget, rng))
    assert tight < errors(lambda: play_rule(means, sizes, rng, budget=budget, batches=2, bounds="published")[0])


@pytest.mark.parametrize("bounds", ["tight", "published"])
@pytest.mark.parametrize(("step", "certified"), [(0, False), (2000, True)])
def test_a_budget_is_certified_only_by_the_bounds(bounds, step, certified):
    settings = settings_of(top=1, budget=400, batches=1, bounds=bounds)
    run = play_event(settings, EloPlayers(np.array([step, 0.0, 0, 0])), np.random.default_rng(5))
    assert (run.ending.certified, run.ending.by) == (certified, "verdict" if certified else "limit")


def test_the_last_unplaced_meet_the_whole_field_evenly():
    contest, rng = tiers.start(settings_of(top=2, budget=9999), Field.of(5)), np.random.default_rng(6)
    contest.round = 1
    contest.place(np.array([1, 2, 3, 4]), np.array([1, 2, 2, 2]))
    contest.rests_in = contest.tier.copy()
    draws = [contest.draw(np.ones(5, bool), rng) for _ in range(1000)]
    assert all(len(draw.a) == 1 and 0 in (draw.a[0], draw.b[0]) for draw in draws)
    assert np.bincount([draw.a[0] + draw.b[0] for draw in draws])[1:] == pytest.approx(250, abs=45)
