"""SRank and BRank against values worked by hand."""

import numpy as np
import pytest

from tourney import formats
from tourney.domain.rounds import Field
from tourney.evidence.tiers import Pulls
from tourney.formats import tiers
from tourney.formats.tiers.boundaries import cut, gaps
from tourney.formats.tiers.published import brank_margin, brank_pulls, srank_schedule
from tourney.simulation.fields import EloPlayers
from tourney.simulation.play import play_event


def published(**given):
    return formats.settings_for("tiers", {"bounds": "published", **given})


def batch(contest, won, unknown=0):
    """Play the next batch whole, with these total scores. Returns its rounds."""
    rounds, wanted = contest.drawable_through - contest.round, contest.in_question
    least = np.array(won, float) * wanted
    contest.round += rounds
    pulls = Pulls(wanted * float(rounds), least, least + unknown, np.zeros_like(wanted), rounds)
    contest.test.narrow(pulls, contest.round)
    contest.note_pulls(pulls)
    contest.decide()
    return rounds


@pytest.mark.parametrize(
    ("players", "budget", "batches", "pulls", "unplaced"),
    [
        # 8^(1/3) = 2, so T_r = 2^r × 240 / (16 × 3).
        (8, 240, 3, (0, 10, 20, 40), (8, 4, 2, 0)),
        (8, 239, 3, (0, 9, 19, 39), (8, 4, 2, 0)),
        # In floating point the cube roots of 125 and 1000 are just under 5 and 10.
        (125, 375, 3, (0, 1, 5, 25), (125, 25, 5, 0)),
        (1000, 3000, 3, (0, 1, 10, 100), (1000, 100, 10, 0)),
        # √10 = 3.162: T_1 = 100 / 20, T_2 = 15.8 and n_1 = 3.16.
        (10, 100, 2, (0, 5, 15), (10, 3, 0)),
        (7, 100, 1, (0, 14), (7, 0)),
    ],
)
def test_srank_schedule(players, budget, batches, pulls, unplaced):
    schedule = srank_schedule(players, budget, batches)
    assert (schedule.pulls, schedule.unplaced) == (pulls, unplaced)


def test_no_srank_schedule_exceeds_its_budget():
    for players in (*range(2, 40), 500, 10_000):
        for batches in (1, 2, 3, 5, 10, 31):
            for budget in (players * batches, players * batches * 7 + 3, 10**9):
                schedule = srank_schedule(players, budget, batches)
                assert schedule.pulls[1] > 0
                assert np.diff(schedule.pulls) @ schedule.unplaced[:-1] <= budget


def test_gaps_are_to_the_nearest_score_in_another_tier():
    scores, sizes = np.array([90.0, 70, 65, 50, 20]), np.array([2, 0, 2, 1])
    by_score = cut(scores, sizes, np.zeros(5))
    assert by_score.tolist() == [1, 1, 3, 3, 4]
    assert gaps(scores, sizes, by_score).tolist() == [25, 5, 5, 20, 30]


def test_srank_places_the_largest_gaps_and_shrinks_the_tiers():
    contest = tiers.start(published(tiers=[2, 3, 3], budget=240, batches=3), Field.of(8))
    # Gaps, in tenths: 3, 1 | 1, 1.5, 1 | 1, 2, 4.
    assert batch(contest, [10, 8, 7, 5.5, 5, 4, 3, 1]) == 10
    assert contest.tier.tolist() == [1, 0, 0, 2, 0, 0, 3, 3]
    # The totals are now 12 and 17, 11 and 9, for places 1 | 2 | 1. Gaps: 5 | 3, 2 | 2.
    assert batch(contest, [0, 4, 10, 0, 6, 5, 0, 0]) == 10
    assert contest.tier.tolist() == [1, 2, 1, 2, 0, 0, 3, 3]
    assert batch(contest, [0, 0, 0, 0, 5, 8, 0, 0]) == 20
    assert contest.tier.tolist() == [1, 2, 1, 2, 3, 2, 3, 3]
    assert contest.placed_in.tolist() == [10, 20, 20, 10, 40, 40, 10, 10]
    assert (contest.ending().by, contest.ending().certified) == ("limit", False)


def test_srank_closes_batches_that_add_no_pulls():
    assert srank_schedule(6, 24, 4).pulls == (0, 1, 1, 2, 3)
    run = play_event(published(top=2, budget=24, batches=4), EloPlayers(np.zeros(6)), np.random.default_rng(0))
    assert sorted(run.contest.placed_in) == [1, 1, 1, 1, 2, 3]


def test_brank_schedule():
    # log2(4 × 16 / 0.05) = 10.3219, and (r + 1)² adds 2, 3.1699 and 4 to it.
    assert [brank_margin(r) for r in range(4)] == [1 / 2, 1 / 4, 1 / 8, 1 / 16]
    assert [brank_pulls(16, 0.05, r) for r in range(4)] == [331, 1578, 6908, 29_332]
    assert [brank_pulls(4, 0.5, r) for r in range(2)] == [32 * 5, 128 * 7]


def test_brank_needs_more_than_the_margin_on_both_sides():
    contest = tiers.start(published(tiers=[1, 1, 2], confidence=0.5), Field.of(4))
    # Half of 160 is 80. Player 0 is exactly that far ahead of player 1, and player 3 is further behind than that.
    assert batch(contest, [160, 80, 60, 0]) == 160
    assert not contest.tier.any()
    # A quarter of 896 is 224. The totals are 800, 500, 276 and 275.5.
    assert batch(contest, [640, 420, 216, 275.5]) == 736
    assert contest.tier.tolist() == [1, 0, 0, 3]
    assert contest.ending() is None
    batch(contest, [0, 3000, 0, 0])
    assert contest.tier.tolist() == [1, 2, 3, 3]
    assert contest.ending().certified


@pytest.mark.parametrize(("voids", "placed"), [(0, True), (1, False)])
def test_brank_takes_a_void_match_at_its_worst(voids, placed):
    contest = tiers.start(published(top=1, confidence=0.5), Field.of(2))
    assert batch(contest, [96, 31], voids) == 128
    assert contest.tier.all() == placed


def test_a_bye_is_a_pull_that_scores_a_half():
    run = play_event(published(top=1, budget=90, batches=1), EloPlayers(np.zeros(3)), np.random.default_rng(0))
    contest = run.contest
    assert (contest.round, contest.test.spent) == (30, 60)
    assert contest.means() == pytest.approx((contest.tally.wins + contest.tally.byes / 2) / 30)


def test_brank_leaves_a_lone_player_their_share_of_byes():
    contest, rng = tiers.start(published(top=1), Field.of(3)), np.random.default_rng(0)
    contest.round = 1
    contest.place(np.array([1, 2]), np.array([2, 2]))
    draws = [contest.draw(np.ones(3, bool), rng) for _ in range(300)]
    assert all(len(draw.a) == 1 for draw in draws)
    assert sum(len(draw.byes) for draw in draws) == pytest.approx(100, abs=25)
